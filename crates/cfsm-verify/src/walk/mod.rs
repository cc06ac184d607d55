//! One run of a model, with a cursor that moves along it.
//!
//! A run is kept as the choices that made it, and a random choice is not kept at all: it follows
//! from the seed and the step's number. States are found again from a bounded set of landmarks, so
//! a random run of any length takes the same memory.

mod walker;

use std::collections::BTreeMap;
use std::ops::Range;

use cfsm_model::{MachineId, Model, StateId, TransitionId};
use cfsm_system::{Clocks, Defect, Run, Snapshot, Starved, Step, Time};
use index_vec::{IndexVec, index_vec};

use walker::Walker;

/// The landmarks take about this many words at most, counting some for the upkeep of each.
const LANDMARK_WORDS: usize = 1 << 17;
const UPKEEP_WORDS: usize = 16;
/// A random run is searched for standstills once in this many steps. They last, so none is missed.
const STANDSTILL_STRIDE: usize = 1024;

/// One of so many `offers`, for step `at` of a run. It is SplitMix64, which is the same on every
/// system and can start at any step.
pub(crate) fn random_choice(seed: u64, at: usize, offers: usize) -> usize {
    let count = (at as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut bits = seed.wrapping_add(count);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((u128::from(bits ^ bits >> 31) * offers as u128) >> 64) as usize
}

/// The choices that make a run.
#[derive(Clone, Debug, Default)]
pub struct Route {
    length: usize,
    /// By the number of steps before each. The others are random.
    chosen: BTreeMap<usize, usize>,
    /// Likewise the times that are not those on offer.
    times: BTreeMap<usize, Time>,
    /// How long the run waits after its last step.
    end: Option<Time>,
}

/// A run, and a place in it. Every property of the model is watched.
#[derive(Debug)]
pub struct Walk<'m> {
    walker: Walker<'m>,
    bound: u32,
    seed: u64,
    route: Route,
    at: usize,
    /// Packed states, by their place: some of the multiples of `spacing`.
    landmarks: BTreeMap<usize, (Vec<u64>, Option<Clocks>)>,
    spacing: usize,
    /// The first place, on the way to the cursor or beyond it, that each transition leads to.
    first_fired: IndexVec<TransitionId, usize>,
}

impl<'m> Walk<'m> {
    /// A run of no steps. `seed` decides its random ones.
    pub fn new(model: &'m Model, bound: u32, seed: u64) -> Self {
        Self::with_values(model, bound, seed, Vec::new())
    }

    /// The same, with a value for each free parameter.
    pub fn with_values(model: &'m Model, bound: u32, seed: u64, values: Vec<Time>) -> Self {
        Self {
            walker: Walker::new(model, bound, values),
            bound,
            seed,
            route: Route::default(),
            at: 0,
            landmarks: BTreeMap::new(),
            spacing: 16,
            first_fired: index_vec![usize::MAX; model.transitions.len()],
        }
    }

    /// The model.
    pub fn model(&self) -> &'m Model {
        self.walker.system.model()
    }

    /// No step is offered that would put more messages than this in an unlimited channel.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The number of steps before the cursor.
    pub fn at(&self) -> usize {
        self.at
    }

    /// The number of steps in the run.
    pub fn length(&self) -> usize {
        self.route.length
    }

    /// The run, to come back to with [`Walk::resume`].
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// The state at the cursor.
    pub fn snapshot(&self) -> Snapshot {
        let clocks = self.walker.clocks_at(self.end()).map(Box::new);
        Snapshot {
            clocks,
            ..self.walker.system.unpack(&self.walker.state)
        }
    }

    fn end(&self) -> Option<&Time> {
        self.route
            .end
            .as_ref()
            .filter(|_| self.at == self.route.length)
    }

    /// The time of the step before the cursor. `None` without clocks.
    pub fn time(&self) -> Option<&Time> {
        self.walker.clocks.as_ref().map(|clocks| &clocks.now)
    }

    /// Ends the run at the cursor, after waiting. Returns false if time cannot get that far.
    pub fn wait_until(&mut self, end: Time) -> bool {
        let walker = &self.walker;
        let can_wait = walker
            .clocks
            .as_ref()
            .is_some_and(|it| walker.system.stay(&walker.state, it).contains(&end));
        self.cut();
        self.route.end = Some(end).filter(|_| can_wait);
        can_wait
    }

    /// Takes a step of a run, at its time. Returns false when it cannot be taken here.
    pub fn retake(&mut self, step: &Step) -> bool {
        let mut choices = self.choices(|id| id == step.transition).into_iter();
        let choice =
            choices.find(|(_, it)| (&it.received, &it.sent) == (&step.received, &step.sent));
        choice.is_some_and(|(choice, _)| match &step.moment {
            Some(moment) => self.take_at(choice, moment.time.clone()),
            None => self.take(choice),
        })
    }

    /// Whether the clocks allow a step on offer at some time.
    pub fn allows(&self, choice: usize, time: &Time) -> bool {
        self.walker.allows(choice, time)
    }

    /// Replaces the rest of the run by a step at a given time, if the clocks allow that.
    pub fn take_at(&mut self, choice: usize, time: Time) -> bool {
        let is_allowed = self.allows(choice, &time);
        if is_allowed {
            self.cut();
            self.route.times.insert(self.at, time);
        }
        is_allowed && self.take(choice)
    }

    /// What is wrong at the cursor, as far as one state shows it. That includes steps that are cut.
    pub fn defects(&self) -> Vec<Defect> {
        self.walker.defects(self.end())
    }

    /// Takes it on trust that the cursor is at a timelock, should that be too hard to confirm.
    pub(crate) fn expect_timelock(&mut self) {
        self.walker.expects_timelock = true;
    }

    /// The defect at the cursor, given that a party is never served from here.
    pub(crate) fn starvation(&self, starved: Starved) -> Defect {
        self.walker.system.starvation(&self.walker.state, starved)
    }

    /// The transition of each step that can be taken at the cursor.
    pub fn offers(&self) -> &[TransitionId] {
        &self.walker.offers
    }

    /// Those steps whose transitions are `wanted`, each with its number among the offers.
    pub fn choices(&self, wanted: impl Fn(TransitionId) -> bool) -> Vec<(usize, Step)> {
        let mut choices = self.walker.describe(|choice| wanted(self.offers()[choice]));
        for (choice, step) in choices
            .iter_mut()
            .filter(|(choice, _)| Some(*choice) == self.next_choice())
        {
            step.moment = self.walker.moment(*choice, self.route.times.get(&self.at));
        }
        choices
    }

    /// The choice that the run makes at the cursor, unless it ends there.
    pub fn next_choice(&self) -> Option<usize> {
        let chosen = || self.route.chosen.get(&self.at).copied();
        (self.at < self.length()).then(|| chosen().unwrap_or_else(|| self.random_choice()))
    }

    fn random_choice(&self) -> usize {
        random_choice(self.seed, self.at, self.offers().len())
    }

    /// Moves the cursor, to the run's end at most.
    pub fn seek(&mut self, place: usize) {
        let place = place.min(self.length());
        // The last step is always taken, since a broken order is told by the state before it.
        let landmark = self.landmarks.range(..place).next_back();
        let start = landmark.map_or(0, |(&start, _)| start);
        if !(start..=place).contains(&self.at) {
            match landmark {
                Some((_, (state, clocks))) => self.walker.jump(state, clocks.clone()),
                None => {
                    let clocks = self
                        .walker
                        .clocks
                        .take()
                        .map(|it| Clocks::start(self.model(), it.parameters));
                    self.walker.jump(&self.walker.system.initial(), clocks);
                }
            }
            self.at = start;
        }
        while self.at < place
            && let Some(choice) = self.next_choice()
        {
            self.advance(choice);
        }
    }

    fn advance(&mut self, choice: usize) {
        self.at += 1;
        let first = &mut self.first_fired[self.walker.offers[choice]];
        *first = self.at.min(*first);
        let packing = self.walker.packing;
        self.walker
            .take(choice, self.route.times.get(&(self.at - 1)));
        if packing != self.walker.packing {
            self.landmarks.clear();
        }
        if self.at & (self.spacing - 1) == 0 {
            self.landmarks.insert(
                self.at,
                (self.walker.state.clone(), self.walker.clocks.clone()),
            );
            let most = LANDMARK_WORDS / (self.walker.state.len() + UPKEEP_WORDS);
            if self.landmarks.len() > most.max(32) {
                self.spacing *= 2;
                (self.landmarks).retain(|place, _| place.is_multiple_of(self.spacing));
            }
        }
    }

    /// Ends the run at the cursor.
    pub fn cut(&mut self) {
        self.route.end = None;
        if self.at < self.route.length {
            self.route.times.split_off(&self.at);
            self.route.length = self.at;
            self.route.chosen.split_off(&self.at);
            self.landmarks.split_off(&(self.at + 1));
            let later = self.first_fired.iter_mut().filter(|at| **at > self.at);
            later.for_each(|first| *first = usize::MAX);
        }
    }

    /// Takes a step at the cursor. Unless it is the run's own next, it replaces the rest of the run.
    /// Returns false when there is no such step.
    pub fn take(&mut self, choice: usize) -> bool {
        if choice >= self.offers().len() {
            return false;
        }
        if self.next_choice() != Some(choice) {
            self.cut();
            self.route.chosen.insert(self.at, choice);
            self.route.length += 1;
        }
        self.advance(choice);
        true
    }

    /// Replaces the rest of the run by up to `most` random steps, each as likely as any other on
    /// offer. It stops early where nothing is on offer, and in the first state with a defect.
    pub fn roam(&mut self, most: usize) {
        self.cut();
        let end = self.at.saturating_add(most);
        let mut is_over = false;
        while !is_over {
            let sound = self.at;
            let stop = end.min(sound.saturating_add(STANDSTILL_STRIDE));
            while self.at < stop && !self.offers().is_empty() && !is_over {
                self.advance(self.random_choice());
                is_over = self.walker.is_faulty();
            }
            self.route.length = self.at;
            if self.at > sound && self.walker.has_standstill() {
                self.seek(sound + 1);
                while !self.walker.has_standstill() {
                    self.seek(self.at + 1);
                }
                return self.cut();
            }
            is_over |= self.at == end || self.offers().is_empty();
        }
    }

    /// Goes back to `fork`, and on from there by an earlier route that is the same up to it.
    pub fn resume(&mut self, route: Route, fork: usize) {
        self.seek(fork);
        self.cut();
        self.route = route;
    }

    /// Some of the run's steps, numbered from 0. The cursor stays.
    pub fn steps(&mut self, range: Range<usize>) -> Vec<Step> {
        let (cursor, mut steps) = (self.at, Vec::new());
        self.seek(range.start);
        while self.at < range.end
            && let Some(choice) = self.next_choice()
        {
            let described = self.walker.describe(|offer| offer == choice);
            let moment = || self.walker.moment(choice, self.route.times.get(&self.at));
            steps.extend(described.into_iter().map(|(_, step)| Step {
                moment: moment(),
                ..step
            }));
            self.advance(choice);
        }
        self.seek(cursor);
        steps
    }

    /// The run up to the cursor, or its last `most` steps.
    pub fn run(&mut self, most: usize) -> Run {
        Run {
            steps: self.steps(self.at.saturating_sub(most)..self.at),
            end: self.snapshot(),
        }
    }

    /// For each machine, whether it has been in each of its states on the way to the cursor.
    pub fn visited(&self) -> IndexVec<MachineId, IndexVec<StateId, bool>> {
        let model = self.model();
        let mut visited: IndexVec<MachineId, IndexVec<StateId, bool>> = (model.machines.iter())
            .map(|it| it.states.indices().map(|id| id == it.initial).collect())
            .collect();
        for (transition, &first) in model.transitions.iter().zip(&self.first_fired) {
            visited[transition.machine][transition.to] |= first <= self.at;
        }
        visited
    }
}
