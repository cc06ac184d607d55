//! Reads the YAML form of a model, of which JSON is a part, into a draft.

mod mistakes;
mod shape;
mod tree;
mod write;

use crate::diagnostic::Problems;
use crate::draft::{Channel, Draft, Machine, Property, PropertyKind, Transition, Variable};
use crate::{Diagnostic, Span, closest};
use shape::{Key, YamlField, YamlReader, items};
use tree::{YamlEntry, YamlNode, YamlValue};

pub(crate) use write::write;

const SECTIONS: [Key; 6] = [
    &["Parameters"],
    &["Messages"],
    &["Channels"],
    &["Variables"],
    &["Properties"],
    &["description"],
];
const MACHINE: [Key; 8] = [
    &["Initial", "Initial_global_state"],
    &["States"],
    &["Final", "Final_states"],
    &["Variables"],
    &["Transitions"],
    &["Clocks"],
    &["Deadlines"],
    &["description"],
];
const TRANSITION: [Key; 10] = [
    &["from"],
    &["to"],
    &["event"],
    &["channel"],
    &["when"],
    &["do"],
    &["action"],
    &["for"],
    &["urgent"],
    &["description"],
];
const PROPERTY: [(Key, PropertyKind); 5] = [
    (&["invariant"], PropertyKind::Invariant),
    (&["reachable"], PropertyKind::Reachable),
    (&["order"], PropertyKind::Order),
    (&["hml"], PropertyKind::Hml),
    (&["ltl"], PropertyKind::Ltl),
];

/// Whether a key at the top is something other than a machine.
pub(crate) fn is_section(key: &str) -> bool {
    SECTIONS
        .into_iter()
        .flatten()
        .any(|section| section.eq_ignore_ascii_case(key))
}

fn is_machine_key(entry: &YamlEntry) -> bool {
    let mut keys = MACHINE.into_iter().flatten();
    keys.any(|key| key.eq_ignore_ascii_case(&entry.key))
}

fn has_machine_keys(entry: &YamlEntry) -> bool {
    matches!(&entry.node.value, YamlValue::Map(body) if body.iter().any(is_machine_key))
}

/// A key at the top is a machine unless it names a section. Even then it is one if it has
/// transitions, since a description would swallow them without a word.
fn is_machine(entry: &YamlEntry) -> bool {
    let YamlValue::Map(body) = &entry.node.value else {
        return !is_section(&entry.key);
    };
    let find = |keys: Key| {
        body.iter()
            .find(|inner| keys.iter().any(|key| key.eq_ignore_ascii_case(&inner.key)))
    };
    let (initial, transitions) = (find(MACHINE[0]), find(&["Transitions"]));
    let is_transition = |node: &YamlNode| matches!(&node.value, YamlValue::Map(keys) if keys.iter().any(|it| it.key.eq_ignore_ascii_case("event")));
    match transitions.map(|entry| items(&entry.node)) {
        _ if !is_section(&entry.key) => true,
        _ if entry.key.eq_ignore_ascii_case("description") => initial.or(transitions).is_some(),
        Some(listed) => listed.iter().any(is_transition) || listed.is_empty() && initial.is_some(),
        None => false,
    }
}

/// The draft, unless nothing of it can be read.
pub(crate) fn read(file: &str, problems: &mut Problems) -> Option<Draft> {
    let root = tree::parse(file, problems).and_then(|root| {
        let empty = || {
            Diagnostic::error(None, "the file is empty").help("a model has at least two machines")
        };
        root.ok_or_else(empty)
    });
    let root = problems.keep(root)?;
    YamlReader { problems }.draft(&root)
}

impl YamlReader<'_, '_> {
    fn draft(&mut self, root: &YamlNode) -> Option<Draft> {
        let entries = self.entries("a model", root)?;
        let entries = entries
            .iter()
            .filter(|entry| &*entry.key != "$schema" || has_machine_keys(entry));
        let sections = entries.clone().filter(|entry| !is_machine(entry));
        let ([parameters, messages, channels, variables, properties, _], _) =
            self.sort(sections, SECTIONS);
        let machines = entries.filter(|entry| is_machine(entry));
        let mut draft = Draft {
            parameters: self.pairs(parameters),
            variables: self.variables(variables),
            ..Draft::default()
        };
        for entry in self.named(messages) {
            draft
                .messages
                .push((entry.key.clone(), self.list(Some(entry))));
        }
        for entry in self.named(channels) {
            let settings = self.entries(&format!("the channel `{}`", entry.key), &entry.node);
            let ([capacity, faults], _) =
                self.fields(settings.unwrap_or_default(), [&["capacity"], &["faults"]]);
            draft.channels.push(Channel {
                key: entry.key.clone(),
                capacity: self.one(capacity),
                faults: faults.map(|_| self.list(faults)),
            });
        }
        for entry in self.named(properties) {
            draft.properties.extend(self.property(entry));
        }
        for entry in machines {
            // A misspelt section leaves so many names unknown that further errors would mislead.
            self.check_is_machine(entry)?;
            if self.has_name(entry) && !self.problems.is_full() {
                draft.machines.push(self.machine(entry));
            }
        }
        Some(draft)
    }

    fn check_is_machine(&mut self, entry: &YamlEntry) -> Option<()> {
        if has_machine_keys(entry) {
            return Some(());
        }
        let help = match closest(&entry.key, SECTIONS.map(|key| key[0])) {
            Some(section) => format!("did you mean `{section}`?"),
            None if &*entry.key == "cfsm_trace" => {
                "this file is a trace: open it with `cfsm-check replay`".to_owned()
            }
            None if is_machine_key(entry) => "indent it under its machine's name".to_owned(),
            None => "a machine has `Initial` and `Transitions` indented under its name".to_owned(),
        };
        let message = format!("`{}` is neither a section nor a machine", entry.key);
        self.problems
            .add(Diagnostic::error(entry.key.span, message).help(help));
        None
    }

    fn missing(&mut self, span: Span, owner: &str, key: &str, example: &str) {
        let error = Diagnostic::error(span, format!("{owner} has no `{key}`"));
        self.problems
            .add(error.help(format!("add it, as in `{key}: {example}`")));
    }

    fn variables(&mut self, field: YamlField) -> Vec<Variable> {
        let entries = self.named(field);
        let variable = |entry: &YamlEntry| {
            let ([ty, initial], is_sound) = match &entry.node.value {
                YamlValue::Map(settings) => self.fields(settings, [&["type"], &["initial"]]),
                _ => ([Some(entry), None], true),
            };
            if ty.is_none() && is_sound {
                self.missing(entry.key.span, &format!("`{}`", entry.key), "type", "0..3");
            }
            Variable {
                key: entry.key.clone(),
                ty: self.one(ty),
                initial: self.one(initial),
            }
        };
        entries.into_iter().map(variable).collect()
    }

    fn property(&mut self, entry: &YamlEntry) -> Option<Property> {
        let owner = format!("the property `{}`", entry.key);
        if let YamlValue::Scalar(text) = &entry.node.value
            && !text.is_empty()
        {
            let error =
                Diagnostic::error(text.span, format!("{owner} does not say what kind it is"));
            self.problems.add(error.help(format!(
                "if it always has to hold, write `{}: {{invariant: {text}}}`; the other kinds are `reachable`, `order`, `hml` and `ltl`",
                entry.key
            )));
            return None;
        }
        let entries = self.entries(&owner, &entry.node)?;
        let (fields, is_sound) = self.fields(entries, PROPERTY.map(|(key, _)| key));
        let mut given = fields
            .into_iter()
            .zip(PROPERTY)
            .filter(|(field, _)| field.is_some());
        if let (Some((field, (_, kind))), None) = (given.next(), given.next()) {
            let (name, text) = (entry.key.clone(), self.one(field)?);
            return Some(Property { name, kind, text });
        }
        if is_sound {
            let kinds = PROPERTY.map(|(key, _)| format!("`{}`", key[0])).join(", ");
            let message = format!("{owner} needs exactly one of {kinds}");
            self.problems
                .add(Diagnostic::error(entry.key.span, message));
        }
        None
    }

    fn machine(&mut self, entry: &YamlEntry) -> Machine {
        let owner = format!("`{}`", entry.key);
        let body = self.entries(&owner, &entry.node).unwrap_or_default();
        let (
            [
                initial,
                states,
                finals,
                variables,
                transitions,
                clocks,
                deadlines,
                _,
            ],
            is_sound,
        ) = self.fields(body, MACHINE);
        let errors = self.problems.errors.len();
        let initials = self.list(initial);
        if initials.is_empty() && is_sound && errors == self.problems.errors.len() {
            self.missing(entry.key.span, &owner, "Initial", "idle");
        }
        if let [first, second, ..] = &initials[..] {
            let error = Diagnostic::error(
                second.span,
                format!("{owner} has more than one initial state"),
            );
            let help = "keep one; for a choice of starts, leave it by `τ` transitions";
            self.problems
                .add(error.related(first.span, "the first").help(help));
        }
        if transitions.is_none() && is_sound {
            self.missing(
                entry.key.span,
                &owner,
                "Transitions",
                "[{from: a, to: b, event: τ}]",
            );
        }
        let transitions = transitions.map_or(&[][..], |field| items(&field.node));
        Machine {
            key: entry.key.clone(),
            initial: initials.into_iter().next(),
            states: states.map(|_| self.list(states)),
            finals: self.list(finals),
            clocks: self.list(clocks),
            deadlines: self.pairs(deadlines),
            variables: self.variables(variables),
            transitions: transitions
                .iter()
                .filter_map(|node| self.transition(node))
                .collect(),
        }
    }

    fn transition(&mut self, node: &YamlNode) -> Option<Transition> {
        if node.is_empty() || self.problems.is_full() {
            return None;
        }
        let errors = self.problems.errors.len();
        let entries = self.entries("a transition", node)?;
        let (
            [
                from,
                to,
                event,
                channel,
                guard,
                assignments,
                action,
                loops,
                urgent,
                _,
            ],
            _,
        ) = self.fields(entries, TRANSITION);
        let mut transition = Transition {
            span: node.span,
            from: self.list(from),
            to: self.one(to),
            events: self.list(event),
            channels: self.all(channel),
            guard: self.one(guard),
            assignments: self.list(assignments),
            action: self.one(action),
            loops: self.list(loops),
            urgent: self.one(urgent),
            is_damaged: false,
        };
        if let Some(name) = &transition.action
            && ["null", "~"].contains(&&*name.to_lowercase())
            && action.is_some_and(|entry| entry.node.span == name.span)
        {
            let warning =
                Diagnostic::warning(name.span, format!("this is an action named `{name}`"));
            self.problems
                .add(warning.help("leave `action` out for an internal step, or quote the name"));
        }
        let required = [
            ("from", "idle", transition.from.is_empty()),
            ("to", "waiting", transition.to.is_none()),
            ("event", "+ack", transition.events.is_empty()),
        ];
        if errors == self.problems.errors.len() {
            for (key, example, _) in required.into_iter().filter(|part| part.2) {
                self.missing(node.span, "this transition", key, example);
            }
        }
        transition.is_damaged =
            errors < self.problems.errors.len() || required.iter().any(|part| part.2);
        Some(transition)
    }
}
