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
pub(super) enum Duty {
    /// The machine moves. This is the one weak duty.
    Move(MachineId),
    /// The channel is read.
    Read(ChannelId),
    /// The message, with these values, is queued as it was sent.
    Send(ChannelId, Letter),
    /// It is received, and no copy stays.
    Receive(ChannelId, Letter),
}

/// The duties that a step touches, each with whether it serves it, or a fault spoils that.
pub(super) fn touched(model: &Model, step: &Step) -> Vec<(Duty, bool)> {
    let mut duties = vec![(Duty::Move(model.transitions[step.transition].machine), true)];
    if let Some(received) = &step.received {
        let duty = Duty::Receive(received.channel, received.letter.clone());
        duties.extend([
            (Duty::Read(received.channel), true),
            (duty, !received.duplicated),
        ]);
    }
    duties.extend(step.sent.iter().map(|sent| {
        let duty = Duty::Send(sent.channel, sent.letter.clone());
        (duty, sent.fate == Fate::Queued)
    }));
    duties
}

/// Shows `visit` the duties of every transition that can fire, even if it is cut or fails.
pub(super) fn each_offered(
    system: &System,
    state: &[u64],
    scratch: &mut Scratch,
    mut visit: impl FnMut(Duty),
) {
    system.attempt_all_in(state, scratch, |tried, attempt| {
        if !matches!(attempt, Attempt::Held) {
            visit(Duty::Move(
                system.model().transitions[tried.transition].machine,
            ));
            tried.input.map(Duty::Read).into_iter().for_each(&mut visit);
        }
    });
}

#[derive(Default)]
struct Effect {
    offered: Vec<usize>,
    served: Vec<usize>,
    spoilt: Vec<usize>,
}

/// The duties of a graph's steps, numbered in their order. Without fairness there are none.
pub(super) struct Duties<'a> {
    system: &'a System<'a>,
    states: &'a StateGraph<'a>,
    all: Vec<Duty>,
    effects: IndexVec<Label, Effect>,
    scratch: RefCell<Scratch>,
}

impl<'a> Duties<'a> {
    pub(super) fn new(system: &'a System, states: &'a StateGraph) -> Self {
        let (model, mut all) = (system.model(), BTreeSet::new());
        if model.overrides.logic.fairness == Fairness::Full {
            all.extend(model.machines.indices().map(Duty::Move));
            all.extend(model.channels.indices().map(Duty::Read));
            // One that no fault ever spoils is served whenever it is due.
            let duties = states.steps.iter().flat_map(|step| touched(model, step));
            all.extend(duties.filter_map(|(duty, is_served)| (!is_served).then_some(duty)));
        }
        let all = Vec::from_iter(all);
        let effect = |step| {
            let mut effect = Effect::default();
            for (duty, is_served) in touched(model, step) {
                let number = all.binary_search(&duty).ok();
                if matches!(duty, Duty::Move(_) | Duty::Read(_)) {
                    effect.offered.extend(number);
                }
                match is_served {
                    true => effect.served.extend(number),
                    false => effect.spoilt.extend(number),
                }
            }
            effect
        };
        Self {
            system,
            states,
            effects: states.steps.iter().map(effect).collect(),
            all,
            scratch: RefCell::default(),
        }
    }
}

impl cfsm_logic::ltl::Fairness for Duties<'_> {
    fn duties(&self) -> usize {
        self.all.len()
    }

    fn is_weak(&self, duty: usize) -> bool {
        matches!(self.all[duty], Duty::Move(_))
    }

    fn each_offered(&self, node: Node, mut visit: impl FnMut(usize)) {
        let graph = &self.states.graph;
        if self.all.is_empty() {
            return;
        }
        if graph.is_open(node) {
            let (state, scratch) = (self.states.state(node), &mut self.scratch.borrow_mut());
            each_offered(self.system, state, scratch, |duty| {
                self.all
                    .binary_search(&duty)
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
        &self.effects[label].served
    }

    fn spoilt(&self, label: Label) -> &[usize] {
        &self.effects[label].spoilt
    }
}
