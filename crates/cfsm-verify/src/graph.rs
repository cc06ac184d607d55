//! The state graph of a model, for those who want it rather than verdicts.

use cfsm_explore::{Goal, StateGraph, explore};
use cfsm_graph::{Budget, Limits, Progress, Stop};
use cfsm_model::Model;
use cfsm_system::System;

/// Builds the whole state graph at a bound, and shows it to `look`.
pub fn with_graph<R>(
    model: &Model,
    bound: u32,
    limits: &Limits,
    progress: &Progress,
    look: impl FnOnce(&System, &StateGraph) -> R,
) -> Result<R, Stop> {
    with_budgeted_graph(model, bound, &Budget::new(limits, progress), look)
}

pub(crate) fn with_budgeted_graph<'b, R>(
    model: &Model,
    bound: u32,
    budget: &'b Budget<'b>,
    look: impl FnOnce(&System, &StateGraph) -> R,
) -> Result<R, Stop> {
    let mut system = System::new(model, bound, &[]);
    let goal = Goal {
        keeps_states: true,
        ..Goal::default()
    };
    let found = explore(&mut system, &goal, budget);
    found.stopped.map_or(Ok(()), Err)?;
    let graph = StateGraph::new(&system, found.kept, budget)?;
    Ok(look(&system, &graph))
}
