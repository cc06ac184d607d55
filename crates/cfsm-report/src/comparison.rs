//! The report on a comparison of two systems.

use std::time::Duration;

use cfsm_verify::{Comparison, Difference, Doubt, Relation, Subject, Verdict};
use serde_json::{Value, json};

use crate::ccs::limit_remedy;
use crate::json::{FORMAT, line, stop_name};
use crate::limits::stop_phrase;
use crate::page::{FAINT, Page, STRONG, paint};
use crate::text::extent_figures;
use crate::verdicts::{self};
use crate::words::{counted, listed, name, quoted, visible};
use crate::{CheckSummary, Summary};

const LETTERS: [&str; 2] = ["A", "B"];
/// Of a longer formula, the text report shows only that it is in the JSON report.
const LONGEST_FORMULA: usize = 4000;
/// The actions that are shown at each end of a long trace.
const TRACE_END: usize = 30;
const MOST_ACTIONS: usize = 8;

/// A comparison, with what it takes to read it.
#[derive(Clone, Copy, Debug)]
pub struct ComparisonFindings<'a> {
    /// What was compared.
    pub subjects: [Subject<'a>; 2],
    /// What was found.
    pub comparison: &'a Comparison,
}

impl ComparisonFindings<'_> {
    /// The verdict, as a plain value.
    pub fn summary(&self) -> Summary {
        Summary::new(
            self.subjects.map(Subject::title).join(" and "),
            self.subjects[0].source(),
            vec![self.check()],
        )
    }

    fn bound(&self) -> Option<u32> {
        self.subjects.iter().find_map(|subject| match *subject {
            Subject::Machines { bound, .. } => Some(bound),
            Subject::Process(_) => None,
        })
    }

    /// That the relation holds, or that it fails.
    fn claim(&self, holds: bool) -> String {
        let found = self.comparison;
        let (adverb, kind) = if found.is_weak {
            ("weakly", "weak")
        } else {
            ("strongly", "strong")
        };
        let not = if holds { "" } else { "not " };
        match (found.relation, holds) {
            (Relation::Bisimilar, _) => format!("A and B are {not}{adverb} bisimilar"),
            (Relation::Similar, true) => format!("A and B {adverb} simulate each other"),
            (Relation::Similar | Relation::Simulated, _) => {
                let holder = found.difference.as_ref().map_or(0, |it| it.holder);
                let (first, second) = (LETTERS[holder], LETTERS[1 - holder]);
                format!("{first} is {not}{adverb} simulated by {second}")
            }
            (Relation::SameTraces, true) => format!("A and B have the same {kind} traces"),
            (Relation::SameTraces, false) => format!("A and B have different {kind} traces"),
            (Relation::TracesIncluded, _) => format!("{not}every {kind} trace of A is one of B"),
        }
    }

    pub(crate) fn check(&self) -> CheckSummary {
        let (found, bound) = (self.comparison, self.bound().unwrap_or_default());
        let finding = match found.verdict {
            Verdict::Proved => self.claim(true),
            Verdict::Violated => self.claim(false),
            Verdict::Bounded => format!("within bound {bound}, {}", self.claim(true)),
            Verdict::Unknown(Doubt::Bound) => format!(
                "within bound {bound}, {}; a step that the bound cut might mend that",
                self.claim(false)
            ),
            Verdict::Unknown(Doubt::RangeError) => "a range error hides some states".to_owned(),
            Verdict::Unknown(_) => found.stopped.map_or("stopped", stop_phrase).to_owned(),
        };
        let remedy = |doubt| match doubt {
            Doubt::Bound => verdicts::bound_remedy(bound, ""),
            Doubt::RangeError => verdicts::RANGE_REMEDY.to_owned(),
            _ => limit_remedy(found.stopped, found.limit, &found.extents),
        };
        CheckSummary {
            message: (found.verdict == Verdict::Violated).then(|| self.claim(false)),
            ..CheckSummary::new(found.relation.name(), found.verdict, finding, remedy)
        }
    }

    /// The report for a terminal `width` columns wide. Only `elapsed` differs from run to run.
    pub fn text(&self, width: usize, elapsed: Option<Duration>) -> String {
        let (mut page, found, check) = (Page::new(width), self.comparison, self.check());
        for ((letter, subject), extent) in LETTERS.iter().zip(self.subjects).zip(&found.extents) {
            let mut figures = vec![visible(&subject.title())];
            if let Subject::Machines { model, bound, .. } = subject {
                figures.extend(crate::text::settings(model, bound));
            }
            figures.extend(extent_figures(extent));
            figures.extend(match extent.gap {
                Some(Doubt::Bound) => Some("cut by the bound".to_owned()),
                Some(Doubt::RangeError) => Some("with a range error".to_owned()),
                _ => None,
            });
            page.list(&format!("{}: ", paint(STRONG, letter)), figures);
        }
        if let Some(elapsed) = elapsed {
            page.line(&crate::sweep::duration(elapsed));
        }
        page.blank();
        verdicts::write_rows(&mut page, std::slice::from_ref(&check), &[]);
        page.blank();
        if let Some(difference) = &found.difference {
            write_difference(&mut page, difference, found.verdict == Verdict::Violated);
            page.blank();
        }
        for note in self.notes() {
            page.remark("note", &note);
        }
        if let Some(help) = &check.help {
            page.remark("help", help);
        }
        format!("{}\n", page.text.trim_end())
    }

    fn notes(&self) -> Vec<String> {
        let found = self.comparison;
        let list = |actions: &[String]| listed(actions.iter().map(quoted), "and", MOST_ACTIONS);
        let mut notes = Vec::new();
        for (letter, actions) in LETTERS.iter().zip(&found.unshared) {
            if !actions.is_empty() && found.difference.is_some() {
                notes.push(format!("only {letter} was seen to do {}", list(actions)));
            }
        }
        if !found.blurred.is_empty() {
            let actions = list(&found.blurred);
            notes.push(format!(
                "the values of {actions} are ignored, since one system gives none"
            ));
        }
        let assumes = |it: &Subject| matches!(it, Subject::Machines { model, .. } if crate::uses_quiescent(model));
        notes.extend(
            self.subjects
                .iter()
                .any(assumes)
                .then(|| crate::text::QUIESCENCE.to_owned()),
        );
        notes
    }

    /// The report for programs: one object on one line.
    pub fn json(&self) -> String {
        line(&self.json_value())
    }

    pub(crate) fn json_value(&self) -> Value {
        let found = self.comparison;
        let systems = (self
            .subjects
            .iter()
            .zip(&found.extents)
            .zip(&found.unshared))
        .map(|((subject, extent), unshared)| {
            json!({
                "model": subject.title(),
                "states": extent.states,
                "transitions": extent.transitions,
                "depth": extent.depth,
                "bound_hit": extent.gap == Some(Doubt::Bound),
                "own_actions": unshared,
            })
        });
        let mut object = json!({
            "format": FORMAT,
            "relation": found.relation.name(),
            "weak": found.is_weak,
            "bound": self.bound(),
            "complete": found.stopped.is_none(),
            "stopped": found.stopped.map(stop_name),
            "systems": Value::from_iter(systems),
            "values_ignored": found.blurred,
            "difference": found.difference.as_ref().map(|it| json!({
                "true_of": LETTERS[it.holder],
                "formula": it.formula.to_string(),
                "trace": it.trace,
            })),
        });
        for (key, value) in self.check().json().as_object().into_iter().flatten() {
            object[key] = value.clone();
        }
        object
    }
}

pub(crate) fn write_difference(page: &mut Page, difference: &Difference, is_certain: bool) {
    let (holder, other) = (LETTERS[difference.holder], LETTERS[1 - difference.holder]);
    let scope = if is_certain {
        ""
    } else {
        " as far as it was searched"
    };
    if let Some(trace) = &difference.trace {
        page.paragraph(
            "  ",
            &format!("{holder} can do these actions in turn, and {other}{scope} cannot:"),
        );
        let mut actions = Vec::from_iter(trace.iter().map(name));
        if let hidden @ 2.. = actions.len().saturating_sub(2 * TRACE_END) {
            let gap = format!("… {} …", counted(hidden, "more action"));
            actions.splice(TRACE_END..TRACE_END + hidden, [gap]);
        }
        page.list("    ", actions);
    }
    page.paragraph(
        "  ",
        &format!("This formula is true of {holder}, and false of {other}{scope}:"),
    );
    let formula = difference.formula.to_string();
    // Never wrapped, so that it can be copied.
    page.line(&match formula.len() <= LONGEST_FORMULA {
        true => format!("    {}", visible(&formula)),
        false => paint(FAINT, "    too long to show; `--format json` has it"),
    });
}
