//! Searches a model with clocks in dense time, with fixed or free parameters.
//!
//! One search serves both: only the kind of zone differs. It runs in rounds, and a later round,
//! with finer zones, is needed only if a suspected key was neither confirmed nor ruled out.

mod dbm;
mod divergence;
mod graph;
mod locations;
mod polyhedron;
mod refinement;
mod schedule;
mod search;
mod simplex;
mod tables;
mod timelock;
mod values;
mod zone;

pub use refinement::TimedRun;
use std::collections::BTreeMap;

use cfsm_graph::{Budget, Stop};
use cfsm_model::{Check, ClockBound, Model};
use cfsm_system::{Observations, Query, System};

use dbm::Dbm;
use graph::ZoneGraph;
use locations::Locations;
use polyhedron::Polyhedron;
use refinement::Refinement;
use tables::ClockTables;
use zone::Zone;

pub use divergence::timelock_at;
pub use values::ParameterSet;

/// After this round, a check that has a witness is not refined just to find all its values.
const LAST_ROUND_FOR_VALUES: u32 = 3;

/// What was found of one check.
#[derive(Clone, Debug, Default)]
pub struct TimedAnswer {
    /// Runs to different keys, shortest first.
    pub witnesses: Vec<TimedRun>,
    /// The values of the free parameters for which one of the keys shows.
    pub values: ParameterSet,
    /// Whether none shows for any other values.
    pub is_exact: bool,
}

/// What a timed search found. The figures are those of its last round.
#[derive(Debug)]
pub struct ZoneResult {
    /// Why it ended early, if it did.
    pub stopped: Option<Stop>,
    /// The number of zones at each depth.
    pub levels: Vec<u64>,
    /// The steps from them.
    pub transitions: u64,
    /// The transitions that fired, the peaks, and the keys of cuts and range errors.
    pub observations: Observations,
    /// By check. One that is missing was never even suspected.
    pub answers: BTreeMap<Check, TimedAnswer>,
}

/// Why there is nothing to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsearchable {
    /// No values meet the assumption.
    Contradiction,
    /// This deadline of an initial state may be broken at time 0.
    BrokenAtStart(ClockBound),
    /// The assumption's numbers are too large.
    Numbers,
}

/// Searches a model that has clocks.
pub fn explore_timed(
    model: &Model,
    query: &Query,
    budget: &Budget,
) -> Result<ZoneResult, Unsearchable> {
    match model.free.is_empty() {
        true => rounds::<Dbm>(model, query, budget),
        false => rounds::<Polyhedron>(model, query, budget),
    }
}

fn origin<Z: Zone>(system: &System, tables: &ClockTables) -> Result<Z, Unsearchable> {
    let (model, state) = (system.model(), system.initial());
    let numbers = |_| Unsearchable::Numbers;
    let mut zone = Z::origin(model.clocks.len())
        .within(&model.assumption)
        .map_err(numbers)?
        .ok_or(Unsearchable::Contradiction)?;
    for deadline in system.deadlines(&state) {
        if zone
            .clone()
            .within([&deadline.negated()])
            .map_err(numbers)?
            .is_some()
        {
            return Err(Unsearchable::BrokenAtStart(*deadline));
        }
    }
    for (clock, _) in tables
        .ceilings(system, &state, false)
        .iter_enumerated()
        .filter(|(_, it)| **it == [-1; 2])
    {
        zone.forget(clock).map_err(numbers)?;
    }
    Ok(zone)
}

fn rounds<Z: Zone>(
    model: &Model,
    query: &Query,
    budget: &Budget,
) -> Result<ZoneResult, Unsearchable> {
    let (mut system, tables) = (query.system(model), ClockTables::new(model));
    let (mut refinement, mut round) = (
        Refinement {
            query,
            candidates_of: BTreeMap::new(),
        },
        0,
    );
    loop {
        let mut search = ZoneGraph::<Z>::new(
            Locations::new(&system, &tables),
            origin(&system, &tables)?,
            query,
            round,
            budget,
        );
        let stopped = search.run(&mut refinement).err();
        let answers: BTreeMap<_, _> = (refinement.candidates_of.iter_mut())
            .map(|(&group, candidates)| {
                let is_cleared = std::mem::take(&mut candidates.suspected)
                    .iter()
                    .all(|it| candidates.certain.covers(it, budget) == Ok(true));
                (
                    group,
                    TimedAnswer {
                        witnesses: candidates.witnesses.clone(),
                        values: candidates.certain.clone(),
                        is_exact: is_cleared && stopped.is_none(),
                    },
                )
            })
            .collect();
        if let Some(channel) = search
            .locations
            .narrow_channel
            .filter(|_| stopped.is_none())
        {
            drop(search);
            system.widen(|other| if other == channel { u32::MAX } else { 0 });
            continue;
        }
        let is_enough = |answer: &TimedAnswer| {
            answer.is_exact || !answer.witnesses.is_empty() && round >= LAST_ROUND_FOR_VALUES
        };
        if stopped.is_some() || answers.values().all(is_enough) {
            let levels = search
                .nodes
                .raw
                .chunk_by(|a, b| a.depth == b.depth)
                .map(|level| level.len() as u64)
                .collect();
            return Ok(ZoneResult {
                stopped,
                levels,
                transitions: search.transitions,
                observations: search.observations,
                answers,
            });
        }
        round += 1;
    }
}
