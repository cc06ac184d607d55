//! One state of a run, and the steps on offer there. It widens its own queues.
//!
//! Invariant: no step of the present state is cut for want of slots, only by the bound. So the
//! steps, and their numbers, do not depend on how far the queues have been widened.

use cfsm_model::{ChannelId, Model, TransitionId};

use crate::repack::Unpacked;
use crate::{
    Attempt, Clocks, Defect, FindingKey, Moment, Scratch, Snapshot, Step, System, Time, Window,
};

/// A state of a model, with every property watched.
#[derive(Debug)]
pub struct Cursor<'m> {
    system: System<'m>,
    state: Vec<u64>,
    /// The state that the last step left.
    before: Vec<u64>,
    /// The transition of each step on offer.
    offers: Vec<TransitionId>,
    /// Where each of them leads, one state after another.
    targets: Vec<u64>,
    has_range_error: bool,
    scratch: Scratch,
    /// If the model has any, as they were just after the last step.
    clocks: Option<Clocks>,
    /// The time until which the run has waited since.
    waited: Option<Time>,
    /// With clocks, the times of each offer.
    timed_offers: Vec<TimedOffer>,
}

/// A step may be on offer twice: as early and as late as it can be.
#[derive(Debug)]
struct TimedOffer {
    /// Its number among the steps that the clocks have no say in.
    firing: usize,
    window: Window,
    time: Time,
}

/// A state that a cursor can go back to.
#[derive(Debug)]
pub struct Bookmark(Unpacked, Option<Clocks>);

impl<'m> Cursor<'m> {
    /// At the initial state, with a value for each free parameter.
    pub fn new(model: &'m Model, bound: u32, values: Vec<Time>) -> Self {
        let system = System::new(model, bound, &Vec::from_iter(model.properties.indices()));
        let mut cursor = Self {
            state: system.initial(),
            before: system.initial(),
            system,
            offers: Vec::new(),
            targets: Vec::new(),
            has_range_error: false,
            scratch: Scratch::default(),
            clocks: model.is_timed().then(|| Clocks::start(model, values)),
            waited: None,
            timed_offers: Vec::new(),
        };
        cursor.look();
        cursor
    }

    /// The system, as it is packed now.
    pub fn system(&self) -> &System<'m> {
        &self.system
    }

    /// The packed state.
    pub fn packed(&self) -> &[u64] {
        &self.state
    }

    /// The transition of each step on offer.
    pub fn offers(&self) -> &[TransitionId] {
        &self.offers
    }

    /// The time of the last step. `None` without clocks.
    pub fn time(&self) -> Option<&Time> {
        self.clocks.as_ref().map(|clocks| &clocks.now)
    }

    /// The state, to come back to.
    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.system.unpack_whole(&self.state), self.clocks.clone())
    }

    /// Goes back to a state of its own run.
    pub fn restore(&mut self, Bookmark((snapshot, monitors), clocks): &Bookmark) {
        self.state = self.system.pack(snapshot, monitors);
        self.before.clone_from(&self.state);
        self.clocks.clone_from(clocks);
        self.look();
    }

    /// Takes a step on offer, at `time` or else at the time on offer.
    pub fn take(&mut self, mut offer: usize, time: Option<&Time>) {
        if let (Some(clocks), Some(timed)) = (&mut self.clocks, self.timed_offers.get(offer)) {
            let resets = &self.system.model.transitions[self.offers[offer]]
                .timing
                .resets;
            *clocks = clocks.at(time.unwrap_or(&timed.time).clone(), resets);
            offer = timed.firing;
        }
        let words = self.state.len();
        std::mem::swap(&mut self.state, &mut self.before);
        self.state
            .copy_from_slice(&self.targets[offer * words..][..words]);
        self.look();
    }

    /// Lets time pass. Returns false if it cannot get that far.
    pub fn wait_until(&mut self, end: &Time) -> bool {
        let can_wait = self
            .clocks
            .as_ref()
            .is_some_and(|it| self.system.stay(&self.state, it).contains(end));
        self.waited = can_wait.then(|| end.clone());
        can_wait
    }

    fn look(&mut self) {
        while let Some(narrow) = self.gather() {
            let states = [&self.state, &self.before].map(|state| self.system.unpack_whole(state));
            self.system
                .widen(|channel| if channel == narrow { u32::MAX } else { 0 });
            [self.state, self.before] =
                states.map(|(snapshot, monitors)| self.system.pack(&snapshot, &monitors));
        }
        let Some(clocks) = &self.clocks else { return };
        let stay = self.system.stay(&self.state, clocks);
        self.waited = None;
        self.timed_offers.clear();
        for (firing, transition) in std::mem::take(&mut self.offers).into_iter().enumerate() {
            let Some(window) = self.system.window(transition, &stay, clocks) else {
                continue;
            };
            let earliest = window.earliest();
            let latest = window.latest().filter(|last| *last > earliest);
            for time in [earliest].into_iter().chain(latest) {
                self.offers.push(transition);
                self.timed_offers.push(TimedOffer {
                    firing,
                    window: window.clone(),
                    time,
                });
            }
        }
    }

    /// Lists the steps, or returns a channel that needs more slots first.
    fn gather(&mut self) -> Option<ChannelId> {
        self.offers.clear();
        self.targets.clear();
        self.has_range_error = false;
        let (system, mut narrow) = (&self.system, None);
        system.attempt_all_in(&self.state, &mut self.scratch, |_, attempt| match attempt {
            Attempt::Fired(firing) => {
                self.offers.push(firing.transition);
                self.targets.extend_from_slice(firing.target);
            }
            Attempt::Cut(channel) if system.needs_wider_slots(channel) => narrow = Some(channel),
            Attempt::Failed(_) => self.has_range_error = true,
            Attempt::Cut(_) | Attempt::Held => {}
        });
        narrow
    }

    /// The clocks once the run has waited or, with no step on offer, waited as long as it can.
    pub fn clocks(&self) -> Option<Clocks> {
        let clocks = self.clocks.as_ref()?;
        let last = || {
            self.offers
                .is_empty()
                .then(|| self.system.stay(&self.state, clocks).latest())?
        };
        Some(
            clocks.at(
                self.waited
                    .clone()
                    .or_else(last)
                    .unwrap_or(clocks.now.clone()),
                &[],
            ),
        )
    }

    /// The state in the model's own terms.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            clocks: self.clocks().map(Box::new),
            ..self.system.unpack(&self.state)
        }
    }

    /// The steps on offer whose numbers are `wanted`. With a `time`, just those that can be taken then.
    pub fn steps(&self, wanted: impl Fn(usize) -> bool, time: Option<&Time>) -> Vec<(usize, Step)> {
        let timed = |offer: usize| self.timed_offers.get(offer);
        let is_in_time = |offer| {
            timed(offer)
                .zip(time)
                .is_none_or(|(it, time)| it.window.contains(time))
        };
        let mut offers = (0..self.offers.len())
            .filter(|&offer| wanted(offer) && is_in_time(offer))
            .peekable();
        let (mut steps, mut count) = (Vec::new(), 0);
        self.system.attempt_all(&self.state, |_, attempt| {
            let Attempt::Fired(firing) = attempt else {
                return;
            };
            while let Some(offer) =
                offers.next_if(|&offer| timed(offer).map_or(offer, |it| it.firing) == count)
            {
                let moment = timed(offer).zip(self.time()).map(|(it, now)| {
                    let time = time.unwrap_or(&it.time).clone();
                    Box::new(Moment {
                        delay: &time - now,
                        time,
                    })
                });
                steps.push((
                    offer,
                    Step {
                        moment,
                        ..self.system.describe(&self.state, &firing)
                    },
                ));
            }
            count += 1;
        });
        steps
    }

    /// What is wrong here, cuts included, but for a timelock, which takes a search.
    pub fn defects(&self) -> Vec<Defect> {
        match self.clocks() {
            Some(clocks) => self
                .system
                .timed_defects(&self.state, &self.before, &clocks),
            None => self.system.defects(&self.state, &self.before),
        }
    }

    /// The deadlocks and unspecified receptions that the state before had already.
    pub fn earlier_standstills(&self) -> Vec<Defect> {
        let is_known = self.clocks.is_none() && self.before != self.state;
        if is_known {
            self.system.standstills(&self.before)
        } else {
            Vec::new()
        }
    }

    /// Whether the state has a range error or breaks a property. This is cheap.
    pub fn is_faulty(&self) -> bool {
        let is_broken = |&id| {
            self.system
                .property_key(&self.state, id)
                .is_some_and(FindingKey::is_defect)
        };
        self.has_range_error
            && self
                .defects()
                .iter()
                .any(|it| matches!(it, Defect::Range { .. }))
            || self.system.properties.iter().any(is_broken)
    }
}
