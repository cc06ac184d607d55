//! Searches over sets of states, for questions that no list of states can answer.

mod queues;
mod zones;

pub use queues::{Aim, Cover, Obstacle, Precision, Reached, Shown, cover};
pub use zones::{Answer, Quest, Timed, Unsearchable, Values, Witness, explore_timed, timelock_at};
