//! Hennessy-Milner logic with recursion, in time linear in the graph for each subformula.

mod circuit;
mod explain;
mod solve;

use cfsm_graph::{Budget, Graph, Label, Node, Stop};
use cfsm_model::hml::{Formula, TermId};
pub use explain::Justification;

use circuit::Circuit;
use solve::Solver;

/// What a graph says of a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// Whether it is true of the graph as it stands.
    pub holds: bool,
    /// Whether that stays so, whatever steps the open nodes lack.
    pub is_certain: bool,
    /// For a certain answer, the run that explains it, if one run does.
    pub justification: Option<Justification>,
}

impl Evaluation {
    /// The truth of the formula, unless a missing step could change it.
    pub fn truth(&self) -> Option<bool> {
        self.is_certain.then_some(self.holds)
    }
}

/// Checks a formula in the initial node. `matches` says whether a label that is not silent is the
/// action with some name.
pub fn check(
    graph: &Graph,
    formula: &Formula,
    matches: impl Fn(Label, &str) -> bool,
    is_silent: impl Fn(Label) -> bool,
    budget: &Budget,
) -> Result<Evaluation, Stop> {
    let question = (formula.goal, Node::new(0));
    check_at(graph, formula, question, matches, is_silent, budget)
}

/// Like [`check`], for any term and any node.
pub fn check_at(
    graph: &Graph,
    formula: &Formula,
    (term, node): (TermId, Node),
    matches: impl Fn(Label, &str) -> bool,
    is_silent: impl Fn(Label) -> bool,
    budget: &Budget,
) -> Result<Evaluation, Stop> {
    let circuit = Circuit::new(graph, formula, term, &matches, &is_silent);
    let mut solver = Solver::new(graph, &circuit, budget);
    solver.solve(None)?;
    let holds = solver.value(circuit.goal, node);
    if graph.nodes().any(|node| graph.is_open(node)) {
        // There is no negation, so the worst case is that every missing step speaks against it.
        solver.solve(Some(!holds))?;
    }
    let is_certain = solver.value(circuit.goal, node) == holds;
    let values = solver.into_values();
    let explained = || explain::explain(graph, &circuit, &values, node, budget);
    Ok(Evaluation {
        holds,
        is_certain,
        // The answer stands even if no time or memory is left to explain it.
        justification: is_certain.then(explained).and_then(Result::ok).flatten(),
    })
}
