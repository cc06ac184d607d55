//! The whole state graph, found breadth first and kept with all its edges.

use std::collections::{BTreeSet, HashMap};

use cfsm_model::{ChannelId, MachineId, TransitionId};
use cfsm_system::Observed;
use cfsm_verify::{ChannelUse, Snapshot};

use super::Semantics;

pub(crate) struct Graph<'a> {
    pub(crate) semantics: Semantics<'a>,
    /// In order of depth. An edge's target is an index into this.
    pub(crate) nodes: Vec<Node>,
}

pub(crate) struct Node {
    pub(crate) state: Snapshot,
    pub(crate) depth: usize,
    pub(super) edges: Vec<Edge>,
    pub(super) able: Vec<TransitionId>,
    pub(super) cuts: Vec<ChannelId>,
    pub(super) has_range_error: bool,
    pub(super) has_deadlock: bool,
    pub(super) has_unreceived: bool,
}

pub(super) struct Edge {
    pub(super) machine: MachineId,
    pub(super) read: Option<ChannelId>,
    pub(super) action: Option<Observed>,
    pub(super) target: usize,
}

impl Node {
    /// Whether the model can do more here than the graph shows.
    pub(super) fn is_open(&self) -> bool {
        self.has_range_error || !self.cuts.is_empty()
    }
}

/// The starts, and all that `next` leads to from them.
pub(super) fn closure<T: Copy + Ord>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> BTreeSet<T> {
    let (mut seen, mut todo) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(item) = todo.pop() {
        if seen.insert(item) {
            todo.extend(next(item));
        }
    }
    seen
}

impl<'a> Semantics<'a> {
    /// The graph at the highest of a few higher bounds that can be searched.
    pub(crate) fn wider(self) -> Option<Graph<'a>> {
        let mut bounds = [4, 2, 1].into_iter().map(|more| self.bound + more);
        bounds.find_map(|bound| Graph::explore(Self { bound, ..self }, 4000))
    }
}

impl<'a> Graph<'a> {
    /// `None` when there are more than `limit` states.
    pub(crate) fn explore(semantics: Semantics<'a>, limit: usize) -> Option<Self> {
        let mut found = vec![(semantics.initial(), 0)];
        let mut numbers = HashMap::from([(semantics.initial(), 0)]);
        let mut nodes = Vec::new();
        while let Some((state, depth)) = found.get(nodes.len()).cloned() {
            let moves = semantics.moves(&state);
            let diagnosis = semantics.diagnose(&state, &moves);
            let able = moves.able().collect();
            let edges = moves.steps.into_iter().map(|(step, target)| Edge {
                machine: semantics.model.transitions[step.transition].machine,
                read: step.received.map(|received| received.channel),
                action: step.action,
                target: *numbers.entry(target).or_insert_with_key(|target| {
                    found.push((target.clone(), depth + 1));
                    found.len() - 1
                }),
            });
            nodes.push(Node {
                state,
                depth,
                edges: edges.collect(),
                able,
                cuts: moves.cuts.iter().map(|&(_, channel)| channel).collect(),
                has_range_error: !moves.errors.is_empty(),
                has_deadlock: !diagnosis.deadlocked.is_empty(),
                has_unreceived: !diagnosis.unreceived.is_empty(),
            });
            if found.len() > limit {
                return None;
            }
        }
        Some(Self { semantics, nodes })
    }

    /// The states, the transitions and the depth.
    pub(crate) fn counts(&self) -> [u64; 3] {
        let transitions = self.nodes.iter().map(|node| node.edges.len()).sum();
        let depth = self.nodes[self.nodes.len() - 1].depth;
        [self.nodes.len(), transitions, depth].map(|count| count as u64)
    }

    pub(crate) fn channel_uses(&self) -> Vec<ChannelUse> {
        let use_of = |channel: ChannelId| {
            let lengths = self
                .nodes
                .iter()
                .map(|node| node.state.queues[channel].len());
            ChannelUse {
                peak: lengths.max().unwrap() as u32,
                is_cut: self.nodes.iter().any(|node| node.cuts.contains(&channel)),
            }
        };
        self.semantics
            .model
            .channels
            .indices()
            .map(use_of)
            .collect()
    }

    /// The first copy of each written transition of which no copy can ever fire.
    pub(crate) fn never_fired(&self) -> Vec<TransitionId> {
        let transitions = &self.semantics.model.transitions;
        let able = self.nodes.iter().flat_map(|node| &node.able);
        let mut seen: BTreeSet<_> = able.map(|&id| transitions[id].span).collect();
        let copies = transitions.indices();
        let mut firsts: Vec<_> = copies
            .filter(|&id| seen.insert(transitions[id].span))
            .collect();
        firsts.sort_by_key(|&id| transitions[id].span);
        firsts
    }

    /// The nodes from which one that satisfies `goal` can be reached.
    pub(super) fn reaching(&self, goal: impl Fn(&Node) -> bool) -> BTreeSet<usize> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (source, node) in self.nodes.iter().enumerate() {
            node.edges
                .iter()
                .for_each(|edge| sources[edge.target].push(source));
        }
        let goals = (0..self.nodes.len()).filter(|&at| goal(&self.nodes[at]));
        closure(goals, |at| sources[at].clone())
    }

    pub(crate) fn number_of(&self, state: &Snapshot) -> usize {
        self.nodes
            .iter()
            .position(|node| node.state == *state)
            .unwrap()
    }
}
