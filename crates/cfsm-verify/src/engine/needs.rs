//! Who needs a step in the graph of some machines, for finding those that starve.

use cfsm_explore::StateGraph;
use cfsm_graph::{Label, Node};
use cfsm_logic::Needs;
use cfsm_model::Check;
use cfsm_system::Starved;

/// The parties are the machines, then the channels.
pub(super) struct PartyNeeds<'a> {
    pub(super) states: &'a StateGraph<'a>,
    /// The standstills that other checks report.
    pub(super) causes: &'a [Check],
    /// Whether a machine needs to move on even from a final state, if a transition leaves it.
    pub(super) rests_only_at_ends: bool,
}

impl Needs for PartyNeeds<'_> {
    type Cause = Check;

    fn parties(&self) -> usize {
        Starved::count(self.states.system.model())
    }

    fn causes(&self, node: Node) -> impl Fn(usize) -> Option<Check> {
        let system = &self.states.system;
        let causes = system.consequences(self.states.state(node), self.causes);
        move |party| causes.get(&Starved::nth(system.model(), party)).copied()
    }

    fn is_needy(&self, party: usize, node: Node) -> bool {
        let (system, state) = (&self.states.system, self.states.state(node));
        let party = Starved::nth(system.model(), party);
        system.is_needy(state, party)
            || self.rests_only_at_ends
                && matches!(party, Starved::Machine(id) if system.moves(state, id).next().is_some())
    }

    fn served(&self, label: Label) -> impl Iterator<Item = usize> {
        let (model, step) = (self.states.system.model(), &self.states.steps[label]);
        let read = step
            .received
            .iter()
            .map(|received| Starved::Channel(received.channel));
        read.chain([Starved::Machine(model.transitions[step.transition].machine)])
            .map(|party| party.number(model))
    }
}
