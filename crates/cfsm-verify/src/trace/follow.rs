//! Stores a run as a trace, and follows a trace in a subject that may have been edited since.

use cfsm_graph::{Budget, Node, Stop};
use cfsm_model::{Check, PropertyId, PropertyKind, hml};
use cfsm_system::{Defect, FindingKey, Starved};

use super::{NamedDefect, Settings, StoredModel, StoredTime, Trace};
use crate::confirm::defects_at_end;
use crate::engine::{Lts, evaluate_hml};
use crate::subject::Prospect;
use crate::{Outcome, RunOf, Simulator, Subject, Walk};

/// The first search for an `hml` formula is held to this many states, and each further one to so
/// many times more. So a trace that was found under a limit is confirmed without the whole graph.
const FIRST_STATES: u64 = 1 << 10;
const GROWTH: u64 = 8;

/// What came of following a trace.
#[derive(Debug)]
pub struct Followed<'s, S: Subject> {
    /// The steps that could be taken, with the cursor after them.
    pub walk: Walk<'s, S>,
    /// The same steps, written out.
    pub run: RunOf<S>,
    /// How the run ends.
    pub ending: Ending,
    /// The first step that was taken otherwise than it is stored, counted from 0.
    pub altered: Option<usize>,
}

/// How a trace ends in a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// In its defect.
    Reproduced(Defect),
    /// Early: the model cannot take the trace's next step.
    Blocked,
    /// After all its steps, without its defect. So does a run that was saved with none.
    Clear,
    /// After all its steps, where a starvation or an `hml` formula can be neither confirmed nor ruled out.
    Undecided,
}

impl Ending {
    /// The defect, if the run ends in it.
    pub fn defect(&self) -> Option<&Defect> {
        if let Self::Reproduced(defect) = self {
            Some(defect)
        } else {
            None
        }
    }
}

impl Trace {
    /// Names everything in a run within `bound`, and in its defect if it has one.
    pub fn new<S: Subject>(
        subject: &S,
        bound: u32,
        run: &RunOf<S>,
        defect: Option<&Defect>,
    ) -> Self {
        let (overrides, source, (values, wait)) =
            (subject.overrides(), subject.source(), subject.timing(run));
        let free = subject
            .machines()
            .into_iter()
            .flat_map(|model| model.free.clone());
        Self {
            format: Self::FORMAT,
            check: defect
                .map_or("none", |it| it.check().name(subject))
                .to_owned(),
            defect: defect.map_or(NamedDefect::None, |it| subject.name_defect(&run.end, it)),
            settings: Settings {
                parameters: overrides.parameters.iter().cloned().collect(),
                faults: overrides.faults.map(|faults| faults.to_string()),
                free: free.zip(values.iter().cloned().map(StoredTime)).collect(),
                ..Settings::new(bound, &overrides.logic)
            },
            loop_start: run.loop_start,
            steps: run
                .steps
                .iter()
                .map(|step| subject.name_step(step))
                .collect(),
            wait: wait.map(StoredTime),
            model: StoredModel {
                name: source.name().to_owned(),
                format: Some(source.format().to_string()),
                origin: None,
                process: subject.process_name().map(String::from),
                text: source.text().to_owned(),
            },
        }
    }

    /// The traces of an outcome, in a report with the bound `usual`: its counterexamples, or the run
    /// that shows why an `hml` formula holds.
    pub fn all<S: Subject>(
        subject: &S,
        usual: u32,
        outcome: &Outcome<RunOf<S>>,
    ) -> impl Iterator<Item = Self> {
        let witness = outcome
            .witness
            .iter()
            .filter(|_| outcome.check.is_temporal(subject));
        let runs = outcome
            .counterexamples
            .iter()
            .map(|it| (&it.run, Some(&it.defect)))
            .chain(witness.map(|run| (run, None)));
        runs.map(move |(run, defect)| Self::new(subject, outcome.bound(usual), run, defect))
    }

    /// Whether a subject is the one that the trace was found in.
    pub fn is_of(&self, subject: &impl Subject) -> bool {
        let mut overrides = subject.overrides().clone();
        overrides.parameters.sort();
        overrides.free.sort();
        subject.source().text() == self.model.text
            && overrides == self.overrides()
            && self
                .model
                .process
                .as_deref()
                .is_none_or(|name| subject.process_name() == Some(name))
    }

    /// Takes the trace's steps. In the trace's own subject, it takes the trace's word for what only a
    /// search could confirm: that a starved party is never served, or that an `hml` formula is false.
    pub fn follow<'s, S: Subject>(&self, subject: &'s S, budget: &Budget) -> Followed<'s, S> {
        self.follow_with(subject, (!self.is_of(subject)).then_some(budget))
    }

    /// Like [`Trace::follow`], but confirms every defect.
    pub fn verify<'s, S: Subject>(&self, subject: &'s S, budget: &Budget) -> Followed<'s, S> {
        self.follow_with(subject, Some(budget))
    }

    fn follow_with<'s, S: Subject>(
        &self,
        subject: &'s S,
        budget: Option<&Budget>,
    ) -> Followed<'s, S> {
        let free = subject.machines().into_iter().flat_map(|model| &model.free);
        let values = free.filter_map(|name| Some(self.settings.free.get(name)?.0.clone()));
        let mut walk = Walk::with_values(subject, self.settings.bound, 0, values.collect());
        let (mut steps, mut altered, mut is_blocked) = (Vec::new(), None, false);
        // An edit can break an order sooner, and then the run is over.
        let may_end_early =
            matches!(self.defect, NamedDefect::Order { .. }) && !self.is_of(subject);
        for stored in &self.steps {
            let found = walk.simulator().resemble(stored);
            let step = found.as_ref().and_then(|(choice, _)| walk.describe(choice));
            let Some(((_, is_altered), step)) = found
                .filter(|(choice, _)| walk.take(choice.clone()))
                .zip(step)
            else {
                is_blocked = true;
                break;
            };
            altered = altered.or(is_altered.then_some(steps.len()));
            let has_action = subject.action(&step).is_some();
            steps.push(step);
            if may_end_early && has_action && self.shown(&walk).is_some() {
                break;
            }
        }
        // If an edit has made the wait impossible, the run just ends without it.
        if let Some(delay) = self
            .wait
            .as_ref()
            .filter(|_| steps.len() == self.steps.len())
        {
            walk.wait(delay.0.clone());
        }
        let mut run = RunOf::<S> {
            steps,
            loop_start: None,
            end: walk.state(),
        };
        let closes =
            |&stem: &usize| !is_blocked && stem < run.steps.len() && walk.state_at(stem) == run.end;
        run.loop_start = self.loop_start.filter(closes);
        let ending = if is_blocked {
            Ending::Blocked
        } else {
            self.ending(&mut walk, &run, budget)
        };
        Followed {
            walk,
            run,
            ending,
            altered,
        }
    }

    /// The stored defect as a key, if it is of a kind that no single state shows.
    fn key(&self, subject: &impl Subject) -> Option<FindingKey> {
        let property = |name: &str| {
            subject
                .as_ref()
                .iter()
                .position(|it| it.name == name)
                .map(PropertyId::new)
        };
        Some(match &self.defect {
            &NamedDefect::Livelock { can_escape } => FindingKey::Livelock(can_escape),
            NamedDefect::Ltl { property: name } => FindingKey::Ltl(property(name)?),
            NamedDefect::Hml {
                property: name,
                false_at_end,
            } => {
                let id = property(name)?;
                let formula = subject.as_ref()[id.index()].kind.hml()?;
                let is_rest = |&term: &hml::TermId| {
                    false_at_end
                        .as_ref()
                        .is_some_and(|text| formula.show(term).to_string() == *text)
                };
                FindingKey::Hml(id, formula.terms().indices().find(is_rest))
            }
            NamedDefect::StarvedMachine { machine } => FindingKey::Starved(
                Starved::Machine(
                    subject
                        .machines()?
                        .machines
                        .position(|it| it.name == *machine)?,
                ),
                None,
            ),
            NamedDefect::StarvedChannel { channel } => FindingKey::Starved(
                Starved::Channel(
                    subject
                        .machines()?
                        .channels
                        .position(|it| it.name == *channel)?,
                ),
                None,
            ),
            _ => return None,
        })
    }

    fn ending<S: Subject>(
        &self,
        walk: &mut Walk<S>,
        run: &RunOf<S>,
        budget: Option<&Budget>,
    ) -> Ending {
        let Some(key) = self.key(walk.subject()) else {
            return self.shown(walk).map_or(Ending::Clear, Ending::Reproduced);
        };
        let Some(mut defect) = defects_at_end(walk, run, key).pop() else {
            return Ending::Clear;
        };
        let is_there = match (&mut defect, budget) {
            (Defect::Hml { .. }, _) if run.loop_start != self.loop_start => Some(false),
            (&mut Defect::Hml { property, rest }, Some(budget)) => {
                is_still_false(walk, &run.steps, property, rest, budget)
            }
            (&mut Defect::Starvation { starved, .. }, Some(budget)) => walk
                .simulator()
                .can_lead_to(Prospect::Service(starved), budget)
                .map(|is_served| !is_served),
            (Defect::Livelock { can_escape }, Some(budget)) if !self.is_of(walk.subject()) => {
                *can_escape = walk.simulator().can_lead_to(Prospect::Action, budget);
                Some(true)
            }
            _ => Some(true),
        };
        is_there.map_or(Ending::Undecided, |is_there| {
            if is_there {
                Ending::Reproduced(defect)
            } else {
                Ending::Clear
            }
        })
    }

    /// The defect at the cursor that is the stored one or, failing that, is like it.
    fn shown<S: Subject>(&self, walk: &Walk<S>) -> Option<Defect> {
        let end = walk.state();
        let named = |defect: &Defect| walk.subject().name_defect(&end, defect);
        let defects = if self.defect == NamedDefect::Timelock {
            walk.simulator().defects_of(Check::Timelock)
        } else {
            walk.simulator().defects()
        };
        defects
            .into_iter()
            .filter(|defect| self.defect.is_like(&named(defect)))
            .min_by_key(|defect| named(defect) != self.defect)
    }
}

/// Whether an `hml` formula is false at the start, and its part `rest` after the steps. `None` when
/// the bound, a range error or the size of the graph hides that.
fn is_still_false<S: Subject>(
    walk: &Walk<S>,
    steps: &[S::Step],
    property: PropertyId,
    rest: Option<hml::TermId>,
    limits: &Budget,
) -> Option<bool> {
    let PropertyKind::Hml { formula, symbols } =
        &Check::Property(property).property(walk.subject())?.kind
    else {
        return None;
    };
    let mut most = FIRST_STATES;
    loop {
        let budget = limits.limited(most, u64::MAX);
        let (search, lts) = walk.subject().lts(walk.bound(), &budget);
        let lts = lts.ok()?;
        let truth = |term, node: Option<Node>| {
            evaluate_hml(&lts, formula, symbols, (term, node?), &budget)
                .ok()?
                .truth()
        };
        let at_end = rest.map_or(Some(false), |rest| truth(rest, lts.node_after(steps)));
        match (truth(formula.goal, Some(Node::new(0))), at_end) {
            (Some(true), _) | (_, Some(true)) => return Some(false),
            (Some(false), Some(false)) => return Some(true),
            _ if search.stopped != Some(Stop::States)
                || search.states < most
                || most >= limits.max_states() =>
            {
                return None;
            }
            _ => most = most.saturating_mul(GROWTH),
        }
    }
}
