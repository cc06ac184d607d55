//! How each state was first reached, in a few bits, in place of a pointer to its parent.
//!
//! The search takes steps in a fixed order. One bit for each says whether it found a new state, and
//! a unary code says how many steps each state had. That gives each state's parent, and which of
//! the parent's steps to take again.

use cfsm_graph::{Budget, Buffer, Stop};
use cfsm_system::Rank;

/// A string of bits. Those after its end are zero.
#[derive(Debug)]
pub(crate) struct Bits<'b> {
    words: Buffer<'b, u64>,
    length: usize,
}

impl<'b> Bits<'b> {
    pub(crate) fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            words: Buffer::new(budget),
            length: 0,
        }
    }

    /// Makes it `length` zeros.
    pub(crate) fn reset(&mut self, length: usize) -> Result<(), Stop> {
        self.words.truncate(0);
        self.length = 0;
        self.lengthen(length).map(drop)
    }

    /// Adds zeros, and returns the position of the first.
    #[inline(always)]
    pub(crate) fn lengthen(&mut self, count: usize) -> Result<usize, Stop> {
        self.words.pad((self.length + count) / 64 + 2, 0)?;
        self.length += count;
        Ok(self.length - count)
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, position: usize) {
        self.words[position / 64] |= 1 << (position % 64);
    }

    fn get(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words[..self.length.div_ceil(64)]
    }

    pub(crate) fn append(&mut self, other: &Bits) -> Result<(), Stop> {
        let start = self.lengthen(other.length)?;
        let (words, shift) = (&mut self.words[start / 64..], start as u32 % 64);
        for (at, &word) in other.words().iter().enumerate() {
            words[at] |= word << shift;
            words[at + 1] = word.unbounded_shr(64 - shift);
        }
        Ok(())
    }
}

/// Finds ones by their number, quickly when each is near the last.
struct HistoryPosition<'a> {
    words: &'a [u64],
    word: usize,
    ones_before: usize,
}

impl<'a> HistoryPosition<'a> {
    fn new(bits: &'a Bits) -> Self {
        Self {
            words: bits.words(),
            word: 0,
            ones_before: 0,
        }
    }

    /// The position of the one that has `number` ones before it.
    fn select(&mut self, number: usize) -> usize {
        let ones = |word: usize| self.words[word].count_ones() as usize;
        while self.ones_before > number {
            self.word -= 1;
            self.ones_before -= ones(self.word);
        }
        while self.ones_before + ones(self.word) <= number {
            self.ones_before += ones(self.word);
            self.word += 1;
        }
        let skipped = self.ones_before..number;
        let rest = skipped.fold(self.words[self.word], |rest, _| rest & (rest - 1));
        self.word * 64 + rest.trailing_zeros() as usize
    }
}

/// The record of a search, from which the path to any state can be found.
#[derive(Debug)]
pub(crate) struct History<'b> {
    /// For each state in turn, a one for each step taken from it, then a zero.
    pub(crate) steps: Bits<'b>,
    /// For each step taken, whether it found a new state.
    pub(crate) novelty: Bits<'b>,
}

impl<'b> History<'b> {
    pub(crate) fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            steps: Bits::new(budget),
            novelty: Bits::new(budget),
        }
    }

    /// For each state on the path to `rank` but the last, which of its steps to take. `None` if there
    /// are more than `most`.
    pub(crate) fn choices(&self, rank: Rank, most: usize) -> Option<Vec<usize>> {
        let (mut steps, mut novelty) = (
            HistoryPosition::new(&self.steps),
            HistoryPosition::new(&self.novelty),
        );
        let (mut state, mut choices) = (rank.0 as usize, Vec::new());
        while state > 0 && choices.len() < most {
            let step = novelty.select(state - 1);
            let position = steps.select(step);
            let siblings = (0..position).rev().take_while(|&at| self.steps.get(at));
            choices.push(siblings.count());
            state = position - step;
        }
        choices.reverse();
        (state == 0).then_some(choices)
    }
}
