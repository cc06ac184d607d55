//! What was found, by name and in words. Text, JSON, the page and the CI formats all render this.

mod answer;
mod build;
mod check;
mod comparison;
mod notes;
mod project;
mod report;
mod run;

pub(crate) use answer::VerdictEntry;
pub(crate) use check::{Case, CheckEntry};
pub use comparison::ComparisonDocument;
pub(crate) use comparison::DifferenceEntry;
pub use report::Document;
pub(crate) use report::{ReachedEntry, Unchecked};
