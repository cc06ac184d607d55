//! What each transition reads and writes, and so who can disturb whom, from the model's text alone.
//!
//! Read sets, sleep sets, stubborn sets and frozen machines all rest on these [`Effects`].

use ahash::AHashMap;
use cfsm_model::{
    ChannelId, Expr, MachineId, MessageId, Model, Pattern, PropertyId, PropertyKind, Read,
    Transition, TransitionId, VariableId,
};
use index_vec::IndexVec;

/// A part of the state that expressions or monitors read. An array is one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    Variable(VariableId),
    Control(MachineId),
    /// A channel's contents, which only the steps that send or receive on it change.
    Queue(ChannelId),
    Monitor(PropertyId),
    Quiescent,
}

impl Place {
    /// `None` for the message at hand, which is no part of the state.
    pub(crate) fn of(read: Read) -> Option<Self> {
        match read {
            Read::Variable(variable, _) => Some(Self::Variable(variable)),
            Read::Control(machine, _) => Some(Self::Control(machine)),
            Read::Length(channel) | Read::Contents(channel) => Some(Self::Queue(channel)),
            Read::Quiescent => Some(Self::Quiescent),
            Read::Received => None,
        }
    }
}

/// What one transition does to the state, besides changing its machine's control state and
/// taking its input.
#[derive(Debug)]
pub(crate) struct Effects {
    /// What its guard reads.
    pub(crate) guard: Box<[Read]>,
    /// What its other expressions read.
    operands: Box<[Read]>,
    /// The elements that it assigns, in ascending order.
    pub(crate) assigned: Box<[Read]>,
    /// The watched `order` properties that follow its action.
    pub(crate) monitors: Box<[PropertyId]>,
    /// The channel of each of its sends.
    pub(crate) outputs: Box<[ChannelId]>,
}

fn distinct(mut reads: Vec<Read>) -> Box<[Read]> {
    reads.sort_unstable();
    reads.dedup();
    reads.into()
}

fn reads<'e>(expressions: impl IntoIterator<Item = &'e Expr>) -> Box<[Read]> {
    let mut reads = Vec::new();
    expressions
        .into_iter()
        .for_each(|it| it.each_read(|read| reads.push(read)));
    distinct(reads)
}

impl Effects {
    fn of(model: &Model, properties: &[PropertyId], transition: &Transition) -> Self {
        // Every field is named, so that a new one has to be accounted for here.
        let Transition {
            guard,
            assignments,
            sends,
            action,
            machine: _,
            from: _,
            to: _,
            receive: _,
            timing: _,
            span: _,
            event_span: _,
            label: _,
            wording: _,
            bindings: _,
        } = transition;
        let stored = assignments
            .iter()
            .flat_map(|it| it.index.iter().chain([&it.value]));
        let sent = sends.iter().flat_map(|send| &send.values);
        let follows = |id: &PropertyId| matches!((&model.properties[*id].kind, action), (PropertyKind::Order(monitor), Some(call)) if monitor.follows(call.action));
        Self {
            guard: reads(guard),
            operands: reads(
                stored
                    .chain(sent)
                    .chain(action.iter().flat_map(|call| &call.values)),
            ),
            assigned: distinct(
                assignments
                    .iter()
                    .map(|it| Read::element(it.variable, it.index.as_ref()))
                    .collect(),
            ),
            monitors: properties.iter().copied().filter(follows).collect(),
            outputs: sends.iter().map(|send| send.channel).collect(),
        }
    }

    /// The variables that it assigns, each once.
    pub(crate) fn variables(&self) -> impl Iterator<Item = VariableId> + Clone {
        let variables = self
            .assigned
            .chunk_by(|a, b| Place::of(*a) == Place::of(*b));
        variables.filter_map(|elements| {
            let Read::Variable(variable, _) = elements[0] else {
                return None;
            };
            Some(variable)
        })
    }

    /// The variables and the monitors that it writes.
    pub(crate) fn writes(&self) -> impl Iterator<Item = Place> {
        (self.variables().map(Place::Variable))
            .chain(self.monitors.iter().copied().map(Place::Monitor))
    }
}

/// The effects of all transitions, and the machines that read and write each place.
#[derive(Debug)]
pub(crate) struct Dependence<'m> {
    model: &'m Model,
    pub(crate) effects: IndexVec<TransitionId, Effects>,
    readers: AHashMap<Place, Vec<MachineId>>,
    writers: AHashMap<Place, Vec<MachineId>>,
    /// The most messages that one transition sends on each channel.
    pub(crate) bursts: IndexVec<ChannelId, u32>,
}

impl<'m> Dependence<'m> {
    pub(crate) fn new(model: &'m Model, properties: &[PropertyId]) -> Self {
        let effects: IndexVec<_, _> = model
            .transitions
            .iter()
            .map(|it| Effects::of(model, properties, it))
            .collect();
        let (mut readers, mut writers) = (AHashMap::new(), AHashMap::new());
        let mut bursts: IndexVec<ChannelId, u32> = model.channels.iter().map(|_| 0).collect();
        for (transition, effects) in model.transitions.iter().zip(&effects) {
            let note = |users: &mut AHashMap<Place, Vec<MachineId>>, place| {
                let machines = users.entry(place).or_default();
                machines.extend(
                    (machines.last() != Some(&transition.machine)).then_some(transition.machine),
                );
            };
            let reads = effects.guard.iter().chain(&effects.operands).copied();
            reads
                .filter_map(Place::of)
                .for_each(|place| note(&mut readers, place));
            effects.writes().for_each(|place| note(&mut writers, place));
            for &channel in &effects.outputs {
                let same = effects.outputs.iter().filter(|&&other| other == channel);
                bursts[channel] = bursts[channel].max(same.count() as u32);
            }
        }
        Self {
            model,
            effects,
            readers,
            writers,
            bursts,
        }
    }

    /// All that trying a transition on one input may read.
    pub(crate) fn reads(
        &self,
        id: TransitionId,
        input: Option<ChannelId>,
    ) -> impl Iterator<Item = Read> {
        let transition = &self.model.transitions[id];
        let before = input
            .into_iter()
            .flat_map(|channel| higher_priority(self.model, transition, channel));
        let guards = before
            .map(|(other, ..)| other)
            .chain([id])
            .flat_map(|id| &self.effects[id].guard);
        guards.chain(&self.effects[id].operands).copied()
    }

    /// The machines with an expression that reads a place.
    pub(crate) fn readers(&self, place: Place) -> &[MachineId] {
        self.readers.get(&place).map_or(&[], Vec::as_slice)
    }

    /// Shows `visit` the machines that can change a place.
    pub(crate) fn each_writer(&self, place: Place, visit: impl FnMut(MachineId)) {
        match place {
            Place::Control(machine) => [machine].into_iter().for_each(visit),
            Place::Quiescent => self.model.machines.indices().for_each(visit),
            Place::Queue(id) => {
                let channel = &self.model.channels[id];
                channel
                    .senders
                    .iter()
                    .chain(&channel.receivers)
                    .copied()
                    .for_each(visit);
            }
            Place::Variable(_) | Place::Monitor(_) => self
                .writers
                .get(&place)
                .into_iter()
                .flatten()
                .copied()
                .for_each(visit),
        }
    }
}

/// Whether a receive's name and constants fit a letter. `+*` fits any.
pub(crate) fn fits(pattern: &Pattern, name: MessageId, received: &[i64]) -> bool {
    match pattern {
        Pattern::Otherwise => true,
        Pattern::Message { message, values } => {
            let mut pairs = values.iter().zip(received);
            *message == name && pairs.all(|(wanted, &got)| wanted.is_none_or(|value| value == got))
        }
    }
}

/// The receives that a `+*` on `channel` gives way to. Any other transition has none.
pub(crate) fn higher_priority<'m>(
    model: &'m Model,
    transition: &Transition,
    channel: ChannelId,
) -> impl Iterator<Item = (TransitionId, &'m Pattern, &'m Transition)> + use<'m> {
    let siblings: &[TransitionId] = match &transition.receive {
        Some(receive) if receive.pattern == Pattern::Otherwise => {
            &model.machines[transition.machine].states[transition.from].outgoing
        }
        _ => &[],
    };
    siblings.iter().filter_map(move |&id| {
        let sibling = &model.transitions[id];
        let receive = sibling.receive.as_ref()?;
        let comes_first = receive.pattern != Pattern::Otherwise
            && receive.channels.binary_search(&channel).is_ok();
        comes_first.then_some((id, &receive.pattern, sibling))
    })
}
