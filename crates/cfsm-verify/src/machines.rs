//! Communicating machines as a [`Subject`].

use std::cmp::Reverse;
use std::collections::BTreeSet;

use cfsm_explore::{Lookahead, StateGraph};
use cfsm_graph::{Budget, Stop};
use cfsm_model::{Check, Expr, Model, Overrides, Source, TransitionId};
use cfsm_symbolic::timelock_at;
use cfsm_system::{
    Bookmark, Coverage, Cursor, Defect, FindingKey, Observations, Observed, Query, Run, Scratch,
    Snapshot, Starved, Step, System, Time,
};

use crate::engine::{Engines, first_engines, further_engines, state_graph};
use crate::fairness::{FairnessConstraint, each_offered, touched};
use crate::subject::Prospect;
use crate::trace::{Call, Missing, NamedDefect, NamedStep, Trace};
use crate::{Choice, Reduction, Simulator, Statistics, Subject, VerifyError};

impl Subject for Model {
    type Step = Step;
    type State = Snapshot;
    type Simulator<'s> = Cursor<'s>;
    type Lts<'b> = StateGraph<'b>;

    fn source(&self) -> &Source {
        &self.source
    }

    fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    fn machines(&self) -> Option<&Model> {
        Some(self)
    }

    fn process_name(&self) -> Option<&str> {
        None
    }

    fn has(&self, _: Check) -> bool {
        true
    }

    fn obstacle(&self, check: Check) -> Option<VerifyError> {
        match check {
            _ if check.needs_graph(self)
                && let Err(error) = self.ensure_graph(check.name(self)) =>
            {
                Some(error)
            }
            Check::NonExecutable if !self.free.is_empty() => {
                Some(VerifyError::NotWhenFree(check.name(self).to_owned()))
            }
            Check::Timelock if !self.is_timed() => Some(VerifyError::TimelockWithoutClocks),
            Check::Livelock if !self.has_actions() => Some(VerifyError::LivelockWithoutActions),
            _ => None,
        }
    }

    fn engines<'b>(
        &'b self,
        query: &Query,
        reduction: Reduction,
        budget: &'b Budget<'b>,
    ) -> Engines<'b, Step> {
        first_engines(self, query, reduction, budget)
    }

    fn further_engines<'b>(
        &'b self,
        query: &Query,
        reduction: Reduction,
        first: &Statistics,
        budget: &'b Budget<'b>,
    ) -> Engines<'b, Step> {
        further_engines(self, query, reduction, first, budget)
    }

    fn simulator(&self, bound: u32, values: Vec<Time>) -> Cursor<'_> {
        Cursor::new(self, bound, values)
    }

    fn ensure_graph(&self, purpose: &str) -> Result<(), VerifyError> {
        if self.is_timed() {
            Err(VerifyError::NotWithClocks(purpose.to_owned()))
        } else {
            Ok(())
        }
    }

    fn lts<'b>(
        &'b self,
        bound: u32,
        budget: &'b Budget<'b>,
    ) -> (Statistics, Result<StateGraph<'b>, Stop>) {
        state_graph(System::new(self, bound, &[]), budget.max_states(), budget)
    }

    fn action(&self, step: &Step) -> Option<Observed> {
        step.action.clone()
    }

    fn name_action(&self, action: &Observed) -> Call {
        Call::action(self, action)
    }

    fn bare_actions(&self) -> BTreeSet<String> {
        let calls = self.transitions.iter().filter_map(|it| it.action.as_ref());
        let bare = BTreeSet::from_iter(
            calls
                .filter(|call| call.values.is_empty())
                .map(|call| call.action),
        );
        bare.into_iter()
            .map(|action| self.actions[action].name.clone())
            .collect()
    }

    fn name_step(&self, step: &Step) -> NamedStep {
        NamedStep::new(self, step)
    }

    fn name_defect(&self, end: &Snapshot, defect: &Defect) -> NamedDefect {
        NamedDefect::new(self, Some((self, end)), defect)
    }

    fn timing<'r>(&self, run: &'r Run) -> (&'r [Time], Option<Time>) {
        (run.parameters(), run.wait())
    }

    fn missing(&self, trace: &Trace) -> Option<Missing> {
        trace.missing_in(self)
    }
}

/// Whether a transition is of a stored step's machine, between its states.
fn has_states_of(stored: &NamedStep, model: &Model, id: TransitionId) -> bool {
    let transition = &model.transitions[id];
    let machine = &model.machines[transition.machine];
    [
        &machine.name,
        &machine.states[transition.from].name,
        &machine.states[transition.to].name,
    ] == [&stored.machine, &stored.from, &stored.to]
}

/// What else two steps have in common, the weightiest first.
fn likeness(stored: &NamedStep, other: &NamedStep) -> [bool; 5] {
    [
        stored
            .changes
            .iter()
            .all(|it| other.changes.binary_search(it).is_ok()),
        stored.changes.len() == other.changes.len(),
        stored.action == other.action,
        (&stored.event, &stored.bindings) == (&other.event, &other.bindings),
        stored.line == other.line,
    ]
}

impl Simulator<Step, Snapshot> for Cursor<'_> {
    type Bookmark = Bookmark;

    fn state(&self) -> Snapshot {
        self.snapshot()
    }

    fn bookmark(&self) -> (Bookmark, usize) {
        let model = self.system().model();
        (
            Cursor::bookmark(self),
            32 + 16 * self.packed().len() + 6 * (model.channels.len() + model.variables.len()),
        )
    }

    fn restore(&mut self, bookmark: &Bookmark) {
        Cursor::restore(self, bookmark);
    }

    fn offer_count(&self) -> usize {
        self.offers().len()
    }

    fn describe(&self, wanted: impl Fn(usize) -> bool, time: Option<&Time>) -> Vec<(usize, Step)> {
        self.steps(wanted, time)
    }

    fn find(&self, step: &Step) -> Option<(Choice, Step)> {
        let time = step.moment.as_ref().map(|moment| moment.time.clone());
        let steps = self.steps(
            |offer| self.offers()[offer] == step.transition,
            time.as_ref(),
        );
        steps
            .into_iter()
            .find(|(_, own)| own.is_like(step))
            .map(|(offer, own)| (Choice { offer, time }, own))
    }

    /// A step stands for a stored one when its machine, states and messages have the same names. Its
    /// assignments may differ: a new variable must not make a defect look mended.
    fn resemble(&self, stored: &NamedStep) -> Option<(Choice, bool)> {
        let (model, time) = (
            self.system().model(),
            stored
                .delay
                .as_ref()
                .zip(self.time())
                .map(|(delay, now)| now + &delay.0),
        );
        let steps = self.steps(
            |offer| has_states_of(stored, model, self.offers()[offer]),
            time.as_ref(),
        );
        let named = steps
            .iter()
            .map(|(offer, step)| (*offer, NamedStep::new(model, step)));
        let alike =
            named.filter(|(_, it)| (&it.received, &it.sent) == (&stored.received, &stored.sent));
        let (offer, best) =
            alike.max_by_key(|(offer, it)| (likeness(stored, it), Reverse(*offer)))?;
        Some((
            Choice { offer, time },
            (&best.changes, &best.action) != (&stored.changes, &stored.action),
        ))
    }

    /// The parts of the text are the transitions.
    fn step(&mut self, choice: &Choice, mut visit: impl FnMut(usize)) -> bool {
        visit(self.offers()[choice.offer].index());
        self.take(choice.offer, choice.time.as_ref());
        true
    }

    fn wait(&mut self, delay: &Time) -> bool {
        self.time()
            .map(|now| now + delay)
            .is_some_and(|end| self.wait_until(&end))
    }

    fn defects(&self) -> Vec<Defect> {
        Cursor::defects(self)
    }

    fn timelock(&self, is_expected: bool) -> Option<Defect> {
        timelock_at(self.system(), self.packed(), &self.clocks()?, is_expected)
    }

    fn keys(&self, defect: &Defect) -> Vec<FindingKey> {
        self.system().keys(self.packed(), defect)
    }

    fn is_echo(&self, defect: &Defect) -> bool {
        self.earlier_standstills()
            .iter()
            .any(|earlier| match (defect, earlier) {
                (Defect::Deadlock { stuck }, Defect::Deadlock { stuck: before }) => stuck
                    .iter()
                    .any(|one| before.iter().any(|it| it.machine == one.machine)),
                (
                    Defect::UnspecifiedReception { channel, .. },
                    Defect::UnspecifiedReception { channel: same, .. },
                ) => channel == same,
                _ => false,
            })
    }

    fn has_passing_defect(&self) -> bool {
        self.is_faulty()
    }

    fn satisfies(&self, condition: &Expr) -> Option<bool> {
        self.system().satisfies(self.packed(), condition).ok()
    }

    fn offered(&self) -> BTreeSet<FairnessConstraint> {
        let mut offered = BTreeSet::new();
        each_offered(
            self.system(),
            self.packed(),
            &mut Scratch::default(),
            |it| _ = offered.insert(it),
        );
        offered
    }

    fn touched(&self, step: &Step) -> Vec<(FairnessConstraint, bool)> {
        touched(self.system().model(), step)
    }

    fn starvation(&self, party: Starved) -> Option<Defect> {
        self.system()
            .is_needy(self.packed(), party)
            .then(|| self.system().starvation(self.packed(), party))
    }

    fn can_lead_to(&self, prospect: Prospect, budget: &Budget) -> Option<bool> {
        let model = self.system().model();
        let is_found = |seen: &Observations| match prospect {
            Prospect::Service(party) => seen.has_served(model, party),
            Prospect::Action => model
                .transitions
                .iter()
                .zip(&seen.coverage)
                .any(|(it, &coverage)| coverage == Coverage::Fired && it.action.is_some()),
        };
        Lookahead::new(model, self.system().bound(), budget)
            .ok()?
            .finds(&self.snapshot(), &is_found, budget)
    }
}
