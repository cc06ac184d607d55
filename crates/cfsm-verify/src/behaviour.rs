//! What an observer sees of a system, whichever kind it is.

use std::collections::BTreeSet;

use cfsm_ccs::{Process, Space};
use cfsm_explore::{Goal, StateGraph, explore};
use cfsm_graph::{Budget, Graph, Label, Limits, Phase, Progress, Stop};
use cfsm_logic::compare::{Observed, minimize};
use cfsm_model::hml::TAU;
use cfsm_model::{Model, Source};
use cfsm_system::System;

use crate::trace::{Call, NamedStep};
use crate::{Doubt, VerifyError};

/// A system that has a labelled graph.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// Machines without clocks.
    #[non_exhaustive]
    Machines {
        /// The machines.
        model: &'a Model,
        /// The bound of their search.
        bound: u32,
    },
    /// A CCS process.
    Process(&'a Process),
}

impl<'a> Subject<'a> {
    /// Machines, unless they have clocks. `purpose` is what the error says cannot be done then.
    pub fn machines(model: &'a Model, bound: u32, purpose: &str) -> Result<Self, VerifyError> {
        match model.is_timed() {
            true => Err(VerifyError::NotWithClocks(purpose.to_owned())),
            false => Ok(Self::Machines { model, bound }),
        }
    }

    /// Its name on the command line.
    pub fn title(self) -> String {
        match self {
            Self::Machines { model, .. } => model.source.name().to_owned(),
            Self::Process(process) => process.title(),
        }
    }

    /// Its text.
    pub fn source(self) -> &'a Source {
        match self {
            Self::Machines { model, .. } => &model.source,
            Self::Process(process) => &process.source,
        }
    }
}

/// How much of a system was searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The states found.
    pub states: u64,
    /// The steps from those that were examined.
    pub transitions: u64,
    /// The distance to the farthest state found.
    pub depth: u64,
    /// Why some steps are missing, if they are.
    pub gap: Option<Doubt>,
    /// Why the search ended early, if it did.
    pub stopped: Option<Stop>,
    /// Whether a process outgrew every state that its file writes out.
    pub has_grown: bool,
}

impl Extent {
    pub(crate) fn of(space: &Space) -> Self {
        Self {
            states: space.state_count() as u64,
            transitions: space.graph.edge_count() as u64,
            depth: space.depth,
            gap: space.stopped.map(|_| Doubt::Stopped),
            stopped: space.stopped,
            has_grown: space.has_grown,
        }
    }
}

/// A system's graph, without its states.
pub(crate) struct Behaviour<'b> {
    graph: Graph<'b>,
    /// The action of each label, unless it is silent or on no edge.
    calls: Vec<Option<Call>>,
    /// The actions that its text has without values, whether or not the search met them.
    bare: BTreeSet<String>,
}

impl<'b> Behaviour<'b> {
    /// Searches a system. One that has too many states still gives the graph of the nearest.
    pub(crate) fn search(
        subject: Subject,
        extent: &mut Extent,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let (graph, calls): (_, Vec<_>) = match subject {
            Subject::Machines { model, bound } => {
                let mut system = System::new(model, bound, &[]);
                let goal = Goal {
                    keeps_states: true,
                    ..Goal::default()
                };
                let found = explore(&mut system, &goal, budget);
                *extent = Extent {
                    states: found.states,
                    transitions: found.transitions,
                    depth: found.depth,
                    gap: crate::verify::gap(&found),
                    stopped: found.stopped,
                    has_grown: false,
                };
                (found.stopped.filter(|&it| it != Stop::States)).map_or(Ok(()), Err)?;
                let states = StateGraph::new(&system, found.kept, budget)?;
                let calls = states
                    .steps
                    .iter()
                    .map(|it| NamedStep::new(model, it).action);
                (states.graph, calls.collect())
            }
            Subject::Process(process) => {
                let space = Space::new(process, false, budget)?;
                *extent = Extent::of(&space);
                space.sound_graph()?;
                let calls = process.actions().map(|it| crate::ccs::call(process, it));
                (space.graph, calls.collect())
            }
        };
        let mut occurring = vec![None; calls.len()];
        for edge in graph.nodes().flat_map(|node| graph.edges(node)) {
            let label = edge.label.index();
            if occurring[label].is_none() {
                occurring[label].clone_from(&calls[label]);
            }
        }
        let calls = occurring;
        let bare = match subject {
            Subject::Machines { model, .. } => {
                let written = model.transitions.iter().filter_map(|it| it.action.as_ref());
                let bare: BTreeSet<_> = written
                    .filter(|call| call.values.is_empty())
                    .map(|call| call.action)
                    .collect();
                bare.into_iter()
                    .map(|action| model.actions[action].name.clone())
                    .collect()
            }
            Subject::Process(process) => process
                .actions()
                .map(|it| process.action_text(it))
                .collect(),
        };
        Ok(Self { graph, calls, bare })
    }

    fn calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().flatten()
    }

    /// The names of the actions that occur.
    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.calls().map(|call| call.name.clone()).collect()
    }
}

/// The actions of some systems, numbered so that they mean the same in all.
pub(crate) struct Alphabet {
    /// An action that one system has without values is observed without them in all.
    bare: BTreeSet<String>,
    /// Sorted. The number of each is one more than its position, since the silent action is 0.
    visible: Vec<String>,
}

impl Alphabet {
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

    pub(crate) fn observe<'b>(&self, system: Behaviour<'b>) -> Observed<'b> {
        let number = |call: &Call| self.visible.binary_search(&self.spell(call)).ok();
        let numbers = system
            .calls
            .iter()
            .map(|call| call.as_ref().and_then(number));
        Observed {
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
    pub extent: Extent,
}

/// Minimises a system's whole graph, and shows the result to `look`.
pub fn with_service<R>(
    subject: Subject,
    limits: &Limits,
    progress: &Progress,
    look: impl FnOnce(&Service) -> R,
) -> Result<R, Stop> {
    let (budget, mut extent) = (Budget::new(limits, progress), Extent::default());
    let behaviour = Behaviour::search(subject, &mut extent, &budget)?;
    extent.stopped.map_or(Ok(()), Err)?;
    let alphabet = Alphabet::new(std::slice::from_ref(&behaviour));
    progress.begin(Phase::Compare);
    let actions = (0..=alphabet.visible.len()).map(|it| alphabet.name(Label::new(it)));
    Ok(look(&Service {
        graph: minimize(alphabet.observe(behaviour), &budget)?,
        actions: actions.collect(),
        extent,
    }))
}
