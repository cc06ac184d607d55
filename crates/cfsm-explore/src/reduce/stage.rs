//! One stage of the reduced search.
//!
//! Threads expand a wave of states and look their successors up. One thread then adds the new
//! ones, in order. A wave's size does not depend on the threads, so neither does the result.

use std::ops::Range;

use cfsm_graph::{Budget, Buffer, Claim, Components, Edge, Graph, Label, Node, Stop};
use cfsm_system::{Observations, Rank, System};
use hashbrown::HashTable;

use super::service::Served;
use crate::Exploration;
use crate::expand::{Batch, Expander, Sleep};
use crate::words::{hash, same, width};

const WAVE_WORDS: usize = 8192;
/// A smaller wave is not shared among threads.
const WORTH_THREADS: usize = 512;

/// Says when a search ends early.
#[derive(Clone, Copy)]
pub(super) struct Limiter<'a> {
    /// Gets the states so far, and the depth of those that are examined next.
    pub(super) allows: &'a dyn Fn(u64, u64) -> bool,
    /// The search ends after the level in which one thread has seen what this accepts.
    pub(super) stops_at: &'a dyn Fn(&Observations) -> bool,
}

/// A state of some stage, and its depth.
#[derive(Clone, Copy)]
pub(super) struct Root {
    rank: u32,
    depth: u64,
}

impl Root {
    pub(super) fn rank(self) -> Rank {
        Rank(self.rank.into())
    }
}

/// A component of a stage's graph that leads to no other.
pub(super) struct Terminal<'a> {
    /// Its first state.
    pub(super) root: Root,
    pub(super) state: &'a [u64],
    /// If it passes a machine over for ever: who rests in the stage that has to start from it.
    pub(super) resting: Option<Vec<u64>>,
    /// What it and the components before it serve, if that is wanted.
    pub(super) served: Option<Served>,
}

/// One thread, and the successors of its last share.
#[repr(align(128))]
pub(super) struct ReducedWorker<'p, const W: usize> {
    pub(super) expander: Expander<'p, W>,
    targets: Buffer<'p, u64>,
    /// For each successor, its node if it was known before the wave.
    nodes: Buffer<'p, Option<Node>>,
}

/// The states of a stage, which are the last of all that are kept.
#[derive(Clone, Copy)]
struct StageStates<'a, const W: usize> {
    states: &'a [u64],
    words: usize,
}

impl<'a, const W: usize> StageStates<'a, W> {
    #[inline(always)]
    fn get(self, nodes: Range<usize>) -> &'a [u64] {
        &self.states[nodes.start * width::<W>(self.words)..nodes.end * width::<W>(self.words)]
    }

    #[inline(always)]
    fn state(self, node: Node) -> &'a [u64] {
        &self.states[node.index() * width::<W>(self.words)..][..width::<W>(self.words)]
    }

    #[inline(always)]
    fn find(self, index: &HashTable<Node>, state: &[u64]) -> Option<Node> {
        index
            .find(hash(state), |&node| same(self.state(node), state))
            .copied()
    }
}

impl<'p, const W: usize> ReducedWorker<'p, W> {
    pub(super) fn new(expander: Expander<'p, W>, budget: &'p Budget<'p>) -> Self {
        Self {
            expander,
            targets: Buffer::new(budget),
            nodes: Buffer::new(budget),
        }
    }

    fn expand(
        &mut self,
        batch: Batch,
        resting: &[u64],
        own: StageStates<W>,
        index: &HashTable<Node>,
    ) -> Result<(), Stop> {
        self.expander.expand_chosen(batch, resting)?;
        let (pending, words) = (self.expander.pending(), width::<W>(own.words));
        self.targets.pad(pending.len() * words, 0)?;
        self.nodes.pad(pending.len(), None)?;
        for ((&step, target), node) in pending
            .iter()
            .zip(self.targets.chunks_exact_mut(words))
            .zip(&mut *self.nodes)
        {
            self.expander.take(batch, step, target);
            *node = own.find(index, target);
        }
        Ok(())
    }
}

pub(super) struct Stage<'s, 'p, 'b, const W: usize> {
    system: &'s System<'s>,
    resting: Vec<u64>,
    workers: &'s mut [ReducedWorker<'p, W>],
    budget: &'b Budget<'b>,
    store: StageStore<'s, 'b, W>,
    graph: Graph<'b>,
    /// The first node of each level, and its depth.
    levels: Buffer<'b, (Node, u64)>,
    /// Whether a chosen machine had a step that is cut or fails.
    pub(super) is_open: bool,
}

struct StageStore<'s, 'b, const W: usize> {
    found: &'s mut Exploration<'b>,

    /// The rank of the stage's first node.
    base: usize,
    words: usize,
    index: HashTable<Node>,
    claim: Claim<'b>,
}

impl<const W: usize> StageStore<'_, '_, W> {
    #[inline(always)]
    fn own(&self) -> StageStates<'_, W> {
        StageStates {
            states: &self.found.kept[self.base * self.words..],
            words: self.words,
        }
    }

    /// The node of a state, which is added if it is new.
    #[inline(always)]
    fn add(&mut self, state: &[u64], parent: u32) -> Result<Node, Stop> {
        if let Some(node) = self.own().find(&self.index, state) {
            return Ok(node);
        }
        if self.found.parents.len() >= u32::MAX as usize {
            return Err(Stop::Memory);
        }
        self.found.kept.extend(state.iter().copied())?;
        self.found.parents.push(parent)?;
        let own = StageStates::<W> {
            states: &self.found.kept[self.base * self.words..],
            words: self.words,
        };
        let (node, rehash) = (Node::new(self.index.len()), |&node: &Node| {
            hash(own.state(node))
        });
        self.claim.make_room(&mut self.index, rehash)?;
        self.index.insert_unique(hash(state), node, rehash);
        Ok(node)
    }
}

impl<'s, 'p, 'b, const W: usize> Stage<'s, 'p, 'b, W> {
    pub(super) fn new(
        system: &'s System<'s>,
        resting: Vec<u64>,
        workers: &'s mut [ReducedWorker<'p, W>],
        found: &'s mut Exploration<'b>,

        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let store = StageStore {
            base: found.parents.len(),
            found,
            words: system.words(),
            index: HashTable::new(),
            claim: Claim::new(budget),
        };
        Ok(Self {
            system,
            resting,
            workers,
            budget,
            store,
            graph: Graph::new(budget)?,
            levels: Buffer::new(budget),
            is_open: false,
        })
    }

    /// Searches from some roots or, with none, from `start`. Returns false if a queue needs more slots.
    pub(super) fn search(
        &mut self,
        start: &[u64],
        roots: &[Root],
        limiter: Limiter,
    ) -> Result<bool, Stop> {
        let words = self.store.words;
        if roots.is_empty() {
            self.store.add(start, 0)?;
            self.store.found.profile.add(0, 1);
        }
        for root in roots {
            let state = self.store.found.kept[root.rank as usize * words..][..words].to_vec();
            self.store.add(&state, root.rank)?;
        }
        let mut depth = roots.iter().map(|root| root.depth).max().unwrap_or(0);
        let sleeps = vec![Sleep::ALL; WAVE_WORDS.div_ceil(words)];
        while self.graph.node_count() < self.store.index.len() {
            let level = self.graph.node_count()..self.store.index.len();
            self.levels.push((Node::new(level.start), depth))?;
            for start in level.clone().step_by(sleeps.len()) {
                let states = self.store.found.states;
                if !(limiter.allows)(states, depth) {
                    return Err(Stop::States);
                }
                self.budget.progress().reach_depth(depth);
                self.budget.check(states)?;
                self.wave(
                    start..level.end.min(start + sleeps.len()),
                    &sleeps,
                    depth + 1,
                )?;
            }
            depth += 1;
            if self
                .workers
                .iter_mut()
                .any(|worker| worker.expander.observations().needs_wider_slots)
            {
                return Ok(false);
            }
            for seen in self
                .workers
                .iter_mut()
                .map(|worker| worker.expander.observations())
            {
                if std::mem::take(&mut seen.has_news) && (limiter.stops_at)(seen) {
                    return Err(Stop::FailFast);
                }
            }
        }
        Ok(true)
    }

    fn wave(&mut self, nodes: Range<usize>, sleeps: &[Sleep], next_depth: u64) -> Result<(), Stop> {
        let (store, pool, words) = (
            &self.store,
            self.budget.pool(),
            width::<W>(self.store.words),
        );
        let is_shared = nodes.len() * words >= WORTH_THREADS;
        let size = nodes
            .len()
            .div_ceil(if is_shared { pool.size() } else { 1 });
        let share = |number: usize| {
            nodes.start + number * size..nodes.end.min(nodes.start + (number + 1) * size)
        };
        let (workers, resting) = (
            &mut self.workers[..nodes.len().div_ceil(size)],
            &self.resting,
        );
        let expand = |number, worker: &mut ReducedWorker<W>| {
            let first = Rank((store.base + share(number).start) as u64);
            worker.expand(
                Batch {
                    first,
                    states: store.own().get(share(number)),
                    sleeps,
                },
                resting,
                store.own(),
                &store.index,
            )
        };
        match is_shared {
            true => pool.install(|| pool.each(workers, expand))?,
            false => expand(0, &mut workers[0])?,
        }

        let (known, mut edges) = (self.store.index.len(), Vec::new());
        for (number, worker) in workers.iter().enumerate() {
            let pending = worker.expander.pending();
            let mut steps = pending
                .iter()
                .zip(worker.targets.chunks_exact(words))
                .zip(&*worker.nodes)
                .peekable();
            for (position, source) in share(number).enumerate() {
                edges.clear();
                while let Some(((&step, state), node)) =
                    steps.next_if(|((step, _), _)| step.source() == position)
                {
                    let target = node.map_or_else(
                        || self.store.add(state, (self.store.base + source) as u32),
                        Ok,
                    )?;
                    edges.push(Edge {
                        label: Label::from_raw(worker.expander.label(step)),
                        target,
                    });
                }
                let is_open = worker.expander.open.binary_search(&position).is_ok();
                self.graph.push(&edges, is_open)?;
            }
            self.is_open |= !worker.expander.open.is_empty();
            self.store.found.transitions += pending.len() as u64;
        }
        let (found, new) = (
            &mut *self.store.found,
            (self.store.index.len() - known) as u64,
        );
        if new > 0 {
            found.states += new;
            found.depth = found.depth.max(next_depth);
            found.profile.add(found.depth, new);
        }
        Ok(())
    }

    /// Shows `visit` each terminal component. `served` is what those before the stage serve.
    pub(super) fn each_terminal(
        self,
        served: Option<&Served>,
        mut visit: impl FnMut(Terminal),
    ) -> Result<(), Stop> {
        let (graph, own) = (&self.graph, self.store.own());
        let components = Components::new(graph, |_| true, self.budget)?;
        let expander = &mut self.workers[0].expander;
        for component in 0..components.count() {
            self.budget.tick(component)?;
            let members = components.members(component);
            let edges = || members.iter().flat_map(|&node| graph.edges(node));
            if edges().any(|edge| components.of(edge.target) != component) {
                continue;
            }
            self.budget.poll()?;
            let mut served = served.cloned();
            if let Some(served) = &mut served {
                edges().for_each(|edge| served.add(self.system.model(), edge.label));
                served.is_open |= members.iter().any(|&node| graph.is_open(node));
            }
            let root = members.iter().copied().min().unwrap_or(members[0]);
            // Where there is no step at all, every machine was chosen.
            let mut resting = edges().next().map(|_| self.resting.clone());
            let mut able_at_root = None;
            for (done, &node) in [root].iter().chain(members).enumerate() {
                let Some(chosen_so_far) = &mut resting else {
                    break;
                };
                self.budget.tick(done)?;
                let batch = Batch {
                    first: Rank((self.store.base + node.index()) as u64),
                    states: own.state(node),
                    sleeps: &[Sleep::ALL],
                };
                expander.expand_chosen(batch, &self.resting)?;
                let [chosen, able] = expander.last_choice();
                chosen_so_far
                    .iter_mut()
                    .zip(chosen)
                    .for_each(|(all, new)| *all |= new);
                let able: &Vec<u64> = able_at_root.get_or_insert_with(|| able.to_vec());
                if able
                    .iter()
                    .zip(chosen_so_far)
                    .all(|(able, chosen)| able & !*chosen == 0)
                {
                    resting = None;
                }
            }
            let level = self.levels.partition_point(|&(first, _)| first <= root) - 1;
            visit(Terminal {
                state: own.state(root),
                root: Root {
                    rank: (self.store.base + root.index()) as u32,
                    depth: self.levels[level].1,
                },
                resting,
                served,
            });
        }
        Ok(())
    }
}
