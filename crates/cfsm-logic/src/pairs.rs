//! The states of a breadth-first search through a graph and, beside it, a formula.

use cfsm_graph::{Budget, Buffer, Edge, Graph, Label, Node, Stop};

const UNSEEN: u32 = u32::MAX;

/// A place in a formula, and a node of the graph.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) place: u32,
    pub(crate) node: Node,
    /// The pair from which it was first entered, and how.
    entry: (Node, Label),
}

/// Pairs, numbered as the nodes of a new graph in the order in which they are found.
pub(crate) struct Pairs<'b> {
    found: Buffer<'b, Pair>,
    /// For each place that occurs, the number of its pair with each node.
    numbers: Vec<Buffer<'b, u32>>,
    nodes: usize,
    budget: &'b Budget<'b>,
}

impl<'b> Pairs<'b> {
    /// Holds just the first pair.
    pub(crate) fn new(
        graph: &Graph,
        (place, node): (u32, Node),
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let mut pairs = Self {
            found: Buffer::new(budget),
            numbers: Vec::new(),
            nodes: graph.node_count(),
            budget,
        };
        pairs.enter(Node::new(0), Label::new(0), (place, node))?;
        Ok(pairs)
    }

    /// The edge that leads from a pair to one that may be new.
    #[inline]
    pub(crate) fn enter(
        &mut self,
        source: Node,
        label: Label,
        (place, node): (u32, Node),
    ) -> Result<Edge, Stop> {
        while self.numbers.len() <= place as usize {
            self.numbers.push(Buffer::new(self.budget));
        }
        let numbers = &mut self.numbers[place as usize];
        numbers.pad(self.nodes, UNSEEN)?;
        let number = &mut numbers[node.index()];
        if *number == UNSEEN {
            if self.found.len() >= UNSEEN as usize - 1 {
                return Err(Stop::Memory);
            }
            *number = self.found.len() as u32;
            let entry = (source, label);
            self.found.push(Pair { place, node, entry })?;
        }
        let target = Node::from_raw(*number);
        Ok(Edge { label, target })
    }

    /// Frees what only [`Pairs::enter`] needs.
    pub(crate) fn close(&mut self) {
        self.numbers.clear();
    }

    /// The pair with a number, if that many have been found.
    #[inline]
    pub(crate) fn get(&self, number: Node) -> Option<Pair> {
        self.found.get(number.index()).copied()
    }

    /// The graph's node in a pair.
    #[inline]
    pub(crate) fn node(&self, number: Node) -> Node {
        self.found[number.index()].node
    }

    /// A shortest path from the first pair.
    pub(crate) fn path_to(&self, mut target: Node) -> Vec<Edge> {
        let mut path = Vec::new();
        while target != 0 {
            let (source, label) = self.found[target.index()].entry;
            path.push(Edge { label, target });
            target = source;
        }
        path.reverse();
        path
    }
}
