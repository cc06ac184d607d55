//! A model at one bound, with its states packed into words.

use std::sync::Arc;

use cfsm_model::{
    ChannelId, MachineId, Matcher, Model, MonitorState, PropertyId, RangeError, StateId, Valuation,
    VariableId,
};
use index_vec::IndexVec;

use crate::alphabet::Alphabet;
use crate::bits::{Field, bits_for};
use crate::effects::Dependence;
use crate::future::FutureReceivesTable;
use crate::layout::Layout;
use crate::queue::Queue;
use crate::{Code, Letter, Snapshot};

/// The slots that a queue starts with. Most never need more, however high the bound.
const FIRST_ROOM: u32 = 8;

/// Gives a model its meaning. A state is a slice of [`System::words`] words, and two states are the
/// same exactly when their words are.
///
/// A queue may have fewer slots than the bound allows, and then cuts a step too early. Whoever sees
/// that calls [`System::widen`] and packs its states anew. A clone is cheap, and keeps its packing.
#[derive(Clone, Debug)]
pub struct System<'m> {
    pub(crate) model: &'m Model,
    bound: u32,
    pub(crate) properties: Arc<[PropertyId]>,
    pub(crate) alphabets: Arc<IndexVec<ChannelId, Alphabet<'m>>>,
    pub(crate) layout: Arc<Layout>,
    pub(crate) dependence: Arc<Dependence<'m>>,
    pub(crate) futures: Arc<FutureReceivesTable>,
}

impl<'m> System<'m> {
    /// Only the given `properties` are watched. The monitors of `order` ones join the state.
    pub fn new(model: &'m Model, bound: u32, properties: &[PropertyId]) -> Self {
        let alphabets: IndexVec<ChannelId, _> = (model.channels.iter())
            .map(|channel| Alphabet::new(model, channel))
            .collect();
        let queues = (model.channels.iter().zip(&alphabets)).map(|(channel, alphabet)| {
            let room = channel.capacity.unwrap_or(bound).min(FIRST_ROOM);
            queue(room, bits_for(alphabet.size()), channel.faults.reorder)
        });
        Self {
            model,
            bound,
            properties: properties.into(),
            layout: Layout::new(model, queues.collect(), properties).into(),
            alphabets: alphabets.into(),
            dependence: Dependence::new(model, properties).into(),
            futures: FutureReceivesTable::new(model).into(),
        }
    }

    /// The same, with all the slots that a channel can need. Its states are as wide as the bound makes them.
    pub fn roomy(model: &'m Model, bound: u32, properties: &[PropertyId]) -> Self {
        let mut system = Self::new(model, bound, properties);
        while model
            .channels
            .indices()
            .any(|channel| system.needs_wider_slots(channel))
        {
            system.widen(|_| u32::MAX);
        }
        system
    }

    /// The model.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// The most messages that a step may leave in a channel with no capacity.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The properties that are watched.
    pub fn properties(&self) -> &[PropertyId] {
        &self.properties
    }

    /// The number of words in a state.
    pub fn words(&self) -> usize {
        self.layout.words()
    }

    /// No state has a bit set from this one on. It is below 64 in a state of one word.
    pub fn bits(&self) -> usize {
        self.layout.bits
    }

    fn limit(&self, channel: ChannelId) -> u32 {
        self.model.channels[channel].capacity.unwrap_or(self.bound)
    }

    /// Whether the channel has fewer slots than its capacity or the bound allows.
    pub fn needs_wider_slots(&self, channel: ChannelId) -> bool {
        self.layout.queues[channel].room < self.limit(channel)
    }

    /// Gives more slots to each channel whose `peak` length, after one more step, could fill over
    /// half of those it has.
    /// States packed before mean nothing afterwards.
    pub fn widen(&mut self, peak: impl Fn(ChannelId) -> u32) {
        let queues = self.layout.queues.iter_enumerated().map(|(channel, old)| {
            let growth = match old.head.width {
                _ if peak(channel).saturating_add(self.dependence.bursts[channel])
                    <= old.room / 2 + 1 =>
                {
                    1
                }
                0 => 256,
                _ => 3,
            };
            let room = old.room.saturating_mul(growth).min(self.limit(channel));
            queue(room, old.head.width, old.is_sorted)
        });
        self.layout = Layout::new(self.model, queues.collect(), &self.properties).into();
    }

    /// The state in which every run starts.
    pub fn initial(&self) -> Vec<u64> {
        let mut state = vec![0; self.words()];
        for (id, machine) in self.model.machines.iter_enumerated() {
            self.layout.controls[id].set(&mut state, machine.initial.raw());
        }
        for (id, variable) in self.model.variables.iter_enumerated() {
            let value = variable.initial.abs_diff(variable.ty.low) as u32;
            for index in 0..variable.length.unwrap_or(1) {
                self.layout.variables[id].nth(index).set(&mut state, value);
            }
        }
        state
    }

    /// The control state that a machine is in.
    pub fn control(&self, state: &[u64], machine: MachineId) -> StateId {
        StateId::from_raw(self.layout.controls[machine].get(state))
    }

    /// Whether a machine is in a final state.
    pub fn is_final(&self, state: &[u64], machine: MachineId) -> bool {
        self.model.machines[machine].states[self.control(state, machine)].is_final
    }

    /// The number of messages in a channel.
    pub fn length(&self, state: &[u64], channel: ChannelId) -> u32 {
        self.layout.queues[channel].len(state)
    }

    /// The number of a letter that a channel carries.
    pub fn code(&self, channel: ChannelId, letter: &Letter) -> Code {
        self.alphabets[channel].encode(letter.message, &letter.values)
    }

    /// The letter that has a number in a channel.
    pub fn letter(&self, channel: ChannelId, code: Code) -> Letter {
        self.alphabets[channel].letter(code)
    }

    /// Replaces what a channel holds. `None` when it has too few slots.
    pub fn fill(&self, state: &mut [u64], channel: ChannelId, codes: &[Code]) -> Option<()> {
        let queue = &self.layout.queues[channel];
        (0..queue.len(state))
            .rev()
            .for_each(|last| queue.remove(state, last));
        codes
            .iter()
            .all(|&code| queue.push(state, code))
            .then_some(())
    }

    /// Takes the newest message out of a channel that has one.
    pub fn drop_last(&self, state: &mut [u64], channel: ChannelId) {
        let queue = &self.layout.queues[channel];
        queue.remove(state, queue.len(state) - 1);
    }

    /// How far the run has come in the pattern of a watched `order` property.
    pub fn monitor(&self, state: &[u64], property: PropertyId) -> MonitorState {
        MonitorState::from_raw(self.layout.monitors[property].get(state))
    }

    /// Where an element of a variable lies.
    pub(crate) fn element(&self, variable: VariableId, index: i64) -> Result<Field, RangeError> {
        let length = self.model.variables[variable].length.unwrap_or(1);
        let position = usize::try_from(index).ok().filter(|&at| at < length);
        let position = position.ok_or(RangeError::Index { variable, index })?;
        Ok(self.layout.variables[variable].nth(position))
    }

    pub(crate) fn values(&self, state: &[u64], id: VariableId) -> impl Iterator<Item = i64> {
        let (variable, first) = (&self.model.variables[id], self.layout.variables[id]);
        let indexes = 0..variable.length.unwrap_or(1);
        indexes.map(move |index| variable.ty.low + i64::from(first.nth(index).get(state)))
    }

    /// The state in the model's own terms.
    pub fn unpack(&self, state: &[u64]) -> Snapshot {
        let queues = self.layout.queues.iter().zip(self.alphabets.iter());
        Snapshot {
            clocks: None,
            states: (self.model.machines.indices())
                .map(|machine| self.control(state, machine))
                .collect(),
            values: (self.model.variables.indices())
                .map(|variable| self.values(state, variable).collect())
                .collect(),
            queues: queues
                .map(|(queue, alphabet)| queue.codes(state).map(|c| alphabet.letter(c)).collect())
                .collect(),
        }
    }

    /// What expressions see in a state.
    pub(crate) fn world<'a>(&'a self, state: &'a [u64]) -> World<'a> {
        World {
            system: self,
            state,
            received: &[],
            is_quiescent: false,
        }
    }
}

fn queue(room: u32, slot_bits: usize, is_sorted: bool) -> Queue {
    let sized = |width| Field { start: 0, width };
    Queue {
        length: sized(bits_for(u64::from(room) + 1)),
        head: sized(slot_bits),
        room,
        is_sorted,
    }
}

#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    system: &'a System<'a>,
    pub(crate) state: &'a [u64],
    pub(crate) received: &'a [i64],
    pub(crate) is_quiescent: bool,
}

impl<'a> World<'a> {
    pub(crate) fn receiving(self, received: &'a [i64]) -> Self {
        Self { received, ..self }
    }

    pub(crate) fn quiescent(self, is_quiescent: bool) -> Self {
        Self {
            is_quiescent,
            ..self
        }
    }

    pub(crate) fn in_state(self, state: &'a [u64]) -> Self {
        Self { state, ..self }
    }
}

impl Valuation for World<'_> {
    fn variable(&self, variable: VariableId, index: i64) -> Result<i64, RangeError> {
        let offset = self.system.element(variable, index)?.get(self.state);
        Ok(self.system.model.variables[variable].ty.low + i64::from(offset))
    }

    fn received(&self, field: usize) -> i64 {
        self.received[field]
    }

    fn is_quiescent(&self) -> bool {
        self.is_quiescent
    }

    fn state(&self, machine: MachineId) -> StateId {
        self.system.control(self.state, machine)
    }

    fn length(&self, channel: ChannelId) -> i64 {
        self.system.length(self.state, channel).into()
    }

    fn matches(&self, channel: ChannelId, matcher: &Matcher) -> bool {
        let alphabet = &self.system.alphabets[channel];
        let codes = self.system.layout.queues[channel].codes(self.state);
        matcher.matches(codes.map(|code| alphabet.message(code)))
    }
}
