//! Decides, for channels of every size, the checks that a bounded search left open.
//!
//! The methods take turns. Each turn allows a number of states, four times as many in each round,
//! so the method that decides a check is the same on every run that has enough time.

mod compatibility;
mod inspection;
mod regular;

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use cfsm_explore::{Goal, explore_reduced};
use cfsm_graph::{Budget, Limits, Progress, Stop};
use cfsm_model::Model;
use cfsm_symbolic::Precision;
use cfsm_system::System;

use crate::verify::verify_bounded;
use crate::{
    Check, Doubt, Method, Options, Outcome, Reduction, Report, Setback, Verdict, VerifyError,
};

pub(crate) use regular::reachable_sets;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const FIRST_ALLOWANCE: u64 = 4096;
const FIRST_GRAPH: u64 = 1_000_000;
const HIGHEST_BOUND: u32 = 1 << 16;

/// A method, and the setting that it is to try next.
#[derive(Clone, Copy)]
enum Plan {
    Compatibility(u32),
    /// With or without reduction.
    Bound(NonZeroU32, bool),
    /// A reduced search at this bound, to rule out starvation.
    Service(u32),
    Regular(Precision),
}

/// How one try ended.
enum Try {
    /// It ran to its end, at the cost of this many states.
    Done(u64),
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
    model: &'a Model,
    options: &'a Options,
    progress: &'a Progress,
    deadline: Option<Instant>,
    outcomes: &'a mut [Outcome],
}

fn is_open(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Bounded | Verdict::Unknown(_))
        && outcome.check != Check::Overflow
}

/// Runs the bounded search, and then the other methods.
pub(crate) fn verify_unbounded(
    model: &Model,
    options: &Options,
    checks: &[Check],
    progress: &Progress,
) -> Result<Report, VerifyError> {
    let time = options.limits.timeout.unwrap_or(DEFAULT_TIME);
    let deadline = Instant::now().checked_add(time);
    // The methods take a large graph in their stride, so the first search need not finish one.
    let has_graph = checks.iter().any(|check| check.needs_graph(model));
    let max_states = options
        .limits
        .max_states
        .or(has_graph.then_some(FIRST_GRAPH));
    let limits = Limits {
        max_states,
        timeout: Some(time / 2),
        ..options.limits
    };
    let mut report = verify_bounded(
        model,
        &Options {
            limits,
            ..options.clone()
        },
        checks,
        progress,
    )?;
    let mut inquiry = Inquiry {
        model,
        options,
        progress,
        deadline,
        outcomes: &mut report.outcomes,
    };
    let has_range_error = inquiry
        .outcomes
        .iter()
        .any(|it| it.verdict == Verdict::Unknown(Doubt::RangeError));
    if !has_range_error {
        report.setbacks = inquiry.pursue()?;
    }
    for outcome in report
        .outcomes
        .iter_mut()
        .filter(|it| is_open(it) && !has_range_error)
    {
        outcome.verdict = Verdict::Unknown(match outcome.verdict {
            Verdict::Bounded => Doubt::BeyondBound,
            Verdict::Unknown(Doubt::RangeError) => Doubt::RangeError,
            _ => Doubt::Undecided,
        });
    }
    Ok(report)
}

impl Inquiry<'_> {
    fn open(&self, accepts: impl Fn(Check) -> bool) -> Vec<Check> {
        let open = self.outcomes.iter().filter(|it| is_open(it));
        open.map(|it| it.check)
            .filter(|&check| accepts(check))
            .collect()
    }

    /// The properties that may have a range error. Whatever decides `range` has to watch them all.
    fn fallible(&self) -> Vec<Check> {
        let is_fallible = |check: &Check| match *check {
            Check::Property(id) => self.model.properties[id]
                .kind
                .watched()
                .any(|it| !it.is_total()),
            _ => false,
        };
        self.outcomes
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
            .all(|it| it.is_reducible(self.model))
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
            .outcomes
            .iter_mut()
            .filter(|it| it.check == check && is_open(it))
        {
            (outcome.verdict, outcome.method) = (verdict, Some(method));
        }
    }

    fn limits(&self, allowance: u64) -> Limits {
        Limits {
            timeout: self
                .deadline
                .map(|end| end.saturating_duration_since(Instant::now())),
            max_states: Some(allowance),
            ..self.options.limits
        }
    }

    /// Why to stop trying, if there is a reason.
    fn ending(&self) -> Option<Setback> {
        let is_violated = self
            .outcomes
            .iter()
            .any(|it| it.verdict == Verdict::Violated);
        let has_range_error = self
            .outcomes
            .iter()
            .any(|it| it.verdict == Verdict::Unknown(Doubt::RangeError));
        let stop = if self.progress.is_interrupted() {
            Stop::Interrupted
        } else if self.deadline.is_some_and(|end| Instant::now() >= end) {
            Stop::Time
        } else if self.options.fail_fast && is_violated {
            Stop::FailFast
        } else {
            return has_range_error.then_some(Setback::RangeError);
        };
        Some(Setback::Stopped(stop))
    }

    /// Returns why the checks that are still open are so.
    fn pursue(&mut self) -> Result<Vec<Setback>, VerifyError> {
        for check in self.open(|check| inspection::excludes(self.model, check)) {
            self.decide(check, Verdict::Proved, Method::Inspection);
        }
        let (bound, reduces) = (self.options.bound, self.options.reduction != Reduction::Off);
        let mut plans = vec![
            Plan::Compatibility(1),
            Plan::Bound(bound, reduces),
            Plan::Regular(Precision {
                depth: 1,
                loses_all: true,
            }),
            Plan::Regular(Precision {
                depth: 1,
                loses_all: false,
            }),
        ];
        plans.extend(
            [Plan::Service(1), Plan::Bound(bound, false)]
                .into_iter()
                .filter(|_| reduces),
        );
        // The other methods know nothing of time.
        plans.retain(|plan| !self.model.is_timed() || matches!(plan, Plan::Bound(..)));
        let most_states = self.options.limits.max_states.unwrap_or(u64::MAX);
        let (mut allowance, mut setbacks) = (FIRST_ALLOWANCE.min(most_states), Vec::new());
        while !plans.is_empty() {
            let mut kept = Vec::new();
            for mut plan in plans {
                if self.turn(&mut plan, allowance, &mut setbacks)? {
                    kept.push(plan);
                }
            }
            plans = kept;
            let is_spent = (allowance == most_states).then_some(Setback::Stopped(Stop::States));
            if let Some(ending) = self.ending().or(is_spent) {
                setbacks.extend(plans.iter().filter_map(Plan::progress).chain([ending]));
                break;
            }
            allowance = allowance.saturating_mul(4).min(most_states);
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
        let mut spent = 0;
        while spent < allowance && self.ending().is_none() {
            let outcome = match *plan {
                Plan::Compatibility(bound) => self.try_compatibility(bound, allowance),
                Plan::Bound(bound, reduces) => self.try_bound(bound, reduces, allowance)?,
                Plan::Service(bound) => self.try_service(bound, allowance),
                Plan::Regular(precision) => self.try_regular(precision, allowance)?,
            };
            match outcome {
                Try::Done(states) => spent += states.max(FIRST_ALLOWANCE / 8),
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
            *plan = match *plan {
                Plan::Service(bound) => Plan::Service(2 * bound),
                Plan::Compatibility(bound) => Plan::Compatibility(bound + 1),
                Plan::Bound(bound, reduces) => {
                    Plan::Bound(bound.saturating_add(bound.get().div_ceil(2)), reduces)
                }
                Plan::Regular(precision) => Plan::Regular(Precision {
                    depth: precision.depth + 1,
                    ..precision
                }),
            };
        }
        Ok(true)
    }

    fn try_service(&mut self, bound: u32, allowance: u64) -> Try {
        if self.open(|check| check == Check::Starvation).is_empty() {
            return Try::Never(Setback::Unneeded);
        }
        let budget = Budget::new(&self.limits(allowance), self.progress);
        let found = explore_reduced(
            &mut System::new(self.model, bound, &[]),
            &Goal::default(),
            &|_, _| true,
            &budget,
        );
        if found.excludes_starvation
            && found
                .findings
                .signs
                .keys()
                .all(|&sign| Check::of(sign) != Check::Range)
        {
            self.decide(
                Check::Starvation,
                Verdict::Proved,
                Method::Search {
                    bound,
                    reduced: true,
                },
            );
        }
        let is_cut = found
            .findings
            .signs
            .keys()
            .any(|&sign| Check::of(sign) == Check::Overflow);
        match found.stopped {
            Some(stop) => Try::stopped(stop),
            None if is_cut && bound < HIGHEST_BOUND => {
                Try::Done(found.states * (1 + u64::from(bound) / 16))
            }
            None => Try::Never(Setback::Unneeded),
        }
    }

    fn try_bound(
        &mut self,
        bound: NonZeroU32,
        reduces: bool,
        allowance: u64,
    ) -> Result<Try, VerifyError> {
        let has_partner = self.options.reduction != Reduction::Off;
        let checks = self.open(|check| !has_partner || self.is_reducible(check) == reduces);
        if checks.is_empty() || bound.get() > HIGHEST_BOUND {
            return Ok(Try::Never(if checks.is_empty() {
                Setback::Unneeded
            } else {
                Setback::HighestBound
            }));
        }
        // Long queues make each state cost more.
        let weight = 1 + u64::from(bound.get()) / 16;
        let options = Options {
            bound,
            reduction: if reduces {
                Reduction::On
            } else {
                Reduction::Off
            },
            limits: self.limits(allowance / weight),
            ..self.options.clone()
        };
        let found = verify_bounded(self.model, &options, &self.watched(&checks), self.progress)?;
        for new in found.outcomes {
            let is_news = !is_open(&new) || new.verdict == Verdict::Unknown(Doubt::RangeError);
            if let Some(old) = self
                .outcomes
                .iter_mut()
                .find(|old| is_news && is_open(old) && old.check == new.check)
            {
                let method = Method::Search {
                    bound: bound.get(),
                    reduced: reduces,
                };
                *old = Outcome {
                    method: Some(method),
                    ..new
                };
            }
        }
        Ok(found
            .stopped
            .map_or(Try::Done(found.states * weight), Try::stopped))
    }
}

impl Plan {
    /// How far it has come without deciding.
    fn progress(&self) -> Option<Setback> {
        match *self {
            Self::Compatibility(next) => (next > 1).then(|| Setback::Incompatible(next - 1)),
            Self::Service(_) => None,
            Self::Bound(next, _) => Some(Setback::BoundReached(next.get())),
            Self::Regular(Precision {
                loses_all: true, ..
            }) => None,
            Self::Regular(Precision { depth, .. }) => Some(Setback::NoInvariant(depth)),
        }
    }
}
