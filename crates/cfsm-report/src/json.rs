//! The report for programs: one object on one line. Scripts rely on its keys, so they only grow.

use cfsm_model::{Diagnostic, Model, PropertyKind, Rejected, Severity, Source, Span, TransitionId};
use cfsm_verify::trace::{NamedDefect, NamedStep};
use cfsm_verify::{Check, Outcome, Stop};
use serde_json::{Map, Value, json};

use crate::Findings;
use crate::story::Story;
use crate::unbounded::{method_json, reachable_json};
use crate::words::is_disruptive;

pub(crate) const FORMAT: u32 = 1;

/// The report on a model that was checked.
pub fn report_json(findings: &Findings) -> String {
    let Findings { model, report, .. } = *findings;
    let parameters = model.parameters.iter();
    let parameters: Map<_, _> = parameters
        .map(|it| (it.name.clone(), json!(it.value)))
        .collect();
    let checks = report.outcomes.iter();
    let checks = checks.map(|it| (it.check.name(model).to_owned(), outcome(findings, it)));
    let channels = model.channels.iter().zip(&report.channels).map(|(channel, usage)| {
        json!({"name": channel.name, "peak": usage.peak, "bound_hit": usage.is_cut, "faults": channel.faults.to_string()})
    });
    let never_fired = report.never_fired.iter().map(|&id| transition(model, id));
    let mut object = json!({
        "format": FORMAT,
        "model": model.source.name(),
        "bound": report.bound,
        "parameters": parameters,
        "faults": model.overrides.faults.map(|faults| faults.to_string()),
        "verdict": report.verdict().name(),
        "complete": report.stopped.is_none(),
        "stopped": report.stopped.map(stop_name),
        "reduced": report.reduced,
        "bound_hit": report.bound_hit(),
        "states": report.states,
        "transitions": report.transitions,
        "depth": report.depth,
        "assumes": Vec::from_iter(findings.rests_on_quiescence().then_some("quiescent")),
        "checks": Map::from_iter(checks),
        "not_run": Value::from_iter(findings.not_run().into_iter().map(|(check, reason)| json!({"check": check, "reason": reason}))),
        "channels": Value::from_iter(channels),
        "never_fired": Value::from_iter(never_fired),
        "warnings": problems(&model.source, &model.warnings, Severity::Warning),
    });
    if !model.free.is_empty() {
        object["free"] = json!(model.free);
        object["assumption"] = json!(model.overrides.assumption);
        object["constraint"] = json!(report.constraint.as_ref().map(|it| constraint(model, it)));
    }
    if let Some(sets) = &report.reachable {
        object["reachable"] = sets
            .as_ref()
            .map_or(Value::Null, |sets| reachable_json(model, sets));
    }
    line(&object)
}

/// The report on a model that did not load, or could not be checked.
pub fn errors_json(rejected: &Rejected) -> String {
    let Rejected {
        source,
        diagnostics,
        ..
    } = rejected;
    let mut object = json!({
        "format": FORMAT,
        "model": source.name(),
        "errors": problems(source, diagnostics, Severity::Error),
        "warnings": problems(source, diagnostics, Severity::Warning),
    });
    if let Some(stop) = rejected.stopped {
        object["verdict"] = json!("unknown");
        object["complete"] = json!(false);
        object["stopped"] = json!(stop_name(stop));
        object["checks"] = json!({});
    }
    line(&object)
}

/// JSON lets some characters stand raw that would steer the terminal it is printed on.
pub(crate) fn line(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        match is_disruptive(c) {
            true => line += &format!("\\u{:04x}", u32::from(c)),
            false => line.push(c),
        }
    }
    line + "\n"
}

fn outcome(findings: &Findings, outcome: &Outcome) -> Value {
    let model = findings.model;
    let mut object = findings.verdict_of(outcome).json();
    if let Some(condition) = &outcome.constraint {
        object["constraint"] = constraint(model, condition);
    }
    if let Some(method) = outcome.method {
        object["method"] = method_json(method);
    }
    if outcome.check == Check::NonExecutable {
        let states = outcome.never_entered.iter().map(|it| {
            let machine = &model.machines[it.machine];
            let state = &machine.states[it.state];
            json!({
                "machine": machine.family,
                "state": state.name,
                "line": model.source.line(state.span),
                "disconnected": it.is_disconnected,
            })
        });
        object["states"] = states.collect();
    }
    if let Some(run) = &outcome.witness {
        object["witness"] = json!(NamedStep::all(model, run));
        if let Some(stem) = outcome.witness_loop {
            object["loop_start"] = json!(stem);
        }
        if let Some(file) = findings.trace_file(outcome.check, 0) {
            object["trace_file"] = json!(file.to_string_lossy());
        }
    }
    if let Check::Property(id) = outcome.check
        && let PropertyKind::Ltl(_) = model.properties[id].kind
    {
        object["fairness"] = json!(model.overrides.logic.fairness.name());
    }
    if outcome.holds_emptily {
        object["holds_emptily"] = json!(true);
    }
    if !outcome.counterexamples.is_empty() {
        add_counterexample(&mut object, findings, outcome, 0);
        let others = (1..outcome.counterexamples.len()).map(|position| {
            let mut other = json!({});
            add_counterexample(&mut other, findings, outcome, position);
            other
        });
        object["others"] = others.collect();
        object["has_more"] = json!(outcome.has_more);
    }
    object
}

fn add_counterexample(object: &mut Value, findings: &Findings, outcome: &Outcome, at: usize) {
    let (model, found) = (findings.model, &outcome.counterexamples[at]);
    let story = Story::of(model, found);
    object["message"] = json!(story.headline);
    add_place(object, &model.source, story.marks.first().map(|it| it.0));
    if let Some(cause) = found.follows_from {
        object["follows_from"] = json!(cause.name(model));
    }
    object["defect"] = json!(NamedDefect::new(model, found));
    let file = findings.trace_file(outcome.check, at);
    object["trace_file"] = json!(file.map(|path| path.to_string_lossy()));
    if let Some(stem) = found.loop_start() {
        object["loop_start"] = json!(stem);
    }
    if !model.free.is_empty() {
        let values = model.free.iter().zip(found.run.parameters());
        object["values"] =
            Map::from_iter(values.map(|(name, value)| (name.clone(), json!(value.to_string()))))
                .into();
    }
    object["steps"] = json!(NamedStep::all(model, &found.run));
    if let Some(wait) = found.run.wait() {
        object["wait"] = json!(wait.to_string());
    }
}

fn constraint(model: &Model, constraint: &cfsm_verify::Constraint) -> Value {
    json!({"formula": crate::time::formula(model, constraint), "exact": constraint.sufficiency == cfsm_verify::Sufficiency::Exact})
}

pub(crate) fn add_place(object: &mut Value, source: &Source, span: Option<Span>) {
    let position = span.map(|span| source.position(span));
    object["line"] = json!(position.map(|it| it.line));
    object["column"] = json!(position.map(|it| it.column));
}

fn transition(model: &Model, id: TransitionId) -> Value {
    let transition = &model.transitions[id];
    let machine = &model.machines[transition.machine];
    json!({
        "machine": machine.family,
        "from": machine.states[transition.from].name,
        "to": machine.states[transition.to].name,
        "event": transition.label,
        "line": model.source.line(transition.span),
    })
}

pub(crate) fn problems(source: &Source, diagnostics: &[Diagnostic], severity: Severity) -> Value {
    let these = diagnostics.iter().filter(|it| it.severity == severity);
    let objects = these.map(|diagnostic| {
        let mut object = json!({"message": diagnostic.message});
        add_place(&mut object, source, diagnostic.span);
        object["help"] = json!(diagnostic.help);
        object
    });
    objects.collect()
}

pub(crate) fn stop_name(stop: Stop) -> &'static str {
    match stop {
        Stop::States => "max-states",
        Stop::Memory => "max-memory",
        Stop::Time => "timeout",
        Stop::Interrupted => "interrupt",
        Stop::Numbers => "numbers",
        Stop::FailFast => "fail-fast",
    }
}
