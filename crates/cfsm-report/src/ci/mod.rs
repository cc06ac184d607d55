//! The report in the formats that CI services read.

mod github;
mod junit;
mod sarif;

use cfsm_model::{Diagnostic, Severity, Source, Span};
use cfsm_verify::Verdict;

use crate::summary::{CheckSummary, Summary};
use crate::words::{counted, visible};

/// The steps that are listed in a message. A trace file has them all.
const MOST_STEPS: usize = 50;

/// The findings of one call.
#[derive(Debug, Default)]
pub struct CiReport {
    entries: Vec<(Summary, Vec<Diagnostic>)>,
}

/// One thing to point out in a file. Its text is visible.
struct Remark<'a> {
    /// The check's name, or `model` for what the loader found.
    rule: String,
    severity: Severity,
    headline: String,
    help: Option<String>,
    span: Option<Span>,
    check: Option<&'a CheckSummary>,
}

impl CiReport {
    /// Adds a model that was checked, with the warnings from loading it.
    pub fn add(&mut self, summary: Summary, warnings: &[Diagnostic]) {
        self.entries.push((summary, warnings.to_vec()));
    }

    /// Adds a model that was not checked, and why.
    pub fn add_unchecked(&mut self, source: &Source, errors: &[Diagnostic]) {
        self.add(
            Summary::new(source.name().to_owned(), source, Vec::new()),
            errors,
        );
    }
}

impl<'a> Remark<'a> {
    fn of_diagnostic(diagnostic: &Diagnostic) -> Self {
        Self {
            rule: "model".to_owned(),
            severity: diagnostic.severity,
            headline: visible(&diagnostic.message),
            help: diagnostic.help.as_deref().map(visible),
            span: diagnostic.span,
            check: None,
        }
    }

    /// `None` for a check that passes. An undecided one does not.
    fn of_check(check: &'a CheckSummary) -> Option<Self> {
        let rule = visible(&check.name);
        let headline = || format!("{rule} is {}: {}", check.verdict.name(), check.finding);
        (check.verdict > Verdict::Bounded).then(|| Self {
            headline: check.message.clone().unwrap_or_else(headline),
            rule: rule.clone(),
            severity: Severity::Error,
            help: check.help.clone(),
            span: check.span,
            check: Some(check),
        })
    }

    fn all((summary, diagnostics): &'a (Summary, Vec<Diagnostic>)) -> impl Iterator<Item = Self> {
        diagnostics
            .iter()
            .map(Self::of_diagnostic)
            .chain(
                summary
                    .checks
                    .iter()
                    .filter(|check| !check.is_repeat)
                    .filter_map(Self::of_check),
            )
            .chain(summary.not_run.iter().map(|(check, why)| Self {
                rule: check.clone(),
                ..Self::of_diagnostic(&Diagnostic::warning(
                    None,
                    format!("{check} was not run: {why}"),
                ))
            }))
    }

    /// The headline, then the run if `has_steps`, then what to do.
    fn lines(&self, has_steps: bool) -> Vec<String> {
        let steps = self
            .check
            .filter(|_| has_steps)
            .map_or(&[][..], |check| &check.steps);
        let skipped = steps.len().saturating_sub(MOST_STEPS);
        let mut lines = vec![self.headline.clone()];
        lines.extend((skipped > 0).then(|| format!("after {}:", counted(skipped, "step"))));
        lines.extend(
            steps
                .iter()
                .zip(1..)
                .skip(skipped)
                .map(|((_, text), number)| format!("{number}. {text}")),
        );
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        let file = self.check.and_then(|check| check.trace_file.as_ref());
        lines.extend(file.map(|file| {
            format!(
                "step through it: cfsm-check replay {}",
                visible(&file.to_string_lossy())
            )
        }));
        lines
    }
}
