//! The region graph of a model with clocks, after Alur and Dill, and the answers read off it.
//!
//! One more clock counts whole units of time and starts again. Time can go on for ever exactly
//! where a cycle can be reached on which that clock starts again.

use std::collections::{BTreeSet, HashMap};

use cfsm_model::{ClockBound, PropertyKind, Transition, TransitionId};
use cfsm_verify::{Check, Snapshot};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::graph::closure;
use super::{Semantics, World};

/// Above every constant that a clock is compared with.
const CEILING: i64 = 5;

/// For each clock, its whole part and the rank of its fraction, where 0 is no fraction at all.
/// The last is the clock that counts units.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Region(Vec<(i64, usize)>);

impl Region {
    fn meets(&self, bounds: &[ClockBound]) -> bool {
        let in_halves = |clock: cfsm_model::ClockId| {
            let (whole, rank) = self.0[clock.index()];
            2 * whole + i64::from(rank > 0)
        };
        bounds.iter().all(|bound| {
            let [plus, minus] = [bound.plus, bound.minus].map(|it| it.map_or(0, in_halves));
            plus - minus + i64::from(bound.is_strict) <= 2 * bound.limit.constant
        })
    }

    /// Numbers the ranks without gaps.
    fn tidy(mut self) -> Self {
        let ranks: BTreeSet<_> = self.0.iter().map(|&(_, rank)| rank).chain([0]).collect();
        for (_, rank) in &mut self.0 {
            *rank = ranks.range(..*rank).count();
        }
        self
    }

    /// The next region in time, and whether a unit of time ends there.
    fn later(&self) -> (Self, bool) {
        let mut next = self.clone();
        let mut running: Vec<_> = next.0.iter_mut().filter(|it| it.0 < CEILING).collect();
        let ranks = Vec::from_iter(running.iter().map(|it| it.1));
        for (whole, rank) in &mut running {
            if ranks.contains(&0) {
                *rank += 1;
            } else if ranks.iter().max() == Some(rank) {
                (*whole, *rank) = (*whole + 1, 0);
            }
        }
        let units = std::mem::take(&mut next.0.last_mut().unwrap().0);
        (next.tidy(), units > 0)
    }

    fn after(&self, transition: &Transition) -> Self {
        let mut next = self.clone();
        for clock in &transition.timing.resets {
            next.0[clock.index()] = (0, 0);
        }
        next.tidy()
    }
}

/// What a region graph shows.
pub(crate) struct Regions {
    violated: BTreeSet<Check>,
}

impl Semantics<'_> {
    /// Whether the clocks let a transition exist.
    fn is_timely(self, id: TransitionId, region: &Region) -> bool {
        let transition = &self.model.transitions[id];
        let target = &self.model.machines[transition.machine].states[transition.to];
        region.meets(&transition.timing.guard) && region.after(transition).meets(&target.deadline)
    }

    /// Whether no delay that its machine's own deadline allows makes a transition timely.
    fn is_late(self, id: TransitionId, region: &Region) -> bool {
        let transition = &self.model.transitions[id];
        let source = &self.model.machines[transition.machine].states[transition.from];
        let mut seen = Vec::new();
        let mut region = region.clone();
        while region.meets(&source.deadline) && !seen.contains(&region) {
            if self.is_timely(id, &region) {
                return false;
            }
            seen.push(region.clone());
            region = region.later().0;
        }
        true
    }

    /// The checks that one state and region violate by themselves.
    fn violations(self, state: &Snapshot, region: &Region) -> Vec<Check> {
        let machines = state.states.iter_enumerated();
        let leaving = machines.flat_map(|(machine, &local)| self.leaving(machine, local));
        let late = leaving.filter(|&(id, _)| self.is_late(id, region));
        let moves = self.moves(state).without(late.map(|(id, _)| id).collect());
        let diagnosis = self.diagnose(state, &moves);
        let mut found = vec![
            (Check::Deadlock, !diagnosis.deadlocked.is_empty()),
            (
                Check::UnspecifiedReception,
                !diagnosis.unreceived.is_empty(),
            ),
            (
                Check::Overflow,
                moves.cuts.iter().any(|it| self.is_timely(it.0, region)),
            ),
            (
                Check::Range,
                moves.errors.iter().any(|it| self.is_timely(it.0, region)),
            ),
        ];
        for (id, property) in self.model.properties.iter_enumerated() {
            if let PropertyKind::Invariant(claim) = &property.kind {
                found.push((
                    Check::Property(id),
                    claim.holds(&World::of(state)) == Ok(false),
                ));
            }
        }
        found
            .into_iter()
            .filter_map(|(check, is_found)| is_found.then_some(check))
            .collect()
    }
}

impl Regions {
    /// `None` when there are more than `limit` pairs of a state and a region.
    pub(crate) fn explore(semantics: Semantics, limit: usize) -> Option<Self> {
        let model = semantics.model;
        let start = (
            semantics.initial(),
            Region(vec![(0, 0); model.clocks.len() + 1]),
        );
        let mut graph = DiGraph::new();
        let mut numbers = HashMap::from([(start.clone(), graph.add_node(start))]);
        let (mut violated, mut escapes, mut at) = (BTreeSet::new(), Vec::new(), NodeIndex::new(0));
        while let Some((state, region)) = graph.node_weight(at).cloned() {
            let (moves, found) = (
                semantics.moves(&state),
                semantics.violations(&state, &region),
            );
            // Beyond a cut or a range error, time may go on.
            escapes.extend(
                (found.contains(&Check::Overflow) || found.contains(&Check::Range)).then_some(at),
            );
            violated.extend(found);

            let is_timely = |id| semantics.is_timely(id, &region);
            let is_urgent = moves
                .able()
                .any(|id| model.transitions[id].timing.is_urgent && is_timely(id));
            let (later, ends_unit) = region.later();
            let mut locals = model.machines.iter().zip(&state.states);
            let may_wait =
                !is_urgent && locals.all(|(it, &local)| later.meets(&it.states[local].deadline));
            let steps = moves
                .steps
                .into_iter()
                .filter(|(step, _)| is_timely(step.transition));
            let steps = steps.map(|(step, target)| {
                (
                    (target, region.after(&model.transitions[step.transition])),
                    false,
                )
            });
            for (next, ends_unit) in steps.chain(may_wait.then_some(((state, later), ends_unit))) {
                let target = *numbers
                    .entry(next)
                    .or_insert_with_key(|next| graph.add_node(next.clone()));
                graph.add_edge(at, target, ends_unit);
            }
            at = NodeIndex::new(at.index() + 1);
            if graph.node_count() > limit {
                return None;
            }
        }

        let mut component = vec![0; graph.node_count()];
        for (number, members) in kosaraju_scc(&graph).iter().enumerate() {
            members
                .iter()
                .for_each(|node| component[node.index()] = number);
        }
        let on_cycles = graph.raw_edges().iter().filter(|edge| {
            edge.weight && component[edge.source().index()] == component[edge.target().index()]
        });
        escapes.extend(on_cycles.map(|edge| edge.source()));
        let diverging = closure(escapes, |node| {
            graph.neighbors_directed(node, petgraph::Incoming).collect()
        });
        violated.extend((diverging.len() < graph.node_count()).then_some(Check::Timelock));
        Some(Self { violated })
    }

    /// The name of the verdict of a check that says what must not happen.
    pub(crate) fn answer(&self, check: Check) -> &'static str {
        let causes = [
            (check, "violated"),
            (Check::Range, "unknown"),
            (Check::Overflow, "bounded"),
        ];
        let cause = causes
            .iter()
            .find(|(cause, _)| self.violated.contains(cause));
        cause.map_or("proved", |&(_, verdict)| verdict)
    }
}
