//! Where each part of a global state lies among its bits.
//!
//! The visited set stores each distinct word of a wide state once, which pays when a word's parts
//! belong together. So a machine lies beside its channels, partners lie side by side, and the words
//! are filled evenly.

use cfsm_model::{ChannelId, MachineId, Model, PropertyId, PropertyKind, VariableId};
use index_vec::{IndexVec, index_vec};

use crate::bits::{Field, bits_for};
use crate::queue::Queue;

#[derive(Debug)]
pub(crate) struct Layout {
    /// No control field crosses a word.
    pub(crate) controls: IndexVec<MachineId, Field>,
    /// The first element of each variable.
    pub(crate) variables: IndexVec<VariableId, Field>,
    pub(crate) queues: IndexVec<ChannelId, Queue>,
    /// Empty for a property that has no monitor in the state.
    pub(crate) monitors: IndexVec<PropertyId, Field>,
    /// One past the last bit in use.
    pub(crate) bits: usize,
}

#[derive(Clone, Copy)]
enum Slot {
    Queue(ChannelId),
    Control(MachineId),
    Variable(VariableId),
    Monitor(PropertyId),
}

impl Layout {
    /// `queues` have their sizes, and get their places here.
    pub(crate) fn new(
        model: &Model,
        queues: IndexVec<ChannelId, Queue>,
        properties: &[PropertyId],
    ) -> Self {
        let sized = |count: u64| Field {
            start: 0,
            width: bits_for(count),
        };
        let mut layout = Self {
            controls: (model.machines.iter())
                .map(|machine| sized(machine.states.len() as u64))
                .collect(),
            variables: model.variables.iter().map(|v| sized(v.ty.size())).collect(),
            queues,
            monitors: index_vec![Field::default(); model.properties.len()],
            bits: 0,
        };
        let mut groups = groups(model);
        for &property in properties {
            if let PropertyKind::Order(monitor) = &model.properties[property].kind {
                layout.monitors[property] = sized(monitor.table.len() as u64);
                groups.push(vec![Slot::Monitor(property)]);
            }
        }
        layout.spread(model, &groups);
        layout
    }

    /// A state of one word leaves its top bit free, for the visited set.
    pub(crate) fn words(&self) -> usize {
        words_for(self.bits)
    }

    fn spread(&mut self, model: &Model, groups: &[Vec<Slot>]) {
        let size = |group: &Vec<Slot>| group.iter().map(|&part| self.width(model, part)).sum();
        let sizes: Vec<usize> = groups.iter().map(size).collect();
        let total: usize = sizes.iter().sum();
        let words = words_for(total);
        let mut placed = 0;
        for (group, size) in groups.iter().zip(sizes) {
            let fair_start = (placed + size / 2) * words / (total + 1) * 64;
            if fair_start + (total - placed) <= words * 64 {
                self.bits = self.bits.max(fair_start);
            }
            for &part in group {
                self.place(model, part);
            }
            placed += size;
        }
    }

    fn width(&self, model: &Model, part: Slot) -> usize {
        match part {
            Slot::Queue(id) => self.queues[id].slots().width + self.queues[id].length.width,
            Slot::Control(id) => self.controls[id].width,
            Slot::Variable(id) => self.whole_variable(model, id).width,
            Slot::Monitor(id) => self.monitors[id].width,
        }
    }

    pub(crate) fn whole_variable(&self, model: &Model, variable: VariableId) -> Field {
        self.variables[variable].times(model.variables[variable].length.unwrap_or(1))
    }

    fn place(&mut self, model: &Model, part: Slot) {
        let width = self.width(model, part);
        match part {
            Slot::Queue(id) => {
                self.queues[id].head.start = self.bits;
                self.queues[id].length.start = self.queues[id].slots().end();
            }
            Slot::Control(_) if width == 0 => {}
            Slot::Control(id) => {
                if self.bits % 64 + width > 64 {
                    self.bits = self.bits.next_multiple_of(64);
                }
                self.controls[id].start = self.bits;
            }
            Slot::Variable(id) => self.variables[id].start = self.bits,
            Slot::Monitor(id) => self.monitors[id].start = self.bits,
        }
        self.bits += width;
    }
}

fn words_for(bits: usize) -> usize {
    if bits == 64 {
        2
    } else {
        bits.div_ceil(64).max(1)
    }
}

/// The parts of each machine, partners side by side, and then what belongs to none.
fn groups(model: &Model) -> Vec<Vec<Slot>> {
    let ends = |id: ChannelId| {
        let channel = &model.channels[id];
        channel.receivers.iter().chain(&channel.senders).copied()
    };
    let mut channels_of: IndexVec<MachineId, Vec<ChannelId>> =
        index_vec![Vec::new(); model.machines.len()];
    for channel in model.channels.indices() {
        ends(channel).for_each(|machine| channels_of[machine].push(channel));
    }

    let mut own: IndexVec<MachineId, Vec<Slot>> = index_vec![Vec::new(); model.machines.len()];
    let mut shared = Vec::new();
    let mut give = |owner: Option<MachineId>, part| match owner {
        Some(machine) => own[machine].push(part),
        None => shared.push(vec![part]),
    };
    for channel in model.channels.indices() {
        let quietest = ends(channel).min_by_key(|&machine| channels_of[machine].len());
        give(quietest, Slot::Queue(channel));
    }
    for machine in model.machines.indices() {
        give(Some(machine), Slot::Control(machine));
    }
    for (id, variable) in model.variables.iter_enumerated() {
        give(variable.owner, Slot::Variable(id));
    }

    let mut groups = Vec::new();
    let mut is_followed: IndexVec<ChannelId, bool> = index_vec![false; model.channels.len()];
    let mut stack: Vec<MachineId> = model.machines.indices().rev().collect();
    while let Some(machine) = stack.pop() {
        if own[machine].is_empty() {
            continue;
        }
        groups.push(std::mem::take(&mut own[machine]));
        for &channel in channels_of[machine].iter().rev() {
            if !std::mem::replace(&mut is_followed[channel], true) {
                stack.extend(ends(channel));
            }
        }
    }
    groups.extend(shared);
    groups
}
