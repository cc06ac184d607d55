//! The table of verdicts, and what to do about those that are unknown.

use std::collections::BTreeSet;

use cfsm_model::{Fairness, Model, PropertyKind};
use cfsm_verify::{Check, Doubt, NeverEntered, Outcome, Verdict};
use unicode_width::UnicodeWidthStr;

use crate::limits::{limit_phrase, stop_phrase, stop_remedy};
use crate::page::{BAD, DOUBTFUL, GOOD, Page, paint};
use crate::time::condition;
use crate::unbounded::{method_phrase, setbacks_phrase};
use crate::words::{counted, listed, name, padded, quoted};
use crate::{CheckSummary, Findings};

/// A longer name pushes only its own row out of line.
const WIDEST_NAME: usize = 28;
/// With fewer columns left, the reasons go beneath the verdicts.
const NARROWEST_REASON: usize = 24;

const EVERY_RUN: &str = ", in any run";

pub(crate) fn sign(verdict: Verdict) -> (anstyle::Style, &'static str) {
    match verdict {
        Verdict::Proved | Verdict::Bounded => (GOOD, "✔"),
        Verdict::Unknown(_) => (DOUBTFUL, "?"),
        Verdict::Violated => (BAD.bold(), "✘"),
    }
}

pub(crate) fn write_table(page: &mut Page, findings: &Findings) {
    let outcomes = findings.report.outcomes.iter();
    write_rows(
        page,
        &Vec::from_iter(outcomes.map(|it| findings.verdict_of(it))),
        &findings.not_run(),
    );
}

/// The verdicts, and then each check that could not run with the reason.
pub(crate) fn write_rows(page: &mut Page, outcomes: &[CheckSummary], not_run: &[(String, String)]) {
    let ran = outcomes.iter().map(|it| {
        (
            sign(it.verdict),
            name(&it.name),
            it.verdict.name(),
            &it.finding,
        )
    });
    let rows = ran.chain(
        not_run
            .iter()
            .map(|(check, why)| ((DOUBTFUL, "-"), name(check), "not run", why)),
    );
    let rows = Vec::from_iter(rows);
    let column = rows
        .iter()
        .map(|row| row.1.width())
        .max()
        .unwrap_or(0)
        .min(WIDEST_NAME);
    for ((style, sign), title, verdict, reason) in rows {
        let (title, verdict) = (padded(&title, column), paint(style, &padded(verdict, 8)));
        let lead = format!("  {} {title}  {verdict}  ", paint(style, sign));
        if textwrap::core::display_width(&lead) + NARROWEST_REASON <= page.width {
            page.paragraph(&lead, reason);
        } else {
            page.line(&lead);
            page.paragraph("      ", reason);
        }
    }
}

/// What to try, once for each reason that a verdict is unknown.
pub(crate) fn advice(findings: &Findings) -> Vec<String> {
    let report = findings.report;
    let doubts = report.outcomes.iter().filter_map(|it| match it.verdict {
        Verdict::Unknown(doubt) => Some(doubt),
        _ => None,
    });
    let doubts: BTreeSet<Doubt> = doubts.collect();
    let mut advice: Vec<_> = doubts.into_iter().map(|it| remedy(findings, it)).collect();
    advice.dedup();
    if report.verdict() == Verdict::Bounded {
        advice.push(match report.tried_unbounded {
            true => "no method ruled out starvation beyond the bound; `--check all` tries longer, and then calls it `unknown`".into(),
            false => "`--unbounded` tries to turn `bounded` into a proof for every channel size".into(),
        });
    }
    advice
}

pub(crate) fn remedy(findings: &Findings, doubt: Doubt) -> String {
    let Findings { model, report, .. } = *findings;
    let smaller = "or shrink the search with a lower `--bound` or smaller parameters";
    match (doubt, report.stopped) {
        (Doubt::Bound, _) => bound_remedy(report.bound, " or `--unbounded`"),
        (Doubt::BeyondBound | Doubt::Undecided, _) => format!(
            "no method decided for every channel size: {}{}. A longer `--timeout` may help, and a `capacity` on each channel makes the model finite",
            setbacks_phrase(model, &report.setbacks),
            report
                .limit
                .map_or(String::new(), |limit| format!(" ({})", limit_phrase(limit)))
        ),
        (Doubt::RangeError, _) => RANGE_REMEDY.into(),
        (Doubt::OtherValues, _) => {
            "narrow `--assume` down, or fix the parameters with `--set`".into()
        }
        (Doubt::Stopped, stop) => stop_remedy(stop, report.limit, smaller),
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
pub(crate) fn reason(findings: &Findings, outcome: &Outcome) -> String {
    let method = outcome.method.map(method_phrase);
    let condition = outcome
        .constraint
        .as_ref()
        .map(|it| format!("and {}", condition(findings.model, it, ["holds", "fails"])));
    [finding(findings, outcome)]
        .into_iter()
        .chain(method)
        .chain(condition)
        .collect::<Vec<_>>()
        .join(", ")
}

fn finding(findings: &Findings, outcome: &Outcome) -> String {
    let Findings { model, report, .. } = *findings;
    let within = format!("within bound {}", report.bound);
    match outcome.verdict {
        Verdict::Violated => violation(findings, outcome),
        Verdict::Proved => success(model, outcome, scope(model)),
        Verdict::Bounded => success(model, outcome, &format!(" {within}")),
        Verdict::Unknown(Doubt::Stopped) => report.stopped.map_or("stopped", stop_phrase).into(),
        Verdict::Unknown(Doubt::BeyondBound) => {
            success(model, outcome, &format!(" {within}")) + ", and undecided beyond"
        }
        Verdict::Unknown(Doubt::Undecided) => "undecided".into(),
        Verdict::Unknown(Doubt::OtherValues) => {
            "not shown to be reached for all assumed values".into()
        }
        Verdict::Unknown(Doubt::RangeError) => "a range error hides some states".into(),
        Verdict::Unknown(Doubt::Bound) => match outcome.check {
            Check::NonExecutable => {
                let states = absences(model, &outcome.never_entered, "does not enter");
                format!("{within}, {states}")
            }
            Check::Starvation => format!("something starves {within}, but may not beyond it"),
            check => match kind(model, check) {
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

fn kind(model: &Model, check: Check) -> Option<&PropertyKind> {
    match check {
        Check::Property(id) => Some(&model.properties[id].kind),
        _ => None,
    }
}

/// Whether a check is an `hml` or an `ltl` property.
pub(crate) fn is_temporal(model: &Model, check: Check) -> bool {
    kind(model, check).is_some_and(PropertyKind::is_temporal)
}

/// The length of a run that may end in a loop.
pub(crate) fn extent(steps: usize, loop_start: Option<usize>) -> String {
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

fn success(model: &Model, outcome: &Outcome, scope: &str) -> String {
    match (outcome.check, &outcome.witness) {
        (check, Some(run)) if is_temporal(model, check) => {
            format!(
                "holds, by {}",
                extent(run.steps.len(), outcome.witness_loop)
            )
        }
        (_, Some(run)) => format!("reached {}", after(run.steps.len())),
        (Check::NonExecutable, _) => "every state is entered".into(),
        (Check::Deadlock, _) => format!("no machine waits only for stopped ones{scope}"),
        (Check::Overflow, _) => "no channel outgrows the bound".into(),
        (Check::Range, _) => format!("no error{scope}"),
        (Check::Property(_), _) if outcome.holds_emptily => "holds, but emptily".into(),
        (Check::Property(id), _) => match model.properties[id].kind {
            PropertyKind::Reachable(_) => "reached".into(),
            PropertyKind::Hml { .. } if scope == EVERY_RUN => "holds".into(),
            PropertyKind::Ltl(_) if model.overrides.logic.fairness == Fairness::Full => {
                format!("holds in fair runs{}", scope.trim_end_matches(EVERY_RUN))
            }
            _ => format!("holds{scope}"),
        },
        _ => format!("none{scope}"),
    }
}

fn violation(findings: &Findings, outcome: &Outcome) -> String {
    let mut distinct = outcome.distinct().map(|(_, found)| found);
    let Some(first) = distinct.next() else {
        return match outcome.check {
            _ if let Some(cause) = outcome.follows_from() => format!(
                "follows from the {}",
                cause.name(findings.model).replace('-', " ")
            ),
            _ if outcome.has_long_run => "found by a run too long to show".into(),
            Check::NonExecutable => absences(
                findings.model,
                &surely_never(findings, outcome),
                "never enters",
            ),
            check if is_temporal(findings.model, check) => "false at the start".into(),
            _ if outcome.constraint.is_some() => "not always reached".into(),
            _ => "no run reaches it".into(),
        };
    };
    let found = found_phrase(first.run.steps.len(), first.loop_start());
    match (distinct.count(), outcome.has_more) {
        (0, false) => found,
        (more, false) => format!("{found}, and {more} more"),
        (more, true) => format!("{found}, and over {more} more"),
    }
}

pub(crate) fn found_phrase(steps: usize, loop_start: Option<usize>) -> String {
    match loop_start {
        Some(_) => extent(steps, loop_start),
        None => format!("found {}", after(steps)),
    }
}

pub(crate) fn after(steps: usize) -> String {
    match steps {
        0 => "at the start".into(),
        _ => format!("after {}", counted(steps, "step")),
    }
}

/// The states of a violated `non-executable` that no wider search could enter.
pub(crate) fn surely_never(findings: &Findings, outcome: &Outcome) -> Vec<NeverEntered> {
    let mut states = outcome.never_entered.clone();
    if !findings.report.is_exhaustive && states.iter().any(|it| it.is_disconnected) {
        states.retain(|it| it.is_disconnected);
    }
    states
}

/// ``A never enters `x` or `y`; B never enters `z` ``.
pub(crate) fn absences(model: &Model, states: &[NeverEntered], verb: &str) -> String {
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
