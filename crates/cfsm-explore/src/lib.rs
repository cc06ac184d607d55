//! The parallel breadth-first search, and the state graph that it can leave behind.

mod expand;
mod findings;
mod graph;
mod history;
mod reduce;
mod search;
mod store;
mod words;

pub use findings::{Coverage, Findings, Rank};
pub use graph::StateGraph;
pub use reduce::{Allowance, Lookahead, Starving, explore_reduced};
pub use search::{Detour, Exploration, Goal, Milestone, Profile, explore};
