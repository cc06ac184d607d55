//! The atoms of an `ltl` formula in states and steps, and whether a formula holds only emptily.

use std::cell::Cell;

use ahash::AHashSet;
use cfsm_explore::StateGraph;
use cfsm_graph::{Budget, Graph, Label, Node, Stop};
use cfsm_logic::ltl::{Atoms, Letter, evaluate};
use cfsm_model::Symbol;
use cfsm_model::ltl::{Formula, Term};
use cfsm_system::{Step, System};
use index_vec::IndexVec;

pub(super) fn shows(step: &Step, symbol: &Symbol) -> bool {
    step.action.as_ref().is_some_and(|seen| {
        seen.action == symbol.action && symbol.values.as_ref().is_none_or(|it| *it == seen.values)
    })
}

/// The formula's actions that a step is, as bits.
pub(super) fn actions(formula: &Formula, step: &Step) -> u64 {
    let actions = formula.actions();
    actions.fold(0, |all, (at, symbol)| {
        all | u64::from(shows(step, symbol)) << at
    })
}

/// The formula's conditions that are true in a state, as bits. `None` after a range error.
pub(super) fn conditions(formula: &Formula, system: &System, state: &[u64]) -> Option<u64> {
    formula.conditions().try_fold(0, |all, (at, condition)| {
        Some(all | u64::from(system.satisfies(state, condition).ok()?) << at)
    })
}

/// The atoms of a formula in a graph.
pub(super) struct Reading<'a> {
    formula: &'a Formula,
    system: &'a System<'a>,
    states: &'a StateGraph<'a>,
    actions: IndexVec<Label, u64>,
    /// Whether some condition was found to have no value.
    pub(super) has_failed: Cell<bool>,
}

impl Atoms for Reading<'_> {
    fn of_node(&self, node: Node) -> Option<u64> {
        let found = conditions(self.formula, self.system, self.states.state(node));
        self.has_failed.update(|before| before || found.is_none());
        found
    }

    fn of_label(&self, label: Label) -> u64 {
        self.actions[label]
    }
}

impl<'a> Reading<'a> {
    pub(super) fn new(formula: &'a Formula, system: &'a System, states: &'a StateGraph) -> Self {
        Self {
            formula,
            system,
            states,
            actions: states.steps.iter().map(|it| actions(formula, it)).collect(),
            has_failed: Cell::new(false),
        }
    }
}

/// Whether none of the formula's actions ever occurs, or it has a premise that is never true.
pub(crate) fn holds_emptily(
    formula: &Formula,
    graph: &Graph,
    atoms: &impl Atoms,
    budget: &Budget,
) -> Result<bool, Stop> {
    let is_negated = formula.negations();
    let premises = formula
        .terms
        .iter_enumerated()
        .filter_map(|(id, term)| match *term {
            Term::Implies(premise, _) if !is_negated[id] => Some(premise),
            _ => None,
        });
    let mut idle = Vec::from_iter(premises);
    let mut is_silent = formula.actions().next().is_some();
    let mut seen = AHashSet::new();
    for node in graph.nodes() {
        budget.tick(node.index())?;
        if idle.is_empty() && !is_silent {
            return Ok(false);
        }
        let (conditions, edges) = (atoms.of_node(node).unwrap_or(0), graph.edges(node));
        let steps = edges.iter().map(|edge| atoms.of_label(edge.label));
        for actions in steps.chain(edges.is_empty().then_some(0)) {
            is_silent &= actions == 0;
            if !idle.is_empty() && seen.insert(conditions | actions) {
                let truths = evaluate(formula, &[Letter::exactly(conditions | actions)], None);
                idle.retain(|&premise| truths[premise] == Some(false));
            }
        }
    }
    Ok(is_silent || !idle.is_empty())
}
