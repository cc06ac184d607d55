//! What a search found, and the paths to it.

use std::sync::{Arc, OnceLock};

use cfsm_graph::{Budget, Buffer, Profile, Stop};
use cfsm_system::{Observations, Rank, System};

use crate::expand::{Batch, Expander, Partition, Purpose, Sleep};
use crate::history::History;
use crate::words::ANY;

/// What a search found.
#[derive(Debug)]
pub struct Exploration<'b> {
    /// The system, as wide as the search made it.
    pub system: System<'b>,
    /// Why it ended early, if it did.
    pub stopped: Option<Stop>,
    /// The distinct states found.
    pub states: u64,
    /// The pairs of an examined state and a step from it.
    pub transitions: u64,
    /// The distance to the farthest state found.
    pub depth: u64,
    /// The states at each depth.
    pub profile: Profile,
    /// What the examined states showed.
    pub observations: Observations,
    /// In a reduced search: whether some party starves unless a step that is cut or fails saves it.
    pub suspects_starvation: bool,
    /// All states in order, if they were to be kept.
    pub kept: Buffer<'b, u64>,
    /// How the full search reached each state.
    pub(crate) history: History<'b>,
    /// The parent of each state of a reduced search.
    pub(crate) parents: Buffer<'b, u32>,
    /// For taking the steps of a path again.
    partition: OnceLock<Result<Arc<Partition<'b>>, Stop>>,
    budget: &'b Budget<'b>,
}

impl<'b> Exploration<'b> {
    pub(crate) fn new(system: System<'b>, budget: &'b Budget<'b>) -> Self {
        Self {
            observations: Observations::new(system.model()),
            system,
            stopped: None,
            states: 1,
            transitions: 0,
            depth: 0,
            profile: Profile::default(),
            suspects_starvation: false,
            kept: Buffer::new(budget),
            history: History::new(budget),
            parents: Buffer::new(budget),
            partition: OnceLock::new(),
            budget,
        }
    }

    /// Starts again with wider queues, if the search needs those and has the time and the memory.
    pub(crate) fn restart_wider(&mut self) -> bool {
        let is_spent = matches!(
            self.stopped,
            Some(Stop::Memory | Stop::Time | Stop::Interrupted)
        );
        let must_restart = self.observations.needs_wider_slots && !is_spent;
        if must_restart {
            self.system
                .widen(|channel| self.observations.peaks[channel]);
            *self = Self::new(self.system.clone(), self.budget);
        }
        must_restart
    }

    /// The states on a path to one that was examined, one after another. The path is a shortest one
    /// unless the search was reduced. One of over `most_steps` may be refused.
    pub fn path(&self, rank: Rank, most_steps: usize, budget: &Budget) -> Result<Vec<u64>, Stop> {
        let words = self.system.words();
        if !self.parents.is_empty() {
            let back = |&node: &usize| (node > 0).then(|| self.parents[node] as usize);
            let nodes = std::iter::successors(Some(rank.0 as usize), back);
            let mut path: Vec<_> = nodes
                .map(|node| &self.kept[node * words..][..words])
                .collect();
            // A stage starts from copies of earlier states.
            path.dedup();
            path.reverse();
            return Ok(path.concat());
        }
        let partition = self
            .partition
            .get_or_init(|| Partition::new(&self.system, false, budget))
            .clone()?;
        let mut expander = Expander::<ANY>::new(&partition, Purpose::Search, false, budget);
        let (mut path, mut sleep) = (self.system.initial(), Sleep::default());
        let mut target = path.clone();
        for choice in self.history.choices(rank, most_steps).ok_or(Stop::Memory)? {
            let batch = Batch {
                first: Rank(0),
                states: &path[path.len() - words..],
                sleeps: &[sleep],
            };
            budget.spend(words)?;
            expander.expand(batch)?;
            sleep = expander.take(batch, expander.pending()[choice], &mut target);
            path.try_reserve(words).map_err(|_| Stop::Memory)?;
            path.extend(&target);
        }
        Ok(path)
    }
}
