//! Runs the search that the checks need, and gives each its verdict.

use cfsm_explore::{Coverage, Exploration, Findings, Goal, StateGraph};
use cfsm_graph::{Budget, Buffer, Limits, Phase, Progress, Stop};
use cfsm_model::{Model, PropertyKind};
use cfsm_system::{Sign, System};

use crate::coverage::{never_entered, never_fired};
use crate::evidence::{Evidence, LONGEST_RUN};
use crate::liveness::Liveness;
use crate::strategy::{self, Searched, Searches};
use crate::timed::verify_timed;
use crate::unbounded::{reachable_sets, verify_unbounded};
use crate::{ChannelUse, Check, Doubt, Options, Outcome, Reduction, Report, Verdict, VerifyError};

/// Checks a model. Another thread can watch, and interrupt, through `progress`.
pub fn verify(
    model: &Model,
    options: &Options,
    progress: &Progress,
) -> Result<Report, VerifyError> {
    let checks = options.checks.resolve(model)?;
    if model.is_timed() && options.shows_reachable {
        return Err(VerifyError::NotWithClocks("--show-reachable".to_owned()));
    }
    let mut report = match options.unbounded {
        true => verify_unbounded(model, options, &checks, progress)?,
        false => verify_bounded(model, options, &checks, progress)?,
    };
    report.reachable = options
        .shows_reachable
        .then(|| reachable_sets(model, &options.limits, progress));
    Ok(report)
}

pub(crate) fn verify_bounded(
    model: &Model,
    options: &Options,
    checks: &[Check],
    progress: &Progress,
) -> Result<Report, VerifyError> {
    if model.is_timed() {
        return verify_timed(model, options, checks, progress);
    }
    let properties = Check::properties(checks);
    let budget = Budget::new(&options.limits, progress);
    let is_violation = |sign| !matches!(sign, Sign::Met(_)) && checks.contains(&Check::of(sign));
    let goal = Goal {
        seeks_frozen: checks.iter().any(|check| check.needs_frozen()),
        keeps_states: checks.iter().any(|check| check.needs_graph(model)),
        stops_at: options.fail_fast.then_some(&is_violation),
        detour: None,
    };
    let reducible: Vec<_> = checks
        .iter()
        .copied()
        .filter(|check| check.is_reducible(model))
        .collect();
    let reduction = if reducible.is_empty() {
        Reduction::Off
    } else {
        options.reduction
    };
    let needs_full = reducible.len() < checks.len();
    let new_system = || System::new(model, options.bound.get(), &properties);
    let Searches { full, reduced } =
        strategy::search(&new_system, goal, reduction, needs_full, &budget);

    progress.begin(Phase::Traces);
    let reduced = reduced
        .map(|searched| report(&searched, &reducible, options, &budget))
        .transpose()?;
    let Some(full) = full else {
        return reduced.ok_or(VerifyError::NothingToCheck);
    };
    let mut whole = report(&full, checks, options, &budget)?;
    if goal.keeps_states {
        let (gap, stops_early) = (gap(&full.found), options.fail_fast);
        check_liveness(
            &full.system,
            full.found.kept,
            gap,
            stops_early,
            &budget,
            &mut whole,
        )?;
    }
    Ok(match reduced {
        Some(reduced) => merge(whole, reduced, needs_full),
        None => whole,
    })
}

fn report(
    searched: &Searched,
    checks: &[Check],
    options: &Options,
    budget: &Budget,
) -> Result<Report, VerifyError> {
    let Searched { system, found } = searched;
    Ok(Report {
        bound: options.bound.get(),
        stopped: found.stopped,
        states: found.states,
        transitions: found.transitions,
        depth: found.depth,
        levels: found.levels().to_vec(),
        reduced: found.is_reduced(),
        channels: channel_uses(&found.findings),
        never_fired: match found.stopped {
            None => never_fired(system.model(), &found.findings),
            Some(_) => Vec::new(),
        },
        outcomes: outcomes(system, found, checks, gap(found), budget)?,
        ..Report::default()
    })
}

pub(crate) fn channel_uses(
    findings: &Findings,
) -> index_vec::IndexVec<cfsm_model::ChannelId, ChannelUse> {
    let is_cut = |channel| findings.signs.contains_key(&Sign::Overflow(channel));
    findings
        .peaks
        .iter_enumerated()
        .map(|(channel, &peak)| ChannelUse {
            peak,
            is_cut: is_cut(channel),
        })
        .collect()
}

/// Gives each check the better of two answers. The figures are the full search's if it was needed.
fn merge(mut full: Report, mut reduced: Report, needs_full: bool) -> Report {
    let mut outcomes = std::mem::take(&mut full.outcomes);
    for other in std::mem::take(&mut reduced.outcomes) {
        let strength = |outcome: &Outcome| match outcome.verdict {
            Verdict::Violated | Verdict::Proved if outcome.has_run() => 4,
            Verdict::Violated | Verdict::Proved => 3,
            Verdict::Bounded => 2,
            Verdict::Unknown(Doubt::Stopped) => 0,
            Verdict::Unknown(_) => 1,
        };
        // The full search's runs are the shortest.
        let is_better = |own: &&mut Outcome| {
            own.check == other.check && strength(own) < 4 && strength(&other) >= strength(own)
        };
        if let Some(own) = outcomes.iter_mut().find(is_better) {
            *own = other;
        }
    }
    Report {
        outcomes,
        ..if needs_full { full } else { reduced }
    }
}

impl Outcome {
    fn has_run(&self) -> bool {
        !self.counterexamples.is_empty() || self.witness.is_some()
    }
}

/// Why the search may not have seen every state of the model.
pub(crate) fn gap(found: &Exploration) -> Option<Doubt> {
    let doubts = found
        .findings
        .signs
        .keys()
        .filter_map(|&sign| match Check::of(sign) {
            Check::Overflow => Some(Doubt::Bound),
            Check::Range => Some(Doubt::RangeError),
            _ => None,
        });
    doubts.chain(found.stopped.map(|_| Doubt::Stopped)).max()
}

fn outcomes(
    system: &System,
    found: &Exploration,
    checks: &[Check],
    gap: Option<Doubt>,
    budget: &Budget,
) -> Result<Vec<Outcome>, VerifyError> {
    // What a search found before it ran out is still reported, so time and Ctrl-C have no say here.
    let unwatched = Progress::default();
    let unlimited = Budget::new(&Limits::default(), &unwatched);
    let evidence = Evidence {
        system,
        findings: &found.findings,
        is_reduced: found.is_reduced(),
        path: &found.paths(system, LONGEST_RUN, &unlimited),
        budget,
    };
    let outcome = |&check| {
        let mut outcome = Outcome::new(check);
        evidence.attach(&mut outcome)?;
        if outcome.counterexamples.is_empty() {
            judge(system.model(), &found.findings, gap, &mut outcome);
        }
        Ok(outcome)
    };
    checks.iter().map(outcome).collect()
}

/// The verdict of a check that nothing in the search speaks against.
pub(crate) fn passed(gap: Option<Doubt>) -> Verdict {
    match gap {
        None => Verdict::Proved,
        Some(Doubt::Bound) => Verdict::Bounded,
        Some(doubt) => Verdict::Unknown(doubt),
    }
}

/// Gives a verdict to a check that has no counterexample.
pub(crate) fn judge(model: &Model, findings: &Findings, gap: Option<Doubt>, outcome: &mut Outcome) {
    let holds = passed(gap);
    let is_not_found = gap.map_or(Verdict::Violated, Verdict::Unknown);
    let is_goal = |id: cfsm_model::PropertyId| {
        matches!(model.properties[id].kind, PropertyKind::Reachable(_))
    };
    outcome.verdict = match outcome.check {
        Check::Property(id) if outcome.has_long_run && !is_goal(id) => Verdict::Violated,
        Check::NonExecutable => {
            outcome.never_entered = never_entered(model, findings);
            match &outcome.never_entered[..] {
                [] => Verdict::Proved,
                some if some.iter().any(|state| state.is_disconnected) => Verdict::Violated,
                _ => is_not_found,
            }
        }
        Check::Property(property) => match &model.properties[property].kind {
            PropertyKind::Reachable(_) if outcome.witness.is_some() || outcome.has_long_run => {
                Verdict::Proved
            }
            PropertyKind::Reachable(_) => is_not_found,
            PropertyKind::Invariant(_) => holds,
            // Only the graph can tell.
            PropertyKind::Hml { .. } | PropertyKind::Ltl(_) => Verdict::Unknown(Doubt::Stopped),
            PropertyKind::Order(monitor) => {
                let transitions = model.transitions.iter().zip(&findings.coverage);
                let fired = transitions.filter(|&(_, &coverage)| coverage == Coverage::Fired);
                let mut calls = fired.filter_map(|(transition, _)| transition.action.as_ref());
                outcome.holds_emptily =
                    holds <= Verdict::Bounded && !calls.any(|call| monitor.follows(call.action));
                holds
            }
        },
        _ if outcome.has_long_run => Verdict::Violated,
        _ => holds,
    };
}

/// Completes the outcomes that need the graph of the `kept` states.
fn check_liveness<'b>(
    system: &System,
    kept: Buffer<'b, u64>,
    gap: Option<Doubt>,
    stops_early: bool,
    budget: &'b Budget<'b>,
    report: &mut Report,
) -> Result<(), VerifyError> {
    let mut must_stop = stops_early && report.verdict() == Verdict::Violated;
    let graph = match report.stopped {
        Some(stop) if stop != Stop::States => Err(stop),
        _ if must_stop => Err(Stop::FailFast),
        _ => StateGraph::new(system, kept, budget),
    };
    let outcomes = report.outcomes.iter_mut();
    for outcome in outcomes.filter(|outcome| outcome.check.needs_graph(system.model())) {
        let states = graph.as_ref().map_err(|&stop| stop);
        let found = states.and_then(|states| {
            let liveness = Liveness {
                rests_only_at_ends: false,
                system,
                states,
                budget,
            };
            match must_stop {
                true => Err(Stop::FailFast),
                false => liveness.complete(outcome, gap),
            }
        });
        match found {
            Ok(replayed) => {
                replayed?;
                must_stop = stops_early && outcome.verdict == Verdict::Violated;
            }
            Err(stop) => {
                outcome.verdict = Verdict::Unknown(Doubt::Stopped);
                report.stopped.get_or_insert(stop);
            }
        }
    }
    Ok(())
}
