//! Sets of values of the free parameters.

use cfsm_graph::{Budget, Stop};
use cfsm_model::{ClockBound, MOST_FREE};
use cfsm_system::{Time, Window};
use num_integer::Integer;

use super::polyhedron::Polyhedron;
use super::zone::{Zone, remainder};

/// The values that meet all the bounds of any one part.
#[derive(Clone, Debug, Default)]
pub struct ParameterSet {
    parts: Vec<Vec<ClockBound>>,
}

fn is_covered<'a>(
    part: impl IntoIterator<Item = &'a ClockBound>,
    by: &[Vec<ClockBound>],
    budget: &Budget,
) -> Result<bool, Stop> {
    Ok(uncovered(part, by, budget)?.is_empty())
}

fn uncovered<'a>(
    part: impl IntoIterator<Item = &'a ClockBound>,
    by: &[Vec<ClockBound>],
    budget: &Budget,
) -> Result<Vec<Polyhedron>, Stop> {
    remainder(
        Vec::from_iter(Polyhedron::default().within(part)?),
        by,
        budget,
    )
}

impl ParameterSet {
    pub(super) fn covers(&self, part: &[ClockBound], budget: &Budget) -> Result<bool, Stop> {
        is_covered(part, &self.parts, budget)
    }

    pub(super) fn add(&mut self, part: Vec<ClockBound>, budget: &Budget) -> Result<(), Stop> {
        let (mut kept, new) = (Vec::new(), [part]);
        for old in &self.parts {
            kept.extend((!is_covered(old, &new, budget)?).then(|| old.clone()));
        }
        self.parts = kept.into_iter().chain(new).collect();
        Ok(())
    }

    /// The other values that meet an assumption.
    pub fn others(&self, assumption: &[ClockBound], budget: &Budget) -> Result<Self, Stop> {
        let rest = uncovered(assumption, &self.parts, budget)?;
        Ok(Self {
            parts: rest.iter().map(Zone::bounds).collect(),
        })
    }

    /// Whether it has no values.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The union of some sets.
    pub fn union<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        Self {
            parts: sets.into_iter().flat_map(|set| set.parts.clone()).collect(),
        }
    }

    /// The other values that meet an assumption, as few and short clauses that all have to hold.
    /// A clause holds when one of its bounds does.
    pub fn complement(
        &self,
        assumption: &[ClockBound],
        budget: &Budget,
    ) -> Result<Vec<Vec<ClockBound>>, Stop> {
        let mut parts = self.parts.clone();
        for at in 0..parts.len() {
            for dropped in (0..parts[at].len()).rev() {
                let wider = [&parts[at][..dropped], &parts[at][dropped + 1..]].concat();
                if is_covered(wider.iter().chain(assumption), &parts, budget)? {
                    parts[at] = wider;
                }
            }
        }
        parts.sort_by_key(Vec::len);
        for at in (0..parts.len()).rev() {
            let part = parts.remove(at);
            if !is_covered(part.iter().chain(assumption), &parts, budget)? {
                parts.insert(at, part);
            }
        }
        let mut clauses: Vec<Vec<_>> = parts
            .iter()
            .map(|part| {
                part.iter()
                    .map(|bound| lowest_terms(bound.negated()))
                    .collect()
            })
            .collect();
        clauses.sort();
        Ok(clauses)
    }
}

fn lowest_terms(mut bound: ClockBound) -> ClockBound {
    let divisor = bound
        .limit
        .factors
        .iter()
        .fold(bound.limit.constant, |divisor, factor| divisor.gcd(factor))
        .max(1);
    bound
        .limit
        .factors
        .iter_mut()
        .chain([&mut bound.limit.constant])
        .for_each(|term| *term /= divisor);
    bound
}

/// Round values of `count` parameters that meet the bounds, positive where they can be.
pub(super) fn sample(bounds: &[ClockBound], count: usize) -> Option<Vec<Time>> {
    // A row is a factor for each parameter and then a constant, whose sum is at least, or above, 0.
    let whole = |term: &i64| Time::from_integer((*term).into());
    let row = |bound: &ClockBound| {
        (
            bound
                .limit
                .factors
                .iter()
                .chain([&bound.limit.constant])
                .map(whole)
                .collect(),
            bound.is_strict,
        )
    };
    let (zero, mut levels) = (
        Time::default(),
        vec![bounds.iter().map(row).collect::<Vec<(Vec<Time>, bool)>>()],
    );
    for last in (1..count).rev() {
        let rows = levels.last()?;
        let with = |sign| {
            rows.iter()
                .filter(move |row| row.0[last].cmp(&Time::default()) as i8 == sign)
        };
        let sums = with(1).flat_map(|floor| {
            with(-1).map(move |ceiling| {
                let terms = floor
                    .0
                    .iter()
                    .zip(&ceiling.0)
                    .map(|(low, high)| low / &floor.0[last] - high / &ceiling.0[last]);
                (terms.collect(), floor.1 || ceiling.1)
            })
        });
        let mut rest: Vec<_> = with(0).cloned().chain(sums).collect();
        rest.sort();
        rest.dedup();
        levels.push(rest);
    }
    let mut values: Vec<Time> = Vec::new();
    for (at, rows) in levels.iter().rev().enumerate().take(count) {
        let window = rows.iter().filter(|row| row.0[at] != zero).try_fold(
            Window::all(),
            |window, (terms, is_strict)| {
                let rest = terms
                    .iter()
                    .zip(&values)
                    .fold(terms[MOST_FREE].clone(), |sum, (factor, value)| {
                        sum + factor * value
                    });
                window.limited(-rest / &terms[at], terms[at] > zero, *is_strict)
            },
        )?;
        values.push(
            window
                .clone()
                .limited(zero.clone(), true, true)
                .unwrap_or(window)
                .earliest(),
        );
    }
    Some(values)
}
