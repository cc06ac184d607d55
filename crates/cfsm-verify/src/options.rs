//! What to check, and how far.

use std::num::NonZeroU32;

use cfsm_graph::Limits;
use cfsm_model::{Model, PropertyId};

/// The settings of one check of one model.
#[derive(Clone, Debug)]
pub struct Options {
    /// The search follows no step that would put more messages than this in an unlimited channel.
    /// Without one it starts at [`Options::DEFAULT_BOUND`] and, unless reduction is off, spends a
    /// little more work on deciding the checks beyond that.
    pub bound: Option<NonZeroU32>,
    /// Which checks to run.
    pub checks: Selection,
    /// When to skip orders of steps that make no difference.
    pub reduction: Reduction,
    /// Whether to try to decide each check for channels of every size.
    pub unbounded: bool,
    /// Whether to describe the reachable states, for channels of every size.
    pub shows_reachable: bool,
    /// Whether to stop at the first violation.
    pub fail_fast: bool,
    /// What the check may use.
    pub limits: Limits,
}

impl Options {
    /// The bound when none is given.
    pub const DEFAULT_BOUND: NonZeroU32 = NonZeroU32::new(4).unwrap();

    /// The bound of the first search.
    pub fn first_bound(&self) -> u32 {
        self.bound.unwrap_or(Self::DEFAULT_BOUND).get()
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            bound: None,
            checks: Selection::default(),
            reduction: Reduction::Auto,
            unbounded: false,
            shows_reachable: false,
            fail_fast: false,
            limits: Limits::default(),
        }
    }
}

/// When partial-order reduction is used. `overflow`, `livelock`, `hml` and `ltl` never use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// Beyond 250,000 states, if it pays.
    Auto,
    /// Always.
    On,
    /// Never.
    Off,
}

/// Checks, by name.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Just these, or `all`. When empty, those that are on by default.
    pub only: Vec<String>,
    /// Not these.
    pub skip: Vec<String>,
}

/// A question about a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    /// Can machines come to wait only for machines that have stopped?
    Deadlock,
    /// Can a message arrive that is never received?
    UnspecifiedReception,
    /// Is some state never entered?
    NonExecutable,
    /// Can a value leave its range?
    Range,
    /// Can time come to a stop?
    Timelock,
    /// Does the bound cut a step?
    Overflow,
    /// Can the protocol run for ever with no action?
    Livelock,
    /// Can a machine or a channel be left behind for ever?
    Starvation,
    /// Does one of the model's own properties hold?
    Property(PropertyId),
}

impl Check {
    /// Its name on the command line and in reports.
    pub fn name(self, model: &Model) -> &str {
        match self {
            Self::Deadlock => "deadlock",
            Self::UnspecifiedReception => "unspecified-reception",
            Self::NonExecutable => "non-executable",
            Self::Range => "range",
            Self::Timelock => "timelock",
            Self::Overflow => "overflow",
            Self::Livelock => "livelock",
            Self::Starvation => "starvation",
            Self::Property(property) => &model.properties[property].name,
        }
    }
}
