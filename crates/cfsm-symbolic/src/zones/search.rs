//! Breadth-first search over pairs of a location and a zone. One that another includes is dropped.
//!
//! Zones are enlarged as they are stored, so what they show is only suspected until `refinement` has
//! followed the same path exactly. What they do not show never happens.

use cfsm_graph::{Budget, Claim, Stop};
use cfsm_model::{Check, ClockBound, Monitor, PropertyId, TransitionId};
use cfsm_system::{Coverage, FindingKey, Observations, Query, Rank};
use index_vec::IndexVec;

use super::graph::{ZoneGraph, ZoneId, ZoneNode};
use super::locations::{LocationId, Locations};
use super::refinement::Refinement;
use super::timelock;
use super::zone::{Zone, complement};

impl<'s, Z: Zone> ZoneGraph<'s, Z> {
    pub(super) fn new(
        locations: Locations<'s>,
        origin: Z,
        query: &'s Query,
        round: u32,
        budget: &'s Budget<'s>,
    ) -> Self {
        let observations = Observations::new(locations.system.model());
        Self {
            locations,
            nodes: IndexVec::new(),
            largest: IndexVec::new(),
            origin,
            observations,
            transitions: 0,
            budget,
            query,
            round,
            claim: Claim::new(budget),
            zone_bytes: 0,
        }
    }

    pub(super) fn run(&mut self, refinement: &mut Refinement) -> Result<(), Stop> {
        let initial = self.locations.number(&self.locations.system.initial());
        self.arrive(initial, &self.origin.clone(), None)?;
        let mut next = ZoneId::new(0);
        while next < self.nodes.len() && self.locations.narrow_channel.is_none() {
            self.budget.check(self.nodes.len() as u64)?;
            self.claim.set(
                self.locations.bytes
                    + self.zone_bytes
                    + 2 * self.nodes.len() * size_of::<ZoneNode<Z>>(),
            )?;
            if self.nodes.len() as u64 > self.query.max_states.min(u64::from(u32::MAX) / 2) {
                return Err(Stop::States);
            } else if !self.nodes[next].is_superseded {
                self.examine(next, refinement)?;
                self.expand(next, refinement)?;
            }
            if refinement.must_stop() {
                return Err(Stop::FailFast);
            }
            next += 1;
        }
        match self.query.checks.contains(&Check::Timelock)
            && self.locations.narrow_channel.is_none()
        {
            true => timelock::find(self, refinement),
            false => Ok(()),
        }
    }

    fn expand(&mut self, id: ZoneId, refinement: &mut Refinement) -> Result<(), Stop> {
        let system = self.locations.system;
        for exit in self.locations.all[self.nodes[id].location].exits.clone() {
            self.budget.spend(4 * Z::COST)?;
            let (zone, requirements) = (&self.nodes[id].zone, self.locations.requirements(exit));
            match exit.target {
                Ok(target) if let Some(zone) = self.locations.step(zone, exit.transition)? => {
                    self.transitions += 1;
                    self.observations.cover(exit.transition, Coverage::Fired);
                    for send in &system.model().transitions[exit.transition].sends {
                        let peak = &mut self.observations.peaks[send.channel];
                        *peak = system
                            .length(&self.locations.all[target].state, send.channel)
                            .max(*peak);
                    }
                    self.arrive(target, &zone, Some((id, exit.transition)))?;
                }
                Err(key) if zone.clone().within(requirements)?.is_some() => {
                    self.observations.cover(exit.transition, Coverage::Able);
                    self.observations.note(key, Rank(id.raw().into()));
                    match key {
                        FindingKey::Overflow(channel) if system.needs_wider_slots(channel) => {
                            self.locations.narrow_channel = Some(channel)
                        }
                        _ => refinement.suspect(self, id, key, requirements)?,
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn arrive(
        &mut self,
        location: LocationId,
        zone: &Z,
        parent: Option<(ZoneId, TransitionId)>,
    ) -> Result<(), Stop> {
        self.locations.open(location);
        self.largest.resize(self.locations.all.len(), Vec::new());
        let (system, depth) = (
            self.locations.system,
            parent.map_or(0, |(parent, _)| self.nodes[parent].depth + 1),
        );
        let is_broken = |location: LocationId, order| {
            system.monitor(&self.locations.all[location].state, order) == Monitor::BROKEN
        };
        let is_fresh = |&order: &PropertyId| {
            is_broken(location, order)
                && parent.is_none_or(|(node, _)| !is_broken(self.nodes[node].location, order))
        };
        let breaks = Vec::from_iter(system.properties().iter().copied().filter(is_fresh));
        'stays: for stay in self.locations.stays(zone, location, self.budget)? {
            self.budget
                .spend((16 + 2 * self.largest[location].len()) * Z::COST)?;
            let Some(mut zone) = self.locations.stay(zone, location, &stay)? else {
                continue;
            };
            for &old in self.largest[location].iter().rev() {
                if self.nodes[old].covers(&zone, &breaks)? {
                    continue 'stays;
                }
            }
            let ceilings = self.locations.tables.ceilings(
                system,
                &self.locations.all[location].state,
                self.round > 0,
            );
            zone.coarsen(&ceilings, || {
                let path = std::iter::successors(parent, |&(node, _)| self.nodes[node].parent)
                    .map(|(node, _)| &self.nodes[node]);
                let mut visits = path.filter(|node| node.location == location && node.stay == stay);
                visits
                    .next()
                    .filter(|_| visits.nth(1 << self.round.min(20) >> 1).is_some())
                    .map(|node| node.zone.clone())
            })?;
            let floors = ceilings
                .iter_enumerated()
                .filter(|(_, it)| **it != [-1; 2])
                .map(|(clock, _)| ClockBound::ordered(None, Some(clock)));
            let floors: Vec<_> = floors.collect();
            let Some(mut zone) = zone.within(
                self.locations
                    .deadlines(location)
                    .chain(&floors)
                    .chain(&system.model().assumption),
            )?
            else {
                continue;
            };
            zone.tidy()?;
            self.zone_bytes += zone.bytes() + size_of_val(&*stay.arrival);
            let new = ZoneNode {
                location,
                zone,
                stay,
                parent,
                depth,
                is_superseded: false,
                breaks: breaks.clone(),
            };
            let mut kept = Vec::new();
            for &old in &self.largest[location] {
                match new.covers(&self.nodes[old].zone, &self.nodes[old].breaks)? {
                    true => self.nodes[old].is_superseded = self.nodes[old].depth == depth,
                    false => kept.push(old),
                }
            }
            kept.push(self.nodes.push(new));
            self.largest[location] = kept;
        }
        Ok(())
    }

    fn examine(&mut self, id: ZoneId, refinement: &mut Refinement) -> Result<(), Stop> {
        let (system, node) = (self.locations.system, &self.nodes[id]);
        let state = &self.locations.all[node.location].state;
        for &property in system.properties() {
            let premises = system.true_premises(state, property);
            self.observations
                .premises
                .extend(premises.map(|number| (property, number)));
            let was_broken = system.monitor(state, property) == Monitor::BROKEN
                && !node.breaks.contains(&property);
            if let Some(key) = system.property_key(state, property).filter(|_| !was_broken) {
                self.observations.note(key, Rank(id.raw().into()));
                refinement.suspect(self, id, key, &[])?;
            }
        }
        if !self.query.seeks_frozen() {
            return Ok(());
        }
        // The zone is split by which transitions it is too late for.
        let model = system.model();
        let mut cases = vec![(node.zone.clone(), Vec::new(), Vec::new())];
        for &transition in model
            .machines
            .iter_enumerated()
            .flat_map(|(at, machine)| &machine.states[system.control(state, at)].outgoing)
        {
            let prospect = &self.locations.tables.prospects[transition];
            for (zone, bounds, late) in if prospect.is_empty() {
                Vec::new()
            } else {
                std::mem::take(&mut cases)
            } {
                self.budget.poll()?;
                for (piece, is_late) in complement(prospect)
                    .map(|piece| (piece, true))
                    .chain([(prospect.clone(), false)])
                {
                    let late = late
                        .iter()
                        .copied()
                        .chain(is_late.then_some(transition))
                        .collect();
                    cases.extend(
                        zone.clone()
                            .within(&piece)?
                            .map(|zone| (zone, [&bounds[..], &piece].concat(), late)),
                    );
                }
            }
        }
        for (_, bounds, late) in cases {
            self.budget.poll()?;
            for defect in
                system.standstills_without(state, &|transition| late.contains(&transition))
            {
                system
                    .keys(state, &defect)
                    .into_iter()
                    .try_for_each(|key| refinement.suspect(self, id, key, &bounds))?;
            }
        }
        Ok(())
    }
}
