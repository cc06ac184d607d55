//! Parties that need a step and can never get one.
//!
//! A need lasts until it is served. So a party starves somewhere exactly when it starves in a
//! component that leads to no other, and only those have to be looked at for every party.

use cfsm_graph::{Budget, Buffer, Components, Graph, Label, Node, Stop};

/// Parties, numbered from 0, that may need a step.
pub trait Needs {
    /// Another defect, from which a starvation may follow.
    type Cause: Copy;

    /// The number of parties.
    fn parties(&self) -> usize;
    /// Whether a party needs a step in a node. Only a step that serves it changes that to false.
    fn is_needy(&self, party: usize, node: Node) -> bool;
    /// The parties that a step serves.
    fn served(&self, label: Label) -> impl Iterator<Item = usize>;
    /// For a node of a terminal component, the cause of each party's starving, if it has one.
    fn causes(&self, node: Node) -> impl Fn(usize) -> Option<Self::Cause>;
}

/// Who starves.
#[derive(Clone, Debug)]
pub struct Starvation<Cause> {
    /// Each party that is sure to starve, with the first node where it does, nearest first. One that
    /// starves with a cause, and elsewhere without, is there twice.
    pub certain: Vec<(Node, usize, Option<Cause>)>,
    /// Whether some party starves unless a step that the graph lacks saves it.
    pub is_suspected: bool,
}

/// Finds the parties that starve.
pub fn starvation<N: Needs>(
    graph: &Graph,
    needs: &N,
    budget: &Budget,
) -> Result<Starvation<N::Cause>, Stop> {
    let components = Components::new(graph, |_| true, budget)?;
    let mut leads_on = Buffer::filled(budget, components.count(), false)?;
    let mut found = Starvation {
        certain: Vec::new(),
        is_suspected: false,
    };
    for node in graph.nodes() {
        budget.tick(node.index())?;
        let (own, mut edges) = (components.of(node), graph.edges(node).iter());
        leads_on[own] |= edges.any(|edge| components.of(edge.target) != own);
    }

    let mut last_served = vec![usize::MAX; needs.parties()];
    let mut causes = vec![None; needs.parties()];
    let mut uncaused: Vec<Option<Node>> = vec![None; needs.parties()];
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
        // The needs of a party that is never served are the same all round a component.
        let first = members.iter().copied().fold(members[0], Node::min);
        let cause_of = std::cell::LazyCell::new(|| needs.causes(first));
        budget.spend(needs.parties())?;
        for party in (0..needs.parties()).filter(|&party| last_served[party] != bottom) {
            if !needs.is_needy(party, first) {
                continue;
            } else if is_open {
                found.is_suspected = true;
            } else if let Some(cause) = cause_of(party) {
                causes[party].get_or_insert(cause);
            } else {
                uncaused[party] = Some(uncaused[party].map_or(first, |known| known.min(first)));
            }
        }
    }
    let starves = |&party: &usize| causes[party].is_some() || uncaused[party].is_some();
    let starving: Vec<usize> = (0..needs.parties()).filter(starves).collect();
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
            found
                .certain
                .extend(first.map(|node| (node, party, causes[party])));
            found.certain.extend(
                causes[party]
                    .and(uncaused[party])
                    .map(|node| (node, party, None)),
            );
        }
    }
    found.certain.sort_by_key(|&(node, party, _)| (node, party));
    Ok(found)
}
