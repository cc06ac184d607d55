//! Whether a trace still breaks its `hml` or `ltl` property.

use cfsm_graph::Budget;
use cfsm_model::PropertyKind;
use cfsm_system::{Defect, Run};

use super::{Ending, NamedDefect, Trace};
use crate::Walk;
use crate::temporal::{breach, is_still_false};

impl Trace {
    /// Without a budget, it takes the trace's word for what only a search could confirm.
    pub(super) fn temporal_ending(
        &self,
        name: &str,
        walk: &mut Walk,
        run: &Run,
        budget: Option<&Budget>,
    ) -> Ending {
        let (model, bound, stem) = (walk.model(), walk.bound(), self.loop_start);
        let Some(property) = model.properties.position(|it| it.name == name) else {
            return Ending::Clear;
        };
        match (&model.properties[property].kind, &self.defect) {
            (PropertyKind::Ltl(formula), NamedDefect::Ltl { .. }) => {
                match breach(model, bound, formula, &run.steps, stem) {
                    Some(sequel) => Ending::Reproduced(Defect::Ltl { property, sequel }),
                    None => Ending::Clear,
                }
            }
            (PropertyKind::Hml { formula, symbols }, NamedDefect::Hml { false_at_end, .. }) => {
                let rest = false_at_end.as_ref().and_then(|text| {
                    let mut terms = formula.terms().indices();
                    terms.find(|&term| formula.show(term).to_string() == *text)
                });
                let is_false = match budget {
                    _ if stem.is_some() && self.closed_loop(walk, run).is_none() => Some(false),
                    None => Some(true),
                    Some(budget) => {
                        is_still_false(model, bound, (formula, symbols), &run.steps, rest, budget)
                    }
                };
                match is_false {
                    Some(true) => Ending::Reproduced(Defect::Hml {
                        property,
                        stem,
                        rest,
                    }),
                    Some(false) => Ending::Clear,
                    None => Ending::Undecided,
                }
            }
            _ => Ending::Clear,
        }
    }
}
