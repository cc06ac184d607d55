//! What the verdicts rest on and what they leave out, and what the author may not have meant.

use std::collections::BTreeMap;

use cfsm_model::{Check, Expr, Faults, Model, PropertyKind};
use cfsm_verify::{Outcome, RunOf, SearchKind, Statistics, Verdict, VerifyError};

use crate::explanation::Explanation;
use crate::explanation::temporal::{property_marks, property_title};
use crate::findings::ReportOn;
use crate::present::Present;
use crate::snippet::MOST_MARKS;
use crate::unbounded::give_up_phrase;
use crate::words::{counted, grouped, listed, name};
use crate::{time, verdicts};

/// The channels that are named for one set of faults.
const MOST_CHANNELS: usize = 6;
const REDUCTION: &str = "the search skipped orders of steps that make no difference; \
    `--reduce off` gives the model's own counts, peak lengths and shortest runs";
pub(super) const QUIESCENCE: &str = "the model uses `quiescent`, so these verdicts rest on the \
    assumption that no timer fires while anything else can still happen";

pub(super) fn uses_quiescent(model: &Model) -> bool {
    model
        .transitions
        .iter()
        .flat_map(|it| &it.guard)
        .any(Expr::reads_quiescent)
}

/// The size of a search.
pub(super) fn figures(search: &Statistics) -> Vec<String> {
    let unit = if search.kind == SearchKind::Zones {
        "zone"
    } else {
        "state"
    };
    let counts = [
        counted(search.states, unit),
        counted(search.transitions, "transition"),
        format!("depth {}", grouped(search.depth)),
    ];
    counts
        .into_iter()
        .chain(search.is_reduced().then(|| "reduced".to_owned()))
        .collect()
}

pub(super) fn notes<S: Present>(findings: &ReportOn<S>) -> Vec<(&'static str, String)> {
    let report = findings.report;
    let mut notes = Vec::from_iter(
        report
            .search
            .is_reduced()
            .then(|| ("note", REDUCTION.to_owned())),
    );
    if let Some(model) = findings.subject.machines() {
        notes.extend(faults(model).map(|faults| ("faults", faults)));
        let verbs = ["all these checks hold", "some check fails"];
        notes.extend(
            report
                .constraint
                .iter()
                .map(|it| ("constraint", time::condition(model, it, verbs))),
        );
        notes.extend(uses_quiescent(model).then(|| ("note", QUIESCENCE.to_owned())));
        if let Some(Err(reason)) = report.reachable {
            notes.push((
                "note",
                format!(
                    "there is no reachable set to show: {}",
                    give_up_phrase(model, &[reason])
                ),
            ));
        }
    }
    let mut doubts = Vec::from_iter(report.outcomes.iter().filter_map(|it| it.verdict.doubt()));
    doubts.sort();
    notes.extend(
        doubts
            .into_iter()
            .map(|doubt| ("help", verdicts::remedy(findings, doubt))),
    );
    notes.dedup();
    let advice = if report.tried_unbounded {
        "no method ruled out starvation beyond the bound; `--check all` tries longer, and then calls it `unknown`"
    } else {
        "`--unbounded` tries to turn `bounded` into a proof for every channel size"
    };
    notes.extend((report.verdict() == Verdict::Bounded).then(|| ("help", advice.to_owned())));
    notes
}

/// Which channels have which faults, unless none has any.
fn faults(model: &Model) -> Option<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for channel in &model.channels {
        let is_reliable = channel.faults == Faults::default();
        groups
            .entry((is_reliable, channel.faults.to_string()))
            .or_default()
            .push(name(&channel.name));
    }
    let is_uniform = groups.len() == 1 && model.channels.len() > 1;
    groups.keys().find(|(is_reliable, _)| !is_reliable)?;
    let clauses = groups
        .into_iter()
        .map(|((_, faults), channels)| match is_uniform {
            true => format!("{} on every channel", faults.replace(',', ", ")),
            false => format!(
                "{} on {}",
                faults.replace(',', ", "),
                listed(channels.into_iter(), "and", MOST_CHANNELS)
            ),
        });
    Some(Vec::from_iter(clauses).join("; "))
}

/// Why a default check cannot run.
pub(super) fn obstacle(error: &VerifyError) -> String {
    match error {
        VerifyError::NotWithClocks(_) => "it is not available for a model with clocks".to_owned(),
        VerifyError::NotWhenFree(_) => "it is not available with free parameters".to_owned(),
        VerifyError::LivelockWithoutActions => "the model has no actions".to_owned(),
        other => other.to_string(),
    }
}

pub(super) fn warning<S: Present>(
    findings: &ReportOn<S>,
    outcome: &Outcome<RunOf<S>>,
) -> Option<Explanation> {
    let (subject, scope) = (findings.subject, findings.scope());
    match (
        outcome.check,
        &findings.report.never_fired[..],
        subject.machines(),
    ) {
        (Check::NonExecutable, idle @ [_, ..], Some(model)) => Some(Explanation {
            headline: format!(
                "{} never {}{scope}",
                counted(idle.len(), "transition"),
                if idle.len() == 1 { "fires" } else { "fire" }
            ),
            marks: idle
                .iter()
                .map(|&id| (model.transitions[id].event_span, String::new()))
                .collect(),
            help: (idle.len() > MOST_MARKS).then(|| "`--format json` lists them all".to_owned()),
            ..Explanation::default()
        }),
        (Check::Property(id), ..) if outcome.is_vacuous => {
            let why = match outcome.check.property(subject)?.kind {
                PropertyKind::Ltl(_) => "its actions, or a premise, never occur",
                PropertyKind::Invariant(_) | PropertyKind::Reachable(_) => {
                    "a premise is never true, or an `all` has no values"
                }
                PropertyKind::Order(_) | PropertyKind::Hml { .. } => "none of these actions occurs",
            };
            let marks = property_marks(subject, id, format!("{why}{scope}"));
            Some(Explanation {
                headline: format!("{} holds emptily", property_title(subject, id)),
                help: marks.is_empty().then(|| format!("{why}{scope}")),
                marks,
                ..Explanation::default()
            })
        }
        _ => None,
    }
}
