//! Steps, states and defects of a process in words.

use std::collections::BTreeSet;

use cfsm_verify::ccs::{Move, Process, Run, State, TermId, component_name, named_step};
use cfsm_verify::trace::{NamedDefect, NamedStep};

use crate::chart::shown_steps;
use crate::page::{ACTION, DOUBTFUL, FAINT, PLAIN, Page, joined, paint};
use crate::snippet::MOST_MARKS;
use crate::story::{Story, escape_phrase, formula_title, hml_reason, repeats};
use crate::words::{counted, grouped, listed, name, padded, quoted};

/// The column of a step's action, which is padded to this.
const ACTION_COLUMNS: usize = 14;
/// The components that are named in one state.
const MOST_COMPONENTS: usize = 24;

/// `accept`, or `tau` and the channel of the handshake; and what each component does.
fn clauses(step: &NamedStep) -> (String, Vec<String>) {
    let action = match (&step.action, &step.partner) {
        (Some(call), _) => name(call),
        (None, Some(_)) => format!("tau ({})", name(step.event.trim_start_matches('\''))),
        (None, None) => "tau".to_owned(),
    };
    let shares = std::iter::once(step).chain(step.partner.as_deref());
    let shares = shares.map(|it| {
        format!(
            "{} {} → {}",
            name(&it.machine),
            name(&it.from),
            name(&it.to)
        )
    });
    (action, shares.collect())
}

/// A step on one unstyled line.
pub(crate) fn sentence(step: &NamedStep) -> String {
    let (action, shares) = clauses(step);
    format!("{action}: {}", shares.join(", "))
}

/// A step as a row of a table, after `lead`.
pub(super) fn step_lines(process: &Process, step: &Move, lead: &str, width: usize) -> Vec<String> {
    let step = named_step(process, step);
    let (action, shares) = clauses(&step);
    let style = if step.action.is_some() { ACTION } else { FAINT };
    let lead = format!("{lead}{} ", paint(style, &padded(&action, ACTION_COLUMNS)));
    let indent = textwrap::core::display_width(&lead);
    let shares = Vec::from_iter(shares.into_iter().map(|it| (PLAIN, it)));
    let lines = joined(&shares, ",", width.saturating_sub(indent), 0).into_iter();
    let leads = std::iter::once(lead).chain(std::iter::repeat(" ".repeat(indent)));
    leads.zip(lines).map(|(lead, line)| lead + &line).collect()
}

pub(super) fn loop_opening() -> String {
    paint(DOUBTFUL, "↓ the loop starts")
}

pub(super) fn loop_closing(stem: usize) -> String {
    paint(
        DOUBTFUL,
        &format!("↑ back to step {}", grouped(stem as u64 + 1)),
    )
}

/// A run, without its middle if it is long.
pub(super) fn write_run(page: &mut Page, process: &Process, run: &Run) {
    let digits = run.moves.len().to_string().len();
    let (margin, mut next) = (" ".repeat(digits + 4), 0);
    for at in shown_steps(run.moves.len(), run.loop_start) {
        if at > next {
            let gap = format!("{} left out", counted(at - next, "step"));
            page.line(&(margin.clone() + &paint(FAINT, &gap)));
        }
        next = at + 1;
        if run.loop_start == Some(at) {
            page.line(&(margin.clone() + &loop_opening()));
        }
        let number = paint(FAINT, &format!("  {next:>digits$}  "));
        for line in step_lines(process, &run.moves[at], &number, page.width) {
            page.line(&line);
        }
    }
    if let Some(stem) = run.loop_start {
        page.line(&(margin + &loop_closing(stem)));
    }
}

/// The components of a state, with bars between them.
pub(super) fn state_text(process: &Process, state: &State) -> String {
    let texts = state.components().take(MOST_COMPONENTS);
    let mut texts = Vec::from_iter(texts.map(|term| name(process.component_text(term))));
    if let more @ 1.. = state.components().count() - texts.len() {
        texts.push(format!("… {} more", grouped(more as u64)));
    }
    texts.join(" | ")
}

/// What a component could do if it had partners.
pub(super) fn readiness(process: &Process, term: TermId) -> Option<String> {
    let mut seen = BTreeSet::new();
    let actions = process.readiness(term).filter(|it| seen.insert(it.label()));
    let actions = listed(actions.map(|it| quoted(process.action_text(it))), "or", 6);
    (!actions.is_empty()).then(|| format!("is ready for {actions}"))
}

pub(super) fn story(process: &Process, run: &Run) -> Story {
    let who = name(&process.name);
    match (&run.defect, run.loop_start) {
        (&NamedDefect::Livelock { can_escape }, Some(stem)) => {
            let shares = run.moves[stem..].iter().flat_map(Move::shares);
            let mut seen = BTreeSet::new();
            let spans = shares
                .map(|it| process.prefix(it).1)
                .filter(|&it| seen.insert(it));
            let labels = std::iter::once("the loop starts here").chain(std::iter::repeat(""));
            let beyond = "No run that was searched gets from the loop to an action; another might.";
            Story {
                headline: format!("{who} can take `tau` steps for ever"),
                marks: spans
                    .zip(labels.map(String::from))
                    .take(MOST_MARKS)
                    .collect(),
                details: vec![format!(
                    "{} {}",
                    repeats(run.moves.len(), stem),
                    can_escape.map_or(beyond, escape_phrase)
                )],
                help: None,
            }
        }
        (
            NamedDefect::Hml {
                false_at_end,
                property,
            },
            stem,
        ) => Story {
            details: vec![hml_reason(run.moves.len(), stem, false_at_end.as_deref())],
            ..falsehood(process, run.logic.formula(property))
        },
        (NamedDefect::Ltl { property }, stem) => {
            let formula = formula_title(run.logic.formula(property).unwrap_or_default());
            let ending = "It is broken whatever can happen next.".to_owned();
            let unfair =
                "CCS has no fairness, so every run counts; put what a fair run does in a premise";
            Story {
                headline: format!("a run of {who} breaks {formula}"),
                marks: vec![(process.span, String::new())],
                details: vec![stem.map_or(ending, |stem| repeats(run.moves.len(), stem))],
                help: stem.map(|_| unfair.to_owned()),
            }
        }
        _ => deadlock(process, &run.end),
    }
}

/// An `hml` formula that is false, with no run to show why.
pub(super) fn falsehood(process: &Process, formula: Option<&str>) -> Story {
    let (formula, who) = (
        formula_title(formula.unwrap_or_default()),
        name(&process.name),
    );
    Story {
        headline: format!("{formula} does not hold of {who}"),
        marks: vec![(process.span, String::new())],
        ..Story::default()
    }
}

pub(super) fn deadlock(process: &Process, state: &State) -> Story {
    let who = name(&process.name);
    if state.has_ended() {
        return Story {
            headline: format!("{who} comes to an end"),
            marks: vec![(process.span, String::new())],
            details: vec!["Nothing is left of it but `0`, which can take no step.".to_owned()],
            help: Some("if it is meant to end, give `--skip deadlock`".to_owned()),
        };
    }
    let marks = state.components().enumerate().filter_map(|(at, term)| {
        let label = format!("{} {}", component_name(at), readiness(process, term)?);
        Some((process.component_span(term)?, label))
    });
    let mut marks: Vec<_> = marks.take(MOST_MARKS).collect();
    marks.extend(marks.is_empty().then(|| (process.span, String::new())));
    Story {
        headline: format!("{who} can take no step"),
        marks,
        details: vec![
            "Each action that a component is ready for is restricted, and has no partner."
                .to_owned(),
        ],
        help: None,
    }
}
