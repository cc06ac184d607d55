//! Each defect, told in the protocol's own terms.

mod deadlock;
mod endless;
mod property;
mod range;
mod reception;
mod temporal;
mod wants;

use cfsm_model::Model;
use cfsm_verify::{Counterexample, Defect};

use crate::snippet::Mark;

pub(crate) use endless::{escape_phrase, repeats};
pub(crate) use temporal::{falsehood, formula_title, hml_reason, property_marks, property_title};

/// What there is to say of one defect. Users' names in it are already visible.
#[derive(Default)]
pub(crate) struct Story {
    /// One line that tells it from the other defects of its check.
    pub(crate) headline: String,
    /// The places in the model, the most telling first.
    pub(crate) marks: Vec<Mark>,
    /// Sentences to read after the run.
    pub(crate) details: Vec<String>,
    /// A way out, where one is likely.
    pub(crate) help: Option<String>,
}

impl Story {
    pub(crate) fn of(model: &Model, found: &Counterexample) -> Self {
        let run = &found.run;
        match found.defect {
            Defect::Deadlock { ref stuck } => deadlock::tell(model, run, stuck),
            Defect::UnspecifiedReception {
                channel,
                ref letter,
                refusal,
            } => reception::tell(model, run, channel, letter, refusal),
            Defect::Overflow {
                transition,
                channel,
            } => endless::overflow(model, run, transition, channel),
            Defect::Livelock { stem, can_escape } => {
                endless::livelock(model, run, stem, can_escape)
            }
            Defect::Timelock {
                ref horizon,
                ref deadlines,
            } => crate::time::timelock(model, &run.end, horizon.as_ref(), deadlines),
            Defect::Starvation {
                starved,
                ref masked_timers,
                ref busy,
            } => endless::masking(
                model,
                endless::starvation(model, run, starved),
                masked_timers,
                busy,
            ),
            Defect::Hml {
                property,
                stem,
                rest,
            } => temporal::hml(model, run, property, stem, rest),
            Defect::Ltl { property, sequel } => temporal::ltl(model, run, property, sequel),
            Defect::Range { transition, error } => range::in_step(model, transition, error),
            Defect::PropertyRange { property, error } => range::in_property(model, property, error),
            Defect::Invariant { property } => property::invariant(model, run, property),
            Defect::Order { property, before } => property::order(model, run, property, before),
        }
    }
}
