//! What a trace names that an edited model no longer has. A trace that fails for that reason says
//! nothing about whether its defect was mended.

use std::collections::HashMap;
use std::fmt;

use cfsm_model::{Model, Type};

use super::{NamedDefect, NamedMessage, Trace, Value};

/// A name in a trace, by what it names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Missing {
    Machine(String),
    Property(String),
    State { machine: String, state: String },
    Channel(String),
    Message { channel: String, message: String },
    Action(String),
}

impl Missing {
    /// Whether the trace's check can still be run, and means what it did.
    pub fn leaves_check(&self) -> bool {
        !matches!(self, Self::Machine(_) | Self::Property(_))
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Machine(name) => write!(out, "machine `{name}`"),
            Self::Property(name) => write!(out, "property `{name}`"),
            Self::State { machine, state } => write!(out, "state `{state}` in `{machine}`"),
            Self::Channel(name) => write!(out, "channel `{name}`"),
            Self::Message { channel, message } => write!(out, "message `{message}` on `{channel}`"),
            Self::Action(name) => write!(out, "action `{name}`"),
        }
    }
}

/// The names that a trace uses.
#[derive(Default)]
struct UsedNames<'t> {
    /// Each with a state, if the trace gives one.
    machines: Vec<(&'t str, Option<&'t str>)>,
    channels: Vec<&'t str>,
    messages: Vec<&'t NamedMessage>,
}

impl Trace {
    fn names(&self) -> UsedNames<'_> {
        let mut names = UsedNames::default();
        for step in &self.steps {
            names
                .machines
                .extend([&step.from, &step.to].map(|state| (&*step.machine, Some(&**state))));
            names.messages.extend(
                step.received
                    .iter()
                    .map(|it| &it.what)
                    .chain(step.sent.iter().map(|it| &it.what)),
            );
        }
        match &self.defect {
            NamedDefect::Deadlock { stuck } => names
                .machines
                .extend(stuck.iter().map(|it| (&*it.machine, Some(&*it.state)))),
            NamedDefect::UnspecifiedReception { what, .. } => names.messages.push(what),
            NamedDefect::Overflow {
                machine, channel, ..
            } => {
                names.machines.push((machine, None));
                names.channels.push(channel);
            }
            NamedDefect::Range { machine, .. } | NamedDefect::StarvedMachine { machine } => {
                names.machines.push((machine, None))
            }
            NamedDefect::StarvedChannel { channel } => names.channels.push(channel),
            _ => {}
        }
        names
            .channels
            .extend(names.messages.iter().map(|it| &*it.channel));
        names
    }

    /// The gravest name that a model lacks.
    pub(crate) fn missing_in(&self, model: &Model) -> Option<Missing> {
        let names = self.names();
        let machines: HashMap<_, _> = model.machines.iter().map(|it| (&*it.name, it)).collect();
        let channels: HashMap<_, _> = model.channels.iter().map(|it| (&*it.name, it)).collect();
        // The far end of a pair channel is a machine of the trace too, even if it never moves.
        let ends = names
            .channels
            .iter()
            .filter(|name| !channels.contains_key(*name))
            .filter_map(|name| name.split_once(" -> "));
        let mut involved = names
            .machines
            .iter()
            .map(|it| it.0)
            .chain(ends.flat_map(<[_; 2]>::from));
        let machine = involved
            .find(|name| !machines.contains_key(name))
            .map(|name| Missing::Machine(name.to_owned()));
        let property = self
            .defect
            .property()
            .filter(|&name| model.properties.iter().all(|it| it.name != name));
        let state = || {
            names.machines.iter().find_map(|&(machine, state)| {
                let state = state
                    .filter(|&state| machines[machine].states.iter().all(|it| it.name != state))?;
                Some(Missing::State {
                    machine: machine.to_owned(),
                    state: state.to_owned(),
                })
            })
        };
        let channel = || {
            names
                .channels
                .iter()
                .find(|name| !channels.contains_key(*name))
                .map(|&name| Missing::Channel(name.to_owned()))
        };
        let message = || {
            let is_carried = |NamedMessage { channel, message }: &NamedMessage| {
                let mut carried = channels[&**channel]
                    .carries
                    .iter()
                    .map(|&id| &model.messages[id]);
                let fits = |(&ty, &value): (&Type, &Value)| {
                    ty.contains(value.raw()) && Value::new(ty, value.raw()) == value
                };
                carried.any(|it| {
                    it.name == message.name
                        && it.fields.len() == message.values.len()
                        && it.fields.iter().zip(&message.values).all(fits)
                })
            };
            let lost = names.messages.iter().find(|named| !is_carried(named))?;
            Some(Missing::Message {
                channel: lost.channel.clone(),
                message: lost.message.to_string(),
            })
        };
        let gravest = machine.or(property.map(|name| Missing::Property(name.to_owned())));
        gravest.or_else(state).or_else(channel).or_else(message)
    }
}
