//! Starvation, in the reduced search.
//!
//! Starvation lasts, so if it can happen it shows where the last stage of some chain ends. The
//! cycles in which the earlier stages ended can still be run from there, and nothing else can. So
//! exactly those parties are served that some cycle of the chain serves.

use cfsm_graph::Label;
use cfsm_model::Model;
use cfsm_system::{Starved, System};

use crate::expand::served_by;

/// What the cycles of a chain of stages do again and again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Served {
    /// By [`Starved::number`].
    parties: Vec<bool>,
    /// Whether they pass a step that is cut or fails, behind which anyone may be served.
    pub(super) is_open: bool,
}

impl Served {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            parties: vec![false; Starved::count(model)],
            is_open: false,
        }
    }

    pub(super) fn add(&mut self, model: &Model, label: Label) {
        served_by(label).for_each(|party| self.parties[party.number(model)] = true);
    }

    /// The parties that need a step in a state, and that the cycles never serve.
    pub(super) fn neglected(
        &self,
        system: &System,
        state: &[u64],
    ) -> impl Iterator<Item = Starved> {
        let unserved = (0..self.parties.len()).filter(|&number| !self.parties[number]);
        unserved
            .map(|number| Starved::nth(system.model(), number))
            .filter(|&party| system.is_needy(state, party))
    }
}
