//! The independence of steps, for sleep sets: which can change places with which.

use cfsm_model::MachineId;

use crate::effects::Place;
use crate::{Firing, System};

impl System<'_> {
    /// Shows `visit` the machines that a firing from `state` may disturb, its own included.
    ///
    /// Any step that another machine can take after the firing, it could have taken before it,
    /// and the two orders end in the same state. The answer depends only on the move's read set.
    pub fn each_disturbed(&self, state: &[u64], firing: &Firing, mut visit: impl FnMut(MachineId)) {
        let (model, dependence) = (self.model, &self.dependence);
        let (mover, effects) = (
            model.transitions[firing.transition].machine,
            &dependence.effects[firing.transition],
        );
        let input = firing.taken.map(|taken| taken.channel);
        for place in dependence
            .reads(firing.transition, input)
            .filter_map(Place::of)
        {
            dependence.each_writer(place, &mut visit);
        }
        for place in effects.writes().chain([Place::Control(mover)]) {
            dependence.each_writer(place, &mut visit);
            dependence
                .readers(place)
                .iter()
                .copied()
                .for_each(&mut visit);
        }

        let mut all = |machines: &[MachineId]| machines.iter().copied().for_each(&mut visit);
        all(dependence.readers(Place::Quiescent));
        if let Some(id) = input {
            let channel = &model.channels[id];
            all(&channel.receivers);
            all(dependence.readers(Place::Queue(id)));
            let free = self.layout.queues[id].room - self.length(state, id);
            if free < dependence.bursts[id] {
                all(&channel.senders);
            }
        }
        for &id in &effects.outputs {
            let channel = &model.channels[id];
            all(&channel.senders);
            all(dependence.readers(Place::Queue(id)));
            if channel.faults.reorder || self.length(state, id) == 0 {
                all(&channel.receivers);
            }
        }
    }
}
