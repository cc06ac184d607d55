//! Follows the path to a suspected sign exactly, and keeps the parameter values for which it is real.

use std::collections::BTreeMap;

use cfsm_graph::Stop;
use cfsm_model::{ClockBound, TransitionId};
use cfsm_system::{Moment, Sign, Time};

use super::schedule::{Leg, schedule};
use super::search::{NodeId, Search};
use super::values::{Values, sample};
use super::zone::Zone;
use super::{Quest, Witness};

/// The most witnesses of one group, when no parameter is free.
const MOST_WITNESSES: usize = 10;

/// What is known of one group of signs.
#[derive(Default)]
pub(super) struct Dossier {
    pub(super) witnesses: Vec<Witness>,
    /// The values for which one of the signs really shows.
    pub(super) certain: Values,
    /// Further values for which one may, in this round.
    pub(super) suspected: Vec<Vec<ClockBound>>,
}

pub(super) struct Evidence<'q> {
    pub(super) quest: Quest<'q>,
    pub(super) dossiers: BTreeMap<usize, Dossier>,
}

impl Evidence<'_> {
    pub(super) fn has_witness(&self, is_wanted: Option<&(dyn Fn(Sign) -> bool + Sync)>) -> bool {
        let mut witnesses = self.dossiers.values().flat_map(|it| &it.witnesses);
        is_wanted.is_some_and(|is_wanted| witnesses.any(|witness| is_wanted(witness.sign)))
    }

    /// Looks into a sign that shows where the clocks of a node meet `condition`.
    pub(super) fn suspect<Z: Zone>(
        &mut self,
        search: &Search<Z>,
        node: NodeId,
        sign: Sign,
        condition: &[ClockBound],
    ) -> Result<(), Stop> {
        let Some(group) = (self.quest.group)(sign) else {
            return Ok(());
        };
        search.budget.poll()?;
        let dossier = self.dossiers.entry(group).or_default();
        let room = if search.places.system.model().free.is_empty() {
            MOST_WITNESSES
        } else {
            1
        };
        let is_news =
            dossier.witnesses.len() < room && dossier.witnesses.iter().all(|it| it.sign != sign);
        let Some(zone) = search.nodes[node].zone.clone().within(condition)? else {
            return Ok(());
        };
        let suspected = zone.parameters()?;
        if !is_news && dossier.certain.covers(&suspected, search.budget)? {
            return Ok(());
        }
        let back = |&node: &NodeId| Some(search.nodes[node].parent?.0);
        let mut path: Vec<_> = std::iter::successors(Some(node), back).collect();
        path.reverse();
        if let Some(zone) = follow(search, &path, condition)? {
            let values = zone.parameters()?;
            if is_news {
                dossier
                    .witnesses
                    .extend(witness(search, &path, sign, condition, &values));
            }
            dossier.certain.add(values, search.budget)?;
        }
        if !dossier.certain.covers(&suspected, search.budget)?
            && !dossier.suspected.contains(&suspected)
        {
            dossier.suspected.push(suspected);
        }
        Ok(())
    }
}

/// The values that really meet `condition` at the end of a path.
fn follow<Z: Zone>(
    search: &Search<Z>,
    path: &[NodeId],
    condition: &[ClockBound],
) -> Result<Option<Z>, Stop> {
    let mut zone = search.origin.clone();
    for node in path.iter().map(|&node| &search.nodes[node]) {
        search.budget.spend(4 * Z::COST)?;
        let arrival = match node.parent {
            Some((_, transition)) => search.places.step(&zone, transition)?,
            None => Some(zone),
        };
        match arrival
            .map(|zone| search.places.stay(&zone, node.place, &node.stay))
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
    search: &Search<Z>,
    path: &[NodeId],
    sign: Sign,
    condition: &[ClockBound],
    values: &[ClockBound],
) -> Option<Witness> {
    let (places, system) = (&search.places, search.places.system);
    let nodes: Vec<_> = path.iter().map(|&node| &search.nodes[node]).collect();
    let transitions: Vec<TransitionId> = nodes
        .iter()
        .filter_map(|node| Some(node.parent?.1))
        .collect();
    let legs = nodes.iter().enumerate().map(|(at, node)| {
        let departure = transitions
            .get(at)
            .map_or(condition, |&next| &places.tables.enabling[next]);
        Leg {
            stay: &node.stay,
            departure: places
                .deadlines(node.place)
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
                [ends[0], ends[1]].map(|node| &places.all[node.place].state[..]),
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
    Some(Witness {
        sign,
        parameters,
        steps,
        end,
    })
}
