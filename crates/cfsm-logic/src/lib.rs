//! Questions about a labelled graph. Nothing here recurses, and everything obeys the budget.

pub mod compare;
pub mod hml;
mod livelock;
pub mod ltl;
mod pairs;
mod starvation;

pub use livelock::{Livelock, livelocks};
pub use starvation::{Needs, Starvation, starvation};
