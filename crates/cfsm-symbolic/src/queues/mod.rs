//! Covers all the states of a model with unlimited channels, by finitely many regular sets.
//!
//! The search widens each set of queue contents, so that it ends. What it claims does not rest on
//! that: `confirm` checks the result again, with exact steps alone.

mod confirm;
mod drain;
mod language;
mod library;
mod search;
mod show;
mod steps;

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Stop};
use cfsm_model::{ChannelId, Check, MachineId, Model, PropertyId, StateId};
use cfsm_system::{FindingKey, Letter, Query, Snapshot, System};
use index_vec::IndexVec;

use steps::{RegionStepper, Survey};

/// The slots for the sample of a queue, beyond those that its lengths need.
const SAMPLE_ROOM: u32 = 24;

/// How closely queues are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// Queues that this many letters cannot tell apart are merged. At least 1.
    pub depth: usize,
    /// Whether every channel is taken to lose messages, which makes for fewer sets.
    pub loses_all: bool,
}

/// Why no cover was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The length of an unlimited channel is used other than by comparing it with a constant.
    Counted(ChannelId),
    /// A capacity, or a number that a length is compared with, is too large.
    LongChannel(ChannelId),
    /// A limit was reached.
    Stopped(Stop),
    /// The sets show so much that the search was ended. They may hold unreachable states.
    Coarse,
    /// The sets that the search found are not closed under the model's steps.
    Unconfirmed,
}

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What a set of states may show.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// The keys of defects and of properties.
    pub keys: BTreeSet<FindingKey>,
    /// The control states that machines are in.
    pub entered: BTreeSet<(MachineId, StateId)>,
    /// The premises of invariants that may be true, by their numbers.
    pub premises: BTreeSet<(PropertyId, usize)>,
}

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

/// One set of a cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reached {
    /// The machines, the variables and the channels with a capacity.
    pub state: Snapshot,
    /// For each unlimited channel, its contents as a regular expression, head first.
    pub queues: IndexVec<ChannelId, Option<String>>,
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
