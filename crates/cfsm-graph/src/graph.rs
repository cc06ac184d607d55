//! The state graph, for questions about cycles and about what can still happen.

use std::ops::Range;

use crate::{Budget, Buffer, Stop};

index_vec::define_index_type! {
    /// A state of a [`Graph`]. The initial one is 0.
    pub struct Node = u32;
}

index_vec::define_index_type! {
    /// What a step does. The numbers differ from run to run, so they must not order any output.
    pub struct Label = u32;
}

/// A step to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// What it does.
    pub label: Label,
    /// Where it leads.
    pub target: Node,
}

/// A labelled graph whose nodes are numbered in breadth-first order.
#[derive(Debug)]
pub struct Graph<'b> {
    /// Where each node's edges start, and then their end.
    starts: Buffer<'b, u32>,
    edges: Buffer<'b, Edge>,
    is_open: Buffer<'b, bool>,
}

impl<'b> Graph<'b> {
    /// A graph with no nodes.
    pub fn new(budget: &'b Budget<'b>) -> Result<Self, Stop> {
        Ok(Self {
            starts: Buffer::filled(budget, 1, 0)?,
            edges: Buffer::new(budget),
            is_open: Buffer::new(budget),
        })
    }

    /// Adds the next node.
    pub fn push(&mut self, edges: &[Edge], is_open: bool) -> Result<(), Stop> {
        self.edges.extend(edges.iter().copied())?;
        let end = u32::try_from(self.edges.len()).map_err(|_| Stop::Memory)?;
        self.starts.push(end)?;
        self.is_open.push(is_open)
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.is_open.len()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// All nodes, in order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator + use<> {
        (0..self.node_count() as u32).map(Node::from_raw)
    }

    #[inline]
    fn range(&self, node: Node) -> Range<usize> {
        self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize
    }

    /// The steps from a node.
    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        &self.edges[self.range(node)]
    }

    /// Whether the node has a step that the graph lacks: one that is cut, has a range error or
    /// leads past a limit.
    #[inline]
    pub fn is_open(&self, node: Node) -> bool {
        self.is_open[node.index()]
    }
}
