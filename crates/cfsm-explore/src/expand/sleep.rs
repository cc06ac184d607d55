//! Sleep sets, after Godefroid: they skip most steps that lead to a known state, and lose no state.
//!
//! The search reaches each state first by its least shortest path, comparing paths by the machines
//! that move. A machine sleeps when any step of it could change places with the path's last steps
//! and so come before a step of a later machine. That would make a lesser path to the same state,
//! so no least path takes a sleeper's step, and the order of the search stays as it was.

use cfsm_model::MachineId;

/// A set of sleeping machines. Beyond 32 machines, neighbours share a bit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sleep(pub(crate) u32);

impl Sleep {
    pub(crate) const ALL: Self = Self(u32::MAX);

    /// The set of just one machine, among `count`.
    pub(super) fn of(machine: MachineId, count: usize) -> Self {
        Self(1 << (machine.index() * 32 / count.max(32)))
    }
}

/// What a step does to the sleepers: whom it leaves asleep, and whom it puts to sleep.
#[derive(Clone, Copy, Debug)]
pub(super) struct SleepRule(pub(super) u64);

impl SleepRule {
    pub(super) fn new(mover: Sleep, disturbed: Sleep) -> Self {
        let (kept, earlier) = (!disturbed.0, mover.0 - 1);
        Self(u64::from(kept) | u64::from(earlier & kept) << 32)
    }

    #[inline(always)]
    pub(super) fn apply(self, sleep: Sleep) -> Sleep {
        Sleep(sleep.0 & self.0 as u32 | (self.0 >> 32) as u32)
    }
}
