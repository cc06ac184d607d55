//! Strongly connected components, by Tarjan's algorithm with a stack of its own.

use crate::{Budget, Buffer, Edge, Graph, Node, Stop};

const UNSEEN: u32 = 0;

/// The components of a graph, numbered so that no edge leads to a later one.
#[derive(Debug)]
pub struct Components<'b> {
    /// While a node is on the stack, the lowest visit that it is known to reach. Afterwards, the
    /// complement of its component's number, which is above every visit on the stack.
    marks: Buffer<'b, u32>,
    /// The nodes, component by component.
    members: Buffer<'b, Node>,
    /// Where each component starts in `members`, and then their end.
    starts: Buffer<'b, u32>,
}

#[derive(Clone, Copy)]
struct Frame {
    node: Node,
    next_edge: u32,
    visit: u32,
}

impl<'b> Components<'b> {
    /// The components that the edges which `keeps` accepts make.
    pub fn new(
        graph: &Graph,
        keeps: impl Fn(Edge) -> bool,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let mut found = Self {
            marks: Buffer::filled(budget, graph.node_count(), UNSEEN)?,
            members: Buffer::new(budget),
            starts: Buffer::filled(budget, 1, 0)?,
        };
        found.members.reserve(graph.node_count())?;
        let (mut frames, mut stack) = (Buffer::<Frame>::new(budget), Buffer::new(budget));
        for root in graph.nodes() {
            let mut entered = Some(root).filter(|root| found.marks[root.index()] == UNSEEN);
            loop {
                if let Some(node) = entered.take() {
                    budget.tick(found.members.len() + stack.len())?;
                    stack.push(node)?;
                    let (visit, next_edge) = (stack.len() as u32, 0);
                    found.marks[node.index()] = visit;
                    frames.push(Frame {
                        node,
                        next_edge,
                        visit,
                    })?;
                }
                let Some(frame) = frames.last_mut() else {
                    break;
                };
                entered = found.scan(graph, &keeps, frame);
                if entered.is_none() {
                    let Frame { node, visit, .. } = *frame;
                    frames.pop();
                    if found.marks[node.index()] == visit {
                        found.close(&stack[visit as usize - 1..])?;
                        stack.truncate(visit as usize - 1);
                    }
                }
            }
        }
        Ok(found)
    }

    /// Follows a node's edges up to the first that leads to an unseen node.
    fn scan(
        &mut self,
        graph: &Graph,
        keeps: impl Fn(Edge) -> bool,
        frame: &mut Frame,
    ) -> Option<Node> {
        let mut lowest = self.marks[frame.node.index()];
        let mut unseen = None;
        for &edge in &graph.edges(frame.node)[frame.next_edge as usize..] {
            if keeps(edge) {
                match self.marks[edge.target.index()] {
                    UNSEEN => {
                        unseen = Some(edge.target);
                        break;
                    }
                    mark => lowest = lowest.min(mark),
                }
            }
            frame.next_edge += 1;
        }
        self.marks[frame.node.index()] = lowest;
        unseen
    }

    fn close(&mut self, nodes: &[Node]) -> Result<(), Stop> {
        let mark = !(self.count() as u32);
        nodes
            .iter()
            .for_each(|node| self.marks[node.index()] = mark);
        self.members.extend(nodes.iter().copied())?;
        self.starts.push(self.members.len() as u32)
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The component of a node.
    #[inline]
    pub fn of(&self, node: Node) -> usize {
        !self.marks[node.index()] as usize
    }

    /// The nodes of a component.
    #[inline]
    pub fn members(&self, component: usize) -> &[Node] {
        &self.members[self.starts[component] as usize..self.starts[component + 1] as usize]
    }

    /// For each component, the union of the `flags` of all nodes that it can reach.
    /// `keeps` has to accept the edges that made the components.
    pub fn reachable(
        &self,
        graph: &Graph,
        keeps: impl Fn(Edge) -> bool,
        flags: impl Fn(Node) -> u64,
        budget: &'b Budget<'b>,
    ) -> Result<Buffer<'b, u64>, Stop> {
        let mut unions = Buffer::filled(budget, self.count(), 0)?;
        for node in graph.nodes() {
            budget.tick(node.index())?;
            unions[self.of(node)] |= flags(node);
        }
        // The first component leads to no other.
        let later = self
            .members
            .iter()
            .skip(self.starts.get(1).map_or(0, |&end| end as usize));
        for (done, &node) in later.enumerate() {
            budget.tick(done)?;
            let targets = graph
                .edges(node)
                .iter()
                .filter(|&&edge| keeps(edge))
                .map(|edge| self.of(edge.target));
            unions[self.of(node)] |= targets.fold(0, |union, target| union | unions[target]);
        }
        Ok(unions)
    }
}
