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

pub mod behaviour;
pub mod compare;
mod confirm;
mod engine;
mod error;
pub mod excerpt;
mod fairness;
mod judge;
mod machines;
mod options;
pub mod process;
pub mod project;
mod report;
mod schedule;
mod select;
mod subject;
pub mod trace;
mod verdict;
mod verify;
mod walk;

pub use cfsm_graph::{Limits, Progress, Stop};
pub use cfsm_model::{Check, Model, Overrides, Rejected, Source, load};
pub use cfsm_system::{Defect, Run, Snapshot, Step};
pub use error::VerifyError;
pub use options::{Options, Reduction, Selection};
pub use report::{ChannelUse, Counterexample, Outcome, Report, SearchKind, Statistics};
pub use subject::{Choice, RunOf, Simulator, Subject};
pub use verdict::{Constraint, Doubt, GiveUpReason, Method, NeverEntered, Sufficiency, Verdict};
pub use verify::verify;
pub use walk::{Route, Walk};
