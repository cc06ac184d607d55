//! A counterexample as it is stored.
//!
//! A trace holds names and values, never ids or positions in a list, so it means the same beside
//! an edited or reordered model. Its shape is a promise to files that people keep: a field may be
//! added, but any other change needs a new [`Trace::FORMAT`].

use std::collections::BTreeMap;

use cfsm_model::{Fairness, Logic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NamedDefect, NamedStep, StoredTime};

/// A counterexample with all that is needed to run it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Trace {
    /// The version of this shape. Its key also tells a trace from any other JSON.
    #[serde(rename = "cfsm_trace")]
    pub format: u32,
    /// The name of the check that it violates.
    pub check: String,
    /// What is wrong after the last step.
    pub defect: NamedDefect,
    /// What the model was checked with.
    pub settings: Settings,
    /// For a run that ends in a loop, the number of steps before the loop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loop_start: Option<usize>,
    /// The steps from the initial state.
    pub steps: Vec<NamedStep>,
    /// With clocks, the time from the last step to the defect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait: Option<StoredTime>,
    /// The model as it was then.
    pub model: StoredModel,
}

/// What decides a model's runs, apart from its text.
#[derive(Clone, Debug, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// The bound of the search.
    pub bound: u32,
    /// Only the overridden parameters, so that an edit to another one takes effect.
    pub parameters: BTreeMap<String, String>,
    /// What replaced every channel's faults, as `--faults` spells it.
    pub faults: Option<String>,
    /// The value that each free parameter has in this run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub free: BTreeMap<String, StoredTime>,
    /// The formula of `--hml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hml: Option<String>,
    /// The formula of `--ltl`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ltl: Option<String>,
    /// Those of a repeated `--hml`, after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_hml: Vec<String>,
    /// Those of a repeated `--ltl`, after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_ltl: Vec<String>,
    /// What `--fairness` said, unless that is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fairness: Option<String>,
}

impl Settings {
    /// Settings that say nothing but a bound, and these formulas and fairness.
    pub(crate) fn new(bound: u32, logic: &Logic) -> Self {
        Self {
            bound,
            hml: logic.hml.first().cloned(),
            ltl: logic.ltl.first().cloned(),
            more_hml: logic.hml.iter().skip(1).cloned().collect(),
            more_ltl: logic.ltl.iter().skip(1).cloned().collect(),
            fairness: (logic.fairness != Fairness::default())
                .then(|| logic.fairness.name().to_owned()),
            ..Self::default()
        }
    }
}

/// A model's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StoredModel {
    /// Its path as the user gave it.
    pub name: String,
    /// Its path from the folder that a check saved the trace in. It tells models of one name apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// Its format, as `--input-format` spells it. Without one, the name's extension says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// Of a CCS file, the process that was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// Its whole text.
    pub text: String,
}

impl Trace {
    /// The version that this library writes.
    pub const FORMAT: u32 = 1;

    /// Whether the trace ends in a defect, and is not just a run that someone saved.
    pub fn has_defect(&self) -> bool {
        self.defect != NamedDefect::None
    }
}
