//! Verdicts in a few words, and what to do about those that are unknown.

use cfsm_model::{Check, Fairness, Model, PropertyKind};
use cfsm_verify::{Doubt, NeverEntered, Outcome, RunOf, Verdict};

use crate::explanation::Explanation;
use crate::explanation::temporal::falsehood;
use crate::findings::ReportOn;
use crate::limits::{limit_phrase, stop_phrase, stop_remedy};
use crate::page::{BAD, DOUBTFUL, GOOD};
use crate::present::Present;
use crate::time::condition;
use crate::unbounded::{give_up_phrase, method_phrase};
use crate::words::{after, counted, listed, name, quoted};

const EVERY_RUN: &str = ", in any run";

pub(crate) fn sign(verdict: Verdict) -> (anstyle::Style, &'static str) {
    match verdict {
        Verdict::Proved | Verdict::Bounded => (GOOD, "✔"),
        Verdict::Unknown(_) => (DOUBTFUL, "?"),
        Verdict::Violated => (BAD.bold(), "✘"),
    }
}

pub(crate) fn remedy<S: Present>(findings: &ReportOn<S>, doubt: Doubt) -> String {
    let (report, model) = (findings.report, findings.subject.machines());
    let smaller = model.map_or(
        "or make the system smaller",
        |_| "or shrink the search with a lower `--bound` or smaller parameters",
    );
    match doubt {
        Doubt::Bound => bound_remedy(report.bound, " or `--unbounded`"),
        Doubt::BeyondBound | Doubt::Undecided => format!(
            "no method decided for every channel size: {}{}. A longer `--timeout` may help, and a `capacity` on each channel makes the model finite",
            model
                .map(|model| give_up_phrase(model, &report.give_up_reasons))
                .unwrap_or_default(),
            report
                .limit
                .map_or(String::new(), |limit| format!(" ({})", limit_phrase(limit)))
        ),
        Doubt::RangeError => RANGE_REMEDY.into(),
        Doubt::OtherValues => "narrow `--assume` down, or fix the parameters with `--set`".into(),
        Doubt::Stopped => stop_remedy(
            report.search.stopped,
            report.limit,
            report.search.has_grown,
            smaller,
        ),
    }
}

pub(crate) const RANGE_REMEDY: &str = "mend the range error, which the check `range` shows";

/// `alternative` names another option that would help.
pub(crate) fn bound_remedy(bound: u32, alternative: &str) -> String {
    format!(
        "the bound cut the search short: try `--bound {}`{alternative}, or give the channels a `capacity`",
        bound.saturating_mul(2)
    )
}

/// A verdict in a few words.
pub(crate) fn summary<S: Present>(findings: &ReportOn<S>, outcome: &Outcome<RunOf<S>>) -> String {
    let constraint = findings.subject.machines().zip(outcome.constraint.as_ref());
    let condition =
        constraint.map(|(model, it)| format!("and {}", condition(model, it, ["holds", "fails"])));
    Vec::from_iter(
        [finding(findings, outcome)]
            .into_iter()
            .chain(outcome.method.map(method_phrase))
            .chain(condition),
    )
    .join(", ")
}

fn finding<S: Present>(findings: &ReportOn<S>, outcome: &Outcome<RunOf<S>>) -> String {
    let (subject, report) = (findings.subject, findings.report);
    let within = format!("within bound {}", report.bound);
    match outcome.verdict {
        Verdict::Violated => violation(findings, outcome),
        Verdict::Proved => success(
            subject,
            outcome,
            subject.machines().map_or(EVERY_RUN, scope),
        ),
        Verdict::Bounded => success(subject, outcome, &format!(" {within}")),
        Verdict::Unknown(Doubt::Stopped) => {
            report.search.stopped.map_or("stopped", stop_phrase).into()
        }
        Verdict::Unknown(Doubt::BeyondBound) => {
            success(subject, outcome, &format!(" {within}")) + ", and undecided beyond"
        }
        Verdict::Unknown(Doubt::Undecided) => "undecided".into(),
        Verdict::Unknown(Doubt::OtherValues) => {
            "not shown to be reached for all assumed values".into()
        }
        Verdict::Unknown(Doubt::RangeError) => "a range error hides some states".into(),
        Verdict::Unknown(Doubt::Bound) => match outcome.check {
            Check::NonExecutable if let Some(model) = subject.machines() => {
                let states = absences(model, &outcome.never_entered, "does not enter");
                format!("{within}, {states}")
            }
            Check::Starvation => format!("something starves {within}, but may not beyond it"),
            check => match check.property(subject).map(|it| &it.kind) {
                Some(PropertyKind::Hml { .. }) => {
                    format!("false {within}, but may not be beyond it")
                }
                Some(PropertyKind::Ltl(_)) => {
                    format!("not broken {within}, but from some states no fair run stays within it")
                }
                _ => format!("not reached {within}"),
            },
        },
    }
}

/// The length of a run that may end in a loop.
fn extent(steps: usize, loop_start: Option<usize>) -> String {
    match loop_start {
        Some(stem) => format!(
            "a loop of {}, {}",
            counted(steps - stem, "step"),
            after(stem)
        ),
        None => format!("a run of {}", counted(steps, "step")),
    }
}

/// How far a proof reaches. A capacity is part of the model, so no proof goes beyond one.
fn scope(model: &Model) -> &'static str {
    let limited = model.channels.iter().filter(|it| it.capacity.is_some());
    match limited.count() {
        _ if !model.free.is_empty() => ", for all assumed values",
        0 if !model.channels.is_empty() => ", for any channel size",
        _ => EVERY_RUN,
    }
}

fn success<S: Present>(subject: &S, outcome: &Outcome<RunOf<S>>, scope: &str) -> String {
    match (outcome.check, &outcome.witness) {
        (check, Some(run)) if check.is_temporal(subject) => {
            format!("holds, by {}", extent(run.steps.len(), run.loop_start))
        }
        (_, Some(run)) => format!("reached {}", after(run.steps.len())),
        (Check::NonExecutable, _) => "every state is entered".into(),
        (Check::Deadlock, _) if subject.machines().is_some() => {
            format!("no machine waits only for stopped ones{scope}")
        }
        (Check::Overflow, _) => "no channel outgrows the bound".into(),
        (Check::Range, _) => format!("no error{scope}"),
        (Check::Property(_), _) if outcome.is_vacuous => "holds, but emptily".into(),
        (Check::Property(id), _) => match subject.as_ref()[id.index()].kind {
            PropertyKind::Reachable(_) => "reached".into(),
            PropertyKind::Hml { .. } if scope == EVERY_RUN => "holds".into(),
            PropertyKind::Ltl(_) if subject.fairness() == Fairness::Full => {
                format!("holds in fair runs{}", scope.trim_end_matches(EVERY_RUN))
            }
            _ => format!("holds{scope}"),
        },
        _ => format!("none{scope}"),
    }
}

fn violation<S: Present>(findings: &ReportOn<S>, outcome: &Outcome<RunOf<S>>) -> String {
    let (subject, mut distinct) = (
        findings.subject,
        outcome.distinct().map(|(_, found)| &found.run),
    );
    let found = match (distinct.next(), outcome.check) {
        (Some(run), _) if run.loop_start.is_some() => extent(run.steps.len(), run.loop_start),
        (Some(run), _) => format!("found {}", after(run.steps.len())),
        _ if let Some(cause) = outcome.follows_from() => {
            return format!("follows from the {}", cause.name(subject).replace('-', " "));
        }
        _ if outcome.has_long_run => "found by a run too long to show".into(),
        (_, Check::NonExecutable) => absence(findings, outcome).headline,
        (_, check) if check.is_temporal(subject) => "false at the start".into(),
        _ if outcome.constraint.is_some() => "not always reached".into(),
        _ => "no run reaches it".into(),
    };
    match (distinct.count(), outcome.has_more) {
        (0, false) => found,
        (more, false) => format!("{found}, and {more} more"),
        (more, true) => format!("{found}, and over {more} more"),
    }
}

/// A violation that has no run, since it is that something never happens.
pub(crate) fn absence<S: Present>(
    findings: &ReportOn<S>,
    outcome: &Outcome<RunOf<S>>,
) -> Explanation {
    let (subject, check) = (
        findings.subject,
        quoted(outcome.check.name(findings.subject)),
    );
    let (headline, marks) = match (outcome.check, subject.machines()) {
        _ if outcome.has_long_run => (
            format!(
                "{check} is violated by a run that has over a million steps, or cannot be written out within the limits"
            ),
            Vec::new(),
        ),
        (Check::Property(id), _) if outcome.check.is_temporal(subject) => {
            return falsehood(subject, id);
        }
        (Check::NonExecutable, Some(model)) => {
            // A wider search might enter the others.
            let mut states = outcome.never_entered.clone();
            if !findings.report.is_exhaustive && states.iter().any(|it| it.is_disconnected) {
                states.retain(|it| it.is_disconnected);
            }
            let marks = states.iter().map(|it| {
                let label = if it.is_disconnected {
                    "no path of transitions leads here"
                } else {
                    "never entered"
                };
                (
                    model.machines[it.machine].states[it.state].span,
                    label.to_owned(),
                )
            });
            (absences(model, &states, "never enters"), marks.collect())
        }
        _ => {
            let values = if outcome.constraint.is_some() {
                "for some values, "
            } else {
                ""
            };
            let mark = outcome
                .check
                .property(subject)
                .map(|it| (it.span, "false in every reachable state".into()));
            (
                format!("{values}no run reaches {check}"),
                Vec::from_iter(mark),
            )
        }
    };
    Explanation {
        headline,
        marks,
        ..Explanation::default()
    }
}

/// ``A never enters `x` or `y`; B never enters `z` ``.
fn absences(model: &Model, states: &[NeverEntered], verb: &str) -> String {
    let mut groups = states.chunk_by(|a, b| a.machine == b.machine);
    let clauses = groups.by_ref().take(2).map(|group| {
        let machine = &model.machines[group[0].machine];
        let states = group
            .iter()
            .map(|it| quoted(&machine.states[it.state].name));
        format!(
            "{} {verb} {}",
            name(&machine.family),
            listed(states, "or", 3)
        )
    });
    let mut clauses: Vec<_> = clauses.collect();
    if let more @ 1.. = groups.map(<[_]>::len).sum::<usize>() {
        clauses.push(format!("and {}", counted(more, "more state")));
    }
    clauses.join("; ")
}
