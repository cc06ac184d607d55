//! Verdicts and stops as JSON spells them.

use cfsm_verify::{Doubt, Stop, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

/// The version of the JSON reports. Scripts rely on their keys, so within it those only grow.
pub(super) const FORMAT: u32 = 1;

/// The answer to a check or a comparison.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct VerdictEntry {
    pub(crate) verdict: Verdict,
    /// The verdict in a few words, for people.
    pub(crate) summary: String,
    /// Why it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// If it is unknown, what to try.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) help: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Reason {
    Bound,
    RangeError,
    Stopped,
    Undecided,
}

impl VerdictEntry {
    /// `remedy` is asked only if the verdict is unknown.
    pub(super) fn new(
        verdict: Verdict,
        summary: String,
        remedy: impl FnOnce(Doubt) -> String,
    ) -> Self {
        let doubt = verdict.doubt();
        let reason = doubt.map(|doubt| match doubt {
            Doubt::Bound => Reason::Bound,
            Doubt::RangeError => Reason::RangeError,
            Doubt::Stopped => Reason::Stopped,
            Doubt::BeyondBound | Doubt::Undecided | Doubt::OtherValues => Reason::Undecided,
        });
        Self {
            verdict,
            summary,
            reason,
            help: doubt.map(remedy),
        }
    }
}

/// How the work ended.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Completion {
    /// Whether it ran to its end.
    complete: bool,
    /// If not, why.
    pub(super) stopped: Option<Stop>,
}

impl From<Option<Stop>> for Completion {
    fn from(stopped: Option<Stop>) -> Self {
        Self {
            complete: stopped.is_none(),
            stopped,
        }
    }
}
