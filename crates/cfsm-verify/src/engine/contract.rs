//! The one contract of all engines. An engine finds things; it gives no verdicts.

use std::collections::BTreeMap;

use cfsm_graph::{Budget, Stop};
use cfsm_model::{Check, TransitionId};
use cfsm_system::{FindingKey, Time};

use crate::{Constraint, Doubt, GiveUpReason, Method, NeverEntered, Statistics, VerifyError};

/// Engines, in the order of their turns.
pub(crate) type Engines<'b, Step> = Vec<Box<dyn Engine<Step> + 'b>>;

/// A way to answer checks, which works in turns.
pub trait Engine<Step> {
    /// Whether it can answer a check.
    fn supports(&self, check: Check) -> bool;

    /// Goes on for about so much work, and returns how much it did. It may keep its place between
    /// turns, or start again: turns grow fast enough for either.
    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError>;

    /// What it has found so far.
    fn findings(&self) -> Findings;

    /// The steps to one of those findings, if a run shows it. It fails if they are too many.
    fn witness(&self, _: FindingKey, _: &Budget) -> Result<Option<Witness<Step>>, WitnessError> {
        Ok(None)
    }

    /// How far it has come without deciding.
    fn progress(&self) -> Option<GiveUpReason> {
        None
    }
}

/// What an engine is to do next.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    /// The checks that are open, and that it supports.
    pub checks: &'a [Check],
    /// In units of about one state of the full search.
    pub work: u64,
    /// The greatest depth that a paused search has got to.
    pub depth: u64,
}

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnStatus {
    /// In mid-search, at this depth. Its findings matter only if it gets no other turn.
    Paused(u64),
    /// An attempt ran to its end, and a stronger one can follow at once.
    Again,
    /// An attempt needs more work.
    Later,
    /// No later turn can do better.
    Done(GiveUpReason),
}

impl TurnStatus {
    /// It has nothing more to find.
    pub(crate) const FINISHED: Self = Self::Done(GiveUpReason::Unneeded);

    /// That of an attempt which met a limit, or did not.
    pub(crate) fn of_attempt(stopped: Option<Stop>) -> Self {
        match stopped {
            None => Self::Again,
            Some(Stop::Memory) => Self::Done(GiveUpReason::Memory),
            Some(_) => Self::Later,
        }
    }
}

/// What an engine has found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// For each check that it has something to say about.
    pub answers: BTreeMap<Check, Answer>,
    /// The size of its search. `None` for a proof that looks at no runs.
    pub search: Option<Statistics>,
    /// The written transitions that its search never fired.
    pub never_fired: Vec<TransitionId>,
    /// With free parameters: when all the checks hold.
    pub constraint: Option<Constraint>,
    /// How to name it, unless it is a first search.
    pub method: Option<Method>,
}

impl Findings {
    /// A proof that some checks hold.
    pub(crate) fn proof(checks: &[Check], method: Method) -> Self {
        let answers = checks
            .iter()
            .map(|&check| (check, Answer::default()))
            .collect();
        Self {
            answers,
            method: Some(method),
            ..Self::default()
        }
    }
}

/// What an engine has found about one check.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// What really happens, nearest first.
    pub keys: Vec<FindingKey>,
    /// Why more may happen than it has seen, if there is a reason.
    pub gap: Option<Doubt>,
    /// Whether the check fails in what it has seen, and only that gap might save it.
    pub is_suspected: bool,
    /// Whether it has seen nothing that puts the check to the test.
    pub is_vacuous: bool,
    /// For `non-executable`: the states that it never saw entered.
    pub never_entered: Vec<NeverEntered>,
    /// With free parameters: when the check holds.
    pub constraint: Option<Constraint>,
}

/// A run as an engine gives it, yet to be confirmed.
#[derive(Clone, Debug)]
pub struct Witness<Step> {
    /// From the initial state.
    pub steps: Vec<Step>,
    /// If it ends in a loop, the number of steps before that.
    pub loop_start: Option<usize>,
    /// The value of each free parameter.
    pub parameters: Vec<Time>,
    /// With clocks, the time that passes after the last step.
    pub wait: Option<Time>,
}

impl<Step> Witness<Step> {
    /// One with no clocks.
    pub(crate) fn new(steps: Vec<Step>, loop_start: Option<usize>) -> Self {
        Self {
            steps,
            loop_start,
            parameters: Vec::new(),
            wait: None,
        }
    }
}

/// Why a finding has no confirmed run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WitnessError {
    /// The run cannot be written out within the limits. The finding stands.
    TooLong,
    /// The interpreter does not agree with the engine.
    Unconfirmed,
}

impl From<Stop> for WitnessError {
    fn from(_: Stop) -> Self {
        Self::TooLong
    }
}
