//! Proofs by an invariant that describes the queues with regular sets.

use std::time::{Duration, Instant};

use cfsm_graph::{Budget, Limits, Phase, Progress};
use cfsm_model::{Model, PropertyKind};
use cfsm_symbolic::{Aim, Obstacle, Precision, Reached, Shown, cover};
use cfsm_system::{Letter, Sign};

use super::{Inquiry, Try};
use crate::trace::Call;
use crate::{Check, Method, NeverEntered, Setback, Verdict, VerifyError};

/// A set costs about as much as this many states.
const SET_COST: u64 = 16;
const DEEPEST: usize = 32;
/// For sets that are only shown.
const MOST_SHOWN_SETS: u64 = 200_000;
const DEEPEST_SHOWN: usize = 4;

impl Inquiry<'_> {
    /// The states that the bounded search never entered, and that no covered state is in either.
    fn never_entered(&self, shown: &Shown) -> Vec<NeverEntered> {
        let model = self.model;
        let is_entered = |state: &NeverEntered| {
            let family = &model.machines[state.machine].family;
            let mut kin = model
                .machines
                .iter_enumerated()
                .skip(state.machine.index())
                .take_while(|(_, it)| it.family == *family);
            kin.any(|(machine, _)| shown.entered.contains(&(machine, state.state)))
        };
        let listed = self
            .outcomes
            .iter()
            .flat_map(|outcome| &outcome.never_entered);
        listed.filter(|state| !is_entered(state)).copied().collect()
    }

    /// The verdict of a check, if no reachable state shows more than `shown`.
    fn consequence(&self, check: Check, shown: &Shown) -> Option<Verdict> {
        let shows = |check| {
            shown
                .signs
                .iter()
                .any(|&sign: &Sign| Check::of(sign) == check)
        };
        match check {
            _ if shows(Check::Range) || shows(check) => None,
            Check::NonExecutable => {
                (!self.never_entered(shown).is_empty()).then_some(Verdict::Violated)
            }
            Check::Property(id)
                if matches!(self.model.properties[id].kind, PropertyKind::Reachable(_)) =>
            {
                Some(Verdict::Violated)
            }
            _ => Some(Verdict::Proved),
        }
    }

    pub(super) fn try_regular(
        &mut self,
        precision: Precision,
        allowance: u64,
    ) -> Result<Try, VerifyError> {
        let checks = self.open(|check| self.is_reducible(check));
        let is_lossy_anyway = self
            .model
            .channels
            .iter()
            .all(|it| it.faults.lose || it.capacity.is_some());
        if checks.is_empty() || precision.loses_all && (is_lossy_anyway || precision.depth > 2) {
            return Ok(Try::Never(Setback::Unneeded));
        } else if precision.depth > DEEPEST {
            return Ok(Try::Never(Setback::NoInvariant(precision.depth)));
        }
        let aim = Aim {
            properties: &Check::properties(&self.watched(&checks)),
            seeks_frozen: checks.iter().any(|check| check.needs_frozen()),
            is_hopeless: &|shown| {
                checks
                    .iter()
                    .all(|&check| self.consequence(check, shown).is_none())
            },
            spelling: None,
            most_sets: allowance / SET_COST,
        };
        self.progress.begin(Phase::Sets);
        let (found, examined) = cover(
            self.model,
            aim,
            precision,
            &Budget::new(&self.limits(allowance), self.progress),
        );
        let found = match found {
            Ok(found) => found,
            Err(Obstacle::Coarse) => return Ok(Try::Done(examined * SET_COST)),
            Err(Obstacle::Stopped(stop)) => return Ok(Try::stopped(stop)),
            Err(Obstacle::Counted(channel) | Obstacle::LongChannel(channel)) => {
                return Ok(Try::Never(Setback::Counted(channel)));
            }
            Err(Obstacle::Unconfirmed) => return Err(VerifyError::UnconfirmedProof),
        };
        for check in checks {
            if let Some(verdict) = self.consequence(check, &found.shown) {
                let never_entered = self.never_entered(&found.shown);
                self.decide(check, verdict, Method::Invariant { sets: found.size });
                for outcome in self
                    .outcomes
                    .iter_mut()
                    .filter(|it| it.check == check && check == Check::NonExecutable)
                {
                    outcome.never_entered.clone_from(&never_entered);
                }
            }
        }
        Ok(Try::Done(examined * SET_COST))
    }
}

/// Sets that hold every reachable state, refined for as long as that changes them.
pub(crate) fn reachable_sets(
    model: &Model,
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<Reached>, Setback> {
    let spelling = |letter: &Letter| {
        let name = Call::message(model, letter).to_string().replace(", ", ",");
        let is_plain = |c: char| c.is_alphanumeric() || "_-(),".contains(c);
        if name.chars().all(is_plain) {
            name
        } else {
            format!("'{name}'")
        }
    };
    let aim = Aim {
        properties: &[],
        seeks_frozen: false,
        is_hopeless: &|_| false,
        spelling: Some(&spelling),
        most_sets: MOST_SHOWN_SETS,
    };
    let (mut timeout, mut best) = (limits.timeout.unwrap_or(super::DEFAULT_TIME), None);
    progress.begin(Phase::Sets);
    for depth in 1..=DEEPEST_SHOWN {
        let (started, budget) = (
            Instant::now(),
            Budget::new(
                &Limits {
                    timeout: Some(timeout),
                    ..*limits
                },
                progress,
            ),
        );
        match (
            cover(
                model,
                aim,
                Precision {
                    depth,
                    loses_all: false,
                },
                &budget,
            )
            .0,
            best,
        ) {
            (Ok(found), Some(sets)) if found.sets == sets => return Ok(sets),
            (Ok(found), _) => best = Some(found.sets),
            (Err(_), Some(sets)) => return Ok(sets),
            (Err(Obstacle::Counted(channel) | Obstacle::LongChannel(channel)), None) => {
                return Err(Setback::Counted(channel));
            }
            (Err(Obstacle::Stopped(stop)), None) => return Err(Setback::Stopped(stop)),
            (Err(_), None) => return Err(Setback::NoInvariant(depth)),
        }
        timeout = timeout
            .checked_sub(started.elapsed())
            .unwrap_or(Duration::ZERO);
    }
    best.ok_or(Setback::NoInvariant(DEEPEST_SHOWN))
}
