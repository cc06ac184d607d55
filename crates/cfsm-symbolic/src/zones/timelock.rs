//! The states from which time can never pass again.
//!
//! They start as all those in which it cannot pass at once. Any that has a step to a state outside
//! the set is then taken out, until none has.

use std::collections::VecDeque;

use cfsm_graph::{Claim, Stop};
use cfsm_model::ClockBound;
use cfsm_system::Sign;
use index_vec::{IndexVec, index_vec};

use super::evidence::Evidence;
use super::places::{Exit, PlaceId};
use super::search::Search;
use super::zone::{Zone, remainder};

fn halted<Z: Zone>(search: &Search<Z>, place: PlaceId) -> Result<Vec<Z>, Stop> {
    let deadlines = search.places.deadlines(place).filter(|it| !it.is_strict);
    let mut halts: Vec<_> = deadlines
        .map(|&it| {
            vec![
                ClockBound {
                    is_strict: true,
                    ..it
                }
                .negated(),
            ]
        })
        .collect();
    halts.extend(
        search
            .places
            .urgencies(place)
            .into_iter()
            .map(<[_]>::to_vec),
    );
    if halts.contains(&Vec::new()) {
        halts = vec![Vec::new()];
    }
    let zones = search.largest[place]
        .iter()
        .map(|&node| &search.nodes[node].zone);
    zones
        .flat_map(|zone| {
            halts
                .iter()
                .filter_map(|halt| zone.clone().within(halt).transpose())
        })
        .collect()
}

pub(super) fn find<Z: Zone>(search: &Search<Z>, evidence: &mut Evidence) -> Result<(), Stop> {
    let (places, mut claim, mut bytes) = (&search.places, Claim::new(search.budget), 0);
    let mut locked: IndexVec<PlaceId, Vec<Z>> = IndexVec::new();
    let mut entries: IndexVec<PlaceId, Vec<(PlaceId, Exit)>> =
        index_vec![Vec::new(); search.largest.len()];
    for place in search.largest.indices() {
        search.budget.tick(place.index())?;
        let mut zones = halted(search, place)?;
        for &exit in &places.all[place].exits {
            match exit.target {
                _ if zones.is_empty() => break,
                Ok(target) => entries[target].push((place, exit)),
                // Beyond a cut or a range error, anything may follow.
                Err(_) => zones = remainder(zones, [&places.requirements(exit).to_vec()])?,
            }
        }
        bytes += zones.iter().map(Z::bytes).sum::<usize>() + size_of_val(&*places.all[place].exits);
        claim.set(bytes)?;
        locked.push(zones);
    }

    // Places that are wholly free come first, since they settle others most cheaply.
    let (mut waiting, rest): (VecDeque<_>, VecDeque<_>) = locked
        .indices()
        .partition(|&place| locked[place].is_empty());
    waiting.extend(rest);
    while let Some(target) = waiting.pop_front() {
        for &(place, exit) in &entries[target] {
            if locked[place].is_empty() {
                continue;
            }
            search.budget.poll()?;
            let origins = locked[target]
                .iter()
                .filter_map(|zone| places.origins(zone.clone(), exit.transition).transpose());
            let in_vain: Vec<_> = origins
                .map(|zone| Ok(zone?.bounds()))
                .collect::<Result<_, Stop>>()?;
            let enabled = locked[place]
                .iter()
                .filter_map(|zone| zone.clone().within(places.requirements(exit)).transpose());
            let freed = remainder(enabled.collect::<Result<_, _>>()?, &in_vain)?;
            if freed.is_empty() {
                continue;
            }
            let freed: Vec<_> = if in_vain.is_empty() {
                vec![places.requirements(exit).to_vec()]
            } else {
                freed.iter().map(Z::bounds).collect()
            };
            locked[place] = remainder(std::mem::take(&mut locked[place]), &freed)?;
            if locked[place].is_empty() {
                waiting.push_front(place)
            } else {
                waiting.push_back(place)
            }
        }
    }
    for (id, node) in search.nodes.iter_enumerated() {
        locked[node.place]
            .iter()
            .try_for_each(|zone| evidence.suspect(search, id, Sign::Timelock, &zone.bounds()))?;
    }
    Ok(())
}
