//! Holds a report to the naive checker. Each function returns the first difference.

use std::cell::Cell;
use std::fmt::Debug;

use cfsm_model::{Monitor, MonitorState, PropertyId, PropertyKind};
use cfsm_system::Stuck;
use cfsm_verify::{Check, Counterexample, Defect, Outcome, Report, Run, Snapshot, Step, Verdict};

use crate::naive::{Answer, Diagnosis, Graph, Semantics, World};

pub(crate) type Agreement<T = ()> = Result<T, String>;

pub(crate) fn same<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Agreement {
    let difference = || format!("{what}: found {found:?}, expected {expected:?}");
    (found == expected).then_some(()).ok_or_else(difference)
}

/// The figures of a full search with no `order` property.
pub(crate) fn figures(graph: &Graph, report: &Report) -> Agreement {
    let counts = [
        report.search.states,
        report.search.transitions,
        report.search.depth,
    ];
    same("states, transitions and depth", counts, graph.counts())?;
    same(
        "channels",
        &report.search.channels.raw,
        &graph.channel_uses(),
    )?;
    same("never fired", &report.never_fired, &graph.never_fired())
}

/// The verdicts of a full search, the lengths of its runs, and the runs themselves.
pub(crate) fn verdicts(graph: &Graph, report: &Report) -> Agreement {
    same("stopped", report.search.stopped, None)?;
    for outcome in &report.outcomes {
        let name = outcome.check.name(graph.semantics.model);
        let (found, expected) = (answer(outcome), graph.answer(outcome.check));
        // A starvation of its own comes before a nearer one that follows from a standstill.
        if outcome.check == Check::Starvation && graph.has_standstill() {
            same(name, found.0, expected.0)?;
        } else {
            same(name, found, expected)?;
        }
        if outcome.check == Check::NonExecutable {
            same(name, &outcome.never_entered, &graph.never_entered())?;
        }
    }
    runs(graph, report)
}

fn answer(outcome: &Outcome) -> Answer {
    let length = |found: &Counterexample| found.run.loop_start.unwrap_or(found.run.steps.len());
    let witness = outcome.witness.as_ref().map(|run| run.steps.len());
    (
        outcome.verdict.name(),
        outcome.counterexamples.first().map(length).or(witness),
    )
}

/// Every counterexample and witness is a run of the model, and ends as it says.
pub(crate) fn runs(graph: &Graph, report: &Report) -> Agreement {
    let model = graph.semantics.model;
    for outcome in &report.outcomes {
        let name = outcome.check.name(model);
        for Counterexample {
            run,
            defect,
            follows_from,
            ..
        } in &outcome.counterexamples
        {
            if let Some(cause) = *follows_from {
                let told = report.outcomes.iter().find(|it| it.check == cause);
                same(
                    "the cause of a starvation",
                    told.map(|it| it.verdict),
                    Some(Verdict::Violated),
                )?;
            }
            let states = replay(graph.semantics, run)?;
            same(name, defect.check(), outcome.check)?;
            if !ends_in(graph, run, &states, defect, report) {
                return Err(format!("{name}: {defect:?} is not at the end of {run:?}"));
            }
        }
        if let (Some(run), Check::Property(id)) = (&outcome.witness, outcome.check) {
            replay(graph.semantics, run)?;
            let is_goal = matches!(&model.properties[id].kind,
                PropertyKind::Reachable(goal) if goal.holds(&World::of(&run.end)) == Ok(true));
            same("the witness reaches its goal", is_goal, true)?;
        }
    }
    Ok(())
}

/// The states of the run, the initial one included.
pub(crate) fn replay(semantics: Semantics, run: &Run) -> Agreement<Vec<Snapshot>> {
    let mut states = vec![semantics.initial()];
    for (at, step) in run.steps.iter().enumerate() {
        let mut step = step.clone();
        step.changes
            .sort_by_key(|change| (change.variable, change.index));
        let mut possible = semantics.moves(&states[at]).steps.into_iter();
        let found = possible.find(|(possible, _)| *possible == step);
        states.push(
            found
                .ok_or_else(|| format!("step {at} of {run:?} is impossible"))?
                .1,
        );
    }
    same("the end of a run", &run.end, &states[run.steps.len()])?;
    Ok(states)
}

fn ends_in(
    graph: &Graph,
    run: &Run,
    states: &[Snapshot],
    defect: &Defect,
    report: &Report,
) -> bool {
    let (semantics, end) = (graph.semantics, &run.end);
    let moves = semantics.moves(end);
    let diagnosis = semantics.diagnose(end, &moves);
    let kind = |property: PropertyId| &semantics.model.properties[property].kind;
    match defect.clone() {
        Defect::Deadlock { stuck } => {
            let is_held = |it: &Stuck| it.held.iter().all(|id| moves.held.contains(id));
            is_deadlock(&stuck, &diagnosis) && stuck.iter().all(is_held)
        }
        Defect::UnspecifiedReception {
            channel,
            letter,
            refusal,
        } => diagnosis.unreceived.contains(&(channel, letter, refusal)),
        Defect::Overflow {
            transition,
            channel,
        } => moves.cuts.contains(&(transition, channel)),
        // A step can have several range errors, and which comes first is left open.
        Defect::Range { transition, .. } => moves.errors.iter().any(|&(id, _)| id == transition),
        Defect::PropertyRange { property, error } => matches!(kind(property),
            PropertyKind::Invariant(it) | PropertyKind::Reachable(it)
                if it.holds(&World::of(end)) == Err(error)),
        Defect::Invariant { property } => matches!(kind(property),
            PropertyKind::Invariant(claim) if claim.holds(&World::of(end)) == Ok(false)),
        Defect::Order { property, before } => matches!(kind(property),
            PropertyKind::Order(monitor) if breaks_at_the_end(monitor, &run.steps, before)),
        Defect::Livelock { can_escape } => {
            let stem = run.loop_start.unwrap();
            stem < run.steps.len()
                && states[stem] == *end
                && run.steps[stem..].iter().all(|step| step.action.is_none())
                && (can_escape == graph.can_act(graph.number_of(end))
                    || report.search.stopped.is_some() && can_escape.is_none())
        }
        Defect::Timelock { .. } | Defect::Hml { .. } | Defect::Ltl { .. } => false,
        Defect::Starvation {
            starved: victim, ..
        } => {
            let at = graph.number_of(end);
            // A reduced search needs only one order of the steps to stay within the bound.
            graph.starving(victim).contains(&at)
                && (graph.is_closed(at) || report.search.is_reduced())
        }
    }
}

fn is_deadlock(stuck: &[Stuck], diagnosis: &Diagnosis) -> bool {
    let waits_as_told = |it: &Stuck| {
        let waits_for = diagnosis.stuck.get(&it.machine);
        waits_for.is_some_and(|machines| machines.iter().eq(&it.waits_for))
    };
    stuck.iter().all(waits_as_told)
        && stuck
            .iter()
            .any(|it| diagnosis.deadlocked.contains(&it.machine))
}

fn breaks_at_the_end(monitor: &Monitor, steps: &[Step], before: MonitorState) -> bool {
    let follow = |state, step: &Step| {
        let action = step.action.as_ref();
        action.map_or(state, |it| monitor.next(state, it.action, &it.values))
    };
    steps.split_last().is_some_and(|(last, earlier)| {
        before != Monitor::BROKEN
            && earlier.iter().fold(Monitor::START, follow) == before
            && follow(before, last) == Monitor::BROKEN
    })
}

/// Holds verdicts for every channel size to a higher bound, and counts how often that can tell.
#[derive(Default)]
pub(crate) struct Comparisons(Cell<u32>);

impl Comparisons {
    pub(crate) fn hold(&self, wider: Option<&Graph>, outcome: &Outcome) -> Agreement {
        let Some(wider) = wider else { return Ok(()) };
        let (verdict, known) = (outcome.verdict.name(), wider.answer(outcome.check).0);
        // What is proved for every size has to be found harmless at this one.
        let expected = match (known, verdict) {
            ("bounded", "proved") => "proved",
            ("proved" | "violated", _) => known,
            _ => return Ok(()),
        };
        self.0.update(|count| count + 1);
        same(outcome.check.name(wider.semantics.model), verdict, expected)
    }

    pub(crate) fn assert_at_least(&self, least: u32) {
        assert!(
            self.0.get() >= least,
            "only {} verdicts were compared",
            self.0.get()
        );
    }
}
