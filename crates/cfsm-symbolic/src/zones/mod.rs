//! Searches a model with clocks in dense time, with fixed or free parameters.
//!
//! One search serves both: only the kind of zone differs. It runs in rounds, and a later round,
//! with finer zones, is needed only if a suspected sign was neither confirmed nor ruled out.

mod divergence;
mod evidence;
mod matrix;
mod places;
mod polyhedron;
mod schedule;
mod search;
mod simplex;
mod tables;
mod timelock;
mod values;
mod zone;

use std::collections::BTreeMap;

use cfsm_explore::Findings;
use cfsm_graph::{Budget, Stop};
use cfsm_model::{ClockBound, Model, PropertyId};
use cfsm_system::{Sign, Step, System, Time};

use evidence::Evidence;
use matrix::Matrix;
use places::Places;
use polyhedron::Polyhedron;
use search::Search;
use tables::Tables;
use zone::Zone;

pub use divergence::timelock_at;
pub use values::Values;

/// After this round, a group that has a witness is not refined just to find all its values.
const LAST_ROUND_FOR_VALUES: u32 = 3;

/// What a timed search is for.
#[derive(Clone, Copy)]
pub struct Quest<'a> {
    /// The bound on unlimited channels.
    pub bound: u32,
    /// The properties to watch.
    pub properties: &'a [PropertyId],
    /// Whether to look for frozen machines.
    pub seeks_frozen: bool,
    /// Sorts the signs of interest into numbered groups, each of which gets one answer.
    pub group: &'a dyn Fn(Sign) -> Option<usize>,
    /// The search ends at a witness of a sign that this accepts.
    pub stops_at: Option<&'a (dyn Fn(Sign) -> bool + Sync)>,
}

/// A run to a sign.
#[derive(Clone, Debug)]
pub struct Witness {
    /// What shows at its end.
    pub sign: Sign,
    /// The value of each free parameter.
    pub parameters: Vec<Time>,
    /// Each step, with its moment.
    pub steps: Vec<Step>,
    /// The time at which the sign shows.
    pub end: Time,
}

/// What was found of one group of signs.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Runs to different signs, shortest first.
    pub witnesses: Vec<Witness>,
    /// The values of the free parameters for which one of the signs shows.
    pub values: Values,
    /// Whether none shows for any other values.
    pub is_exact: bool,
}

/// What a timed search found. The figures are those of its last round.
#[derive(Debug)]
pub struct Timed {
    /// Why it ended early, if it did.
    pub stopped: Option<Stop>,
    /// The number of zones at each depth.
    pub levels: Vec<u64>,
    /// The steps from them.
    pub transitions: u64,
    /// The transitions that fired, the peaks, and the signs of cuts and range errors.
    pub findings: Findings,
    /// By group. A group that is missing was never even suspected.
    pub answers: BTreeMap<usize, Answer>,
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
pub fn explore_timed(model: &Model, quest: Quest, budget: &Budget) -> Result<Timed, Unsearchable> {
    match model.free.is_empty() {
        true => rounds::<Matrix>(model, quest, budget),
        false => rounds::<Polyhedron>(model, quest, budget),
    }
}

fn origin<Z: Zone>(system: &System, tables: &Tables) -> Result<Z, Unsearchable> {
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

fn rounds<Z: Zone>(model: &Model, quest: Quest, budget: &Budget) -> Result<Timed, Unsearchable> {
    let (mut system, tables) = (
        System::new(model, quest.bound, quest.properties),
        Tables::new(model),
    );
    let (mut evidence, mut round) = (
        Evidence {
            quest,
            dossiers: BTreeMap::new(),
        },
        0,
    );
    loop {
        let mut search = Search::<Z>::new(
            Places::new(&system, &tables),
            origin(&system, &tables)?,
            quest,
            round,
            budget,
        );
        let stopped = search.run(&mut evidence).err();
        let answers: BTreeMap<_, _> = (evidence.dossiers.iter_mut())
            .map(|(&group, dossier)| {
                let is_cleared = std::mem::take(&mut dossier.suspected)
                    .iter()
                    .all(|it| dossier.certain.covers(it, budget) == Ok(true));
                (
                    group,
                    Answer {
                        witnesses: dossier.witnesses.clone(),
                        values: dossier.certain.clone(),
                        is_exact: is_cleared && stopped.is_none(),
                    },
                )
            })
            .collect();
        if let Some(channel) = search.places.cramped.filter(|_| stopped.is_none()) {
            drop(search);
            system.widen_keeping(channel, &mut []);
            continue;
        }
        let is_enough = |answer: &Answer| {
            answer.is_exact || !answer.witnesses.is_empty() && round >= LAST_ROUND_FOR_VALUES
        };
        if stopped.is_some() || answers.values().all(is_enough) {
            let levels = search
                .nodes
                .raw
                .chunk_by(|a, b| a.depth == b.depth)
                .map(|level| level.len() as u64)
                .collect();
            return Ok(Timed {
                stopped,
                levels,
                transitions: search.transitions,
                findings: search.findings,
                answers,
            });
        }
        round += 1;
    }
}
