//! Zones with free parameters, as lists of bounds.
//!
//! A bound has at most two clocks, so a clock is eliminated by chaining the bounds on its two sides
//! (Fourier-Motzkin).

use cfsm_graph::Stop;
use cfsm_model::{ClockBound, ClockId};

use super::simplex::is_satisfiable;
use super::zone::{Ceilings, Zone};

#[derive(Clone, Debug, Default)]
pub(super) struct Polyhedron {
    bounds: Vec<ClockBound>,
}

/// Whether one bound is the other with the same or a tighter constant.
fn outdoes(tight: &ClockBound, loose: &ClockBound) -> bool {
    (tight.plus, tight.minus, &tight.limit.factors)
        == (loose.plus, loose.minus, &loose.limit.factors)
        && (tight.limit.constant, !tight.is_strict) <= (loose.limit.constant, !loose.is_strict)
}

fn is_ceiling(bound: &ClockBound) -> bool {
    bound.plus.is_some() && bound.minus.is_none()
}

fn is_floor(bound: &ClockBound) -> bool {
    bound.plus.is_none() && bound.minus.is_some()
}

impl Polyhedron {
    /// Adds a bound, and returns whether it may have changed anything.
    fn add(&mut self, new: ClockBound) -> bool {
        if new.truth() == Some(true) || self.bounds.iter().any(|old| outdoes(old, &new)) {
            return false;
        }
        self.bounds.retain(|old| !outdoes(&new, old));
        self.bounds.push(new);
        true
    }

    fn add_chains(&mut self, firsts: &[ClockBound], seconds: &[ClockBound]) -> Result<(), Stop> {
        for (first, second) in firsts
            .iter()
            .flat_map(|first| seconds.iter().map(move |second| (first, second)))
        {
            self.add(first.chained(second).ok_or(Stop::Numbers)?);
        }
        Ok(())
    }

    fn take(&mut self, is_wanted: impl Fn(&ClockBound) -> bool) -> Vec<ClockBound> {
        self.bounds
            .extract_if(.., |bound| is_wanted(bound))
            .collect()
    }

    fn select(&self, is_wanted: fn(&ClockBound) -> bool) -> Vec<ClockBound> {
        self.bounds.iter().copied().filter(is_wanted).collect()
    }

    pub(super) fn implies(&self, bound: &ClockBound) -> Result<bool, Stop> {
        Ok(self.bounds.iter().any(|own| outdoes(own, bound))
            || !is_satisfiable(self.bounds.iter().chain([&bound.negated()]))?)
    }
}

impl Zone for Polyhedron {
    const COST: usize = 64;

    fn origin(clocks: usize) -> Self {
        let clocks = (0..clocks).map(|clock| Some(ClockId::new(clock)));
        Self {
            bounds: clocks
                .flat_map(|clock| {
                    [
                        ClockBound::ordered(clock, None),
                        ClockBound::ordered(None, clock),
                    ]
                })
                .collect(),
        }
    }

    fn within<'b>(
        mut self,
        bounds: impl IntoIterator<Item = &'b ClockBound>,
    ) -> Result<Option<Self>, Stop> {
        let has_changed = bounds
            .into_iter()
            .fold(false, |has_changed, &bound| self.add(bound) | has_changed);
        Ok((!has_changed || is_satisfiable(self.bounds.iter())?).then_some(self))
    }

    fn delay(&mut self) -> Result<(), Stop> {
        let (ceilings, floors) = (self.take(is_ceiling), self.select(is_floor));
        self.add_chains(&ceilings, &floors)
    }

    fn rewind(&mut self) -> Result<(), Stop> {
        let (floors, ceilings) = (self.take(is_floor), self.select(is_ceiling));
        self.add_chains(&ceilings, &floors)
    }

    fn forget(&mut self, clock: ClockId) -> Result<(), Stop> {
        let (floors, ceilings) = (
            self.take(|it| it.minus == Some(clock)),
            self.take(|it| it.plus == Some(clock)),
        );
        self.add_chains(&floors, &ceilings)
    }

    fn reset(&mut self, clock: ClockId) -> Result<(), Stop> {
        self.forget(clock)?;
        self.bounds.extend([
            ClockBound::ordered(Some(clock), None),
            ClockBound::ordered(None, Some(clock)),
        ]);
        Ok(())
    }

    fn tidy(&mut self) -> Result<(), Stop> {
        for at in (0..self.bounds.len()).rev() {
            let bound = self.bounds.remove(at);
            if !self.implies(&bound)? {
                self.bounds.insert(at, bound);
            }
        }
        Ok(())
    }

    /// Keeps only those bounds of the earlier zone that still hold.
    fn coarsen(
        &mut self,
        _: &Ceilings,
        earlier: impl FnOnce() -> Option<Self>,
    ) -> Result<(), Stop> {
        if let Some(earlier) = earlier() {
            let kept = earlier.bounds.into_iter().filter_map(|bound| {
                self.implies(&bound)
                    .map(|holds| holds.then_some(bound))
                    .transpose()
            });
            self.bounds = kept.collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    fn includes(&self, other: &Self) -> Result<bool, Stop> {
        for bound in self.bounds.iter().rev() {
            if !other.implies(bound)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn bounds(&self) -> Vec<ClockBound> {
        self.bounds.clone()
    }

    fn parameters(&self) -> Result<Vec<ClockBound>, Stop> {
        let mut rest = self.clone();
        while let Some(clock) = rest
            .bounds
            .iter()
            .find_map(|bound| bound.plus.or(bound.minus))
        {
            rest.forget(clock)?;
            rest.tidy()?;
        }
        Ok(rest.bounds)
    }

    fn bytes(&self) -> usize {
        self.bounds.capacity() * size_of::<ClockBound>()
    }
}
