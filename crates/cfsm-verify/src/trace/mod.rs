//! A counterexample as it is stored.
//!
//! A trace holds names and values, never ids or positions in a list, so it means the same beside
//! an edited or reordered model. Its shape is a promise to files that people keep: a field may be
//! added, but any other change needs a new [`Trace::FORMAT`].

mod defect;
mod follow;
mod missing;
mod read;
mod step;
mod temporal;

use std::collections::BTreeMap;

use cfsm_model::{Fairness, Logic, Model};
use cfsm_system::{Defect, Run, Sequel};
use serde::{Deserialize, Serialize};

use crate::{Check, Counterexample, Outcome};

pub use defect::{NamedDefect, NamedRangeError, NamedStuck};
pub use follow::{Ending, Followed};
pub use missing::Missing;
pub use read::TraceError;
pub use step::{
    Call, NamedChange, NamedMessage, NamedReceive, NamedSend, NamedStep, StoredTime, Value,
};

/// A counterexample with all that is needed to run it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Default, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// Names everything in a counterexample to `check`, which a search up to `bound` found.
    pub fn new(model: &Model, bound: u32, check: Check, found: &Counterexample) -> Self {
        Self {
            check: check.name(model).to_owned(),
            defect: NamedDefect::new(model, found),
            loop_start: found.loop_start(),
            ..Self::of_run(model, bound, &found.run)
        }
    }

    /// The traces of an outcome, in a report with the bound `usual`: its counterexamples, or the run
    /// that shows why an `hml` formula holds.
    pub fn all(model: &Model, usual: u32, outcome: &Outcome) -> impl Iterator<Item = Self> {
        let (bound, check) = (outcome.bound(usual), outcome.check);
        let witness = outcome
            .witness
            .iter()
            .filter(move |_| check.needs_graph(model));
        let witness = witness.map(move |run| Self {
            loop_start: outcome.witness_loop,
            ..Self::of_run(model, bound, run)
        });
        let found = outcome.counterexamples.iter();
        found
            .map(move |it| Self::new(model, bound, check, it))
            .chain(witness)
    }

    /// Whether the trace ends in a defect, and is not just a run that someone saved.
    pub fn has_defect(&self) -> bool {
        self.defect != NamedDefect::None
    }

    /// Names everything in a run that has no defect.
    pub fn of_run(model: &Model, bound: u32, run: &Run) -> Self {
        Self {
            format: Self::FORMAT,
            check: "none".to_owned(),
            defect: NamedDefect::None,
            settings: Settings {
                parameters: model.overrides.parameters.iter().cloned().collect(),
                faults: model.overrides.faults.map(|faults| faults.to_string()),
                free: model
                    .free
                    .iter()
                    .cloned()
                    .zip(run.parameters().iter().cloned().map(StoredTime))
                    .collect(),
                ..Settings::new(bound, &model.overrides.logic)
            },
            loop_start: None,
            steps: NamedStep::all(model, run),
            wait: run.wait().map(StoredTime),
            model: StoredModel {
                name: model.source.name().to_owned(),
                format: Some(model.source.format().to_string()),
                origin: None,
                process: None,
                text: model.source.text().to_owned(),
            },
        }
    }
}

impl Check {
    /// The check that a defect violates.
    pub fn violated_by(defect: &Defect) -> Self {
        match *defect {
            Defect::Deadlock { .. } => Self::Deadlock,
            Defect::UnspecifiedReception { .. } => Self::UnspecifiedReception,
            Defect::Timelock { .. } => Self::Timelock,
            Defect::Overflow { .. } => Self::Overflow,
            Defect::Range { .. } | Defect::PropertyRange { .. } => Self::Range,
            Defect::Invariant { property }
            | Defect::Order { property, .. }
            | Defect::Hml { property, .. }
            | Defect::Ltl { property, .. } => Self::Property(property),
            Defect::Livelock { .. } => Self::Livelock,
            Defect::Starvation { .. } => Self::Starvation,
        }
    }
}

impl Counterexample {
    /// The check that its defect violates.
    pub fn check(&self) -> Check {
        Check::violated_by(&self.defect)
    }

    /// For a run that ends in a loop, the number of steps before the loop.
    pub fn loop_start(&self) -> Option<usize> {
        match self.defect {
            Defect::Livelock { stem, .. }
            | Defect::Ltl {
                sequel: Sequel::Loop(stem),
                ..
            } => Some(stem),
            Defect::Hml { stem, .. } => stem,
            _ => None,
        }
    }
}
