//! A headline above the lines of the model that it is about, in the manner of rustc.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cfsm_model::{Position, Severity, Source, Span};

use crate::page::{Page, wrapped};
use crate::words::{abridged, is_disruptive, visible};

/// More marks than this hide the first, which matters most.
pub(crate) const MOST_MARKS: usize = 8;
/// The characters that are kept of a line between two marks.
const LONGEST_STRETCH: usize = 240;
/// The characters that are kept of a headline, a label or a help.
const LONGEST_SENTENCE: usize = 600;

/// A place in the model, and what to say beneath it.
pub(crate) type Annotation = (Span, String);

/// Something to point out in a model's text. Its strings may hold anything.
pub(crate) struct Notice<'a> {
    pub(crate) severity: Severity,
    /// The check that found it.
    pub(crate) code: Option<&'a str>,
    pub(crate) headline: &'a str,
    /// The first is the place that the notice is filed under.
    pub(crate) marks: &'a [Annotation],
    pub(crate) help: Option<&'a str>,
}

impl Notice<'_> {
    pub(crate) fn write(&self, page: &mut Page, source: &Source) {
        let tidy = |text: &str| visible(&abridged(text, LONGEST_SENTENCE));
        let fit = |text: &str, lead: usize| {
            wrapped(&tidy(text), page.width.saturating_sub(lead)).join("\n")
        };
        let (level, lead) = match self.severity {
            Severity::Error => (Level::ERROR, "error: ".len()),
            Severity::Warning => (Level::WARNING, "warning: ".len()),
        };
        let lead = lead + self.code.map_or(0, |code| code.len() + 2);
        let title = level.primary_title(fit(self.headline, lead));
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code),
            None => title,
        });

        let path = visible(source.name());
        let marks = &self.marks[..self.marks.len().min(MOST_MARKS)];
        let excerpt = SourceExcerpt::new(source, marks);
        group = match &excerpt {
            None => group.element(annotate_snippets::Origin::path(&path)),
            Some(excerpt) => {
                let kinds = std::iter::once(AnnotationKind::Primary)
                    .chain(std::iter::repeat(AnnotationKind::Context));
                let places = excerpt.spans.iter().zip(marks).zip(kinds);
                let annotations = places.map(|((span, (_, label)), kind)| {
                    let label = (!label.is_empty()).then(|| tidy(label));
                    kind.span(span.start..span.end).label(label)
                });
                let snippet = Snippet::source(&excerpt.text).line_start(excerpt.first_line);
                group.element(snippet.path(&path).annotations(annotations))
            }
        };
        if let Some(help) = self.help {
            group = group.element(Level::HELP.message(fit(help, "     = help: ".len())));
        }

        // The renderer cuts source lines at this width, which must leave room for the marked part.
        let renderer = Renderer::styled().term_width(page.width.max(60));
        let mut text = renderer.render(&[group]);
        if let Some(excerpt) = &excerpt {
            // The renderer counts columns in the excerpt, whose line may be abridged.
            let Position { line, column } = source.position(marks[0].0);
            let shown = Source::new("", &excerpt.text).position(excerpt.spans[0]);
            let place = |column: usize| format!("{path}:{line}:{column}");
            text = text.replacen(&place(shown.column), &place(column), 1);
        }
        page.line(&text);
    }
}

/// The marked lines and those between, short and harmless enough to show.
struct SourceExcerpt {
    text: String,
    first_line: usize,
    /// Where each mark is in `text`.
    spans: Vec<Span>,
}

impl SourceExcerpt {
    fn new(source: &Source, marks: &[Annotation]) -> Option<Self> {
        let whole = source.text();
        let spans = marks.iter().map(|&(span, _)| first_line_of(whole, span));
        let spans: Vec<Span> = spans.collect::<Option<_>>()?;
        let cuts = spans.iter().flat_map(|span| [span.start, span.end]);
        let mut moved: BTreeMap<usize, usize> = cuts.map(|cut| (cut, 0)).collect();
        let first = *spans.iter().min()?;

        let mut text = String::new();
        let mut copied = whole[..first.start].rfind('\n').map_or(0, |at| at + 1);
        for (&cut, place) in &mut moved {
            append(&mut text, &whole[copied..cut]);
            (copied, *place) = (cut, text.len());
        }
        append(&mut text, whole[copied..].lines().next().unwrap_or(""));
        // With nothing at all on its last line, the renderer would point at the line before.
        text.push('\n');

        let spans = spans.iter().map(|span| Span {
            start: moved[&span.start],
            end: moved[&span.end],
        });
        Some(Self {
            text,
            first_line: source.line(first),
            spans: spans.collect(),
        })
    }
}

fn first_line_of(text: &str, span: Span) -> Option<Span> {
    let line = text.get(span.start..span.end)?.lines().next().unwrap_or("");
    let end = span.start + line.len();
    Some(Span { end, ..span })
}

fn append(excerpt: &mut String, stretch: &str) {
    for (row, line) in stretch.split('\n').enumerate() {
        if row > 0 {
            excerpt.push('\n');
        }
        let line = abridged(line.trim_end_matches('\r'), LONGEST_STRETCH);
        let harmless = |c| {
            if c != '\t' && is_disruptive(c) {
                '\u{fffd}'
            } else {
                c
            }
        };
        excerpt.extend(line.chars().map(harmless));
    }
}
