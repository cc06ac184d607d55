//! The start of the state graph, unpacked, for those who draw it.

use cfsm_graph::{Budget, Node, Stop};
use cfsm_model::{Check, Model, PropertyKind};
use cfsm_system::{Attempt, Snapshot, Step, System};

use crate::engine::state_graph;
use crate::error::VerifyError;
use crate::options::Options;
use crate::select::select;
use crate::subject::Subject;

/// The states that are nearest the initial one.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The bound.
    pub bound: u32,
    /// In breadth-first order.
    pub states: Vec<ExcerptState>,
}

/// One state of an [`Excerpt`].
#[derive(Clone, Debug)]
pub struct ExcerptState {
    /// What it is.
    pub snapshot: Snapshot,
    /// Its steps to other states of the excerpt.
    pub steps: Vec<(Step, Node)>,
    /// The number of its steps to states past the limit.
    pub left_out: usize,
    /// Whether the bound cuts a step from it.
    pub is_cut: bool,
    /// The selected checks that it violates by itself, whatever run leads to it.
    pub violates: Vec<Check>,
}

impl Excerpt {
    /// Whether it has every state within the bound.
    pub fn is_whole(&self) -> bool {
        self.states.iter().all(|state| state.left_out == 0)
    }
}

/// Up to `most` states of a model, unless a limit stops the search. Of the options, only the bound
/// and the checks matter.
pub fn excerpt(
    model: &Model,
    options: &Options,
    most: u64,
    budget: &Budget,
) -> Result<Result<Excerpt, Stop>, VerifyError> {
    let (bound, checks) = (
        options.first_bound(),
        select(&options.checks, model)?.checks,
    );
    model.ensure_graph("--view states")?;
    // The monitors of orders would multiply the states.
    let is_watched = |&id: &cfsm_model::PropertyId| {
        matches!(model.properties[id].kind, PropertyKind::Invariant(_))
            && checks.contains(&Check::Property(id))
    };
    let system = System::new(
        model,
        bound,
        &Vec::from_iter(model.properties.indices().filter(is_watched)),
    );
    Ok(state_graph(system, most, budget).1.map(|found| {
        let describe = |node| {
            let (system, state, mut fired) = (&found.system, found.state(node), 0);
            system.attempt_all(state, |_, attempt| {
                fired += usize::from(matches!(attempt, Attempt::Fired(_)))
            });
            let shown = Vec::from_iter(
                system
                    .defects(state, state)
                    .iter()
                    .map(|defect| defect.check()),
            );
            let steps = Vec::from_iter(
                found
                    .graph
                    .edges(node)
                    .iter()
                    .map(|edge| (found.steps[edge.label].clone(), edge.target)),
            );
            ExcerptState {
                snapshot: system.unpack(state),
                left_out: fired - steps.len(),
                steps,
                is_cut: shown.contains(&Check::Overflow),
                violates: checks
                    .iter()
                    .copied()
                    .filter(|check| shown.contains(check))
                    .collect(),
            }
        };
        Excerpt {
            bound,
            states: found.graph.nodes().map(describe).collect(),
        }
    }))
}
