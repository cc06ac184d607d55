//! Frozen machines and messages that are never received, in one global state.

use std::collections::{BTreeMap, BTreeSet};

use cfsm_model::{ChannelId, Expr, MachineId, Pattern, StateId, Transition, VariableId};
use cfsm_system::{Letter, Refusal};
use cfsm_verify::Snapshot;

use super::graph::closure;
use super::steps::{Moves, Semantics, World, fits};

/// What is wrong in a state.
pub(crate) struct Diagnosis {
    /// The frozen machines that no refused channel explains, and whom each waits for.
    pub(crate) stuck: BTreeMap<MachineId, BTreeSet<MachineId>>,
    /// Those of them that are held, or not in a final state.
    pub(crate) deadlocked: BTreeSet<MachineId>,
    /// The messages that will never be received.
    pub(crate) unreceived: Vec<(ChannelId, Letter, Refusal)>,
}

#[derive(Default)]
struct Waiting {
    machines: BTreeSet<MachineId>,
    /// The channels it listens on that are not empty.
    channels: BTreeSet<ChannelId>,
}

/// Shrinks the map to the largest set of machines that wait only for each other.
fn close(waiting: &mut BTreeMap<MachineId, Waiting>) {
    loop {
        let members: BTreeSet<_> = waiting.keys().copied().collect();
        waiting.retain(|_, waits| waits.machines.is_subset(&members));
        if waiting.len() == members.len() {
            return;
        }
    }
}

/// The parts of an expression that read something.
fn reads(expression: &Expr) -> Vec<&Expr> {
    let mut found = Vec::new();
    expression.walk(&mut |part| match part {
        Expr::Variable(_) | Expr::Element(..) | Expr::Received(_) => found.push(part),
        Expr::Quiescent | Expr::At(..) | Expr::Length(_) => found.push(part),
        _ => {}
    });
    found
}

/// Whether an `and` part of the guard is false, and reads only what `is_fixed` accepts.
fn is_shut(transition: &Transition, world: World, is_fixed: impl Fn(&Expr) -> bool) -> bool {
    let parts = transition.guard.iter();
    let fixed = parts.filter(|part| reads(part).into_iter().all(&is_fixed));
    // A range error comes before the parts to its right, and counts as firing.
    fixed
        .map(|part| part.holds(&world))
        .find(|value| *value != Ok(true))
        == Some(Ok(false))
}

impl Semantics<'_> {
    pub(crate) fn diagnose(self, state: &Snapshot, moves: &Moves) -> Diagnosis {
        let model = self.model;
        let owner = |id: cfsm_model::TransitionId| model.transitions[id].machine;
        let able: BTreeSet<_> = moves.able().map(owner).collect();
        let held: BTreeSet<_> = moves.held.iter().copied().map(owner).collect();
        let blocked = model.machines.indices().filter(|it| !able.contains(it));
        let mut frozen: BTreeMap<_, _> = blocked
            .map(|it| (it, self.waiting(it, state, moves)))
            .collect();
        close(&mut frozen);

        let (mut refused, mut unreceived) = (BTreeSet::new(), Vec::new());
        for (id, channel) in model.channels.iter_enumerated() {
            let mut receivers = channel.receivers.iter();
            let is_refused = receivers.all(|it| frozen.contains_key(it) && !held.contains(it));
            for letter in self.offered(state, id) {
                if is_refused {
                    refused.insert(id);
                    unreceived.push((id, letter.clone(), Refusal::Frozen));
                }
                if !channel
                    .receivers
                    .iter()
                    .any(|&it| self.may_read(it, state, id, letter))
                {
                    unreceived.push((id, letter.clone(), Refusal::Unreadable));
                }
            }
        }

        frozen.retain(|_, waits| waits.channels.is_disjoint(&refused));
        close(&mut frozen);
        let is_done = |it: &MachineId| self.is_final(*it, state) && !held.contains(it);
        Diagnosis {
            deadlocked: frozen.keys().copied().filter(|it| !is_done(it)).collect(),
            stuck: frozen
                .into_iter()
                .map(|(it, waits)| (it, waits.machines))
                .collect(),
            unreceived,
        }
    }

    pub(super) fn is_final(self, machine: MachineId, state: &Snapshot) -> bool {
        self.model.machines[machine].states[state.states[machine]].is_final
    }

    /// The variable that `read` reads, if it is the machine's own.
    fn own_variable(self, machine: MachineId, read: &Expr) -> Option<VariableId> {
        let (Expr::Variable(variable) | Expr::Element(variable, _)) = *read else {
            return None;
        };
        (self.model.variables[variable].owner == Some(machine)).then_some(variable)
    }

    fn waiting(self, machine: MachineId, state: &Snapshot, moves: &Moves) -> Waiting {
        let is_own = |read: &Expr| self.own_variable(machine, read).is_some();
        let mut waits = Waiting::default();
        for (id, transition) in self.leaving(machine, state.states[machine]) {
            if moves.late.contains(&id) || is_shut(transition, World::of(state), is_own) {
                continue;
            }
            // `+*` takes a message once the guards of the named receives refuse it.
            let rivals = self.leaving(machine, transition.from).filter(|(_, other)| {
                transition
                    .receive
                    .as_ref()
                    .zip(other.receive.as_ref())
                    .is_some_and(|(own, other)| {
                        own.pattern == Pattern::Otherwise
                            && other.pattern != Pattern::Otherwise
                            && other.channels.iter().any(|it| own.channels.contains(it))
                    })
            });
            let guards = rivals
                .flat_map(|(_, rival)| &rival.guard)
                .chain(&transition.guard);
            for read in guards.flat_map(reads).filter(|it| !is_own(it)) {
                waits.machines.extend(self.changers(read));
            }
            for &id in transition.receive.iter().flat_map(|it| &it.channels) {
                let (channel, is_empty) = (&self.model.channels[id], state.queues[id].is_empty());
                if is_empty || channel.faults.reorder {
                    waits.machines.extend(&channel.senders);
                }
                if !is_empty {
                    waits.machines.extend(&channel.receivers);
                    waits.channels.insert(id);
                }
            }
            for send in &transition.sends {
                let channel = &self.model.channels[send.channel];
                if moves.held.contains(&id) && channel.capacity.is_some() {
                    waits.machines.extend(&channel.receivers);
                }
            }
        }
        waits
    }

    /// The machines that can change the value of `read`.
    fn changers(self, read: &Expr) -> Vec<MachineId> {
        let model = self.model;
        match *read {
            Expr::Variable(variable) | Expr::Element(variable, _) => {
                let assigns =
                    |it: &&Transition| it.assignments.iter().any(|it| it.variable == variable);
                model
                    .transitions
                    .iter()
                    .filter(assigns)
                    .map(|it| it.machine)
                    .collect()
            }
            Expr::At(machine, _) => vec![machine],
            Expr::Length(id) => [
                &model.channels[id].senders[..],
                &model.channels[id].receivers,
            ]
            .concat(),
            Expr::Quiescent => model.machines.indices().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the machine's own graph has a path to a receive that fits the letter.
    fn may_read(
        self,
        machine: MachineId,
        state: &Snapshot,
        channel: ChannelId,
        letter: &Letter,
    ) -> bool {
        let reorders = self.model.channels[channel].faults.reorder;
        let is_passable = |transition: &Transition| {
            reorders
                || transition
                    .receive
                    .as_ref()
                    .is_none_or(|it| it.channels != [channel])
        };
        let states = self.connected(machine, state.states[machine], is_passable);
        let leaving = states.iter().flat_map(|&from| self.leaving(machine, from));
        let ahead: Vec<_> = leaving.map(|(_, transition)| transition).collect();
        let assignments = ahead
            .iter()
            .filter(|it| is_passable(it))
            .flat_map(|it| &it.assignments);
        let assigned: Vec<_> = assignments.map(|it| it.variable).collect();

        let world = World {
            received: &letter.values,
            ..World::of(state)
        };
        let is_fixed = |read: &Expr| {
            let own = self.own_variable(machine, read);
            matches!(read, Expr::Received(_)) || own.is_some_and(|it| !assigned.contains(&it))
        };
        ahead.iter().any(|transition| {
            transition.receive.as_ref().is_some_and(|receive| {
                receive.channels.contains(&channel)
                    && fits(&receive.pattern, letter)
                    && !is_shut(transition, world, is_fixed)
            })
        })
    }

    /// The states that the machine's own graph leads to from `start`.
    pub(super) fn connected(
        self,
        machine: MachineId,
        start: StateId,
        is_passable: impl Fn(&Transition) -> bool,
    ) -> BTreeSet<StateId> {
        closure([start], |from| {
            let leaving = self
                .leaving(machine, from)
                .filter(|(_, it)| is_passable(it));
            leaving.map(|(_, transition)| transition.to).collect()
        })
    }
}
