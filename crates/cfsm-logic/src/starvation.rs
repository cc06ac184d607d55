//! Parties that need a step and can never get one.
//!
//! A need lasts until it is served. So a party starves somewhere exactly when it starves in a
//! component that leads to no other, and only those have to be looked at for every party.

use cfsm_graph::{Budget, Components, Graph, Label, Node, Stop};

/// Parties, numbered from 0, that may need a step.
pub trait Needs {
    /// The number of parties.
    fn parties(&self) -> usize;
    /// Whether a party needs a step in a node. Only a step that serves it changes that to false.
    fn is_needy(&self, party: usize, node: Node) -> bool;
    /// The parties that a step serves.
    fn served(&self, label: Label) -> impl Iterator<Item = usize>;
}

/// Who starves.
#[derive(Clone, Debug, Default)]
pub struct Starvation {
    /// Each party that is sure to starve, with the first node where it does, nearest first.
    pub certain: Vec<(Node, usize)>,
    /// Whether some party starves unless a step that the graph lacks saves it.
    pub is_suspected: bool,
}

/// Finds the parties that starve.
pub fn starvation(graph: &Graph, needs: &impl Needs, budget: &Budget) -> Result<Starvation, Stop> {
    let components = Components::new(graph, |_| true, budget)?;
    let (mut leads_on, mut found) = (vec![false; components.count()], Starvation::default());
    for node in graph.nodes() {
        budget.tick(node.index())?;
        let (own, mut edges) = (components.of(node), graph.edges(node).iter());
        leads_on[own] |= edges.any(|edge| components.of(edge.target) != own);
    }

    let mut last_served = vec![usize::MAX; needs.parties()];
    let mut starves = vec![false; needs.parties()];
    let mut done = 0;
    for bottom in (0..components.count()).filter(|&component| !leads_on[component]) {
        let (members, mut is_open) = (components.members(bottom), false);
        for &node in members {
            done += 1;
            budget.tick(done)?;
            is_open |= graph.is_open(node);
            for edge in graph.edges(node) {
                (needs.served(edge.label)).for_each(|party| last_served[party] = bottom);
            }
        }
        for party in (0..needs.parties()).filter(|&party| last_served[party] != bottom) {
            if members.iter().any(|&node| needs.is_needy(party, node)) {
                found.is_suspected |= is_open;
                starves[party] |= !is_open;
            }
        }
    }

    let starving: Vec<usize> = (0..needs.parties()).filter(|&at| starves[at]).collect();
    for parties in starving.chunks(64) {
        let mut bits = vec![0; needs.parties()];
        (parties.iter().zip(0..)).for_each(|(&party, bit)| bits[party] = 1 << bit);
        let saved = |node| {
            let served = graph
                .edges(node)
                .iter()
                .flat_map(|edge| needs.served(edge.label));
            let all_if_open = if graph.is_open(node) { u64::MAX } else { 0 };
            served.fold(all_if_open, |saved, party| saved | bits[party])
        };
        let ahead = components.reachable(graph, |_| true, saved, budget)?;
        for &party in parties {
            budget.check(0)?;
            let is_lost = |node| ahead[components.of(node)] & bits[party] == 0;
            let first = (graph.nodes()).find(|&node| is_lost(node) && needs.is_needy(party, node));
            found.certain.extend(first.map(|node| (node, party)));
        }
    }
    found.certain.sort_unstable();
    Ok(found)
}
