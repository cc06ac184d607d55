//! A whole check: the search at the first bound, and then the attempts beyond it.

use cfsm_graph::{Budget, Limits, Progress};
use cfsm_model::Check;
use cfsm_system::Query;

use crate::engine::{SearchCost, reachable_sets};
use crate::schedule::{Rounds, Scheduler, is_undecided};
use crate::select::{Selected, select};
use crate::{
    Doubt, GiveUpReason, Options, Reduction, Report, RunOf, Subject, Verdict, VerifyError,
};

/// The work that a check with no bound may spend beyond the default one.
const DEEPENING_WORK: u64 = 250_000;
/// The work after which `--unbounded` leaves a starvation `bounded` that nobody named.
const UNNAMED_WORK: u64 = 20_000_000;
/// The work of each method's first turn beyond the bound.
const FIRST_TURN: u64 = 20_000;
/// The methods take a large graph in their stride, so the first search need not finish one.
const FIRST_GRAPH: u64 = 1_000_000;

/// Checks a model or a process. Another thread can watch, and interrupt, through `progress`.
pub fn verify<S: Subject>(
    subject: &S,
    options: &Options,
    progress: &Progress,
) -> Result<Report<RunOf<S>>, VerifyError> {
    let Selected { checks, not_run } = select(&options.checks, subject)?;
    let (model, limits) = (subject.machines(), options.limits);
    let (is_unbounded, shown) = (
        options.unbounded && model.is_some(),
        model.filter(|_| options.shows_reachable),
    );
    shown.map_or(Ok(()), |_| subject.ensure_graph("--show-reachable"))?;
    let endless = Limits {
        timeout: limits.timeout.or(Some(Limits::DEFAULT_TIME)),
        ..limits
    };
    let may_never_end = is_unbounded || !subject.overrides().free.is_empty();
    let budget = &Budget::new(if may_never_end { &endless } else { &limits }, progress);
    let query = &Query {
        causes: checks
            .iter()
            .copied()
            .filter(|check| check.is_standstill())
            .collect(),
        checks,
        bound: options.first_bound(),
        max_states: budget.max_states(),
        fail_fast: options.fail_fast,
    };

    let mut scheduler = Scheduler::new(subject, query);
    search_at_bound(
        &mut scheduler,
        subject,
        query,
        options.reduction,
        is_unbounded,
        budget,
    )?;
    let first = scheduler.report.search.clone();
    let deepens = options.bound.is_none()
        && options.reduction != Reduction::Off
        && first.stopped.is_none()
        && first.bound_hit();
    if let Some(model) = model.filter(|_| (is_unbounded || deepens) && !scheduler.has_range_error) {
        // No method is complete for starvation, so it must not fail a check that never asked for it.
        let is_unnamed = |check: Check, verdict| {
            check == Check::Starvation
                && verdict == Verdict::Bounded
                && !options.checks.names(check.name(model))
        };
        let optional = scheduler
            .report
            .outcomes
            .iter()
            .filter(|it| !is_unbounded || is_unnamed(it.check, it.verdict));
        let rounds = Rounds {
            first: FIRST_TURN,
            growth: 4,
            most: SearchCost::new(model, query.bound).work(query.max_states),
            goes_beyond: true,
            optional: &Vec::from_iter(optional.map(|it| it.check)),
            optional_work: if is_unbounded {
                UNNAMED_WORK
            } else {
                DEEPENING_WORK
            },
        };
        let reasons = scheduler.run(
            subject.further_engines(query, options.reduction, &first, budget),
            &rounds,
            budget,
        )?;
        let (report, has_range_error) = (&mut scheduler.report, scheduler.has_range_error);
        report
            .give_up_reasons
            .extend(reasons.into_iter().filter(|_| is_unbounded));
        for outcome in report
            .outcomes
            .iter_mut()
            .filter(|it| is_undecided(it) && !rounds.optional.contains(&it.check))
        {
            outcome.verdict = match outcome.verdict {
                Verdict::Violated => Verdict::Violated,
                _ if has_range_error => Verdict::Unknown(Doubt::RangeError),
                Verdict::Bounded => Verdict::Unknown(Doubt::BeyondBound),
                _ => Verdict::Unknown(Doubt::Undecided),
            };
        }
    }

    let report = scheduler.report;
    let stop = report
        .give_up_reasons
        .iter()
        .find_map(GiveUpReason::stop)
        .or(report.search.stopped);
    Ok(Report {
        limit: stop.and_then(|stop| limits.behind(stop)),
        reachable: shown.map(|model| reachable_sets(model, &Budget::new(&endless, progress))),
        tried_unbounded: is_unbounded,
        not_run,
        ..report
    })
}

/// If the check `goes_on` afterwards, it leaves half of the time for that.
fn search_at_bound<S: Subject>(
    scheduler: &mut Scheduler<S>,
    subject: &S,
    query: &Query,
    reduction: Reduction,
    goes_on: bool,
    budget: &Budget,
) -> Result<(), VerifyError> {
    let (halved, mut query) = (budget.halved(), query.clone());
    let budget = if goes_on { &halved } else { budget };
    if goes_on
        && query.max_states == u64::MAX
        && query
            .checks
            .iter()
            .any(|&it| it == Check::Livelock || it.is_temporal(subject))
    {
        query.max_states = FIRST_GRAPH;
    }
    let first = if reduction == Reduction::Auto {
        budget.tuning().full_search_states
    } else {
        u64::MAX
    };
    let rounds = Rounds {
        first,
        growth: 8,
        most: u64::MAX,
        goes_beyond: false,
        optional: &[],
        optional_work: 0,
    };
    let reasons = scheduler.run(subject.engines(&query, reduction, budget), &rounds, budget)?;
    let search = &mut scheduler.report.search;
    search.stopped = reasons
        .iter()
        .find_map(GiveUpReason::stop)
        .or(search.stopped);
    Ok(())
}
