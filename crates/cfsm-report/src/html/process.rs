//! A CCS process's part of the page: its verdicts, and the steps of each counterexample.

use askama::Template;

use super::section::Quote;
use super::{Entry, HtmlReport};
use crate::words::visible;
use crate::{CheckSummary, Summary};

const MOST_STEPS: usize = 1000;

#[derive(Template)]
#[template(path = "process.html")]
struct Section<'a> {
    figures: &'a str,
    checks: &'a [CheckSummary],
    help: Option<String>,
    cases: Vec<Case<'a>>,
}

struct Case<'a> {
    check: &'a str,
    headline: &'a str,
    quotes: Vec<Quote>,
    details: &'a [String],
    steps: Vec<&'a str>,
    hidden: usize,
    trace_file: Option<String>,
}

impl HtmlReport {
    /// Adds a process or a project that was checked.
    pub fn add_summary(&mut self, summary: &Summary, figures: &str) {
        let cases = summary.checks.iter().filter_map(|check| {
            Some(Case {
                check: &check.name,
                headline: check.message.as_ref()?,
                quotes: Quote::all(
                    &summary.source,
                    &Vec::from_iter(check.span.map(|span| (span, String::new()))),
                ),
                details: &check.details,
                steps: check
                    .steps
                    .iter()
                    .take(MOST_STEPS)
                    .map(|(_, text)| &**text)
                    .collect(),
                hidden: check.steps.len().saturating_sub(MOST_STEPS),
                trace_file: check
                    .trace_file
                    .as_ref()
                    .map(|path| visible(&path.to_string_lossy())),
            })
        });
        let section = Section {
            figures,
            checks: &summary.checks,
            help: summary.checks.iter().find_map(|it| it.help.clone()),
            cases: cases.collect(),
        };
        self.entries.push(Entry {
            name: visible(&summary.title),
            verdict: summary.verdict().name(),
            body: section.to_string(),
            summary: figures.to_owned(),
        });
    }
}
