//! The full search. It finds states in the order of a sequential breadth-first search, so its
//! counts, observations and paths are the same at every thread count.

mod frontier;
mod levels;
mod round;

use cfsm_graph::{Budget, Phase, Stop};
use cfsm_system::{Query, System};

use crate::Exploration;
use crate::words::at_width;
use levels::{Resumable, start};

/// A search of all the states that a system can reach. It can be paused.
pub struct FullSearch<'b> {
    /// What it has found. While it is paused, that is only what its finished levels showed.
    pub found: Exploration<'b>,
    query: Query,
    keeps_states: bool,
    budget: &'b Budget<'b>,
    paused: Option<Box<dyn Resumable<'b> + 'b>>,
}

impl<'b> FullSearch<'b> {
    /// One that has not begun. With `keeps_states`, its graph can be built afterwards.
    pub fn new(
        system: System<'b>,
        query: &Query,
        keeps_states: bool,
        budget: &'b Budget<'b>,
    ) -> Self {
        Self {
            found: Exploration::new(system, budget),
            query: query.clone(),
            keeps_states,
            budget,
            paused: None,
        }
    }

    /// Goes on until it has found more than so many states. Returns whether it has ended instead,
    /// and so freed its visited set.
    pub fn advance(&mut self, states: u64) -> bool {
        loop {
            self.budget.progress().begin(Phase::Search);
            self.found.stopped = self.resume(states).err();
            if self.paused.is_some() || !self.found.restart_wider() {
                return self.paused.is_none();
            }
        }
    }

    fn resume(&mut self, states: u64) -> Result<(), Stop> {
        let (found, query) = (&mut self.found, &self.query);
        let mut levels = match self.paused.take() {
            Some(levels) => levels,
            None => at_width!(
                &found.system,
                start(found, query, self.keeps_states, self.budget)
            )?,
        };
        let is_paused = levels.advance(found, states)?;
        self.paused = is_paused.then_some(levels);
        Ok(())
    }
}
