//! The full breadth-first search, and the graph of the states that it keeps.

use cfsm_explore::{Exploration, FullSearch, StateGraph};
use cfsm_graph::{Budget, Buffer, Edge, Graph, Node, Stop};
use cfsm_model::{Check, Model};
use cfsm_system::{FindingKey, Observed, Query, Step, System};

use super::cost::{LONGEST_RUN, afford_run};
use super::{
    Engine, Findings, GraphFindings, Lts, Turn, TurnStatus, Witness, WitnessError, states,
};
use crate::{SearchKind, Statistics, VerifyError};

pub(crate) struct Full<'b> {
    query: Query,
    budget: &'b Budget<'b>,
    search: FullSearch<'b>,
    has_ended: bool,
    states: Option<StateGraph<'b>>,
    in_graph: GraphFindings,
}

impl<'b> Full<'b> {
    pub(crate) fn new(model: &'b Model, query: &Query, budget: &'b Budget<'b>) -> Self {
        let keeps_states = query.checks.iter().any(|check| check.needs_graph(model));
        Self {
            search: FullSearch::new(query.system(model), query, keeps_states, budget),
            query: query.clone(),
            budget,
            has_ended: false,
            states: None,
            in_graph: GraphFindings::default(),
        }
    }

    fn decide_in_graph(&mut self) -> Result<(), Stop> {
        let found = &mut self.search.found;
        if found
            .observations
            .keys
            .keys()
            .any(|&key| self.query.stops_at(key))
        {
            return Err(Stop::FailFast);
        }
        let states = self.states.insert(graph_of(found, self.budget)?);
        self.in_graph.add(
            states,
            states.system.model(),
            &self.query,
            statistics(found).gap,
            self.budget,
        );
        self.in_graph.stopped.map_or(Ok(()), Err)
    }
}

impl Engine<Step> for Full<'_> {
    fn supports(&self, _: Check) -> bool {
        true
    }

    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        self.has_ended = self.search.advance(turn.work);
        let (found, has_graph) = (&self.search.found, !self.search.found.kept.is_empty());
        if !self.has_ended {
            return Ok((TurnStatus::Paused(found.depth), turn.work));
        } else if has_graph && found.stopped == Some(Stop::Memory) {
            // The checks that need no graph may still fit.
            self.search = FullSearch::new(found.system.clone(), &self.query, false, self.budget);
            self.in_graph.stopped = Some(Stop::Memory);
            return self.advance(turn);
        } else if has_graph {
            self.in_graph.stopped = self.decide_in_graph().err();
        }
        Ok((TurnStatus::FINISHED, self.search.found.states))
    }

    fn findings(&self) -> Findings {
        let (found, model) = (&self.search.found, self.search.found.system.model());
        let stopped = if self.has_ended {
            found.stopped
        } else {
            Some(Stop::States)
        };
        let search = states::statistics(&found.observations, stopped, statistics(found));
        let checks = self
            .query
            .checks
            .iter()
            .copied()
            .filter(|check| !check.needs_graph(model));
        let mut findings = states::findings(model, checks, &found.observations, search);
        findings.answers.extend(self.in_graph.answers.clone());
        findings
            .search
            .iter_mut()
            .for_each(|search| search.stopped = stopped.or(self.in_graph.stopped));
        findings
    }

    fn witness(
        &self,
        key: FindingKey,
        budget: &Budget,
    ) -> Result<Option<Witness<Step>>, WitnessError> {
        match &self.states {
            Some(states) if key.check().needs_graph(states.system.model()) => {
                self.in_graph.witness(states, key, budget)
            }
            _ => Ok(Some(Witness::new(
                steps_to(&self.search.found, key, budget)?,
                None,
            ))),
        }
    }
}

pub(super) fn statistics(found: &Exploration) -> Statistics {
    let counts = Statistics {
        kind: SearchKind::Full,
        states: found.states,
        transitions: found.transitions,
        depth: found.depth,
        levels: found.profile.levels.clone(),
        ..Statistics::default()
    };
    states::statistics(&found.observations, found.stopped, counts)
}

/// The steps to the first state in which a search saw something.
pub(super) fn steps_to(
    found: &Exploration,
    key: FindingKey,
    budget: &Budget,
) -> Result<Vec<Step>, WitnessError> {
    let &rank = found
        .observations
        .keys
        .get(&key)
        .ok_or(WitnessError::Unconfirmed)?;
    let path = found.path(rank, LONGEST_RUN, budget)?;
    let targets = path.chunks_exact(found.system.words()).skip(1);
    afford_run(targets.len(), budget)?;
    retrace(&found.system, targets, |_, _| true, budget)
}

/// The steps through some states: the first that `accept` agrees to at their positions.
fn retrace<'a>(
    system: &System,
    targets: impl Iterator<Item = &'a [u64]>,
    accept: impl Fn(usize, &Step) -> bool,
    budget: &Budget,
) -> Result<Vec<Step>, WitnessError> {
    let initial = system.initial();
    let (mut state, mut steps) = (&initial[..], Vec::new());
    for target in targets {
        budget.poll()?;
        let step = system.step_between([state, target], |step| accept(steps.len(), step));
        steps.push(step.ok_or(WitnessError::Unconfirmed)?);
        state = target;
    }
    Ok(steps)
}

fn graph_of<'b>(
    found: &mut Exploration<'b>,
    budget: &'b Budget<'b>,
) -> Result<StateGraph<'b>, Stop> {
    found
        .stopped
        .filter(|&stop| stop != Stop::States)
        .map_or(Ok(()), Err)?;
    StateGraph::new(
        &found.system,
        std::mem::replace(&mut found.kept, Buffer::new(budget)),
        budget,
    )
}

/// Searches a system for its graph. With too many states, that is the graph of the nearest.
pub(crate) fn state_graph<'b>(
    system: System<'b>,
    max_states: u64,
    budget: &'b Budget<'b>,
) -> (Statistics, Result<StateGraph<'b>, Stop>) {
    let query = Query::states(system.bound(), max_states);
    let mut search = FullSearch::new(system, &query, true, budget);
    search.advance(u64::MAX);
    (
        statistics(&search.found),
        graph_of(&mut search.found, budget),
    )
}

impl<'b> Lts<'b, Step> for StateGraph<'b> {
    fn into_graph(self) -> Graph<'b> {
        self.graph
    }

    fn graph(&self) -> &Graph<'_> {
        &self.graph
    }

    fn actions(&self) -> Vec<Option<Observed>> {
        self.steps.iter().map(|step| step.action.clone()).collect()
    }

    fn states(&self) -> Option<&StateGraph<'_>> {
        Some(self)
    }

    fn steps_along(&self, edges: &[Edge], budget: &Budget) -> Result<Vec<Step>, WitnessError> {
        let targets = edges.iter().map(|edge| self.state(edge.target));
        retrace(
            &self.system,
            targets,
            |at, step| step.is_like(&self.steps[edges[at].label]),
            budget,
        )
    }

    fn node_after(&self, steps: &[Step]) -> Option<Node> {
        steps.iter().try_fold(Node::new(0), |node, step| {
            let taken = self
                .graph
                .edges(node)
                .iter()
                .find(|edge| self.steps[edge.label].is_like(step));
            taken.map(|edge| edge.target)
        })
    }
}
