//! What searches and runs cost, as far as the size of the model tells. Counting it this way keeps
//! it the same at every thread count.

use std::time::Duration;

use cfsm_graph::Budget;
use cfsm_model::Model;

use super::WitnessError;

/// No longer run is written out.
pub(crate) const LONGEST_RUN: usize = 1_000_000;
/// What a step costs once it is confirmed, saved and reported. A run of up to `SHORT_RUN` is always afforded.
const STEP_BYTES: usize = 1024;
const STEP_TIME: Duration = Duration::from_micros(8);
const SHORT_RUN: usize = 4096;

/// Sets aside what it takes to write out a run of so many steps.
pub(crate) fn afford_run(steps: usize, budget: &Budget) -> Result<(), WitnessError> {
    let is_afforded = steps <= SHORT_RUN
        || steps <= LONGEST_RUN && budget.set_aside(STEP_TIME * steps as u32, steps * STEP_BYTES);
    is_afforded.then_some(()).ok_or(WitnessError::TooLong)
}

/// The work of a search that is set up anew.
#[derive(Clone, Copy)]
pub(crate) struct SearchCost {
    pub(crate) setup: u64,
    per_state: u64,
}

impl SearchCost {
    pub(crate) fn new(model: &Model, bound: u32) -> Self {
        let busiest = model.machines.iter().map(|machine| {
            machine
                .states
                .iter()
                .map(|state| state.outgoing.len())
                .max()
        });
        let (moves, channels) = (
            busiest.flatten().sum::<usize>() as u64,
            model.channels.len() as u64,
        );
        Self {
            setup: 2000 + 64 * (model.transitions.len() as u64 + channels),
            per_state: 4 + moves / 2 + channels * u64::from(bound) / 16,
        }
    }

    /// The states that some work buys, unless it does not even cover the setup.
    pub(crate) fn states(self, work: u64) -> Option<u64> {
        Some((work.checked_sub(self.setup)? / self.per_state).max(1))
    }

    pub(crate) fn work(self, states: u64) -> u64 {
        states
            .saturating_mul(self.per_state)
            .saturating_add(self.setup)
    }
}
