//! The search of a CCS process, which answers every check from its graph.

use cfsm_ccs::{Action, Move, Process, Space};
use cfsm_explore::StateGraph;
use cfsm_graph::{Budget, Edge, Graph, Node, Path, Stop};
use cfsm_model::{ActionId, Check};
use cfsm_system::{FindingKey, Observed, Query};

use super::{
    Answer, Engine, Findings, GraphFindings, Lts, Turn, TurnStatus, Witness, WitnessError,
};
use crate::{Doubt, Statistics, VerifyError};

pub(crate) struct ProcessSearch<'b> {
    process: &'b Process,
    query: Query,
    budget: &'b Budget<'b>,
    space: Option<Space<'b, 'b>>,
    search: Statistics,
    in_graph: GraphFindings,
}

/// What an observer sees of an action. Its id is its label.
pub(crate) fn observed(action: Action) -> Option<Observed> {
    (action != Action::TAU).then(|| Observed {
        action: ActionId::new(action.label().index()),
        values: Vec::new(),
    })
}

pub(crate) fn search<'b>(
    process: &'b Process,
    stops_at_deadlock: bool,
    budget: &'b Budget<'b>,
) -> (Statistics, Result<Space<'b, 'b>, Stop>) {
    let (space, mut search) = (
        Space::new(process, stops_at_deadlock, budget),
        Statistics::default(),
    );
    search.stopped = space
        .as_ref()
        .map_or_else(|&stop| Some(stop), |space| space.stopped);
    search.gap = search.stopped.map(|_| Doubt::Stopped);
    if let Ok(space) = &space {
        (search.states, search.transitions) =
            (space.state_count() as u64, space.graph.edge_count() as u64);
        (search.depth, search.has_grown) = (space.depth, space.has_grown);
    }
    (search, space)
}

impl<'b> ProcessSearch<'b> {
    pub(crate) fn new(process: &'b Process, query: &Query, budget: &'b Budget<'b>) -> Self {
        Self {
            process,
            query: query.clone(),
            budget,
            space: None,
            search: Statistics::default(),
            in_graph: GraphFindings::default(),
        }
    }
}

impl Engine<Move> for ProcessSearch<'_> {
    fn supports(&self, _: Check) -> bool {
        true
    }

    fn advance(&mut self, _: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        let (search, space) = search(
            self.process,
            self.query.stops_at(FindingKey::NoStep),
            self.budget,
        );
        (self.search, self.space) = (search, space.ok());
        if let (Some(space), found, gap) = (&self.space, &mut self.in_graph, self.search.gap) {
            let path = |node| {
                (
                    FindingKey::NoStep,
                    Path {
                        edges: space.way_to(node),
                        loop_start: None,
                    },
                )
            };
            found.paths.extend(space.deadlock.map(path));
            found.answers.insert(
                Check::Deadlock,
                Answer {
                    keys: found.paths.keys().copied().collect(),
                    gap,
                    ..Answer::default()
                },
            );
            if space.sound_graph().is_ok() {
                found.add(space, self.process, &self.query, gap, self.budget);
            }
        }
        self.search.stopped = self.search.stopped.or(self.in_graph.stopped);
        Ok((TurnStatus::FINISHED, self.search.states))
    }

    fn findings(&self) -> Findings {
        Findings {
            answers: self.in_graph.answers.clone(),
            search: Some(self.search.clone()),
            ..Findings::default()
        }
    }

    fn witness(
        &self,
        key: FindingKey,
        budget: &Budget,
    ) -> Result<Option<Witness<Move>>, WitnessError> {
        self.space
            .as_ref()
            .map_or(Ok(None), |space| self.in_graph.witness(space, key, budget))
    }
}

impl<'b> Lts<'b, Move> for Space<'_, 'b> {
    fn into_graph(self) -> Graph<'b> {
        self.graph
    }

    fn graph(&self) -> &Graph<'_> {
        &self.graph
    }

    fn actions(&self) -> Vec<Option<Observed>> {
        self.process().actions().map(observed).collect()
    }

    fn states(&self) -> Option<&StateGraph<'_>> {
        None
    }

    fn steps_along(&self, edges: &[Edge], _: &Budget) -> Result<Vec<Move>, WitnessError> {
        self.moves_along(edges).ok_or(WitnessError::Unconfirmed)
    }

    fn node_after(&self, moves: &[Move]) -> Option<Node> {
        Space::node_after(self, moves)
    }
}
