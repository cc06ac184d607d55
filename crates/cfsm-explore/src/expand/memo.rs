//! The memo table of one transition group: its successors for each value of its read set.

use std::sync::Arc;

use super::partition::TransitionGroup;
use super::rows::{RowStart, Rows};
use super::sleep::Sleep;
use crate::words::{ANY, width};

/// A group's rows for one read set, and what else it found there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MemoEntry(pub(super) u64);

impl MemoEntry {
    pub(super) const MOST_ROWS: usize = (1 << 28) - 1;
    /// A step is cut or has a range error.
    pub(super) const OPEN: u64 = 1 << 60;
    /// It would be a defect if the machine were frozen.
    pub(super) const DEFECT_IF_FROZEN: u64 = 1 << 61;
    /// A transition can fire.
    pub(super) const ABLE: u64 = 1 << 62;
    const PRESENT: u64 = 1 << 63;

    pub(super) fn new(first: RowStart, count: usize, flags: u64) -> Self {
        Self(u64::from(first) | (count as u64) << 32 | flags | Self::PRESENT)
    }

    #[inline(always)]
    pub(super) fn first(self) -> RowStart {
        self.0 as RowStart
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        (self.0 >> 32) as usize & Self::MOST_ROWS
    }

    #[inline(always)]
    pub(super) fn has(self, flag: u64) -> bool {
        self.0 & flag != 0
    }
}

/// An open-addressed table. An entry is a read set, an [`MemoEntry`] and a set of awaited machines.
#[derive(Debug)]
pub(super) struct Memo<const W: usize> {
    pub(super) group: Arc<TransitionGroup>,
    masks: Arc<[u64]>,
    control_word: usize,
    control_shift: u32,
    control_mask: u64,
    entries: Vec<u64>,
    /// Takes a hash to a slot.
    slot_shift: u32,
    used: usize,
    set_words: usize,
    pub(super) sleeper: Sleep,
    pub(super) row_stride: u64,
}

const FIRST_SLOTS: usize = 8;

impl<const W: usize> Memo<W> {
    pub(super) fn new(group: &Arc<TransitionGroup>, machines: usize, set_words: usize) -> Self {
        let mut memo = Self {
            group: Arc::clone(group),
            masks: Arc::clone(&group.masks),
            control_word: group.control.start / 64,
            control_shift: (group.control.start % 64) as u32,
            control_mask: (1 << group.control.width) - 1,
            entries: Vec::new(),
            slot_shift: 0,
            used: 0,
            set_words,
            sleeper: Sleep::of(group.machine, machines),
            row_stride: Rows::<W>::stride(group.words.len()) as u64,
        };
        memo.clear();
        memo
    }

    pub(super) fn clear(&mut self) {
        self.used = 0;
        self.allocate(FIRST_SLOTS);
    }

    fn allocate(&mut self, slots: usize) -> Vec<u64> {
        self.slot_shift = 64 - slots.ilog2();
        let entries = vec![0; slots * self.stride()];
        std::mem::replace(&mut self.entries, entries)
    }

    /// The words that the table takes.
    pub(super) fn size(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        width::<W>(self.group.words.len())
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        self.key_words() + 1 + if W == ANY { self.set_words } else { 1 }
    }

    #[inline(always)]
    pub(super) fn control(&self, state: &[u64]) -> usize {
        let word = state[if W == 1 { 0 } else { self.control_word }];
        (word.wrapping_shr(self.control_shift) & self.control_mask) as usize
    }

    #[inline(always)]
    fn read_set(&self, state: &[u64]) -> impl Iterator<Item = u64> + Clone {
        let count = self.key_words();
        let masks = &self.masks[self.control(state) * count..][..count];
        let word = move |at: usize| state[if W == ANY { self.group.words[at] } else { at }];
        (0..count).map(move |at| word(at) & masks[at])
    }

    /// Where the entry for a read set starts, and whether it is there or has yet to be put there.
    #[inline(always)]
    fn probe(&self, read_set: impl Iterator<Item = u64> + Clone) -> Result<usize, usize> {
        let (count, stride) = (self.key_words(), self.stride());
        let scramble =
            |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(MULTIPLIER);
        let hash = read_set.clone().fold(0, scramble);
        let mut start = hash.wrapping_shr(self.slot_shift) as usize * stride;
        loop {
            let entry = &self.entries[start..start + stride];
            let difference = (read_set.clone().zip(entry)).fold(0, |sum, (a, b)| sum | a ^ b);
            if entry[count] == 0 {
                return Err(start);
            } else if difference == 0 {
                return Ok(start);
            }
            start += stride;
            if start == self.entries.len() {
                start = 0;
            }
        }
    }

    /// Where the entry for the state's read set starts.
    #[inline(always)]
    pub(super) fn find(&self, state: &[u64]) -> Option<usize> {
        self.probe(self.read_set(state)).ok()
    }

    #[inline(always)]
    pub(super) fn read(&self, start: usize) -> (MemoEntry, &[u64]) {
        let entry = &self.entries[start..start + self.stride()];
        let count = self.key_words();
        (MemoEntry(entry[count]), &entry[count + 1..])
    }

    /// Adds the entry for the state's read set, and returns where it starts.
    pub(super) fn insert(&mut self, state: &[u64], answer: MemoEntry, awaited: &[u64]) -> usize {
        let (count, stride) = (self.key_words(), self.stride());
        let slots = self.entries.len() / stride;
        self.used += 1;
        // A collision costs a mispredicted branch, so a small table is kept sparse.
        let sparseness = if self.entries.len() < 1 << 12 { 8 } else { 2 };
        if self.used * sparseness > slots {
            for entry in self.allocate(slots * 2).chunks_exact(stride) {
                if entry[count] != 0 {
                    let (Ok(start) | Err(start)) = self.probe(entry[..count].iter().copied());
                    self.entries[start..start + stride].copy_from_slice(entry);
                }
            }
        }
        let (Ok(start) | Err(start)) = self.probe(self.read_set(state));
        let masks = &self.masks[self.control(state) * count..];
        let entry = &mut self.entries[start..start + stride];
        for ((key, &word), mask) in entry.iter_mut().zip(&self.group.words).zip(masks) {
            *key = state[word] & mask;
        }
        entry[count] = answer.0;
        entry[count + 1..].copy_from_slice(awaited);
        start
    }
}

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
