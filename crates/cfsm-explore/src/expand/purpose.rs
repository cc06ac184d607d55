//! What successors are wanted for, and so how their steps are labelled.

use std::sync::{Mutex, PoisonError};

use cfsm_graph::Label;
use cfsm_model::{ChannelId, MOST_MACHINES, MachineId};
use cfsm_system::{Starved, Step};
use index_vec::IndexVec;
use indexmap::IndexSet;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose<'p> {
    /// The full search, which needs no labels.
    Search,
    /// A graph, with a label for each distinct step.
    Graph(&'p Labels),
    /// The reduced search, with labels from [`step_label`].
    Reduce,
}

/// A label that says who moves, and which channel it reads.
pub(super) fn step_label(mover: MachineId, input: Option<ChannelId>) -> u32 {
    mover.raw() + input.map_or(0, |channel| channel.raw() + 1) * MOST_MACHINES as u32
}

/// The parties that a step with such a label serves.
pub(crate) fn served_by(label: Label) -> impl Iterator<Item = Starved> {
    let input = (label.index() / MOST_MACHINES)
        .checked_sub(1)
        .map(ChannelId::new);
    input
        .map(Starved::Channel)
        .into_iter()
        .chain([Starved::Machine(MachineId::new(
            label.index() % MOST_MACHINES,
        ))])
}

/// Numbers the distinct steps, whatever they change.
#[derive(Debug, Default)]
pub(crate) struct Labels(Mutex<IndexSet<Step, ahash::RandomState>>);

impl Labels {
    pub(crate) fn intern(&self, mut step: Step) -> u32 {
        step.changes = Vec::new();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert_full(step).0 as u32
    }

    pub(crate) fn into_steps(self) -> IndexVec<Label, Step> {
        let known = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        known.into_iter().collect()
    }
}
