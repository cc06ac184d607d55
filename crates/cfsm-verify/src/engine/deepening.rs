//! Searches at higher and higher bounds.

use cfsm_graph::Budget;
use cfsm_model::{Check, Model};
use cfsm_system::{FindingKey, Query, Step};

use super::cost::SearchCost;
use super::reduced::{fallible, is_reducible};
use super::{Engine, Findings, Full, Reduced, Turn, TurnStatus, Witness, WitnessError, Zones};
use crate::{GiveUpReason, Method, SearchKind, Statistics, VerifyError};

const HIGHEST_BOUND: u32 = 1 << 16;

pub(crate) struct Deepening<'b> {
    model: &'b Model,
    /// With the bound to try next.
    query: Query,
    kind: SearchKind,
    /// Whether it leaves the reducible checks to a reduced search.
    has_partner: bool,
    budget: &'b Budget<'b>,
    /// The last attempt, and its findings.
    last: Option<(Box<dyn Engine<Step> + 'b>, Findings)>,
}

/// Some checks of a query, and those that have to be watched with them.
pub(super) fn watching(model: &Model, query: &Query, checks: &[Check]) -> Query {
    let fallible = fallible(model, query).checks;
    // The constraint on free parameters is about all the checks at once.
    query.only(|check| {
        checks.contains(&check)
            || checks.contains(&Check::Range) && fallible.contains(&check)
            || !model.free.is_empty()
    })
}

impl<'b> Deepening<'b> {
    /// It does not repeat the `first` search.
    pub(crate) fn new(
        model: &'b Model,
        query: &Query,
        (kind, has_partner): (SearchKind, bool),
        first: &Statistics,
        budget: &'b Budget<'b>,
    ) -> Self {
        let mut deepening = Self {
            model,
            query: query.clone(),
            kind,
            has_partner,
            budget,
            last: None,
        };
        if first.stopped.is_none() && first.kind == kind {
            deepening.raise();
        }
        deepening
    }

    fn raise(&mut self) {
        self.query.bound = self
            .query
            .bound
            .saturating_add(self.query.bound.div_ceil(2));
    }
}

impl Engine<Step> for Deepening<'_> {
    fn supports(&self, check: Check) -> bool {
        let is_reducible = is_reducible(self.model, &self.query, check);
        check != Check::Overflow
            && if self.kind == SearchKind::Reduced {
                is_reducible
            } else {
                !(is_reducible && self.has_partner)
            }
    }

    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        let (model, bound, budget) = (self.model, self.query.bound, self.budget);
        let cost = SearchCost::new(model, bound);
        self.last = None;
        if bound > HIGHEST_BOUND {
            return Ok((TurnStatus::Done(GiveUpReason::HighestBound), 0));
        }
        let Some(states) = cost.states(turn.work) else {
            return Ok((TurnStatus::Later, 0));
        };
        let query = &Query {
            max_states: states.min(self.query.max_states),
            ..watching(model, &self.query, turn.checks)
        };
        // Zones count their own work.
        let (mut engine, work): (Box<dyn Engine<Step>>, _) = match self.kind {
            SearchKind::Full => (Box::new(Full::new(model, query, budget)), None),
            SearchKind::Reduced => (Box::new(Reduced::new(model, query, budget)), None),
            SearchKind::Zones => (Box::new(Zones::new(model, query, budget)), Some(turn.work)),
        };
        let (_, done) = engine.advance(&Turn {
            work: work.unwrap_or(u64::MAX),
            ..*turn
        })?;
        let method = Some(Method::Search {
            bound,
            reduced: self.kind == SearchKind::Reduced,
        });
        let findings = Findings {
            method,
            ..engine.findings()
        };
        let status = TurnStatus::of_attempt(findings.search.as_ref().and_then(|it| it.stopped));
        self.last = Some((engine, findings));
        if status == TurnStatus::Again {
            self.raise();
        }
        Ok((
            status,
            if work.is_some() {
                cost.setup + done
            } else {
                cost.work(done.min(states))
            },
        ))
    }

    fn findings(&self) -> Findings {
        self.last
            .as_ref()
            .map(|(_, findings)| findings.clone())
            .unwrap_or_default()
    }

    fn witness(
        &self,
        key: FindingKey,
        budget: &Budget,
    ) -> Result<Option<Witness<Step>>, WitnessError> {
        self.last
            .as_ref()
            .map_or(Ok(None), |(engine, _)| engine.witness(key, budget))
    }

    fn progress(&self) -> Option<GiveUpReason> {
        Some(GiveUpReason::BoundReached(self.query.bound))
    }
}
