//! From a draft to a model: declarations first, then transitions, then properties.

mod automata;
mod builder;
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

use crate::diagnostic::Problems;
use crate::draft::Draft;
use crate::text::Text;
use crate::{Model, Overrides, Source, Span};
use builder::Builder;
use scope::{Meaning, Scope};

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
