//! The one judge: from an engine's answer to a verdict, with confirmed runs.

use std::collections::BTreeSet;

use cfsm_graph::Budget;
use cfsm_model::{Check, Property, PropertyKind};
use cfsm_system::FindingKey;

use crate::confirm::confirm;
use crate::engine::{Answer, Engine, WitnessError};
use crate::{
    Counterexample, Doubt, Outcome, RunOf, Simulator, Subject, Verdict, VerifyError, Walk,
};

/// The most counterexamples to list for one check.
const MOST_LISTED: usize = 10;
/// No further defect is looked at after this many, or after this many steps.
const MOST_TRIED: usize = 100;
const MOST_STEPS: usize = 200_000;

/// The outcome of a check, without its runs.
pub(crate) fn judge<R>(
    owner: &impl AsRef<[Property]>,
    check: Check,
    answer: &Answer,
) -> Outcome<R> {
    let not_found = answer.gap.map_or(Verdict::Violated, Verdict::Unknown);
    let is_goal = check
        .property(owner)
        .is_some_and(|it| matches!(it.kind, PropertyKind::Reachable(_)));
    let verdict = match answer.keys.first() {
        Some(key) if key.is_defect() => Verdict::Violated,
        Some(_) => Verdict::Proved,
        None if is_goal => not_found,
        None if answer.is_suspected => Verdict::Unknown(answer.gap.unwrap_or(Doubt::Bound)),
        None if check != Check::NonExecutable => Verdict::passed(answer.gap),
        None if answer.never_entered.is_empty() => Verdict::Proved,
        None if answer
            .never_entered
            .iter()
            .any(|state| state.is_disconnected) =>
        {
            Verdict::Violated
        }
        None => not_found,
    };
    Outcome {
        verdict,
        never_entered: answer.never_entered.clone(),
        is_vacuous: answer.is_vacuous && verdict <= Verdict::Bounded,
        constraint: answer
            .constraint
            .clone()
            .filter(|_| verdict == Verdict::Violated),
        ..Outcome::new(check)
    }
}

/// Gives an outcome a confirmed run for each distinct finding.
pub(crate) fn attach_runs<S: Subject>(
    outcome: &mut Outcome<RunOf<S>>,
    keys: &[FindingKey],
    engine: &dyn Engine<S::Step>,
    walk: &mut Walk<S>,
    budget: &Budget,
) -> Result<(), VerifyError> {
    let (mut explained, mut tried, mut steps) = (BTreeSet::new(), 0, 0);
    for &key in keys {
        let (listed, follows_from) = (
            &mut outcome.counterexamples,
            if let FindingKey::Starved(_, cause) = key {
                cause
            } else {
                None
            },
        );
        if explained.contains(&key) || follows_from.is_some() && !listed.is_empty() {
            continue;
        } else if listed.len() >= MOST_LISTED || tried >= MOST_TRIED || steps > MOST_STEPS {
            outcome.has_more = true;
            break;
        }
        let witness = engine.witness(key, budget).transpose();
        let (run, defects) = match witness.map(|witness| confirm(walk, key, witness?, budget)) {
            None => continue,
            Some(Ok(confirmed)) => confirmed,
            Some(Err(WitnessError::Unconfirmed)) => return Err(VerifyError::Unconfirmed),
            Some(Err(WitnessError::TooLong)) => {
                (outcome.has_long_run, outcome.has_more) = (listed.is_empty(), !listed.is_empty());
                break;
            }
        };
        (tried, steps) = (tried + 1, steps + run.steps.len());
        let Some(defect) = defects.into_iter().next() else {
            outcome.witness = Some(run);
            break;
        };
        let own = walk.simulator().keys(&defect);
        let is_new = own.is_empty() || !own.iter().all(|key| explained.contains(key));
        explained.extend(own);
        if listed.is_empty() || is_new && !walk.simulator().is_echo(&defect) {
            listed.push(Counterexample {
                run,
                defect,
                follows_from,
            });
        }
    }
    // A livelock is as near as its loop.
    outcome
        .counterexamples
        .sort_by_key(|found| found.run.loop_start.unwrap_or(found.run.steps.len()));
    Ok(())
}
