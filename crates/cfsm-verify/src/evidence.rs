//! Turns the signs that a search found into runs, replayed by the interpreter.

use std::cell::{Cell, LazyCell};
use std::time::Duration;

use cfsm_explore::{Findings, Lookahead, Rank, Starving};
use cfsm_graph::{Budget, Stop};
use cfsm_system::{Defect, Run, Sign, Step, System};

use crate::lookahead::answer;
use crate::shorten::shorten;
use crate::{Check, Counterexample, Outcome, VerifyError};

/// The most counterexamples to list for one check.
pub(crate) const MOST_LISTED: usize = 10;
/// No further defect is looked at after this many, or after this many steps.
const MOST_TRIED: usize = 100;
const MOST_STEPS: usize = 200_000;

/// No longer run is written out.
pub(crate) const LONGEST_RUN: usize = 1_000_000;
/// What a step costs once it is named, saved and reported. A run of up to `SHORT_RUN` is always afforded.
const STEP_BYTES: usize = 4608;
const STEP_TIME: Duration = Duration::from_micros(15);
const SHORT_RUN: usize = 4096;
/// The states that may be searched in shortening the runs to starvations.
const LOOKAHEAD_STATES: u64 = 100_000;

/// Whether a run of so many steps can be written out.
pub(crate) fn affords(steps: usize, budget: &Budget) -> bool {
    steps <= SHORT_RUN
        || steps <= LONGEST_RUN && budget.set_aside(STEP_TIME * steps as u32, steps * STEP_BYTES)
}

impl Check {
    /// The check that a sign settles.
    pub(crate) fn of(sign: Sign) -> Self {
        match sign {
            Sign::Deadlock(..) => Self::Deadlock,
            Sign::Reception(..) => Self::UnspecifiedReception,
            Sign::Timelock => Self::Timelock,
            Sign::Overflow(_) => Self::Overflow,
            Sign::Range(_) | Sign::PropertyRange(_) => Self::Range,
            Sign::Broken(property) | Sign::Met(property) => Self::Property(property),
        }
    }
}

/// The run through some states, by the first steps that `accept` agrees to at their positions.
/// `None` if it cannot be written out within the budget.
pub(crate) fn retrace<'a>(
    system: &System,
    targets: impl ExactSizeIterator<Item = &'a [u64]>,
    accept: impl Fn(usize, &Step) -> bool,
    budget: &Budget,
) -> Result<Option<Run>, VerifyError> {
    let initial = system.initial();
    let (mut state, mut steps) = (&initial[..], Vec::new());
    if !affords(targets.len(), budget) {
        return Ok(None);
    }
    for target in targets {
        if budget.poll().is_err() {
            return Ok(None);
        }
        let step = system.step_between([state, target], |step| accept(steps.len(), step));
        steps.push(step.ok_or(VerifyError::Unconfirmed)?);
        state = target;
    }
    let end = system.unpack(state);
    Ok(Some(Run { steps, end }))
}

/// Of some starvations, nearest first, those that are worth listing: the first, and those that no
/// other check explains. Returns whether there were more.
pub(crate) fn keep_distinct<T>(starving: &mut Vec<T>, is_explained: impl Fn(&T) -> bool) -> bool {
    let mut is_first = true;
    starving.retain(|one| std::mem::take(&mut is_first) || !is_explained(one));
    starving.drain(starving.len().min(MOST_LISTED)..).len() > 0
}

/// Whether a defect is only an earlier one that has spread or moved on.
fn is_echo(defect: &Defect, earlier: &Defect) -> bool {
    match (defect, earlier) {
        (Defect::Deadlock { stuck }, Defect::Deadlock { stuck: before }) => {
            let was_stuck = |machine| before.iter().any(|one| one.machine == machine);
            stuck.iter().any(|one| was_stuck(one.machine))
        }
        (
            Defect::UnspecifiedReception { channel, .. },
            Defect::UnspecifiedReception { channel: same, .. },
        ) => channel == same,
        _ => false,
    }
}

/// A search's signs, and the way to each.
pub(crate) struct Evidence<'a> {
    pub(crate) system: &'a System<'a>,
    pub(crate) findings: &'a Findings,
    pub(crate) budget: &'a Budget<'a>,
    /// Whether the paths may be longer than they have to be.
    pub(crate) is_reduced: bool,
    /// The states from the initial one to a state, one after another.
    pub(crate) path: &'a dyn Fn(Rank) -> Result<Vec<u64>, Stop>,
}

impl Evidence<'_> {
    /// Gives an outcome its counterexamples, or its witness.
    pub(crate) fn attach(&self, outcome: &mut Outcome) -> Result<(), VerifyError> {
        let system = self.system;
        let signs = self
            .findings
            .signs
            .iter()
            .map(|(&sign, &rank)| (rank, sign));
        let mut signs: Vec<_> = signs.filter(|s| Check::of(s.1) == outcome.check).collect();
        signs.sort_unstable();
        let mut steps = 0;
        for (tried, signs) in signs.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let listed = &mut outcome.counterexamples;
            if listed.len() >= MOST_LISTED || tried >= MOST_TRIED || steps > MOST_STEPS {
                outcome.has_more = true;
                break;
            }
            let shows_all = |state: &[u64]| {
                let shown = shown_signs(system, state);
                signs.iter().all(|(_, sign)| shown.contains(sign))
            };
            let Some((path, run)) = self.run_to(signs[0].0, shows_all)? else {
                outcome.has_long_run = listed.is_empty();
                outcome.has_more = !outcome.has_long_run;
                break;
            };
            let states: Vec<&[u64]> = path.chunks_exact(system.words()).collect();
            let (end, before) = (states[states.len() - 1], states.len().checked_sub(2));
            let before = before.map(|position| states[position]);
            steps += states.len();

            if let Sign::Met(property) = signs[0].1 {
                if system.property_sign(end, property) != Some(signs[0].1) {
                    return Err(VerifyError::Unconfirmed);
                }
                outcome.witness = Some(run);
                break;
            }
            let earlier = before
                .map(|state| system.standstills(state))
                .unwrap_or_default();
            let mut unexplained: Vec<Sign> = signs.iter().map(|&(_, sign)| sign).collect();
            for defect in system.defects(end, before.unwrap_or(end)) {
                let (shown, count) = (system.signs(end, &defect), unexplained.len());
                unexplained.retain(|sign| !shown.contains(sign));
                let is_new = listed.is_empty() || !earlier.iter().any(|old| is_echo(&defect, old));
                if unexplained.len() == count || !is_new {
                    continue;
                }
                match listed.len() < MOST_LISTED {
                    true => listed.push(Counterexample::new(run.clone(), defect)),
                    false => outcome.has_more = true,
                }
            }
            if !unexplained.is_empty() {
                return Err(VerifyError::Unconfirmed);
            }
        }
        outcome
            .counterexamples
            .sort_by_key(|found| found.run.steps.len());
        Ok(())
    }

    /// Gives an outcome the runs to the starvations that a reduced search found.
    pub(crate) fn attach_starving(
        &self,
        starving: &Starving,
        outcome: &mut Outcome,
    ) -> Result<(), VerifyError> {
        let system = self.system;
        let mut found = Vec::from_iter(
            starving
                .certain
                .iter()
                .map(|(&(party, cause), &rank)| (rank, party, cause)),
        );
        found.sort_unstable();
        outcome.has_more = keep_distinct(&mut found, |(.., cause)| cause.is_some());
        let lookahead = LazyCell::new(|| Lookahead::new(system, self.budget));
        let states_left = Cell::new(LOOKAHEAD_STATES);
        for (rank, party, cause) in found {
            let starves = |state: &[u64]| {
                let budget = self.budget.limited(states_left.get(), u64::MAX);
                // A run that another check tells is not worth shortening.
                cause.is_none()
                    && states_left.get() > 0
                    && system.is_needy(state, party)
                    && lookahead.as_ref().is_ok_and(|lookahead| {
                        let is_served =
                            |findings: &Findings| findings.has_served(system.model(), party);
                        let found = lookahead.search(state, &is_served, &budget);
                        states_left.update(|left| {
                            left.saturating_sub(found.states + system.model().machines.len() as u64)
                        });
                        answer(&found, is_served) == Some(false)
                    })
            };
            if let Some((path, run)) = self.run_to(rank, starves)? {
                let defect = system.starvation(&path[path.len() - system.words()..], party);
                outcome.counterexamples.push(Counterexample {
                    run,
                    defect,
                    follows_from: cause.map(Check::from),
                });
            }
            outcome.has_long_run = outcome.counterexamples.is_empty();
        }
        outcome
            .counterexamples
            .sort_by_key(|found| found.run.steps.len());
        Ok(())
    }

    /// A short run to a state, or to another that `is_goal` accepts, and the states on it. `None` if
    /// it is too long for the budget.
    fn run_to(
        &self,
        rank: Rank,
        is_goal: impl Fn(&[u64]) -> bool,
    ) -> Result<Option<(Vec<u64>, Run)>, VerifyError> {
        let (system, budget) = (self.system, self.budget);
        let along = |path: Vec<u64>| {
            let run = retrace(
                system,
                path.chunks_exact(system.words()).skip(1),
                |_, _| true,
                budget,
            )?;
            Ok(run.map(|run| (path, run)))
        };
        match (self.path)(rank).map_or(Ok(None), along)? {
            Some((path, run)) if self.is_reduced => {
                let shorter = along(shorten(system, run.clone(), is_goal, budget))?;
                Ok(shorter.or(Some((path, run))))
            }
            found => Ok(found),
        }
    }
}

fn shown_signs(system: &System, state: &[u64]) -> Vec<Sign> {
    let defects = system.defects(state, state);
    let shown = defects
        .iter()
        .flat_map(|defect| system.signs(state, defect));
    let met = system
        .properties()
        .iter()
        .filter_map(|&id| system.property_sign(state, id));
    shown.chain(met).collect()
}
