//! What a machine could do from its state.

use std::collections::BTreeSet;

use cfsm_model::{MachineId, Model, Pattern, Receive, Span, Transition};
use cfsm_system::Snapshot;
use cfsm_verify::trace::Value;

use crate::words::{listed, origin, quoted, state_of};

/// The transitions that leave a machine's state.
pub(super) fn ways_out<'a>(
    model: &'a Model,
    at: &Snapshot,
    machine: MachineId,
) -> impl Iterator<Item = &'a Transition> + use<'a> {
    let outgoing = &state_of(model, at, machine).outgoing;
    outgoing.iter().map(|&id| &model.transitions[id])
}

/// The line to show for a machine's state: its first way out or, with none, its name.
pub(super) fn place_of(model: &Model, at: &Snapshot, machine: MachineId) -> Span {
    let first = ways_out(model, at, machine).next();
    first.map_or(state_of(model, at, machine).span, |it| it.event_span)
}

/// The messages that a receive takes: `` `data(0, _)` ``.
pub(super) fn pattern(model: &Model, receive: &Receive) -> String {
    let Pattern::Message { message, values } = &receive.pattern else {
        return "any other message".to_owned();
    };
    let message = &model.messages[*message];
    if values.is_empty() {
        return quoted(&message.name);
    }
    let values = values
        .iter()
        .zip(&message.fields)
        .map(|(value, &ty)| value.map_or("_".to_owned(), |raw| Value::new(ty, raw).to_string()));
    let values: Vec<_> = values.collect();
    quoted(format!("{}({})", message.name, values.join(", ")))
}

/// The messages that a receive takes, and from where: `` `ack` from Server ``.
pub(super) fn awaited(model: &Model, receive: &Receive) -> String {
    let pattern = pattern(model, receive);
    if receive.channels.is_empty() {
        return format!("{pattern}, which nobody sends to it");
    }
    let origins = receive.channels.iter().map(|&id| origin(model, id));
    format!("{pattern} {}", listed(origins, "or", 3))
}

/// `a, b or c`, with each said once.
pub(super) fn alternatives(items: impl Iterator<Item = String>) -> String {
    let mut seen = BTreeSet::new();
    listed(items.filter(|item| seen.insert(item.clone())), "or", 4)
}
