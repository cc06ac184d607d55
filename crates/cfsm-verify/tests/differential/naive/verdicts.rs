//! The answer to each check, read off the whole graph.

use std::collections::{BTreeSet, HashSet, VecDeque};

use cfsm_model::{Expr, MachineId, Monitor, PropertyKind, StateId};
use cfsm_system::Starved;
use cfsm_verify::{Check, NeverEntered};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::graph::{Edge, Graph, Node};
use super::steps::World;

/// The name of a verdict, and the length of the shortest run that shows it, if one does.
/// For a livelock that is the length of the stem.
pub(crate) type Answer = (&'static str, Option<usize>);

impl Graph<'_> {
    pub(crate) fn answer(&self, check: Check) -> Answer {
        match check {
            Check::Deadlock => self.never(self.nearest(|node| node.has_deadlock)),
            Check::UnspecifiedReception => self.never(self.nearest(|node| node.has_unreceived)),
            Check::Range => self.never(self.nearest(|node| node.has_range_error)),
            Check::Overflow => self.never(self.nearest(|node| !node.cuts.is_empty())),
            Check::Livelock => self.never(self.nearest_silent_cycle()),
            Check::Timelock => unreachable!("these models have no clocks"),
            Check::Starvation => self.starvation(),
            Check::NonExecutable => match self.never_entered() {
                missing if missing.is_empty() => ("proved", None),
                missing if missing.iter().any(|it| it.is_disconnected) => ("violated", None),
                _ => self.not_found(),
            },
            Check::Property(id) => match &self.semantics.model.properties[id].kind {
                PropertyKind::Invariant(claim) => self.never(self.nearest_with(claim, false)),
                PropertyKind::Reachable(goal) => match self.nearest_with(goal, true) {
                    None => self.not_found(),
                    length => ("proved", length),
                },
                PropertyKind::Order(monitor) => self.never(self.shortest_disorder(monitor)),
                _ => unreachable!("temporal properties have a naive checker of their own"),
            },
        }
    }

    pub(crate) fn has_standstill(&self) -> bool {
        self.nodes
            .iter()
            .any(|node| node.has_deadlock || node.has_unreceived)
    }

    fn nearest(&self, test: impl Fn(&Node) -> bool) -> Option<usize> {
        self.nodes
            .iter()
            .find(|node| test(node))
            .map(|node| node.depth)
    }

    fn nearest_with(&self, expression: &Expr, value: bool) -> Option<usize> {
        self.nearest(|node| expression.holds(&World::of(&node.state)) == Ok(value))
    }

    /// The answer for something that must not happen, given how soon it does.
    fn never(&self, length: Option<usize>) -> Answer {
        match length {
            Some(_) => ("violated", length),
            None if self.nodes.iter().any(|node| node.has_range_error) => ("unknown", None),
            None if self.nodes.iter().any(Node::is_open) => ("bounded", None),
            None => ("proved", None),
        }
    }

    /// The answer for something that has to happen, and does not in the graph.
    fn not_found(&self) -> Answer {
        let is_open = self.nodes.iter().any(Node::is_open);
        (if is_open { "unknown" } else { "violated" }, None)
    }

    pub(crate) fn never_entered(&self) -> Vec<NeverEntered> {
        let machines = &self.semantics.model.machines;
        let ids: Vec<_> = machines.indices().collect();
        let is_entered = |machine: MachineId, state: StateId| {
            self.nodes
                .iter()
                .any(|node| node.state.states[machine] == state)
        };
        let is_connected = |machine: MachineId, state: StateId| {
            let start = machines[machine].initial;
            self.semantics
                .connected(machine, start, |_| true)
                .contains(&state)
        };
        let mut missing = Vec::new();
        for family in ids.chunk_by(|&a, &b| machines[a].family == machines[b].family) {
            let machine = family[0];
            for state in machines[machine].states.indices() {
                if !family.iter().any(|&it| is_entered(it, state)) {
                    let is_disconnected = !family.iter().any(|&it| is_connected(it, state));
                    missing.push(NeverEntered {
                        machine,
                        state,
                        is_disconnected,
                    });
                }
            }
        }
        missing
    }

    fn shortest_disorder(&self, monitor: &Monitor) -> Option<usize> {
        let mut seen = HashSet::from([(0, Monitor::START)]);
        let mut queue = VecDeque::from([(0, Monitor::START, 0)]);
        while let Some((at, progress, length)) = queue.pop_front() {
            if progress == Monitor::BROKEN {
                return Some(length);
            }
            for edge in &self.nodes[at].edges {
                let action = edge.action.as_ref();
                let next =
                    action.map_or(progress, |it| monitor.next(progress, it.action, &it.values));
                if seen.insert((edge.target, next)) {
                    queue.push_back((edge.target, next, length + 1));
                }
            }
        }
        None
    }

    fn nearest_silent_cycle(&self) -> Option<usize> {
        let mut silent = Vec::new();
        for (source, node) in self.nodes.iter().enumerate() {
            let edges = node.edges.iter().filter(|edge| edge.action.is_none());
            silent.extend(edges.map(|edge| (source as u32, edge.target as u32)));
        }
        let silent = DiGraph::<(), ()>::from_edges(silent);
        let components = kosaraju_scc(&silent).into_iter();
        let cyclic = components.filter(|it| it.len() > 1 || silent.contains_edge(it[0], it[0]));
        cyclic
            .flatten()
            .map(|at| self.nodes[at.index()].depth)
            .min()
    }

    /// Whether an action can follow the node. `None` when only a step outside the graph could.
    pub(crate) fn can_act(&self, at: usize) -> Option<bool> {
        let acts = |node: &Node| node.edges.iter().any(|edge| edge.action.is_some());
        if self.reaching(acts).contains(&at) {
            return Some(true);
        }
        self.is_closed(at).then_some(false)
    }

    /// Whether the graph shows all that can follow the node.
    pub(crate) fn is_closed(&self, at: usize) -> bool {
        !self.reaching(Node::is_open).contains(&at)
    }

    /// The nodes in which the victim needs a step that the graph never offers again.
    pub(crate) fn starving(&self, victim: Starved) -> BTreeSet<usize> {
        let serves = |edge: &Edge| match victim {
            Starved::Machine(machine) => edge.machine == machine,
            Starved::Channel(channel) => edge.read == Some(channel),
        };
        let is_in_need = |node: &Node| match victim {
            Starved::Machine(machine) => !self.semantics.is_final(machine, &node.state),
            Starved::Channel(channel) => !node.state.queues[channel].is_empty(),
        };
        let in_need: BTreeSet<_> = (0..self.nodes.len())
            .filter(|&at| is_in_need(&self.nodes[at]))
            .collect();
        if in_need.is_empty() {
            return in_need;
        }
        &in_need - &self.reaching(|node| node.edges.iter().any(serves))
    }

    fn starvation(&self) -> Answer {
        let model = self.semantics.model;
        let machines = model.machines.indices().map(Starved::Machine);
        let victims = machines.chain(model.channels.indices().map(Starved::Channel));
        let starving: BTreeSet<_> = victims.flat_map(|victim| self.starving(victim)).collect();
        let certain = &starving - &self.reaching(Node::is_open);
        if certain.is_empty() && !starving.is_empty() {
            return ("unknown", None);
        }
        self.never(certain.first().map(|&at| self.nodes[at].depth))
    }
}
