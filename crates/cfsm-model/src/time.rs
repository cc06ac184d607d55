//! Clocks, and the bounds on them.

use crate::{ClockId, MachineId};

/// The most parameters that can be free at once.
pub const MOST_FREE: usize = 8;

/// A real-valued clock. Only its machine reads and resets it.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Its name, without its owner's.
    pub name: String,
    /// Its machine.
    pub owner: MachineId,
}

/// A constant, and a multiple of each of [`Model::free`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear {
    /// The multiples.
    pub factors: [i64; MOST_FREE],
    /// The constant.
    pub constant: i64,
}

impl Linear {
    /// Just a constant.
    pub fn of(constant: i64) -> Self {
        Self {
            constant,
            ..Self::default()
        }
    }

    /// Whether it has no free parameter.
    pub(crate) fn is_constant(&self) -> bool {
        self.factors == [0; MOST_FREE]
    }

    /// `self + times * other`, unless that is too large to compute with safely.
    pub fn plus(mut self, times: i64, other: &Self) -> Option<Self> {
        let terms = self
            .factors
            .iter_mut()
            .zip(other.factors)
            .chain([(&mut self.constant, other.constant)]);
        for (own, added) in terms {
            *own = own
                .checked_add(times.checked_mul(added)?)
                .filter(|sum| sum.unsigned_abs() < 1 << 60)?;
        }
        Some(self)
    }

    fn negated(self) -> Self {
        Self {
            factors: self.factors.map(|factor| -factor),
            constant: -self.constant,
        }
    }
}

/// `plus - minus <= limit`, or `<` if it is strict. A missing clock counts as 0, so with neither it
/// is a condition on the free parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClockBound {
    /// The clock that is bounded from above.
    pub plus: Option<ClockId>,
    /// The clock that is bounded from below.
    pub minus: Option<ClockId>,
    /// The bound.
    pub limit: Linear,
    /// Whether the bound itself is excluded.
    pub is_strict: bool,
}

impl ClockBound {
    /// `plus <= minus`.
    pub fn ordered(plus: Option<ClockId>, minus: Option<ClockId>) -> Self {
        Self {
            plus,
            minus,
            limit: Linear::default(),
            is_strict: false,
        }
    }

    /// The same, with the bound itself excluded.
    pub fn strict(self) -> Self {
        Self {
            is_strict: true,
            ..self
        }
    }

    /// What holds exactly where this does not.
    pub fn negated(self) -> Self {
        Self {
            plus: self.minus,
            minus: self.plus,
            limit: self.limit.negated(),
            is_strict: !self.is_strict,
        }
    }

    /// What follows from this and `next`, whose `plus` is this one's `minus`.
    pub fn chained(&self, next: &Self) -> Option<Self> {
        let [plus, minus] = if self.plus == next.minus {
            [None; 2]
        } else {
            [self.plus, next.minus]
        };
        Some(Self {
            plus,
            minus,
            limit: self.limit.plus(1, &next.limit)?,
            is_strict: self.is_strict || next.is_strict,
        })
    }

    /// Its truth value, if no clock and no free parameter has a say.
    pub fn truth(&self) -> Option<bool> {
        let is_closed = self.plus == self.minus && self.limit.is_constant();
        is_closed.then_some(self.limit.constant >= i64::from(self.is_strict))
    }
}

/// What a transition has to do with time.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// The parts of its guard that compare a clock.
    pub guard: Vec<ClockBound>,
    /// The clocks that it sets to 0.
    pub resets: Vec<ClockId>,
    /// Whether no time passes while it can fire.
    pub is_urgent: bool,
}
