//! What an observer sees of a system, whichever kind it is.

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Claim, Graph, Label, Phase, Stop};
use cfsm_logic::compare::{ActionGraph, minimize};
use cfsm_model::Model;
use cfsm_model::hml::TAU;

use crate::engine::Lts;
use crate::trace::Call;
use crate::{Statistics, Subject};

/// What the name of one label takes, in all the tables of a comparison.
const NAME_BYTES: usize = 256;

/// Any [`Subject`], as far as an observer can tell.
pub trait Observable: std::fmt::Debug {
    /// Its name on the command line, and the machines if that is what it is.
    fn identity(&self) -> (String, Option<&Model>);
    /// Searches it. One that has too many states still gives the graph of the nearest.
    fn behaviour<'b>(
        &'b self,
        bound: u32,
        budget: &'b Budget<'b>,
    ) -> (Statistics, Result<Behaviour<'b>, Stop>);
}

impl<S: Subject> Observable for S {
    fn identity(&self) -> (String, Option<&Model>) {
        (self.title(), self.machines())
    }

    fn behaviour<'b>(
        &'b self,
        bound: u32,
        budget: &'b Budget<'b>,
    ) -> (Statistics, Result<Behaviour<'b>, Stop>) {
        let (search, lts) = self.lts(bound, budget);
        let behaviour = lts.and_then(|lts| {
            let mut names = Claim::new(budget);
            names.set(lts.actions().iter().flatten().count() * NAME_BYTES)?;
            let (actions, graph) = (lts.actions(), lts.into_graph());
            let mut calls = vec![None; actions.len()];
            for label in graph
                .nodes()
                .flat_map(|node| graph.edges(node))
                .map(|edge| edge.label.index())
            {
                if let (Some(action), None) = (&actions[label], &calls[label]) {
                    calls[label] = Some(self.name_action(action));
                }
            }
            Ok(Behaviour {
                graph,
                calls,
                bare: self.bare_actions(),
                _names: names,
            })
        });
        (search, behaviour)
    }
}

/// A system's graph, without its states.
#[derive(Debug)]
pub struct Behaviour<'b> {
    /// The graph.
    pub graph: Graph<'b>,
    /// The action of each label, unless it is silent or on no edge.
    pub calls: Vec<Option<Call>>,
    /// The actions that its text has without values, whether or not the search met them.
    bare: BTreeSet<String>,
    _names: Claim<'b>,
}

impl Behaviour<'_> {
    fn calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().flatten()
    }

    /// The names of the actions that occur.
    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.calls().map(|call| call.name.clone()).collect()
    }
}

/// The actions of some systems, numbered so that they mean the same in all.
pub(crate) struct SharedActions {
    /// An action that one system has without values is observed without them in all.
    bare: BTreeSet<String>,
    /// Sorted. The number of each is one more than its position, since the silent action is 0.
    visible: Vec<String>,
}

impl SharedActions {
    pub(crate) fn new(systems: &[Behaviour]) -> Self {
        let calls = || systems.iter().flat_map(Behaviour::calls);
        let mut alphabet = Self {
            bare: systems.iter().flat_map(|it| it.bare.clone()).collect(),
            visible: Vec::new(),
        };
        let visible: BTreeSet<_> = calls().map(|call| alphabet.spell(call)).collect();
        alphabet.visible = visible.into_iter().collect();
        alphabet
    }

    fn spell(&self, call: &Call) -> String {
        match self.bare.contains(&call.name) {
            true => call.name.clone(),
            false => call.to_string(),
        }
    }

    /// The actions of a system whose values are not observed.
    pub(crate) fn blurred<'a>(&self, system: &'a Behaviour) -> impl Iterator<Item = &'a str> {
        let calls = system.calls().filter(|call| !call.values.is_empty());
        (calls.map(|call| call.name.as_str())).filter(|&name| self.bare.contains(name))
    }

    pub(crate) fn observe<'b>(&self, system: Behaviour<'b>) -> ActionGraph<'b> {
        let number = |call: &Call| self.visible.binary_search(&self.spell(call)).ok();
        let numbers = system
            .calls
            .iter()
            .map(|call| call.as_ref().and_then(number));
        ActionGraph {
            actions: numbers
                .map(|it| Label::new(it.map_or(0, |at| at + 1)))
                .collect(),
            graph: system.graph,
        }
    }

    pub(crate) fn name(&self, action: Label) -> String {
        let position = action.index().checked_sub(1);
        position.map_or(TAU, |at| &self.visible[at]).to_owned()
    }
}

/// The smallest graph that is weakly bisimilar to a system's.
#[derive(Debug)]
pub struct Service<'b> {
    /// The graph. Label 0 is the silent action.
    pub graph: Graph<'b>,
    /// The name of each label.
    pub actions: Vec<String>,
    /// Of the system's own graph.
    pub search: Statistics,
}

/// Minimises a system's whole graph.
pub fn service<'b>(
    subject: &'b dyn Observable,
    bound: u32,
    budget: &'b Budget<'b>,
) -> Result<Service<'b>, Stop> {
    let (search, behaviour) = subject.behaviour(bound, budget);
    let behaviour = search.stopped.map_or(behaviour, Err)?;
    let alphabet = SharedActions::new(std::slice::from_ref(&behaviour));
    budget.progress().begin(Phase::Compare);
    let actions = (0..=alphabet.visible.len())
        .map(|it| alphabet.name(Label::new(it)))
        .collect();
    Ok(Service {
        graph: minimize(alphabet.observe(behaviour), budget)?,
        actions,
        search,
    })
}
