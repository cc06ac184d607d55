//! Milner's CCS, in the syntax of CAAL: a file's text to a [`Process`], its steps and its graph.
//!
//! A state is a row of sequential components under a tree of parallel compositions and filters.
//! What each component can do is worked out once, when the file is loaded, so a step rewrites no
//! term: it replaces one or two components.

mod action;
mod compile;
mod filter;
mod formulas;
mod load;
mod parse;
mod process;

mod project;
mod show;
mod space;
mod step;
mod term;
mod tokens;

pub use action::Action;
pub use process::Stepper;

pub use project::{Assertion, Project, SavedProperty};
pub use space::Space;
pub use step::Move;
pub use step::Share;
pub use step::State;
pub use term::TermId;

pub use process::Process;
