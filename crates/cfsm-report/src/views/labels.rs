//! The text of nodes and edges.

use cfsm_model::{Model, VariableId};
use cfsm_system::Snapshot;
use cfsm_verify::trace::Value;

use crate::page::wrapped;
use crate::words::{abridged, name, visible};

/// The text of a node or an edge wraps at this width, and has at most this many lines.
const COLUMNS: usize = 36;
const MOST_LINES: usize = 12;
/// The elements of an array that are shown.
const MOST_ELEMENTS: usize = 32;

/// Some paragraphs as the text of a node or an edge.
pub(crate) fn lines(paragraphs: impl IntoIterator<Item = String>) -> Vec<String> {
    let fit = |text: String| wrapped(&visible(&abridged(&text, 400)), COLUMNS);
    let all = paragraphs.into_iter().flat_map(fit);
    let mut lines: Vec<_> = all.take(MOST_LINES + 1).collect();
    if let Some(excess) = lines.get_mut(MOST_LINES) {
        *excess = "…".into();
    }
    lines
}

/// `Sender.bit`, or the name of a shared variable.
pub(crate) fn variable_name(model: &Model, id: VariableId) -> String {
    let variable = &model.variables[id];
    match variable.owner {
        Some(owner) => name(format!("{}.{}", model.machines[owner].name, variable.name)),
        None => name(&variable.name),
    }
}

/// `3`, or `[true, false]`.
pub(crate) fn variable_value(model: &Model, at: &Snapshot, id: VariableId) -> String {
    let (variable, values) = (&model.variables[id], &at.values[id]);
    let shown = values.iter().take(MOST_ELEMENTS);
    let shown = shown.map(|&raw| Value::new(variable.ty, raw).to_string());
    let rest = (values.len() > MOST_ELEMENTS).then(|| "…".to_owned());
    let list = shown.chain(rest).collect::<Vec<_>>().join(", ");
    match variable.length {
        Some(_) => format!("[{list}]"),
        None => list,
    }
}
