//! Turns the signs that a search found into runs, replayed by the interpreter.

use cfsm_explore::{Findings, Rank};
use cfsm_graph::{Budget, Claim, Stop};
use cfsm_system::{Defect, Run, Sign, Step, System};

use crate::shorten::shorten;
use crate::{Check, Counterexample, Outcome, VerifyError};

/// The most counterexamples to list for one check.
pub(crate) const MOST_LISTED: usize = 10;
/// No further defect is looked at after this many, or after this many steps.
const MOST_TRIED: usize = 100;
const MOST_STEPS: usize = 200_000;

/// No longer run is written out.
pub(crate) const LONGEST_RUN: usize = 1_000_000;
/// What a step costs once it is named and saved. A run of up to `SHORT_RUN` is always afforded.
const STEP_BYTES: usize = 1024;
const SHORT_RUN: usize = 4096;

/// Whether a run of so many steps can be written out.
pub(crate) fn affords(steps: usize, budget: &Budget) -> bool {
    steps <= SHORT_RUN || steps <= LONGEST_RUN && Claim::new(budget).set(steps * STEP_BYTES).is_ok()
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
pub(crate) fn retrace<'a>(
    system: &System,
    targets: impl Iterator<Item = &'a [u64]>,
    accept: impl Fn(usize, &Step) -> bool,
) -> Result<Run, VerifyError> {
    let initial = system.initial();
    let (mut state, mut steps) = (&initial[..], Vec::new());
    for target in targets {
        let step = system.step_between([state, target], |step| accept(steps.len(), step));
        steps.push(step.ok_or(VerifyError::Unconfirmed)?);
        state = target;
    }
    let end = system.unpack(state);
    Ok(Run { steps, end })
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
            let Some(path) = self.path_to(signs)? else {
                outcome.has_long_run = listed.is_empty();
                outcome.has_more = !outcome.has_long_run;
                break;
            };
            let states: Vec<&[u64]> = path.chunks_exact(system.words()).collect();
            let (end, before) = (states[states.len() - 1], states.len().checked_sub(2));
            let before = before.map(|position| states[position]);
            let run = || retrace(system, states[1..].iter().copied(), |_, _| true);
            steps += states.len();

            if let Sign::Met(property) = signs[0].1 {
                if system.property_sign(end, property) != Some(signs[0].1) {
                    return Err(VerifyError::Unconfirmed);
                }
                outcome.witness = Some(run()?);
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
                    true => listed.push(Counterexample {
                        run: run()?,
                        defect,
                    }),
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

    /// The states of a short run to one that shows some signs, which have one rank. `None` if
    /// it is too long.
    fn path_to(&self, signs: &[(Rank, Sign)]) -> Result<Option<Vec<u64>>, VerifyError> {
        let system = self.system;
        let path = (self.path)(signs[0].0).ok();
        let path = match path.filter(|path| affords(path.len() / system.words(), self.budget)) {
            Some(path) if self.is_reduced => path,
            path => return Ok(path),
        };
        let run = retrace(system, path.chunks_exact(system.words()).skip(1), |_, _| {
            true
        })?;
        Ok(Some(shorten(system, run, |state| {
            let defects = system.defects(state, state);
            let shown = defects
                .iter()
                .flat_map(|defect| system.signs(state, defect));
            let met = system
                .properties()
                .iter()
                .filter_map(|&id| system.property_sign(state, id));
            let shown: Vec<_> = shown.chain(met).collect();
            signs.iter().all(|(_, sign)| shown.contains(sign))
        })))
    }
}
