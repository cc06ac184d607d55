//! Chooses, for the reduced search, the machines whose steps are taken from a state.
//!
//! Any set that holds all that its members need will do. The lightest is taken, and weights favour
//! few steps and short queues, so that messages are read before more are sent.

use super::memo::MemoEntry;
use crate::words::ANY;

/// Outweighs any set without a cut step, since a search that never chooses one is a proof.
pub(super) const CUT_WEIGHT: u64 = 1 << 24;

/// What the groups of each machine said about the present state. Machines are bits, from 0.
#[derive(Debug)]
pub(super) struct Chooser<const W: usize> {
    words: usize,
    needs: Vec<u64>,
    weights: Vec<u64>,
    everyone: Vec<u64>,
    /// The machines that have a step.
    stepping: Vec<u64>,
    /// The machines that have a step, even a cut or a failing one.
    pub(super) able: Vec<u64>,
    pub(super) chosen: Vec<u64>,
    closure: Vec<u64>,
    waiting: Vec<u64>,
    tried: Vec<u64>,
}

#[inline(always)]
pub(super) fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

/// Takes the last member.
#[inline(always)]
fn pop(set: &mut [u64]) -> Option<usize> {
    let word = set.iter().rposition(|&word| word != 0)?;
    let bit = set[word].ilog2();
    set[word] ^= 1 << bit;
    Some(word * 64 + bit as usize)
}

impl<const W: usize> Chooser<W> {
    pub(super) fn new(machines: usize, words: usize) -> Self {
        let (empty, mut everyone) = (|| vec![0; words], vec![0; words]);
        (0..machines).for_each(|machine| insert(&mut everyone, machine));
        Self {
            words,
            needs: vec![0; machines * words],
            weights: vec![0; machines],
            everyone,
            stepping: empty(),
            able: empty(),
            chosen: empty(),
            closure: empty(),
            waiting: empty(),
            tried: empty(),
        }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> usize {
        if W == ANY { self.words } else { 1 }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        let words = self.words();
        self.needs.fill(0);
        self.weights.fill(0);
        self.stepping[..words].fill(0);
        self.able[..words].fill(0);
    }

    /// Adds a group's answer and its note: a weight, then the machines that it needs.
    #[inline(always)]
    pub(super) fn add(&mut self, machine: usize, answer: MemoEntry, note: &[u64]) {
        let words = self.words();
        self.weights[machine] += note[0];
        for word in 0..words {
            self.needs[machine * words + word] |= note[1 + word];
        }
        self.stepping[machine / 64] |= u64::from(answer.count() > 0) << (machine % 64);
        self.able[machine / 64] |= u64::from(answer.has(MemoEntry::ABLE)) << (machine % 64);
    }

    /// Chooses among the machines that are not `resting`: all of them unless `may_reduce`.
    #[inline(always)]
    pub(super) fn choose(&mut self, resting: &[u64], may_reduce: bool) {
        let words = self.words();
        for (word, resting) in resting[..words].iter().enumerate() {
            self.chosen[word] = self.everyone[word] & !resting;
            self.stepping[word] &= if may_reduce { !resting } else { 0 };
            self.tried[word] = 0;
        }
        let mut best = u64::MAX;
        while let Some(seed) = pop(&mut self.stepping[..words]) {
            if let Some(weight) = self.close(seed, resting, best) {
                best = weight;
                self.chosen[..words].copy_from_slice(&self.closure[..words]);
            }
            insert(&mut self.tried, seed);
        }
    }

    /// The weight of `seed` with all that it needs, if that is below `best`.
    #[inline(always)]
    fn close(&mut self, seed: usize, resting: &[u64], best: u64) -> Option<u64> {
        let words = self.words();
        let (closure, waiting) = (&mut self.closure[..words], &mut self.waiting[..words]);
        closure.fill(0);
        insert(closure, seed);
        waiting.copy_from_slice(closure);
        let mut weight = 0;
        while let Some(machine) = pop(waiting) {
            weight += self.weights[machine];
            // A set with an earlier seed holds that seed's whole set, so it is no lighter.
            if weight >= best || contains(&self.tried, machine) {
                return None;
            }
            for word in 0..words {
                let new = self.needs[machine * words + word] & !closure[word] & !resting[word];
                closure[word] |= new;
                waiting[word] |= new;
            }
        }
        Some(weight)
    }
}
