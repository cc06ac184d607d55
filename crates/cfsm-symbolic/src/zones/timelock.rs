//! The states from which no run lets time go on for ever.
//!
//! Such a state is in a *trap*: a set that no step and no delay leaves. There are two kinds. In one,
//! time cannot pass at all. In the other it passes only under a strict deadline, on a clock that is
//! never reset again. Every timelock leads into one of them, as the terminal components of the
//! region graph show.

use std::collections::{BTreeSet, VecDeque};

use cfsm_graph::{Claim, Stop};
use cfsm_model::{ClockBound, ClockId};
use cfsm_system::Sign;
use index_vec::{IndexVec, index_vec};

use super::evidence::Evidence;
use super::places::{Exit, PlaceId};
use super::search::Search;
use super::zone::{Zone, remainder};

/// A set of states, as zones for each place.
type States<Z> = IndexVec<PlaceId, Vec<Z>>;

pub(super) fn find<Z: Zone>(search: &Search<Z>, evidence: &mut Evidence) -> Result<(), Stop> {
    let places = || search.largest.indices();
    let mut locked: States<Z> = places()
        .map(|place| search.halted(place))
        .collect::<Result<_, _>>()?;
    search.suspect_all(&search.trap(locked.clone(), None, false)?, evidence)?;

    let strict_clocks = |place| {
        let deadlines = search.places.deadlines(place);
        deadlines.filter_map(|deadline| deadline.plus.filter(|_| deadline.is_strict))
    };
    let clocks: BTreeSet<ClockId> = places().flat_map(strict_clocks).collect();
    for &clock in &clocks {
        let all = places().map(|place| search.reached(place)).collect();
        for (place, never_reset) in search.trap(all, Some(clock), true)?.into_iter_enumerated() {
            if strict_clocks(place).any(|other| other == clock) {
                locked[place].extend(never_reset);
            }
        }
    }
    match clocks.is_empty() {
        true => Ok(()),
        false => search.suspect_all(&search.trap(locked, None, true)?, evidence),
    }
}

impl<Z: Zone> Search<'_, Z> {
    fn reached(&self, place: PlaceId) -> Vec<Z> {
        let nodes = self.largest[place].iter();
        nodes.map(|&node| self.nodes[node].zone.clone()).collect()
    }

    fn urgencies(&self, place: PlaceId) -> Vec<Vec<ClockBound>> {
        self.places
            .urgencies(place)
            .into_iter()
            .map(<[_]>::to_vec)
            .collect()
    }

    /// The reached states of a place in which time cannot pass at once.
    fn halted(&self, place: PlaceId) -> Result<Vec<Z>, Stop> {
        let deadlines = self.places.deadlines(place).filter(|it| !it.is_strict);
        let mut halts: Vec<_> = deadlines.map(|it| vec![it.strict().negated()]).collect();
        halts.extend(self.urgencies(place));
        if halts.contains(&Vec::new()) {
            halts = vec![Vec::new()];
        }
        let mut zones = Vec::new();
        for zone in self.reached(place) {
            self.budget.spend(halts.len() * Z::COST)?;
            for halt in &halts {
                zones.extend(zone.clone().within(halt)?);
            }
        }
        Ok(zones)
    }

    /// The largest part of a set that no step leaves, and in which none resets the clock `kept`.
    /// Unless time `may_pass` in the set, delays need no looking at.
    fn trap(
        &self,
        mut locked: States<Z>,
        kept: Option<ClockId>,
        may_pass: bool,
    ) -> Result<States<Z>, Stop> {
        let (places, budget) = (&self.places, self.budget);
        let (mut claim, mut bytes) = (Claim::new(budget), 0);
        let mut entries: IndexVec<PlaceId, Vec<(PlaceId, Exit)>> =
            index_vec![Vec::new(); locked.len()];
        for (place, zones) in locked.iter_mut_enumerated() {
            budget.tick(place.index())?;
            for &exit in &places.all[place].exits {
                let resets = &places.system.model().transitions[exit.transition]
                    .timing
                    .resets;
                match exit.target {
                    _ if zones.is_empty() => break,
                    Ok(target) if kept.is_none_or(|clock| !resets.contains(&clock)) => {
                        entries[target].push((place, exit))
                    }
                    // Beyond a cut or a range error, anything may follow.
                    _ => {
                        *zones = remainder(
                            std::mem::take(zones),
                            [&places.requirements(exit).to_vec()],
                            budget,
                        )?
                    }
                }
            }
            bytes +=
                zones.iter().map(Z::bytes).sum::<usize>() + size_of_val(&*places.all[place].exits);
            claim.set(bytes)?;
        }
        // Places that are wholly free come first, since they settle others most cheaply.
        let (mut waiting, rest): (VecDeque<_>, VecDeque<_>) = locked
            .indices()
            .partition(|&place| locked[place].is_empty());
        waiting.extend(rest);
        while let Some(target) = waiting.pop_front() {
            if may_pass && !locked[target].is_empty() {
                locked[target] =
                    self.without_delays_out(target, std::mem::take(&mut locked[target]))?;
            }
            for &(place, exit) in &entries[target] {
                if locked[place].is_empty() {
                    continue;
                }
                let freed = self.steps_out(&locked[place], exit, &locked[target])?;
                if freed.is_empty() {
                    continue;
                }
                locked[place] = remainder(std::mem::take(&mut locked[place]), &freed, budget)?;
                if locked[place].is_empty() {
                    waiting.push_front(place);
                } else {
                    waiting.push_back(place);
                }
            }
        }
        Ok(locked)
    }

    /// The parts of `sources` from which an exit leads outside `targets`.
    fn steps_out(
        &self,
        sources: &[Z],
        exit: Exit,
        targets: &[Z],
    ) -> Result<Vec<Vec<ClockBound>>, Stop> {
        let (places, requirements) = (&self.places, self.places.requirements(exit));
        self.budget
            .spend((sources.len() + 4 * targets.len()) * Z::COST)?;
        let origins = targets
            .iter()
            .filter_map(|zone| places.origins(zone.clone(), exit.transition).transpose());
        let in_vain: Vec<_> = origins
            .map(|zone| Ok(zone?.bounds()))
            .collect::<Result<_, Stop>>()?;
        let enabled = sources
            .iter()
            .filter_map(|zone| zone.clone().within(requirements).transpose());
        let freed = remainder(enabled.collect::<Result<_, _>>()?, &in_vain, self.budget)?;
        Ok(match in_vain.is_empty() && !freed.is_empty() {
            true => vec![requirements.to_vec()],
            false => freed.iter().map(Z::bounds).collect(),
        })
    }

    /// The part of some zones of a place that no delay leaves.
    fn without_delays_out(&self, place: PlaceId, zones: Vec<Z>) -> Result<Vec<Z>, Stop> {
        let inside: Vec<_> = zones.iter().map(Z::bounds).collect();
        let mut leaving = remainder(self.reached(place), &inside, self.budget)?;
        for zone in &mut leaving {
            zone.rewind()?;
            zone.tidy()?;
        }
        let leaving = remainder(leaving, &self.urgencies(place), self.budget)?;
        remainder(
            zones,
            &Vec::from_iter(leaving.iter().map(Z::bounds)),
            self.budget,
        )
    }

    fn suspect_all(&self, locked: &States<Z>, evidence: &mut Evidence) -> Result<(), Stop> {
        for (id, node) in self.nodes.iter_enumerated() {
            for zone in &locked[node.place] {
                evidence.suspect(self, id, Sign::Timelock, &zone.bounds())?;
            }
        }
        Ok(())
    }
}
