//! A labelled transition system, and the checks that need its whole graph.

use std::cell::Cell;
use std::collections::BTreeMap;

use ahash::AHashSet;
use cfsm_explore::StateGraph;
use cfsm_graph::{Budget, Edge, Graph, Label, Node, Path, Phase, Stop, path_to};
use cfsm_logic::hml::{Evaluation, check_at};
use cfsm_logic::ltl::{Atoms, WordPosition, evaluate};
use cfsm_logic::{livelocks, starvation};
use cfsm_model::{Check, Property, PropertyId, PropertyKind, Symbol, hml, ltl};
use cfsm_system::{FindingKey, Observed, Query, Starved};

use super::cost::afford_run;
use super::needs::PartyNeeds;
use super::{Answer, Witness, WitnessError};
use crate::Doubt;
use crate::fairness::FairnessTable;

/// A subject's graph, with the meaning of its labels. Node 0 is the initial state.
pub trait Lts<'b, Step> {
    /// The graph alone.
    fn into_graph(self) -> Graph<'b>;
    /// The graph.
    fn graph(&self) -> &Graph<'_>;
    /// What an observer sees of each label.
    fn actions(&self) -> Vec<Option<Observed>>;
    /// The states behind the nodes, if they are those of machines.
    fn states(&self) -> Option<&StateGraph<'_>>;
    /// The steps that make a path from the start.
    fn steps_along(&self, edges: &[Edge], budget: &Budget) -> Result<Vec<Step>, WitnessError>;
    /// The node that some steps lead to, if the search found it.
    fn node_after(&self, steps: &[Step]) -> Option<Node>;
}

pub(crate) fn shows(action: Option<&Observed>, symbol: &Symbol) -> bool {
    action.map_or(symbol.action == Symbol::SILENT, |seen| {
        seen.action == symbol.action && symbol.values.as_ref().is_none_or(|it| *it == seen.values)
    })
}

/// The formula's actions that a step is, as bits.
pub(crate) fn action_atoms(formula: &ltl::Formula, action: Option<&Observed>) -> u64 {
    formula.actions().fold(0, |all, (at, symbol)| {
        all | u64::from(shows(action, symbol)) << at
    })
}

/// The formula's conditions that are true, as bits. `None` if one has no value.
pub(crate) fn condition_atoms(
    formula: &ltl::Formula,
    holds: impl Fn(&cfsm_model::Expr) -> Option<bool>,
) -> Option<u64> {
    formula.conditions().try_fold(0, |all, (at, condition)| {
        Some(all | u64::from(holds(condition)?) << at)
    })
}

/// Asks about a term of an `hml` formula in a node.
pub(crate) fn evaluate_hml<'b, Step>(
    lts: &impl Lts<'b, Step>,
    formula: &hml::Formula,
    symbols: &BTreeMap<String, Symbol>,
    question: (hml::TermId, Node),
    budget: &Budget,
) -> Result<Evaluation, Stop> {
    let actions = lts.actions();
    let matches = |label: Label, name: &str| {
        symbols
            .get(name)
            .is_some_and(|it| shows(actions[label.index()].as_ref(), it))
    };
    check_at(
        lts.graph(),
        formula,
        question,
        matches,
        |label| actions[label.index()].is_none(),
        budget,
    )
}

/// The answers that a graph gave, and the paths to them.
#[derive(Default)]
pub(crate) struct GraphFindings {
    pub(crate) answers: BTreeMap<Check, Answer>,
    pub(crate) paths: BTreeMap<FindingKey, Path>,
    /// Why some checks have no answer.
    pub(crate) stopped: Option<Stop>,
}

impl GraphFindings {
    /// Answers those of a query's checks that need a graph. `gap` says why it may lack steps.
    pub(crate) fn add<'b, Step>(
        &mut self,
        lts: &impl Lts<'b, Step>,
        owner: &impl AsRef<[Property]>,
        query: &Query,
        gap: Option<Doubt>,
        budget: &Budget,
    ) {
        for &check in query.checks.iter().filter(|check| check.needs_graph(owner)) {
            let mut answer = Answer {
                gap,
                ..Answer::default()
            };
            let found = match (check, check.property(owner).map(|it| &it.kind)) {
                _ if self
                    .answers
                    .values()
                    .flat_map(|it| &it.keys)
                    .any(|&key| query.stops_at(key)) =>
                {
                    Err(Stop::FailFast)
                }
                (Check::Property(id), Some(PropertyKind::Hml { formula, symbols })) => {
                    decide_hml(lts, (id, formula, symbols), &mut answer, budget)
                }
                (Check::Property(id), Some(PropertyKind::Ltl(formula))) => {
                    decide_ltl(lts, id, formula, &mut answer, budget)
                }
                (Check::Starvation, _) if let Some(states) = lts.states() => {
                    decide_starvation(states, &query.causes, &mut answer, budget)
                }
                (Check::Livelock, _) => decide_livelock(lts, budget),
                // With no answer, a check stays unknown.
                _ => continue,
            };
            match found {
                Ok(found) => {
                    answer.keys.extend(found.iter().map(|&(key, _)| key));
                    self.paths.extend(found);
                    self.answers.insert(check, answer);
                }
                Err(stop) => _ = self.stopped.get_or_insert(stop),
            }
        }
    }

    pub(crate) fn witness<'b, Step>(
        &self,
        lts: &impl Lts<'b, Step>,
        key: FindingKey,
        budget: &Budget,
    ) -> Result<Option<Witness<Step>>, WitnessError> {
        let Some(path) = self.paths.get(&key) else {
            return Ok(None);
        };
        afford_run(path.edges.len(), budget)?;
        Ok(Some(Witness::new(
            lts.steps_along(&path.edges, budget)?,
            path.loop_start,
        )))
    }
}

type Found = Result<Vec<(FindingKey, Path)>, Stop>;

fn decide_livelock<'b, Step>(lts: &impl Lts<'b, Step>, budget: &Budget) -> Found {
    budget.progress().begin(Phase::Livelock);
    let actions = lts.actions();
    let found = livelocks(
        lts.graph(),
        |label| actions[label.index()].is_none(),
        budget,
    )?;
    Ok(found
        .into_iter()
        .map(|it| (FindingKey::Livelock(it.can_escape), it.path))
        .collect())
}

fn decide_starvation(
    states: &StateGraph,
    causes: &[Check],
    answer: &mut Answer,
    budget: &Budget,
) -> Found {
    /// More paths than this would not be listed.
    const MOST_PATHS: usize = 16;
    budget.progress().begin(Phase::Starvation);
    let found = starvation(
        &states.graph,
        &PartyNeeds {
            states,
            causes,
            rests_only_at_ends: false,
        },
        budget,
    )?;
    answer.is_suspected = found.is_suspected;
    let distinct = found
        .certain
        .into_iter()
        .enumerate()
        .filter(|(at, (.., cause))| *at == 0 || cause.is_none());
    let paths = distinct.take(MOST_PATHS).map(|(_, (node, party, cause))| {
        let key = FindingKey::Starved(Starved::nth(states.system.model(), party), cause);
        Ok((
            key,
            Path {
                edges: path_to(&states.graph, node, budget)?,
                loop_start: None,
            },
        ))
    });
    paths.collect()
}

fn decide_hml<'b, Step>(
    lts: &impl Lts<'b, Step>,
    (id, formula, symbols): (PropertyId, &hml::Formula, &BTreeMap<String, Symbol>),
    answer: &mut Answer,
    budget: &Budget,
) -> Found {
    budget.progress().begin(Phase::Formula);
    let (graph, found) = (
        lts.graph(),
        evaluate_hml(lts, formula, symbols, (formula.goal, Node::new(0)), budget)?,
    );
    let is_named = Vec::from_iter(
        lts.actions()
            .iter()
            .map(|seen| symbols.values().any(|it| shows(seen.as_ref(), it))),
    );
    answer.is_vacuous = !symbols.is_empty()
        && answer.gap != Some(Doubt::Stopped)
        && !graph
            .nodes()
            .flat_map(|node| graph.edges(node))
            .any(|edge| is_named[edge.label.index()]);
    let key = match found.truth() {
        Some(true) => FindingKey::Met(id),
        Some(false) => FindingKey::Hml(id, found.justification.as_ref().and_then(|it| it.rest)),
        None => {
            (answer.gap, answer.is_suspected) = (answer.gap.or(Some(Doubt::Bound)), !found.holds);
            return Ok(Vec::new());
        }
    };
    answer
        .keys
        .extend(found.justification.is_none().then_some(key));
    Ok(Vec::from_iter(found.justification.map(|it| (key, it.path))))
}

/// The atoms of a formula in a graph.
struct GraphAtoms<'a> {
    formula: &'a ltl::Formula,
    states: Option<&'a StateGraph<'a>>,
    actions: Vec<u64>,
    /// Whether some condition was found to have no value.
    has_failed: Cell<bool>,
}

impl Atoms for GraphAtoms<'_> {
    fn of_node(&self, node: Node) -> Option<u64> {
        let found = condition_atoms(self.formula, |it| {
            self.states?
                .system
                .satisfies(self.states?.state(node), it)
                .ok()
        });
        self.has_failed.update(|before| before || found.is_none());
        found
    }

    fn of_label(&self, label: Label) -> u64 {
        self.actions[label.index()]
    }
}

fn decide_ltl<'b, Step>(
    lts: &impl Lts<'b, Step>,
    id: PropertyId,
    formula: &ltl::Formula,
    answer: &mut Answer,
    budget: &Budget,
) -> Found {
    budget.progress().begin(Phase::Formula);
    let (graph, states) = (lts.graph(), lts.states());
    let actions = lts
        .actions()
        .iter()
        .map(|it| action_atoms(formula, it.as_ref()))
        .collect();
    let (atoms, fairness) = (
        GraphAtoms {
            formula,
            states,
            actions,
            has_failed: Cell::new(false),
        },
        FairnessTable::new(states),
    );
    if let Some(path) = cfsm_logic::ltl::counterexample(graph, formula, &atoms, &fairness, budget)?
    {
        return Ok(vec![(FindingKey::Ltl(id), path)]);
    }
    answer.gap = answer
        .gap
        .max(atoms.has_failed.get().then_some(Doubt::RangeError));
    // Otherwise the runs that break it may be just those that the bound hides.
    answer.is_suspected = answer.gap == Some(Doubt::Bound)
        && !cfsm_logic::ltl::has_fair_runs(graph, &fairness, budget)?;
    answer.is_vacuous = is_vacuous(formula, graph, &atoms, budget)?;
    Ok(Vec::new())
}

/// Whether none of the formula's actions ever occurs, or it has a premise that is never true.
fn is_vacuous(
    formula: &ltl::Formula,
    graph: &Graph,
    atoms: &impl Atoms,
    budget: &Budget,
) -> Result<bool, Stop> {
    let is_negated = formula.negations();
    let premises = formula.terms.iter_enumerated().filter_map(|(id, term)| {
        let ltl::Term::Implies(premise, _) = *term else {
            return None;
        };
        (!is_negated[id]).then_some(premise)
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
                let truths = evaluate(
                    formula,
                    &[WordPosition::exactly(conditions | actions)],
                    None,
                );
                idle.retain(|&premise| truths[premise] == Some(false));
            }
        }
    }
    Ok(is_silent || !idle.is_empty())
}
