//! Follows the path to a suspected key exactly, and keeps the parameter values for which it is real.

use std::collections::BTreeMap;

use cfsm_graph::Stop;
use cfsm_model::{Check, ClockBound, TransitionId};
use cfsm_system::{FindingKey, Moment, Query, Step, Time};

use super::graph::{ZoneGraph, ZoneId};
use super::schedule::{Leg, schedule};
use super::values::{ParameterSet, sample};
use super::zone::Zone;

/// The most witnesses of one check, when no parameter is free.
const MOST_WITNESSES: usize = 10;

/// What is known of one check.
#[derive(Default)]
pub(super) struct Candidates {
    pub(super) witnesses: Vec<TimedRun>,
    /// The values for which one of the keys really shows.
    pub(super) certain: ParameterSet,
    /// Further values for which one may, in this round.
    pub(super) suspected: Vec<Vec<ClockBound>>,
}

pub(super) struct Refinement<'q> {
    pub(super) query: &'q Query,
    pub(super) candidates_of: BTreeMap<Check, Candidates>,
}

impl Refinement<'_> {
    pub(super) fn must_stop(&self) -> bool {
        let mut witnesses = self.candidates_of.values().flat_map(|it| &it.witnesses);
        witnesses.any(|witness| self.query.stops_at(witness.key))
    }

    /// Looks into a key that shows where the clocks of a node meet `condition`.
    pub(super) fn suspect<Z: Zone>(
        &mut self,
        search: &ZoneGraph<Z>,
        node: ZoneId,
        key: FindingKey,
        condition: &[ClockBound],
    ) -> Result<(), Stop> {
        // A range error clouds every other verdict, so it is always looked into.
        let check = key.check();
        if check != Check::Range && !self.query.checks.contains(&check) {
            return Ok(());
        }
        search.budget.poll()?;
        let candidates = self.candidates_of.entry(check).or_default();
        let room = if search.locations.system.model().free.is_empty() {
            MOST_WITNESSES
        } else {
            1
        };
        let is_news = candidates.witnesses.len() < room
            && candidates.witnesses.iter().all(|it| it.key != key);
        let Some(zone) = search.nodes[node].zone.clone().within(condition)? else {
            return Ok(());
        };
        let suspected = zone.parameters()?;
        if !is_news && candidates.certain.covers(&suspected, search.budget)? {
            return Ok(());
        }
        let back = |&node: &ZoneId| Some(search.nodes[node].parent?.0);
        let mut path: Vec<_> = std::iter::successors(Some(node), back).collect();
        path.reverse();
        if let Some(zone) = follow(search, &path, condition)? {
            let values = zone.parameters()?;
            if is_news {
                candidates
                    .witnesses
                    .extend(witness(search, &path, key, condition, &values));
            }
            candidates.certain.add(values, search.budget)?;
        }
        if !candidates.certain.covers(&suspected, search.budget)?
            && !candidates.suspected.contains(&suspected)
        {
            candidates.suspected.push(suspected);
        }
        Ok(())
    }
}

/// The values that really meet `condition` at the end of a path.
fn follow<Z: Zone>(
    search: &ZoneGraph<Z>,
    path: &[ZoneId],
    condition: &[ClockBound],
) -> Result<Option<Z>, Stop> {
    let mut zone = search.origin.clone();
    for node in path.iter().map(|&node| &search.nodes[node]) {
        search.budget.spend(4 * Z::COST)?;
        let arrival = match node.parent {
            Some((_, transition)) => search.locations.step(&zone, transition)?,
            None => Some(zone),
        };
        match arrival
            .map(|zone| search.locations.stay(&zone, node.location, &node.stay))
            .transpose()?
            .flatten()
        {
            Some(next) => zone = next,
            None => return Ok(None),
        }
        zone.tidy()?;
    }
    zone.within(condition)
}

fn witness<Z>(
    search: &ZoneGraph<Z>,
    path: &[ZoneId],
    key: FindingKey,
    condition: &[ClockBound],
    values: &[ClockBound],
) -> Option<TimedRun> {
    let (locations, system) = (&search.locations, search.locations.system);
    let nodes: Vec<_> = path.iter().map(|&node| &search.nodes[node]).collect();
    let transitions: Vec<TransitionId> = nodes
        .iter()
        .filter_map(|node| Some(node.parent?.1))
        .collect();
    let legs = nodes.iter().enumerate().map(|(at, node)| {
        let departure = transitions
            .get(at)
            .map_or(condition, |&next| &locations.tables.enabling[next]);
        Leg {
            stay: &node.stay,
            departure: locations
                .deadlines(node.location)
                .chain(departure)
                .copied()
                .collect(),
            resets: transitions
                .get(at)
                .map_or(&[], |&next| &system.model().transitions[next].timing.resets),
        }
    });
    let parameters = sample(values, system.model().free.len())?;
    let mut times = schedule(legs, system.model().clocks.len(), &parameters)?;
    let steps = nodes
        .windows(2)
        .zip(&transitions)
        .map(|(ends, &transition)| {
            system.step_between(
                [ends[0], ends[1]].map(|node| &locations.all[node.location].state[..]),
                |step| step.transition == transition,
            )
        });
    let (end, mut steps, mut last) = (
        times.pop()?,
        steps.collect::<Option<Vec<_>>>()?,
        Time::default(),
    );
    for (step, time) in steps.iter_mut().zip(times) {
        let delay = &time - std::mem::replace(&mut last, time.clone());
        step.moment = Some(Box::new(Moment { time, delay }));
    }
    Some(TimedRun {
        key,
        parameters,
        steps,
        end,
    })
}

/// A run to a key.
#[derive(Clone, Debug)]
pub struct TimedRun {
    /// What shows at its end.
    pub key: FindingKey,
    /// The value of each free parameter.
    pub parameters: Vec<Time>,
    /// Each step, with its moment.
    pub steps: Vec<Step>,
    /// The time at which the key shows.
    pub end: Time,
}
