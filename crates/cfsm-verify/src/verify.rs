//! Runs the search that the checks need, and gives each its verdict.

use cfsm_explore::{Coverage, Exploration, Findings, Goal, StateGraph};
use cfsm_graph::{Budget, Buffer, Limits, Phase, Progress, Stop};
use cfsm_model::{Model, PropertyKind};
use cfsm_system::{Sign, Standstill, System};

use crate::coverage::{never_entered, never_fired};
use crate::evidence::{Evidence, LONGEST_RUN};
use crate::liveness::Liveness;
use crate::select::Resolved;
use crate::strategy::{self, Searched, Searches};
use crate::timed::verify_timed;
use crate::unbounded::{deepen, reachable_sets, verify_unbounded};
use crate::{
    ChannelUse, Check, Doubt, Options, Outcome, Reduction, Report, Setback, Verdict, VerifyError,
};

/// Checks a model. Another thread can watch, and interrupt, through `progress`.
pub fn verify(
    model: &Model,
    options: &Options,
    progress: &Progress,
) -> Result<Report, VerifyError> {
    let Resolved { checks, not_run } = options.checks.resolve(model)?;
    if model.is_timed() && options.shows_reachable {
        return Err(VerifyError::NotWithClocks("--show-reachable".to_owned()));
    }
    let may_never_end = options.unbounded || !model.free.is_empty();
    let timeout = options
        .limits
        .timeout
        .or(may_never_end.then_some(Limits::DEFAULT_TIME));
    let budget = Budget::new(
        &Limits {
            timeout,
            ..options.limits
        },
        progress,
    );
    let kinds = [Standstill::Deadlock, Standstill::UnspecifiedReception].into_iter();
    let job = Job {
        model,
        checks: &checks,
        standstills: &Vec::from_iter(kinds.filter(|&kind| checks.contains(&kind.into()))),
        bound: options.first_bound(),
        reduction: options.reduction,
        fail_fast: options.fail_fast,
    };
    let mut report = match options.unbounded {
        true => verify_unbounded(job, options, &budget)?,
        false => verify_bounded(job, &budget)?,
    };
    let may_go_deeper = options.bound.is_none() && options.reduction != Reduction::Off;
    if may_go_deeper && !options.unbounded && report.stopped.is_none() && report.bound_hit() {
        deepen(job, &mut report, &budget)?;
    }
    report.reachable = options
        .shows_reachable
        .then(|| reachable_sets(model, &options.limits, progress));
    let ended = report.setbacks.iter().find_map(|setback| match *setback {
        Setback::Stopped(stop) => Some(stop),
        _ => None,
    });
    report.limit = ended
        .or(report.stopped)
        .and_then(|stop| options.limits.behind(stop));
    report.not_run = not_run;
    Ok(report)
}

/// One search at one bound.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) model: &'a Model,
    pub(crate) checks: &'a [Check],
    /// The standstills that the whole check reports, so that a starvation need not tell them again.
    pub(crate) standstills: &'a [Standstill],
    pub(crate) bound: u32,
    pub(crate) reduction: Reduction,
    pub(crate) fail_fast: bool,
}

impl From<Standstill> for Check {
    fn from(kind: Standstill) -> Self {
        match kind {
            Standstill::Deadlock => Self::Deadlock,
            Standstill::UnspecifiedReception => Self::UnspecifiedReception,
        }
    }
}

impl Job<'_> {
    pub(crate) fn is_violation(&self, sign: Sign) -> bool {
        !matches!(sign, Sign::Met(_)) && self.checks.contains(&Check::of(sign))
    }
}

pub(crate) fn verify_bounded<'b>(job: Job, budget: &'b Budget<'b>) -> Result<Report, VerifyError> {
    let Job { model, checks, .. } = job;
    if model.is_timed() {
        return verify_timed(job, budget);
    }
    let properties = Check::properties(checks);
    let has_violation =
        |findings: &Findings| findings.signs.keys().any(|&sign| job.is_violation(sign));
    let goal = Goal {
        seeks_frozen: checks.iter().any(|check| check.needs_frozen()),
        seeks_starvation: checks
            .contains(&Check::Starvation)
            .then_some(job.standstills),
        keeps_states: checks.iter().any(|check| check.needs_graph(model)),
        stops_at: job.fail_fast.then_some(&has_violation),
        detour: None,
    };
    let reducible = Vec::from_iter(
        checks
            .iter()
            .copied()
            .filter(|check| check.is_reducible(model)),
    );
    let reduction = if reducible.is_empty() {
        Reduction::Off
    } else {
        job.reduction
    };
    let needs_full = reducible.len() < checks.len();
    let new_system = || System::new(model, job.bound, &properties);
    let Searches {
        full,
        reduced,
        lost_graph,
    } = strategy::search(&new_system, goal, reduction, needs_full, budget);

    budget.progress().begin(Phase::Traces);
    let reduced = reduced
        .map(|searched| report(&searched, &reducible, budget))
        .transpose()?;
    let Some(full) = full else {
        return reduced.ok_or(VerifyError::NothingToCheck);
    };
    let mut whole = report(&full, checks, budget)?;
    if lost_graph {
        whole.stopped.get_or_insert(Stop::Memory);
    } else if goal.keeps_states && (needs_full || reduced.is_none()) {
        let gap = gap(&full.found);
        check_liveness(job, &full.system, full.found.kept, gap, budget, &mut whole)?;
    }
    Ok(match reduced {
        Some(reduced) => merge(whole, reduced, needs_full),
        None => whole,
    })
}

fn report(searched: &Searched, checks: &[Check], budget: &Budget) -> Result<Report, VerifyError> {
    let Searched { system, found } = searched;
    Ok(Report {
        bound: system.bound(),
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
        is_exhaustive: gap(found).is_none(),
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
    // What a search found before it ran out is still reported.
    let budget = &budget.with_grace();
    let evidence = Evidence {
        system,
        findings: &found.findings,
        is_reduced: found.is_reduced(),
        path: &found.paths(system, LONGEST_RUN, budget),
        budget,
    };
    let outcome = |&check| {
        let mut outcome = Outcome::new(check);
        let is_starvation = check == Check::Starvation && found.is_reduced();
        match is_starvation {
            true => evidence.attach_starving(&found.starving, &mut outcome)?,
            false => evidence.attach(&mut outcome)?,
        }
        outcome.verdict = match outcome.counterexamples.is_empty() {
            false => Verdict::Violated,
            true if is_starvation && found.starving.is_suspected && !outcome.has_long_run => {
                Verdict::Unknown(gap.unwrap_or(Doubt::Bound))
            }
            // Only the graph can tell.
            true if check.needs_graph(system.model()) && !is_starvation => {
                Verdict::Unknown(Doubt::Stopped)
            }
            true => judge(system.model(), &found.findings, gap, &mut outcome),
        };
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

/// The verdict of a check that has no counterexample.
pub(crate) fn judge(
    model: &Model,
    findings: &Findings,
    gap: Option<Doubt>,
    outcome: &mut Outcome,
) -> Verdict {
    let holds = passed(gap);
    let is_not_found = gap.map_or(Verdict::Violated, Verdict::Unknown);
    let is_goal = |id: cfsm_model::PropertyId| {
        matches!(model.properties[id].kind, PropertyKind::Reachable(_))
    };
    match outcome.check {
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
            PropertyKind::Invariant(_) => {
                let mut premises = 0..model.properties[property].premises.len();
                outcome.holds_emptily = holds <= Verdict::Bounded
                    && premises.any(|number| !findings.premises.contains(&(property, number)));
                holds
            }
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
    }
}

/// Completes the outcomes that need the graph of the `kept` states.
fn check_liveness<'b>(
    job: Job,
    system: &System,
    kept: Buffer<'b, u64>,
    gap: Option<Doubt>,
    budget: &'b Budget<'b>,
    report: &mut Report,
) -> Result<(), VerifyError> {
    let mut must_stop = job.fail_fast && report.verdict() == Verdict::Violated;
    let graph = match report.stopped {
        Some(stop) if stop != Stop::States => Err(stop),
        _ if must_stop => Err(Stop::FailFast),
        _ => StateGraph::new(system, kept, budget),
    };
    let outcomes = report.outcomes.iter_mut();
    for outcome in outcomes.filter(|outcome| outcome.check.needs_graph(system.model())) {
        let states = graph.as_ref().map_err(|&stop| stop);
        outcome.verdict = passed(gap);
        let found = states.and_then(|states| {
            let liveness = Liveness {
                rests_only_at_ends: false,
                standstills: job.standstills,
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
                must_stop = job.fail_fast && outcome.verdict == Verdict::Violated;
            }
            Err(stop) => {
                outcome.verdict = Verdict::Unknown(Doubt::Stopped);
                report.stopped.get_or_insert(stop);
            }
        }
    }
    Ok(())
}
