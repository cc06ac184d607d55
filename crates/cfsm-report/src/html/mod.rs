//! The report as one page that needs no other file and no network.
//!
//! The templates escape whatever they are given, except pictures, which escape their own text.

mod frame;
mod levels;
mod section;

use askama::Template;
use cfsm_model::{Diagnostic, Severity, Source};

use crate::document::Document;
use crate::words::{counted, listed, name, visible};
use section::{Quote, Section};

pub(crate) use frame::framed;

/// The errors that are shown for a model that did not load.
const MOST_ERRORS: usize = 20;

/// A page on any number of models.
#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct HtmlReport {
    entries: Vec<Article>,
}

/// One model's part of the page.
struct Article {
    name: String,
    /// The worst verdict's name, or `unchecked`.
    verdict: &'static str,
    summary: String,
    body: String,
}

#[derive(Template)]
#[template(path = "unchecked.html")]
struct UncheckedSection {
    errors: Vec<Complaint>,
    hidden: usize,
}

struct Complaint {
    message: String,
    quotes: Vec<Quote>,
    help: Option<String>,
}

impl HtmlReport {
    /// Adds a model that was checked.
    pub fn add(&mut self, document: &Document) {
        let violated = document
            .checks
            .iter()
            .filter(|(_, it)| it.answer.verdict == cfsm_verify::Verdict::Violated);
        let section = Section::new(document, self.entries.len());
        self.entries.push(Article {
            name: visible(&document.title),
            verdict: document.verdict.name(),
            summary: Some(listed(violated.map(|(check, _)| name(check)), "and", 4))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| section.figures.clone()),
            body: section.to_string(),
        });
    }

    /// Adds a model that was not checked, with the reasons if there are any.
    pub fn add_unchecked(&mut self, source: &Source, diagnostics: &[Diagnostic]) {
        let all = diagnostics
            .iter()
            .filter(|it| it.severity == Severity::Error);
        let count = all.clone().count();
        let errors = all.take(MOST_ERRORS).map(|error| {
            let first = error.span.map(|span| (span, String::new()));
            let marks: Vec<_> = first.into_iter().chain(error.related.clone()).collect();
            Complaint {
                message: visible(&error.message),
                quotes: Quote::all(source, &marks),
                help: error.help.as_deref().map(visible),
            }
        });
        let body = UncheckedSection {
            errors: errors.collect(),
            hidden: count.saturating_sub(MOST_ERRORS),
        };
        self.entries.push(Article {
            name: visible(source.name()),
            verdict: "unchecked",
            summary: match count {
                0 => "the command ended before it got here".into(),
                _ => counted(count, "error"),
            },
            body: body.to_string(),
        });
    }

    /// The whole page.
    pub fn html(&self) -> String {
        let title = match &self.entries[..] {
            [only] => only.name.clone(),
            all => counted(all.len(), "model"),
        };
        frame::framed(&title, &self.to_string(), include_str!("player.js"))
    }
}
