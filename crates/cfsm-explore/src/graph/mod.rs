//! The state graph, for probes about cycles and about what can still happen.

mod build;
mod index;

pub use build::StateGraph;
