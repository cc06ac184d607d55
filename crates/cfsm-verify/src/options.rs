//! What to check, and how far.

use std::num::NonZeroU32;

use cfsm_graph::Limits;
use cfsm_model::{Logic, closest};

use crate::VerifyError;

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

impl Selection {
    /// Refuses a name that is none of the `known` checks.
    pub(crate) fn vet(&self, known: &[&str]) -> Result<(), VerifyError> {
        let mut given = (self.only.iter().filter(|name| *name != "all")).chain(&self.skip);
        given
            .find(|name| !known.contains(&name.as_str()))
            .map_or(Ok(()), |name| {
                Err(VerifyError::UnknownCheck {
                    name: name.clone(),
                    closest: closest(name, known.iter().copied()).map(String::from),
                    known: known.iter().copied().map(String::from).collect(),
                })
            })
    }

    /// Whether a check is asked for by its name, or by `all`.
    pub(crate) fn names(&self, name: &str) -> bool {
        self.only
            .iter()
            .any(|given| given == name || given == "all")
    }

    /// Whether a check is to run. A formula from outside the model is, whatever else is chosen.
    pub(crate) fn wants(&self, name: &str, is_default: bool, logic: &Logic) -> bool {
        let is_chosen =
            self.names(name) || self.only.is_empty() && is_default || logic.formula(name).is_some();
        is_chosen && !self.skip.iter().any(|given| given == name)
    }
}
