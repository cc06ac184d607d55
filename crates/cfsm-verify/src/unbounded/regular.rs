//! Proofs by an invariant that describes the queues with regular sets.

use cfsm_graph::{Budget, Limits, Phase, Progress};
use cfsm_model::{Model, PropertyKind};
use cfsm_symbolic::{Aim, Obstacle, Precision, Reached, Shown, cover};
use cfsm_system::{Letter, Sign};

use super::{Inquiry, Try};
use crate::trace::Call;
use crate::{Check, Method, NeverEntered, Setback, Verdict, VerifyError};

const DEEPEST: usize = 32;
/// For sets that are only shown.
const MOST_SHOWN_WORK: u64 = 500_000_000;
const DEEPEST_SHOWN: usize = 4;

impl Inquiry<'_> {
    /// The states that the bounded search never entered, and that no covered state is in either.
    fn never_entered(&self, shown: &Shown) -> Vec<NeverEntered> {
        let model = self.job.model;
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
            .report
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
            Check::Starvation if shows(Check::Deadlock) || shows(Check::UnspecifiedReception) => {
                None
            }
            Check::NonExecutable => {
                (!self.never_entered(shown).is_empty()).then_some(Verdict::Violated)
            }
            Check::Property(id)
                if matches!(
                    self.job.model.properties[id].kind,
                    PropertyKind::Reachable(_)
                ) =>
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
            .job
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
            seeks_starvation: checks.contains(&Check::Starvation),
        };
        self.budget.progress().begin(Phase::Sets);
        let ([setup, _], budget) = (
            self.search_costs(0),
            self.budget.limited(u64::MAX, allowance),
        );
        if setup > allowance {
            return Ok(Try::Later);
        }
        let found = cover(self.job.model, aim, precision, &budget);
        self.spent += setup + budget.work();
        let found = match found {
            Ok(found) => found,
            Err(Obstacle::Coarse) => return Ok(Try::Done),
            Err(Obstacle::Stopped(stop)) => return Ok(Try::stopped(stop)),
            Err(Obstacle::Counted(channel) | Obstacle::LongChannel(channel)) => {
                return Ok(Try::Never(Setback::Counted(channel)));
            }
            Err(Obstacle::Unconfirmed) => return Err(VerifyError::UnconfirmedProof),
        };
        let never_entered = self.never_entered(&found.shown);
        for check in checks
            .into_iter()
            .filter(|&check| check != Check::Starvation || found.excludes_starvation)
        {
            let Some(verdict) = self.consequence(check, &found.shown) else {
                continue;
            };
            self.decide(check, verdict, Method::Invariant { sets: found.size });
            for outcome in self
                .report
                .outcomes
                .iter_mut()
                .filter(|it| it.check == check)
            {
                match check {
                    Check::NonExecutable => outcome.never_entered.clone_from(&never_entered),
                    Check::Property(id)
                        if let count @ 1.. = self.job.model.properties[id].premises.len() =>
                    {
                        outcome.holds_emptily |=
                            (0..count).any(|number| !found.shown.premises.contains(&(id, number)));
                    }
                    _ => {}
                }
            }
        }
        // The sets may have fitted in the allowance, and the proof against starvation not.
        Ok(if budget.work() > allowance {
            Try::Later
        } else {
            Try::Done
        })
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
        seeks_starvation: false,
    };
    let timeout = limits.timeout.or(Some(Limits::DEFAULT_TIME));
    let budget =
        Budget::new(&Limits { timeout, ..*limits }, progress).limited(u64::MAX, MOST_SHOWN_WORK);
    let mut best = None;
    progress.begin(Phase::Sets);
    for depth in 1..=DEEPEST_SHOWN {
        match (
            cover(
                model,
                aim,
                Precision {
                    depth,
                    loses_all: false,
                },
                &budget,
            ),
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
    }
    best.ok_or(Setback::NoInvariant(DEEPEST_SHOWN))
}
