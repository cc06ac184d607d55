//! Searches over sets of states, for questions that no list of states can answer.

mod queues;
mod zones;

pub use queues::{Cover, Obstacle, Precision, Reached, Shown, cover};
pub use zones::{
    ParameterSet, TimedAnswer, TimedRun, Unsearchable, ZoneResult, explore_timed, timelock_at,
};
