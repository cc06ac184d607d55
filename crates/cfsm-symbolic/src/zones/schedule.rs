//! The earliest times at which a path can be taken.
//!
//! A clock reads the time since one of the path's steps, so every bound is one on the difference
//! of two times. A strict bound is met with a small margin, which in the end becomes the largest of 1, 1/2,
//! 1/4 and so on that fits.

use std::collections::BTreeSet;

use cfsm_model::{ClockBound, ClockId};
use cfsm_system::{Time, evaluate};
use index_vec::{IndexVec, index_vec};

use super::locations::Delay;

/// The time in one location.
pub(super) struct Leg<'a> {
    pub(super) stay: &'a Delay,
    /// What the clocks meet at its end.
    pub(super) departure: Vec<ClockBound>,
    pub(super) resets: &'a [ClockId],
}

/// A time that is at least another plus `gap`.
struct Later {
    time: usize,
    gap: Time,
    is_strict: bool,
}

/// The time at which each leg ends.
pub(super) fn schedule<'a>(
    legs: impl ExactSizeIterator<Item = Leg<'a>>,
    clocks: usize,
    parameters: &[Time],
) -> Option<Vec<Time>> {
    let count = legs.len() + 1;
    let mut laters: Vec<Vec<Later>> = (0..count).map(|_| Vec::new()).collect();
    let mut resets: IndexVec<ClockId, usize> = index_vec![0; clocks];
    for (start, leg) in legs.enumerate() {
        let at_once = |earlier: usize, time| {
            (
                earlier,
                Later {
                    time,
                    gap: Time::default(),
                    is_strict: false,
                },
            )
        };
        let bounds = leg
            .stay
            .arrival
            .iter()
            .map(|bound| (bound, start))
            .chain(leg.departure.iter().map(|bound| (bound, start + 1)));
        let bounds = bounds.map(|(bound, now)| {
            let [time, earlier] =
                [bound.plus, bound.minus].map(|clock| clock.map_or(now, |clock| resets[clock]));
            (
                earlier,
                Later {
                    time,
                    gap: -evaluate(&bound.limit, parameters),
                    is_strict: bound.is_strict,
                },
            )
        });
        for (earlier, later) in bounds
            .chain([at_once(start, start + 1)])
            .chain((!leg.stay.lasts).then(|| at_once(start + 1, start)))
        {
            laters[earlier].push(later);
        }
        leg.resets
            .iter()
            .for_each(|&clock| resets[clock] = start + 1);
    }

    // Each time, its hairs, and the bounds that led to it: a longer chain would be a contradiction.
    let mut times = vec![(Time::default(), 0_i64, 0); count];
    let mut waiting: BTreeSet<usize> = (0..count).collect();
    while let Some(earlier) = waiting.pop_first() {
        for later in &laters[earlier] {
            let (time, hairs, chain) = &times[earlier];
            let least = (
                time + &later.gap,
                hairs + i64::from(later.is_strict),
                chain + 1,
            );
            if (&least.0, least.1) > (&times[later.time].0, times[later.time].1) {
                times[later.time] =
                    Some(least).filter(|least| least.2 <= count && later.time > 0)?;
                waiting.insert(later.time);
            }
        }
    }
    let mut hair = Time::from_integer(1.into());
    loop {
        let exact: Vec<Time> = times
            .iter()
            .map(|(time, hairs, _)| time + &hair * Time::from_integer((*hairs).into()))
            .collect();
        let is_met = |earlier: &Time, later: &Later| {
            (exact[later.time].cmp(&(earlier + &later.gap)) as i8) >= i8::from(later.is_strict)
        };
        if exact
            .iter()
            .zip(&laters)
            .all(|(earlier, laters)| laters.iter().all(|later| is_met(earlier, later)))
        {
            return Some(exact[1..].to_vec());
        }
        hair /= Time::from_integer(2.into());
    }
}
