//! A model in the making.

use std::cell::Cell;

use ahash::AHashMap;
use index_vec::IndexVec;

use super::scope::{Meaning, NameKind, Names, Scope};
use crate::diagnostic::{Diagnosed, Diagnostic, Problems};
use crate::model::{Model, Overrides};
use crate::source::{Source, Span};
use crate::syntax::Reference;
use crate::text::Text;
use crate::{ActionId, ChannelId, MachineId, MessageId, StateId, limits};

/// A model in the making, and its names. After an error it is only good for finding more.
pub(crate) struct Builder<'a> {
    pub(super) model: Model,
    pub(super) problems: Problems<'a>,
    /// Parameters and shared variables.
    pub(super) globals: Names,
    /// For each machine, its own variables and `id`.
    pub(super) locals: IndexVec<MachineId, Names>,
    pub(super) machines: AHashMap<String, MachineId>,
    /// By family, as all its instances have the same.
    pub(super) states: AHashMap<String, AHashMap<String, StateId>>,
    pub(super) messages: AHashMap<String, MessageId>,
    pub(super) actions: AHashMap<String, ActionId>,
    pub(super) named_channels: AHashMap<String, ChannelId>,
    pub(super) pair_channels: AHashMap<[MachineId; 2], ChannelId>,
    /// The size of each array of machines or channels, or why it has none.
    pub(super) arrays: AHashMap<String, Diagnosed<usize>>,
    /// Each declared message, with the error in its declaration if there is one.
    pub(super) declared_messages: AHashMap<String, Diagnosed<MessageId>>,
    pub(super) variable_elements: usize,
    pub(super) unfolded_parts: Cell<usize>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(source: Source, overrides: &Overrides, problems: &mut Problems<'a>) -> Self {
        Self {
            model: Model {
                source,
                overrides: overrides.clone(),
                parameters: Vec::new(),
                machines: IndexVec::new(),
                transitions: IndexVec::new(),
                channels: IndexVec::new(),
                messages: IndexVec::new(),
                variables: IndexVec::new(),
                actions: IndexVec::new(),
                clocks: IndexVec::new(),
                free: Vec::new(),
                assumption: Vec::new(),
                properties: IndexVec::new(),
                sole_check: None,
                warnings: Vec::new(),
            },
            problems: std::mem::replace(problems, problems.fresh()),
            globals: Names::default(),
            locals: IndexVec::new(),
            machines: AHashMap::new(),
            states: AHashMap::new(),
            messages: AHashMap::new(),
            actions: AHashMap::new(),
            named_channels: AHashMap::new(),
            pair_channels: AHashMap::new(),
            arrays: AHashMap::new(),
            declared_messages: AHashMap::new(),
            variable_elements: 0,
            unfolded_parts: Cell::new(0),
        }
    }

    /// Runs a step, and keeps its error if it has one.
    pub(super) fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Diagnosed<T>) -> Option<T> {
        if self.problems.is_full() || self.unfolded_parts.get() > limits::UNFOLDED_PARTS {
            return None;
        }
        let outcome = step(self);
        self.problems.keep(outcome)
    }

    /// Counts what unfolding is about to make at `span`.
    pub(super) fn spend(&self, parts: usize, span: Span) -> Diagnosed<()> {
        self.unfolded_parts
            .update(|spent| spent.saturating_add(parts));
        self.problems.spend(parts.min(limits::UNFOLDED_PARTS))?;
        within(
            self.unfolded_parts.get(),
            limits::UNFOLDED_PARTS,
            "parts once its arrays, loops and quantifiers are unfolded",
            span,
        )
    }
}

pub(crate) fn within(count: usize, limit: usize, what: &str, span: Span) -> Diagnosed<()> {
    if count > limit {
        return Err(Diagnostic::error(
            span,
            format!("the model has more than {limit} {what}"),
        ));
    }
    Ok(())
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
    pub(super) fn full_name(&self, reference: &Reference, scope: &Scope) -> Diagnosed<String> {
        Ok(match &reference.index {
            Some(index) => format!("{}[{}]", reference.name, self.integer(index, scope)?),
            None => reference.name.to_string(),
        })
    }

    /// What `reference` names, by `get`. `None` when it is past an array and never evaluated.
    pub(super) fn find<T>(
        &self,
        kind: NameKind,
        reference: &Reference,
        scope: &Scope,
        get: impl Fn(&str) -> Option<T>,
    ) -> Diagnosed<Option<T>> {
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
                let own = scope.machine.filter(|_| matches!(kind, NameKind::Either));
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
                    NameKind::Machine => ("machine", machines.collect()),
                    NameKind::Channel => ("named channel", channels.collect()),
                    NameKind::Either => (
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
    ) -> Diagnosed<Option<MachineId>> {
        self.find(NameKind::Machine, reference, scope, |name| {
            self.machines.get(name).copied()
        })
    }
}
