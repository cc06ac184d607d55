//! Why a model that loaded could not be checked.

/// Why a model that loaded could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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
    /// The file names its one default check.
    #[error("the file has `bad_states`; `--check all` runs it")]
    HasSoleCheck,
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
