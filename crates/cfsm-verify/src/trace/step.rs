//! Steps by name.
//!
//! A step's machine, states, messages and changes fix the state that it leads to. Its event,
//! bindings and line only say which written transition did that.

use std::collections::BTreeMap;
use std::fmt;

use cfsm_model::{ChannelId, Model, Type};
use cfsm_system::{Change, Fate, Letter, Observed, Run, Step, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One machine firing one transition, with one outcome.
#[derive(Clone, Debug, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
pub struct NamedStep {
    /// Who fired, such as `Node[2]`.
    pub machine: String,
    /// The state it left.
    pub from: String,
    /// The state it entered.
    pub to: String,
    /// The events as written, with plain signs.
    pub event: String,
    /// The line of the transition in the stored text.
    pub line: usize,
    /// With clocks, the time since the step before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay: Option<StoredTime>,
    /// With clocks, the time since the start. It follows from the delays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<StoredTime>,
    /// The value of each `for` name.
    #[serde(default, rename = "for", skip_serializing_if = "BTreeMap::is_empty")]
    pub bindings: BTreeMap<String, i64>,
    /// What it took from a channel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub received: Option<NamedReceive>,
    /// What it sent, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<NamedSend>,
    /// What an observer saw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Call>,
    /// The variables that have another value afterwards, sorted by owner, name and index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<NamedChange>,
    /// In a handshake of CCS, the step of the component that inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partner: Option<Box<NamedStep>>,
}

/// An exact number, as text such as `3` or `5/2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct StoredTime(pub Time);

impl From<StoredTime> for String {
    fn from(time: StoredTime) -> Self {
        time.0.to_string()
    }
}

impl TryFrom<String> for StoredTime {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = (text.len() <= 1000).then(|| text.parse().ok()).flatten();
        time.map(Self)
            .ok_or("a time is a whole number or a fraction, such as \"5/2\"")
    }
}

/// A message on a channel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NamedMessage {
    /// `A -> B`, or a named channel.
    pub channel: String,
    /// The message.
    pub message: Call,
}

/// A message that a step received.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NamedReceive {
    /// What it was, and where.
    #[serde(flatten)]
    pub what: NamedMessage,
    /// Whether a copy stayed in the channel.
    pub duplicated: bool,
}

/// A message that a step sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NamedSend {
    /// What the sender meant to send, and where.
    #[serde(flatten)]
    pub what: NamedMessage,
    /// What the channel made of it.
    #[serde(with = "StoredFate")]
    pub fate: Fate,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Fate", rename_all = "lowercase")]
enum StoredFate {
    Queued,
    Corrupted,
    Lost,
}

/// A message or an action with its values. It displays as a model would write it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Call {
    /// The name.
    pub name: String,
    /// The values, if it has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
}

/// An element of a variable, and its new value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct NamedChange {
    /// The machine whose variable it is, unless it is shared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The variable.
    pub variable: String,
    /// The element of an array.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// The value afterwards.
    pub value: Value,
}

/// A value as a model would write it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(untagged)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Integer(i64),
}

impl NamedStep {
    /// The steps of a run.
    pub fn all(model: &Model, run: &Run) -> Vec<Self> {
        run.steps
            .iter()
            .map(|step| Self::new(model, step))
            .collect()
    }

    /// Names everything in a step.
    pub fn new(model: &Model, step: &Step) -> Self {
        let transition = &model.transitions[step.transition];
        let machine = &model.machines[transition.machine];
        let bindings = transition.bindings.iter();
        let sent = step.sent.iter().map(|sent| NamedSend {
            what: NamedMessage::new(model, sent.channel, &sent.letter),
            fate: sent.fate,
        });
        let changes = step.changes.iter();
        let mut changes: Vec<_> = changes.map(|&it| NamedChange::new(model, it)).collect();
        changes.sort();
        Self {
            partner: None,
            machine: machine.name.clone(),
            from: machine.states[transition.from].name.clone(),
            to: machine.states[transition.to].name.clone(),
            event: transition.label.clone(),
            delay: step.moment.as_ref().map(|it| StoredTime(it.delay.clone())),
            time: step.moment.as_ref().map(|it| StoredTime(it.time.clone())),
            line: model.source.line(transition.span),
            bindings: bindings.map(|it| (it.name.clone(), it.value)).collect(),
            received: step.received.as_ref().map(|received| NamedReceive {
                what: NamedMessage::new(model, received.channel, &received.letter),
                duplicated: received.duplicated,
            }),
            sent: sent.collect(),
            action: step.action.as_ref().map(|seen| Call::action(model, seen)),
            changes,
        }
    }
}

impl NamedMessage {
    pub(super) fn new(model: &Model, channel: ChannelId, letter: &Letter) -> Self {
        Self {
            channel: model.channels[channel].name.clone(),
            message: Call::message(model, letter),
        }
    }
}

impl Call {
    /// Names a message.
    pub fn message(model: &Model, letter: &Letter) -> Self {
        let message = &model.messages[letter.message];
        let values = message.fields.iter().zip(&letter.values);
        Self {
            name: message.name.clone(),
            values: values.map(|(&ty, &raw)| Value::new(ty, raw)).collect(),
        }
    }

    /// Names an action.
    pub fn action(model: &Model, seen: &Observed) -> Self {
        Self {
            name: model.actions[seen.action].name.clone(),
            values: seen.values.iter().copied().map(Value::Integer).collect(),
        }
    }
}

impl NamedChange {
    /// Names a change.
    pub fn new(model: &Model, change: Change) -> Self {
        let variable = &model.variables[change.variable];
        Self {
            owner: variable.owner.map(|id| model.machines[id].name.clone()),
            variable: variable.name.clone(),
            index: variable.length.map(|_| change.index),
            value: Value::new(variable.ty, change.value),
        }
    }
}

impl Value {
    pub(super) fn raw(self) -> i64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Integer(value) => value,
        }
    }

    /// The value that `raw` stands for in `ty`.
    pub fn new(ty: Type, raw: i64) -> Self {
        if ty.is_bool {
            Self::Bool(raw != 0)
        } else {
            Self::Integer(raw)
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(out),
            Self::Integer(value) => value.fmt(out),
        }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.values.is_empty() {
            return out.write_str(&self.name);
        }
        let values: Vec<_> = self.values.iter().map(Value::to_string).collect();
        write!(out, "{}({})", self.name, values.join(", "))
    }
}

/// The assignment as its own machine would write it.
impl fmt::Display for NamedChange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(out, "{}[{index}] = {}", self.variable, self.value),
            None => write!(out, "{} = {}", self.variable, self.value),
        }
    }
}
