//! Shortest paths.

use crate::{Budget, Buffer, Edge, Graph, Node, Stop};

/// A shortest path of at least one edge, over edges that `keeps` accepts, whose last edge
/// `is_goal` accepts. It is empty if there is none.
pub fn shortest(
    graph: &Graph,
    start: Node,
    keeps: impl Fn(Edge) -> bool,
    is_goal: impl Fn(Edge) -> bool,
    budget: &Budget,
) -> Result<Vec<Edge>, Stop> {
    let mut is_seen = Buffer::filled(budget, graph.node_count(), false)?;
    // Each edge that entered a new node, with the position of the one that entered its source.
    let mut queue = Buffer::<(Edge, u32)>::new(budget);
    let (mut node, mut position) = (start, u32::MAX);
    loop {
        for &edge in graph.edges(node).iter().filter(|&&edge| keeps(edge)) {
            if is_goal(edge) {
                let back = |&(_, before): &(Edge, u32)| queue.get(before as usize).copied();
                let steps = std::iter::successors(Some((edge, position)), back);
                let mut path: Vec<Edge> = steps.map(|(edge, _)| edge).collect();
                path.reverse();
                return Ok(path);
            }
            if !std::mem::replace(&mut is_seen[edge.target.index()], true) {
                queue.push((edge, position))?;
            }
        }
        position = position.wrapping_add(1);
        budget.tick(position as usize)?;
        match queue.get(position as usize) {
            Some((edge, _)) => node = edge.target,
            None => return Ok(Vec::new()),
        }
    }
}

/// A shortest path from the initial node.
pub fn path_to(graph: &Graph, node: Node, budget: &Budget) -> Result<Vec<Edge>, Stop> {
    let initial = Node::new(0);
    match node == initial {
        true => Ok(Vec::new()),
        false => shortest(graph, initial, |_| true, |edge| edge.target == node, budget),
    }
}

/// A path that may end in a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// The edges, in order.
    pub edges: Vec<Edge>,
    /// The number of edges before the loop, which has at least one.
    pub loop_start: Option<usize>,
}

impl Path {
    /// The shortest way to write the run that takes `stem` from `start`, and then `cycle` for ever.
    /// With no cycle, the run ends.
    pub fn new(start: Node, stem: Vec<Edge>, cycle: Vec<Edge>) -> Self {
        let length = cycle.len();
        let repeats = |&period: &usize| {
            length.is_multiple_of(period) && cycle[period..] == cycle[..length - period]
        };
        let Some(period) = (1..=length).find(repeats) else {
            return Self {
                edges: stem,
                loop_start: None,
            };
        };
        let mut first = stem.len();
        let mut edges = stem;
        edges.extend(&cycle[..period]);
        let step = |at: usize| {
            let source = at.checked_sub(1).map_or(start, |it| edges[it].target);
            (source, edges[at])
        };
        while first > 0 && step(first - 1) == step(first - 1 + period) {
            first -= 1;
        }
        edges.truncate(first + period);
        Self {
            edges,
            loop_start: Some(first),
        }
    }
}
