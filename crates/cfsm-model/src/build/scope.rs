//! What the names in an expression stand for.

use ahash::AHashMap;

use super::Builder;
use crate::diagnostic::Outcome;
use crate::syntax::Reference;
use crate::text::Text;
use crate::{ClockId, Diagnostic, Linear, MachineId, Span, VariableId};

#[derive(Clone)]
pub(super) enum Meaning {
    Constant(i64),
    /// `True` or `False`, in a model that gives the word no meaning of its own.
    Truth(bool),
    /// A parameter that is free, or is defined by free ones.
    Free(Linear),
    Variable(VariableId),
    Clock(ClockId),
    /// A value of the message being received.
    Received {
        field: usize,
        is_bool: bool,
    },
    /// Its declaration has this error, which a use repeats so that it is reported only once.
    Failed(Box<Diagnostic>),
}

/// What a name is looked up among.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Machine,
    Channel,
    Either,
}

/// Names, each with where it is declared.
pub(super) type Names = AHashMap<String, (Meaning, Span)>;

/// Where an expression stands.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) machine: Option<MachineId>,
    /// The names of loops, quantifiers and received values, innermost last.
    pub(super) bound: Vec<(Text, Meaning)>,
    pub(super) is_guard: bool,
    /// Whether constants keep it from ever being evaluated. It may then index past an array of
    /// machines, as `id == 0 or Node[id - 1] @ done` does.
    pub(super) is_dead: bool,
}

impl Scope {
    pub(super) fn of(machine: Option<MachineId>) -> Self {
        Self {
            machine,
            ..Self::default()
        }
    }

    pub(super) fn with(&self, name: &Text, value: i64) -> Self {
        let mut inner = self.clone();
        inner.bound.push((name.clone(), Meaning::Constant(value)));
        inner
    }

    pub(super) fn dead_if(&self, is_dead: bool) -> Self {
        Self {
            is_dead: self.is_dead || is_dead,
            ..self.clone()
        }
    }
}

impl Builder<'_> {
    pub(super) fn meaning<'s>(&'s self, name: &str, scope: &'s Scope) -> Option<&'s Meaning> {
        let bound = scope.bound.iter().rfind(|(bound, _)| &**bound == name);
        let local = || self.locals[scope.machine?].get(name);
        let declared = || {
            local()
                .or_else(|| self.globals.get(name))
                .map(|(meaning, _)| meaning)
        };
        let truth = || match name {
            "True" | "TRUE" => Some(&Meaning::Truth(true)),
            "False" | "FALSE" => Some(&Meaning::Truth(false)),
            _ => None,
        };
        bound
            .map(|(_, meaning)| meaning)
            .or_else(declared)
            .or_else(truth)
    }

    pub(super) fn unknown_name(&self, name: &Text, scope: &Scope) -> Diagnostic {
        let locals = scope
            .machine
            .iter()
            .flat_map(|&machine| self.locals[machine].keys());
        let declared = locals.chain(self.globals.keys()).map(String::as_str);
        let mut known: Vec<_> = declared
            .chain(scope.bound.iter().map(|(name, _)| &**name))
            .collect();
        known.sort_unstable();
        let error = Diagnostic::unknown("variable or parameter", name, known);
        let owned = self
            .model
            .variables
            .iter()
            .find(|variable| variable.name == **name);
        match owned.and_then(|variable| variable.owner) {
            Some(owner) => error.help(format!(
                "another machine's variable is written `{}.{name}`",
                self.model.machines[owner].name
            )),
            None if let Some(states) = self.states.get(&**name) => {
                let first = states.iter().min_by_key(|(_, id)| **id).map_or("STATE", |(state, _)| state);
                let index = if self.arrays.contains_key(&**name) { "[0]" } else { "" };
                error.help(format!("`{name}` is a machine: its state is tested as `{name}{index} @ {first}`, and its variables are read as `{name}{index}.x`"))
            }
            None if let Some(own) = scope.machine.map(|id| &self.model.machines[id])
                && self.states[&own.family].contains_key(&**name) =>
            {
                error.help(format!("`{name}` is a state: a transition leaves it with `from: {name}`, and enters it with `to: {name}`"))
            }
            None if &**name == "timeout" => error.help("a timer that may fire at any moment needs no guard; one that never fires early has `when: quiescent`"),
            None if &**name == "id" => {
                error.help("`id` is the index inside an array of machines, such as `Node[3]`")
            }
            None if ["true", "false"].contains(&&*name.to_lowercase()) => {
                error.help("write it in lower case")
            }
            None => error,
        }
    }

    /// A name with its index worked out, such as `Node[2]`.
    pub(super) fn full_name(&self, reference: &Reference, scope: &Scope) -> Outcome<String> {
        Ok(match &reference.index {
            Some(index) => format!("{}[{}]", reference.name, self.integer(index, scope)?),
            None => reference.name.to_string(),
        })
    }

    /// What `reference` names, by `get`. `None` when it is past an array and never evaluated.
    pub(super) fn find<T>(
        &self,
        kind: Kind,
        reference: &Reference,
        scope: &Scope,
        get: impl Fn(&str) -> Option<T>,
    ) -> Outcome<Option<T>> {
        let (name, full_name) = (&reference.name, self.full_name(reference, scope)?);
        if let Some(found) = get(&full_name) {
            return Ok(Some(found));
        }
        match (
            self.arrays.get(&**name).cloned().transpose()?,
            &reference.index,
        ) {
            (Some(_), Some(_)) if scope.is_dead => Ok(None),
            (Some(size), Some(index))
                if !(0..size as i64).contains(&self.integer(index, scope)?) =>
            {
                let error = Diagnostic::error(
                    index.text.span,
                    format!("there is no `{full_name}`: the array has {size}, counted from 0"),
                );
                Err(error.help(
                    "`%` wraps an index round, and a constant part of `when` leaves a copy out",
                ))
            }
            (Some(_), None) => {
                let error = Diagnostic::error(name.span, format!("`{name}` is an array"));
                Err(error.help(format!("say which one, as in `{name}[0]`")))
            }
            _ if get(name).is_some() => Err(Diagnostic::error(
                name.span,
                format!("`{name}` is not an array"),
            )),
            _ => {
                let own = scope.machine.filter(|_| matches!(kind, Kind::Either));
                let machines = self.model.machines.iter_enumerated();
                let machines = machines
                    .filter(|&(id, _)| Some(id) != own)
                    .map(|(_, machine)| &*machine.family);
                let channels = self
                    .model
                    .channels
                    .iter()
                    .filter(|channel| channel.is_named);
                let channels = channels.filter_map(|channel| channel.name.split('[').next());
                let (kind, mut known): (_, Vec<_>) = match kind {
                    Kind::Machine => ("machine", machines.collect()),
                    Kind::Channel => ("named channel", channels.collect()),
                    Kind::Either => (
                        "machine or named channel",
                        machines.chain(channels).collect(),
                    ),
                };
                known.dedup();
                let mut error = Diagnostic::unknown(kind, name, known);
                error.help.get_or_insert_with(|| format!("declare `{name}`: a machine is a key at the top of the file, and a channel one under `Channels`"));
                Err(error)
            }
        }
    }

    pub(super) fn find_machine(
        &self,
        reference: &Reference,
        scope: &Scope,
    ) -> Outcome<Option<MachineId>> {
        self.find(Kind::Machine, reference, scope, |name| {
            self.machines.get(name).copied()
        })
    }
}
