//! Graphs whose nodes are groups of another's. In all of them, a node's edges are sorted.

use cfsm_graph::{Budget, Components, Edge, Graph, Label, Node, Stop};

use super::refine::{BlockPartition, Criteria};
use super::{ActionGraph, SILENT};

/// One graph for all the systems, with a node for each class of bisimilar states, and the node at
/// which each system starts. If `is_weak` the bisimilarity is branching, and no cycle is silent.
pub(super) fn reduced<'b, const N: usize>(
    systems: [ActionGraph<'b>; N],
    is_weak: bool,
    budget: &'b Budget<'b>,
) -> Result<(Graph<'b>, [Node; N]), Stop> {
    let (mut union, mut roots) = (Graph::new(budget)?, [Node::new(0); N]);
    for (system, root) in systems.into_iter().zip(&mut roots) {
        *root = append(&mut union, &system, is_weak, budget)?;
    }
    let criteria = Criteria {
        is_branching: is_weak,
        minds_open: true,
        until_apart: None,
    };
    let partition = BlockPartition::new(&union, criteria, budget)?;
    let roots = roots.map(|root| Node::from_raw(partition.of(root)));
    Ok((quotient(&union, &partition, is_weak, budget)?, roots))
}

/// Adds a system and returns its root. If `is_weak`, each silent cycle becomes one node and silent
/// edges lead to lower numbers.
fn append<'b>(
    union: &mut Graph,
    ActionGraph { graph, actions }: &ActionGraph,
    is_weak: bool,
    budget: &'b Budget<'b>,
) -> Result<Node, Stop> {
    let is_hidden = |edge: Edge| is_weak && actions[edge.label.index()] == SILENT;
    let components = Components::new(graph, is_hidden, budget)?;
    let offset = union.node_count();
    if u32::try_from(offset + components.count()).is_err() {
        return Err(Stop::Memory);
    }
    let node = |node| Node::new(offset + components.of(node));
    let groups = (0..components.count()).map(|it| components.members(it));
    let rename = |edge: Edge| Edge {
        label: actions[edge.label.index()],
        target: node(edge.target),
    };
    add_groups(union, graph, groups, rename, is_weak, budget)?;
    Ok(node(Node::new(0)))
}

/// A node for each block.
pub(super) fn quotient<'b>(
    graph: &Graph,
    partition: &BlockPartition,
    is_weak: bool,
    budget: &'b Budget<'b>,
) -> Result<Graph<'b>, Stop> {
    let mut quotient = Graph::new(budget)?;
    let groups = (0..partition.count()).map(|block| partition.members(block));
    let rename = |edge: Edge| Edge {
        target: Node::from_raw(partition.of(edge.target)),
        ..edge
    };
    add_groups(&mut quotient, graph, groups, rename, is_weak, budget)?;
    Ok(quotient)
}

/// Adds a node for each group, which is open if a member is.
fn add_groups<'a>(
    to: &mut Graph,
    from: &Graph,
    groups: impl Iterator<Item = &'a [Node]>,
    rename: impl Fn(Edge) -> Edge,
    drops_silent_loops: bool,
    budget: &Budget,
) -> Result<(), Stop> {
    let tidy = |edges: &mut Vec<Edge>| {
        edges.sort_unstable_by_key(|edge| (edge.label, edge.target));
        edges.dedup();
    };
    let (mut edges, mut done) = (Vec::new(), 0);
    for members in groups {
        let own = Node::new(to.node_count());
        let counts = |it: &Edge| !(drops_silent_loops && it.label == SILENT && it.target == own);
        let mut tidied = 0;
        edges.clear();
        for &member in members {
            done += 1;
            budget.tick(done)?;
            let renamed = from.edges(member).iter().map(|&edge| rename(edge));
            edges.extend(renamed.filter(counts));
            // A group of millions may have just a few distinct edges.
            if edges.len() > 2 * tidied + 256 {
                tidy(&mut edges);
                tidied = edges.len();
            }
        }
        tidy(&mut edges);
        to.push(&edges, members.iter().any(|&member| from.is_open(member)))?;
    }
    Ok(())
}

/// The edges of a node that have one action.
pub(super) fn edges_with<'g>(graph: &'g Graph, node: Node, action: Label) -> &'g [Edge] {
    let edges = graph.edges(node);
    let edges = &edges[edges.partition_point(|edge| edge.label < action)..];
    &edges[..edges.partition_point(|edge| edge.label == action)]
}
