//! Whether a run still explains why an `hml` formula is false. Only a search can tell.

use cfsm_explore::{Goal, StateGraph, explore};
use cfsm_graph::{Budget, Node, Stop};
use cfsm_model::Model;
use cfsm_model::hml::TermId;
use cfsm_system::{Step, System};

use super::{Hml, ask};

/// The first search is held to this many states, and each further one to so many times more. So a
/// trace that was found under a limit is confirmed without the whole graph.
const FIRST_STATES: u64 = 1 << 16;
const GROWTH: u64 = 8;

/// Whether the formula is false at the start, and `rest` after the steps. `None` when the bound, a
/// range error or the size of the graph hides that.
pub(crate) fn is_still_false(
    model: &Model,
    bound: u32,
    hml: Hml,
    steps: &[Step],
    rest: Option<TermId>,
    limits: &Budget,
) -> Option<bool> {
    let mut most = FIRST_STATES;
    let goal = Goal {
        keeps_states: true,
        ..Goal::default()
    };
    loop {
        let budget = limits.limited(most, u64::MAX);
        let mut system = System::new(model, bound, &[]);
        let found = explore(&mut system, &goal, &budget);
        if found.stopped.is_some_and(|stop| stop != Stop::States) {
            return None;
        }
        let states = StateGraph::new(&system, found.kept, &budget).ok()?;
        let end = steps.iter().try_fold(Node::new(0), |node, step| {
            let mut edges = states.graph.edges(node).iter();
            let taken = edges.find(|edge| states.steps[edge.label].is_like(step));
            taken.map(|edge| edge.target)
        });
        let truth =
            |term, node: Option<Node>| ask(&states, hml, (term, node?), &budget).ok()?.truth();
        let at_start = truth(hml.0.goal, Some(Node::new(0)));
        match (at_start, rest.map_or(Some(false), |rest| truth(rest, end))) {
            (Some(true), _) | (_, Some(true)) => return Some(false),
            (Some(false), Some(false)) => return Some(true),
            _ if found.stopped.is_none() || most >= limits.max_states() => return None,
            _ => most = most.saturating_mul(GROWTH),
        }
    }
}
