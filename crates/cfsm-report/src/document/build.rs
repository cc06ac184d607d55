//! From a report, which holds ids, to its document.

use cfsm_model::{Check, Model, PropertyKind, Severity, TransitionId};
use cfsm_symbolic::Reached;
use cfsm_verify::trace::{Call, StoredTime};
use cfsm_verify::{Constraint, NeverEntered, Outcome, Report, RunOf, Sufficiency, Verdict};

use super::answer::{FORMAT, VerdictEntry};
use super::check::{Case, CheckEntry, ConstraintEntry, DiagnosticEntry, StateEntry};
use super::notes::{self, uses_quiescent};
use super::report::{
    ChannelEntry, Document, FreeEntry, NotRun, Prose, ReachedEntry, TransitionEntry,
};
use super::run::{Steps, SubjectRun};
use crate::explanation::{Explanation, temporal};
use crate::findings::{ReportOn, TraceFiles};
use crate::present::Present;
use crate::words::quoted;
use crate::{ending, time, verdicts};

impl<'a> Document<'a> {
    /// Names and words everything in a report.
    pub fn new<S: Present>(
        subject: &'a S,
        report: &'a Report<RunOf<S>>,
        trace_files: &TraceFiles,
    ) -> Self {
        let (findings, search, model) = (
            &ReportOn { subject, report },
            &report.search,
            subject.machines(),
        );
        let channels = model
            .into_iter()
            .flat_map(|model| &model.channels)
            .zip(&search.channels);
        let channel =
            |(channel, usage): (&'a cfsm_model::Channel, &cfsm_verify::ChannelUse)| ChannelEntry {
                name: &channel.name,
                peak: usage.peak,
                bound_hit: usage.is_cut,
                faults: channel.faults.to_string(),
            };
        Self {
            format: FORMAT,
            title: subject.title(),
            process: subject.process_name(),
            bound: model.map(|_| report.bound),
            parameters: model
                .into_iter()
                .flat_map(|model| &model.parameters)
                .map(|it| (&*it.name, it.value))
                .collect(),
            faults: subject.overrides().faults.map(|faults| faults.to_string()),
            verdict: report.verdict(),
            completion: search.stopped.into(),
            reduced: search.is_reduced(),
            bound_hit: search.bound_hit(),
            states: search.states,
            transitions: search.transitions,
            depth: search.depth,
            assumes: Vec::from_iter(model.is_some_and(uses_quiescent).then_some("quiescent")),
            checks: report
                .outcomes
                .iter()
                .map(|it| (it.check.name(subject), check(findings, it, trace_files)))
                .collect(),
            not_run: report
                .not_run
                .iter()
                .map(|(check, why)| NotRun {
                    check: check.name(subject),
                    reason: notes::obstacle(why),
                })
                .collect(),
            channels: channels.map(channel).collect(),
            never_fired: report
                .never_fired
                .iter()
                .filter_map(|&id| Some(transition(model?, id)))
                .collect(),
            warnings: DiagnosticEntry::all(subject.source(), subject.warnings(), Severity::Warning),
            free: model
                .filter(|model| !model.free.is_empty())
                .map(|model| FreeEntry {
                    free: &model.free,
                    assumption: model.overrides.assumption.as_deref(),
                    constraint: report.constraint.as_ref().map(|it| constraint(model, it)),
                }),
            reachable: model.zip(report.reachable.as_ref()).map(|(model, sets)| {
                Some(
                    sets.as_ref()
                        .ok()?
                        .iter()
                        .map(|set| reached(model, set))
                        .collect(),
                )
            }),
            prose: Prose {
                source: subject.source(),
                facts: subject.facts(report.bound),
                figures: notes::figures(search),
                notes: notes::notes(findings),
                limit: report.limit,
                load_warnings: subject.warnings().to_vec(),
                search_warnings: report
                    .outcomes
                    .iter()
                    .filter_map(|it| notes::warning(findings, it))
                    .collect(),
                machines: subject.on_machines(report),
            },
        }
    }
}

fn check<'a, S: Present>(
    findings: &ReportOn<'a, S>,
    outcome: &'a Outcome<RunOf<S>>,
    trace_files: &TraceFiles,
) -> CheckEntry<'a> {
    let (subject, bound) = (findings.subject, outcome.bound(findings.report.bound));
    let (model, property) = (subject.machines(), outcome.check.property(subject));
    let steps = |run, defect| {
        Some(Box::new(SubjectRun {
            subject,
            bound,
            run,
            defect,
        }) as Steps)
    };
    let trace_file = |at: usize| {
        Some(
            trace_files
                .get(&(outcome.check, at))?
                .to_string_lossy()
                .into_owned(),
        )
    };
    let mut cases = outcome
        .counterexamples
        .iter()
        .enumerate()
        .map(|(at, found)| {
            let ((values, wait), free) = (
                subject.timing(&found.run),
                model.map_or(&[][..], |model| &model.free),
            );
            Case {
                follows_from: found.follows_from.map(|cause| cause.name(subject)),
                defect: Some(subject.name_defect(&found.run.end, &found.defect)),
                trace_file: trace_file(at),
                loop_start: found.run.loop_start,
                values: (!free.is_empty()).then(|| {
                    free.iter()
                        .map(String::as_str)
                        .zip(values.iter().cloned().map(StoredTime))
                        .collect()
                }),
                steps: steps(&found.run, Some(&found.defect)),
                wait: wait.map(StoredTime),
                ..Case::of_defect(subject.source(), subject.explain(&found.run, &found.defect))
            }
        });
    let witness = outcome.witness.as_ref().map(|run| Case {
        explanation: Explanation {
            headline: match quoted(outcome.check.name(subject)) {
                check if outcome.check.is_temporal(subject) => {
                    format!("a run that shows why {check} holds")
                }
                check => format!("a run that reaches {check}"),
            },
            details: Vec::from_iter(
                run.loop_start
                    .map(|stem| temporal::repeats(run.steps.len(), stem)),
            ),
            ..Explanation::default()
        },
        is_asked_for: property.is_some_and(|it| !temporal::is_written(it)),
        trace_file: trace_file(0),
        loop_start: run.loop_start,
        witness: steps(run, None),
        ..Case::default()
    });
    let absence = || {
        (outcome.verdict == Verdict::Violated)
            .then(|| Case::of_defect(subject.source(), verdicts::absence(findings, outcome)))
    };
    let has_runs = !outcome.counterexamples.is_empty();
    CheckEntry {
        constraint: model
            .zip(outcome.constraint.as_ref())
            .map(|(model, it)| constraint(model, it)),
        method: outcome.method,
        states: model
            .filter(|_| outcome.check == Check::NonExecutable)
            .map(|model| {
                outcome
                    .never_entered
                    .iter()
                    .map(|it| state(model, it))
                    .collect()
            }),
        fairness: property
            .filter(|it| matches!(it.kind, PropertyKind::Ltl(_)))
            .map(|_| subject.fairness().name()),
        is_vacuous: outcome.is_vacuous,
        first: cases.next().or(witness).or_else(absence),
        others: has_runs.then(|| cases.collect()),
        has_more: has_runs.then_some(outcome.has_more),
        ..CheckEntry::new(VerdictEntry::new(
            outcome.verdict,
            verdicts::summary(findings, outcome),
            |doubt| verdicts::remedy(findings, doubt),
        ))
    }
}

fn constraint(model: &Model, constraint: &Constraint) -> ConstraintEntry {
    ConstraintEntry {
        formula: time::formula(model, constraint),
        exact: constraint.sufficiency == Sufficiency::Exact,
    }
}

fn state<'a>(model: &'a Model, absent: &NeverEntered) -> StateEntry<'a> {
    let machine = &model.machines[absent.machine];
    let state = &machine.states[absent.state];
    StateEntry {
        machine: &machine.family,
        state: &state.name,
        line: model.source.line(state.span),
        disconnected: absent.is_disconnected,
    }
}

fn transition(model: &Model, id: TransitionId) -> TransitionEntry<'_> {
    let transition = &model.transitions[id];
    let machine = &model.machines[transition.machine];
    TransitionEntry {
        machine: &machine.family,
        from: &machine.states[transition.from].name,
        to: &machine.states[transition.to].name,
        event: &transition.label,
        line: model.source.line(transition.span),
    }
}

fn reached<'a>(model: &'a Model, set: &Reached) -> ReachedEntry<'a> {
    let contents = set
        .queues
        .iter()
        .zip(&set.state.queues)
        .map(|(regex, letters)| {
            let letters = letters
                .iter()
                .map(|letter| Call::message(model, letter).to_string());
            regex
                .clone()
                .unwrap_or_else(|| Vec::from_iter(letters).join(" "))
        });
    let channels = model
        .channels
        .iter()
        .map(|channel| &*channel.name)
        .zip(contents);
    ReachedEntry {
        states: model
            .machines
            .iter()
            .zip(&set.state.states)
            .map(|(it, &at)| (&*it.name, &*it.states[at].name))
            .collect(),
        variables: ending::variables(model, &set.state),
        channels: channels
            .filter(|(_, text)| !["", "ε"].contains(&&**text))
            .collect(),
    }
}
