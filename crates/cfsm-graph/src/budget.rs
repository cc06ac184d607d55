//! Holds every phase of a check to its limits. Running out is a value, never a crash.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use hashbrown::HashTable;

use crate::limits::{Limits, Stop, Tuning};
use crate::memory::MemoryGuard;
use crate::pool::ThreadPool;
use crate::progress::Progress;

/// How long runs may still be written out after the time limit or an interrupt.
const GRACE: Duration = Duration::from_millis(400);
/// [`Budget::spend`] polls once in this much work.
const POLL_INTERVAL: u64 = 1 << 10;

/// The threads, time, memory and work of one check.
///
/// Work is counted in units of about one state of the full search. Unlike time, it is the same on
/// every run.
#[derive(Debug)]
pub struct Budget<'p> {
    progress: &'p Progress,
    shared: Arc<Shared>,
    deadline: Option<Instant>,
    has_grace: bool,
    max_states: u64,
    max_work: u64,
    work: AtomicU64,
}

/// What a budget has in common with those that are derived from it.
#[derive(Debug)]
struct Shared {
    pool: ThreadPool,
    tuning: Tuning,
    memory: MemoryGuard,
    grace_ends: OnceLock<Instant>,
    set_aside: Mutex<(Duration, usize)>,
}

impl<'p> Budget<'p> {
    /// Starts the clock, unless the limits say that it runs already.
    pub fn new(limits: &Limits, progress: &'p Progress) -> Self {
        let started = limits.started.unwrap_or_else(Instant::now);
        Self {
            progress,
            shared: Arc::new(Shared {
                pool: ThreadPool::new(limits.threads),
                tuning: limits.tuning,
                memory: MemoryGuard::new(limits.max_memory, limits.counts_process),
                grace_ends: OnceLock::new(),
                set_aside: Mutex::default(),
            }),
            deadline: limits.timeout.and_then(|time| started.checked_add(time)),
            has_grace: false,
            max_states: limits.max_states.unwrap_or(u64::MAX).max(1),
            max_work: u64::MAX,
            work: AtomicU64::new(0),
        }
    }

    /// The same time, memory and threads, for at most so many states and so much work.
    /// Passing either is [`Stop::States`].
    pub fn limited(&self, states: u64, work: u64) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            max_states: states.min(self.max_states).max(1),
            max_work: work,
            work: AtomicU64::new(0),
            ..*self
        }
    }

    /// The same, with only half of the time that is left.
    pub fn halved(&self) -> Self {
        let now = Instant::now();
        Self {
            deadline: (self.deadline).map(|end| now + end.saturating_duration_since(now) / 2),
            ..self.limited(u64::MAX, u64::MAX)
        }
    }

    /// A budget for writing out what was found. It outlasts the time limit and an interrupt briefly.
    pub fn with_grace(&self) -> Self {
        Self {
            has_grace: true,
            max_states: u64::MAX,
            ..self.limited(u64::MAX, u64::MAX)
        }
    }

    /// Where the check's figures go.
    pub fn progress(&self) -> &'p Progress {
        self.progress
    }

    /// The sizes at which the engines change their ways.
    pub fn tuning(&self) -> &Tuning {
        &self.shared.tuning
    }

    /// The threads.
    pub fn pool(&self) -> &ThreadPool {
        &self.shared.pool
    }

    /// The most states that a search may keep. `u64::MAX` if there is no such limit.
    pub fn max_states(&self) -> u64 {
        self.max_states
    }

    /// The work spent so far.
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Counts work, and now and then asks whether the check may go on.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), Stop> {
        let before = self.work.fetch_add(work as u64, Relaxed);
        let after = before.saturating_add(work as u64);
        if after > self.max_work {
            Err(Stop::States)
        } else if before / POLL_INTERVAL != after / POLL_INTERVAL {
            self.poll()
        } else {
            Ok(())
        }
    }

    /// Says that this phase has dealt with `states` states, and asks whether it may go on.
    pub fn check(&self, states: u64) -> Result<(), Stop> {
        self.progress.states.store(states, Relaxed);
        self.poll()
    }

    /// Asks whether the check may go on.
    pub fn poll(&self) -> Result<(), Stop> {
        let now = Instant::now();
        let stop = if self.progress.is_interrupted() {
            Stop::Interrupted
        } else if self.deadline.is_some_and(|end| now >= end) {
            Stop::Time
        } else if self.has_grace
            || self
                .shared
                .memory
                .holds(now, self.progress.memory.load(Relaxed))
        {
            return Ok(());
        } else {
            return Err(Stop::Memory);
        };
        let is_excused =
            self.has_grace && now < *self.shared.grace_ends.get_or_init(|| now + GRACE);
        if is_excused { Ok(()) } else { Err(stop) }
    }

    /// Sets time and memory aside for work that comes after the check, and cannot be interrupted.
    /// Returns whether there was enough, beside what has been set aside before.
    pub fn set_aside(&self, time: Duration, bytes: usize) -> bool {
        let mut aside = self
            .shared
            .set_aside
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let (time, bytes) = (aside.0 + time, aside.1 + bytes);
        let is_late = |end| Instant::now() + time > end + GRACE;
        let has_time = time < GRACE / 4
            || !self.progress.is_interrupted() && !self.deadline.is_some_and(is_late);
        let has_enough = has_time && Claim::new(self).set(bytes).is_ok();
        if has_enough {
            *aside = (time, bytes);
        }
        has_enough
    }

    /// [`Budget::check`] for a tight loop: it looks only now and then.
    #[inline]
    pub fn tick(&self, states: usize) -> Result<(), Stop> {
        match states % 4096 {
            0 => self.check(states as u64),
            _ => Ok(()),
        }
    }
}

/// Memory that counts against the budget until it is dropped.
#[derive(Debug)]
pub struct Claim<'b> {
    budget: &'b Budget<'b>,
    bytes: u64,
}

impl<'b> Claim<'b> {
    /// A claim on nothing yet.
    pub fn new(budget: &'b Budget<'b>) -> Self {
        Self { budget, bytes: 0 }
    }

    /// Changes its size.
    pub fn set(&mut self, bytes: usize) -> Result<(), Stop> {
        let (bytes, total) = (bytes as u64, &self.budget.progress.memory);
        if let Some(freed) = self.bytes.checked_sub(bytes) {
            total.fetch_sub(freed, Relaxed);
        } else {
            let added = bytes - self.bytes;
            let used = total.fetch_add(added, Relaxed).saturating_add(added);
            if !self.budget.shared.memory.allows(used, added) {
                total.fetch_sub(added, Relaxed);
                return Err(Stop::Memory);
            }
            self.budget.progress.peak_memory.fetch_max(used, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Makes room for one more entry in the table that this is the claim for.
    #[inline]
    pub fn make_room<T>(
        &mut self,
        table: &mut HashTable<T>,
        hash: impl Fn(&T) -> u64,
    ) -> Result<(), Stop> {
        if table.len() == table.capacity() {
            self.set(table.allocation_size() * 3)?;
            table.try_reserve(1, hash).map_err(|_| Stop::Memory)?;
            self.set(table.allocation_size())?;
        }
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.budget.progress.memory.fetch_sub(self.bytes, Relaxed);
    }
}
