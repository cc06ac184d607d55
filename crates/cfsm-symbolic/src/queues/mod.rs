//! Covers all the states of a model with unlimited channels, by finitely many regular sets.
//!
//! This is abstract interpretation with regular sets, after Le Gall, Jeannet and Jéron.
//! The search widens each set of queue contents, so that it ends. What it claims does not rest on
//! that: `confirm` checks the result again, with exact steps alone.

mod confirm;
mod drain;
mod language;
mod library;
mod outcome;
mod search;
mod show;
mod steps;

use cfsm_graph::Budget;
use cfsm_model::{Check, Model};
use cfsm_system::{Letter, Query, System};
pub use outcome::{Obstacle, Precision, Shown};
pub use show::Reached;

use steps::{RegionStepper, Survey};

/// The slots for the sample of a queue, beyond those that its lengths need.
const SAMPLE_ROOM: u32 = 24;

/// A confirmed invariant: every reachable state is in one of its sets.
#[derive(Clone, Debug)]
pub struct Cover {
    /// The number of sets.
    pub size: usize,
    /// No reachable state shows anything else.
    pub shown: Shown,
    /// Whether it was shown that nobody starves.
    pub excludes_starvation: bool,
    /// The sets, if they were asked for.
    pub sets: Vec<Reached>,
}

/// Looks for a cover. It gives up on one that shows so much that it `is_hopeless`. With a `spelling`
/// for letters, it gives the sets too.
pub fn cover(
    model: &Model,
    query: &Query,
    precision: Precision,
    is_hopeless: &dyn Fn(&Shown) -> bool,
    spelling: Option<&dyn Fn(&Letter) -> String>,
    budget: &Budget,
) -> Result<Cover, Obstacle> {
    let survey = Survey::new(model, &query.properties())?;
    let bursts = model.transitions.iter().map(|it| it.sends.len() as u32);
    let room = survey.longest_threshold() + bursts.max().unwrap_or(0) + SAMPLE_ROOM;
    let system = System::roomy(model, room, &query.properties());
    let mut stepper = RegionStepper::new(&system, survey, budget);
    let regions = search::search(&mut stepper, query, precision, is_hopeless, budget)?;
    let shown = confirm::confirm(&mut stepper, &regions, query.seeks_frozen())?;
    // What the sets show stands even if there is no time left for more.
    let excludes_starvation = query.checks.contains(&Check::Starvation)
        && drain::excludes_starvation(&stepper, &regions) == Ok(true);
    let sets = spelling.map(|spelling| show::sets(&stepper, &regions, spelling));
    Ok(Cover {
        size: regions.len(),
        shown,
        excludes_starvation,
        sets: sets.unwrap_or_default(),
    })
}
