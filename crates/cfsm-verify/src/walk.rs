//! One run of a subject, with a cursor that moves along it.
//!
//! A run is kept as the choices that made it, and a random choice is not kept at all: it follows
//! from the seed and the step's number. States are found again from a bounded set of bookmarks, so
//! a random run of any length takes the same memory.

use std::collections::BTreeMap;
use std::ops::Range;

use cfsm_system::{Defect, Time};

use crate::{Choice, RunOf, Simulator, Subject};

/// The bookmarks take about this many words at most.
const BOOKMARK_WORDS: usize = 1 << 18;
/// A random run is searched for standstills once in this many steps. They last, so none is missed.
const STANDSTILL_STRIDE: usize = 1024;

/// One of so many `offers`, for step `at` of a run. It is SplitMix64, which is the same on every
/// system and can start at any step.
fn random_choice(seed: u64, at: usize, offers: usize) -> usize {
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
    chosen: BTreeMap<usize, Choice>,
    /// How long the run waits after its last step.
    wait: Option<Time>,
}

type Bookmark<'s, S> = <<S as Subject>::Simulator<'s> as Simulator<
    <S as Subject>::Step,
    <S as Subject>::State,
>>::Bookmark;

/// A run, and a place in it.
#[derive(Debug)]
pub struct Walk<'s, S: Subject> {
    subject: &'s S,
    simulator: S::Simulator<'s>,
    bound: u32,
    seed: u64,
    route: Route,
    at: usize,
    /// By their place: the start, and some of the multiples of `spacing`.
    bookmarks: BTreeMap<usize, Bookmark<'s, S>>,
    spacing: usize,
    /// The first place, on the way to the cursor or beyond it, that gets to each part of the text.
    first_visits: Vec<usize>,
}

impl<'s, S: Subject> Walk<'s, S> {
    /// A run of no steps. `seed` decides its random ones.
    pub fn new(subject: &'s S, bound: u32, seed: u64) -> Self {
        Self::with_values(subject, bound, seed, Vec::new())
    }

    /// The same, with a value for each free parameter.
    pub fn with_values(subject: &'s S, bound: u32, seed: u64, values: Vec<Time>) -> Self {
        let simulator = subject.simulator(bound, values);
        let bookmarks = BTreeMap::from([(0, simulator.bookmark().0)]);
        Self {
            subject,
            simulator,
            bound,
            seed,
            route: Route::default(),
            at: 0,
            bookmarks,
            spacing: 16,
            first_visits: Vec::new(),
        }
    }

    /// Makes it a run of no steps again.
    pub(crate) fn restart(&mut self, values: Vec<Time>) {
        if !values.is_empty() || self.route.wait.is_some() {
            *self = Self::with_values(self.subject, self.bound, self.seed, values);
        }
        self.resume(Route::default(), 0);
    }

    /// What is being run.
    pub fn subject(&self) -> &'s S {
        self.subject
    }

    /// The state at the cursor, and the steps on offer there.
    pub fn simulator(&self) -> &S::Simulator<'s> {
        &self.simulator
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
    pub fn state(&self) -> S::State {
        self.simulator.state()
    }

    /// The state after so many steps. The cursor stays.
    pub fn state_at(&mut self, place: usize) -> S::State {
        let cursor = self.at;
        self.seek(place);
        let state = self.state();
        self.seek(cursor);
        state
    }

    /// Whether the run has got to a numbered part of the text on the way to the cursor.
    pub fn has_visited(&self, part: usize) -> bool {
        self.first_visits
            .get(part)
            .is_some_and(|&first| first <= self.at)
    }

    /// The choice that the run makes at the cursor, unless it ends there.
    pub fn next_choice(&self) -> Option<Choice> {
        (self.at < self.length()).then(|| {
            self.route
                .chosen
                .get(&self.at)
                .cloned()
                .unwrap_or_else(|| self.random_choice())
        })
    }

    fn random_choice(&self) -> Choice {
        random_choice(self.seed, self.at, self.simulator.offer_count()).into()
    }

    /// The step that a choice is.
    pub fn describe(&self, choice: &Choice) -> Option<S::Step> {
        let mut steps = self
            .simulator
            .describe(|offer| offer == choice.offer, choice.time.as_ref());
        steps.pop().map(|(_, step)| step)
    }

    /// Moves the cursor, to the run's end at most.
    pub fn seek(&mut self, place: usize) {
        let place = place.min(self.length());
        // The last step is always taken, since a broken order is told by the state before it.
        if let Some((&start, bookmark)) = self.bookmarks.range(..place.max(1)).next_back()
            && !(start..=place).contains(&self.at)
        {
            self.simulator.restore(bookmark);
            self.at = start;
        }
        while self.at < place
            && self
                .next_choice()
                .is_some_and(|choice| self.advance(&choice))
        {}
    }

    fn advance(&mut self, choice: &Choice) -> bool {
        let (visits, at) = (&mut self.first_visits, self.at + 1);
        let visit = |part: usize| {
            visits.resize(visits.len().max(part + 1), usize::MAX);
            visits[part] = visits[part].min(at);
        };
        if choice.offer >= self.simulator.offer_count() || !self.simulator.step(choice, visit) {
            return false;
        }
        self.at = at;
        if at.is_multiple_of(self.spacing) && !self.bookmarks.contains_key(&at) {
            let (bookmark, words) = self.simulator.bookmark();
            self.bookmarks.insert(at, bookmark);
            if self.bookmarks.len() > (BOOKMARK_WORDS / words).max(32) {
                self.spacing *= 2;
                self.bookmarks
                    .retain(|place, _| place.is_multiple_of(self.spacing));
            }
        }
        if let Some(delay) = self.route.wait.as_ref().filter(|_| at == self.route.length) {
            self.simulator.wait(delay);
        }
        true
    }

    /// Ends the run at the cursor.
    fn cut(&mut self) {
        self.route.wait = None;
        if self.at < self.route.length {
            self.route.length = self.at;
            self.route.chosen.split_off(&self.at);
            self.bookmarks.split_off(&(self.at + 1));
            self.first_visits
                .iter_mut()
                .filter(|at| **at > self.at)
                .for_each(|first| *first = usize::MAX);
        }
    }

    /// Takes a step at the cursor. Unless it is the run's own next, it replaces the rest of the run.
    /// Returns false when there is no such step, or it makes the state too large.
    pub fn take(&mut self, choice: Choice) -> bool {
        if let Some(own) = self.next_choice().filter(|own| own.offer == choice.offer) {
            return self.advance(&own);
        } else if choice.offer >= self.simulator.offer_count() {
            return false;
        }
        self.cut();
        let is_taken = self.advance(&choice);
        self.route
            .chosen
            .extend(is_taken.then(|| (self.at - 1, choice)));
        self.route.length = self.at;
        is_taken
    }

    /// Takes a step of another run, at its time. Returns it as it is here, unless it cannot be taken.
    pub fn retake(&mut self, step: &S::Step) -> Option<S::Step> {
        let (choice, step) = self.simulator.find(step)?;
        self.take(choice).then_some(step)
    }

    /// Ends the run at the cursor, after a delay. Returns false if time cannot get that far.
    pub fn wait(&mut self, delay: Time) -> bool {
        self.cut();
        self.route.wait = Some(delay).filter(|delay| self.simulator.wait(delay));
        self.route.wait.is_some()
    }

    /// Replaces the rest of the run by up to `most` random steps, each as likely as any other on
    /// offer. It stops early where no step can be taken, and in the first state with a defect.
    pub fn random_walk(&mut self, most: usize) {
        let has_standstill = |this: &Self| {
            let is_lasting =
                |it: &Defect| it.check().is_standstill() || matches!(it, Defect::Timelock { .. });
            this.simulator.all_defects().iter().any(is_lasting)
        };
        self.cut();
        let (end, mut is_over) = (self.at.saturating_add(most), false);
        while !is_over && self.at < end {
            let sound = self.at;
            while self.at < end.min(sound.saturating_add(STANDSTILL_STRIDE)) && !is_over {
                is_over =
                    !self.advance(&self.random_choice()) || self.simulator.has_passing_defect();
            }
            self.route.length = self.at;
            if self.at > sound && has_standstill(self) {
                self.seek(sound + 1);
                while !has_standstill(self) {
                    self.seek(self.at + 1);
                }
                return self.cut();
            }
        }
    }

    /// Goes back to `fork`, and on from there by an earlier route that is the same up to it.
    pub fn resume(&mut self, route: Route, fork: usize) {
        self.seek(fork);
        self.cut();
        self.route = route;
    }

    /// Some of the run's steps, numbered from 0. The cursor stays.
    pub fn steps(&mut self, range: Range<usize>) -> Vec<S::Step> {
        let (cursor, mut steps) = (self.at, Vec::new());
        self.seek(range.start);
        while self.at < range.end
            && let Some(choice) = self.next_choice()
        {
            steps.extend(self.describe(&choice));
            self.advance(&choice);
        }
        self.seek(cursor);
        steps
    }

    /// The run up to the cursor, or its last `most` steps.
    pub fn run(&mut self, most: usize) -> RunOf<S> {
        RunOf::<S> {
            steps: self.steps(self.at.saturating_sub(most)..self.at),
            loop_start: None,
            end: self.state(),
        }
    }
}
