//! Computes successors without interpreting: each transition group looks the values of its read set
//! up in a memo table.

mod choose;
mod learn;
mod memo;
mod partition;
mod purpose;
mod rows;
mod sleep;
mod waits;

use std::sync::Arc;

use cfsm_graph::{Budget, Buffer, Claim, Stop};
use cfsm_system::{Observations, Rank};

use crate::words::{ANY, width};
use choose::Chooser;
use learn::{Examined, Learner};
use memo::{Memo, MemoEntry};
use waits::{MachineSet, Waits};

pub(crate) use partition::Partition;
pub(crate) use purpose::{Labels, Purpose, served_by};
pub(crate) use sleep::Sleep;

/// This many steps of a group are written without a branch.
const BURST: usize = 4;

/// Consecutive states, each with the machines that sleep in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch<'a> {
    pub(crate) first: Rank,
    pub(crate) states: &'a [u64],
    pub(crate) sleeps: &'a [Sleep],
}

/// A step that is yet to be taken: the position of its source in a batch, and a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pending(u64);

impl Pending {
    #[inline(always)]
    pub(crate) fn source(self) -> usize {
        (self.0 >> 32) as usize
    }
}

/// One thread's successor function.
#[derive(Debug)]
pub(crate) struct Expander<'p, const W: usize> {
    partition: Arc<Partition<'p>>,
    words: usize,
    /// With `quiescent` false, and with it true if some guard reads it.
    memos: [Vec<Memo<W>>; 2],
    learner: Learner<'p, W>,
    waits: Waits<'p, W>,
    chooser: Chooser<W>,
    seeks_frozen: bool,
    pending: Buffer<'p, Pending>,
    pending_count: usize,
    budget: &'p Budget<'p>,
    claim: Claim<'p>,
    claimed_words: usize,
    /// The positions in the last batch of the states with a cut step or a range error, in a graph
    /// or among the chosen machines.
    pub(crate) open: Vec<usize>,
    has_labels: bool,
    /// The steps from all states expanded so far, those of sleepers too.
    pub(crate) transitions: u64,
}

impl<'p, const W: usize> Expander<'p, W> {
    pub(crate) fn new(
        partition: &Arc<Partition<'p>>,
        purpose: Purpose<'p>,
        seeks_frozen: bool,
        budget: &'p Budget<'p>,
    ) -> Self {
        let system = &partition.system;
        let machines = system.model().machines.len();
        let set_words = MachineSet::words_for(machines);
        let memos = |is_needed: bool| {
            let groups = partition.groups.iter().filter(|_| is_needed);
            (groups.map(|group| Memo::new(group, machines, set_words))).collect()
        };
        Self {
            partition: Arc::clone(partition),
            words: system.words(),
            memos: [memos(true), memos(system.uses_quiescent())],
            learner: Learner::new(system, purpose, set_words),
            chooser: Chooser::new(machines, set_words),
            waits: Waits::new(partition),
            seeks_frozen,
            pending: Buffer::new(budget),
            pending_count: 0,
            budget,
            claim: Claim::new(budget),
            claimed_words: 0,
            open: Vec::new(),
            has_labels: matches!(purpose, Purpose::Graph(_)),
            transitions: 0,
        }
    }

    pub(crate) fn observations(&mut self) -> &mut Observations {
        &mut self.learner.observations
    }

    /// Examines a batch. Its waking machines' steps are then [`Expander::pending`], in order.
    #[inline]
    pub(crate) fn expand(&mut self, batch: Batch) -> Result<(), Stop> {
        self.examine(batch, |this, position, _, flags| {
            if this.has_labels && flags.has(MemoEntry::OPEN) {
                this.open.push(position);
            }
            Ok(())
        })
    }

    /// Examines a batch in which all machines sleep, and wakes a chosen few that are not `resting`.
    #[inline]
    pub(crate) fn expand_chosen(&mut self, batch: Batch, resting: &[u64]) -> Result<(), Stop> {
        self.examine(batch, |this, position, is_quiescent, _| {
            let (chooser, rows) = (&mut this.chooser, &this.learner.rows);
            let groups = || this.memos[0].iter().zip(this.waits.answers());
            chooser.clear();
            for (memo, answer) in groups() {
                chooser.add(
                    memo.group.machine.index(),
                    answer,
                    rows.note(answer.first(), 1 + chooser.words()),
                );
            }
            chooser.choose(resting, !is_quiescent);
            for (memo, answer) in groups()
                .filter(|(memo, _)| choose::contains(&chooser.chosen, memo.group.machine.index()))
            {
                let first = (position as u64) << 32 | u64::from(answer.first());
                this.pending
                    .pad(this.pending_count + answer.count(), Pending(0))?;
                for row in 0..answer.count() {
                    this.pending[this.pending_count + row] =
                        Pending(first + row as u64 * memo.row_stride);
                }
                this.pending_count += answer.count();
                if answer.has(MemoEntry::OPEN) {
                    this.open.push(position);
                }
            }
            Ok(())
        })
    }

    /// The words in a set of machines.
    pub(crate) fn set_words(&self) -> usize {
        self.chooser.words()
    }

    /// The machines that were chosen in the last state, and those that could move there.
    pub(crate) fn last_choice(&self) -> [&[u64]; 2] {
        [&self.chooser.chosen, &self.chooser.able]
    }

    /// Consults the groups about each state. `then` gets its position, whether it is quiescent,
    /// and the groups' flags.
    #[inline(always)]
    fn examine(
        &mut self,
        batch: Batch,
        then: impl Fn(&mut Self, usize, bool, MemoEntry) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.claimed_words > self.budget.tuning().memo_words {
            self.forget();
        }
        self.pending_count = 0;
        self.open.clear();
        let states = batch.states.chunks_exact(width::<W>(self.words));
        for (position, (state, &sleep)) in states.zip(batch.sleeps).enumerate() {
            let mut examined = Examined {
                state,
                rank: Rank(batch.first.0 + position as u64),
                is_quiescent: false,
            };
            let flags = loop {
                let flags = self.consult(examined, position, sleep)?;
                if examined.is_quiescent || self.memos[1].is_empty() || flags.has(MemoEntry::ABLE) {
                    break flags;
                }
                examined.is_quiescent = true;
            };
            if self.seeks_frozen {
                (self.waits).examine(
                    state,
                    examined.rank,
                    &mut self.learner.observations,
                    self.budget,
                )?;
            }
            then(self, position, examined.is_quiescent, flags)?;
        }
        Ok(())
    }

    /// Looks the state up in every group, and returns all their flags.
    #[inline(always)]
    fn consult(
        &mut self,
        examined: Examined,
        position: usize,
        sleep: Sleep,
    ) -> Result<MemoEntry, Stop> {
        let memos = &mut self.memos[usize::from(examined.is_quiescent)];
        let slack = memos.len() * BURST;
        self.pending.pad(self.pending_count + slack, Pending(0))?;
        let (waiters, wide_sets) = self.waits.slots();
        let (mut count, mut steps, mut flags) = (self.pending_count, 0, 0);
        for (group, (memo, waiter)) in memos.iter_mut().zip(waiters).enumerate() {
            let start = match memo.find(examined.state) {
                Some(start) => start,
                None => {
                    let start =
                        self.learner
                            .learn(&self.partition.system, memo, examined, self.budget)?;
                    self.claimed_words = self.learner.memo_size + self.learner.rows.len();
                    claim(&mut self.claim, self.claimed_words)?;
                    start
                }
            };
            let (answer, awaited) = memo.read(start);
            waiter.answer = answer;
            waiter.awaited = awaited[0];
            if W == ANY {
                wide_sets[group * awaited.len()..][..awaited.len()].copy_from_slice(awaited);
            }
            flags |= answer.0;
            steps += answer.count();

            let is_awake = sleep.0 & memo.sleeper.0 == 0;
            let taken = std::hint::select_unpredictable(is_awake, answer.count(), 0);
            let first = (position as u64) << 32 | u64::from(answer.first());
            let stride = if W == ANY {
                memo.row_stride
            } else {
                2 + 2 * W as u64
            };
            let write = |slots: &mut [Pending]| {
                let slots = slots.iter_mut().zip(0..);
                slots.for_each(|(slot, row)| *slot = Pending(first + row * stride));
            };
            write(&mut self.pending[count..count + BURST]);
            if taken > BURST {
                self.pending.pad(count + taken + slack, Pending(0))?;
                write(&mut self.pending[count..count + taken]);
            }
            count += taken;
        }
        self.pending_count = count;
        self.transitions += steps as u64;
        Ok(MemoEntry(flags))
    }

    #[cold]
    fn forget(&mut self) {
        self.memos.iter_mut().flatten().for_each(Memo::clear);
        self.learner.rows.clear();
        (self.learner.memo_size, self.claimed_words) = (0, 0);
    }

    #[inline(always)]
    pub(crate) fn pending(&self) -> &[Pending] {
        &self.pending[..self.pending_count]
    }

    /// Writes the state that a step of the last batch leads to, and returns who sleeps there.
    #[inline(always)]
    pub(crate) fn take(&self, batch: Batch, step: Pending, out: &mut [u64]) -> Sleep {
        let (words, source) = (width::<W>(self.words), step.source());
        let state = &batch.states[source * words..][..words];
        let rows = &self.learner.rows;
        rows.apply(
            step.0 as u32,
            state,
            batch.sleeps[source],
            &mut out[..words],
        )
    }

    #[inline(always)]
    pub(crate) fn label(&self, step: Pending) -> u32 {
        self.learner.rows.label(step.0 as u32)
    }
}

/// Claims the memory of `words` remembered words, in large pieces.
fn claim(claim: &mut Claim, words: usize) -> Result<(), Stop> {
    // Rows are found by 32-bit numbers.
    if words > MemoEntry::MOST_ROWS {
        return Err(Stop::Memory);
    }
    claim.set((words * size_of::<u64>()) >> 16 << 16)
}
