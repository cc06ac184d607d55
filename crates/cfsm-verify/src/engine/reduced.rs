//! The search with partial-order reduction.

use std::cell::{LazyCell, RefCell};

use cfsm_explore::{Exploration, Lookahead, explore_reduced};
use cfsm_graph::{Budget, Stop};
use cfsm_model::{Check, Model};
use cfsm_system::{FindingKey, Observations, Query, Step};

use super::full::{statistics, steps_to};
use super::shorten::shorten;
use super::{Engine, Findings, Turn, TurnStatus, Witness, WitnessError, states};
use crate::{SearchKind, Statistics, VerifyError};

/// An attempt that gets deeper than the full search may have this many times its states.
const PROMISING_SHARE: u64 = 2;
/// The states that may be searched in shortening the runs to starvations.
const LOOKAHEAD_STATES: u64 = 100_000;

pub(crate) struct Reduced<'b> {
    model: &'b Model,
    query: Query,
    budget: &'b Budget<'b>,
    found: Option<Exploration<'b>>,
    lookahead_budget: Budget<'b>,
}

/// The properties that may have a range error. Whatever decides `range` has to watch them all.
pub(super) fn fallible(model: &Model, query: &Query) -> Query {
    query.only(|check| {
        check
            .property(model)
            .is_some_and(|it| it.kind.watched().any(|expr| !expr.is_total()))
    })
}

/// Whether a check's answer is the same whatever the order of independent steps.
pub(crate) fn is_reducible(model: &Model, query: &Query, check: Check) -> bool {
    match check {
        Check::Deadlock
        | Check::UnspecifiedReception
        | Check::NonExecutable
        | Check::Starvation => true,
        Check::Range => fallible(model, query)
            .checks
            .iter()
            .all(|it| !it.is_temporal(model)),
        Check::Property(_) => !check.is_temporal(model),
        _ => false,
    }
}

impl<'b> Reduced<'b> {
    pub(crate) fn new(model: &'b Model, query: &Query, budget: &'b Budget<'b>) -> Self {
        Self {
            model,
            query: query.only(|check| is_reducible(model, query, check)),
            budget,
            found: None,
            lookahead_budget: budget
                .with_grace()
                .limited(LOOKAHEAD_STATES, LOOKAHEAD_STATES),
        }
    }
}

impl Engine<Step> for Reduced<'_> {
    fn supports(&self, check: Check) -> bool {
        self.query.checks.contains(&check)
    }

    /// A reduced state costs several full ones, so an attempt that shows no promise is cut short.
    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        let (is_last, share) = (turn.work == u64::MAX, self.budget.tuning().doubtful_share);
        let allows = |states, depth| {
            is_last
                || states
                    <= if depth > turn.depth {
                        turn.work.saturating_mul(PROMISING_SHARE)
                    } else {
                        turn.work / share
                    }
        };
        let found = explore_reduced(
            self.query.system(self.model),
            &self.query,
            &allows,
            self.budget,
        );
        let states = found.states;
        if !is_last && matches!(found.stopped, Some(Stop::States | Stop::Memory)) {
            return Ok((TurnStatus::Later, states));
        }
        self.found = Some(found);
        Ok((TurnStatus::FINISHED, states))
    }

    fn findings(&self) -> Findings {
        let Some(found) = &self.found else {
            return Findings::default();
        };
        let search = Statistics {
            kind: SearchKind::Reduced,
            ..statistics(found)
        };
        let mut findings = states::findings(
            self.model,
            self.query.checks.iter().copied(),
            &found.observations,
            search,
        );
        findings
            .answers
            .entry(Check::Starvation)
            .and_modify(|it| it.is_suspected = found.suspects_starvation);
        findings
    }

    fn witness(
        &self,
        key: FindingKey,
        budget: &Budget,
    ) -> Result<Option<Witness<Step>>, WitnessError> {
        let Some(
            found @ Exploration {
                system,
                observations,
                ..
            },
        ) = &self.found
        else {
            return Ok(None);
        };
        let steps = steps_to(found, key, budget)?;
        let together = observations.keys.iter().filter(|(other, rank)| {
            other.check() == key.check() && **rank == observations.keys[&key]
        });
        let together = Vec::from_iter(together.map(|(&other, _)| other));
        let lookahead = LazyCell::new(|| {
            Lookahead::new(self.model, self.query.bound, budget).map(RefCell::new)
        });
        let is_goal = |state: &[u64]| match key {
            // A run that another check tells is not worth shortening.
            FindingKey::Starved(party, cause) => {
                let is_served = |seen: &Observations| seen.has_served(self.model, party);
                let budget = &self.lookahead_budget;
                cause.is_none()
                    && budget.spend(self.model.machines.len()).is_ok()
                    && system.is_needy(state, party)
                    && lookahead.as_ref().is_ok_and(|it| {
                        it.borrow_mut()
                            .finds(&system.unpack(state), &is_served, budget)
                            == Some(false)
                    })
            }
            FindingKey::Met(property) => system.property_key(state, property) == Some(key),
            _ => {
                let shown = Vec::from_iter(
                    system
                        .defects(state, state)
                        .iter()
                        .flat_map(|it| system.keys(state, it)),
                );
                together.iter().all(|key| shown.contains(key))
            }
        };
        Ok(Some(Witness::new(
            shorten(system, steps, is_goal, budget),
            None,
        )))
    }
}
