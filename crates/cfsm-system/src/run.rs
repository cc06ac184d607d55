//! States and steps in the model's own terms, for people to read.

use cfsm_model::{ActionId, ChannelId, MachineId, MessageId, StateId, TransitionId, VariableId};
use index_vec::IndexVec;

use crate::{Clocks, Moment, Time};

/// A message with its values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter {
    /// The name.
    pub message: MessageId,
    /// One value for each of the message's fields.
    pub values: Vec<i64>,
}

/// A global state, unpacked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot {
    /// The state that each machine is in.
    pub states: IndexVec<MachineId, StateId>,
    /// The elements of each variable. One that is no array has one.
    pub values: IndexVec<VariableId, Vec<i64>>,
    /// Each channel's messages, oldest first, or sorted if it reorders.
    pub queues: IndexVec<ChannelId, Vec<Letter>>,
    /// In a run of a model with clocks.
    pub clocks: Option<Box<Clocks>>,
}

/// One machine firing one transition, with one outcome.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// What fired.
    pub transition: TransitionId,
    /// What it took from a channel.
    pub received: Option<Received>,
    /// What it sent, in order.
    pub sent: Vec<Sent>,
    /// What an observer saw.
    pub action: Option<Observed>,
    /// The variables that have another value afterwards.
    pub changes: Vec<Change>,
    /// In a run of a model with clocks.
    pub moment: Option<Box<Moment>>,
}

impl Step {
    /// Whether the two fire one transition with the same messages and faults.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.transition, &self.received, &self.sent)
            == (other.transition, &other.received, &other.sent)
    }
}

/// A message that a step received.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Received {
    /// Where it was.
    pub channel: ChannelId,
    /// What it was.
    pub letter: Letter,
    /// Whether a copy stayed in the channel.
    pub duplicated: bool,
}

/// A message that a step sent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sent {
    /// Where it was sent.
    pub channel: ChannelId,
    /// What the sender meant to send.
    pub letter: Letter,
    /// What the channel made of it.
    pub fate: Fate,
}

/// What a channel does with a message that is sent on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// It is queued as it was sent.
    Queued,
    /// The message `corrupt` is queued in its place.
    Corrupted,
    /// Nothing is queued.
    Lost,
}

/// An action with its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Observed {
    /// The name.
    pub action: ActionId,
    /// Its values.
    pub values: Vec<i64>,
}

/// An element of a variable that a step changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The variable.
    pub variable: VariableId,
    /// The element: 0 unless the variable is an array.
    pub index: usize,
    /// The value afterwards.
    pub value: i64,
}

/// Steps from the initial state, of machines unless other types are given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run<S = Step, E = Snapshot> {
    /// The steps, in order.
    pub steps: Vec<S>,
    /// If it ends in a loop, the number of steps before that. Its end is also the state after those.
    pub loop_start: Option<usize>,
    /// The state after the last step.
    pub end: E,
}

impl<S, E> Run<S, E> {
    /// The steps of its loop.
    pub fn cycle(&self) -> &[S] {
        self.loop_start
            .and_then(|stem| self.steps.get(stem..))
            .unwrap_or_default()
    }
}

impl Run {
    /// The value of each free parameter.
    pub fn parameters(&self) -> &[Time] {
        self.end
            .clocks
            .as_ref()
            .map_or(&[], |clocks| &clocks.parameters)
    }

    /// With clocks, the time that passes after the last step.
    pub fn wait(&self) -> Option<Time> {
        let last = self.steps.last().and_then(|step| step.moment.as_ref());
        Some(
            &self.end.clocks.as_ref()?.now
                - last.map_or(Time::default(), |moment| moment.time.clone()),
        )
    }
}
