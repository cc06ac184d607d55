//! The answer to a check, and what it rests on.

use cfsm_graph::Stop;
use cfsm_model::{ChannelId, ClockBound, MachineId, StateId};
use schemars::JsonSchema;
use serde::Serialize;

/// The answer to a check, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(into = "String")]
#[schemars(with = "String", extend("enum" = ["proved", "bounded", "unknown", "violated"]))]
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
    /// That of a check which nothing speaks against, in a search with this gap.
    pub(crate) fn passed(gap: Option<Doubt>) -> Self {
        match gap {
            None => Self::Proved,
            Some(Doubt::Bound) => Self::Bounded,
            Some(doubt) => Self::Unknown(doubt),
        }
    }

    /// Why it is unknown, if it is.
    pub fn doubt(self) -> Option<Doubt> {
        if let Self::Unknown(doubt) = self {
            Some(doubt)
        } else {
            None
        }
    }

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

impl From<Verdict> for String {
    fn from(verdict: Verdict) -> Self {
        verdict.name().to_owned()
    }
}

/// Why a verdict is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// What was not found within the bound may lie beyond it.
    Bound,
    /// A range error hides the states behind it.
    RangeError,
    /// The check ended early: see [`Statistics::stopped`](crate::Statistics::stopped).
    Stopped,
    /// It holds within the bound, and no method decided it beyond: see [`Report::give_up_reasons`](crate::Report::give_up_reasons).
    BeyondBound,
    /// No method decided it: see [`Report::give_up_reasons`](crate::Report::give_up_reasons).
    Undecided,
    /// It holds for some values of the free parameters, and could not be decided for the others.
    OtherValues,
}

/// What decided a check that the first search left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "name", rename_all = "lowercase")]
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
    /// The machines are k-multiparty compatible.
    Compatibility {
        /// The least such k.
        k: u32,
    },
    /// A confirmed invariant, made of regular sets of states.
    Invariant {
        /// How many sets.
        sets: usize,
    },
}

/// Why a method decided nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GiveUpReason {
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

impl GiveUpReason {
    /// The limit that it is, if it is one.
    pub(crate) fn stop(&self) -> Option<Stop> {
        if let Self::Stopped(stop) = *self {
            Some(stop)
        } else {
            None
        }
    }
}
