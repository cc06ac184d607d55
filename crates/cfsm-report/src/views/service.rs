//! Graphs whose edges are just actions, such as the service that a system gives.

use cfsm_graph::Graph;
use cfsm_verify::Doubt;
use cfsm_verify::behaviour::Service;

use super::lines;
use crate::draw::{Diagram, Edge, Mark, Node, NodeId, Part};
use crate::words::counted;

/// The first `most` nodes of a graph. One with a step that is not drawn is marked.
pub(super) fn graph_part(
    graph: &Graph,
    actions: &[String],
    most: usize,
    text: impl Fn(cfsm_graph::Node) -> Vec<String>,
) -> Part {
    let mut part = Part::default();
    for node in graph.nodes().take(most) {
        let edges = graph.edges(node).iter();
        let is_open = graph.is_open(node) || edges.clone().any(|it| it.target.index() >= most);
        let mut drawn = Node {
            lines: text(node),
            is_initial: part.nodes.is_empty(),
            ..Node::default()
        };
        if is_open {
            drawn.mark = Mark::Open;
            drawn.lines.push("…".to_owned());
        }
        let from = part.nodes.push(drawn);
        let edges = edges.filter(|edge| edge.target.index() < most);
        part.edges.extend(edges.map(|edge| Edge {
            from,
            to: NodeId::new(edge.target.index()),
            lines: lines([actions[edge.label.index()].clone()]),
            mark: Mark::Plain,
        }));
    }
    part
}

/// The first `most` states of the service that the system called `title` gives.
pub fn service(title: &str, service: &Service, most: usize) -> Diagram {
    let Service { graph, search, .. } = service;
    let number = |node: cfsm_graph::Node| vec![node.index().to_string()];
    let part = graph_part(graph, &service.actions, most, number);
    let (all, least) = (
        counted(search.states, "state"),
        counted(graph.node_count(), "state"),
    );
    let mut notes = vec![format!(
        "Minimised up to weak bisimilarity, from {all} to {least}."
    )];
    notes.extend(search.gap.map(|doubt| match doubt {
        Doubt::Bound => "The bound cut some steps, so the real service may differ.".to_owned(),
        _ => "A range error hides some steps.".to_owned(),
    }));
    if part.marks().any(|mark| mark == Mark::Open) {
        notes.push("Amber, with …: some steps are not drawn.".to_owned());
    }
    Diagram {
        title: format!("{title}: what an observer sees"),
        notes,
        parts: vec![part],
    }
}
