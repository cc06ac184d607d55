//! Decides, for channels of every size, the checks that a bounded search left open.
//!
//! The methods take turns. Each turn allows some work, four times as much in each round, so the
//! method that decides a check is the same on every run that has enough time.

mod compatibility;
mod inspection;
mod regular;

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Stop};
use cfsm_symbolic::Precision;

use crate::verify::{Job, verify_bounded};
use crate::{
    Check, Doubt, Method, Options, Outcome, Reduction, Report, Setback, Sufficiency, Verdict,
    VerifyError,
};

pub(crate) use regular::reachable_sets;

/// The work that a check with no bound may spend beyond the default one.
const DEEPENING_WORK: u64 = 250_000;
/// The work after which `--unbounded` leaves a starvation `bounded` that nobody named.
const UNNAMED_WORK: u64 = 20_000_000;
const FIRST_ALLOWANCE: u64 = 20_000;
const FIRST_GRAPH: u64 = 1_000_000;
const HIGHEST_BOUND: u32 = 1 << 16;

/// A method, and the setting that it is to try next.
#[derive(Clone, Copy)]
enum Plan {
    Compatibility(u32),
    /// With or without reduction.
    Bound(u32, bool),
    Regular(Precision),
}

/// How one try ended.
enum Try {
    /// It ran to its end.
    Done,
    /// It needs a larger allowance.
    Later,
    /// No later try can do better.
    Never(Setback),
}

impl Try {
    fn stopped(stop: Stop) -> Self {
        match stop {
            Stop::Memory => Self::Never(Setback::Memory),
            _ => Self::Later,
        }
    }
}

/// The checks, as far as they have been decided.
struct Inquiry<'a> {
    job: Job<'a>,
    budget: &'a Budget<'a>,
    report: &'a mut Report,
    /// The checks that are worth only so much work in all.
    optional: &'a [Check],
    optional_work: u64,
    spent: u64,
    has_range_error: bool,
}

fn is_open(outcome: &Outcome) -> bool {
    let is_partial = outcome
        .constraint
        .as_ref()
        .is_some_and(|it| it.sufficiency == Sufficiency::WithinBound);
    (is_partial || matches!(outcome.verdict, Verdict::Bounded | Verdict::Unknown(_)))
        && outcome.check != Check::Overflow
}

/// Spends a little work on the checks that a search left open. What stays so keeps its verdict.
pub(crate) fn deepen(job: Job, report: &mut Report, budget: &Budget) -> Result<(), VerifyError> {
    Inquiry::new(job, report, job.checks, DEEPENING_WORK, budget)
        .pursue()
        .map(drop)
}

/// Runs the bounded search, and then the other methods.
pub(crate) fn verify_unbounded(
    job: Job,
    options: &Options,
    budget: &Budget,
) -> Result<Report, VerifyError> {
    // The methods take a large graph in their stride, so the first search need not finish one.
    let has_graph = job
        .checks
        .iter()
        .any(|check| !check.is_reducible(job.model) && check.needs_graph(job.model));
    let most_states = options
        .limits
        .max_states
        .or(has_graph.then_some(FIRST_GRAPH));
    let mut report = verify_bounded(
        job,
        &budget
            .halved()
            .limited(most_states.unwrap_or(u64::MAX), u64::MAX),
    )?;

    // No method is complete for starvation, so it must not fail a check that never asked for it.
    let is_unnamed = |outcome: &&Outcome| {
        outcome.check == Check::Starvation
            && outcome.verdict == Verdict::Bounded
            && !options.checks.names(outcome.check.name(job.model))
    };
    let optional = Vec::from_iter(report.outcomes.iter().filter(is_unnamed).map(|it| it.check));
    let mut inquiry = Inquiry::new(job, &mut report, &optional, UNNAMED_WORK, budget);
    let setbacks = inquiry.pursue()?;
    let has_range_error = inquiry.has_range_error;
    (report.setbacks, report.tried_unbounded) = (setbacks, true);
    for outcome in report
        .outcomes
        .iter_mut()
        .filter(|it| is_open(it) && !optional.contains(&it.check))
    {
        outcome.verdict = match outcome.verdict {
            Verdict::Violated => Verdict::Violated,
            _ if has_range_error => Verdict::Unknown(Doubt::RangeError),
            Verdict::Bounded => Verdict::Unknown(Doubt::BeyondBound),
            _ => Verdict::Unknown(Doubt::Undecided),
        };
    }
    Ok(report)
}

impl<'a> Inquiry<'a> {
    fn new(
        job: Job<'a>,
        report: &'a mut Report,
        optional: &'a [Check],
        optional_work: u64,
        budget: &'a Budget<'a>,
    ) -> Self {
        let has_range_error = hides_states(report);
        Self {
            job,
            budget,
            report,
            optional,
            optional_work,
            spent: 0,
            has_range_error,
        }
    }

    fn open(&self, accepts: impl Fn(Check) -> bool) -> Vec<Check> {
        let open = self.report.outcomes.iter().filter(|it| is_open(it));
        open.map(|it| it.check)
            .filter(|check| self.spent < self.optional_work || !self.optional.contains(check))
            .filter(|&check| accepts(check))
            .collect()
    }

    /// The properties that may have a range error. Whatever decides `range` has to watch them all.
    fn fallible(&self) -> Vec<Check> {
        let is_fallible = |check: &Check| match *check {
            Check::Property(id) => self.job.model.properties[id]
                .kind
                .watched()
                .any(|it| !it.is_total()),
            _ => false,
        };
        self.report
            .outcomes
            .iter()
            .map(|it| it.check)
            .filter(is_fallible)
            .collect()
    }

    /// Whether single states show all that a check needs.
    fn is_reducible(&self, check: Check) -> bool {
        let needed = if check == Check::Range {
            self.fallible()
        } else {
            Vec::new()
        };
        needed
            .into_iter()
            .chain([check])
            .all(|it| it.is_reducible(self.job.model))
    }

    /// Some checks, and those that have to be watched with them.
    fn watched(&self, checks: &[Check]) -> Vec<Check> {
        let fallible = self
            .fallible()
            .into_iter()
            .filter(|_| checks.contains(&Check::Range));
        let all: BTreeSet<_> = checks.iter().copied().chain(fallible).collect();
        all.into_iter().collect()
    }

    fn decide(&mut self, check: Check, verdict: Verdict, method: Method) {
        for outcome in self
            .report
            .outcomes
            .iter_mut()
            .filter(|it| it.check == check && is_open(it) && it.verdict != Verdict::Violated)
        {
            (outcome.verdict, outcome.method) = (verdict, Some(method));
        }
    }

    /// The work of a search that is set up anew, and of each of its states, as far as the size of the
    /// model tells. Counting it this way keeps it the same at every thread count.
    fn search_costs(&self, bound: u32) -> [u64; 2] {
        let model = self.job.model;
        let busiest = model.machines.iter().map(|machine| {
            machine
                .states
                .iter()
                .map(|state| state.outgoing.len())
                .max()
        });
        let moves = busiest.flatten().sum::<usize>() as u64;
        let channels = model.channels.len() as u64;
        let setup = 2000 + 64 * (model.transitions.len() as u64 + channels);
        [setup, 4 + moves / 2 + channels * u64::from(bound) / 16]
    }

    /// Runs a search with as many states as an allowance buys, and counts those that it used.
    fn afford<T>(
        &mut self,
        bound: u32,
        allowance: u64,
        search: impl FnOnce(&Budget) -> (T, u64),
    ) -> Option<T> {
        let [setup, per_state] = self.search_costs(bound);
        let states = allowance.checked_sub(setup)? / per_state;
        // Zones are searched on one thread, and count their own work.
        let is_timed = self.job.model.is_timed();
        let budget = self
            .budget
            .limited(states, if is_timed { allowance } else { u64::MAX });
        let (found, used) = search(&budget);
        self.spent += setup
            + if is_timed {
                budget.work()
            } else {
                used.min(states) * per_state
            };
        Some(found)
    }

    /// Why to stop trying, if there is a reason.
    fn ending(&self) -> Option<Setback> {
        let stop = match self.budget.poll() {
            Err(stop @ (Stop::Interrupted | Stop::Time)) => stop,
            _ if self.job.fail_fast && self.report.verdict() == Verdict::Violated => Stop::FailFast,
            _ if self.has_range_error => return Some(Setback::RangeError),
            _ => return self.open(|_| true).is_empty().then_some(Setback::Unneeded),
        };
        Some(Setback::Stopped(stop))
    }

    /// Returns why the checks that are still open are so.
    fn pursue(&mut self) -> Result<Vec<Setback>, VerifyError> {
        if self.has_range_error {
            return Ok(Vec::new());
        }
        for check in self.open(|check| inspection::excludes(self.job.model, check)) {
            self.decide(check, Verdict::Proved, Method::Inspection);
        }
        let (bound, reduces) = (self.job.bound, self.job.reduction != Reduction::Off);
        let is_timed = self.job.model.is_timed();
        // A search that the report already has is not repeated.
        let first = |reduces| match self.report.stopped.is_none()
            && (is_timed || self.report.reduced == reduces)
        {
            true => Plan::Bound(bound, reduces).next(),
            false => Plan::Bound(bound, reduces),
        };
        let regular = |loses_all| {
            Plan::Regular(Precision {
                depth: 1,
                loses_all,
            })
        };
        let mut plans = vec![
            Plan::Compatibility(1),
            first(reduces),
            regular(true),
            regular(false),
        ];
        plans.extend(reduces.then(|| first(false)));
        // The other methods know nothing of time.
        plans.retain(|plan| !is_timed || matches!(plan, Plan::Bound(..)));

        let [setup, per_state] = self.search_costs(bound);
        let most_work = self
            .budget
            .max_states()
            .saturating_mul(per_state)
            .saturating_add(setup);
        let (mut allowance, mut setbacks) = (FIRST_ALLOWANCE.min(most_work), Vec::new());
        while !plans.is_empty() {
            let mut kept = Vec::new();
            for mut plan in plans {
                if self.turn(&mut plan, allowance, &mut setbacks)? {
                    kept.push(plan);
                }
            }
            plans = kept;
            let is_spent = (allowance == most_work).then_some(Setback::Stopped(Stop::States));
            if let Some(ending) = self.ending().or(is_spent) {
                setbacks.extend(plans.iter().filter_map(Plan::progress).chain([ending]));
                break;
            }
            allowance = allowance.saturating_mul(4).min(most_work);
            // A turn that cannot even begin counts too, so that the rounds end.
            self.spent += allowance / 64;
        }
        setbacks.sort_unstable();
        setbacks.dedup();
        setbacks.retain(|&it| it != Setback::Unneeded && !self.open(|_| true).is_empty());
        Ok(setbacks)
    }

    /// Goes on with one method. Returns whether it is worth another turn.
    fn turn(
        &mut self,
        plan: &mut Plan,
        allowance: u64,
        setbacks: &mut Vec<Setback>,
    ) -> Result<bool, VerifyError> {
        let end = self.spent.saturating_add(allowance);
        while self.spent < end && self.ending().is_none() {
            let allowance = match self
                .open(|check| !self.optional.contains(&check))
                .is_empty()
            {
                true => allowance.min(self.optional_work - self.spent),
                false => allowance,
            };
            let outcome = match *plan {
                Plan::Compatibility(bound) => self.try_compatibility(bound, allowance),
                Plan::Bound(bound, reduces) => self.try_bound(bound, reduces, allowance)?,
                Plan::Regular(precision) => self.try_regular(precision, allowance)?,
            };
            match outcome {
                Try::Done => *plan = plan.next(),
                Try::Later => break,
                Try::Never(setback) => {
                    setbacks.extend(
                        [setback]
                            .into_iter()
                            .chain(plan.progress().filter(|_| setback != Setback::Unneeded)),
                    );
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn try_bound(&mut self, bound: u32, reduces: bool, allowance: u64) -> Result<Try, VerifyError> {
        let (job, has_partner) = (self.job, self.job.reduction != Reduction::Off);
        let checks = self.open(|check| !has_partner || self.is_reducible(check) == reduces);
        if checks.is_empty() {
            return Ok(Try::Never(Setback::Unneeded));
        } else if bound > HIGHEST_BOUND {
            return Ok(Try::Never(Setback::HighestBound));
        }
        // The constraint on free parameters is about all the checks at once.
        let checks = &if job.model.free.is_empty() {
            self.watched(&checks)
        } else {
            job.checks.to_vec()
        };
        let reduction = if reduces {
            Reduction::On
        } else {
            Reduction::Off
        };
        let found = self.afford(bound, allowance, |budget| {
            let found = verify_bounded(
                Job {
                    checks,
                    bound,
                    reduction,
                    ..job
                },
                budget,
            );
            let states = found.as_ref().map_or(0, |found| found.states);
            (found, states)
        });
        let Some(found) = found.transpose()? else {
            return Ok(Try::Later);
        };
        self.has_range_error |= hides_states(&found);
        if found.stopped.is_none() {
            self.report
                .never_fired
                .retain(|idle| found.never_fired.contains(idle));
            self.report.is_exhaustive |= found.is_exhaustive;
        }
        let sufficiency =
            |constraint: &Option<crate::Constraint>| constraint.as_ref().map(|it| it.sufficiency);
        if found.constraint.is_some()
            && sufficiency(&found.constraint) >= sufficiency(&self.report.constraint)
        {
            self.report.constraint = found.constraint;
        }
        let method = Some(Method::Search {
            bound,
            reduced: found.reduced,
        });
        for new in found.outcomes {
            let is_decided = matches!(new.verdict, Verdict::Proved | Verdict::Violated);
            match self
                .report
                .outcomes
                .iter_mut()
                .find(|old| old.check == new.check && is_open(old))
            {
                Some(old)
                    if is_decided
                        && sufficiency(&new.constraint) >= sufficiency(&old.constraint) =>
                {
                    *old = Outcome { method, ..new }
                }
                Some(old) if new.verdict == Verdict::Bounded => {
                    old.holds_emptily &= new.holds_emptily
                }
                _ => {}
            }
        }
        Ok(found.stopped.map_or(Try::Done, Try::stopped))
    }
}

fn hides_states(report: &Report) -> bool {
    report
        .outcomes
        .iter()
        .any(|it| it.verdict == Verdict::Unknown(Doubt::RangeError))
}

impl Plan {
    /// The setting to try after this one.
    fn next(self) -> Self {
        match self {
            Self::Compatibility(bound) => Self::Compatibility(bound + 1),
            Self::Bound(bound, reduces) => {
                Self::Bound(bound.saturating_add(bound.div_ceil(2)), reduces)
            }
            Self::Regular(precision) => Self::Regular(Precision {
                depth: precision.depth + 1,
                ..precision
            }),
        }
    }

    /// How far it has come without deciding.
    fn progress(&self) -> Option<Setback> {
        match *self {
            Self::Compatibility(next) => (next > 1).then(|| Setback::Incompatible(next - 1)),
            Self::Bound(next, _) => Some(Setback::BoundReached(next)),
            Self::Regular(Precision {
                loses_all: true, ..
            }) => None,
            Self::Regular(Precision { depth, .. }) => Some(Setback::NoInvariant(depth)),
        }
    }
}
