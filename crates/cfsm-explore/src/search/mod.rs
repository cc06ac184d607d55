//! The full search. It finds states in the order of a sequential breadth-first search, so its
//! counts, findings and paths are the same at every thread count.

mod frontier;
mod levels;
mod profile;
mod round;

use cfsm_graph::{Budget, Buffer, Phase, Stop};
use cfsm_system::{Standstill, System};

use crate::expand::{Batch, Expander, Plan, Purpose, Sleep};
use crate::findings::{Findings, Rank};
use crate::history::History;
use crate::reduce::{Parents, Starving};
use crate::words::{ANY, at_width};
use levels::search;

pub use profile::Profile;

/// What a search is for.
#[derive(Clone, Copy, Default)]
pub struct Goal<'a> {
    /// Whether to look for frozen machines.
    pub seeks_frozen: bool,
    /// Whether to keep the states, for a [`Graph`](crate::Graph).
    pub keeps_states: bool,
    /// For the reduced search: whether to look for starvation, and which standstills explain one.
    pub seeks_starvation: Option<&'a [Standstill]>,
    /// The search ends after the level in which one thread has found what this accepts.
    pub stops_at: Option<&'a (dyn Fn(&Findings) -> bool + Sync)>,
    /// For the full search: a number of states, and what to do on passing it.
    pub detour: Option<(u64, Detour<'a>)>,
}

/// Returns the number of states at which to be called again, or `None` to end the search as a
/// limit on states would. The search then keeps only what its finished levels showed.
pub type Detour<'a> = &'a (dyn Fn(Milestone) -> Option<u64> + Sync);

/// A number of states that a search has passed. It is the same at every thread count.
#[derive(Clone, Copy, Debug)]
pub struct Milestone {
    /// The number.
    pub states: u64,
    /// The depth of the state that passed it.
    pub depth: u64,
}

impl Goal<'_> {
    /// Whether a thread has, since it was last asked, found what the search is to stop at.
    pub(crate) fn is_met_by_news(&self, findings: &mut Findings) -> bool {
        std::mem::take(&mut findings.has_news)
            && self.stops_at.is_some_and(|is_enough| is_enough(findings))
    }
}

/// How the states were reached.
#[derive(Debug)]
pub(crate) enum Ways<'b> {
    History(History<'b>),
    Parents(Parents<'b>),
}

/// What a search found.
#[derive(Debug)]
pub struct Exploration<'b> {
    /// Why it ended early, if it did.
    pub stopped: Option<Stop>,
    /// The distinct states found.
    pub states: u64,
    /// The pairs of an examined state and a step from it.
    pub transitions: u64,
    /// The distance to the farthest state found.
    pub depth: u64,
    /// What the examined states showed.
    pub findings: Findings,
    /// Who starves, if a reduced search was to find that out.
    pub starving: Starving,
    pub(crate) profile: Profile,
    pub(crate) ways: Ways<'b>,
    /// All states in order, if the goal was to keep them.
    pub kept: Buffer<'b, u64>,
}

/// Searches all the states that a system can reach. It may widen the system's queues.
pub fn explore<'b>(system: &mut System, goal: &Goal, budget: &'b Budget<'b>) -> Exploration<'b> {
    until_roomy(system, budget, |system| {
        at_width!(system, search(system, goal, budget))
    })
}

/// Repeats a search, with wider queues each time, until no channel is cramped.
pub(crate) fn until_roomy<'b>(
    system: &mut System,
    budget: &Budget,
    search: impl Fn(&System) -> Exploration<'b>,
) -> Exploration<'b> {
    loop {
        budget.progress().begin(Phase::Search);
        let found = search(system);
        let is_spent = matches!(
            found.stopped,
            Some(Stop::Memory | Stop::Time | Stop::Interrupted)
        );
        if is_spent || !found.findings.is_cramped {
            return found;
        }
        system.widen(|channel| found.findings.peaks[channel]);
    }
}

impl<'b> Exploration<'b> {
    pub(crate) fn new(system: &System, budget: &'b Budget<'b>) -> Self {
        Self {
            stopped: None,
            states: 1,
            transitions: 0,
            depth: 0,
            findings: Findings::new(system.model()),
            starving: Starving::default(),
            profile: Profile::default(),
            ways: Ways::History(History::new(budget)),
            kept: Buffer::new(budget),
        }
    }

    pub(crate) fn stopped_by(self, stop: Stop) -> Self {
        Self {
            stopped: Some(stop),
            ..self
        }
    }

    /// Depths, each with its number of states: all of up to 512, and evenly spaced ones beyond.
    pub fn levels(&self) -> &[(u64, u64)] {
        &self.profile.levels
    }

    /// Whether it is that of a reduced search.
    pub fn is_reduced(&self) -> bool {
        matches!(self.ways, Ways::Parents(_))
    }

    /// A function from a state's rank to the states on a path to it, one after another. The path is
    /// a shortest one unless the search was reduced. One of over `most_steps` may be refused.
    pub fn paths<'s>(
        &'s self,
        system: &'s System<'s>,
        most_steps: usize,
        budget: &'s Budget<'s>,
    ) -> impl Fn(Rank) -> Result<Vec<u64>, Stop> {
        let plan = std::cell::LazyCell::new(|| Plan::new(system, false, budget));
        move |rank| {
            let history = match &self.ways {
                Ways::History(history) => history,
                Ways::Parents(parents) => {
                    return Ok(parents.path(&self.kept, system.words(), rank));
                }
            };
            let mut expander = Expander::<ANY>::new(
                plan.as_ref().map_err(|&stop| stop)?,
                Purpose::Search,
                false,
                budget,
            );
            let (mut path, mut sleep) = (system.initial(), Sleep::default());
            let mut target = path.clone();
            for choice in history.choices(rank, most_steps).ok_or(Stop::Memory)? {
                let batch = Batch {
                    first: Rank(0),
                    states: &path[path.len() - target.len()..],
                    sleeps: &[sleep],
                };
                budget.spend(target.len())?;
                expander.expand(batch)?;
                sleep = expander.take(batch, expander.pending()[choice], &mut target);
                path.try_reserve(target.len()).map_err(|_| Stop::Memory)?;
                path.extend(&target);
            }
            Ok(path)
        }
    }
}
