//! Proofs by an invariant that describes the queues with regular sets.

use cfsm_graph::{Budget, Phase};
use cfsm_model::{Check, Model};
use cfsm_symbolic::{Obstacle, Precision, Reached, Shown, cover};
use cfsm_system::{Letter, Query, Step};

use super::cost::SearchCost;
use super::deepening::watching;
use super::reduced::is_reducible;
use super::states::never_entered;
use super::{Answer, Engine, Findings, Turn, TurnStatus};
use crate::trace::Call;
use crate::{GiveUpReason, Method, VerifyError};

const DEEPEST: usize = 32;
/// Taking every channel as lossy pays only at a low depth.
const DEEPEST_LOSSY: usize = 2;
/// For sets that are only shown.
const MOST_SHOWN_WORK: u64 = 500_000_000;
const DEEPEST_SHOWN: usize = 4;

pub(crate) struct Regular<'b> {
    model: &'b Model,
    query: Query,
    /// To try next.
    precision: Precision,
    budget: &'b Budget<'b>,
    findings: Findings,
}

impl<'b> Regular<'b> {
    pub(crate) fn new(
        model: &'b Model,
        query: &Query,
        loses_all: bool,
        budget: &'b Budget<'b>,
    ) -> Self {
        Self {
            model,
            query: query.clone(),
            precision: Precision {
                depth: 1,
                loses_all,
            },
            budget,
            findings: Findings::default(),
        }
    }

    /// The answer to a check, if no reachable state shows more than `shown`, and that settles it.
    fn answer(&self, check: Check, shown: &Shown) -> Option<Answer> {
        let shows = |check| shown.keys.iter().any(|key| key.check() == check);
        let mut answer = Answer::default();
        match check {
            _ if shows(Check::Range) || shows(check) => return None,
            Check::Starvation if shows(Check::Deadlock) || shows(Check::UnspecifiedReception) => {
                return None;
            }
            Check::NonExecutable => {
                answer.never_entered = never_entered(self.model, shown.entered.iter().copied());
                answer.never_entered.first()?;
            }
            Check::Property(id) => {
                answer.is_vacuous = (0..self.model.properties[id].premises.len())
                    .any(|number| !shown.premises.contains(&(id, number)));
            }
            _ => {}
        }
        Some(answer)
    }
}

impl Engine<Step> for Regular<'_> {
    fn supports(&self, check: Check) -> bool {
        is_reducible(self.model, &self.query, check)
    }

    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        let (Precision { depth, loses_all }, setup) =
            (self.precision, SearchCost::new(self.model, 0).setup);
        let is_lossy_anyway = self
            .model
            .channels
            .iter()
            .all(|it| it.faults.lose || it.capacity.is_some());
        self.findings = Findings::default();
        if loses_all && (is_lossy_anyway || depth > DEEPEST_LOSSY) {
            return Ok((TurnStatus::FINISHED, 0));
        } else if depth > DEEPEST {
            return Ok((TurnStatus::Done(GiveUpReason::NoInvariant(depth)), 0));
        } else if setup > turn.work {
            return Ok((TurnStatus::Later, 0));
        }
        let budget = self.budget.limited(u64::MAX, turn.work);
        budget.progress().begin(Phase::Sets);
        let is_hopeless = |shown: &Shown| {
            turn.checks
                .iter()
                .rev()
                .all(|&check| self.answer(check, shown).is_none())
        };
        let query = watching(self.model, &self.query, turn.checks);
        let status = match cover(
            self.model,
            &query,
            self.precision,
            &is_hopeless,
            None,
            &budget,
        ) {
            Ok(found) => {
                let checks = turn
                    .checks
                    .iter()
                    .filter(|&&check| check != Check::Starvation || found.excludes_starvation);
                self.findings.answers = checks
                    .filter_map(|&check| Some((check, self.answer(check, &found.shown)?)))
                    .collect();
                self.findings.method = Some(Method::Invariant { sets: found.size });
                // The sets may have fitted in the turn, and the proof against starvation not.
                if budget.work() > turn.work {
                    TurnStatus::Later
                } else {
                    TurnStatus::Again
                }
            }
            Err(Obstacle::Coarse) => TurnStatus::Again,
            Err(Obstacle::Stopped(stop)) => TurnStatus::of_attempt(Some(stop)),
            Err(Obstacle::Counted(channel) | Obstacle::LongChannel(channel)) => {
                TurnStatus::Done(GiveUpReason::Counted(channel))
            }
            Err(Obstacle::Unconfirmed) => return Err(VerifyError::UnconfirmedProof),
        };
        self.precision.depth += usize::from(status == TurnStatus::Again);
        Ok((status, setup + budget.work()))
    }

    fn findings(&self) -> Findings {
        self.findings.clone()
    }

    fn progress(&self) -> Option<GiveUpReason> {
        (!self.precision.loses_all).then_some(GiveUpReason::NoInvariant(self.precision.depth))
    }
}

/// Sets that hold every reachable state, refined for as long as that changes them.
pub(crate) fn reachable_sets(model: &Model, budget: &Budget) -> Result<Vec<Reached>, GiveUpReason> {
    let spelling = |letter: &Letter| {
        let name = Call::message(model, letter).to_string().replace(", ", ",");
        let is_plain = |c: char| c.is_alphanumeric() || "_-(),".contains(c);
        if name.chars().all(is_plain) {
            name
        } else {
            format!("'{name}'")
        }
    };
    let (query, budget, mut best) = (
        Query::states(0, u64::MAX),
        budget.limited(u64::MAX, MOST_SHOWN_WORK),
        None,
    );
    budget.progress().begin(Phase::Sets);
    for depth in 1..=DEEPEST_SHOWN {
        let found = cover(
            model,
            &query,
            Precision {
                depth,
                loses_all: false,
            },
            &|_| false,
            Some(&spelling),
            &budget,
        );
        match (found, best) {
            (Ok(found), Some(sets)) if found.sets == sets => return Ok(sets),
            (Ok(found), _) => best = Some(found.sets),
            (Err(_), Some(sets)) => return Ok(sets),
            (Err(Obstacle::Counted(channel) | Obstacle::LongChannel(channel)), None) => {
                return Err(GiveUpReason::Counted(channel));
            }
            (Err(Obstacle::Stopped(stop)), None) => return Err(GiveUpReason::Stopped(stop)),
            (Err(_), None) => return Err(GiveUpReason::NoInvariant(depth)),
        }
    }
    best.ok_or(GiveUpReason::NoInvariant(DEEPEST_SHOWN))
}
