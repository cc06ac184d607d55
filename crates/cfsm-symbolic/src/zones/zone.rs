//! What the search needs of a convex set of clock values.

use cfsm_graph::{Budget, Stop};
use cfsm_model::{ClockBound, ClockId};
use index_vec::IndexSlice;

/// The largest constants that a clock is still compared with, from below and from above; -1 if none.
pub(super) type Ceilings = IndexSlice<ClockId, [[i64; 2]]>;

/// A convex set of values of the clocks and the free parameters. It is not empty.
pub(super) trait Zone: Clone {
    /// The work of one operation, roughly.
    const COST: usize;

    /// All clocks at 0, with any parameters.
    fn origin(clocks: usize) -> Self;
    /// Its part that meets the bounds, if it has one.
    fn within<'b>(
        self,
        bounds: impl IntoIterator<Item = &'b ClockBound>,
    ) -> Result<Option<Self>, Stop>;
    /// Adds all that a delay leads to.
    fn delay(&mut self) -> Result<(), Stop>;
    /// Adds all from which a delay leads into it.
    fn rewind(&mut self) -> Result<(), Stop>;

    /// Lets a clock have any value.
    fn forget(&mut self, clock: ClockId) -> Result<(), Stop>;
    fn reset(&mut self, clock: ClockId) -> Result<(), Stop>;
    /// Brings it into a form that is cheap to keep.
    fn tidy(&mut self) -> Result<(), Stop>;
    /// Enlarges it, so that a search meets finitely many. `earlier` is the zone at the last visit to
    /// the same state, if the path has been round often enough.
    fn coarsen(
        &mut self,
        ceilings: &Ceilings,
        earlier: impl FnOnce() -> Option<Self>,
    ) -> Result<(), Stop>;
    fn includes(&self, other: &Self) -> Result<bool, Stop>;
    /// Bounds that describe it.
    fn bounds(&self) -> Vec<ClockBound>;
    /// Bounds that describe the values of the free parameters in it.
    fn parameters(&self) -> Result<Vec<ClockBound>, Stop>;
    fn bytes(&self) -> usize;

    /// Disjoint zones that make up its part outside the bounds.
    fn without(self, bounds: &[ClockBound]) -> Result<Vec<Self>, Stop> {
        if self.clone().within(bounds)?.is_none() {
            return Ok(vec![self]);
        }
        let pieces = complement(bounds).map(|piece| self.clone().within(&piece).transpose());
        pieces.flatten().collect()
    }
}

/// Disjoint conjunctions that together hold exactly where `bounds` do not.
pub(super) fn complement(bounds: &[ClockBound]) -> impl Iterator<Item = Vec<ClockBound>> {
    (0..bounds.len()).map(|at| [&bounds[..at], &[bounds[at].negated()]].concat())
}

/// The parts of some zones that are outside all the `holes`.
pub(super) fn remainder<'h, Z: Zone>(
    mut zones: Vec<Z>,
    holes: impl IntoIterator<Item = &'h Vec<ClockBound>>,
    budget: &Budget,
) -> Result<Vec<Z>, Stop> {
    for hole in holes {
        budget.spend(zones.len() * (1 + hole.len()) * Z::COST)?;
        let pieces = zones.into_iter().map(|zone| zone.without(hole));
        zones = pieces.collect::<Result<Vec<_>, _>>()?.concat();
    }
    Ok(zones)
}
