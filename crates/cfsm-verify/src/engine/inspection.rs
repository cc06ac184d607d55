//! What the machines' own graphs rule out, whatever the channels do.

use cfsm_model::{Check, Model, Transition};
use cfsm_system::Step;
use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

use super::{Engine, Findings, Turn, TurnStatus};
use crate::{Method, VerifyError};

/// It holds the checks that it has proved.
pub(crate) struct Inspection<'m>(pub(crate) &'m Model, pub(crate) Vec<Check>);

impl Engine<Step> for Inspection<'_> {
    fn supports(&self, check: Check) -> bool {
        excludes(self.0, check)
    }

    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        self.1 = turn.checks.to_vec();
        Ok((TurnStatus::FINISHED, 0))
    }

    fn findings(&self) -> Findings {
        Findings::proof(&self.1, Method::Inspection)
    }
}

/// Whether the model's text alone shows that the check holds.
fn excludes(model: &Model, check: Check) -> bool {
    match check {
        Check::Range => {
            let stores = |it: &Transition| {
                !it.assignments.is_empty() || it.sends.iter().any(|send| !send.values.is_empty())
            };
            let claims = model
                .properties
                .iter()
                .flat_map(|property| property.kind.watched());
            let mut expressions = model
                .transitions
                .iter()
                .flat_map(Transition::expressions)
                .chain(claims);
            !model.transitions.iter().any(stores) && expressions.all(|expr| expr.is_total())
        }
        // A cycle of the model takes some machine round a cycle of its own.
        Check::Livelock => {
            let silent = model.transitions.iter().filter(|it| it.action.is_none());
            let edges = silent.map(|it| ((it.machine, it.from), (it.machine, it.to)));
            toposort(&DiGraphMap::<_, ()>::from_edges(edges), None).is_ok()
        }
        _ => false,
    }
}
