//! The fairness of machines and channels.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cfsm_explore::StateGraph;
use cfsm_graph::{Label, Node};
use cfsm_model::{ChannelId, Fairness, MachineId, Model};
use cfsm_system::{Attempt, Fate, Letter, Scratch, Step, System};
use index_vec::IndexVec;

/// What a fair run does infinitely often, if it can.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FairnessConstraint {
    /// The machine moves. This is the one weak constraint.
    Move(MachineId),
    /// The channel is read.
    Read(ChannelId),
    /// The message, with these values, is queued as it was sent.
    Send(ChannelId, Letter),
    /// It is received, and no copy stays.
    Receive(ChannelId, Letter),
}

/// The constraints that a step touches, each with whether it serves it, or a fault spoils that.
pub(crate) fn touched(model: &Model, step: &Step) -> Vec<(FairnessConstraint, bool)> {
    let mut constraints = vec![(
        FairnessConstraint::Move(model.transitions[step.transition].machine),
        true,
    )];
    if let Some(received) = &step.received {
        let constraint = FairnessConstraint::Receive(received.channel, received.letter.clone());
        constraints.extend([
            (FairnessConstraint::Read(received.channel), true),
            (constraint, !received.duplicated),
        ]);
    }
    constraints.extend(step.sent.iter().map(|sent| {
        let constraint = FairnessConstraint::Send(sent.channel, sent.letter.clone());
        (constraint, sent.fate == Fate::Queued)
    }));
    constraints
}

/// Shows `visit` the constraints of every transition that can fire, even if it is cut or fails.
pub(crate) fn each_offered(
    system: &System,
    state: &[u64],
    scratch: &mut Scratch,
    mut visit: impl FnMut(FairnessConstraint),
) {
    system.attempt_all_in(state, scratch, |tried, attempt| {
        if !matches!(attempt, Attempt::Held) {
            visit(FairnessConstraint::Move(
                system.model().transitions[tried.transition].machine,
            ));
            tried
                .input
                .map(FairnessConstraint::Read)
                .into_iter()
                .for_each(&mut visit);
        }
    });
}

#[derive(Default)]
struct LabelEffect {
    offered: Vec<usize>,
    served: Vec<usize>,
    faulted: Vec<usize>,
}

/// The constraints of a graph's steps, numbered in their order. Without fairness there are none.
#[derive(Default)]
pub(crate) struct FairnessTable<'a> {
    /// Only machines have fairness.
    states: Option<&'a StateGraph<'a>>,
    all: Vec<FairnessConstraint>,
    effects: IndexVec<Label, LabelEffect>,
    scratch: RefCell<Scratch>,
}

impl<'a> FairnessTable<'a> {
    pub(crate) fn new(states: Option<&'a StateGraph<'a>>) -> Self {
        let is_fair =
            |it: &&StateGraph| it.system.model().overrides.logic.fairness == Fairness::Full;
        let Some(states) = states.filter(is_fair) else {
            return Self::default();
        };
        let model = states.system.model();
        let mut all = BTreeSet::from_iter(model.machines.indices().map(FairnessConstraint::Move));
        all.extend(model.channels.indices().map(FairnessConstraint::Read));
        // One that no fault ever spoils is served whenever it is due.
        let constraints = states.steps.iter().flat_map(|step| touched(model, step));
        all.extend(
            constraints.filter_map(|(constraint, is_served)| (!is_served).then_some(constraint)),
        );
        let all = Vec::from_iter(all);
        let effect = |step| {
            let mut effect = LabelEffect::default();
            for (constraint, is_served) in touched(model, step) {
                let number = all.binary_search(&constraint).ok();
                if matches!(
                    constraint,
                    FairnessConstraint::Move(_) | FairnessConstraint::Read(_)
                ) {
                    effect.offered.extend(number);
                }
                match is_served {
                    true => effect.served.extend(number),
                    false => effect.faulted.extend(number),
                }
            }
            effect
        };
        Self {
            states: Some(states),
            effects: states.steps.iter().map(effect).collect(),
            all,
            scratch: RefCell::default(),
        }
    }
}

impl cfsm_logic::ltl::FairnessConstraints for FairnessTable<'_> {
    fn constraints(&self) -> usize {
        self.all.len()
    }

    fn is_weak(&self, constraint: usize) -> bool {
        matches!(self.all[constraint], FairnessConstraint::Move(_))
    }

    fn each_offered(&self, node: Node, mut visit: impl FnMut(usize)) {
        let Some(states @ StateGraph { graph, system, .. }) = self.states else {
            return;
        };
        if graph.is_open(node) {
            let (state, scratch) = (states.state(node), &mut self.scratch.borrow_mut());
            each_offered(system, state, scratch, |constraint| {
                self.all
                    .binary_search(&constraint)
                    .into_iter()
                    .for_each(&mut visit);
            });
        } else {
            for edge in graph.edges(node) {
                (self.effects[edge.label].offered.iter().copied()).for_each(&mut visit);
            }
        }
    }

    fn served(&self, label: Label) -> &[usize] {
        self.effects.get(label).map_or(&[], |it| &it.served)
    }

    fn faulted(&self, label: Label) -> &[usize] {
        self.effects.get(label).map_or(&[], |it| &it.faulted)
    }
}
