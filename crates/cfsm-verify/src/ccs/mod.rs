//! CCS processes: their checks, their traces, and walks through them.

mod check;
mod formulas;
mod project;
mod trace;
mod walk;

pub use cfsm_ccs::{
    Action, Claim, Move, Process, Project, SavedProperty, Share, Space, State, Stepper, TermId,
};
use cfsm_graph::{Budget, Limits, Progress, Stop};
use cfsm_model::Logic;

use crate::trace::NamedDefect;

pub use check::{Outcome, Report, verify};
pub use formulas::Formulas;
pub use project::{Checked, verify_project};
pub(crate) use trace::call;
pub use trace::{Fate, Followed, component_name, named_step};
pub use walk::Walk;

/// A run of a process from its start.
#[derive(Clone, Debug)]
pub struct Run {
    /// The steps.
    pub moves: Vec<Move>,
    /// For a run that ends in a loop, the number of steps before the loop.
    pub loop_start: Option<usize>,
    /// The state after the last step.
    pub end: State,
    /// What is wrong there.
    pub defect: NamedDefect,
    /// The formulas that the process was checked with.
    pub logic: Logic,
}

/// Searches a process as far as the limits allow, and shows its graph to `look`.
pub fn with_space<R>(
    process: &Process,
    limits: &Limits,
    progress: &Progress,
    look: impl FnOnce(&Space) -> R,
) -> Result<R, Stop> {
    let budget = Budget::new(limits, progress);
    let space = Space::new(process, false, &budget)?;
    space.sound_graph()?;
    Ok(look(&space))
}
