//! How a run shows a livelock, or breaks an `hml` or an `ltl` property.

use std::collections::BTreeSet;

use cfsm_model::hml::TermId;
use cfsm_model::{Fairness, Property, PropertyId};
use cfsm_system::Fate;
use cfsm_verify::RunOf;
use cfsm_verify::trace::NamedStep;

use super::Explanation;
use crate::present::Present;
use crate::snippet::{Annotation, MOST_MARKS};
use crate::words::{abridged, grouped, listed, name, quoted};

/// The characters of a formula that a sentence quotes.
const LONGEST_FORMULA: usize = 200;

/// Whether a property is written in the file, and not on the command line.
pub(crate) fn is_written(property: &Property) -> bool {
    property.span.start < property.span.end
}

/// A mark on a property or, if that comes from the command line, on the process that it is about.
pub(crate) fn property_marks(
    subject: &impl Present,
    id: PropertyId,
    label: impl Into<String>,
) -> Vec<Annotation> {
    let property = &subject.as_ref()[id.index()];
    let span = is_written(property)
        .then_some(property.span)
        .or(subject.definition());
    Vec::from_iter(span.map(|span| (span, label.into())))
}

/// What to call a property: its name or, if it is not in the file, its formula.
pub(crate) fn property_title(subject: &impl Present, id: PropertyId) -> String {
    match &subject.as_ref()[id.index()] {
        property if is_written(property) => quoted(&property.name),
        property => formula_title(&property.text),
    }
}

fn formula_title(text: &str) -> String {
    quoted(abridged(text, LONGEST_FORMULA))
}

/// Says which steps are the loop.
pub(crate) fn repeats(steps: usize, stem: usize) -> String {
    match [stem + 1, steps].map(|step| grouped(step as u64)) {
        [first, last] if first == last => format!("Step {last} can repeat for ever."),
        [first, last] => format!("Steps {first} to {last} can repeat for ever."),
    }
}

pub(crate) fn livelock<S: Present>(
    subject: &S,
    run: &RunOf<S>,
    can_escape: Option<bool>,
) -> Explanation {
    let (mut movers, mut marks) = (BTreeSet::new(), Vec::<Annotation>::new());
    for step in run.cycle().iter().map(|step| subject.show_step(step)) {
        movers.extend([step.mover].into_iter().chain(step.partner));
        if marks.len() < MOST_MARKS && marks.iter().all(|mark| mark.0 != step.span) {
            marks.push((
                step.span,
                if marks.is_empty() {
                    "the loop starts here"
                } else {
                    ""
                }
                .to_owned(),
            ));
        }
    }
    let escape = match can_escape {
        Some(true) => {
            "A run can still leave the loop and reach an action, but nothing forces it to."
        }
        Some(false) => "There is no way out: no action can ever happen again.",
        None => "No run that was searched gets from the loop to an action; another might.",
    };
    let who = listed(movers.into_iter().map(|party| party.title), "and", 4);
    Explanation {
        headline: format!("{who} can loop for ever with no action"),
        marks,
        details: vec![format!(
            "{} {escape}",
            repeats(run.steps.len(), run.loop_start.unwrap_or(0))
        )],
        help: None,
    }
}

/// An `hml` formula that is false, with no run to show why.
pub(crate) fn falsehood(subject: &impl Present, id: PropertyId) -> Explanation {
    Explanation {
        headline: format!("{} does not hold", property_title(subject, id)),
        marks: property_marks(subject, id, "false at the start"),
        ..Explanation::default()
    }
}

/// `rest` is the part of the formula that is false at the end of the run.
pub(crate) fn hml<S: Present>(
    subject: &S,
    run: &RunOf<S>,
    id: PropertyId,
    rest: Option<TermId>,
) -> Explanation {
    let why = match (
        run.loop_start,
        subject.as_ref()[id.index()].kind.hml().zip(rest),
    ) {
        (Some(stem), _) => format!(
            "{} The formula rules out such a run.",
            repeats(run.steps.len(), stem)
        ),
        (_, Some((formula, rest))) => format!(
            "After these steps, {} is false.",
            formula_title(&formula.show(rest).to_string())
        ),
        _ => "The formula rules out these steps.".to_owned(),
    };
    Explanation {
        details: vec![why],
        ..falsehood(subject, id)
    }
}

pub(crate) fn ltl<S: Present>(
    subject: &S,
    run: &RunOf<S>,
    id: PropertyId,
    is_final: bool,
) -> Explanation {
    let is_fair = subject.fairness() == Fairness::Full;
    let cycle = || run.cycle().iter().map(|step| subject.name_step(step));
    let (kind, why) = match run.loop_start.filter(|_| !is_final) {
        Some(stem) => {
            let actions = match listed(cycle().filter_map(|step| step.action).map(name), "and", 8) {
                none if none.is_empty() => "has no action".to_owned(),
                actions => format!("shows {actions}"),
            };
            (
                if is_fair {
                    "a fair run"
                } else {
                    "an endless run"
                },
                format!("{} The loop {actions}.", repeats(run.steps.len(), stem)),
            )
        }
        None if is_final => (
            "a run that ends",
            "Nothing can happen after this, so the run stays in its last state for ever."
                .to_owned(),
        ),
        None => (
            "a run",
            "It is broken here, whatever happens next.".to_owned(),
        ),
    };
    let help = match run.loop_start {
        None => None,
        _ if subject.machines().is_none() => {
            Some("CCS has no fairness, so every run counts; put what a fair run does in a premise")
        }
        _ if is_fair => Some(
            "fairness makes a machine move, but not take any one of its transitions: a timeout or a `τ` that is always on offer may never be taken",
        ),
        _ => cycle().any(has_fault).then_some(
            "the loop has a fault; without `--fairness none`, no fault strikes every time",
        ),
    };
    Explanation {
        headline: format!("{kind} breaks {}", property_title(subject, id)),
        marks: property_marks(subject, id, "false of this run"),
        details: vec![why],
        help: help.map(String::from),
    }
}

fn has_fault(step: NamedStep) -> bool {
    step.received.is_some_and(|it| it.duplicated)
        || step.sent.iter().any(|it| it.fate != Fate::Queued)
}
