//! What a document says of one model.

use cfsm_model::{Diagnostic, Rejected, Severity, Source};
use cfsm_verify::{Doubt, Stop, Verdict};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Completion, FORMAT};
use super::check::{CheckEntry, ConstraintEntry, DiagnosticEntry};
use crate::explanation::Explanation;
use crate::findings::ReportOn;
use crate::limits::limit_phrase;

/// The report on a model, a process or a project that was checked.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Document<'a> {
    pub(super) format: u32,
    /// Its name on the command line.
    #[serde(rename = "model")]
    pub(crate) title: String,
    /// Of a CCS file, the process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) process: Option<&'a str>,
    /// The bound of the first search. CCS has none.
    pub(super) bound: Option<u32>,
    pub(super) parameters: IndexMap<&'a str, i64>,
    /// What `--faults` said.
    pub(super) faults: Option<String>,
    /// The worst of the checks' verdicts.
    pub verdict: Verdict,
    #[serde(flatten)]
    pub(super) completion: Completion,
    /// Whether the counts and peaks are those of the reduced search.
    pub(super) reduced: bool,
    /// Whether the bound cut a step.
    pub(super) bound_hit: bool,
    pub(super) states: u64,
    pub(super) transitions: u64,
    pub(super) depth: u64,
    /// `quiescent`, if the verdicts rest on that assumption.
    pub(super) assumes: Vec<&'static str>,
    pub(crate) checks: IndexMap<&'a str, CheckEntry<'a>>,
    pub(crate) not_run: Vec<NotRun<'a>>,
    pub(crate) channels: Vec<ChannelEntry<'a>>,
    pub(super) never_fired: Vec<TransitionEntry<'a>>,
    /// From loading.
    pub(super) warnings: Vec<DiagnosticEntry>,
    #[serde(flatten)]
    pub(super) free: Option<FreeEntry<'a>>,
    /// With `--show-reachable`: sets that hold every reachable state, or `null` if none were found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reachable: Option<Option<Vec<ReachedEntry<'a>>>>,
    #[serde(skip)]
    pub(crate) prose: Prose<'a>,
}

/// What only people are told.
#[derive(Debug)]
pub(crate) struct Prose<'a> {
    pub(crate) source: &'a Source,
    /// The size of the subject, and what it was checked with.
    pub(crate) facts: Vec<String>,
    /// The size of the search.
    pub(crate) figures: Vec<String>,
    /// What the verdicts rest on and what to try, each after its kind.
    pub(crate) notes: Vec<(&'static str, String)>,
    pub(super) limit: Option<cfsm_graph::Limit>,
    pub(super) load_warnings: Vec<Diagnostic>,
    /// What the search found that is no defect, but may not be what the author meant.
    pub(crate) search_warnings: Vec<Explanation>,
    /// What the diagrams are drawn from.
    pub(crate) machines: Option<ReportOn<'a>>,
}

impl Document<'_> {
    /// Why the check ended early, if it did.
    pub(crate) fn stopped(&self) -> Option<Stop> {
        self.completion.stopped
    }

    /// Whether the peaks are the model's own.
    pub(crate) fn has_peaks(&self) -> bool {
        !self.reduced
    }

    /// The warnings from loading the model, and those from checking it.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let found = self.prose.search_warnings.iter().map(|warning| Diagnostic {
            help: warning.help.clone(),
            ..Diagnostic::warning(warning.marks.first().map(|mark| mark.0), &warning.headline)
        });
        self.prose
            .load_warnings
            .iter()
            .cloned()
            .chain(found)
            .collect()
    }

    /// The checks that could not run and the limit that was met, for output that is only a table.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let not_run = self
            .not_run
            .iter()
            .map(|it| format!("`{}` is not run: {}", it.check, it.reason));
        let limit = self
            .prose
            .limit
            .map(|limit| format!("a run stopped early: {}", limit_phrase(limit)));
        not_run
            .chain(limit)
            .map(|message| Diagnostic::warning(None, message))
            .collect()
    }
}

/// A default check that cannot run on this model.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct NotRun<'a> {
    pub(crate) check: &'a str,
    pub(crate) reason: String,
}

/// How a channel was used.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ChannelEntry<'a> {
    pub(crate) name: &'a str,
    pub(crate) peak: u32,
    pub(crate) bound_hit: bool,
    pub(super) faults: String,
}

/// A transition as it is written.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct TransitionEntry<'a> {
    pub(super) machine: &'a str,
    pub(super) from: &'a str,
    pub(super) to: &'a str,
    pub(super) event: &'a str,
    pub(super) line: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct FreeEntry<'a> {
    /// The parameters of `--free`.
    pub(super) free: &'a [String],
    pub(super) assumption: Option<&'a str>,
    /// If some check is violated: when they all hold.
    pub(super) constraint: Option<ConstraintEntry>,
}

/// A set of states.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ReachedEntry<'a> {
    pub(crate) states: IndexMap<&'a str, &'a str>,
    pub(crate) variables: Vec<String>,
    /// Each channel that is not always empty, with a regular expression.
    pub(crate) channels: IndexMap<&'a str, String>,
}

/// The report on a model that did not load, or could not be checked.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Unchecked<'a> {
    format: u32,
    model: &'a str,
    errors: Vec<DiagnosticEntry>,
    warnings: Vec<DiagnosticEntry>,
    #[serde(flatten)]
    stopped: Option<StoppedLoading>,
}

/// A limit stopped the loading.
#[derive(Debug, Serialize, JsonSchema)]
struct StoppedLoading {
    verdict: Verdict,
    #[serde(flatten)]
    completion: Completion,
    checks: IndexMap<String, ()>,
}

impl<'a> From<&'a Rejected> for Unchecked<'a> {
    fn from(
        Rejected {
            source,
            diagnostics,
            stopped,
            ..
        }: &'a Rejected,
    ) -> Self {
        Self {
            format: FORMAT,
            model: source.name(),
            errors: DiagnosticEntry::all(source, diagnostics, Severity::Error),
            warnings: DiagnosticEntry::all(source, diagnostics, Severity::Warning),
            stopped: stopped.map(|stop| StoppedLoading {
                verdict: Verdict::Unknown(Doubt::Stopped),
                completion: Some(stop).into(),
                checks: IndexMap::new(),
            }),
        }
    }
}
