//! What a check found. It holds ids, so it is read beside its model.
//!
//! Unless time, memory or an interrupt stopped the search, a report depends only on the model, the
//! bound and the checks: not on the number of threads, nor on chance.

use cfsm_graph::{Limit, Stop};
use cfsm_model::{ChannelId, Check, TransitionId};
use cfsm_symbolic::Reached;
use cfsm_system::{Defect, Run};
use index_vec::IndexVec;

use crate::{Constraint, Doubt, GiveUpReason, Method, NeverEntered, Verdict, VerifyError};

/// The result of checking one model. Its runs are of the type `R`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<R = Run> {
    /// The bound of the first search.
    pub bound: u32,
    /// The size of that search, and why it ended early if it did.
    pub search: Statistics,
    /// The limit that ended it, or that ended the attempts beyond the bound.
    pub limit: Option<Limit>,
    /// The first copy of each written transition of which no copy could ever fire, in the order of
    /// the file. Empty when the search was stopped.
    pub never_fired: Vec<TransitionId>,
    /// Whether some search saw every run, so that those transitions never fire at any bound.
    pub is_exhaustive: bool,
    /// The checks that would have run by default, or for `all`, and cannot run on this model.
    pub not_run: Vec<(Check, VerifyError)>,
    /// One outcome for each check that ran, in the order of [`Check`].
    pub outcomes: Vec<Outcome<R>>,
    /// With free parameters, if some check is violated: when they all hold.
    pub constraint: Option<Constraint>,
    /// Whether the checks were to be decided for channels of every size.
    pub tried_unbounded: bool,
    /// Why the checks that are undecided for channels of every size are so.
    pub give_up_reasons: Vec<GiveUpReason>,
    /// If they were asked for, sets that hold every reachable state, or why there are none.
    pub reachable: Option<Result<Vec<Reached>, GiveUpReason>>,
}

impl<R> Report<R> {
    /// One in which no check has been looked at.
    pub(crate) fn new(bound: u32, checks: &[Check]) -> Self {
        Self {
            bound,
            search: Statistics::default(),
            limit: None,
            never_fired: Vec::new(),
            is_exhaustive: false,
            not_run: Vec::new(),
            outcomes: checks.iter().map(|&check| Outcome::new(check)).collect(),
            constraint: None,
            tried_unbounded: false,
            give_up_reasons: Vec::new(),
            reachable: None,
        }
    }

    /// The worst of the verdicts.
    pub fn verdict(&self) -> Verdict {
        self.outcomes
            .iter()
            .map(|outcome| outcome.verdict)
            .max()
            .unwrap_or(Verdict::Proved)
    }
}

/// How much one search saw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// What it counted.
    pub kind: SearchKind,
    /// Why it ended early, if it did.
    pub stopped: Option<Stop>,
    /// Why it may not have seen every run, if there is a reason.
    pub gap: Option<Doubt>,
    /// The distinct global states found.
    pub states: u64,
    /// The pairs of an examined state and a step from it.
    pub transitions: u64,
    /// The distance to the farthest state found.
    pub depth: u64,
    /// Depths, each with its number of states: all of up to 512, and evenly spaced ones beyond.
    pub levels: Vec<(u64, u64)>,
    /// How full each channel got.
    pub channels: IndexVec<ChannelId, ChannelUse>,
    /// Whether a CCS process outgrew every state that its file writes out.
    pub has_grown: bool,
}

impl Statistics {
    /// Whether the bound cut a step.
    pub fn bound_hit(&self) -> bool {
        self.channels.iter().any(|channel| channel.is_cut)
    }

    /// Whether its counts are lower than the model's own.
    pub fn is_reduced(&self) -> bool {
        self.kind == SearchKind::Reduced
    }
}

/// What a search counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SearchKind {
    /// Every state.
    #[default]
    Full,
    /// The states that partial-order reduction leaves.
    Reduced,
    /// States with sets of clock values.
    Zones,
}

/// How a channel was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChannelUse {
    /// The most messages that it held.
    pub peak: u32,
    /// Whether the bound cut a send on it.
    pub is_cut: bool,
}

/// What one check found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome<R = Run> {
    /// The question.
    pub check: Check,
    /// The answer.
    pub verdict: Verdict,
    /// One run for each distinct defect, shortest first. A violated `non-executable` or
    /// `reachable` has none, and an `hml` may have none; any other violated check has at least one.
    pub counterexamples: Vec<Counterexample<R>>,
    /// Whether the run that decided it was too long to write out, for the memory or at all.
    pub has_long_run: bool,
    /// Whether there were too many distinct defects to list them all.
    pub has_more: bool,
    /// For a `reachable` property that holds: a shortest run to such a state. For an `hml` one: the
    /// run that explains it, if one does.
    pub witness: Option<R>,
    /// For `non-executable`: the states that the search never entered.
    pub never_entered: Vec<NeverEntered>,
    /// It holds, but none of its actions ever occurred, or a premise was never true.
    pub is_vacuous: bool,
    /// What decided it, unless the first search did.
    pub method: Option<Method>,
    /// With free parameters, if it is violated: when it holds.
    pub constraint: Option<Constraint>,
}

impl<R> Outcome<R> {
    /// That of a check which no search has got to.
    pub(crate) fn new(check: Check) -> Self {
        Self {
            check,
            verdict: Verdict::Unknown(Doubt::Stopped),
            counterexamples: Vec::new(),
            has_long_run: false,
            has_more: false,
            witness: None,
            never_entered: Vec::new(),
            is_vacuous: false,
            method: None,
            constraint: None,
        }
    }

    /// The check that already reports all that this one found, if there is one.
    pub fn follows_from(&self) -> Option<Check> {
        let mut causes = self.counterexamples.iter().map(|found| found.follows_from);
        causes
            .next()?
            .filter(|_| causes.all(|cause| cause.is_some()))
    }

    /// The counterexamples that tell something new, each with its position among all.
    pub fn distinct(&self) -> impl Iterator<Item = (usize, &Counterexample<R>)> + Clone {
        let all = self.counterexamples.iter().enumerate();
        all.filter(|(_, found)| found.follows_from.is_none())
    }

    /// The bound within which its runs stay, in a report with the bound `usual`.
    pub fn bound(&self, usual: u32) -> u32 {
        match self.method {
            Some(Method::Search { bound, .. }) => bound,
            _ => usual,
        }
    }
}

/// A run of the model that ends in a defect. It has been replayed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample<R = Run> {
    /// How to get there.
    pub run: R,
    /// What is wrong there.
    pub defect: Defect,
    /// For a starvation that only follows from what another check reports: that check.
    pub follows_from: Option<Check>,
}
