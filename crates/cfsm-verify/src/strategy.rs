//! Decides between the full search and the reduced one.

use std::sync::{Mutex, PoisonError};

use cfsm_explore::{Exploration, Goal, Milestone, explore, explore_reduced};
use cfsm_graph::{Budget, Stop};
use cfsm_system::System;

use crate::Reduction;

/// Reduction is tried again each time the full search has grown this many times.
const GROWTH: u64 = 8;
/// An attempt shows promise by getting deeper than the full search on that fraction, and then may
/// have this many times the states.
const PROMISING_SHARE: u64 = 2;

/// A search, and the system whose states it holds.
pub(crate) struct Searched<'m, 'b> {
    pub(crate) system: System<'m>,
    pub(crate) found: Exploration<'b>,
}

/// The searches that ran to a result. There is at least one.
pub(crate) struct Searches<'m, 'b> {
    pub(crate) full: Option<Searched<'m, 'b>>,
    pub(crate) reduced: Option<Searched<'m, 'b>>,
    /// Whether the full search had no room to keep its states, and went without.
    pub(crate) lost_graph: bool,
}

/// With `needs_full`, the full search runs to its end whatever the reduced one finds.
pub(crate) fn search<'m, 'b>(
    new_system: &(dyn Fn() -> System<'m> + Sync),
    goal: Goal,
    reduction: Reduction,
    needs_full: bool,
    budget: &'b Budget<'b>,
) -> Searches<'m, 'b> {
    let reduce = |allowance: &(dyn Fn(u64, u64) -> bool + Sync)| {
        let mut system = new_system();
        let found = explore_reduced(&mut system, &goal, allowance, budget);
        Searched { system, found }
    };
    let first = (reduction == Reduction::On).then(|| reduce(&|_, _| true));
    if first.is_some() && !needs_full {
        return Searches {
            full: None,
            reduced: first,
            lost_graph: false,
        };
    }

    let reduced = Mutex::new(first);
    let detour = |passed: Milestone| {
        let attempt = reduce(&|states, depth| {
            let is_promising = depth > passed.depth;
            states
                <= if is_promising {
                    passed.states * PROMISING_SHARE
                } else {
                    passed.states / budget.tuning().doubtful_share
                }
        });
        if matches!(attempt.found.stopped, Some(Stop::States | Stop::Memory)) {
            return Some(passed.states.saturating_mul(GROWTH));
        }
        *reduced.lock().unwrap_or_else(PoisonError::into_inner) = Some(attempt);
        needs_full.then_some(u64::MAX)
    };
    let is_auto = reduction == Reduction::Auto;
    let mut system = new_system();
    let goal = Goal {
        detour: is_auto.then_some((budget.tuning().full_search_states, &detour)),
        ..goal
    };
    let mut found = explore(&mut system, &goal, budget);
    let lost_graph = goal.keeps_states && found.stopped == Some(Stop::Memory);
    if lost_graph {
        // The checks that need no graph may still fit.
        drop(found);
        found = explore(
            &mut system,
            &Goal {
                keeps_states: false,
                ..goal
            },
            budget,
        );
    }

    let mut reduced = reduced.into_inner().unwrap_or_else(PoisonError::into_inner);
    let has_run_out = lost_graph
        || found.stopped == Some(Stop::Memory)
        || found.stopped == Some(Stop::States) && found.states > budget.tuning().full_search_states;
    if is_auto && has_run_out && reduced.is_none() {
        reduced = Some(reduce(&|_, _| true)).filter(|last| last.found.stopped.is_none());
    }
    Searches {
        full: Some(Searched { system, found }),
        reduced,
        lost_graph,
    }
}
