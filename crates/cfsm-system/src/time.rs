//! Time in one run: exact moments, and what can happen at them.

use std::ops::Bound;

use cfsm_model::{ClockBound, ClockId, Linear, Model};
use index_vec::{IndexVec, index_vec};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// A moment, a delay or the value of a free parameter.
pub type Time = BigRational;

/// When a step happens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    /// Since the start of the run.
    pub time: Time,
    /// Since the step before.
    pub delay: Time,
}

/// The clocks at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clocks {
    /// The time since the start of the run.
    pub now: Time,
    /// When each clock was last 0.
    pub resets: IndexVec<ClockId, Time>,
    /// The value of each free parameter.
    pub parameters: Vec<Time>,
}

/// An interval of numbers that is not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window(pub(crate) Bound<Time>, pub(crate) Bound<Time>);

fn whole(number: i64) -> Time {
    Time::from_integer(number.into())
}

/// The value of a limit.
pub fn evaluate(limit: &Linear, parameters: &[Time]) -> Time {
    let terms = limit
        .factors
        .iter()
        .zip(parameters)
        .map(|(&factor, value)| whole(factor) * value);
    terms.fold(whole(limit.constant), |sum, term| sum + term)
}

impl Window {
    /// All numbers.
    pub fn all() -> Self {
        Self(Bound::Unbounded, Bound::Unbounded)
    }

    /// Whether a number is in it.
    pub fn contains(&self, value: &Time) -> bool {
        std::ops::RangeBounds::contains(&(self.0.as_ref(), self.1.as_ref()), value)
    }

    /// Its part that is at most `limit`, or at least that if it `is_floor`.
    pub fn limited(mut self, limit: Time, is_floor: bool, is_strict: bool) -> Option<Self> {
        let is_tighter = match if is_floor { &self.0 } else { &self.1 } {
            Bound::Unbounded => true,
            Bound::Included(old) | Bound::Excluded(old) if *old == limit => is_strict,
            Bound::Included(old) | Bound::Excluded(old) => (limit > *old) == is_floor,
        };
        if is_tighter {
            *(if is_floor { &mut self.0 } else { &mut self.1 }) = if is_strict {
                Bound::Excluded(limit)
            } else {
                Bound::Included(limit)
            };
        }
        let is_empty = match (&self.0, &self.1) {
            (Bound::Included(low), Bound::Included(high)) => low > high,
            (
                Bound::Included(low) | Bound::Excluded(low),
                Bound::Included(high) | Bound::Excluded(high),
            ) => low >= high,
            _ => false,
        };
        (!is_empty).then_some(self)
    }

    /// Its least number or, if it has none, a round one near its lower end.
    pub fn earliest(&self) -> Time {
        match &self.0 {
            Bound::Included(low) => low.clone(),
            Bound::Excluded(low) => {
                self.rounded(|parts| ((low * parts).floor() + Time::one()) / parts)
            }
            Bound::Unbounded => self.latest().unwrap_or_else(Time::zero),
        }
    }

    /// Likewise at its upper end, if it has one.
    pub fn latest(&self) -> Option<Time> {
        match &self.1 {
            Bound::Included(high) => Some(high.clone()),
            Bound::Excluded(high) => {
                Some(self.rounded(|parts| ((high * parts).ceil() - Time::one()) / parts))
            }
            Bound::Unbounded => None,
        }
    }

    /// The first of the candidates in whole units, halves, quarters and so on that is inside.
    fn rounded(&self, candidate: impl Fn(&Time) -> Time) -> Time {
        let mut parts = Time::one();
        while !self.contains(&candidate(&parts)) {
            parts *= whole(2);
        }
        candidate(&parts)
    }
}

impl Clocks {
    /// All at 0.
    pub fn start(model: &Model, parameters: Vec<Time>) -> Self {
        Self {
            now: Time::zero(),
            resets: index_vec![Time::zero(); model.clocks.len()],
            parameters,
        }
    }

    /// What a clock reads.
    pub fn value(&self, clock: ClockId) -> Time {
        &self.now - &self.resets[clock]
    }

    /// The same clocks at a later time, after a transition if one is given.
    pub fn at(&self, now: Time, resets: &[ClockId]) -> Self {
        let mut later = Self {
            now,
            ..self.clone()
        };
        resets
            .iter()
            .for_each(|&clock| later.resets[clock] = later.now.clone());
        later
    }

    /// Whether all the bounds hold now.
    pub fn meet(&self, bounds: &[ClockBound]) -> bool {
        self.narrow(Window::all(), bounds)
            .is_some_and(|window| window.contains(&self.now))
    }

    /// The times in `window` at which the bounds hold, if no clock is reset before.
    pub(crate) fn narrow<'b>(
        &self,
        window: Window,
        bounds: impl IntoIterator<Item = &'b ClockBound>,
    ) -> Option<Window> {
        bounds.into_iter().try_fold(window, |window, bound| {
            let limit = evaluate(&bound.limit, &self.parameters);
            match (
                bound.plus.map(|it| &self.resets[it]),
                bound.minus.map(|it| &self.resets[it]),
            ) {
                (Some(reset), None) => window.limited(reset + limit, false, bound.is_strict),
                (None, Some(reset)) => window.limited(reset - limit, true, bound.is_strict),
                (plus, minus) => {
                    let slack = plus
                        .zip(minus)
                        .map_or(Time::zero(), |(plus, minus)| plus - minus)
                        + limit;
                    (slack.is_positive() || slack.is_zero() && !bound.is_strict).then_some(window)
                }
            }
        })
    }
}
