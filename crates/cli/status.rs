//! How the command ends.

use cfsm_model::Rejected;
use cfsm_verify::Verdict;

/// An exit status, from best to worst, so that the worst of several is their `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Passed,
    Unknown,
    Violated,
    Failed,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Proved | Verdict::Bounded => Self::Passed,
            Verdict::Unknown(_) => Self::Unknown,
            Verdict::Violated => Self::Violated,
        }
    }
}

impl From<&Rejected> for Status {
    fn from(rejected: &Rejected) -> Self {
        rejected.stopped.map_or(Self::Failed, |_| Self::Unknown)
    }
}

impl Status {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Violated => 1,
            Self::Failed => 2,
            Self::Unknown => 3,
        }
    }
}
