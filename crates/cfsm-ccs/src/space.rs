//! The breadth-first search of a process, and the graph that it makes.
//!
//! A stored state is the number of its *shape*, the operators with blanks for components, and then
//! the components as bit fields. Most processes have one shape, and a step sets one or two fields.

use cfsm_graph::{Budget, Buffer, Edge, Graph, Lists, Node, Phase, Stop};

use crate::process::Stepper;
use crate::step::StatePart;
use crate::term::{File, TermId};
use crate::{Move, Process, State};

/// With no limit on states, a search spends only so much on states that are larger than any that
/// the file writes out, since the process very likely grows without end. A step from one costs the
/// state's parts, and some upkeep.
const GROWTH_ALLOWANCE: usize = 100_000_000;
const UPKEEP: usize = 16;

/// The reachable states of a process, or as many as the limits allowed.
#[derive(Debug)]
pub struct Space<'p, 'b> {
    /// Its labels are those of [`Action::label`](crate::Action::label). If the search stopped at
    /// anything but [`Stop::States`], edges may lead to nodes that it lacks.
    pub graph: Graph<'b>,
    /// The distance to the farthest state found.
    pub depth: u64,
    /// Why some states may be missing.
    pub stopped: Option<Stop>,
    /// Whether some state is larger than any that the file writes out.
    pub has_grown: bool,
    /// The nearest state that has no step.
    pub deadlock: Option<Node>,
    stepper: Stepper<'p>,
    store: Store<'b>,
    /// The first node at each distance from the start.
    levels: Buffer<'b, Node>,
}

#[derive(Debug)]
struct Store<'b> {
    shapes: Lists<'b, StatePart>,
    states: Lists<'b, u64>,
    /// Of one field.
    bits: u32,
}

impl Store<'_> {
    /// The word and the shift of a component. The first fields make room for the shape.
    #[inline]
    fn field(&self, position: u32) -> (usize, u32) {
        let (field, in_word) = (position + u32::BITS.div_ceil(self.bits), 64 / self.bits);
        ((field / in_word) as usize, field % in_word * self.bits)
    }

    fn shape_of(state: &State) -> Vec<StatePart> {
        let blanked = state.0.iter().map(|&part| match part {
            StatePart::Component(_) => StatePart::Component(File::NIL),
            operator => operator,
        });
        blanked.collect()
    }

    fn pack(&self, shape: u32, state: &State, words: &mut Vec<u64>) {
        words.clear();
        words.push(shape.into());
        for (term, position) in state.components().zip(0..) {
            let (word, shift) = self.field(position);
            words.resize(word + 1, 0);
            words[word] |= u64::from(term.raw()) << shift;
        }
    }

    fn shape(&self, words: &[u64]) -> &[StatePart] {
        self.shapes.get(words[0] as u32)
    }

    fn unpack(&self, words: &[u64], state: &mut State) {
        self.shape(words).clone_into(&mut state.0);
        let components = state.0.iter_mut().filter_map(|part| match part {
            StatePart::Component(term) => Some(term),
            _ => None,
        });
        for (term, position) in components.zip(0..) {
            let (word, shift) = self.field(position);
            *term = TermId::from_raw((words[word] >> shift & ((1 << self.bits) - 1)) as u32);
        }
    }

    fn find(&self, state: &State) -> Option<Node> {
        let mut words = Vec::new();
        self.pack(self.shapes.find(&Self::shape_of(state))?, state, &mut words);
        self.states.find(&words).map(Node::from_raw)
    }
}

impl<'p, 'b> Space<'p, 'b> {
    /// Searches a process. It fails only when there is no room for the first state.
    pub fn new(
        process: &'p Process,
        stops_at_deadlock: bool,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        budget.progress().begin(Phase::Search);
        let mut space = Self {
            graph: Graph::new(budget)?,
            depth: 0,
            stopped: None,
            has_grown: false,
            deadlock: None,
            stepper: Stepper::new(process),
            levels: Buffer::filled(budget, 1, Node::new(0))?,
            store: Store {
                shapes: Lists::new(budget),
                states: Lists::new(budget),
                bits: process.file.terms.len().ilog2() + 1,
            },
        };
        let mut words = Vec::new();
        space.pack(process.initial(), &mut words)?;
        space.store.states.intern(&words)?;
        if let Err(stop) = space.search(stops_at_deadlock, budget) {
            space.stopped = Some(stop);
        }
        Ok(space)
    }

    fn pack(&mut self, state: &State, words: &mut Vec<u64>) -> Result<(), Stop> {
        let (shape, _) = self.store.shapes.intern(&Store::shape_of(state))?;
        self.store.pack(shape, state, words);
        Ok(())
    }

    fn search(&mut self, stops_at_deadlock: bool, budget: &Budget) -> Result<(), Stop> {
        let (mut state, mut source, mut target) = (State::default(), Vec::new(), Vec::new());
        let (mut moves, mut edges) = (Vec::new(), Vec::new());
        let (mut level_end, mut spent, mut work) = (1, 0, 0);
        let limit = Some(budget.max_states()).filter(|&most| most != u64::MAX);
        while let node = self.graph.node_count()
            && node < self.state_count()
        {
            if node == level_end {
                (level_end, self.depth) = (self.state_count(), self.depth + 1);
                self.levels.push(Node::new(node))?;
                budget.progress().reach_depth(self.depth);
            }
            if limit.is_none() && spent > GROWTH_ALLOWANCE {
                self.stopped = Some(Stop::States);
                self.graph.push(&[], true)?;
                continue;
            }
            (self.store.states.get(node as u32)).clone_into(&mut source);
            self.store.unpack(&source, &mut state);
            let mut is_open = !self.stepper.moves(&state, &mut moves);
            if state.0.len() > self.stepper.process.largest {
                self.has_grown = true;
                spent = spent.saturating_add(moves.len() * (state.0.len() + UPKEEP));
            }

            edges.clear();
            for step in &moves {
                if work % 1024 == 0 || source.len() > 64 {
                    budget.check(self.state_count() as u64)?;
                }
                work += 1_u64;
                let is_full = limit.is_some_and(|most| self.state_count() as u64 >= most);
                target.clone_from(&source);
                let found = match self.take(&state, step, &mut target)? {
                    false => None,
                    true if is_full => self.store.states.find(&target),
                    true => Some(self.store.states.intern(&target)?.0),
                };
                is_open |= found.is_none();
                edges.extend(found.map(|number| Edge {
                    label: step.action.label(),
                    target: Node::from_raw(number),
                }));
            }
            if is_open {
                self.stopped = Some(Stop::States);
            }
            edges.sort_unstable_by_key(|edge| (edge.target, edge.label));
            edges.dedup();
            self.graph.push(&edges, is_open)?;
            if moves.is_empty() {
                self.deadlock.get_or_insert(Node::new(node));
                if stops_at_deadlock && node + 1 < self.state_count() {
                    return Err(Stop::FailFast);
                }
            }
        }
        Ok(())
    }

    /// Turns the words of a state into those after a step, unless that grows too large.
    #[inline]
    fn take(&mut self, state: &State, step: &Move, words: &mut Vec<u64>) -> Result<bool, Stop> {
        for share in step.shares() {
            let offer = share.offer(&self.stepper.process.offers);
            let [StatePart::Component(term)] = offer.target.0[..] else {
                let target = self.stepper.after(state, step);
                return target.map_or(Ok(false), |it| self.pack(&it, words).map(|()| true));
            };
            let (word, shift) = self.store.field(share.position);
            words[word] ^= u64::from(term.raw() ^ share.component.raw()) << shift;
        }
        Ok(true)
    }

    /// Whose states these are.
    pub fn process(&self) -> &'p Process {
        self.stepper.process
    }

    /// The number of states found.
    pub fn state_count(&self) -> usize {
        self.store.states.count()
    }

    /// The whole of what was searched, unless the search ran out of time or memory.
    pub fn sound_graph(&self) -> Result<&Graph<'b>, Stop> {
        match self.stopped {
            None | Some(Stop::States) => Ok(&self.graph),
            Some(stop) => Err(stop),
        }
    }

    /// The state of a node.
    pub fn state(&self, node: Node) -> State {
        let mut state = State::default();
        (self.store).unpack(self.store.states.get(node.raw()), &mut state);
        state
    }

    /// A shortest path to a node that was examined. It needs no budget, so it serves after any stop.
    pub fn way_to(&self, mut goal: Node) -> Vec<Edge> {
        let mut way = Vec::new();
        while goal.index() > 0 {
            // Nodes are numbered as they are found, so the first edge to one is from its parent.
            let level = self.levels.partition_point(|&start| start <= goal) - 1;
            let mut parents =
                (self.levels[level - 1].index()..self.graph.node_count()).map(Node::new);
            let entry = |node| {
                Some((
                    node,
                    *self.graph.edges(node).iter().find(|it| it.target == goal)?,
                ))
            };
            let Some((parent, edge)) = parents.find_map(entry) else {
                break;
            };
            way.push(edge);
            goal = parent;
        }
        way.reverse();
        way
    }

    /// The node that some moves lead to, if the search found it.
    pub fn node_after(&self, moves: &[Move]) -> Option<Node> {
        let (start, mut stepper) = (self.stepper.process.initial().clone(), self.stepper.clone());
        let end = (moves.iter()).try_fold(start, |state, step| stepper.after(&state, step))?;
        self.store.find(&end)
    }

    /// The moves that make a path from the start.
    pub fn moves_along(&self, edges: &[Edge]) -> Option<Vec<Move>> {
        let (mut node, mut moves, mut stepper) = (Node::new(0), Vec::new(), self.stepper.clone());
        let along = |edge: &Edge| {
            let state = self.state(std::mem::replace(&mut node, edge.target));
            stepper.moves(&state, &mut moves);
            moves.iter().copied().find(|step| {
                let mut target = || self.store.find(&stepper.after(&state, step)?);
                step.action.label() == edge.label && target() == Some(edge.target)
            })
        };
        edges.iter().map(along).collect()
    }
}
