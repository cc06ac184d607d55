//! Cycles with no action.

use cfsm_graph::{Budget, Components, Edge, Graph, Label, Node, Path, Stop, path_to, shortest};

const CAN_ACT: u64 = 1;
const CAN_LEAVE_GRAPH: u64 = 2;

/// A reachable cycle with no action.
#[derive(Clone, Debug)]
pub struct Livelock {
    /// The cycle, and the way to it.
    pub path: Path,
    /// Whether an action can still follow. `None` when only a step that the graph lacks might
    /// lead to one.
    pub can_escape: Option<bool>,
}

/// The nearest livelock and, if a run may escape that one, the nearest that no run escapes.
pub fn livelocks(
    graph: &Graph,
    is_silent: impl Fn(Label) -> bool,
    budget: &Budget,
) -> Result<Vec<Livelock>, Stop> {
    let silent = Components::new(graph, |edge| is_silent(edge.label), budget)?;
    let circles =
        |node, edge: Edge| is_silent(edge.label) && silent.of(edge.target) == silent.of(node);
    let first_circling = |accepts: &dyn Fn(Node) -> bool| {
        for node in graph.nodes() {
            budget.tick(node.index())?;
            if accepts(node) && graph.edges(node).iter().any(|&edge| circles(node, edge)) {
                return Ok(Some(node));
            }
        }
        Ok(None)
    };
    let Some(nearest) = first_circling(&|_| true)? else {
        return Ok(Vec::new());
    };

    let whole = Components::new(graph, |_| true, budget)?;
    let flags = |node| {
        let acts = graph.edges(node).iter().any(|edge| !is_silent(edge.label));
        (u64::from(acts) * CAN_ACT) | (u64::from(graph.is_open(node)) * CAN_LEAVE_GRAPH)
    };
    let ahead = whole.reachable(graph, |_| true, flags, budget)?;
    let can_escape = |node| match ahead[whole.of(node)] {
        CAN_LEAVE_GRAPH => None,
        flags => Some(flags & CAN_ACT != 0),
    };
    let trap = first_circling(&|node| can_escape(node) == Some(false))?;

    let entries = [Some(nearest), trap.filter(|&node| node != nearest)];
    let livelock = |node| {
        let closes = |edge: Edge| edge.target == node;
        let mut edges = path_to(graph, node, budget)?;
        let loop_start = Some(edges.len());
        edges.extend(shortest(
            graph,
            node,
            |edge| circles(node, edge),
            closes,
            budget,
        )?);
        Ok(Livelock {
            path: Path { edges, loop_start },
            can_escape: can_escape(node),
        })
    };
    entries.into_iter().flatten().map(livelock).collect()
}
