//! Gives each node a rank, so that links point down unless they close a cycle.

use index_vec::{IndexVec, index_vec};

use super::cells::{Body, Link};
use crate::draw::NodeId;

/// The two ends of a link never have the same rank.
pub(super) fn ranks(bodies: &IndexVec<NodeId, Body>, links: &[Link]) -> IndexVec<NodeId, usize> {
    let mut targets = index_vec![Vec::new(); bodies.len()];
    let mut neighbours = targets.clone();
    let mut waits: IndexVec<NodeId, usize> = index_vec![0; bodies.len()];
    for link in links {
        targets[link.from].push(link.to);
        neighbours[link.from].push(link.to);
        neighbours[link.to].push(link.from);
        waits[link.to] += 1;
    }

    // A topological order. Where a cycle blocks it, the node that is nearest a root goes next.
    let mut ranks: IndexVec<NodeId, Option<usize>> = index_vec![None; bodies.len()];
    for start in nearest_first(bodies, &targets) {
        let mut ready = vec![start];
        while let Some(node) = ready.pop() {
            if ranks[node].is_some() {
                continue;
            }
            let above = neighbours[node].iter().filter_map(|&other| ranks[other]);
            ranks[node] = Some(above.max().map_or(0, |rank| rank + 1));
            for &target in &targets[node] {
                waits[target] -= 1;
                if waits[target] == 0 {
                    ready.push(target);
                }
            }
        }
    }
    let mut ranks: IndexVec<NodeId, usize> = ranks.into_iter().flatten().collect();

    // A node that nothing leads to goes just above the nodes that it leads to.
    for (node, body) in bodies.iter_enumerated() {
        let is_source = !body.is_root && neighbours[node].len() == targets[node].len();
        let highest = targets[node].iter().map(|&target| ranks[target]).min();
        if let (true, Some(rank @ 1..)) = (is_source, highest) {
            ranks[node] = rank - 1;
        }
    }
    ranks
}

/// All nodes, breadth first from the roots and then from whatever those do not reach.
fn nearest_first(
    bodies: &IndexVec<NodeId, Body>,
    targets: &IndexVec<NodeId, Vec<NodeId>>,
) -> Vec<NodeId> {
    let mut is_seen: IndexVec<NodeId, bool> = index_vec![false; bodies.len()];
    let mut is_new = |node: &NodeId| !std::mem::replace(&mut is_seen[*node], true);
    let roots = bodies.indices().filter(|&node| bodies[node].is_root);
    let (mut order, mut next) = (Vec::new(), 0);
    for start in roots.chain(bodies.indices()) {
        order.extend(Some(start).filter(&mut is_new));
        while let Some(&node) = order.get(next) {
            order.extend(targets[node].iter().copied().filter(&mut is_new));
            next += 1;
        }
    }
    order
}
