//! Defects by name: enough to tell whether a later run ends in the same one.

use cfsm_model::{MachineId, Model, PropertyId, PropertyKind, RangeError, TransitionId};
use cfsm_system::{Defect, Refusal, Snapshot, Starved};
use serde::{Deserialize, Serialize};

use super::NamedMessage;
use crate::Counterexample;

/// What is wrong at the end of a trace. Its lists are sorted by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the fields are those of `Defect`, by name")]
pub enum NamedDefect {
    /// Machines will never move again.
    Deadlock { stuck: Vec<NamedStuck> },
    /// A message will never be received. `frozen` says that its receivers never move again.
    UnspecifiedReception {
        #[serde(flatten)]
        what: NamedMessage,
        frozen: bool,
    },
    /// The bound cuts the next step, which is this machine's.
    Overflow {
        machine: String,
        event: String,
        channel: String,
    },
    /// The next step, which is this machine's, has a range error.
    Range {
        machine: String,
        event: String,
        error: NamedRangeError,
    },
    /// A property's expression has a range error.
    PropertyRange {
        property: String,
        error: NamedRangeError,
    },
    /// An invariant is false.
    Invariant { property: String },
    /// The action of the last step is out of order.
    Order { property: String },
    /// Time can never pass again.
    Timelock,
    /// The trace's loop has no action.
    Livelock { can_escape: Option<bool> },
    /// A machine never moves again.
    StarvedMachine { machine: String },
    /// A channel is never read again.
    StarvedChannel { channel: String },
    /// The run explains why an `hml` formula is false.
    Hml {
        property: String,
        false_at_end: Option<String>,
    },
    /// The run breaks an `ltl` formula.
    Ltl { property: String },
    /// Nothing: the trace is a run that someone saved.
    None,
}

/// A machine in a deadlock.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NamedStuck {
    /// The machine.
    pub machine: String,
    /// The state that it stays in.
    pub state: String,
    /// The machines that could have set it going.
    pub waits_for: Vec<String>,
}

/// Why a value could not be computed or stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the cases are those of `RangeError`, by name")]
pub enum NamedRangeError {
    Variable {
        variable: String,
        value: i64,
    },
    Field {
        message: String,
        field: usize,
        value: i64,
    },
    Index {
        variable: String,
        index: i64,
    },
    DivisionByZero,
    Overflow,
}

impl NamedDefect {
    /// The property that it is about, if it is about one.
    pub fn property(&self) -> Option<&str> {
        match self {
            Self::PropertyRange { property, .. }
            | Self::Invariant { property }
            | Self::Order { property }
            | Self::Hml { property, .. }
            | Self::Ltl { property } => Some(property),
            _ => None,
        }
    }

    /// Names everything in a counterexample's defect.
    pub fn new(model: &Model, found: &Counterexample) -> Self {
        Self::at(model, &found.run.end, &found.defect)
    }

    /// Names everything in a defect of the state `end`.
    pub(super) fn at(model: &Model, end: &Snapshot, defect: &Defect) -> Self {
        let name = |machine: MachineId| model.machines[machine].name.clone();
        let mover = |id: TransitionId| name(model.transitions[id].machine);
        let event = |id: TransitionId| model.transitions[id].label.clone();
        let title = |property: PropertyId| model.properties[property].name.clone();
        match *defect {
            Defect::Deadlock { ref stuck } => Self::Deadlock {
                stuck: sorted(stuck.iter().map(|stuck| {
                    let state = end.states[stuck.machine];
                    NamedStuck {
                        machine: name(stuck.machine),
                        state: model.machines[stuck.machine].states[state].name.clone(),
                        waits_for: sorted(stuck.waits_for.iter().copied().map(name)),
                    }
                })),
            },
            Defect::UnspecifiedReception {
                channel,
                ref letter,
                refusal,
            } => Self::UnspecifiedReception {
                what: NamedMessage::new(model, channel, letter),
                frozen: refusal == Refusal::Frozen,
            },
            Defect::Overflow {
                transition,
                channel,
            } => Self::Overflow {
                machine: mover(transition),
                event: event(transition),
                channel: model.channels[channel].name.clone(),
            },
            Defect::Range { transition, error } => Self::Range {
                machine: mover(transition),
                event: event(transition),
                error: NamedRangeError::new(model, error),
            },
            Defect::PropertyRange { property, error } => Self::PropertyRange {
                property: title(property),
                error: NamedRangeError::new(model, error),
            },
            Defect::Invariant { property } => Self::Invariant {
                property: title(property),
            },
            Defect::Order { property, .. } => Self::Order {
                property: title(property),
            },
            Defect::Timelock { .. } => Self::Timelock,
            Defect::Hml { property, rest, .. } => Self::Hml {
                property: title(property),
                false_at_end: match &model.properties[property].kind {
                    PropertyKind::Hml { formula, .. } => {
                        rest.map(|it| formula.show(it).to_string())
                    }
                    _ => None,
                },
            },
            Defect::Ltl { property, .. } => Self::Ltl {
                property: title(property),
            },
            Defect::Livelock { can_escape, .. } => Self::Livelock { can_escape },
            Defect::Starvation {
                starved: Starved::Machine(machine),
                ..
            } => Self::StarvedMachine {
                machine: name(machine),
            },
            Defect::Starvation {
                starved: Starved::Channel(channel),
                ..
            } => Self::StarvedChannel {
                channel: model.channels[channel].name.clone(),
            },
        }
    }
}

impl NamedRangeError {
    fn new(model: &Model, error: RangeError) -> Self {
        match error {
            RangeError::Variable { variable, value } => Self::Variable {
                variable: model.variables[variable].name.clone(),
                value,
            },
            RangeError::Field {
                message,
                field,
                value,
            } => Self::Field {
                message: model.messages[message].name.clone(),
                field,
                value,
            },
            RangeError::Index { variable, index } => Self::Index {
                variable: model.variables[variable].name.clone(),
                index,
            },
            RangeError::DivisionByZero => Self::DivisionByZero,
            RangeError::Overflow => Self::Overflow,
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}
