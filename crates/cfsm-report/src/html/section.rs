//! One checked model: its verdicts, its runs and its pictures.

use askama::Template;
use cfsm_model::Source;
use cfsm_verify::{Check, Outcome, Verdict};

use super::levels;
use super::player::Player;
use crate::Findings;
use crate::draw::{Diagram, Part};
use crate::limits::stop_phrase;
use crate::snippet::{MOST_MARKS, Mark};
use crate::story::{Story, repeats};
use crate::text::{QUIESCENCE, REDUCTION, absence, facts, figures};
use crate::verdicts::{advice, after, is_temporal, reason};
use crate::views::{self, Families};
use crate::words::{abridged, counted, listed, name, quoted, visible};

/// A graph with more nodes and edges than this is too large to read on a page.
const LARGEST_GRAPH: usize = 2000;
/// The characters that are quoted on each side of a marked place, and of the place itself.
const QUOTED: usize = 120;

#[derive(Template)]
#[template(path = "section.html")]
pub(super) struct Section {
    facts: String,
    figures: String,
    verdicts: Vec<VerdictRow>,
    notes: Vec<String>,
    cases: Vec<Case>,
    machines: Gallery,
    channels: Gallery,
    levels: String,
    levels_notes: Vec<&'static str>,
}

struct VerdictRow {
    check: String,
    verdict: &'static str,
    reason: String,
    /// The anchor of its first case.
    case: Option<String>,
}

/// A defect, or the run that shows that a state is reachable.
struct Case {
    anchor: String,
    check: String,
    verdict: &'static str,
    /// Whether it is unfolded at first.
    is_open: bool,
    headline: String,
    length: Option<String>,
    quotes: Vec<Quote>,
    details: Vec<String>,
    help: Option<String>,
    player: Option<Player>,
    trace_file: Option<String>,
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

impl Section {
    /// `position` is the model's among those of the page.
    pub(super) fn new(findings: &Findings, position: usize) -> Self {
        let Findings { model, report, .. } = *findings;
        let families = Families::new(model);
        let (mut verdicts, mut cases) = (Vec::new(), Vec::new());
        for (at, outcome) in report.outcomes.iter().enumerate() {
            let own = Case::all(findings, outcome, &families, &format!("m{position}-c{at}"));
            verdicts.push(VerdictRow {
                check: name(outcome.check.name(model)),
                verdict: outcome.verdict.name(),
                reason: reason(findings, outcome),
                case: own.first().map(|case| case.anchor.clone()),
            });
            cases.extend(own);
        }
        verdicts.extend(
            findings
                .not_run()
                .into_iter()
                .map(|(check, reason)| VerdictRow {
                    check,
                    verdict: "not run",
                    reason,
                    case: None,
                }),
        );
        cases.sort_by_key(|case| (case.verdict != "violated", case.player.is_none()));

        let mut figures = figures(model, report);
        figures.extend(report.stopped.map(|stop| stop_phrase(stop).to_owned()));
        let mut notes = advice(findings);
        notes.extend(crate::notes::faults(model).map(|faults| format!("faults: {faults}")));
        notes.extend(report.reduced.then(|| REDUCTION.into()));
        notes.extend(findings.rests_on_quiescence().then(|| QUIESCENCE.into()));
        if report.outcomes.iter().any(|outcome| outcome.has_more) {
            notes.push("there are more distinct defects than the search keeps".into());
        }
        let is_sampled = report.levels.get(1).is_some_and(|level| level.0 > 1);
        let levels_notes = [
            (is_sampled, "The bars are evenly spaced samples."),
            (
                report.reduced,
                "The search was reduced, so the model has more states.",
            ),
            (report.stopped.is_some(), "The search did not finish."),
        ];
        Self {
            facts: facts(model, report.bound).join(", "),
            figures: figures.join(", "),
            verdicts,
            notes,
            cases,
            machines: Gallery::new(views::machines(model, Some(findings))),
            channels: Gallery::new(views::channels(model, Some(findings))),
            levels: levels::chart(&report.levels).inline("States by depth"),
            levels_notes: levels_notes
                .iter()
                .filter(|it| it.0)
                .map(|it| it.1)
                .collect(),
        }
    }

    /// What is violated or, failing that, the size of the search.
    pub(super) fn summary(&self) -> String {
        let violated = self.verdicts.iter().filter(|row| row.verdict == "violated");
        match listed(violated.map(|row| row.check.clone()), "and", 4) {
            none if none.is_empty() => self.figures.clone(),
            checks => checks,
        }
    }
}

impl Case {
    fn all(findings: &Findings, outcome: &Outcome, families: &Families, stem: &str) -> Vec<Self> {
        let Findings { model, report, .. } = *findings;
        let check = outcome.check.name(model);
        let told = |at: usize, story: Story| Self {
            anchor: format!("{stem}-{at}"),
            check: name(check),
            verdict: outcome.verdict.name(),
            is_open: outcome
                .distinct()
                .next()
                .is_none_or(|(first, _)| at == first)
                && outcome.verdict == Verdict::Violated,
            headline: story.headline,
            length: None,
            quotes: Quote::all(&model.source, &story.marks),
            details: story.details,
            help: story.help,
            player: None,
            trace_file: None,
        };
        let bound = outcome.bound(report.bound);
        let found = outcome.distinct().map(|(at, found)| Self {
            length: Some(after(found.run.steps.len())),
            player: Player::new(model, bound, &found.run, Some(found), families),
            trace_file: (findings.trace_file(outcome.check, at))
                .map(|path| visible(&path.to_string_lossy())),
            ..told(at, Story::of(model, found))
        });
        let mut cases: Vec<_> = found.collect();
        if let (Some(run), Check::Property(_)) = (&outcome.witness, outcome.check) {
            let story = Story {
                headline: match is_temporal(model, outcome.check) {
                    true => format!("a run that shows why {} holds", quoted(check)),
                    false => format!("a run that reaches {}", quoted(check)),
                },
                details: Vec::from_iter(
                    outcome
                        .witness_loop
                        .map(|stem| repeats(run.steps.len(), stem)),
                ),
                ..Story::default()
            };
            cases.push(Self {
                length: Some(counted(run.steps.len(), "step")),
                player: Player::new(model, bound, run, None, families),
                ..told(cases.len(), story)
            });
        } else if outcome.counterexamples.is_empty() && outcome.verdict == Verdict::Violated {
            cases.push(told(0, absence(findings, outcome)));
        }
        cases
    }
}

impl Quote {
    pub(super) fn all(source: &Source, marks: &[Mark]) -> Vec<Self> {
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
