//! Strong and branching bisimilarity, by refining a partition with signatures (Blom and Orzan).
//!
//! A node's signature is the set of its actions, each with the block that it leads to. A round
//! splits every block by signature. The largest part keeps the block's number, and only nodes with
//! a step to a renumbered one are signed again. So no node is renumbered more than log n times, and
//! a round costs only what it changes.
//!
//! For branching bisimilarity a silent step inside a block is *inert*. A node takes the class of an
//! inert successor that can do all that it can, so signatures are never merged and stay as small
//! as the node's own edges. That needs successors first: silent edges must lead to lower numbers.

use std::ops::Range;

use cfsm_graph::{Budget, Buffer, Edge, Graph, Lists, Node, Reversed, Stop};

use super::SILENT;

/// The class of a node whose signature cannot have changed, and of one that waits to be signed.
const CLEAN: u32 = u32::MAX;
const WAITING: u32 = u32::MAX - 1;
/// In a signature, these stand where an action would.
const INERT: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;
/// Marks the source of a silent edge.
const SILENTLY: u32 = 1 << 31;

/// What tells nodes apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Criteria {
    pub(super) is_branching: bool,
    /// Whether being open is a difference.
    pub(super) minds_open: bool,
    /// The refinement may end as soon as these two are apart.
    pub(super) until_apart: Option<[Node; 2]>,
}

/// Blocks of nodes, with the history of their splits.
pub(super) struct BlockPartition<'b> {
    block_of: Buffer<'b, u32>,
    blocks: Buffer<'b, Block>,
    /// The nodes, block by block.
    order: Buffer<'b, Node>,
}

#[derive(Clone)]
struct Block {
    members: Range<u32>,
    /// The block that it was split from, and in which round.
    parent: u32,
    round: u32,
}

impl<'b> BlockPartition<'b> {
    pub(super) fn new(
        graph: &Graph,
        criteria: Criteria,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let mut refiner = Refiner::new(graph, criteria, budget)?;
        for round in 1.. {
            let of = |node| refiner.partition.of(node);
            let is_apart = criteria.until_apart.is_some_and(|[a, b]| of(a) != of(b));
            if is_apart || refiner.dirty.is_empty() {
                break;
            }
            refiner.gather()?;
            let mut classes = refiner.sign()?;
            let first_new = refiner.partition.count();
            refiner.split(&mut classes, round)?;
            refiner.wake(first_new)?;
        }
        Ok(refiner.partition)
    }

    pub(super) fn count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub(super) fn of(&self, node: Node) -> u32 {
        self.block_of[node.index()]
    }

    pub(super) fn members(&self, block: usize) -> &[Node] {
        let Range { start, end } = self.blocks[block].members;
        &self.order[start as usize..end as usize]
    }

    /// The block that a node was in after a round.
    pub(super) fn after(&self, round: u32, node: Node) -> u32 {
        let mut block = self.of(node);
        while self.blocks[block as usize].round > round {
            block = self.blocks[block as usize].parent;
        }
        block
    }

    /// The round that parted two nodes, or `u32::MAX`.
    pub(super) fn parting(&self, pair: [Node; 2]) -> u32 {
        let ([mut a, mut b], mut round) = (pair.map(|node| self.of(node)), u32::MAX);
        while a != b {
            let younger = &self.blocks[a.max(b) as usize];
            (a, b, round) = (a.min(b), younger.parent, younger.round);
        }
        round
    }
}

/// The edges, backwards.
struct Sources<'b>(Reversed<'b, u32>);

impl<'b> Sources<'b> {
    fn new(graph: &Graph, budget: &'b Budget<'b>) -> Result<Self, Stop> {
        if graph.node_count() >= SILENTLY as usize {
            return Err(Stop::Memory);
        }
        let entry =
            |source: Node, edge: Edge| source.raw() | (u32::from(edge.label == SILENT) * SILENTLY);
        Reversed::new(graph, entry, budget).map(Self)
    }

    /// The source of each edge to a node, and whether the edge is silent.
    fn of(&self, node: Node) -> impl Iterator<Item = (Node, bool)> {
        let sources = self.0.entering(node).iter();
        sources.map(|&it| (Node::from_raw(it & !SILENTLY), it & SILENTLY != 0))
    }
}

/// The nodes of one block that got one signature in a round.
struct Class {
    block: u32,
    size: u32,
    /// Where its next member goes in the order.
    next: u32,
}

struct Refiner<'g, 'b> {
    graph: &'g Graph<'g>,
    criteria: Criteria,
    budget: &'b Budget<'b>,
    sources: Sources<'b>,
    partition: BlockPartition<'b>,
    /// Where each node is in the partition's order.
    position: Buffer<'b, u32>,
    class_of: Buffer<'b, u32>,
    /// The nodes to sign. Each differs from all the other, clean nodes of its block: only it has a
    /// step to a block that the last round made.
    dirty: Buffer<'b, Node>,
    signed: usize,
}

fn item(action: u32, block: u32) -> u64 {
    u64::from(action) << 32 | u64::from(block)
}

impl<'g, 'b> Refiner<'g, 'b> {
    fn new(graph: &'g Graph, criteria: Criteria, budget: &'b Budget<'b>) -> Result<Self, Stop> {
        let count = graph.node_count();
        let mut refiner = Self {
            graph,
            criteria,
            budget,
            sources: Sources::new(graph, budget)?,
            partition: BlockPartition {
                block_of: Buffer::filled(budget, count, 0)?,
                blocks: Buffer::new(budget),
                order: Buffer::new(budget),
            },
            position: Buffer::new(budget),
            class_of: Buffer::filled(budget, count, WAITING)?,
            dirty: Buffer::new(budget),
            signed: 0,
        };
        refiner.partition.blocks.push(Block {
            members: 0..count as u32,
            parent: 0,
            round: 0,
        })?;
        refiner.partition.order.extend(graph.nodes())?;
        refiner.position.extend(0..count as u32)?;
        refiner.dirty.extend(graph.nodes())?;
        Ok(refiner)
    }

    /// Adds the nodes that reach a dirty one by inert steps, and puts successors first.
    fn gather(&mut self) -> Result<(), Stop> {
        let mut done = 0;
        while self.criteria.is_branching && done < self.dirty.len() {
            let node = self.dirty[done];
            let block = self.partition.of(node);
            for (source, is_silent) in self.sources.of(node) {
                let class = &mut self.class_of[source.index()];
                if is_silent && *class == CLEAN && self.partition.of(source) == block {
                    *class = WAITING;
                    self.dirty.push(source)?;
                }
            }
            done += 1;
        }
        self.dirty.sort_unstable();
        Ok(())
    }

    /// Gives each dirty node a class.
    fn sign(&mut self) -> Result<Buffer<'b, Class>, Stop> {
        let (mut signatures, mut signature) = (Lists::new(self.budget), Vec::new());
        let mut classes = Buffer::new(self.budget);
        for &node in self.dirty.iter() {
            self.signed += 1;
            self.budget.tick(self.signed)?;
            let (block, mut newest) = (self.partition.of(node), None);
            signature.clear();
            for edge in self.graph.edges(node) {
                let target = self.partition.of(edge.target);
                if self.criteria.is_branching && edge.label == SILENT && target == block {
                    let class = self.class_of[edge.target.index()];
                    newest = newest.max(Some(class).filter(|&class| class != CLEAN));
                    signature.push(item(INERT, class));
                } else {
                    signature.push(item(edge.label.raw(), target));
                }
            }
            if self.criteria.minds_open && self.graph.is_open(node) {
                signature.push(item(OPEN, 0));
            }
            // A signature names only older classes, so only the newest can cover this one.
            let covers = |&class: &u32| {
                let theirs: &[u64] = &signatures.get(class)[1..];
                let has = |&it: &u64| it == item(INERT, class) || theirs.binary_search(&it).is_ok();
                signature.iter().all(has)
            };
            let class = match newest.filter(covers) {
                Some(class) => class,
                None => {
                    signature.sort_unstable();
                    signature.dedup();
                    signature.insert(0, block.into());
                    signatures.intern(&signature)?.0
                }
            };
            if class as usize == classes.len() {
                let (size, next) = (0, 0);
                classes.push(Class { block, size, next })?;
            }
            classes[class as usize].size += 1;
            self.class_of[node.index()] = class;
        }
        Ok(classes)
    }

    /// Makes a block of each class, and of the clean rest of each block.
    fn split(&mut self, classes: &mut [Class], round: u32) -> Result<(), Stop> {
        let BlockPartition {
            block_of,
            blocks,
            order,
        } = &mut self.partition;
        for class in classes.iter_mut() {
            let members = &mut blocks[class.block as usize].members;
            members.end -= class.size;
            class.next = members.end;
        }
        for &node in self.dirty.iter() {
            let class = std::mem::replace(&mut self.class_of[node.index()], CLEAN);
            let next = &mut classes[class as usize].next;
            let from = self.position[node.index()];
            self.position[order[*next as usize].index()] = from;
            self.position[node.index()] = *next;
            order.swap(from as usize, *next as usize);
            *next += 1;
        }
        self.dirty.truncate(0);
        for class in classes {
            let (mut members, parent) = (class.next - class.size..class.next, class.block);
            let kept = &mut blocks[parent as usize].members;
            if members.len() > kept.len() {
                std::mem::swap(&mut members, kept);
            }
            if !members.is_empty() {
                for node in &order[members.start as usize..members.end as usize] {
                    block_of[node.index()] = blocks.len() as u32;
                }
                blocks.push(Block {
                    members,
                    parent,
                    round,
                })?;
            }
        }
        Ok(())
    }

    /// Makes dirty the nodes with a step to a new block.
    fn wake(&mut self, first_new: usize) -> Result<(), Stop> {
        let partition = &self.partition;
        for block in first_new..partition.count() {
            let members = partition.members(block).iter();
            for (source, is_silent) in members.flat_map(|&node| self.sources.of(node)) {
                let class = &mut self.class_of[source.index()];
                let may_be_inert = self.criteria.is_branching && is_silent;
                if *class == CLEAN && !(may_be_inert && partition.of(source) as usize == block) {
                    *class = WAITING;
                    self.dirty.push(source)?;
                }
            }
        }
        Ok(())
    }
}
