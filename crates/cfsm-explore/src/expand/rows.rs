//! Steps as *rows*: a shift of one queue and a set of bits to flip, valid for a whole read set.
//!
//! A row is derived from one step of the interpreter, so it has no semantics of its own.

use cfsm_system::Shift;

use super::sleep::{Sleep, SleepRule};
use crate::words::{ANY, width};

/// Where a row starts.
pub(super) type RowStart = u32;

/// Each row is a sleep rule, a word of small numbers, then a pair of words for each word that it
/// may change: the mask of the queue, and the flips. In a wide state the pairs are triples, with
/// the word's position, and their number comes before them.
#[derive(Debug, Default)]
pub(super) struct Rows<const W: usize> {
    words: Vec<u64>,
}

impl<const W: usize> Rows<W> {
    const HEADER: usize = if W == ANY { 3 } else { 2 };
    const COLUMNS: usize = if W == ANY { 3 } else { 2 };

    /// The distance between the rows of a group with this many words.
    pub(super) fn stride(group_words: usize) -> usize {
        Self::HEADER + Self::COLUMNS * width::<W>(group_words)
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
    }

    /// Adds room for a note on the rows that follow.
    pub(super) fn leave_room(&mut self, length: usize) {
        self.words.resize(self.words.len() + length, 0);
    }

    pub(super) fn set_note(&mut self, first: usize, note: &[u64]) {
        self.words[first - note.len()..first].copy_from_slice(note);
    }

    #[inline(always)]
    pub(super) fn note(&self, first: RowStart, length: usize) -> &[u64] {
        &self.words[first as usize - length..][..length]
    }

    /// Adds the row that takes `state` to `target`, which differ only in `words`.
    pub(super) fn push(
        &mut self,
        words: &[usize],
        [state, target]: [&[u64]; 2],
        shift: Shift,
        rule: SleepRule,
        label: u32,
    ) {
        let start = self.words.len();
        self.words.resize(start + Self::stride(words.len()), 0);
        let (header, body) = self.words[start..].split_at_mut(Self::HEADER);
        header[0] = rule.0;
        header[1] = shift.distance as u64 | u64::from(label) << 32;
        if W == ANY {
            header[2] = words.len() as u64;
        }
        for (word, mask) in shift.slots.masks() {
            body[words.partition_point(|&other| other < word) * Self::COLUMNS] = mask;
        }
        let mut carry = 0;
        for (columns, &word) in body.chunks_exact_mut(Self::COLUMNS).zip(words).rev() {
            let shifted = advance(state[word], columns[0], shift.distance as u32, &mut carry);
            columns[1] = shifted ^ target[word];
            if W == ANY {
                columns[2] = word as u64;
            }
        }
    }

    #[inline(always)]
    pub(super) fn label(&self, row: RowStart) -> u32 {
        (self.words[row as usize + 1] >> 32) as u32
    }

    /// Writes the state after the row's step, and returns who sleeps there.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        row: RowStart,
        state: &[u64],
        sleep: Sleep,
        out: &mut [u64],
    ) -> Sleep {
        let start = row as usize;
        let mut count = W;
        if W == ANY {
            out.copy_from_slice(state);
            count = self.words[start + 2] as usize;
        }
        let (header, body) = self.words[start..start + Self::stride(count)].split_at(Self::HEADER);
        let mut carry = 0;
        for (position, columns) in body.chunks_exact(Self::COLUMNS).enumerate().rev() {
            let word = if W == ANY {
                columns[2] as usize
            } else {
                position
            };
            out[word] = advance(state[word], columns[0], header[1] as u32, &mut carry) ^ columns[1];
        }
        SleepRule(header[0]).apply(sleep)
    }
}

/// Moves the bits of `queue` down by `distance`. Those of the head land outside the queue, but the
/// head is in the read set, so the row's flips take them away again.
#[inline(always)]
fn advance(word: u64, queue: u64, distance: u32, carry: &mut u64) -> u64 {
    let slots = word & queue;
    let moved = slots.wrapping_shr(distance) | *carry;
    *carry = (slots << 1).wrapping_shl(!distance);
    word ^ slots ^ moved
}
