//! What is kept of each document until the call ends. Its text is visible.

use cfsm_model::{Diagnostic, Severity, Source, Span};
use cfsm_verify::Verdict;

use crate::document::{CheckEntry, Document};
use crate::words::{counted, shell_word, visible};

/// GitHub refuses a flow with more than 10,000 locations, and shows the first 1,000.
const LONGEST_FLOW: usize = 1000;
/// The steps that are listed in a message. A trace file has them all.
const MOST_STEPS: usize = 50;

/// The findings of one call.
#[derive(Debug, Default)]
pub struct CiReport {
    pub(super) suites: Vec<Suite>,
}

/// The findings about one model.
#[derive(Debug)]
pub(super) struct Suite {
    pub(super) title: String,
    pub(super) source: Source,
    /// Every verdict, and the faults.
    pub(super) overview: String,
    pub(super) remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RemarkKind {
    Diagnostic(Severity),
    Check(Verdict),
    /// A violation that another check reports.
    Repeat,
    NotRun,
}

/// A check, or a problem in a model.
#[derive(Debug)]
pub(super) struct Remark {
    pub(super) kind: RemarkKind,
    /// The check's name, or `model` for what the loader found.
    pub(super) rule: String,
    pub(super) headline: String,
    pub(super) span: Option<Span>,
    /// The last steps of its run: the number of each, where it is written, and what it does.
    pub(super) steps: Vec<(usize, Span, String)>,
    /// What to do.
    advice: Vec<String>,
}

impl CiReport {
    /// Adds a model that was checked, and the errors that options made of its report.
    pub fn add(&mut self, document: &Document, denials: &[Diagnostic]) {
        let verdicts = document
            .checks
            .iter()
            .map(|(check, it)| format!("{} {}", visible(check), it.answer.verdict.name()));
        let faults = document
            .prose
            .notes
            .iter()
            .filter(|note| note.0 == "faults")
            .map(|note| format!("with faults: {}", note.1));
        let not_run = document.not_run.iter().map(|it| Remark {
            kind: RemarkKind::NotRun,
            rule: visible(it.check),
            ..Remark::of_diagnostic(&Diagnostic::warning(
                None,
                format!("{} was not run: {}", it.check, it.reason),
            ))
        });
        let diagnostics = [&document.warnings(), denials].concat();
        let checks = document
            .checks
            .iter()
            .map(|(check, entry)| Remark::of_check(check, entry));
        self.suites.push(Suite {
            title: visible(&document.title),
            source: document.prose.source.clone(),
            overview: Vec::from_iter(verdicts.chain(faults)).join(", "),
            remarks: diagnostics
                .iter()
                .map(Remark::of_diagnostic)
                .chain(checks)
                .chain(not_run)
                .collect(),
        });
    }

    /// Adds a model that was not checked, and why.
    pub fn add_unchecked(&mut self, source: &Source, errors: &[Diagnostic]) {
        let remarks = errors.iter().map(Remark::of_diagnostic).collect();
        self.suites.push(Suite {
            title: visible(source.name()),
            source: source.clone(),
            overview: String::new(),
            remarks,
        });
    }
}

impl Remark {
    fn of_diagnostic(diagnostic: &Diagnostic) -> Self {
        Self {
            kind: RemarkKind::Diagnostic(diagnostic.severity),
            rule: "model".to_owned(),
            headline: visible(&diagnostic.message),
            span: diagnostic.span,
            steps: Vec::new(),
            advice: Vec::from_iter(
                diagnostic
                    .help
                    .iter()
                    .map(|help| format!("help: {}", visible(help))),
            ),
        }
    }

    fn of_check(check: &str, entry: &CheckEntry) -> Self {
        let (rule, verdict, summary) =
            (visible(check), entry.answer.verdict, &entry.answer.summary);
        let case = entry
            .cases()
            .next()
            .filter(|_| verdict == Verdict::Violated);
        let run = case.and_then(|case| case.run());
        let steps = run.into_iter().flat_map(|run| {
            let last = run.length().saturating_sub(LONGEST_FLOW)..run.length();
            last.map(|at| (at + 1, run.shown(at)))
                .map(|(number, step)| (number, step.span, step.plain_sentence()))
        });
        let replay = case
            .and_then(|case| case.trace_file.as_ref())
            .map(|file| format!("step through it: cfsm-check replay {}", shell_word(file)));
        Self {
            kind: if verdict == Verdict::Violated && case.is_none() {
                RemarkKind::Repeat
            } else {
                RemarkKind::Check(verdict)
            },
            headline: match case {
                Some(case) => case.explanation.headline.clone(),
                None if verdict <= Verdict::Bounded => format!("{}: {summary}", verdict.name()),
                None => format!("{rule} is {}: {summary}", verdict.name()),
            },
            rule,
            span: case.and_then(|case| Some(case.explanation.marks.first()?.0)),
            steps: steps.collect(),
            advice: entry
                .answer
                .help
                .iter()
                .map(|help| format!("help: {help}"))
                .chain(replay)
                .collect(),
        }
    }

    /// `error` or `warning`, if it is to be pointed out in its file. An undecided check is an error.
    pub(super) fn level(&self) -> Option<&'static str> {
        match self.kind {
            RemarkKind::Check(Verdict::Proved | Verdict::Bounded) | RemarkKind::Repeat => None,
            RemarkKind::Check(_) | RemarkKind::Diagnostic(Severity::Error) => Some("error"),
            RemarkKind::NotRun | RemarkKind::Diagnostic(Severity::Warning) => Some("warning"),
        }
    }

    /// The headline, then the run if `has_steps`, then what to do.
    pub(super) fn text(&self, has_steps: bool) -> String {
        let steps = if has_steps {
            &self.steps[self.steps.len().saturating_sub(MOST_STEPS)..]
        } else {
            &[]
        };
        let skipped = steps
            .first()
            .filter(|step| step.0 > 1)
            .map(|step| format!("after {}:", counted(step.0 - 1, "step")));
        let steps = steps
            .iter()
            .map(|(number, _, text)| format!("{number}. {text}"));
        Vec::from_iter(
            [self.headline.clone()]
                .into_iter()
                .chain(skipped)
                .chain(steps)
                .chain(self.advice.clone()),
        )
        .join("\n")
    }
}
