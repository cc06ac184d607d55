//! Zones without free parameters, as difference-bound matrices (Dill).
//!
//! Invariant: every entry is the tightest that follows from the others. Row and column 0 are a
//! clock that is always 0. An entry is twice its limit, plus one unless it is strict.

use cfsm_graph::Stop;
use cfsm_model::{ClockBound, ClockId, Linear};

use super::zone::{Ceilings, Zone};

const UNBOUNDED: i64 = i64::MAX;
const AT_MOST_ZERO: i64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Dbm {
    size: usize,
    entries: Box<[i64]>,
}

/// Saturates, which only loosens a bound from above. No run is long enough to reach the other end.
fn sum(left: i64, right: i64) -> i64 {
    match left == UNBOUNDED || right == UNBOUNDED {
        true => UNBOUNDED,
        false => left
            .saturating_add(right)
            .saturating_sub((left | right) & 1),
    }
}

fn position(clock: Option<ClockId>) -> usize {
    clock.map_or(0, |clock| clock.index() + 1)
}

impl Dbm {
    fn get(&self, row: usize, column: usize) -> i64 {
        self.entries[row * self.size + column]
    }

    /// Tightens a row by the paths that reach `via` within `lead`.
    fn relax(&mut self, row: usize, lead: i64, via: usize) {
        for column in (0..self.size).filter(|_| lead != UNBOUNDED) {
            let entry = row * self.size + column;
            self.entries[entry] = self.entries[entry].min(sum(lead, self.get(via, column)));
        }
    }
}

impl Zone for Dbm {
    const COST: usize = 1;

    fn origin(clocks: usize) -> Self {
        let size = clocks + 1;
        Self {
            size,
            entries: vec![AT_MOST_ZERO; size * size].into(),
        }
    }

    fn within<'b>(
        mut self,
        bounds: impl IntoIterator<Item = &'b ClockBound>,
    ) -> Result<Option<Self>, Stop> {
        for bound in bounds {
            let (plus, minus) = (position(bound.plus), position(bound.minus));
            let entry = 2 * bound.limit.constant + i64::from(!bound.is_strict);
            if sum(entry, self.get(minus, plus)) < AT_MOST_ZERO {
                return Ok(None);
            }
            for row in (0..self.size).take(if entry < self.get(plus, minus) {
                usize::MAX
            } else {
                0
            }) {
                self.relax(row, sum(self.get(row, plus), entry), minus);
            }
        }
        Ok(Some(self))
    }

    fn delay(&mut self) -> Result<(), Stop> {
        self.entries
            .iter_mut()
            .step_by(self.size)
            .skip(1)
            .for_each(|entry| *entry = UNBOUNDED);
        Ok(())
    }

    fn rewind(&mut self) -> Result<(), Stop> {
        for column in 1..self.size {
            let differences = (1..self.size).map(|row| self.get(row, column));
            self.entries[column] = differences.fold(AT_MOST_ZERO, i64::min);
        }
        Ok(())
    }

    fn forget(&mut self, clock: ClockId) -> Result<(), Stop> {
        let at = position(Some(clock));
        for other in (0..self.size).filter(|&other| other != at) {
            self.entries[at * self.size + other] = UNBOUNDED;
            self.entries[other * self.size + at] = self.get(other, 0);
        }
        Ok(())
    }

    fn reset(&mut self, clock: ClockId) -> Result<(), Stop> {
        let at = position(Some(clock));
        for other in (0..self.size).filter(|&other| other != at) {
            self.entries[at * self.size + other] = self.get(0, other);
            self.entries[other * self.size + at] = self.get(other, 0);
        }
        Ok(())
    }

    fn tidy(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    /// The extrapolation by lower and upper bounds of Behrmann, Bouyer, Larsen and Pelánek (2006).
    fn coarsen(
        &mut self,
        ceilings: &Ceilings,
        _: impl FnOnce() -> Option<Self>,
    ) -> Result<(), Stop> {
        let floors: Vec<i64> = self.entries[..self.size]
            .iter()
            .map(|entry| -(entry >> 1))
            .collect();
        let [lower, upper] = [0, 1].map(|side| move |at: usize| ceilings.raw[at - 1][side]);
        for (row, entries) in self.entries.chunks_exact_mut(self.size).enumerate() {
            for (column, entry) in entries
                .iter_mut()
                .enumerate()
                .filter(|&(column, _)| column != row)
            {
                let is_past = column > 0 && floors[column] > upper(column);
                if row > 0 && (is_past || (*entry >> 1).max(floors[row]) > lower(row)) {
                    *entry = UNBOUNDED;
                } else if is_past {
                    *entry = AT_MOST_ZERO.min(-2 * upper(column));
                }
            }
        }
        for via in 0..self.size {
            (0..self.size).for_each(|row| self.relax(row, self.get(row, via), via));
        }
        Ok(())
    }

    fn includes(&self, other: &Self) -> Result<bool, Stop> {
        Ok(self
            .entries
            .iter()
            .zip(&other.entries)
            .all(|(own, theirs)| own >= theirs))
    }

    fn bounds(&self) -> Vec<ClockBound> {
        let clock = |at: usize| at.checked_sub(1).map(ClockId::new);
        let finite = self
            .entries
            .iter()
            .enumerate()
            .filter(|&(at, &entry)| entry != UNBOUNDED && at % (self.size + 1) != 0);
        let bound = |(at, &entry): (usize, &i64)| ClockBound {
            plus: clock(at / self.size),
            minus: clock(at % self.size),
            limit: Linear::of(entry >> 1),
            is_strict: entry & 1 == 0,
        };
        finite.map(bound).collect()
    }

    fn parameters(&self) -> Result<Vec<ClockBound>, Stop> {
        Ok(Vec::new())
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.entries)
    }
}
