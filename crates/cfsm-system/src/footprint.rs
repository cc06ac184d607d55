//! Read sets, as in the PINS interface of LTSmin: the bits that each probe of a state depends on,
//! so that a search can memoise its result.

use cfsm_graph::{Budget, Stop};
use cfsm_model::{ChannelId, MachineId, PropertyId, PropertyKind, Read, StateId};
use index_vec::{IndexVec, index_vec};

use crate::effects::Place;
use crate::future::{own_parts, transitions_of};
use crate::{Field, Firing, Move, System};

/// One question that has to be asked of every state in which its machine is in some control state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// What does [`System::attempt`] give, and whom does the move wait for?
    Move(Move),
    /// Does the channel offer an unreadable message?
    Unreadable(ChannelId),
    /// Is the channel empty, so that its receiver may rest?
    Drained(ChannelId),
    /// What does the state show about the property?
    Property(PropertyId),
}

/// The probes about one machine.
#[derive(Debug)]
pub struct MachineProbes {
    /// Where its control state is, within one word.
    pub control: Field,
    /// The probes for each control state.
    pub probes: IndexVec<StateId, Vec<Probe>>,
}

/// The queue that a step moves forward by one slot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    /// All its slots.
    pub slots: Field,
    /// The width of one.
    pub distance: usize,
}

/// Finds the bits that probes depend on.
///
/// Two states that agree on a probe's *read set*, and on its machine's control state, get the same
/// answer. For a move, each step then flips the same bits in both, once its [`Shift`] is done.
#[derive(Debug)]
pub struct Footprints<'s> {
    system: &'s System<'s>,
    /// For each channel, what its receivers read when they judge a message unreadable.
    judges: IndexVec<ChannelId, Vec<Field>>,
}

impl<'s> Footprints<'s> {
    /// The footprints in one system.
    pub fn new(system: &'s System<'s>) -> Self {
        let model = system.model;
        let mut footprints = Self {
            system,
            judges: IndexVec::new(),
        };
        let mut judges: IndexVec<ChannelId, Vec<Field>> =
            index_vec![Vec::new(); model.channels.len()];
        for transition in &model.transitions {
            for &channel in transition.receive.iter().flat_map(|each| &each.channels) {
                for part in own_parts(model, transition) {
                    part.each_read(|read| footprints.read(read, &mut judges[channel]));
                }
            }
        }
        for (fields, channel) in judges.iter_mut().zip(&model.channels) {
            fields.extend((channel.receivers.iter()).map(|&to| system.layout.controls[to]));
            fields.sort_unstable();
            fields.dedup();
        }
        footprints.judges = judges;
        footprints
    }

    /// The probes about each machine. Those about properties belong to none.
    pub fn machine_probes(
        &self,
        budget: &Budget,
    ) -> Result<IndexVec<MachineId, MachineProbes>, Stop> {
        let (system, model) = (self.system, self.system.model);
        let mut machine_probes: IndexVec<MachineId, MachineProbes> = IndexVec::new();
        for (machine, &control) in model.machines.iter().zip(&system.layout.controls) {
            let states = machine.states.iter();
            let probes = states.map(|state| system.moves_of(&state.outgoing).map(Probe::Move));
            let probes = probes.map(Iterator::collect).collect();
            machine_probes.push(MachineProbes { control, probes });
            budget.poll()?;
        }
        for (id, channel) in model.channels.iter_enumerated() {
            budget.poll()?;
            if let Some(&judge) = channel.receivers.first().or(channel.senders.first()) {
                for (state, probes) in machine_probes[judge].probes.iter_mut_enumerated() {
                    if !system.futures.reads_all(model, id, state) {
                        probes.push(Probe::Unreadable(id));
                    }
                }
            }
            for &receiver in &channel.receivers {
                let states = model.machines[receiver].states.iter();
                for (state, probes) in states.zip(&mut machine_probes[receiver].probes) {
                    probes.extend(state.is_final.then_some(Probe::Drained(id)));
                }
            }
        }
        Ok(machine_probes)
    }

    /// Adds a probe's read set to `read set`, and the other bits that it may change to `reach`.
    pub fn add(&self, probe: Probe, read_set: &mut Vec<Field>, reach: &mut Vec<Field>) {
        let (model, layout) = (self.system.model, &self.system.layout);
        let front = |id: ChannelId| [layout.queues[id].length, layout.queues[id].front()];
        match probe {
            Probe::Drained(channel) => read_set.push(layout.queues[channel].length),
            Probe::Unreadable(channel) => {
                read_set.extend(front(channel));
                read_set.extend(&self.judges[channel]);
            }
            Probe::Property(property) => match &model.properties[property].kind {
                PropertyKind::Order(_) => read_set.push(layout.monitors[property]),
                kind @ (PropertyKind::Invariant(_)
                | PropertyKind::Reachable(_)
                | PropertyKind::Hml { .. }
                | PropertyKind::Ltl(_)) => kind
                    .watched()
                    .for_each(|expr| expr.each_read(|read| self.read(read, read_set))),
            },
            Probe::Move(tried @ Move { transition, input }) => {
                let effects = &self.system.dependence.effects[transition];
                let reads = self
                    .system
                    .reads(tried)
                    .chain(effects.assigned.iter().copied());
                reads.for_each(|read| self.read(read, read_set));
                read_set.extend(
                    effects
                        .monitors
                        .iter()
                        .map(|&property| layout.monitors[property]),
                );
                if let Some(channel) = input {
                    read_set.extend(front(channel));
                    reach.push(layout.queues[channel].slots());
                }
                for queue in effects.outputs.iter().map(|&id| &layout.queues[id]) {
                    read_set.push(queue.length);
                    if queue.is_sorted {
                        &mut *read_set
                    } else {
                        &mut *reach
                    }
                    .push(queue.slots());
                }
            }
        }
    }

    /// For each machine, the bits that settle its part in [`System::standstills`] once it is frozen.
    pub fn when_frozen(&self) -> IndexVec<MachineId, Vec<Field>> {
        let (model, layout) = (self.system.model, &self.system.layout);
        let mut read_sets: IndexVec<MachineId, _> =
            layout.controls.iter().map(|&c| vec![c]).collect();
        for (machine, read_set) in read_sets.iter_mut_enumerated() {
            for effects in &self.system.dependence.effects[transitions_of(model, machine)] {
                effects
                    .guard
                    .iter()
                    .for_each(|&read| self.read(read, read_set));
            }
        }
        for (channel, queue) in model.channels.iter().zip(&layout.queues) {
            for &receiver in &channel.receivers {
                read_sets[receiver].extend([queue.length, queue.front()]);
            }
            for &sender in (channel.senders.iter()).filter(|_| channel.capacity.is_some()) {
                read_sets[sender].push(queue.length);
            }
        }
        read_sets
    }

    fn read(&self, read: Read, read_set: &mut Vec<Field>) {
        let layout = &self.system.layout;
        match read {
            Read::Variable(id, Some(index)) => read_set.extend(self.system.element(id, index)),
            Read::Variable(id, None) => read_set.push(layout.whole_variable(self.system.model, id)),
            Read::Control(machine, _) => read_set.push(layout.controls[machine]),
            Read::Length(id) => read_set.push(layout.queues[id].length),
            Read::Contents(id) => {
                read_set.extend([layout.queues[id].length, layout.queues[id].slots()])
            }
            Read::Received | Read::Quiescent => {}
        }
    }
}

impl System<'_> {
    /// Whether some guard reads `quiescent`.
    pub fn uses_quiescent(&self) -> bool {
        !self.dependence.readers(Place::Quiescent).is_empty()
    }

    /// The queue that a firing moves forward. It has no slots if there is none.
    pub fn shift(&self, firing: &Firing) -> Shift {
        let removed = firing.taken.filter(|taken| !taken.is_duplicated);
        let queue = removed.map(|taken| &self.layout.queues[taken.channel]);
        let queue = queue.filter(|queue| !queue.is_sorted);
        queue.map_or_else(Shift::default, |queue| Shift {
            slots: queue.slots(),
            distance: queue.head.width,
        })
    }
}
