//! The states that are found but not yet examined.

use std::collections::VecDeque;

use cfsm_graph::{Budget, Buffer, Stop};
use cfsm_system::Rank;

use crate::expand::{Batch, Sleep};

/// Consecutive states of one level.
#[derive(Debug)]
pub(super) struct Segment<'b> {
    pub(super) states: Buffer<'b, u64>,
    pub(super) sleeps: Buffer<'b, Sleep>,
}

impl<'b> Segment<'b> {
    pub(super) fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            states: Buffer::new(budget),
            sleeps: Buffer::new(budget),
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.sleeps.len()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, state: &[u64], sleep: Sleep) -> Result<(), Stop> {
        self.states.extend(state.iter().copied())?;
        self.sleeps.push(sleep)
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, length: usize, words: usize) {
        self.states.truncate(length.saturating_mul(words));
        self.sleeps.truncate(length);
    }

    #[inline(always)]
    pub(super) fn batch(&self, first: Rank) -> Batch<'_> {
        Batch {
            first,
            states: &self.states,
            sleeps: &self.sleeps,
        }
    }
}

/// What is left of one level. A segment is freed as soon as it has been examined.
#[derive(Debug, Default)]
pub(super) struct Level<'b> {
    segments: VecDeque<Segment<'b>>,
    /// The states of the first segment that are done.
    done: usize,
    length: usize,
}

impl<'b> Level<'b> {
    pub(super) fn len(&self) -> usize {
        self.length
    }

    pub(super) fn push(&mut self, segment: Segment<'b>) {
        self.length += segment.len();
        self.segments.extend((segment.len() > 0).then_some(segment));
    }

    /// Its states in batches of at most `size`. The first of them has the rank `first`.
    pub(super) fn batches(
        &self,
        mut first: Rank,
        size: usize,
        words: usize,
    ) -> impl Iterator<Item = Batch<'_>> {
        let mut done = self.done;
        let parts = self.segments.iter().flat_map(move |segment| {
            let skipped = std::mem::take(&mut done);
            let states = segment.states[skipped * words..].chunks(size * words);
            states.zip(segment.sleeps[skipped..].chunks(size))
        });
        parts.map(move |(states, sleeps)| {
            let batch = Batch {
                first,
                states,
                sleeps,
            };
            first.0 += sleeps.len() as u64;
            batch
        })
    }

    /// Drops the first `count` states.
    pub(super) fn advance(&mut self, count: usize) {
        self.length -= count;
        self.done += count;
        while let Some(front) = self.segments.pop_front_if(|front| front.len() <= self.done) {
            self.done -= front.len();
        }
    }
}
