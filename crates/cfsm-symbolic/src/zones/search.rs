//! Breadth-first search over pairs of a place and a zone. One that another includes is dropped.
//!
//! Zones are enlarged as they are stored, so what they show is only suspected until `evidence` has
//! followed the same path exactly. What they do not show never happens.

use cfsm_explore::{Coverage, Findings, Rank};
use cfsm_graph::{Budget, Claim, Stop};
use cfsm_model::{ClockBound, Monitor, PropertyId, TransitionId};
use cfsm_system::Sign;
use index_vec::IndexVec;

use super::evidence::Evidence;
use super::places::{PlaceId, Places, Stay};
use super::zone::{Zone, complement};
use super::{Quest, timelock};

index_vec::define_index_type! {
    /// A place with a zone. The initial ones come first.
    pub(super) struct NodeId = u32;
}

pub(super) struct Node<Z> {
    pub(super) place: PlaceId,
    pub(super) zone: Z,
    pub(super) stay: Stay,
    pub(super) parent: Option<(NodeId, TransitionId)>,
    pub(super) depth: u64,
    /// Whether a node that is no deeper has taken its place.
    is_superseded: bool,
    /// The `order` properties that the step to it broke.
    breaks: Vec<PropertyId>,
}

impl<Z: Zone> Node<Z> {
    /// A node whose order was broken earlier is not examined for that, so it cannot stand for one
    /// that has just broken it.
    fn covers(&self, zone: &Z, breaks: &[PropertyId]) -> Result<bool, Stop> {
        Ok(breaks.iter().all(|order| self.breaks.contains(order)) && self.zone.includes(zone)?)
    }
}

pub(super) struct Search<'s, Z> {
    pub(super) places: Places<'s>,
    pub(super) nodes: IndexVec<NodeId, Node<Z>>,
    /// For each place, the nodes that no other includes.
    pub(super) largest: IndexVec<PlaceId, Vec<NodeId>>,
    pub(super) origin: Z,
    pub(super) findings: Findings,
    pub(super) transitions: u64,
    pub(super) budget: &'s Budget<'s>,
    quest: Quest<'s>,
    /// From 0. Zones are enlarged less in each later round.
    round: u32,
    claim: Claim<'s>,
    zone_bytes: usize,
}

impl<'s, Z: Zone> Search<'s, Z> {
    pub(super) fn new(
        places: Places<'s>,
        origin: Z,
        quest: Quest<'s>,
        round: u32,
        budget: &'s Budget<'s>,
    ) -> Self {
        let findings = Findings::new(places.system.model());
        Self {
            places,
            nodes: IndexVec::new(),
            largest: IndexVec::new(),
            origin,
            findings,
            transitions: 0,
            budget,
            quest,
            round,
            claim: Claim::new(budget),
            zone_bytes: 0,
        }
    }

    pub(super) fn run(&mut self, evidence: &mut Evidence) -> Result<(), Stop> {
        let initial = self.places.number(&self.places.system.initial());
        self.arrive(initial, &self.origin.clone(), None)?;
        let mut next = NodeId::new(0);
        while next < self.nodes.len() && self.places.cramped.is_none() {
            self.budget.check(self.nodes.len() as u64)?;
            self.claim.set(
                self.places.bytes + self.zone_bytes + 2 * self.nodes.len() * size_of::<Node<Z>>(),
            )?;
            if self.nodes.len() as u64 > self.budget.max_states().min(u64::from(u32::MAX) / 2) {
                return Err(Stop::States);
            } else if !self.nodes[next].is_superseded {
                self.examine(next, evidence)?;
                self.expand(next, evidence)?;
            }
            if evidence.has_witness(self.quest.stops_at) {
                return Err(Stop::FailFast);
            }
            next += 1;
        }
        match (self.quest.group)(Sign::Timelock).is_some() && self.places.cramped.is_none() {
            true => timelock::find(self, evidence),
            false => Ok(()),
        }
    }

    fn expand(&mut self, id: NodeId, evidence: &mut Evidence) -> Result<(), Stop> {
        let system = self.places.system;
        for exit in self.places.all[self.nodes[id].place].exits.clone() {
            self.budget.spend(4 * Z::COST)?;
            let (zone, requirements) = (&self.nodes[id].zone, self.places.requirements(exit));
            match exit.target {
                Ok(target) if let Some(zone) = self.places.step(zone, exit.transition)? => {
                    self.transitions += 1;
                    self.findings.cover(exit.transition, Coverage::Fired);
                    for send in &system.model().transitions[exit.transition].sends {
                        let peak = &mut self.findings.peaks[send.channel];
                        *peak = system
                            .length(&self.places.all[target].state, send.channel)
                            .max(*peak);
                    }
                    self.arrive(target, &zone, Some((id, exit.transition)))?;
                }
                Err(sign) if zone.clone().within(requirements)?.is_some() => {
                    self.findings.cover(exit.transition, Coverage::Able);
                    self.findings.note(sign, Rank(id.raw().into()));
                    match sign {
                        Sign::Overflow(channel) if system.is_cramped(channel) => {
                            self.places.cramped = Some(channel)
                        }
                        _ => evidence.suspect(self, id, sign, requirements)?,
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn arrive(
        &mut self,
        place: PlaceId,
        zone: &Z,
        parent: Option<(NodeId, TransitionId)>,
    ) -> Result<(), Stop> {
        self.places.open(place);
        self.largest.resize(self.places.all.len(), Vec::new());
        let (system, depth) = (
            self.places.system,
            parent.map_or(0, |(parent, _)| self.nodes[parent].depth + 1),
        );
        let is_broken = |place: PlaceId, order| {
            system.monitor(&self.places.all[place].state, order) == Monitor::BROKEN
        };
        let is_fresh = |&order: &PropertyId| {
            is_broken(place, order)
                && parent.is_none_or(|(node, _)| !is_broken(self.nodes[node].place, order))
        };
        let breaks = Vec::from_iter(system.properties().iter().copied().filter(is_fresh));
        'stays: for stay in self.places.stays(zone, place, self.budget)? {
            self.budget
                .spend((16 + 2 * self.largest[place].len()) * Z::COST)?;
            let Some(mut zone) = self.places.stay(zone, place, &stay)? else {
                continue;
            };
            for &old in self.largest[place].iter().rev() {
                if self.nodes[old].covers(&zone, &breaks)? {
                    continue 'stays;
                }
            }
            let ceilings =
                self.places
                    .tables
                    .ceilings(system, &self.places.all[place].state, self.round > 0);
            zone.coarsen(&ceilings, || {
                let path = std::iter::successors(parent, |&(node, _)| self.nodes[node].parent)
                    .map(|(node, _)| &self.nodes[node]);
                let mut visits = path.filter(|node| node.place == place && node.stay == stay);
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
                self.places
                    .deadlines(place)
                    .chain(&floors)
                    .chain(&system.model().assumption),
            )?
            else {
                continue;
            };
            zone.tidy()?;
            self.zone_bytes += zone.bytes() + size_of_val(&*stay.arrival);
            let new = Node {
                place,
                zone,
                stay,
                parent,
                depth,
                is_superseded: false,
                breaks: breaks.clone(),
            };
            let mut kept = Vec::new();
            for &old in &self.largest[place] {
                match new.covers(&self.nodes[old].zone, &self.nodes[old].breaks)? {
                    true => self.nodes[old].is_superseded = self.nodes[old].depth == depth,
                    false => kept.push(old),
                }
            }
            kept.push(self.nodes.push(new));
            self.largest[place] = kept;
        }
        Ok(())
    }

    fn examine(&mut self, id: NodeId, evidence: &mut Evidence) -> Result<(), Stop> {
        let (system, node) = (self.places.system, &self.nodes[id]);
        let state = &self.places.all[node.place].state;
        for &property in system.properties() {
            let premises = system.true_premises(state, property);
            self.findings
                .premises
                .extend(premises.map(|number| (property, number)));
            let was_broken = system.monitor(state, property) == Monitor::BROKEN
                && !node.breaks.contains(&property);
            if let Some(sign) = system
                .property_sign(state, property)
                .filter(|_| !was_broken)
            {
                self.findings.note(sign, Rank(id.raw().into()));
                evidence.suspect(self, id, sign, &[])?;
            }
        }
        if !self.quest.seeks_frozen {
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
            let prospect = &self.places.tables.prospects[transition];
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
                    .signs(state, &defect)
                    .into_iter()
                    .try_for_each(|sign| evidence.suspect(self, id, sign, &bounds))?;
            }
        }
        Ok(())
    }
}
