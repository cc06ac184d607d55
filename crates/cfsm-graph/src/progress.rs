//! What another thread can see of a running check, and how it can stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

/// What a check is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Finding the reachable states.
    Search,
    /// Joining the states into a graph.
    Graph,
    /// Looking for cycles with no action.
    Livelock,
    /// Looking for machines and channels that starve.
    Starvation,
    /// Replaying counterexamples.
    Traces,
    /// Searching sets of states.
    Sets,
    /// Comparing graphs, or minimising one.
    Compare,
    /// Checking a temporal formula.
    Formula,
}

/// The figures of a check at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// What it is busy with.
    pub phase: Phase,
    /// The states found so far or, after the search, those that this phase has dealt with.
    pub states: u64,
    /// The distance of the farthest state found.
    pub depth: u64,
    /// The bytes that its tables hold.
    pub memory: u64,
}

/// Shared between a check and whoever watches it. One value can serve several checks in turn.
#[derive(Debug, Default)]
pub struct Progress {
    interrupted: Arc<AtomicBool>,
    phase: AtomicU8,
    pub(crate) states: AtomicU64,
    pub(crate) depth: AtomicU64,
    pub(crate) memory: AtomicU64,
    pub(crate) peak_memory: AtomicU64,
}

impl Progress {
    const PHASES: [Phase; 8] = [
        Phase::Search,
        Phase::Graph,
        Phase::Livelock,
        Phase::Starvation,
        Phase::Traces,
        Phase::Sets,
        Phase::Compare,
        Phase::Formula,
    ];

    /// Asks this check, and any later one, to end soon with what it has found.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    /// The flag that [`Progress::interrupt`] sets, for a signal handler to set.
    pub fn interrupt_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupted)
    }

    /// Whether [`Progress::interrupt`] has been called.
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    /// The latest figures.
    pub fn read(&self) -> Reading {
        Reading {
            phase: Self::PHASES[usize::from(self.phase.load(Relaxed))],
            states: self.states.load(Relaxed),
            depth: self.depth.load(Relaxed),
            memory: self.memory.load(Relaxed),
        }
    }

    /// The most bytes that tables have held since this was last called.
    pub fn take_peak_memory(&self) -> u64 {
        self.peak_memory.swap(0, Relaxed)
    }

    /// Says how far from the start a search has got.
    pub fn reach_depth(&self, depth: u64) {
        self.depth.store(depth, Relaxed);
    }

    /// Starts counting states for another phase.
    pub fn begin(&self, phase: Phase) {
        self.phase.store(phase as u8, Relaxed);
        self.states.store(0, Relaxed);
    }
}
