//! The sets of nodes in which a system may be after it has matched some actions.

use cfsm_graph::{Budget, Buffer, Edge, Graph, Label, Lists, Node, Stop};

use super::SILENT;
use super::quotient::edges_with;

/// Finds sets of nodes. Under weak rules each is closed under silent steps.
struct Closer<'g, 'b> {
    graph: &'g Graph<'g>,
    is_weak: bool,
    budget: &'b Budget<'b>,
    /// The set that is being made, and whether each node is in it.
    nodes: Buffer<'b, Node>,
    is_in: Buffer<'b, bool>,
    visits: usize,
}

impl<'g, 'b> Closer<'g, 'b> {
    fn new(graph: &'g Graph, is_weak: bool, budget: &'b Budget<'b>) -> Result<Self, Stop> {
        Ok(Self {
            graph,
            is_weak,
            budget,
            nodes: Buffer::new(budget),
            is_in: Buffer::filled(budget, graph.node_count(), false)?,
            visits: 0,
        })
    }

    fn add(&mut self, node: Node) -> Result<(), Stop> {
        self.visits += 1;
        self.budget.tick(self.visits)?;
        match std::mem::replace(&mut self.is_in[node.index()], true) {
            true => Ok(()),
            false => self.nodes.push(node),
        }
    }

    /// The sorted set that has these nodes.
    fn close(&mut self, seeds: impl IntoIterator<Item = Node>) -> Result<&[Node], Stop> {
        self.nodes.truncate(0);
        seeds.into_iter().try_for_each(|seed| self.add(seed))?;
        let mut done = 0;
        while self.is_weak && done < self.nodes.len() {
            for edge in edges_with(self.graph, self.nodes[done], SILENT) {
                self.add(edge.target)?;
            }
            done += 1;
        }
        for node in self.nodes.iter() {
            self.is_in[node.index()] = false;
        }
        self.nodes.sort_unstable();
        Ok(&self.nodes)
    }
}

/// The graph of weak steps. Silent ones may take no step, so each node has a silent loop.
pub(super) fn saturate<'b>(graph: &Graph, budget: &'b Budget<'b>) -> Result<Graph<'b>, Stop> {
    let (mut closer, mut weak) = (Closer::new(graph, true, budget)?, Graph::new(budget)?);
    let (mut visible, mut edges) = (Buffer::<Edge>::new(budget), Buffer::new(budget));
    for node in graph.nodes() {
        let (before, mut is_open) = (closer.close([node])?, false);
        visible.truncate(0);
        edges.truncate(0);
        for &target in before {
            let own = graph.edges(target);
            let silent = edges_with(graph, target, SILENT).len();
            visible.extend(own[silent..].iter().copied())?;
            let label = SILENT;
            edges.push(Edge { label, target })?;
            is_open |= graph.is_open(target);
        }
        visible.sort_unstable_by_key(|edge| edge.label);
        for group in visible.chunk_by(|a, b| a.label == b.label) {
            let after = closer.close(group.iter().map(|edge| edge.target))?;
            edges.extend(after.iter().map(|&target| Edge { target, ..group[0] }))?;
        }
        weak.push(&edges, is_open)?;
    }
    Ok(weak)
}

/// A set of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SetId(pub(super) u32);

/// Sets of nodes and the steps between them, each worked out when it is first asked for.
pub(super) struct Sets<'g, 'b> {
    closer: Closer<'g, 'b>,
    sets: Lists<'b, Node>,
    is_open: Buffer<'b, bool>,
    /// A node, or a set and an action; and the set that each gave.
    questions: Lists<'b, u32>,
    answers: Buffer<'b, SetId>,
}

impl<'g, 'b> Sets<'g, 'b> {
    pub(super) fn new(
        graph: &'g Graph,
        is_weak: bool,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            closer: Closer::new(graph, is_weak, budget)?,
            sets: Lists::new(budget),
            is_open: Buffer::new(budget),
            questions: Lists::new(budget),
            answers: Buffer::new(budget),
        })
    }

    /// Where a system at `node` may be before it has matched anything.
    pub(super) fn start(&mut self, node: Node) -> Result<SetId, Stop> {
        match self.questions.intern(&[node.raw()])? {
            (known, false) => Ok(self.answers[known as usize]),
            _ => self
                .closer
                .close([node])
                .map(drop)
                .and_then(|()| self.keep()),
        }
    }

    /// Where it may be once it has matched one more action.
    pub(super) fn after(&mut self, set: SetId, action: Label) -> Result<SetId, Stop> {
        if self.closer.is_weak && action == SILENT {
            return Ok(set);
        }
        if let (known, false) = self.questions.intern(&[set.0, action.raw()])? {
            return Ok(self.answers[known as usize]);
        }
        let (graph, nodes) = (self.closer.graph, self.sets.get(set.0).iter());
        let edges = nodes.flat_map(|&node| edges_with(graph, node, action));
        self.closer.close(edges.map(|edge| edge.target))?;
        self.keep()
    }

    /// Makes the closer's set the answer to the newest question.
    fn keep(&mut self) -> Result<SetId, Stop> {
        let Closer { graph, nodes, .. } = &self.closer;
        let (set, is_new) = self.sets.intern(nodes)?;
        if is_new {
            (self.is_open).push(nodes.iter().any(|&node| graph.is_open(node)))?;
        }
        self.answers.push(SetId(set))?;
        Ok(SetId(set))
    }

    /// In order.
    pub(super) fn members(&self, set: SetId) -> &[Node] {
        self.sets.get(set.0)
    }

    pub(super) fn contains(&self, set: SetId, node: Node) -> bool {
        self.members(set).binary_search(&node).is_ok()
    }

    /// Whether some member is open.
    pub(super) fn is_open(&self, set: SetId) -> bool {
        self.is_open[set.0 as usize]
    }
}
