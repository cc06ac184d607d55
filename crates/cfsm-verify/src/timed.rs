//! Checks a model with clocks, and replays what the zones show at exact times.

use std::time::Duration;

use cfsm_explore::Profile;
use cfsm_graph::{Budget, Limits, Phase, Progress};
use cfsm_model::Model;
use cfsm_symbolic::{Answer, Quest, Unsearchable, Values, Witness, explore_timed};
use cfsm_system::{Run, Sign};

use crate::coverage::never_fired;
use crate::verify::{channel_uses, judge};
use crate::{
    Check, Constraint, Counterexample, Doubt, Options, Outcome, Report, Verdict, VerifyError, Walk,
};

/// A search with free parameters need not end by itself.
const TIME_WHEN_FREE: Duration = Duration::from_secs(60);

pub(crate) fn verify_timed(
    model: &Model,
    options: &Options,
    checks: &[Check],
    progress: &Progress,
) -> Result<Report, VerifyError> {
    let has_free = !model.free.is_empty();
    let limits = Limits {
        timeout: options
            .limits
            .timeout
            .or(has_free.then_some(TIME_WHEN_FREE)),
        ..options.limits
    };
    // A range error clouds every other verdict, so it is always looked into.
    let groups = [&[Check::Range], checks].concat();
    let group = |check| groups.iter().position(|&it| it == check);
    let is_violation = |sign| !matches!(sign, Sign::Met(_)) && checks.contains(&Check::of(sign));
    let quest = Quest {
        bound: options.bound.get(),
        properties: &Check::properties(checks),
        seeks_frozen: checks.iter().any(|check| check.needs_frozen()),
        group: &|sign| group(Check::of(sign)),
        stops_at: options.fail_fast.then_some(&is_violation),
        most_zones: limits
            .max_states
            .unwrap_or(u32::MAX.into())
            .min(u64::from(u32::MAX) / 2),
    };
    progress.begin(Phase::Sets);
    let found =
        explore_timed(model, quest, &Budget::new(&limits, progress)).map_err(|why| match why {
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
    let constraint = |values: &Values, is_exact: bool| {
        let clauses = values
            .complement(&model.assumption)
            .ok()
            .filter(|_| has_free)?;
        Some(Constraint {
            clauses,
            is_sufficient: is_exact && gap <= Some(Doubt::Bound),
        })
    };
    let mut outcomes = Vec::new();
    for &check in checks {
        let (mut outcome, answer) = (Outcome::new(check), answer(check));
        answer
            .witnesses
            .iter()
            .try_for_each(|witness| attach(model, quest.bound, witness, &mut outcome))?;
        if outcome.counterexamples.is_empty() {
            judge(model, &found.findings, gap, &mut outcome);
        } else {
            outcome.constraint = constraint(&answer.values, answer.is_exact);
        }
        outcomes.push(outcome);
    }
    let answers = || checks.iter().map(|&check| answer(check));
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
        constraint: constraint(
            &Values::union(answers().map(|it| &it.values)),
            answers().all(|it| it.is_exact),
        )
        .filter(|_| is_violated),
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
) -> Result<(), VerifyError> {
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
        .extend(new.map(|defect| Counterexample { run, defect }));
    Ok(())
}
