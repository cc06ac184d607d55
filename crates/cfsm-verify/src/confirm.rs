//! The one routine that confirms a witness. It uses the interpreter and the definitions, and nothing
//! of the engine that found the run.

use std::collections::BTreeSet;

use cfsm_graph::Budget;
use cfsm_logic::ltl::{WordPosition, evaluate};
use cfsm_model::{Check, Fairness, PropertyKind, ltl};
use cfsm_system::{Defect, FindingKey};

use crate::engine::{Witness, WitnessError, action_atoms, condition_atoms};
use crate::fairness::FairnessConstraint;
use crate::{RunOf, Simulator, Subject, Walk};

/// Takes a witness's steps, and returns the run with the defects of the key's check at its end, the
/// key's own first. There are none only if the key is no defect. The walk is left at the end.
pub(crate) fn confirm<S: Subject>(
    walk: &mut Walk<S>,
    key: FindingKey,
    witness: Witness<S::Step>,
    budget: &Budget,
) -> Result<(RunOf<S>, Vec<Defect>), WitnessError> {
    walk.restart(witness.parameters);
    let mut steps = Vec::with_capacity(witness.steps.len());
    for step in witness.steps {
        budget.poll()?;
        steps.push(walk.retake(&step).ok_or(WitnessError::Unconfirmed)?);
    }
    let has_waited = witness.wait.is_none_or(|delay| walk.wait(delay));
    let run = RunOf::<S> {
        steps,
        loop_start: witness.loop_start,
        end: walk.state(),
    };
    let defects = defects_at_end(walk, &run, key);
    let is_met = |property| match Check::Property(property)
        .property(walk.subject())
        .map(|it| &it.kind)
    {
        Some(PropertyKind::Reachable(goal)) => walk.simulator().satisfies(goal) == Some(true),
        _ => true,
    };
    let is_shown = if let FindingKey::Met(property) = key {
        is_met(property)
    } else {
        !defects.is_empty()
    };
    (has_waited && is_shown)
        .then_some((run, defects))
        .ok_or(WitnessError::Unconfirmed)
}

/// The defects that a run ends in, of the check of a key. The walk is that run. What only a search
/// could tell is taken on trust: that a starved party is never served, or an `hml` formula is false.
pub(crate) fn defects_at_end<S: Subject>(
    walk: &mut Walk<S>,
    run: &RunOf<S>,
    key: FindingKey,
) -> Vec<Defect> {
    let subject = walk.subject();
    let closes = run
        .loop_start
        .is_none_or(|stem| stem < run.steps.len() && walk.state_at(stem) == run.end);
    Vec::from_iter(match key {
        FindingKey::Met(_) => None,
        FindingKey::Starved(party, _) => walk.simulator().starvation(party),
        FindingKey::Hml(property, rest) => closes.then_some(Defect::Hml { property, rest }),
        FindingKey::Livelock(can_escape) => {
            let is_silent = run
                .cycle()
                .iter()
                .all(|step| subject.action(step).is_none());
            (closes && run.loop_start.is_some() && is_silent)
                .then_some(Defect::Livelock { can_escape })
        }
        FindingKey::Ltl(property) => match key.check().property(subject).map(|it| &it.kind) {
            Some(PropertyKind::Ltl(formula)) => {
                breach(walk, formula, &run.steps, run.loop_start.filter(|_| closes))
                    .map(|is_final| Defect::Ltl { property, is_final })
            }
            _ => None,
        },
        // What one state shows.
        _ => {
            let mut defects = walk.simulator().defects_of(key.check());
            defects.sort_by_cached_key(|defect| !walk.simulator().keys(defect).contains(&key));
            return defects;
        }
    })
}

/// If the walk's steps make or begin a fair run that breaks the formula: whether that is only so
/// because no step follows them.
fn breach<S: Subject>(
    walk: &mut Walk<S>,
    formula: &ltl::Formula,
    steps: &[S::Step],
    loop_start: Option<usize>,
) -> Option<bool> {
    let (subject, mut word) = (walk.subject(), Vec::new());
    let conditions = |walk: &Walk<S>| condition_atoms(formula, |it| walk.simulator().satisfies(it));
    let (mut owed, mut served, mut always) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (at, step) in steps.iter().enumerate() {
        walk.seek(at);
        word.push(conditions(walk).map(|it| {
            WordPosition::exactly(it | action_atoms(formula, subject.action(step).as_ref()))
        }));
        if loop_start.is_some_and(|stem| stem <= at) {
            let offered = walk.simulator().offered();
            always = if loop_start == Some(at) {
                offered.clone()
            } else {
                &always & &offered
            };
            owed.extend(
                offered
                    .into_iter()
                    .filter(|it| !matches!(it, FairnessConstraint::Move(_))),
            );
            for (constraint, is_served) in walk.simulator().touched(step) {
                if is_served { &mut served } else { &mut owed }.insert(constraint);
            }
        }
    }
    walk.seek(steps.len());
    let mut word: Vec<_> = word.into_iter().collect::<Option<_>>()?;
    let is_false = |word: &[WordPosition], loop_start| {
        evaluate(formula, word, loop_start)[formula.root()] == Some(false)
    };
    let is_fair = subject.overrides().logic.fairness == Fairness::None
        || owed.is_subset(&served) && always.is_subset(&served);
    if loop_start.is_some() && is_fair && is_false(&word, loop_start) {
        return Some(false);
    }
    let last = conditions(walk)?;
    word.push(WordPosition::before_step(formula, last));
    if is_false(&word, None) {
        return Some(false);
    }
    word[steps.len()] = WordPosition::exactly(last);
    let is_over = walk.simulator().offer_count() == 0 && walk.simulator().offered().is_empty();
    (is_over && is_false(&word, Some(steps.len()))).then_some(true)
}
