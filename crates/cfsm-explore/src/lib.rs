//! The parallel breadth-first search, full or reduced, and the state graph that it can leave behind.

mod expand;
mod exploration;
mod graph;
mod history;
mod reduce;
mod search;
mod store;
mod words;

pub use exploration::Exploration;
pub use graph::StateGraph;
pub use reduce::{Lookahead, explore_reduced};
pub use search::FullSearch;
