//! What a search may use, and why it ended early.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::memory::{MemorySource, memory_limit};

/// What a check may use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// All cores unless given.
    pub threads: Option<NonZeroUsize>,
    /// The most states to examine.
    pub max_states: Option<u64>,
    /// In bytes. Unless given, most of what the process may really use.
    pub max_memory: Option<u64>,
    /// The longest time to take.
    pub timeout: Option<Duration>,
    /// When that time began to run. Unless given, it begins with the check.
    pub started: Option<Instant>,
    /// Whether all the memory of the process counts, and not only the check's own tables.
    pub counts_process: bool,
    #[doc(hidden)]
    pub tuning: Tuning,
}

/// The sizes at which the engines change their ways. They never change a verdict. Tests lower
/// them, so that small models cross them.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The full search has a model to itself up to this many states.
    pub full_search_states: u64,
    /// An attempt at reduction that shows no promise is held to one in so many of its states.
    pub doubtful_share: u64,
    /// The numbers of a wide state's halves make one key while both have at most this many bits.
    pub half_bits: usize,
    /// A thread forgets the steps that it has memoised when they take this many words.
    pub memo_words: usize,
    /// A level with fewer states than this is taken one step at a time.
    pub narrow_level: usize,
    /// Threads start when this many states have been found.
    pub parallel_states: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            full_search_states: 250_000,
            doubtful_share: 40,
            half_bits: 26,
            memo_words: 1 << 22,
            narrow_level: 48,
            parallel_states: 4096,
        }
    }
}

impl Limits {
    /// The time of a search that need not end by itself, when no timeout is given.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(60);

    /// The limit that a stop ran into, if it is one of these.
    pub fn behind(&self, stop: Stop) -> Option<Limit> {
        match stop {
            Stop::States => self.max_states.map(Limit::States),
            Stop::Memory => {
                let (bytes, source) = memory_limit(self.max_memory);
                Some(Limit::Memory { bytes, source })
            }
            Stop::Time => Some(Limit::Time {
                allowed: self.timeout.unwrap_or(Self::DEFAULT_TIME),
                is_given: self.timeout.is_some(),
            }),
            Stop::Numbers | Stop::Interrupted | Stop::FailFast => None,
        }
    }
}

/// A limit that was reached, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names of the fields say it all")]
pub enum Limit {
    /// [`Limits::max_states`].
    States(u64),
    /// On memory.
    Memory { bytes: u64, source: MemorySource },
    /// [`Limits::timeout`], or [`Limits::DEFAULT_TIME`].
    Time { allowed: Duration, is_given: bool },
}

/// Why a search ended before it had seen everything.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// It reached the most states allowed.
    #[serde(rename = "max-states")]
    States,
    /// It reached the memory limit, or the system had no more to give.
    #[serde(rename = "max-memory")]
    Memory,
    /// It reached the time limit.
    #[serde(rename = "timeout")]
    Time,
    /// Its numbers grew too large for exact arithmetic.
    Numbers,
    /// It was told to stop through [`Progress::interrupt`](crate::Progress::interrupt).
    #[serde(rename = "interrupt")]
    Interrupted,
    /// It was asked to stop at the first violation, and found one.
    FailFast,
}
