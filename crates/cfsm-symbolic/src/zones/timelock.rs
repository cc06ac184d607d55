//! The states from which no run lets time go on for ever.
//!
//! Such a state is in a *trap*: a set that no step and no delay leaves. There are two kinds. In one,
//! time cannot pass at all. In the other it passes only under a strict deadline, on a clock that is
//! never reset again. Every timelock leads into one of them, as the terminal components of the
//! region graph show.

use std::collections::{BTreeSet, VecDeque};

use cfsm_graph::{Claim, Stop};
use cfsm_model::{ClockBound, ClockId};
use cfsm_system::FindingKey;
use index_vec::{IndexVec, index_vec};

use super::graph::ZoneGraph;
use super::locations::{Exit, LocationId};
use super::refinement::Refinement;
use super::zone::{Zone, remainder};

/// A set of states, as zones for each location.
type ZoneSets<Z> = IndexVec<LocationId, Vec<Z>>;

pub(super) fn find<Z: Zone>(
    search: &ZoneGraph<Z>,
    refinement: &mut Refinement,
) -> Result<(), Stop> {
    let locations = || search.largest.indices();
    let mut locked: ZoneSets<Z> = locations()
        .map(|location| search.halted(location))
        .collect::<Result<_, _>>()?;
    search.suspect_all(&search.trap(locked.clone(), None, false)?, refinement)?;

    let strict_clocks = |location| {
        let deadlines = search.locations.deadlines(location);
        deadlines.filter_map(|deadline| deadline.plus.filter(|_| deadline.is_strict))
    };
    let clocks: BTreeSet<ClockId> = locations().flat_map(strict_clocks).collect();
    for &clock in &clocks {
        let all = locations()
            .map(|location| search.reached(location))
            .collect();
        for (location, never_reset) in search.trap(all, Some(clock), true)?.into_iter_enumerated() {
            if strict_clocks(location).any(|other| other == clock) {
                locked[location].extend(never_reset);
            }
        }
    }
    match clocks.is_empty() {
        true => Ok(()),
        false => search.suspect_all(&search.trap(locked, None, true)?, refinement),
    }
}

impl<Z: Zone> ZoneGraph<'_, Z> {
    fn reached(&self, location: LocationId) -> Vec<Z> {
        let nodes = self.largest[location].iter();
        nodes.map(|&node| self.nodes[node].zone.clone()).collect()
    }

    fn urgencies(&self, location: LocationId) -> Vec<Vec<ClockBound>> {
        self.locations
            .urgencies(location)
            .into_iter()
            .map(<[_]>::to_vec)
            .collect()
    }

    /// The reached states of a location in which time cannot pass at once.
    fn halted(&self, location: LocationId) -> Result<Vec<Z>, Stop> {
        let deadlines = self
            .locations
            .deadlines(location)
            .filter(|it| !it.is_strict);
        let mut halts: Vec<_> = deadlines.map(|it| vec![it.strict().negated()]).collect();
        halts.extend(self.urgencies(location));
        if halts.contains(&Vec::new()) {
            halts = vec![Vec::new()];
        }
        let mut zones = Vec::new();
        for zone in self.reached(location) {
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
        mut locked: ZoneSets<Z>,
        kept: Option<ClockId>,
        may_pass: bool,
    ) -> Result<ZoneSets<Z>, Stop> {
        let (locations, budget) = (&self.locations, self.budget);
        let (mut claim, mut bytes) = (Claim::new(budget), 0);
        let mut entries: IndexVec<LocationId, Vec<(LocationId, Exit)>> =
            index_vec![Vec::new(); locked.len()];
        for (location, zones) in locked.iter_mut_enumerated() {
            budget.tick(location.index())?;
            for &exit in &locations.all[location].exits {
                let resets = &locations.system.model().transitions[exit.transition]
                    .timing
                    .resets;
                match exit.target {
                    _ if zones.is_empty() => break,
                    Ok(target) if kept.is_none_or(|clock| !resets.contains(&clock)) => {
                        entries[target].push((location, exit))
                    }
                    // Beyond a cut or a range error, anything may follow.
                    _ => {
                        *zones = remainder(
                            std::mem::take(zones),
                            [&locations.requirements(exit).to_vec()],
                            budget,
                        )?
                    }
                }
            }
            bytes += zones.iter().map(Z::bytes).sum::<usize>()
                + size_of_val(&*locations.all[location].exits);
            claim.set(bytes)?;
        }
        // Locations that are wholly free come first, since they settle others most cheaply.
        let (mut waiting, rest): (VecDeque<_>, VecDeque<_>) = locked
            .indices()
            .partition(|&location| locked[location].is_empty());
        waiting.extend(rest);
        while let Some(target) = waiting.pop_front() {
            if may_pass && !locked[target].is_empty() {
                locked[target] =
                    self.without_delays_out(target, std::mem::take(&mut locked[target]))?;
            }
            for &(location, exit) in &entries[target] {
                if locked[location].is_empty() {
                    continue;
                }
                let freed = self.steps_out(&locked[location], exit, &locked[target])?;
                if freed.is_empty() {
                    continue;
                }
                locked[location] =
                    remainder(std::mem::take(&mut locked[location]), &freed, budget)?;
                if locked[location].is_empty() {
                    waiting.push_front(location);
                } else {
                    waiting.push_back(location);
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
        let (locations, requirements) = (&self.locations, self.locations.requirements(exit));
        self.budget
            .spend((sources.len() + 4 * targets.len()) * Z::COST)?;
        let origins = targets
            .iter()
            .filter_map(|zone| locations.origins(zone.clone(), exit.transition).transpose());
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

    /// The part of some zones of a location that no delay leaves.
    fn without_delays_out(&self, location: LocationId, zones: Vec<Z>) -> Result<Vec<Z>, Stop> {
        let inside: Vec<_> = zones.iter().map(Z::bounds).collect();
        let mut leaving = remainder(self.reached(location), &inside, self.budget)?;
        for zone in &mut leaving {
            zone.rewind()?;
            zone.tidy()?;
        }
        let leaving = remainder(leaving, &self.urgencies(location), self.budget)?;
        remainder(
            zones,
            &Vec::from_iter(leaving.iter().map(Z::bounds)),
            self.budget,
        )
    }

    fn suspect_all(&self, locked: &ZoneSets<Z>, refinement: &mut Refinement) -> Result<(), Stop> {
        for (id, node) in self.nodes.iter_enumerated() {
            for zone in &locked[node.location] {
                refinement.suspect(self, id, FindingKey::Timelock, &zone.bounds())?;
            }
        }
        Ok(())
    }
}
