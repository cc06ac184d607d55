//! How precisely sets of states are sought, what they show, and why there may be none.

use std::collections::BTreeSet;

use cfsm_graph::Stop;
use cfsm_model::{ChannelId, MachineId, PropertyId, StateId};
use cfsm_system::FindingKey;

/// How closely queues are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// Queues that this many letters cannot tell apart are merged. At least 1.
    pub depth: usize,
    /// Whether every channel is taken to lose messages, which makes for fewer sets.
    pub loses_all: bool,
}

/// Why no cover was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The length of an unlimited channel is used other than by comparing it with a constant.
    Counted(ChannelId),
    /// A capacity, or a number that a length is compared with, is too large.
    LongChannel(ChannelId),
    /// A limit was reached.
    Stopped(Stop),
    /// The sets show so much that the search was ended. They may hold unreachable states.
    Coarse,
    /// The sets that the search found are not closed under the model's steps.
    Unconfirmed,
}

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What a set of states may show.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// The keys of defects and of properties.
    pub keys: BTreeSet<FindingKey>,
    /// The control states that machines are in.
    pub entered: BTreeSet<(MachineId, StateId)>,
    /// The premises of invariants that may be true, by their numbers.
    pub premises: BTreeSet<(PropertyId, usize)>,
}
