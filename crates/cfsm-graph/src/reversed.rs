//! The edges of a graph, backwards.

use crate::{Budget, Buffer, Edge, Graph, Node, Stop};

/// For each node, something about each edge into it.
#[derive(Debug)]
pub struct Reversed<'b, T> {
    starts: Buffer<'b, u32>,
    entries: Buffer<'b, T>,
}

impl<'b, T: Copy + Default> Reversed<'b, T> {
    /// `entry` says what to keep of an edge and its source.
    pub fn new(
        graph: &Graph,
        entry: impl Fn(Node, Edge) -> T,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let mut starts = Buffer::filled(budget, graph.node_count() + 1, 0u32)?;
        for node in graph.nodes() {
            budget.tick(node.index())?;
            (graph.edges(node).iter()).for_each(|edge| starts[edge.target.index()] += 1);
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut entries = Buffer::filled(budget, graph.edge_count(), T::default())?;
        for node in graph.nodes() {
            budget.tick(node.index())?;
            for &edge in graph.edges(node) {
                starts[edge.target.index()] -= 1;
                entries[starts[edge.target.index()] as usize] = entry(node, edge);
            }
        }
        Ok(Self { starts, entries })
    }

    /// What is kept of the edges into a node.
    pub fn entering(&self, node: Node) -> &[T] {
        &self.entries[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}
