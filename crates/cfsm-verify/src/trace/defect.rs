//! Defects by name: enough to tell whether a later run ends in the same one.

use std::mem::discriminant;

use cfsm_model::{MachineId, Model, Property, RangeError, TransitionId};
use cfsm_system::{Defect, Refusal, Snapshot, Starved};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::NamedMessage;

/// What is wrong at the end of a trace. Its lists are sorted by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct NamedStuck {
    /// The machine.
    pub machine: String,
    /// The state that it stays in.
    pub state: String,
    /// The machines that could have set it going.
    pub waits_for: Vec<String>,
}

/// Why a value could not be computed or stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

    /// Names everything in a defect. One that is about machines needs their model, and the state that
    /// it shows in.
    pub(crate) fn new(
        owner: &impl AsRef<[Property]>,
        machines: Option<(&Model, &Snapshot)>,
        defect: &Defect,
    ) -> Self {
        let property = defect.check().name(owner).to_owned();
        let name = |model: &Model, machine: MachineId| model.machines[machine].name.clone();
        let step = |model: &Model, id: TransitionId| {
            (
                name(model, model.transitions[id].machine),
                model.transitions[id].label.clone(),
            )
        };
        match (defect, machines) {
            (Defect::Invariant { .. }, _) => Self::Invariant { property },
            (Defect::Order { .. }, _) => Self::Order { property },
            (Defect::Ltl { .. }, _) => Self::Ltl { property },
            (Defect::Timelock { .. }, _) => Self::Timelock,
            (&Defect::Livelock { can_escape }, _) => Self::Livelock { can_escape },
            (Defect::Hml { rest, .. }, _) => {
                let formula = defect.check().property(owner).and_then(|it| it.kind.hml());
                Self::Hml {
                    property,
                    false_at_end: formula
                        .zip(*rest)
                        .map(|(formula, rest)| formula.show(rest).to_string()),
                }
            }
            (_, None) => Self::None,
            (Defect::Deadlock { stuck }, Some((model, end))) => Self::Deadlock {
                stuck: sorted(stuck.iter().map(|stuck| {
                    NamedStuck {
                        machine: name(model, stuck.machine),
                        state: model.machines[stuck.machine].states[end.states[stuck.machine]]
                            .name
                            .clone(),
                        waits_for: sorted(stuck.waits_for.iter().map(|&id| name(model, id))),
                    }
                })),
            },
            (
                Defect::UnspecifiedReception {
                    channel,
                    letter,
                    refusal,
                },
                Some((model, _)),
            ) => Self::UnspecifiedReception {
                what: NamedMessage::new(model, *channel, letter),
                frozen: *refusal == Refusal::Frozen,
            },
            (
                &Defect::Overflow {
                    transition,
                    channel,
                },
                Some((model, _)),
            ) => {
                let (machine, event) = step(model, transition);
                Self::Overflow {
                    machine,
                    event,
                    channel: model.channels[channel].name.clone(),
                }
            }
            (&Defect::Range { transition, error }, Some((model, _))) => {
                let (machine, event) = step(model, transition);
                Self::Range {
                    machine,
                    event,
                    error: NamedRangeError::new(model, error),
                }
            }
            (&Defect::PropertyRange { property, error }, Some((model, _))) => Self::PropertyRange {
                property: model.properties[property].name.clone(),
                error: NamedRangeError::new(model, error),
            },
            (Defect::Starvation { starved, .. }, Some((model, _))) => match *starved {
                Starved::Machine(id) => Self::StarvedMachine {
                    machine: name(model, id),
                },
                Starved::Channel(id) => Self::StarvedChannel {
                    channel: model.channels[id].name.clone(),
                },
            },
        }
    }

    /// Whether two defects are the same but for details that an edit may change.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Deadlock { stuck }, Self::Deadlock { stuck: others }) => {
                // An edit may renumber the components of a process, but one of them is always the first.
                let is_stuck = |machine| others.iter().any(|it| it.machine == machine);
                stuck.iter().any(|it| is_stuck(it.machine.as_str()))
            }
            (
                Self::UnspecifiedReception { what, .. },
                Self::UnspecifiedReception { what: it, .. },
            ) => what.channel == it.channel,
            (Self::Overflow { channel, .. }, Self::Overflow { channel: it, .. }) => channel == it,
            (
                Self::Range { machine, error, .. },
                Self::Range {
                    machine: who,
                    error: how,
                    ..
                },
            ) => machine == who && discriminant(error) == discriminant(how),
            (Self::PropertyRange { property, .. }, Self::PropertyRange { property: it, .. }) => {
                property == it
            }
            _ => self == other,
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
