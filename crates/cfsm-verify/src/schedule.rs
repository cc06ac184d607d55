//! The one scheduler. It gives the engines turns, counted in work and growing in each round, so the
//! engine that decides a check is the same on every run that has enough time.

use std::collections::BTreeMap;

use cfsm_graph::{Budget, Phase, Stop};
use cfsm_model::Check;
use cfsm_system::Query;

use crate::engine::{Engine, Engines, Findings, Turn, TurnStatus};
use crate::judge::{attach_runs, judge};
use crate::{
    Constraint, Doubt, GiveUpReason, Outcome, Report, RunOf, Subject, Sufficiency, Verdict,
    VerifyError, Walk,
};

/// How some engines share the work.
pub(crate) struct Rounds<'a> {
    /// The work of each engine's first turn, how many times that grows in a round, and its most.
    pub(crate) first: u64,
    pub(crate) growth: u64,
    pub(crate) most: u64,
    /// Whether the aim is a verdict for every channel size, and not just one search to its end.
    pub(crate) goes_beyond: bool,
    /// The checks that are worth only so much work in all.
    pub(crate) optional: &'a [Check],
    pub(crate) optional_work: u64,
}

/// What makes one outcome better than another, the weightiest first: how decided it is, how much
/// its constraint says, whether it has runs and they are shortest, and whether its search ended.
type Merit = (u8, Option<Sufficiency>, u8, bool);

/// The checks, as far as they have been decided.
pub(crate) struct Scheduler<'a, S: Subject> {
    pub(crate) report: Report<RunOf<S>>,
    /// Whether a range error hides some states, so that nothing more can be proved.
    pub(crate) has_range_error: bool,
    subject: &'a S,
    query: &'a Query,
    merits: BTreeMap<Check, Merit>,
    /// Of the report's statistics: whether their search answered every check, and ended.
    search_merit: Option<(bool, bool)>,
    spent: u64,
}

/// Whether a check might be decided further beyond the bound.
pub(crate) fn is_undecided<R>(outcome: &Outcome<R>) -> bool {
    let is_partial = sufficiency(&outcome.constraint) == Some(Sufficiency::WithinBound);
    (is_partial || matches!(outcome.verdict, Verdict::Bounded | Verdict::Unknown(_)))
        && outcome.check != Check::Overflow
}

fn sufficiency(constraint: &Option<Constraint>) -> Option<Sufficiency> {
    constraint.as_ref().map(|it| it.sufficiency)
}

impl<'a, S: Subject> Scheduler<'a, S> {
    pub(crate) fn new(subject: &'a S, query: &'a Query) -> Self {
        Self {
            report: Report::new(query.bound, &query.checks),
            has_range_error: false,
            subject,
            query,
            merits: BTreeMap::new(),
            search_merit: None,
            spent: 0,
        }
    }

    fn open(&self, rounds: &Rounds) -> Vec<Check> {
        let is_open = |it: &&Outcome<_>| match rounds.goes_beyond {
            true => {
                is_undecided(it)
                    && (self.spent < rounds.optional_work || !rounds.optional.contains(&it.check))
            }
            false => it.verdict == Verdict::Unknown(Doubt::Stopped),
        };
        self.report
            .outcomes
            .iter()
            .filter(is_open)
            .map(|it| it.check)
            .collect()
    }

    /// Why to stop, if there is a reason.
    fn ending(&self, rounds: &Rounds, budget: &Budget) -> Option<GiveUpReason> {
        match budget.poll() {
            _ if self.open(rounds).is_empty() => Some(GiveUpReason::Unneeded),
            Err(stop @ (Stop::Interrupted | Stop::Time)) => Some(GiveUpReason::Stopped(stop)),
            _ if self.query.fail_fast && self.report.verdict() == Verdict::Violated => {
                Some(GiveUpReason::Stopped(Stop::FailFast))
            }
            _ => (rounds.goes_beyond && self.has_range_error).then_some(GiveUpReason::RangeError),
        }
    }

    /// Returns why the checks that are still open are so.
    pub(crate) fn run(
        &mut self,
        engines: Engines<S::Step>,
        rounds: &Rounds,
        budget: &Budget,
    ) -> Result<Vec<GiveUpReason>, VerifyError> {
        let mut engines = Vec::from_iter(
            engines
                .into_iter()
                .map(|engine| (engine, TurnStatus::Later)),
        );
        let (mut work, mut reasons, mut at) = (rounds.first.min(rounds.most), Vec::new(), 0);
        self.spent = 0;
        let ending = loop {
            if let Some(ending) = self
                .ending(rounds, budget)
                .or(engines.is_empty().then_some(GiveUpReason::Unneeded))
            {
                break ending;
            } else if at == engines.len() && work == rounds.most {
                break GiveUpReason::Stopped(Stop::States);
            } else if at == engines.len() {
                (work, at) = (work.saturating_mul(rounds.growth).min(rounds.most), 0);
                // A turn that cannot even begin counts too, so that the rounds end.
                self.spent = self.spent.saturating_add(work / 64);
            }
            let depths = engines.iter().map(|it| {
                if let TurnStatus::Paused(depth) = it.1 {
                    depth
                } else {
                    0
                }
            });
            let depth = depths.max().unwrap_or(0);
            let work = if engines.len() == 1 && !rounds.goes_beyond {
                u64::MAX
            } else {
                work
            };
            let (engine, status) = &mut engines[at];
            *status = self.turn(&mut **engine, (work, depth), rounds, budget)?;
            match *status {
                TurnStatus::Done(reason) => {
                    reasons.extend(
                        engine
                            .progress()
                            .filter(|_| reason != GiveUpReason::Unneeded)
                            .into_iter()
                            .chain([reason]),
                    );
                    engines.remove(at);
                }
                _ => at += 1,
            }
        };
        for (engine, status) in &engines {
            reasons.extend(engine.progress());
            if let TurnStatus::Paused(_) = status {
                self.absorb(&**engine, budget)?;
            }
        }
        reasons.push(ending);
        reasons.sort_unstable();
        reasons.dedup();
        reasons.retain(|&it| it != GiveUpReason::Unneeded && !self.open(rounds).is_empty());
        Ok(reasons)
    }

    /// Lets one engine make attempts until it has had its work.
    fn turn(
        &mut self,
        engine: &mut dyn Engine<S::Step>,
        (work, depth): (u64, u64),
        rounds: &Rounds,
        budget: &Budget,
    ) -> Result<TurnStatus, VerifyError> {
        let end = self.spent.saturating_add(work);
        loop {
            let mut checks = self.open(rounds);
            let is_optional = checks.iter().all(|check| rounds.optional.contains(check));
            checks.retain(|&check| engine.supports(check));
            if checks.is_empty() {
                return Ok(TurnStatus::FINISHED);
            }
            let work = if is_optional {
                work.min(rounds.optional_work - self.spent)
            } else {
                work
            };
            let (status, done) = engine.advance(&Turn {
                checks: &checks,
                work,
                depth,
            })?;
            self.spent = self.spent.saturating_add(done);
            if !matches!(status, TurnStatus::Paused(_)) {
                self.absorb(engine, budget)?;
            }
            if status != TurnStatus::Again
                || self.spent >= end
                || self.ending(rounds, budget).is_some()
            {
                return Ok(status);
            }
        }
    }

    /// Judges an engine's findings, and keeps what is better than the report has.
    fn absorb(&mut self, engine: &dyn Engine<S::Step>, budget: &Budget) -> Result<(), VerifyError> {
        let Findings {
            answers,
            search,
            never_fired,
            constraint,
            method,
        } = engine.findings();
        let has_ended = search.as_ref().is_none_or(|it| it.stopped.is_none());
        let is_shortest = search.as_ref().is_some_and(|it| !it.is_reduced());
        // What a search found before it ran out is still reported.
        let (budget, mut walk) = (&budget.with_grace(), None);
        for old in &mut self.report.outcomes {
            let Some(answer) = answers.get(&old.check) else {
                continue;
            };
            let mut new = Outcome {
                method,
                ..judge(self.subject, old.check, answer)
            };
            self.has_range_error |= new.verdict == Verdict::Unknown(Doubt::RangeError);
            let decidedness = match new.verdict {
                Verdict::Proved | Verdict::Violated => 3,
                Verdict::Bounded => 2,
                Verdict::Unknown(doubt) => u8::from(doubt != Doubt::Stopped),
            };
            let merit = (
                decidedness,
                sufficiency(&new.constraint),
                u8::from(!answer.keys.is_empty()) << u8::from(is_shortest),
                has_ended,
            );
            if method.is_some() && (decidedness < 3 || !is_undecided(old)) {
                old.is_vacuous &= new.is_vacuous || new.verdict != Verdict::Bounded;
            } else if self
                .merits
                .get(&old.check)
                .is_none_or(|known| merit >= *known)
            {
                // A proof looks at no runs, so it cannot have put the check to the test.
                new.is_vacuous |= search.is_none() && old.is_vacuous;
                if !answer.keys.is_empty() {
                    budget.progress().begin(Phase::Traces);
                    let walk = walk.get_or_insert_with(|| {
                        Walk::new(self.subject, new.bound(self.query.bound), 0)
                    });
                    attach_runs(&mut new, &answer.keys, engine, walk, budget)?;
                }
                self.merits.insert(old.check, merit);
                *old = new;
            }
        }
        let (report, Some(search)) = (&mut self.report, search) else {
            return Ok(());
        };
        if constraint.is_some() && sufficiency(&constraint) >= sufficiency(&report.constraint) {
            report.constraint = constraint;
        }
        report.is_exhaustive |= search.gap.is_none();
        let merit = Some((
            self.query
                .checks
                .iter()
                .all(|&check| engine.supports(check)),
            has_ended,
        ));
        if method.is_none() && merit > self.search_merit {
            (self.search_merit, report.search) = (merit, search);
            report.never_fired = if has_ended { never_fired } else { Vec::new() };
        } else if has_ended {
            report.never_fired.retain(|idle| never_fired.contains(idle));
        }
        Ok(())
    }
}
