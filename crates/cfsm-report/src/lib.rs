//! Renders reports and diagnostics as text for people and for other programs.
//!
//! Text for people comes with ANSI styles, for the caller to strip where they are not wanted. What
//! a user wrote is escaped first, so those styles are its only control sequences.

mod ccs;
mod chart;
mod ci;
mod comparison;
mod diagnostics;
pub mod draw;
mod ending;
mod export;
mod html;
mod json;
mod limits;
mod notes;
mod page;
mod snippet;
mod stage;
mod story;
mod summary;
mod sweep;
mod text;
mod time;
mod unbounded;
mod verdicts;
pub mod views;
mod warnings;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cfsm_model::Model;
use cfsm_verify::{Check, Report};

pub use ccs::{
    ProcessFindings, ProcessStage, ProjectFindings, process_sequence, process_states,
    process_verification_text,
};
pub use ci::CiReport;
pub use comparison::ComparisonFindings;
pub use diagnostics::{diagnostics, refusal};
pub use export::{AutLabels, promela, write_aut, write_labelled_aut};
pub use html::HtmlReport;
pub use json::{errors_json, report_json};
pub use limits::{limit_phrase, stop_error, stop_phrase};
pub use stage::{Choices, MachineStage, Panel, Place, Stage, Standing, View, verification_text};
pub use summary::{CheckSummary, Summary};
pub use sweep::{
    Axis, Figures, Row, Sweep, sweep_csv, sweep_ending, sweep_heading, sweep_html, sweep_line,
};
pub use text::{report_text, tally_text};
pub use warnings::report_warnings;
pub use words::{counted, grouped, visible};

/// Where counterexamples were saved, by check and by position among that check's.
pub type TraceFiles = BTreeMap<(Check, usize), PathBuf>;

/// A report, with what it takes to read it.
#[derive(Clone, Copy, Debug)]
pub struct Findings<'a> {
    /// What was checked.
    pub model: &'a Model,
    /// What was found.
    pub report: &'a Report,
    /// Where its counterexamples are.
    pub trace_files: &'a TraceFiles,
}

impl Findings<'_> {
    fn trace_file(&self, check: Check, position: usize) -> Option<&Path> {
        let file = self.trace_files.get(&(check, position));
        file.map(PathBuf::as_path)
    }

    /// Words to follow "never", where that is only known of part of the model's runs.
    fn scope(&self) -> String {
        match (self.report.is_exhaustive, self.report.bound_hit()) {
            (true, _) => String::new(),
            (false, true) => format!(" within bound {}", self.report.bound),
            (false, false) => " in this search".to_owned(),
        }
    }

    /// Whether the verdicts assume that no timer fires early.
    fn rests_on_quiescence(&self) -> bool {
        uses_quiescent(self.model)
    }
}

fn uses_quiescent(model: &Model) -> bool {
    let mut guards = model.transitions.iter().flat_map(|it| &it.guard);
    guards.any(cfsm_model::Expr::reads_quiescent)
}
