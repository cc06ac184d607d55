//! One state of a system, and the steps on offer there.
//!
//! Invariant: no step of the present state is cut for want of slots, only by the bound. So the
//! steps, and their numbers, do not depend on how far the queues have been widened.

use cfsm_model::{ChannelId, Model, TransitionId};
use cfsm_symbolic::timelock_at;
use cfsm_system::{Attempt, Clocks, Defect, Moment, Scratch, Sign, Step, System, Time, Window};

#[derive(Debug)]
pub(super) struct Walker<'m> {
    pub(super) system: System<'m>,
    pub(super) state: Vec<u64>,
    /// The state that the last step left.
    before: Vec<u64>,
    /// Counts the changes of packing. States packed before one mean nothing after it.
    pub(super) packing: usize,
    /// The transition of each step on offer.
    pub(super) offers: Vec<TransitionId>,
    /// Where each of them leads, one state after another.
    targets: Vec<u64>,
    has_range_error: bool,
    /// Holds until the next step.
    pub(super) expects_timelock: bool,
    scratch: Scratch,
    /// If the model has any.
    pub(super) clocks: Option<Clocks>,
    /// With clocks, the times of each offer.
    timings: Vec<Timing>,
}

/// A step may be on offer twice: as early and as late as it can be.
#[derive(Debug)]
struct Timing {
    /// Its number among the steps that the clocks have no say in.
    firing: usize,
    window: Window,
    time: Time,
}

impl<'m> Walker<'m> {
    pub(super) fn new(model: &'m Model, bound: u32, values: Vec<Time>) -> Self {
        let system = System::new(model, bound, &Vec::from_iter(model.properties.indices()));
        let initial = system.initial();
        let mut walker = Self {
            system,
            state: Vec::new(),
            before: Vec::new(),
            packing: 0,
            offers: Vec::new(),
            targets: Vec::new(),
            has_range_error: false,
            expects_timelock: false,
            scratch: Scratch::default(),
            clocks: None,
            timings: Vec::new(),
        };
        walker.jump(
            &initial,
            model.is_timed().then(|| Clocks::start(model, values)),
        );
        walker
    }

    pub(super) fn jump(&mut self, state: &[u64], clocks: Option<Clocks>) {
        self.clocks = clocks;
        state.clone_into(&mut self.state);
        state.clone_into(&mut self.before);
        self.look();
    }

    pub(super) fn take(&mut self, mut choice: usize, time: Option<&Time>) {
        let words = self.state.len();
        self.expects_timelock = false;
        if let (Some(clocks), Some(timing)) = (&mut self.clocks, self.timings.get(choice)) {
            let resets = &self.system.model().transitions[self.offers[choice]]
                .timing
                .resets;
            *clocks = clocks.at(time.unwrap_or(&timing.time).clone(), resets);
            choice = timing.firing;
        }
        std::mem::swap(&mut self.state, &mut self.before);
        (self.state).copy_from_slice(&self.targets[choice * words..][..words]);
        self.look();
    }

    fn look(&mut self) {
        while let Some(cramped) = self.gather() {
            let states = &mut [&mut self.state, &mut self.before];
            self.system.widen_keeping(cramped, states);
            self.packing += 1;
        }
        let Some(clocks) = &self.clocks else { return };
        let stay = self.system.stay(&self.state, clocks);
        self.timings.clear();
        for (firing, transition) in std::mem::take(&mut self.offers).into_iter().enumerate() {
            let Some(window) = self.system.window(transition, &stay, clocks) else {
                continue;
            };
            let earliest = window.earliest();
            for time in [earliest.clone()]
                .into_iter()
                .chain(window.latest().filter(|last| *last > earliest))
            {
                self.offers.push(transition);
                self.timings.push(Timing {
                    firing,
                    window: window.clone(),
                    time,
                });
            }
        }
    }

    /// Whether the clocks allow a step on offer at some time.
    pub(super) fn allows(&self, choice: usize, time: &Time) -> bool {
        self.timings
            .get(choice)
            .is_some_and(|timing| timing.window.contains(time))
    }

    /// The clocks once the run has waited until `end` or, with no step on offer, as long as it can.
    pub(super) fn clocks_at(&self, end: Option<&Time>) -> Option<Clocks> {
        let clocks = self.clocks.as_ref()?;
        let last = || {
            self.offers
                .is_empty()
                .then(|| self.system.stay(&self.state, clocks).latest())?
        };
        Some(clocks.at(
            end.cloned().or_else(last).unwrap_or(clocks.now.clone()),
            &[],
        ))
    }

    /// A step's moment, if it is taken at `time` or else at the time on offer.
    pub(super) fn moment(&self, choice: usize, time: Option<&Time>) -> Option<Box<Moment>> {
        let time = time.unwrap_or(&self.timings.get(choice)?.time).clone();
        Some(Box::new(Moment {
            delay: &time - &self.clocks.as_ref()?.now,
            time,
        }))
    }

    /// Lists the steps, or returns a channel that needs more slots first.
    fn gather(&mut self) -> Option<ChannelId> {
        self.offers.clear();
        self.targets.clear();
        self.has_range_error = false;
        let (system, mut cramped) = (&self.system, None);
        system.attempt_all_in(&self.state, &mut self.scratch, |_, attempt| match attempt {
            Attempt::Fired(firing) => {
                self.offers.push(firing.transition);
                self.targets.extend_from_slice(firing.target);
            }
            Attempt::Cut(channel) if system.is_cramped(channel) => cramped = Some(channel),
            Attempt::Failed(_) => self.has_range_error = true,
            Attempt::Cut(_) | Attempt::Held => {}
        });
        cramped
    }

    /// The steps on offer whose numbers are `wanted`.
    pub(super) fn describe(&self, wanted: impl Fn(usize) -> bool) -> Vec<(usize, Step)> {
        let firing_of = |choice: usize| {
            self.timings
                .get(choice)
                .map_or(choice, |timing| timing.firing)
        };
        let mut choices = (0..self.offers.len())
            .filter(|&choice| wanted(choice))
            .peekable();
        let (mut steps, mut count) = (Vec::new(), 0);
        self.system.attempt_all(&self.state, |_, attempt| {
            if let Attempt::Fired(firing) = attempt {
                while let Some(choice) = choices.next_if(|&choice| firing_of(choice) == count) {
                    let moment = self.moment(choice, None);
                    steps.push((
                        choice,
                        Step {
                            moment,
                            ..self.system.describe(&self.state, &firing)
                        },
                    ));
                }
                count += 1;
            }
        });
        steps
    }

    pub(super) fn defects(&self, end: Option<&Time>) -> Vec<Defect> {
        match self.clocks_at(end) {
            Some(clocks) => {
                let timelock =
                    timelock_at(&self.system, &self.state, &clocks, self.expects_timelock);
                let others = self
                    .system
                    .timed_defects(&self.state, &self.before, &clocks);
                timelock.into_iter().chain(others).collect()
            }
            None => self.system.defects(&self.state, &self.before),
        }
    }

    /// Whether the state has a range error or breaks a property. This is cheap.
    pub(super) fn is_faulty(&self) -> bool {
        let is_broken = |&property| {
            let sign = self.system.property_sign(&self.state, property);
            !matches!(sign, None | Some(Sign::Met(_)))
        };
        let is_range = |defect: &Defect| matches!(defect, Defect::Range { .. });
        self.has_range_error && self.defects(None).iter().any(is_range)
            || self.system.properties().iter().any(is_broken)
    }

    /// Whether the state has a deadlock, an unspecified reception or a timelock. This is dear.
    pub(super) fn has_standstill(&self) -> bool {
        let is_lasting = |defect: &Defect| {
            matches!(
                defect,
                Defect::Deadlock { .. }
                    | Defect::UnspecifiedReception { .. }
                    | Defect::Timelock { .. }
            )
        };
        match self.clocks {
            Some(_) => self.defects(None).iter().any(is_lasting),
            None => !self.system.standstills(&self.state).is_empty(),
        }
    }
}
