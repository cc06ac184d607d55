//! What a check found. It holds ids, so it is read beside its model.
//!
//! Unless time, memory or an interrupt stopped the search, a report depends only on the model, the
//! bound and the checks: not on the number of threads, nor on chance.

use cfsm_graph::{Limit, Stop};
use cfsm_model::{ChannelId, ClockBound, MachineId, StateId, TransitionId};
use cfsm_symbolic::Reached;
use cfsm_system::{Defect, Run};
use index_vec::IndexVec;

use crate::Check;

/// The result of checking one model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The bound of the search.
    pub bound: u32,
    /// Why the check ended early, if it did.
    pub stopped: Option<Stop>,
    /// The limit that ended it, or that ended the attempts beyond the bound.
    pub limit: Option<Limit>,
    /// The distinct global states found.
    pub states: u64,
    /// The pairs of an examined state and a step from it.
    pub transitions: u64,
    /// The distance to the farthest state found.
    pub depth: u64,
    /// Depths, each with its number of states: all of up to 512, and evenly spaced ones beyond.
    pub levels: Vec<(u64, u64)>,
    /// Whether these counts are those of a reduced search, and so lower than the model's own.
    pub reduced: bool,
    /// How full each channel got.
    pub channels: IndexVec<ChannelId, ChannelUse>,
    /// The first copy of each written transition of which no copy could ever fire, in the order of
    /// the file. Empty when the search was stopped.
    pub never_fired: Vec<TransitionId>,
    /// Whether some search saw every run, so that those transitions never fire at any bound.
    pub is_exhaustive: bool,
    /// The checks that would have run by default, or for `all`, and cannot run on this model.
    pub not_run: Vec<(Check, VerifyError)>,
    /// One outcome for each check that ran, in the order of [`Check`].
    pub outcomes: Vec<Outcome>,
    /// With free parameters, if some check is violated: when they all hold.
    pub constraint: Option<Constraint>,
    /// Whether the checks were to be decided for channels of every size.
    pub tried_unbounded: bool,
    /// Why the checks that are undecided for channels of every size are so.
    pub setbacks: Vec<Setback>,
    /// If they were asked for, sets that hold every reachable state, or why there are none.
    pub reachable: Option<Result<Vec<Reached>, Setback>>,
}

impl Report {
    /// Whether the bound cut a step.
    pub fn bound_hit(&self) -> bool {
        self.channels.iter().any(|channel| channel.is_cut)
    }

    /// The worst of the verdicts.
    pub fn verdict(&self) -> Verdict {
        let verdicts = self.outcomes.iter().map(|outcome| outcome.verdict);
        verdicts.max().unwrap_or(Verdict::Proved)
    }
}

/// How a channel was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChannelUse {
    /// The most messages that it held.
    pub peak: u32,
    /// Whether the bound cut a send on it.
    pub is_cut: bool,
}

/// The answer to a check, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It holds whatever the channel size.
    Proved,
    /// It holds in every run that stays within the bound.
    Bounded,
    /// Neither it nor its failure could be shown.
    Unknown(Doubt),
    /// The model really has this defect.
    Violated,
}

impl Verdict {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Bounded => "bounded",
            Self::Unknown(_) => "unknown",
            Self::Violated => "violated",
        }
    }
}

/// Why a verdict is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// What was not found within the bound may lie beyond it.
    Bound,
    /// A range error hides the states behind it.
    RangeError,
    /// The check ended early: see [`Report::stopped`].
    Stopped,
    /// It holds within the bound, and no method decided it beyond: see [`Report::setbacks`].
    BeyondBound,
    /// No method decided it: see [`Report::setbacks`].
    Undecided,
    /// It holds for some values of the free parameters, and could not be decided for the others.
    OtherValues,
}

/// What decided a check that the bounded search left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The machines' own graphs leave no room for the defect.
    Inspection,
    /// Another search found a run, or cut no step.
    Search {
        /// Its bound.
        bound: u32,
        /// Whether it was reduced.
        reduced: bool,
    },
    /// The machines are k-multiparty compatible, for this least k.
    Compatibility(u32),
    /// A confirmed invariant, made of regular sets of states.
    Invariant {
        /// How many sets.
        sets: usize,
    },
}

/// Why a method decided nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setback {
    /// It has nothing to say about the checks that are left.
    Unneeded,
    /// Each search below this bound cut a step.
    BoundReached(u32),
    /// The bound cannot be raised further.
    HighestBound,
    /// k-multiparty compatibility is not defined for such machines.
    NotSessionAutomata,
    /// The machines are not k-multiparty compatible for any k up to this.
    Incompatible(u32),
    /// No regular invariant was found, with refinement up to this depth.
    NoInvariant(usize),
    /// A regular invariant cannot follow what the model does with this channel's length.
    Counted(ChannelId),
    /// It needed more memory.
    Memory,
    /// A range error hides some states.
    RangeError,
    /// A limit ended all methods.
    Stopped(Stop),
}

/// What one check found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The question.
    pub check: Check,
    /// The answer.
    pub verdict: Verdict,
    /// One run for each distinct defect, shortest first. A violated `non-executable` or
    /// `reachable` has none, and an `hml` may have none; any other violated check has at least one.
    pub counterexamples: Vec<Counterexample>,
    /// Whether the run that decided it was too long to write out, for the memory or at all.
    pub has_long_run: bool,
    /// Whether there were too many distinct defects to list them all.
    pub has_more: bool,
    /// For a `reachable` property that holds: a shortest run to such a state. For an `hml` one: the
    /// run that explains it, if one does.
    pub witness: Option<Run>,
    /// For a witness that ends in a loop, the number of steps before the loop.
    pub witness_loop: Option<usize>,
    /// For `non-executable`: the states that the search never entered.
    pub never_entered: Vec<NeverEntered>,
    /// It holds, but none of its actions ever occurred, or a premise was never true.
    pub holds_emptily: bool,
    /// What decided it, unless the bounded search did.
    pub method: Option<Method>,
    /// With free parameters, if it is violated: when it holds.
    pub constraint: Option<Constraint>,
}

/// A condition on the free parameters, beyond what is assumed, that a check needs in order to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    /// All have to hold, and each does when one of its bounds does.
    pub clauses: Vec<Vec<ClockBound>>,
    /// Whether the check holds wherever they do.
    pub sufficiency: Sufficiency,
}

/// How far a necessary condition is known to be enough, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sufficiency {
    /// The check may fail even where it holds.
    Unknown,
    /// It is enough in the runs that stay within the bound.
    WithinBound,
    /// It is enough.
    Exact,
}

impl Outcome {
    /// One that is yet to be filled in, and so is no pass.
    pub(crate) fn new(check: Check) -> Self {
        Self {
            check,
            verdict: Verdict::Violated,
            counterexamples: Vec::new(),
            has_long_run: false,
            has_more: false,
            witness: None,
            witness_loop: None,
            never_entered: Vec::new(),
            holds_emptily: false,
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
    pub fn distinct(&self) -> impl Iterator<Item = (usize, &Counterexample)> + Clone {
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
pub struct Counterexample {
    /// How to get there.
    pub run: Run,
    /// What is wrong there.
    pub defect: Defect,
    /// For a starvation that only follows from what another check reports: that check.
    pub follows_from: Option<Check>,
}

impl Counterexample {
    /// One that stands by itself.
    pub fn new(run: Run, defect: Defect) -> Self {
        Self {
            run,
            defect,
            follows_from: None,
        }
    }
}

/// A state that no instance of a machine entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeverEntered {
    /// The machine, or the first instance of its array.
    pub machine: MachineId,
    /// The state.
    pub state: StateId,
    /// Whether the machine's own graph has no path to it, so that no bound would help.
    pub is_disconnected: bool,
}

/// Why a model that loaded could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    /// A selected check is neither built in nor a property of the model.
    #[error("there is no check named `{name}`")]
    UnknownCheck {
        /// The name as given.
        name: String,
        /// The name that it most resembles.
        closest: Option<String>,
        /// All the names that this model allows.
        known: Vec<String>,
    },
    /// The selection leaves nothing to check.
    #[error("every check is left out, so there is nothing to do")]
    NothingToCheck,
    /// `livelock` was asked of a model with no actions.
    #[error("`livelock` looks for a cycle with no action, and this model has no actions")]
    LivelockWithoutActions,
    /// `timelock` was asked of a model with no clocks.
    #[error("`timelock` looks for a state in which time stops, and this model has no clocks")]
    TimelockWithoutClocks,
    /// Something that needs a finite graph of states was asked of a model with clocks.
    #[error("`{0}` is not available for a model with clocks")]
    NotWithClocks(String),
    /// `non-executable` was asked with free parameters.
    #[error("`{0}` is not available with free parameters")]
    NotWhenFree(String),
    /// No values meet `--assume`.
    #[error("no values of the parameters meet the assumption")]
    NoValues,
    /// This machine's deadline may be broken at time 0.
    #[error("the deadline of the state that `{0}` starts in can be broken at time 0")]
    BrokenAtStart(String),
    /// The search found a defect that replaying its run did not confirm.
    #[error("a counterexample did not replay; this is a bug in cfsm-check")]
    Unconfirmed,
    /// The search found an invariant that checking it again did not confirm.
    #[error("an invariant did not hold when it was checked; this is a bug in cfsm-check")]
    UnconfirmedProof,
}
