//! A second, deliberately naive statement of the semantics.
//!
//! It packs nothing, caches nothing and uses one thread, so that it can be read against the manual.
//! Of the engine it borrows only the plain types in which a report describes states and steps.

mod defects;
mod graph;
mod ltl;
mod regions;
mod steps;
mod verdicts;

pub(crate) use defects::Diagnosis;
pub(crate) use graph::Graph;
pub(crate) use regions::Regions;
pub(crate) use steps::{Semantics, World};
pub(crate) use verdicts::Answer;
