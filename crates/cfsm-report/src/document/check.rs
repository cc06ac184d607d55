//! What a document says of one check.

use cfsm_model::{Diagnostic, Severity, Source, Span};
use cfsm_verify::Method;
use cfsm_verify::trace::{NamedDefect, NamedStep, StoredTime};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::VerdictEntry;
use super::comparison::ComparisonEntry;
use super::run::Steps;
use crate::explanation::Explanation;

/// One check.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct CheckEntry<'a> {
    #[serde(flatten)]
    pub(crate) answer: VerdictEntry,
    /// With free parameters, if it is violated: when it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) constraint: Option<ConstraintEntry>,
    /// What decided it beyond the first bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) method: Option<Method>,
    /// For `non-executable`: the states that were never entered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) states: Option<Vec<StateEntry<'a>>>,
    /// For `ltl`: `full` or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fairness: Option<&'static str>,
    #[serde(
        default,
        rename = "holds_emptily",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub(super) is_vacuous: bool,
    /// Its first defect, or the run that shows why it holds.
    #[serde(flatten)]
    pub(super) first: Option<Case<'a>>,
    /// With a counterexample: the further distinct defects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) others: Option<Vec<Case<'a>>>,
    /// With a counterexample: whether there are still more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) has_more: Option<bool>,
    /// For a relation that a project of CAAL has saved.
    #[serde(flatten)]
    pub(crate) comparison: Option<ComparisonEntry>,
}

impl<'a> CheckEntry<'a> {
    pub(super) fn new(answer: VerdictEntry) -> Self {
        Self {
            answer,
            constraint: None,
            method: None,
            states: None,
            fairness: None,
            is_vacuous: false,
            first: None,
            others: None,
            has_more: None,
            comparison: None,
        }
    }

    /// Its defects that no other check reports, or else the run that shows why it holds.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &Case<'a>> + Clone {
        self.first
            .iter()
            .chain(self.others.iter().flatten())
            .filter(|case| case.follows_from.is_none())
    }
}

/// A defect, or a run that shows why a check holds.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Case<'a> {
    #[serde(skip)]
    pub(crate) explanation: Explanation,
    /// Whether a terminal shows a witness, and does not just say where it is.
    #[serde(skip)]
    pub(crate) is_asked_for: bool,
    #[serde(flatten)]
    pub(super) problem: Option<Problem>,
    /// The check that already reports it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) follows_from: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) defect: Option<NamedDefect>,
    /// Where its run was saved.
    pub(crate) trace_file: Option<String>,
    /// If the run ends in a loop, the number of steps before that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) loop_start: Option<usize>,
    /// The value of each free parameter in the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) values: Option<IndexMap<&'a str, StoredTime>>,
    /// The run to the defect.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<NamedStep>>")]
    pub(crate) steps: Option<Steps<'a>>,
    /// The run that shows why the check holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<NamedStep>>")]
    pub(crate) witness: Option<Steps<'a>>,
    /// With clocks, the time from the last step to the defect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) wait: Option<StoredTime>,
}

impl<'a> Case<'a> {
    /// A defect, as yet with no run.
    pub(super) fn of_defect(source: &Source, explanation: Explanation) -> Self {
        let problem = Problem::new(
            source,
            &explanation.headline,
            explanation.marks.first().map(|mark| mark.0),
        );
        Self {
            explanation,
            problem: Some(problem),
            ..Self::default()
        }
    }

    pub(crate) fn run(&self) -> Option<&Steps<'a>> {
        self.steps.as_ref().or(self.witness.as_ref())
    }
}

/// Something that is wrong, and its place, counted from 1.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Problem {
    pub(super) message: String,
    line: Option<usize>,
    column: Option<usize>,
}

impl Problem {
    fn new(source: &Source, message: &str, span: Option<Span>) -> Self {
        let position = span.map(|span| source.position(span));
        Self {
            message: message.to_owned(),
            line: position.map(|it| it.line),
            column: position.map(|it| it.column),
        }
    }
}

/// An error or a warning about a text.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct DiagnosticEntry {
    #[serde(flatten)]
    problem: Problem,
    help: Option<String>,
}

impl DiagnosticEntry {
    pub(super) fn all(
        source: &Source,
        diagnostics: &[Diagnostic],
        severity: Severity,
    ) -> Vec<Self> {
        let these = diagnostics.iter().filter(|it| it.severity == severity);
        these
            .map(|it| Self {
                problem: Problem::new(source, &it.message, it.span),
                help: it.help.clone(),
            })
            .collect()
    }
}

/// A condition on the free parameters.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ConstraintEntry {
    pub(super) formula: String,
    /// Whether it is enough as well as needed.
    pub(super) exact: bool,
}

/// A state that no instance of a machine entered.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct StateEntry<'a> {
    pub(super) machine: &'a str,
    pub(super) state: &'a str,
    pub(super) line: usize,
    /// Whether no path of transitions leads there.
    pub(super) disconnected: bool,
}
