//! Who is sure to be served, for ruling out starvation.
//!
//! Starvation lasts, so if it can happen it shows where the last stage of some chain ends. The
//! cycles in which the earlier stages ended can still be run from there.

use std::collections::BTreeSet;

use cfsm_graph::Label;
use cfsm_model::{ChannelId, MachineId};
use cfsm_system::System;

/// A model has at most 2^12 machines, so a label has room for the mover and a channel.
const MACHINE_BITS: usize = 12;

/// The label of a step in a reduced search: who moves, and which channel it reads.
pub(crate) fn label(mover: MachineId, input: Option<ChannelId>) -> u32 {
    mover.raw() | input.map_or(0, |channel| channel.raw() + 1) << MACHINE_BITS
}

/// Machines that can move again and again, and channels that can be read again and again.
#[derive(Clone, Debug, Default)]
pub(super) struct Served {
    machines: BTreeSet<MachineId>,
    channels: BTreeSet<ChannelId>,
}

impl Served {
    pub(super) fn add(&mut self, label: Label) {
        self.machines
            .insert(MachineId::new(label.index() % (1 << MACHINE_BITS)));
        self.channels.extend(
            (label.index() >> MACHINE_BITS)
                .checked_sub(1)
                .map(ChannelId::new),
        );
    }

    pub(super) fn intersect(&mut self, other: &Self) {
        self.machines
            .retain(|machine| other.machines.contains(machine));
        self.channels
            .retain(|channel| other.channels.contains(channel));
    }

    /// Whether every unfinished machine and every channel with a message is among them.
    pub(super) fn meets_needs(&self, system: &System, state: &[u64]) -> bool {
        let model = system.model();
        model
            .machines
            .indices()
            .all(|it| system.is_final(state, it) || self.machines.contains(&it))
            && model
                .channels
                .indices()
                .all(|it| system.length(state, it) == 0 || self.channels.contains(&it))
    }
}
