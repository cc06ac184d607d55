//! One round of the parallel search, in three phases with no locks between threads.
//!
//! First the threads compute the successors of batches of states, and sort them by the shard of the
//! visited set that each belongs to. Then each shard looks up its share, and keeps those that are new.
//! Last, the new states are put back in the order of their steps. The result is what one thread would
//! get by taking the steps one at a time.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cfsm_graph::{Budget, Buffer, Stop};

use super::frontier::Segment;
use crate::expand::{Batch, Expander, Sleep};
use crate::history::{Bits, History};
use crate::store::{Fresh, Router, Shard};

/// The words of successors that a thread makes in a round: about half of its cache.
const THREAD_WORDS: usize = 1 << 16;
/// A thread's share of a round is about this many batches.
pub(super) const THREAD_BATCHES: usize = 16;

/// The successors of one batch. A record is a state, then its step's number and its sleepers.
#[derive(Debug)]
struct SuccessorBatch<'b> {
    batch: usize,
    records: Buffer<'b, u64>,
    /// Where each shard's records end, in words.
    ends: Vec<usize>,
    step_count: usize,
    /// As in [`History::steps`].
    steps: Bits<'b>,
}

/// One thread's share of the first phase.
#[derive(Debug)]
#[repr(align(128))]
pub(super) struct Worker<'b, const W: usize> {
    pub(super) expander: Expander<'b, W>,
    successor_batches: Vec<SuccessorBatch<'b>>,
    batch_count: usize,
    unsorted: Buffer<'b, u64>,
    routes: Buffer<'b, u8>,
}

/// One shard, and what it found new in this round.
#[derive(Debug)]
#[repr(align(128))]
pub(super) struct ShardOwner<'b, const W: usize> {
    pub(super) shard: Shard<'b, W>,
    fresh: Fresh<'b>,
    /// Where each successors's records start in `fresh`, and then their end.
    starts: Vec<usize>,
}

/// The new states of some consecutive successor_batches.
pub(super) struct NewStates<'b> {
    pub(super) segment: Segment<'b>,
    history: History<'b>,
}

impl<'b, const W: usize> Worker<'b, W> {
    pub(super) fn new(expander: Expander<'b, W>, budget: &'b Budget<'b>) -> Self {
        Self {
            expander,
            successor_batches: Vec::new(),
            batch_count: 0,
            unsorted: Buffer::new(budget),
            routes: Buffer::new(budget),
        }
    }

    /// Returns the number of words that it made.
    fn pack(
        &mut self,
        (number, batch): (usize, Batch),
        router: Router,
        budget: &'b Budget<'b>,
    ) -> Result<usize, Stop> {
        self.expander.expand(batch)?;
        if self.batch_count == self.successor_batches.len() {
            self.successor_batches.push(SuccessorBatch {
                batch: 0,
                records: Buffer::new(budget),
                ends: vec![0; router.shards],
                step_count: 0,
                steps: Bits::new(budget),
            });
        }
        let successors = &mut self.successor_batches[self.batch_count];
        self.batch_count += 1;
        let (pending, words) = (self.expander.pending(), router.words::<W>());
        let size = pending.len() * (words + 1);
        (successors.batch, successors.step_count) = (number, pending.len());
        successors.steps.reset(pending.len() + batch.sleeps.len())?;
        successors.records.pad(size, 0)?;
        self.unsorted.pad(size, 0)?;
        self.routes.pad(pending.len(), 0)?;

        let mut places = [0; 256];
        let records = self.unsorted.chunks_exact_mut(words + 1);
        let outputs = records.zip(self.routes.iter_mut());
        for (number, (&step, (record, route))) in pending.iter().zip(outputs).enumerate() {
            let sleep = self.expander.take(batch, step, record);
            record[words] = (number as u64) << 32 | u64::from(sleep.0);
            *route = router.shard::<W>(record) as u8;
            places[usize::from(*route)] += words + 1;
            successors.steps.set(number + step.source());
        }
        let mut total = 0;
        for (place, end) in places.iter_mut().zip(&mut successors.ends) {
            total += std::mem::replace(place, total);
            *end = total;
        }
        let sorted = &mut successors.records[..];
        for (record, &route) in (self.unsorted[..size].chunks_exact(words + 1)).zip(&*self.routes) {
            let place = &mut places[usize::from(route)];
            sorted[*place..*place + words + 1].copy_from_slice(record);
            *place += words + 1;
        }
        Ok(size)
    }
}

impl<'b, const W: usize> ShardOwner<'b, W> {
    pub(super) fn new(router: Router, budget: &'b Budget<'b>) -> Result<Self, Stop> {
        Ok(Self {
            shard: Shard::new(router, budget)?,
            fresh: Fresh {
                words: Buffer::new(budget),
                length: 0,
            },
            starts: Vec::new(),
        })
    }

    fn dedup(&mut self, shard: usize, successor_batches: &[&SuccessorBatch]) -> Result<(), Stop> {
        self.fresh.length = 0;
        self.starts.clear();
        for successors in successor_batches {
            self.starts.push(self.fresh.length);
            let start = shard
                .checked_sub(1)
                .map_or(0, |before| successors.ends[before]);
            let records = &successors.records[start..successors.ends[shard]];
            self.shard.dedup(records, &mut self.fresh)?;
        }
        self.starts.push(self.fresh.length);
        Ok(())
    }

    fn fresh(&self, successor_batches: Range<usize>) -> &[u64] {
        &self.fresh.words[self.starts[successor_batches.start]..self.starts[successor_batches.end]]
    }
}

impl<'b> NewStates<'b> {
    fn gather<const W: usize>(
        &mut self,
        successor_batches: &[&SuccessorBatch],
        share: Range<usize>,
        owners: &[ShardOwner<W>],
        router: Router,
        budget: &'b Budget<'b>,
    ) -> Result<(), Stop> {
        let words = router.words::<W>();
        let fresh = owners.iter().map(|owner| owner.fresh(share.clone()));
        let count = fresh.map(<[u64]>::len).sum::<usize>() / (words + 1);
        self.segment.states.resize(count * words, 0)?;
        self.segment.sleeps.resize(count, Sleep::default())?;
        let (states, sleeps) = (&mut self.segment.states[..], &mut self.segment.sleeps[..]);

        let (mut novelty, mut ranks, mut rank) = (Bits::new(budget), Vec::new(), 0);
        for at in share {
            let parts = owners.iter().map(|owner| owner.fresh(at..at + 1));
            let parts = parts.map(|part| part.chunks_exact(words + 1));
            novelty.reset(successor_batches[at].step_count)?;
            for record in parts.clone().flatten() {
                novelty.set((record[words] >> 32) as usize);
            }
            ranks.clear();
            for word in novelty.words() {
                ranks.push(rank);
                rank += word.count_ones() as usize;
            }
            for part in parts {
                for record in part {
                    let step = (record[words] >> 32) as usize;
                    let earlier = novelty.words()[step / 64] & ((1 << (step % 64)) - 1);
                    let place = ranks[step / 64] + earlier.count_ones() as usize;
                    states[place * words..][..words].copy_from_slice(&record[..words]);
                    sleeps[place] = Sleep(record[words] as u32);
                }
            }
            self.history.steps.append(&successor_batches[at].steps)?;
            self.history.novelty.append(&novelty)?;
        }
        Ok(())
    }

    pub(super) fn record(&self, history: &mut History) -> Result<(), Stop> {
        history.steps.append(&self.history.steps)?;
        history.novelty.append(&self.history.novelty)
    }
}

/// What a round did.
pub(super) struct Round<'b> {
    /// It examined this many of its batches' states, from the first on.
    pub(super) examined: usize,
    /// The size of batch that would have filled the threads' caches.
    pub(super) batch_size: usize,
    pub(super) new_states: Vec<NewStates<'b>>,
}

/// Examines some batches, but fewer if their successors turn out to be many.
pub(super) fn run<'b, const W: usize>(
    batches: &[Batch],
    workers: &mut [Worker<'b, W>],
    owners: &mut [ShardOwner<'b, W>],
    router: Router,
    budget: &'b Budget<'b>,
) -> Result<Round<'b>, Stop> {
    let pool = budget.pool();
    let (next, made) = (AtomicUsize::new(0), AtomicUsize::new(0));
    pool.each(workers, |_, worker| {
        worker.batch_count = 0;
        while made.load(Relaxed) < 2 * THREAD_WORDS * pool.size() {
            let number = next.fetch_add(1, Relaxed);
            let Some(&batch) = batches.get(number) else {
                break;
            };
            made.fetch_add(worker.pack((number, batch), router, budget)?, Relaxed);
        }
        Ok(())
    })?;

    let packed =
        (workers.iter()).flat_map(|worker| &worker.successor_batches[..worker.batch_count]);
    let mut successor_batches: Vec<&SuccessorBatch> = packed.collect();
    successor_batches.sort_unstable_by_key(|successors| successors.batch);
    pool.each(owners, |shard, owner| {
        owner.dedup(shard, &successor_batches)
    })?;

    let shares = pool.size().min(successor_batches.len());
    let new = |_| NewStates {
        segment: Segment::new(budget),
        history: History::new(budget),
    };
    let mut new_states: Vec<_> = (0..shares).map(new).collect();
    pool.each(&mut new_states, |share, new| {
        let share = share * successor_batches.len() / shares
            ..(share + 1) * successor_batches.len() / shares;
        new.gather(&successor_batches, share, owners, router, budget)
    })?;

    let done = batches[..successor_batches.len()].iter();
    let examined: usize = done.map(|batch| batch.sleeps.len()).sum();
    let cost = made.into_inner().max(examined * router.words::<W>()) / examined + 1;
    Ok(Round {
        examined,
        batch_size: (THREAD_WORDS / THREAD_BATCHES / cost).max(1),
        new_states,
    })
}
