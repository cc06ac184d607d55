//! Checks a model with clocks, and replays what the zones show at exact times.

use cfsm_explore::Profile;
use cfsm_graph::{Budget, Phase};
use cfsm_model::{Model, PropertyKind};
use cfsm_symbolic::{Answer, Quest, Unsearchable, Values, Witness, explore_timed};
use cfsm_system::{Run, Sign};

use crate::coverage::never_fired;
use crate::evidence::affords;
use crate::verify::{Job, channel_uses, judge};
use crate::{
    Check, Constraint, Counterexample, Doubt, Outcome, Report, Sufficiency, Verdict, VerifyError,
    Walk,
};

pub(crate) fn verify_timed(job: Job, budget: &Budget) -> Result<Report, VerifyError> {
    let Job { model, checks, .. } = job;
    let (has_free, progress) = (!model.free.is_empty(), budget.progress());
    // A range error clouds every other verdict, so it is always looked into.
    let groups = [&[Check::Range], checks].concat();
    let group = |check| groups.iter().position(|&it| it == check);
    let is_violation = |sign| job.is_violation(sign);
    let quest = Quest {
        bound: job.bound,
        properties: &Check::properties(checks),
        seeks_frozen: checks.iter().any(|check| check.needs_frozen()),
        group: &|sign| group(Check::of(sign)),
        stops_at: job.fail_fast.then_some(&is_violation),
    };
    progress.begin(Phase::Sets);
    let found = explore_timed(model, quest, budget).map_err(|why| match why {
        Unsearchable::Contradiction | Unsearchable::Numbers => VerifyError::NoValues,
        Unsearchable::BrokenAtStart(bound) => {
            let owner = bound
                .plus
                .map(|clock| model.machines[model.clocks[clock].owner].name.clone());
            VerifyError::BrokenAtStart(owner.unwrap_or_default())
        }
    })?;

    if found
        .answers
        .values()
        .any(|it| it.witnesses.is_empty() && !it.values.is_empty())
    {
        return Err(VerifyError::Unconfirmed);
    }
    progress.begin(Phase::Traces);
    let unsuspected = Answer {
        is_exact: found.stopped.is_none(),
        ..Answer::default()
    };
    let answer = |check| {
        group(check)
            .and_then(|group| found.answers.get(&group))
            .unwrap_or(&unsuspected)
    };
    let channels = channel_uses(&found.findings);
    let doubts = [
        (found.stopped.is_some(), Doubt::Stopped),
        (
            !answer(Check::Range).witnesses.is_empty(),
            Doubt::RangeError,
        ),
        (channels.iter().any(|channel| channel.is_cut), Doubt::Bound),
    ];
    let gap = doubts
        .into_iter()
        .find_map(|(applies, doubt)| applies.then_some(doubt));
    let budget = &budget.with_grace();
    let constraint = |failing: &Values, sufficiency| {
        let clauses = failing
            .complement(&model.assumption, budget)
            .ok()
            .filter(|_| has_free)?;
        Some(Constraint {
            clauses,
            sufficiency,
        })
    };
    let (mut outcomes, mut failing, mut least) = (Vec::new(), Vec::new(), Sufficiency::Exact);
    for &check in checks {
        let (mut outcome, answer) = (Outcome::new(check), answer(check));
        for witness in &answer.witnesses {
            attach(model, quest.bound, witness, &mut outcome, budget)?;
        }
        let mut values = answer.values.clone();
        let mut sufficiency = match gap {
            None if answer.is_exact => Sufficiency::Exact,
            Some(Doubt::Bound) if answer.is_exact => Sufficiency::WithinBound,
            _ => Sufficiency::Unknown,
        };
        if outcome.counterexamples.is_empty() {
            outcome.verdict = judge(model, &found.findings, gap, &mut outcome);
        }
        if has_free
            && matches!(check, Check::Property(id) if matches!(model.properties[id].kind, PropertyKind::Reachable(_)))
        {
            // A goal has to be met for all values, and a witness speaks only for its own.
            let unmet = answer.values.others(&model.assumption, budget).ok();
            values = Values::default();
            match unmet {
                Some(unmet) if unmet.is_empty() => sufficiency = Sufficiency::Exact,
                Some(unmet) if sufficiency == Sufficiency::Exact => {
                    (outcome, values) = (Outcome::new(check), unmet)
                }
                _ => {
                    (outcome, sufficiency) = (Outcome::new(check), Sufficiency::Unknown);
                    outcome.verdict = Verdict::Unknown(gap.unwrap_or(Doubt::OtherValues));
                }
            }
        }
        if outcome.verdict == Verdict::Violated {
            outcome.constraint = constraint(&values, sufficiency);
        }
        least = least.min(sufficiency);
        failing.push(values);
        outcomes.push(outcome);
    }
    let is_violated = outcomes
        .iter()
        .any(|outcome| outcome.verdict == Verdict::Violated);
    let mut profile = Profile::default();
    (0..)
        .zip(&found.levels)
        .for_each(|(depth, &zones)| profile.add(depth, zones));
    Ok(Report {
        bound: quest.bound,
        stopped: found.stopped,
        states: found.levels.iter().sum(),
        transitions: found.transitions,
        depth: found.levels.len().saturating_sub(1) as u64,
        levels: profile.levels,
        channels,
        never_fired: if found.stopped.is_none() {
            never_fired(model, &found.findings)
        } else {
            Vec::new()
        },
        constraint: is_violated
            .then(|| constraint(&Values::union(&failing), least))
            .flatten(),
        is_exhaustive: gap.is_none(),
        outcomes,
        ..Report::default()
    })
}

/// Takes a witness's steps at its times, and adds the run to the outcome.
fn attach(
    model: &Model,
    bound: u32,
    witness: &Witness,
    outcome: &mut Outcome,
    budget: &Budget,
) -> Result<(), VerifyError> {
    // Exact times make a step cost many times the usual.
    if !affords(8 * witness.steps.len(), budget) || budget.poll().is_err() {
        outcome.has_long_run = outcome.counterexamples.is_empty();
        return Ok(());
    }
    let mut walk = Walk::with_values(model, bound, 0, witness.parameters.clone());
    if !witness.steps.iter().all(|step| walk.retake(step)) || !walk.wait_until(witness.end.clone())
    {
        return Err(VerifyError::Unconfirmed);
    }
    let run: Run = walk.run(usize::MAX);
    if let Sign::Met(_) = witness.sign {
        outcome.witness = Some(run);
        return Ok(());
    }
    if witness.sign == Sign::Timelock {
        walk.expect_timelock();
    }
    let mut defects = walk.defects();
    defects.retain(|defect| Check::violated_by(defect) == outcome.check);
    if defects.is_empty() {
        return Err(VerifyError::Unconfirmed);
    }
    let new = defects.into_iter().find(|defect| {
        outcome
            .counterexamples
            .iter()
            .all(|old| old.defect != *defect)
    });
    outcome
        .counterexamples
        .extend(new.map(|defect| Counterexample::new(run, defect)));
    Ok(())
}
