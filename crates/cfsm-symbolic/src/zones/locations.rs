//! The discrete states of a timed model, from the one interpreter, and how zones move between them.

use ahash::AHashMap;
use cfsm_graph::{Budget, Claim, Stop};
use cfsm_model::{ChannelId, ClockBound, TransitionId};
use cfsm_system::{Attempt, FindingKey, System};
use index_vec::IndexVec;

use super::tables::ClockTables;
use super::zone::{Zone, complement};

index_vec::define_index_type! {
    /// A state without its clocks.
    pub(super) struct LocationId = u32;
}

/// An outcome of a transition, if the clocks allow it.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) transition: TransitionId,
    /// Where it leads, or the key of the cut or the range error that it is.
    pub(super) target: Result<LocationId, FindingKey>,
}

/// One way to spend time in a location.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Delay {
    /// What the clocks meet on arrival.
    pub(super) arrival: Vec<ClockBound>,
    pub(super) lasts: bool,
}

#[derive(Default)]
pub(super) struct Location {
    pub(super) state: Vec<u64>,
    pub(super) exits: Vec<Exit>,
    is_open: bool,
}

pub(super) struct Locations<'s> {
    pub(super) system: &'s System<'s>,
    pub(super) tables: &'s ClockTables,
    pub(super) all: IndexVec<LocationId, Location>,
    numbers: AHashMap<Vec<u64>, LocationId>,
    /// A channel that needs more slots, which ends the search.
    pub(super) narrow_channel: Option<ChannelId>,
    pub(super) bytes: usize,
}

impl<'s> Locations<'s> {
    pub(super) fn new(system: &'s System<'s>, tables: &'s ClockTables) -> Self {
        Self {
            system,
            tables,
            all: IndexVec::new(),
            numbers: AHashMap::new(),
            narrow_channel: None,
            bytes: 0,
        }
    }

    pub(super) fn number(&mut self, state: &[u64]) -> LocationId {
        if let Some(&known) = self.numbers.get(state) {
            return known;
        }
        self.bytes += 256 + 2 * size_of_val(state);
        let location = self.all.push(Location {
            state: state.to_vec(),
            ..Location::default()
        });
        self.numbers.insert(state.to_vec(), location);
        location
    }

    /// What the clocks have to meet for an exit to exist, be it taken, cut or failing.
    pub(super) fn requirements(&self, exit: Exit) -> &'s [ClockBound] {
        &self.tables.enabling[exit.transition]
    }

    /// The conditions, any one of which keeps time from passing because something is urgent.
    pub(super) fn urgencies(&self, location: LocationId) -> Vec<&'s [ClockBound]> {
        let is_urgent = |exit: &&Exit| {
            self.system.model().transitions[exit.transition]
                .timing
                .is_urgent
        };
        let mut all: Vec<_> = self.all[location]
            .exits
            .iter()
            .filter(is_urgent)
            .map(|&exit| self.requirements(exit))
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Works out a location's exits, unless that is done.
    pub(super) fn open(&mut self, location: LocationId) {
        if std::mem::replace(&mut self.all[location].is_open, true) {
            return;
        }
        let (system, state, mut exits) =
            (self.system, self.all[location].state.clone(), Vec::new());
        system.attempt_all(&state, |tried, attempt| {
            let target = match attempt {
                Attempt::Held => return,
                Attempt::Fired(firing) => Ok(self.number(firing.target)),
                Attempt::Cut(channel) => Err(FindingKey::Overflow(channel)),
                Attempt::Failed(_) => Err(FindingKey::Range(
                    system.model().transitions[tried.transition].span,
                )),
            };
            exits.push(Exit {
                transition: tried.transition,
                target,
            });
        });
        self.bytes += size_of_val(&*exits);
        self.all[location].exits = exits;
    }

    /// The ways to spend time in a location that some part of an arriving zone has.
    pub(super) fn stays<Z: Zone>(
        &self,
        zone: &Z,
        location: LocationId,
        budget: &Budget,
    ) -> Result<Vec<Delay>, Stop> {
        let (urgencies, mut claim) = (self.urgencies(location), Claim::new(budget));
        if urgencies.is_empty() {
            return Ok(vec![Delay {
                arrival: Vec::new(),
                lasts: true,
            }]);
        }
        let mut calm = vec![(zone.clone(), Vec::new())];
        for urgency in urgencies {
            for (zone, arrival) in std::mem::take(&mut calm) {
                budget.poll()?;
                claim.set(2 * calm.len() * (zone.bytes() + size_of_val(&*arrival)))?;
                for piece in complement(urgency) {
                    calm.extend(
                        zone.clone()
                            .within(&piece)?
                            .map(|zone| (zone, [&arrival[..], &piece].concat())),
                    );
                }
            }
        }
        let lasting = calm.into_iter().map(|(_, arrival)| Delay {
            arrival,
            lasts: true,
        });
        Ok(lasting
            .chain([Delay {
                arrival: Vec::new(),
                lasts: false,
            }])
            .collect())
    }

    pub(super) fn deadlines(&self, location: LocationId) -> impl Iterator<Item = &ClockBound> {
        self.system.deadlines(&self.all[location].state)
    }

    /// The zone just after a transition.
    pub(super) fn step<Z: Zone>(
        &self,
        zone: &Z,
        transition: TransitionId,
    ) -> Result<Option<Z>, Stop> {
        let Some(mut zone) = zone.clone().within(&self.tables.enabling[transition])? else {
            return Ok(None);
        };
        self.system.model().transitions[transition]
            .timing
            .resets
            .iter()
            .try_for_each(|&clock| zone.reset(clock))?;
        self.tables.idle[transition]
            .iter()
            .try_for_each(|&clock| zone.forget(clock))?;
        Ok(Some(zone))
    }

    /// The values from which a transition, if it is enabled, leads into a zone.
    pub(super) fn origins<Z: Zone>(
        &self,
        mut zone: Z,
        transition: TransitionId,
    ) -> Result<Option<Z>, Stop> {
        let idle = &self.tables.idle[transition];
        idle.iter().try_for_each(|&clock| zone.forget(clock))?;
        for &clock in self.system.model().transitions[transition]
            .timing
            .resets
            .iter()
            .filter(|clock| !idle.contains(clock))
        {
            let Some(at_zero) = zone.within(&[
                ClockBound::ordered(Some(clock), None),
                ClockBound::ordered(None, Some(clock)),
            ])?
            else {
                return Ok(None);
            };
            zone = at_zero;
            zone.forget(clock)?;
        }
        Ok(Some(zone))
    }

    /// The zone of one stay in a location, from the zone on arrival.
    pub(super) fn stay<Z: Zone>(
        &self,
        zone: &Z,
        location: LocationId,
        stay: &Delay,
    ) -> Result<Option<Z>, Stop> {
        let Some(mut zone) = zone.clone().within(&stay.arrival)? else {
            return Ok(None);
        };
        if stay.lasts {
            zone.delay()?;
        }
        zone.within(self.deadlines(location))
    }
}
