//! Takes every step from the states that a search kept, in parallel, to make their graph.

use cfsm_graph::{Budget, Buffer, Edge, Graph, Label, Node, Phase, Stop};
use cfsm_system::{Rank, Step, System};
use index_vec::IndexVec;

use super::index::{GROUP, Index};
use crate::expand::{Batch, Expander, Labels, Partition, Purpose, Sleep};
use crate::words::{ANY, at_width, width};

/// The words of states that one thread expands at a time.
const BATCH_WORDS: usize = 4096;

/// A system's graph, with the meaning of its nodes and labels.
#[derive(Debug)]
pub struct StateGraph<'b> {
    /// The graph.
    pub graph: Graph<'b>,
    /// The step of each label, without its changes.
    pub steps: IndexVec<Label, Step>,
    states: Buffer<'b, u64>,
    /// The system whose states they are.
    pub system: System<'b>,
}

impl<'b> StateGraph<'b> {
    /// The graph of the states that a search of `system` kept.
    pub fn new(
        system: &System<'b>,
        states: Buffer<'b, u64>,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        budget.progress().begin(Phase::Graph);
        let labels = Labels::default();
        let work = || at_width!(system, connect(system, &states, &labels, budget));
        let is_large = states.len() > BATCH_WORDS;
        Ok(Self {
            graph: if is_large {
                budget.pool().install(work)
            } else {
                work()
            }?,
            steps: labels.into_steps(),
            states,
            system: system.clone(),
        })
    }

    /// The packed state of a node.
    pub fn state(&self, node: Node) -> &[u64] {
        let words = self.system.words();
        &self.states[node.index() * words..][..words]
    }
}

/// One thread, and the edges of its last batch.
#[repr(align(128))]
struct GraphWorker<'p, const W: usize> {
    expander: Expander<'p, W>,
    targets: Vec<u64>,
    edges: Buffer<'p, Edge>,
    /// For each state, its number of edges and whether it is open.
    nodes: Vec<(usize, bool)>,
}

impl<const W: usize> GraphWorker<'_, W> {
    fn connect_batch(&mut self, batch: Batch, index: &Index<W>) -> Result<(), Stop> {
        let words = width::<W>(self.targets.len() / GROUP);
        self.expander.expand(batch)?;
        self.edges.truncate(0);
        self.nodes.clear();
        self.nodes.resize(batch.states.len() / words, (0, false));
        for &position in &self.expander.open {
            self.nodes[position].1 = true;
        }
        for steps in self.expander.pending().chunks(GROUP) {
            let targets = &mut self.targets[..steps.len() * words];
            for (&step, target) in steps.iter().zip(targets.chunks_exact_mut(words)) {
                self.expander.take(batch, step, target);
            }
            for (&step, target) in steps.iter().zip(index.find(targets)) {
                let (count, is_open) = &mut self.nodes[step.source()];
                let label = Label::from_raw(self.expander.label(step));
                match target {
                    Some(target) => {
                        self.edges.push(Edge { label, target })?;
                        *count += 1;
                    }
                    None => *is_open = true,
                }
            }
        }
        Ok(())
    }
}

fn connect<'b, const W: usize>(
    system: &System,
    states: &[u64],
    labels: &Labels,
    budget: &'b Budget<'b>,
) -> Result<Graph<'b>, Stop> {
    let (partition, words) = (Partition::new(system, W != ANY, budget)?, system.words());
    let index = Index::<W>::new(states, words, budget)?;
    let worker = |_| GraphWorker {
        expander: Expander::new(&partition, Purpose::Graph(labels), false, budget),
        targets: vec![0; GROUP * words],
        edges: Buffer::new(budget),
        nodes: Vec::new(),
    };
    let mut workers: Vec<_> = (0..budget.pool().size()).map(worker).collect();
    let sleeps = &vec![Sleep::default(); BATCH_WORDS.div_ceil(words)];
    let mut graph = Graph::new(budget)?;
    for wave in states.chunks(sleeps.len() * words * workers.len()) {
        budget.check(graph.node_count() as u64)?;
        let shares: Vec<_> = wave.chunks(sleeps.len() * words).collect();
        let busy = &mut workers[..shares.len()];
        budget.pool().each(busy, |share, worker| {
            let (first, states) = (Rank(0), shares[share]);
            worker.connect_batch(
                Batch {
                    first,
                    states,
                    sleeps,
                },
                &index,
            )
        })?;
        for worker in busy {
            let mut edges = &worker.edges[..];
            for &(count, is_open) in &worker.nodes {
                graph.push(&edges[..count], is_open)?;
                edges = &edges[count..];
            }
        }
    }
    Ok(graph)
}
