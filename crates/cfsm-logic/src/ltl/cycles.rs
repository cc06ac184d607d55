//! The cycles that are fair and postpone no claim for ever: Streett emptiness (Emerson and Lei).
//!
//! A component that owes nothing has such a cycle through all of it. One that always postpones a
//! claim, or neglects a weak constraint, has none. One that neglects a strong constraint may have one that
//! avoids making it due, so it loses those nodes and steps and is split again. That constraint never
//! comes up again in its parts, which bounds the rounds.

use ahash::AHashMap;
use cfsm_graph::{Budget, Buffer, Components, Edge, Graph, Label, Node, Stop, shortest};

use super::fairness::{AcceptanceSummary, FairnessConstraints, ProductStep};

/// In place of a node's bans: no fair cycle passes it.
const DROPPED: u32 = u32::MAX;

pub(super) struct Cycles<'a, O, M, F> {
    graph: &'a Graph<'a>,
    /// The node that fairness knows a node as.
    origin: O,
    meaning: M,
    fairness: &'a F,
    /// Sets of constraints, each in ascending order, that no step may spoil.
    bans: Vec<Vec<usize>>,
    /// For each node, the bans on the steps into it.
    ban_of: Buffer<'a, u32>,
    /// For each node, 0 or the number of the fair component that it is in.
    fair: Buffer<'a, u32>,
    budget: &'a Budget<'a>,
}

impl<'a, O: Fn(Node) -> Node, M: Fn(Label) -> ProductStep, F: FairnessConstraints>
    Cycles<'a, O, M, F>
{
    pub(super) fn new(
        graph: &'a Graph,
        origin: O,
        meaning: M,
        fairness: &'a F,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let mut cycles = Self {
            graph,
            origin,
            meaning,
            fairness,
            bans: vec![Vec::new()],
            ban_of: Buffer::filled(budget, graph.node_count(), 0)?,
            fair: Buffer::filled(budget, graph.node_count(), 0)?,
            budget,
        };
        while cycles.refine()? {}
        Ok(cycles)
    }

    /// Whether a fair cycle passes a node.
    pub(super) fn is_fair(&self, node: Node) -> bool {
        self.fair[node.index()] != 0
    }

    #[inline]
    fn allows(&self, edge: Edge) -> bool {
        match self.ban_of[edge.target.index()] {
            0 => true,
            DROPPED => false,
            bans => (self.meaning)(edge.label).label.is_none_or(|label| {
                let mut faulted = self.fairness.faulted(label).iter();
                faulted
                    .all(|constraint| self.bans[bans as usize].binary_search(constraint).is_err())
            }),
        }
    }

    /// Judges each component that is left. Returns whether some have to be split again.
    fn refine(&mut self) -> Result<bool, Stop> {
        let is_left = |edge: Edge| self.allows(edge) && !self.is_fair(edge.target);
        let components = Components::new(self.graph, is_left, self.budget)?;
        let (mut summary, mut ban_numbers) =
            (AcceptanceSummary::new(self.fairness), AHashMap::new());
        let (mut done, mut goes_on) = (0, false);
        let mut tick = |budget: &Budget| {
            done += 1;
            budget.tick(done)
        };
        for component in 0..components.count() {
            let members = components.members(component);
            let bans = self.ban_of[members[0].index()];
            if bans == DROPPED || self.is_fair(members[0]) {
                continue;
            }
            summary.clear();
            for &node in members {
                tick(self.budget)?;
                for &edge in self.graph.edges(node) {
                    if components.of(edge.target) == component && self.allows(edge) {
                        summary.take((self.meaning)(edge.label));
                    }
                }
            }
            if summary.postponed == 0 && !summary.serves_all() {
                for &node in members {
                    tick(self.budget)?;
                    summary.visit((self.origin)(node));
                }
            }
            let debts = summary.debts();
            if summary.postponed != 0
                || debts
                    .iter()
                    .any(|&constraint| self.fairness.is_weak(constraint))
            {
                (members.iter()).for_each(|node| self.ban_of[node.index()] = DROPPED);
            } else if debts.is_empty() {
                (members.iter()).for_each(|node| self.fair[node.index()] = members[0].raw() + 1);
            } else {
                let mut all = [&self.bans[bans as usize][..], &debts].concat();
                all.sort_unstable();
                let number = *ban_numbers.entry(all).or_insert_with_key(|all| {
                    self.bans.push(all.clone());
                    self.bans.len() as u32 - 1
                });
                for &node in members {
                    tick(self.budget)?;
                    let is_barred =
                        self.offers(node, |constraint| debts.binary_search(&constraint).is_ok());
                    self.ban_of[node.index()] = if is_barred { DROPPED } else { number };
                    goes_on |= !is_barred;
                }
            }
        }
        Ok(goes_on)
    }

    fn offers(&self, node: Node, is_wanted: impl Fn(usize) -> bool) -> bool {
        let mut is_found = false;
        (self.fairness).each_offered((self.origin)(node), |constraint| {
            is_found |= is_wanted(constraint)
        });
        is_found
    }

    /// A short fair cycle through a fair node. For as long as the shortest way home leaves a debt,
    /// it first goes to the nearest step that pays one.
    pub(super) fn through(&self, entry: Node) -> Result<Vec<Edge>, Stop> {
        let own = self.fair[entry.index()];
        let stays = |edge: Edge| self.fair[edge.target.index()] == own && self.allows(edge);
        let (mut path, mut summary) = (Vec::<Edge>::new(), AcceptanceSummary::new(self.fairness));
        loop {
            let (length, end) = (path.len(), path.last().map_or(entry, |edge| edge.target));
            if path.is_empty() || end != entry {
                let closes = |edge: Edge| edge.target == entry;
                path.extend(shortest(self.graph, end, stays, closes, self.budget)?);
            }
            summary.clear();
            for edge in &path {
                summary.take((self.meaning)(edge.label));
                summary.visit((self.origin)(edge.target));
            }
            let debts = summary.debts();
            let pays = |edge: Edge| {
                let step = (self.meaning)(edge.label);
                let served = step.label.map_or(&[][..], |it| self.fairness.served(it));
                let is_paid = |&constraint: &usize| {
                    served.contains(&constraint)
                        || self.fairness.is_weak(constraint)
                            && !self.offers(edge.target, |it| it == constraint)
                };
                summary.postponed & !step.postponed != 0 || debts.iter().any(is_paid)
            };
            let detour = match summary.postponed == 0 && debts.is_empty() {
                true => Vec::new(),
                false => shortest(self.graph, end, stays, pays, self.budget)?,
            };
            if detour.is_empty() {
                return Ok(path);
            }
            path.truncate(length);
            path.extend(detour);
        }
    }
}
