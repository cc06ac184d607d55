//! A report, with what it takes to read it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cfsm_model::{Check, Model};
use cfsm_verify::{Report, RunOf, Subject};

/// Where runs were saved, by check and by position among that check's.
pub type TraceFiles = BTreeMap<(Check, usize), PathBuf>;

/// A report, with what it takes to read it.
#[derive(Debug)]
pub struct ReportOn<'a, S: Subject = Model> {
    /// What was checked.
    pub subject: &'a S,
    /// What was found.
    pub report: &'a Report<RunOf<S>>,
}

impl<S: Subject> ReportOn<'_, S> {
    /// Words to follow "never", where that is only known of part of the runs.
    pub(crate) fn scope(&self) -> String {
        match (self.report.is_exhaustive, self.report.search.bound_hit()) {
            (true, _) => String::new(),
            (false, true) => format!(" within bound {}", self.report.bound),
            (false, false) => " in this search".to_owned(),
        }
    }
}
