//! A graph and an automaton, searched side by side.

use std::collections::hash_map::Entry;
use std::ops::Range;

use ahash::AHashMap;
use cfsm_graph::{Budget, Buffer, Claim, Graph, Label, Node, Stop};
use cfsm_model::ltl::Formula;
use index_vec::IndexVec;

use super::WordPosition;
use super::automaton::Buchi;
use super::fairness::ProductStep;
use crate::pairs::Pairs;

/// The pairs of an automaton's state and a node.
pub(super) struct Product<'b> {
    pub(super) pairs: Pairs<'b>,
    /// The edges between pairs, without those that no accepted cycle can have.
    pub(super) graph: Graph<'b>,
    /// What the label of such an edge stands for.
    pub(super) moves: IndexVec<Label, ProductStep>,
    /// The first pair in which the formula is broken whatever follows. The search ended there.
    pub(super) settled: Option<Node>,
}

/// The moves of one of the automaton's states, in the nodes that make the same conditions true.
struct ProductRow<'b> {
    claims: u64,
    conditions: u64,
    is_settled: bool,
    /// The part of [`Table::outcomes`] for staying in an end, and then that for each label.
    cells: Buffer<'b, Option<(u32, u32)>>,
}

/// The part of the automaton that has been needed so far.
struct Table<'a, 'b> {
    formula: &'a Formula,
    automaton: Buchi<'a>,
    states: Vec<u64>,
    state_numbers: AHashMap<u64, u32>,
    moves: IndexVec<Label, ProductStep>,
    move_numbers: AHashMap<ProductStep, Label>,
    rows: Buffer<'b, ProductRow<'b>>,
    row_numbers: AHashMap<(u32, u64), usize>,
    /// Each a move, and the state that it leads to.
    outcomes: Buffer<'b, (Label, u32)>,
    claim: Claim<'b>,
    budget: &'b Budget<'b>,
}

/// About the bytes that one entry takes in the maps of a [`Table`].
const ENTRY_BYTES: usize = 96;

impl Table<'_, '_> {
    fn row(&mut self, state: u32, conditions: u64) -> Result<usize, Stop> {
        let vacant = match self.row_numbers.entry((state, conditions)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        let claims = self.states[state as usize];
        let letter = WordPosition::before_step(self.formula, conditions);
        let ways = self.automaton.ways(claims, letter)?;
        self.rows.push(ProductRow {
            claims,
            conditions,
            is_settled: ways.iter().any(|way| way.next == 0),
            cells: Buffer::new(self.budget),
        })?;
        Ok(*vacant.insert(self.rows.len() - 1))
    }

    /// Where the outcomes of a step are, or with no label those of staying in an end.
    #[inline]
    fn cell(
        &mut self,
        row: usize,
        label: Option<Label>,
        atoms: &impl Atoms,
    ) -> Result<Range<usize>, Stop> {
        let at = label.map_or(0, |label| label.index() + 1);
        self.rows[row].cells.pad(at + 1, None)?;
        let (start, end) = match self.rows[row].cells[at] {
            Some(cell) => cell,
            None => self.work_out(row, label, label.map_or(0, |it| atoms.of_label(it)))?,
        };
        self.rows[row].cells[at] = Some((start, end));
        Ok(start as usize..end as usize)
    }

    #[cold]
    fn work_out(
        &mut self,
        row: usize,
        label: Option<Label>,
        actions: u64,
    ) -> Result<(u32, u32), Stop> {
        let (row, start) = (&self.rows[row], self.outcomes.len() as u32);
        let letter = WordPosition::exactly(row.conditions | actions);
        for way in self.automaton.ways(row.claims, letter)? {
            let state = *self.state_numbers.entry(way.next).or_insert_with(|| {
                self.states.push(way.next);
                self.states.len() as u32 - 1
            });
            let postponed = way.postponed;
            let known = self.move_numbers.entry(ProductStep { label, postponed });
            let label = *known.or_insert_with_key(|&new| self.moves.push(new));
            self.outcomes.push((label, state))?;
        }
        let entries = self.states.len() + self.moves.len() + self.rows.len();
        self.claim.set(entries * ENTRY_BYTES)?;
        let end = u32::try_from(self.outcomes.len()).map_err(|_| Stop::Memory)?;
        Ok((start, end))
    }
}

impl<'b> Product<'b> {
    pub(super) fn new(
        graph: &Graph,
        formula: &Formula,
        atoms: &impl Atoms,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let mut table = Table {
            formula,
            automaton: Buchi::new(formula, budget),
            states: vec![Buchi::START],
            state_numbers: AHashMap::new(),
            moves: IndexVec::new(),
            move_numbers: AHashMap::new(),
            rows: Buffer::new(budget),
            row_numbers: AHashMap::new(),
            outcomes: Buffer::new(budget),
            claim: Claim::new(budget),
            budget,
        };
        let mut pairs = Pairs::new(graph, (0, Node::new(0)), budget)?;
        let (mut product, mut edges, mut settled) = (Graph::new(budget)?, Vec::new(), None);
        while let number = Node::new(product.node_count())
            && let Some(pair) = pairs.get(number)
        {
            budget.tick(number.index())?;
            edges.clear();
            if let Some(conditions) = atoms.of_node(pair.node) {
                let row = table.row(pair.place, conditions)?;
                if table.rows[row].is_settled {
                    settled = Some(number);
                    break;
                }
                let steps = graph.edges(pair.node).iter();
                let steps = steps.map(|edge| (Some(edge.label), edge.target));
                let stay = is_end(graph, pair.node).then_some((None, pair.node));
                for (label, target) in steps.chain(stay) {
                    let cell = table.cell(row, label, atoms)?;
                    for &(label, state) in &table.outcomes[cell] {
                        let edge = pairs.enter(number, label, (state, target))?;
                        if table.moves[label].postponed & table.automaton.passing == 0 {
                            edges.push(edge);
                        }
                    }
                }
            }
            product.push(&edges, false)?;
        }
        pairs.close();
        Ok(Self {
            pairs,
            graph: product,
            moves: table.moves,
            settled,
        })
    }
}

/// Which of a formula's atoms are true where, as bits.
pub trait Atoms {
    /// The conditions that are true in a node. `None` when one has no value, which ends all runs.
    fn of_node(&self, node: Node) -> Option<u64>;
    /// The actions that a step is.
    fn of_label(&self, label: Label) -> u64;
}

/// Whether nothing can happen in a node, so that a run stays there for ever.
pub(crate) fn is_end(graph: &Graph, node: Node) -> bool {
    graph.edges(node).is_empty() && !graph.is_open(node)
}
