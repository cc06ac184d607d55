//! Linear temporal logic: the search for a fair run that breaks a formula.
//!
//! The graph is searched beside an automaton for the formula's negation. A run that breaks the
//! formula either leaves the automaton with nothing to ask, or ends in a fair cycle of the two.

mod automaton;
mod cycles;
mod fairness;
mod product;
mod word;

use cfsm_graph::{Budget, Components, Edge, Graph, Node, Path, Stop};
use cfsm_model::ltl::Formula;
pub use product::Atoms;

use cycles::Cycles;
use fairness::ProductStep;
use product::{Product, is_end};

pub use fairness::FairnessConstraints;
pub use word::{WordPosition, evaluate};

/// A fair run that breaks the formula. One without a loop ends where nothing can happen, or breaks
/// the formula whatever follows.
pub fn counterexample(
    graph: &Graph,
    formula: &Formula,
    atoms: &impl Atoms,
    fairness: &impl FairnessConstraints,
    budget: &Budget,
) -> Result<Option<Path>, Stop> {
    let product = Product::new(graph, formula, atoms, budget)?;
    let (entry, cycle) = match product.settled {
        Some(end) => (end, Vec::new()),
        None => {
            let origin = |pair| product.pairs.node(pair);
            let meaning = |label| product.moves[label];
            let cycles = Cycles::new(&product.graph, origin, meaning, fairness, budget)?;
            let Some(entry) = product.graph.nodes().find(|&pair| cycles.is_fair(pair)) else {
                return Ok(None);
            };
            (entry, cycles.through(entry)?)
        }
    };
    let steps = |edges: Vec<Edge>| {
        let step = |edge: Edge| {
            let (label, target) = (
                product.moves[edge.label].label?,
                product.pairs.node(edge.target),
            );
            Some(Edge { label, target })
        };
        edges.into_iter().filter_map(step).collect()
    };
    let stem = steps(product.pairs.path_to(entry));
    Ok(Some(Path::new(Node::new(0), stem, steps(cycle))))
}

/// Whether some fair run that stays in the graph starts from every node.
pub fn has_fair_runs(
    graph: &Graph,
    fairness: &impl FairnessConstraints,
    budget: &Budget,
) -> Result<bool, Stop> {
    let meaning = |label| ProductStep {
        label: Some(label),
        postponed: 0,
    };
    let cycles = Cycles::new(graph, |node| node, meaning, fairness, budget)?;
    if graph.nodes().all(|node| cycles.is_fair(node)) {
        return Ok(true);
    }
    let whole = Components::new(graph, |_| true, budget)?;
    let is_goal = |node| u64::from(cycles.is_fair(node) || is_end(graph, node));
    Ok(!whole
        .reachable(graph, |_| true, is_goal, budget)?
        .contains(&0))
}
