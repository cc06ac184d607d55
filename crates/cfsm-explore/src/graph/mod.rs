//! The state graph, for questions about cycles and about what can still happen.

mod build;
mod index;

pub use build::StateGraph;
