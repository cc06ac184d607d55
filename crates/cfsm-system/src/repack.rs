//! Packs a state again after the queues have been widened.

use cfsm_model::MonitorState;

use crate::{Snapshot, System};

/// A state in a form that outlasts a change of packing.
pub(crate) type Unpacked = (Snapshot, Vec<MonitorState>);

impl System<'_> {
    pub(crate) fn unpack_whole(&self, state: &[u64]) -> Unpacked {
        let monitors = self.properties.iter().map(|&id| self.monitor(state, id));
        (self.unpack(state), monitors.collect())
    }

    /// Widens the queues until they can hold a state. Returns whether that changed the packing.
    pub fn make_room_for(&mut self, snapshot: &Snapshot) -> bool {
        let length = |id: cfsm_model::ChannelId| snapshot.queues[id].len() as u32;
        let lacks_room = |this: &Self| {
            this.model
                .channels
                .indices()
                .any(|id| this.needs_wider_slots(id) && length(id) > this.layout.queues[id].room)
        };
        let is_changed = lacks_room(self);
        while lacks_room(self) {
            self.widen(length);
        }
        is_changed
    }

    /// Packs a state that there is room for. Monitors that are not given are at their start.
    pub fn pack(&self, snapshot: &Snapshot, monitors: &[MonitorState]) -> Vec<u64> {
        let (layout, mut state) = (&self.layout, vec![0; self.words()]);
        for (field, control) in layout.controls.iter().zip(&snapshot.states) {
            field.set(&mut state, control.raw());
        }
        for (id, values) in snapshot.values.iter_enumerated() {
            for (index, value) in values.iter().enumerate() {
                let offset = value.abs_diff(self.model.variables[id].ty.low) as u32;
                layout.variables[id].nth(index).set(&mut state, offset);
            }
        }
        for (id, letters) in snapshot.queues.iter_enumerated() {
            for letter in letters {
                let code = self.alphabets[id].encode(letter.message, &letter.values);
                layout.queues[id].push(&mut state, code);
            }
        }
        for (&id, monitor) in self.properties.iter().zip(monitors) {
            layout.monitors[id].set(&mut state, monitor.raw());
        }
        state
    }
}
