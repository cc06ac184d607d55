//! Writes a draft as YAML that reads back as the same draft.

use ahash::AHashSet;

use crate::draft::{Draft, Machine, PropertyKind, Transition, Variable};
use crate::text::Text;

/// Longer text than this gets a block of its own.
const SHORT: usize = 60;

/// A key and its value, unless there is nothing to say.
type OutputField = (&'static str, Option<String>);

fn scalar(text: &str) -> String {
    let name = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    if name.split('-').all(is_word) {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn list(items: &[Text]) -> String {
    let items: Vec<_> = items.iter().map(|item| scalar(item)).collect();
    format!("[{}]", items.join(", "))
}

fn one(text: &Option<Text>) -> Option<String> {
    text.as_deref().map(scalar)
}

fn some(items: &[Text]) -> Option<String> {
    match items {
        [] => None,
        [only] => Some(scalar(only)),
        _ => Some(list(items)),
    }
}

fn entries(fields: impl IntoIterator<Item = OutputField>) -> impl Iterator<Item = String> {
    fields
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key}: {}", value?)))
}

fn map(fields: impl IntoIterator<Item = OutputField>) -> String {
    format!("{{{}}}", entries(fields).collect::<Vec<_>>().join(", "))
}

/// A key with `items` indented below it, or nothing if there are none.
fn block(key: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let body: String = items
        .into_iter()
        .map(|item| format!("\n{item}").replace('\n', "\n  "))
        .collect();
    (!body.is_empty()).then(|| format!("{key}{body}"))
}

fn variables(variables: &[Variable]) -> Option<String> {
    let variable = |it: &Variable| {
        format!(
            "{}: {}",
            scalar(&it.key),
            map([("type", one(&it.ty)), ("initial", one(&it.initial))])
        )
    };
    block("Variables:", variables.iter().map(variable))
}

fn transition(it: &Transition) -> String {
    let fields = [
        ("from", some(&it.from)),
        ("to", one(&it.to)),
        ("event", some(&it.events)),
        ("channel", some(&it.channels)),
        ("for", some(&it.loops)),
        ("when", one(&it.guard)),
        ("do", some(&it.assignments)),
        ("action", one(&it.action)),
    ];
    format!("- {}", map(fields))
}

/// The list of states, unless the rest of the machine tells them.
fn states(machine: &Machine) -> Option<String> {
    let ends = machine
        .transitions
        .iter()
        .flat_map(|it| it.from.iter().chain(&it.to));
    let used: AHashSet<&str> = ends.chain(&machine.initial).map(|it| &**it).collect();
    let is_implied = |state: &Text| used.contains(&**state) && !["same", "*"].contains(&&**state);
    let states = machine.states.as_ref()?;
    (!states.iter().all(is_implied)).then(|| list(states))
}

fn machine(machine: &Machine) -> Option<String> {
    let fields = [
        ("Initial", one(&machine.initial)),
        ("States", states(machine)),
        ("Final", some(&machine.finals)),
    ];
    let transitions = block("Transitions:", machine.transitions.iter().map(transition));
    let items = entries(fields)
        .chain(variables(&machine.variables))
        .chain([transitions.unwrap_or_else(|| "Transitions: []".to_owned())]);
    block(&format!("{}:", scalar(&machine.key)), items)
}

/// The sections and machines, with an empty line between them.
pub(crate) fn write(draft: &Draft) -> String {
    let named = |name: &Text, value: String| format!("{}: {value}", scalar(name));
    let parameters = draft
        .parameters
        .iter()
        .map(|(name, value)| named(name, scalar(value)));
    let messages = draft
        .messages
        .iter()
        .map(|(name, types)| named(name, list(types)));
    let channels = draft.channels.iter().map(|it| {
        named(
            &it.key,
            map([
                ("capacity", one(&it.capacity)),
                ("faults", it.faults.as_deref().map(list)),
            ]),
        )
    });
    let properties = draft.properties.iter().filter_map(|it| {
        let kind = match it.kind {
            PropertyKind::Invariant => "invariant",
            PropertyKind::Reachable => "reachable",
            PropertyKind::Order => "order",
            PropertyKind::Hml => "hml",
            PropertyKind::Ltl => "ltl",
        };
        let claim = match it.text.len() > SHORT || it.text.contains('\n') {
            true => block(&format!("{kind}: |-"), [it.text.to_string()]),
            false => Some(format!("{kind}: {}", scalar(&it.text))),
        };
        block(&format!("{}:", scalar(&it.name)), claim)
    });
    let sections = [
        block("Parameters:", parameters),
        block("Messages:", messages),
        block("Channels:", channels),
        variables(&draft.variables),
    ];
    let parts = (sections.into_iter())
        .chain(draft.machines.iter().map(machine))
        .chain([block("Properties:", properties)]);
    parts.flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}
