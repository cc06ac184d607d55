//! The smallest graph that is weakly bisimilar to a given one.

use cfsm_graph::{Budget, Buffer, Edge, Graph, Node, Stop};

use super::quotient::{edges_with, quotient, reduced};
use super::refine::{BlockPartition, Criteria};
use super::sets::saturate;
use super::{ActionGraph, SILENT};

/// No two of its nodes are weakly bisimilar, unless just one can silently reach an open node, and
/// no edge follows from the others. Its labels are the system's actions.
pub fn minimize<'b>(system: ActionGraph<'b>, budget: &'b Budget<'b>) -> Result<Graph<'b>, Stop> {
    let (branching, [root]) = reduced([system], true, budget)?;
    let criteria = Criteria {
        is_branching: false,
        minds_open: true,
        until_apart: None,
    };
    let partition = BlockPartition::new(&saturate(&branching, budget)?, criteria, budget)?;
    let graph = quotient(&branching, &partition, true, budget)?;
    let weak = saturate(&graph, budget)?;
    let reaches = |from, action, to| {
        let edges = edges_with(&weak, from, action);
        edges.binary_search_by_key(&to, |edge| edge.target).is_ok()
    };
    let stands_in_for = |other: Edge, edge: Edge| {
        other != edge
            && (other.label == SILENT && reaches(other.target, edge.label, edge.target)
                || other.label == edge.label && reaches(other.target, SILENT, edge.target))
    };

    let (mut least, mut queue) = (Graph::new(budget)?, Buffer::new(budget));
    let mut numbers = Buffer::filled(budget, graph.node_count(), None)?;
    queue.push(Node::from_raw(partition.of(root)))?;
    numbers[queue[0].index()] = Some(Node::new(0));
    while let Some(&node) = queue.get(least.node_count()) {
        budget.tick(least.node_count())?;
        let mut edges = Vec::new();
        for &edge in graph.edges(node) {
            let rivals = [SILENT, edge.label].map(|action| edges_with(&graph, node, action));
            if !(rivals.into_iter().flatten()).any(|&other| stands_in_for(other, edge)) {
                let target = *numbers[edge.target.index()].get_or_insert(Node::new(queue.len()));
                if target.index() == queue.len() {
                    queue.push(edge.target)?;
                }
                edges.push(Edge { target, ..edge });
            }
        }
        least.push(&edges, graph.is_open(node))?;
    }
    Ok(least)
}
