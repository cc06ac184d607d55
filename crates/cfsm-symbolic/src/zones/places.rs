//! The discrete states of a timed model, from the one interpreter, and how zones move between them.

use ahash::AHashMap;
use cfsm_graph::{Budget, Claim, Stop};
use cfsm_model::{ChannelId, ClockBound, TransitionId};
use cfsm_system::{Attempt, Sign, System};
use index_vec::IndexVec;

use super::tables::Tables;
use super::zone::{Zone, complement};

index_vec::define_index_type! {
    /// A state without its clocks.
    pub(super) struct PlaceId = u32;
}

/// An outcome of a transition, if the clocks allow it.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) transition: TransitionId,
    /// Where it leads, or the sign of the cut or the range error that it is.
    pub(super) target: Result<PlaceId, Sign>,
}

/// One way to spend time in a place.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Stay {
    /// What the clocks meet on arrival.
    pub(super) arrival: Vec<ClockBound>,
    pub(super) lasts: bool,
}

#[derive(Default)]
pub(super) struct Place {
    pub(super) state: Vec<u64>,
    pub(super) exits: Vec<Exit>,
    is_open: bool,
}

pub(super) struct Places<'s> {
    pub(super) system: &'s System<'s>,
    pub(super) tables: &'s Tables,
    pub(super) all: IndexVec<PlaceId, Place>,
    numbers: AHashMap<Vec<u64>, PlaceId>,
    /// A channel that needs more slots, which ends the search.
    pub(super) cramped: Option<ChannelId>,
    pub(super) bytes: usize,
}

impl<'s> Places<'s> {
    pub(super) fn new(system: &'s System<'s>, tables: &'s Tables) -> Self {
        Self {
            system,
            tables,
            all: IndexVec::new(),
            numbers: AHashMap::new(),
            cramped: None,
            bytes: 0,
        }
    }

    pub(super) fn number(&mut self, state: &[u64]) -> PlaceId {
        if let Some(&known) = self.numbers.get(state) {
            return known;
        }
        self.bytes += 256 + 2 * size_of_val(state);
        let place = self.all.push(Place {
            state: state.to_vec(),
            ..Place::default()
        });
        self.numbers.insert(state.to_vec(), place);
        place
    }

    /// What the clocks have to meet for an exit to exist, be it taken, cut or failing.
    pub(super) fn requirements(&self, exit: Exit) -> &'s [ClockBound] {
        &self.tables.enabling[exit.transition]
    }

    /// The conditions, any one of which keeps time from passing because something is urgent.
    pub(super) fn urgencies(&self, place: PlaceId) -> Vec<&'s [ClockBound]> {
        let is_urgent = |exit: &&Exit| {
            self.system.model().transitions[exit.transition]
                .timing
                .is_urgent
        };
        let mut all: Vec<_> = self.all[place]
            .exits
            .iter()
            .filter(is_urgent)
            .map(|&exit| self.requirements(exit))
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Works out a place's exits, unless that is done.
    pub(super) fn open(&mut self, place: PlaceId) {
        if std::mem::replace(&mut self.all[place].is_open, true) {
            return;
        }
        let (system, state, mut exits) = (self.system, self.all[place].state.clone(), Vec::new());
        system.attempt_all(&state, |tried, attempt| {
            let target = match attempt {
                Attempt::Held => return,
                Attempt::Fired(firing) => Ok(self.number(firing.target)),
                Attempt::Cut(channel) => Err(Sign::Overflow(channel)),
                Attempt::Failed(_) => Err(Sign::Range(
                    system.model().transitions[tried.transition].span,
                )),
            };
            exits.push(Exit {
                transition: tried.transition,
                target,
            });
        });
        self.bytes += size_of_val(&*exits);
        self.all[place].exits = exits;
    }

    /// The ways to spend time in a place that some part of an arriving zone has.
    pub(super) fn stays<Z: Zone>(
        &self,
        zone: &Z,
        place: PlaceId,
        budget: &Budget,
    ) -> Result<Vec<Stay>, Stop> {
        let (urgencies, mut claim) = (self.urgencies(place), Claim::new(budget));
        if urgencies.is_empty() {
            return Ok(vec![Stay {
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
        let lasting = calm.into_iter().map(|(_, arrival)| Stay {
            arrival,
            lasts: true,
        });
        Ok(lasting
            .chain([Stay {
                arrival: Vec::new(),
                lasts: false,
            }])
            .collect())
    }

    pub(super) fn deadlines(&self, place: PlaceId) -> impl Iterator<Item = &ClockBound> {
        self.system.deadlines(&self.all[place].state)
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

    /// The zone of one stay in a place, from the zone on arrival.
    pub(super) fn stay<Z: Zone>(
        &self,
        zone: &Z,
        place: PlaceId,
        stay: &Stay,
    ) -> Result<Option<Z>, Stop> {
        let Some(mut zone) = zone.clone().within(&stay.arrival)? else {
            return Ok(None);
        };
        if stay.lasts {
            zone.delay()?;
        }
        zone.within(self.deadlines(place))
    }
}
