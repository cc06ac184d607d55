//! Turns a model's text into a checked [`Model`], or into diagnostics that point at the text.
//!
//! A format's reader makes a `Draft`, which is still text. `build` parses and resolves it.

mod build;
mod check;
mod convert;
mod diagnostic;
mod draft;
mod expr;
mod faults;
mod foreign;
mod format;
pub mod hml;
mod ids;
mod limits;
mod logic;
pub mod ltl;
mod matcher;
mod model;
mod monitor;
mod read;
mod source;
mod suggest;
mod syntax;
mod text;
mod time;
mod yaml;

use cfsm_graph::{Budget, Limits, Progress};

use diagnostic::Problems;

pub use check::Check;
pub use convert::Converted;
pub use diagnostic::{Diagnostic, Rejected, Severity};
pub use expr::{Expr, Operator, RangeError, Read, Valuation};
pub use faults::Faults;
pub use format::Format;
pub use ids::{
    ActionId, ChannelId, ClockId, MachineId, MessageId, PropertyId, StateId, TransitionId,
    VariableId,
};
pub use limits::MACHINES as MOST_MACHINES;
pub use logic::{Fairness, Logic};
pub use matcher::Matcher;
pub use model::{
    Action, ActionCall, Assignment, Channel, Machine, Message, Model, Overrides, Parameter,
    Pattern, Property, PropertyKind, Receive, Send, State, Transition, Type, Variable, Wording,
};
pub use monitor::{Monitor, MonitorState, Symbol};
pub use source::{Position, Source, Span};
pub use suggest::closest;
pub use time::{Clock, ClockBound, Linear, MOST_FREE, Timing};

/// Reads and checks a model. A rejection holds all the errors that could be found in one pass.
pub fn load(source: Source, overrides: &Overrides) -> Result<Model, Rejected> {
    unlimited(|budget| load_within(source, overrides, budget))
}

/// Like [`load`], within a budget.
pub fn load_within(
    source: Source,
    overrides: &Overrides,
    budget: &Budget,
) -> Result<Model, Rejected> {
    let mut problems = Problems::new(budget);
    let draft = read::read(&source, &mut problems);
    let model = draft.map(|draft| build::build(&draft, source.clone(), overrides, &mut problems));
    let model = problems.finish(&source, model)?;
    Ok(Model {
        warnings: problems.warnings,
        ..model
    })
}

/// The names of the parameters that a text declares, whether or not it loads. They are normalised
/// as in the model.
pub fn parameter_names(source: &Source, budget: &Budget) -> Vec<String> {
    let draft = read::read(source, &mut Problems::new(budget)).unwrap_or_default();
    draft
        .parameters
        .iter()
        .map(|(name, _)| name.to_string())
        .collect()
}

/// Whether a condition holds of a model's parameters, with the overrides applied, and of `bound`.
/// Nothing else is checked, so it can rule out values with which the model would not load.
pub fn admits(
    source: &Source,
    overrides: &Overrides,
    (bound, condition): (u32, &str),
    budget: &Budget,
) -> Result<bool, Rejected> {
    let mut problems = Problems::new(budget);
    let draft = read::read(source, &mut problems);
    let holds = draft.and_then(|draft| {
        build::admits(
            &draft,
            source.clone(),
            overrides,
            (bound, condition),
            &mut problems,
        )
    });
    problems.finish(source, holds)
}

fn unlimited<T>(work: impl FnOnce(&Budget) -> T) -> T {
    work(&Budget::new(&Limits::default(), &Progress::default()))
}
