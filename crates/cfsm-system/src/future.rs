//! The receives that a machine can still get to from each control state, by its own graph.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ahash::AHashMap;
use cfsm_model::{
    ChannelId, Expr, MachineId, MessageId, Model, Pattern, Read, StateId, Transition, TransitionId,
    VariableId,
};
use index_vec::IndexVec;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// What lies ahead of one control state, for one channel.
#[derive(Debug, Default)]
pub(crate) struct FutureReceives {
    /// The receives on the channel. Of those that no guard can shut, one stands for all alike.
    pub(super) receives: Vec<TransitionId>,
    /// The variables that may be assigned on the way to them.
    pub(super) assigned: Vec<VariableId>,
    /// Whether every letter is sure to fit one of them.
    pub(super) reads_all: bool,
}

/// For each channel and each of its receivers, the future from every control state. A channel's
/// are worked out when they are first needed.
#[derive(Debug)]
pub(crate) struct FutureReceivesTable(IndexVec<ChannelId, OnceLock<Vec<ByState>>>);

type ByState = IndexVec<StateId, Arc<FutureReceives>>;

impl FutureReceivesTable {
    pub(crate) fn new(model: &Model) -> Self {
        Self(model.channels.iter().map(|_| OnceLock::new()).collect())
    }

    pub(crate) fn of(&self, model: &Model, channel: ChannelId) -> &[ByState] {
        let receivers = model.channels[channel].receivers.iter();
        self.0[channel].get_or_init(|| receivers.map(|&to| futures(model, to, channel)).collect())
    }

    /// Whether the channel's first receiver, in this state, is sure to read any letter.
    pub(crate) fn reads_all(&self, model: &Model, channel: ChannelId, state: StateId) -> bool {
        let first = self.of(model, channel).first();
        first.is_some_and(|futures| futures[state].reads_all)
    }
}

/// Whether something is one of a machine's own variables, or the message that it receives.
pub(crate) fn is_own(model: &Model, machine: MachineId, read: Read) -> bool {
    read == Read::Received
        || matches!(read, Read::Variable(variable, _) if model.variables[variable].owner == Some(machine))
}

/// The parts of a guard that read nothing but the message and own variables.
pub(crate) fn own_parts<'m>(
    model: &'m Model,
    transition: &'m Transition,
) -> impl Iterator<Item = &'m Expr> {
    let parts = transition.guard.iter();
    parts.filter(|part| !part.reads(&|read| !is_own(model, transition.machine, read)))
}

/// A machine's transitions, which are adjacent.
pub(crate) fn transitions_of(model: &Model, machine: MachineId) -> Range<TransitionId> {
    let all = &model.transitions.raw;
    let first = all.partition_point(|other| other.machine < machine);
    let end = all.partition_point(|other| other.machine <= machine);
    first.into()..end.into()
}

fn futures(
    model: &Model,
    machine: MachineId,
    channel: ChannelId,
) -> IndexVec<StateId, Arc<FutureReceives>> {
    let states = &model.machines[machine].states;
    let is_fifo = !model.channels[channel].faults.reorder;
    let is_passable = |transition: &Transition| {
        let receive = transition.receive.as_ref();
        !(is_fifo && receive.is_some_and(|receive| receive.channels == [channel]))
    };
    let mut graph = DiGraph::<(), ()>::new();
    states.iter().for_each(|_| _ = graph.add_node(()));
    let node = |state: StateId| NodeIndex::new(state.index());
    for transition in &model.transitions[transitions_of(model, machine)] {
        if is_passable(transition) {
            graph.add_edge(node(transition.from), node(transition.to), ());
        }
    }

    let nothing = Arc::new(FutureReceives::default());
    let mut futures: IndexVec<StateId, _> = states.iter().map(|_| nothing.clone()).collect();
    let mut alike = AHashMap::new();
    // Components come after all those that they lead to.
    for component in kosaraju_scc(&graph) {
        let mut own = FutureReceives::default();
        let mut later: Vec<Arc<FutureReceives>> = Vec::new();
        for &id in component.iter().flat_map(|at| &states[at.index()].outgoing) {
            let transition = &model.transitions[id];
            if let Some(receive) = &transition.receive
                && receive.channels.binary_search(&channel).is_ok()
            {
                let can_shut = own_parts(model, transition).next().is_some();
                own.receives.push(match &receive.pattern {
                    _ if can_shut => id,
                    Pattern::Otherwise => *alike.entry(None).or_insert(id),
                    Pattern::Message { message, values } => {
                        *alike.entry(Some((message, values))).or_insert(id)
                    }
                });
            }
            if is_passable(transition) {
                (own.assigned).extend(transition.assignments.iter().map(|each| each.variable));
                if !Arc::ptr_eq(&futures[transition.to], &nothing) {
                    later.push(futures[transition.to].clone());
                }
            }
        }
        let future = join(model, channel, own, later);
        for at in component {
            futures[at.index()] = future.clone();
        }
    }
    futures
}

fn join(
    model: &Model,
    channel: ChannelId,
    mut own: FutureReceives,
    mut later: Vec<Arc<FutureReceives>>,
) -> Arc<FutureReceives> {
    later.sort_unstable_by_key(Arc::as_ptr);
    later.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let adds_nothing = own.receives.is_empty() && own.assigned.is_empty() && later.len() == 1;
    if let Some(same) = later.iter().find(|next| next.reads_all || adds_nothing) {
        return same.clone();
    }
    for next in later {
        own.receives.extend(&next.receives);
        own.assigned.extend(&next.assigned);
    }
    own.receives.sort_unstable();
    own.receives.dedup();
    own.assigned.sort_unstable();
    own.assigned.dedup();

    let mut sure: Vec<MessageId> = Vec::new();
    for transition in own.receives.iter().map(|&id| &model.transitions[id]) {
        if own.fixed_parts(model, transition).next().is_some() {
            continue;
        }
        match transition.receive.as_ref().map(|receive| &receive.pattern) {
            Some(Pattern::Message { message, values }) => {
                sure.extend(values.iter().all(Option::is_none).then_some(message));
            }
            Some(Pattern::Otherwise) | None => own.reads_all = true,
        }
    }
    sure.sort_unstable();
    let mut carried = model.channels[channel].carries.iter();
    own.reads_all |= carried.all(|message| sure.binary_search(message).is_ok());
    Arc::new(own)
}

impl FutureReceives {
    /// The parts of a receive's guard whose value cannot change on the way to it.
    pub(crate) fn fixed_parts<'m>(
        &self,
        model: &'m Model,
        transition: &'m Transition,
    ) -> impl Iterator<Item = &'m Expr> {
        let is_assigned = |read| matches!(read, Read::Variable(id, _) if self.assigned.binary_search(&id).is_ok());
        own_parts(model, transition).filter(move |part| !part.reads(&is_assigned))
    }
}
