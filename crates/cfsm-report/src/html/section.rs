//! One checked model: its verdicts, its runs and its pictures.

use askama::Template;
use cfsm_model::Source;
use cfsm_verify::Verdict;

use super::levels;
use crate::document::{Case, Document};
use crate::draw::{Diagram, Part};
use crate::findings::ReportOn;
use crate::limits::stop_phrase;
use crate::snippet::{Annotation, MOST_MARKS};
use crate::views;
use crate::words::{abridged, after, counted, name, visible};

/// A graph with more nodes and edges than this is too large to read on a page.
const LARGEST_GRAPH: usize = 2000;
/// The characters that are quoted on each side of a marked place, and of the place itself.
const QUOTED: usize = 120;

#[derive(Template)]
#[template(path = "section.html")]
pub(super) struct Section<'a> {
    document: &'a Document<'a>,
    /// Starts its anchors.
    stem: String,
    pub(super) figures: String,
    folds: Vec<Fold<'a>>,
    pictures: Option<Pictures>,
}

/// A defect, or the run that shows why a check holds.
struct Fold<'a> {
    anchor: String,
    check: String,
    verdict: Verdict,
    /// Whether it is unfolded at first.
    is_open: bool,
    length: Option<String>,
    quotes: Vec<Quote>,
    case: &'a Case<'a>,
    /// Of two systems that differ, a formula that tells them apart.
    difference: Option<String>,
}

struct Pictures {
    machines: Gallery,
    channels: Gallery,
    levels: String,
    levels_notes: Vec<&'static str>,
}

/// A line of the model, with a place in it marked.
pub(super) struct Quote {
    pub(super) line: usize,
    pub(super) before: String,
    pub(super) marked: String,
    pub(super) after: String,
    pub(super) label: String,
}

struct Gallery {
    pictures: Vec<Picture>,
    notes: Vec<String>,
}

struct Picture {
    title: String,
    svg: Option<String>,
}

impl<'a> Section<'a> {
    /// `position` is the model's among those of the page.
    pub(super) fn new(document: &'a Document, position: usize) -> Self {
        let (stem, prose, mut folds) = (format!("m{position}-c"), &document.prose, Vec::new());
        for (number, (check, entry)) in document.checks.iter().enumerate() {
            let difference = entry
                .comparison
                .as_ref()
                .and_then(|it| it.difference.as_ref());
            folds.extend(entry.cases().enumerate().map(|(at, case)| {
                Fold {
                    anchor: format!("{stem}{number}-{at}"),
                    check: name(check),
                    verdict: entry.answer.verdict,
                    is_open: at == 0 && case.witness.is_none(),
                    length: (case.steps.as_ref().map(|run| after(run.length()))).or(case
                        .witness
                        .as_ref()
                        .map(|run| counted(run.length(), "step"))),
                    quotes: Quote::all(prose.source, &case.explanation.marks),
                    case,
                    difference: difference.map(|it| {
                        format!(
                            "{} is true of {}, and false of {}.",
                            visible(&it.formula),
                            it.true_of,
                            it.false_of
                        )
                    }),
                }
            }));
        }
        folds.sort_by_key(|fold| (fold.verdict != Verdict::Violated, fold.length.is_none()));
        let figures = prose
            .figures
            .iter()
            .map(String::as_str)
            .chain(document.stopped().map(|stop| stop_phrase(stop)));
        Self {
            document,
            stem,
            figures: Vec::from_iter(figures).join(", "),
            folds,
            pictures: prose.machines.as_ref().map(Pictures::new),
        }
    }
}

impl Pictures {
    fn new(findings: &ReportOn) -> Self {
        let search = &findings.report.search;
        let levels_notes = [
            (
                search.levels.get(1).is_some_and(|level| level.0 > 1),
                "The bars are evenly spaced samples.",
            ),
            (
                search.is_reduced(),
                "The search was reduced, so the model has more states.",
            ),
            (search.stopped.is_some(), "The search did not finish."),
        ];
        Self {
            machines: Gallery::new(views::machines(findings.subject, Some(findings))),
            channels: Gallery::new(views::channels(findings.subject, Some(findings))),
            levels: levels::chart(&search.levels).inline("States by depth"),
            levels_notes: levels_notes
                .iter()
                .filter(|it| it.0)
                .map(|it| it.1)
                .collect(),
        }
    }
}

impl Quote {
    pub(super) fn all(source: &Source, marks: &[Annotation]) -> Vec<Self> {
        let text = source.text();
        let shown = |part: &str| visible(&abridged(part, QUOTED).replace('\t', " "));
        let places = marks[..marks.len().min(MOST_MARKS)].chunk_by(|a, b| a.0 == b.0);
        let quotes = places.filter_map(|marks| {
            let labels: Vec<_> = marks.iter().map(|(_, label)| &**label).collect();
            let (span, label) = (&marks[0].0, &labels.join("; "));
            let before = text.get(..span.start)?.rsplit('\n').next()?;
            let rest = text.get(span.start..)?.split('\n').next()?;
            let (marked, after) = rest.split_at_checked((span.end - span.start).min(rest.len()))?;
            Some(Self {
                line: source.line(*span),
                before: shown(before.trim_start()),
                marked: shown(marked),
                after: shown(after),
                label: visible(label),
            })
        });
        quotes.collect()
    }
}

impl Gallery {
    fn new(diagram: Diagram) -> Self {
        let picture = |part: &Part| {
            let title = part.title.as_ref().unwrap_or(&diagram.title);
            let is_readable = part.nodes.len() + part.edges.len() <= LARGEST_GRAPH;
            Picture {
                title: part.title.as_deref().map(visible).unwrap_or_default(),
                svg: is_readable.then(|| part.picture().inline(title)),
            }
        };
        Self {
            pictures: diagram.parts.iter().map(picture).collect(),
            notes: diagram.notes,
        }
    }
}
