//! The front door: a model and options in, a report out.
//!
//! To check a model from a test:
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! use cfsm_verify::{Options, Overrides, Progress, Source, Verdict, load, verify};
//!
//! let model = load(Source::read("models/tcp.yaml".as_ref())?, &Overrides::default())?;
//! let report = verify(&model, &Options::default(), &Progress::default())?;
//! assert_eq!(report.verdict(), Verdict::Proved);
//! # Ok(())
//! # }
//! ```
//!
//! [`Report::outcomes`] has each check's verdict and counterexamples. The crate `cfsm-report` turns a
//! report into text, JSON or a page.

mod behaviour;
pub mod ccs;
mod compare;
mod coverage;
mod evidence;
mod excerpt;
mod graph;
mod liveness;
mod lookahead;
mod options;
mod report;
mod select;
mod shorten;
mod strategy;
mod temporal;
mod timed;
pub mod trace;
mod unbounded;
mod verify;
mod walk;

pub use behaviour::{Extent, Service, Subject, with_service};
pub use cfsm_explore::StateGraph;
pub use cfsm_graph::{
    Budget, Edge, Graph, Label, Limit, Limits, MemorySource, Node, Phase, Progress, Reading, Stop,
    Tuning, spare_threads,
};
pub use cfsm_logic::compare::Relation;
pub use cfsm_model::{Model, Overrides, Rejected, Source, load};
pub use cfsm_symbolic::Reached;
pub use cfsm_system::{
    Attempt, Change, Clocks, Defect, Fate, Intake, Letter, Moment, Observed, Received, Refusal,
    Run, Sent, Sequel, Snapshot, Starved, Step, Stuck, System, Time, next_fates,
};
pub use compare::{Comparison, Difference, compare};
pub use excerpt::{Excerpt, ExcerptState, excerpt};
pub use graph::with_graph;
pub use options::{Check, Options, Reduction, Selection};
pub use report::{
    ChannelUse, Constraint, Counterexample, Doubt, Method, NeverEntered, Outcome, Report, Setback,
    Sufficiency, Verdict, VerifyError,
};
pub use verify::verify;
pub use walk::{Route, Walk};
