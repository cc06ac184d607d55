//! From a draft to a model: declarations first, then transitions, then properties.

mod automata;
mod channels;
mod clocks;
mod compile;
mod declare;
mod lint;
mod machines;
mod order;
mod properties;
mod scope;
mod temporal;
mod transitions;
mod written;

use std::cell::Cell;

use ahash::AHashMap;
use index_vec::IndexVec;

use crate::diagnostic::{Outcome, Problems};
use crate::draft::Draft;
use crate::text::Text;
use crate::{
    ActionId, ChannelId, Diagnostic, MachineId, MessageId, Model, Overrides, Source, Span, StateId,
    limits,
};
use scope::{Meaning, Names, Scope};

/// A model in the making, and its names. After an error it is only good for finding more.
struct Builder<'a> {
    model: Model,
    problems: Problems<'a>,
    /// Parameters and shared variables.
    globals: Names,
    /// For each machine, its own variables and `id`.
    locals: IndexVec<MachineId, Names>,
    machines: AHashMap<String, MachineId>,
    /// By family, as all its instances have the same.
    states: AHashMap<String, AHashMap<String, StateId>>,
    messages: AHashMap<String, MessageId>,
    actions: AHashMap<String, ActionId>,
    named_channels: AHashMap<String, ChannelId>,
    pair_channels: AHashMap<[MachineId; 2], ChannelId>,
    /// The size of each array of machines or channels, or why it has none.
    arrays: AHashMap<String, Outcome<usize>>,
    /// Each declared message, with the error in its declaration if there is one.
    declared_messages: AHashMap<String, Outcome<MessageId>>,
    variable_elements: usize,
    unfolded_parts: Cell<usize>,
}

pub(crate) fn build<'a>(
    draft: &Draft,
    source: Source,
    overrides: &Overrides,
    problems: &mut Problems<'a>,
) -> Model {
    let mut builder = Builder::new(source, overrides, problems);
    builder.declare_parameters(&draft.parameters, overrides);
    builder.declare_messages(&draft.messages);
    builder.declare_variables(&draft.variables, None);
    let families = builder.declare_machines(&draft.machines);
    builder.attempt(|this| this.add_assumption(&draft.parameters, overrides));
    let rules = builder.declare_channels(&draft.channels);
    builder.add_transitions(&families, &rules);
    builder.add_properties(&draft.properties);
    builder.add_formulas(&overrides.logic);
    let is_sole = |it: &crate::Property| draft.sole_check.as_deref() == Some(&it.name);
    builder.model.sole_check = builder.model.properties.position(is_sole);
    if builder.problems.errors.is_empty() {
        builder.check_sizes();
        builder.check_timed_rivals();
        builder.warn_of_unmatched_messages();
        builder.warn_of_idle_rules(&rules);
        builder.warn_of_missed_channels(&rules, &draft.channels);
    }
    *problems = builder.problems;
    builder.model
}

/// The value of a condition on the parameters and `bound`, or `None` after an error.
pub(crate) fn admits(
    draft: &Draft,
    source: Source,
    overrides: &Overrides,
    (bound, condition): (u32, &str),
    problems: &mut Problems,
) -> Option<bool> {
    let mut builder = Builder::new(source, overrides, problems);
    builder.declare_parameters(&draft.parameters, overrides);
    builder
        .globals
        .entry("bound".to_owned())
        .or_insert((Meaning::Constant(bound.into()), Span::default()));
    let value = builder.read_constant(&Text::outside(condition), true, &Scope::default());
    *problems = builder.problems;
    let is_sound = problems.errors.is_empty();
    let value =
        problems.keep(value.map_err(|error| error.outside(&format!("cannot read `{condition}`"))));
    value.filter(|_| is_sound).map(|value| value != 0)
}

impl<'a> Builder<'a> {
    fn new(source: Source, overrides: &Overrides, problems: &mut Problems<'a>) -> Self {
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
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        if self.problems.is_full() || self.unfolded_parts.get() > limits::UNFOLDED_PARTS {
            return None;
        }
        let outcome = step(self);
        self.problems.keep(outcome)
    }

    /// Counts what unfolding is about to make at `span`.
    fn spend(&self, parts: usize, span: Span) -> Outcome<()> {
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

fn within(count: usize, limit: usize, what: &str, span: Span) -> Outcome<()> {
    if count > limit {
        return Err(Diagnostic::error(
            span,
            format!("the model has more than {limit} {what}"),
        ));
    }
    Ok(())
}
