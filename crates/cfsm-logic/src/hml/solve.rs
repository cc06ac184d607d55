//! The value of each gate in each node, by the linear algorithm of Cleaveland and Steffen.
//!
//! The gates of a recursive definition start with its assumed value, and each flips at most once in
//! each node, which is passed on along the reversed edges. A weak modality is a fixed point of its
//! own. It is taken over the components of silent steps, which have no cycles, so it is the same
//! under `min` and under `max`.

use ahash::AHashMap;
use cfsm_graph::{Budget, Buffer, Components, Edge, Graph, Label, Node, Reversed, Stop};
use index_vec::IndexVec;

use super::circuit::{Circuit, GateId, Reach};

/// What the solver found.
pub(super) struct Truths<'b> {
    /// By gate and node. Empty for a gate that the goal does not need.
    pub(super) truths: IndexVec<GateId, Buffer<'b, bool>>,
    /// For each gate of a recursive definition, the value that this assumes.
    pub(super) assumed: IndexVec<GateId, Option<bool>>,
}

pub(super) struct Solver<'a, 'b> {
    graph: &'a Graph<'a>,
    circuit: &'a Circuit,
    budget: &'b Budget<'b>,
    values: Truths<'b>,
    /// What a missing step leads to. `None` ignores such steps.
    missing: Option<bool>,
    silent: Option<Components<'b>>,
    reversed: Option<Reversed<'b, (u32, u32)>>,
}

/// The gates of one recursive definition, while they are solved.
struct EquationBlock<'b> {
    /// The opposite of the assumed value.
    flipped: bool,
    /// For each gate, the gates of the block that read it.
    readers: AHashMap<GateId, Vec<GateId>>,
    /// For a gate that flips only when all its inputs have: how many have not, in each slot.
    waits: AHashMap<GateId, Buffer<'b, u32>>,
    /// The flips that have not been passed on yet.
    news: Buffer<'b, (GateId, Node)>,
}

impl<'a, 'b> Solver<'a, 'b> {
    pub(super) fn new(graph: &'a Graph, circuit: &'a Circuit, budget: &'b Budget<'b>) -> Self {
        let gates = || circuit.gates.iter();
        Self {
            graph,
            circuit,
            budget,
            values: Truths {
                truths: gates().map(|_| Buffer::new(budget)).collect(),
                assumed: gates().map(|_| None).collect(),
            },
            missing: None,
            silent: None,
            reversed: None,
        }
    }

    pub(super) fn value(&self, gate: GateId, node: Node) -> bool {
        self.values.truths[gate][node.index()]
    }

    pub(super) fn into_values(self) -> Truths<'b> {
        self.values
    }

    /// Gives every gate that the goal needs its values.
    pub(super) fn solve(&mut self, missing: Option<bool>) -> Result<(), Stop> {
        let (gates, budget) = (&self.circuit.gates, self.budget);
        self.missing = missing;
        for block in self.blocks()? {
            let first = &gates[block[0]];
            let is_recursive = block.len() > 1 || first.inputs.contains(&block[0]);
            let assumed = block.iter().find_map(|&id| gates[id].assumed);
            let assumed = assumed.filter(|_| is_recursive);
            for &id in &block {
                if matches!(gates[id].reach, Reach::Silence) && self.silent.is_none() {
                    let is_silent = |edge: Edge| self.circuit.is_silent[edge.label.index()];
                    self.silent = Some(Components::new(self.graph, is_silent, budget)?);
                }
                let truths = &mut self.values.truths[id];
                truths.truncate(0);
                truths.resize(self.graph.node_count(), assumed == Some(true))?;
                self.values.assumed[id] = assumed;
            }
            match assumed {
                Some(assumed) => self.solve_recursion(&block, !assumed)?,
                None => self.solve_gate(block[0])?,
            }
        }
        Ok(())
    }

    /// The components of the gates that the goal needs, each after those that it reads.
    fn blocks(&self) -> Result<Vec<Vec<GateId>>, Stop> {
        let (mut wiring, label) = (Graph::new(self.budget)?, Label::new(0));
        for gate in &self.circuit.gates {
            let targets = gate.inputs.iter().map(|input| Node::new(input.index()));
            let edges = Vec::from_iter(targets.map(|target| Edge { label, target }));
            wiring.push(&edges, false)?;
        }
        let components = Components::new(&wiring, |_| true, self.budget)?;
        let (mut is_needed, mut blocks) = (vec![false; components.count()], Vec::new());
        is_needed[components.of(Node::new(self.circuit.goal.index()))] = true;
        for component in (0..components.count()).rev() {
            if is_needed[component] {
                let members = components.members(component).iter();
                for edge in members.clone().flat_map(|&gate| wiring.edges(gate)) {
                    is_needed[components.of(edge.target)] = true;
                }
                blocks.push(members.map(|gate| GateId::new(gate.index())).collect());
            }
        }
        blocks.reverse();
        Ok(blocks)
    }

    /// A gate has one value for each slot: a node or, after silence, a component of silent steps.
    fn components(&self, id: GateId) -> Option<&Components<'b>> {
        let is_silence = matches!(self.circuit.gates[id].reach, Reach::Silence);
        self.silent.as_ref().filter(|_| is_silence)
    }

    fn slots(&self, id: GateId) -> usize {
        (self.components(id)).map_or(self.graph.node_count(), Components::count)
    }

    /// Shows `visit` each value that a gate reads in a slot, until it returns true.
    #[inline]
    fn any_input(&self, id: GateId, slot: usize, mut visit: impl FnMut(bool) -> bool) -> bool {
        let (gate, graph, node) = (&self.circuit.gates[id], self.graph, Node::new(slot));
        let missing = |node| self.missing.filter(|_| graph.is_open(node));
        match (&gate.reach, &self.silent) {
            (Reach::Step(takes), _) => {
                let edges = graph.edges(node).iter();
                let taken = edges.filter(|edge| takes[edge.label.index()]);
                let values = taken.map(|edge| self.value(gate.inputs[0], edge.target));
                values.chain(missing(node)).any(visit)
            }
            (Reach::Silence, Some(silent)) => silent.members(slot).iter().any(|&node| {
                let leaves = |edge: &&Edge| {
                    self.circuit.is_silent[edge.label.index()] && silent.of(edge.target) != slot
                };
                let leaving = graph.edges(node).iter().filter(leaves);
                let values = leaving.map(|edge| self.value(id, edge.target));
                visit(self.value(gate.inputs[0], node))
                    || values.chain(missing(node)).any(&mut visit)
            }),
            _ => gate.inputs.iter().any(|&it| visit(self.value(it, node))),
        }
    }

    #[inline]
    fn evaluate(&self, id: GateId, slot: usize) -> bool {
        let is_all = self.circuit.gates[id].is_all;
        is_all != self.any_input(id, slot, |value| value != is_all)
    }

    /// Sets a gate's value in a slot, and shows `changed` the nodes that had another.
    #[inline]
    fn set(
        &mut self,
        (id, slot): (GateId, usize),
        value: bool,
        mut changed: impl FnMut(Node) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let alone = [Node::new(slot)];
        let nodes = match (&self.circuit.gates[id].reach, &self.silent) {
            (Reach::Silence, Some(silent)) => silent.members(slot),
            _ => &alone,
        };
        let truths = &mut self.values.truths[id];
        if truths[nodes[0].index()] != value {
            for &node in nodes {
                truths[node.index()] = value;
                changed(node)?;
            }
        }
        Ok(())
    }

    fn solve_gate(&mut self, id: GateId) -> Result<(), Stop> {
        for slot in 0..self.slots(id) {
            self.budget.tick(slot)?;
            self.set((id, slot), self.evaluate(id, slot), |_| Ok(()))?;
        }
        Ok(())
    }

    fn solve_recursion(&mut self, gates: &[GateId], flipped: bool) -> Result<(), Stop> {
        let mut block = EquationBlock {
            flipped,
            readers: gates.iter().map(|&id| (id, Vec::new())).collect(),
            waits: AHashMap::new(),
            news: Buffer::new(self.budget),
        };
        for &id in gates {
            let gate = &self.circuit.gates[id];
            for input in &gate.inputs {
                block.readers.entry(*input).or_default().push(id);
            }
            if gate.is_all == flipped {
                let mut counts = Buffer::filled(self.budget, self.slots(id), 0u32)?;
                for (slot, count) in counts.iter_mut().enumerate() {
                    self.budget.tick(slot)?;
                    self.any_input(id, slot, |value| {
                        *count += u32::from(value != flipped);
                        false
                    });
                }
                block.waits.insert(id, counts);
            }
        }
        for &id in gates {
            for slot in 0..self.slots(id) {
                self.budget.tick(slot)?;
                if self.evaluate(id, slot) == flipped {
                    self.set((id, slot), flipped, |node| block.news.push((id, node)))?;
                }
            }
        }
        self.spread(&mut block)
    }

    /// Passes on every flip, and those that follow from it.
    fn spread(&mut self, block: &mut EquationBlock) -> Result<(), Stop> {
        if block.news.is_empty() {
            return Ok(());
        }
        let reversed = match self.reversed.take() {
            Some(reversed) => reversed,
            None => Reversed::new(
                self.graph,
                |source, edge| (source.raw(), edge.label.raw()),
                self.budget,
            )?,
        };
        let (circuit, mut told, mut done) = (self.circuit, Vec::new(), 0);
        while let Some((id, node)) = block.news.pop() {
            done += 1;
            self.budget.tick(done)?;
            let sources = |takes: &'a [bool]| {
                let edges = reversed.entering(node).iter().map(|&(source, label)| Edge {
                    label: Label::from_raw(label),
                    target: Node::from_raw(source),
                });
                (edges.filter(|edge| takes[edge.label.index()])).map(|edge| edge.target)
            };
            for &reader in &block.readers[&id] {
                match (&circuit.gates[reader].reach, self.components(reader)) {
                    (Reach::Step(takes), _) => {
                        told.extend(sources(takes).map(|source| (reader, source.index())));
                    }
                    (_, Some(silent)) => told.push((reader, silent.of(node))),
                    _ => told.push((reader, node.index())),
                }
            }
            if let Some(silent) = self.components(id) {
                let slots = sources(&circuit.is_silent).map(|source| silent.of(source));
                let others = slots.filter(|&slot| slot != silent.of(node));
                told.extend(others.map(|slot| (id, slot)));
            }
            for (reader, slot) in told.drain(..) {
                if circuit.gates[reader].is_all == block.flipped
                    && let Some(counts) = block.waits.get_mut(&reader)
                {
                    counts[slot] -= 1;
                    if counts[slot] > 0 {
                        continue;
                    }
                }
                let announce = |node| block.news.push((reader, node));
                self.set((reader, slot), block.flipped, announce)?;
            }
        }
        self.reversed = Some(reversed);
        Ok(())
    }
}
