//! The run that explains a formula's value.
//!
//! A true `or` or diamond, like a false `and` or box, needs one reason, and the search tries each.
//! The other gates need all their inputs. One run can go on past those only if all inputs but one
//! are plain from the node itself.

use cfsm_graph::{Budget, Components, Edge, Graph, Label, Node, Path, Stop, shortest};
use cfsm_model::hml::TermId;

use super::circuit::{Circuit, GateId, Reach};
use super::solve::Truths;
use crate::pairs::Pairs;

struct Explainer<'a> {
    graph: &'a Graph<'a>,
    circuit: &'a Circuit,
    values: &'a Truths<'a>,
    /// The value to be explained.
    truth: bool,
    /// For each gate, the last pair for which it was looked at.
    seen: Vec<Option<Node>>,
    /// The steps from this pair, each with the gate to explain after it, and whether it explains
    /// anything to take it for ever.
    steps: Vec<(Edge, GateId, bool)>,
}

/// The search goes through pairs of a gate and a node. The lowest bit of a label between two says
/// whether a loop may rest on that step.
pub(super) fn explain(
    graph: &Graph,
    circuit: &Circuit,
    values: &Truths,
    start: Node,
    budget: &Budget,
) -> Result<Option<Justification>, Stop> {
    let mut explainer = Explainer {
        graph,
        circuit,
        values,
        truth: values.truths[circuit.goal][start.index()],
        seen: vec![None; circuit.gates.len()],
        steps: Vec::new(),
    };
    let mut pairs = Pairs::new(graph, (circuit.goal.raw(), start), budget)?;
    let (mut reasons, mut edges) = (Graph::new(budget)?, Vec::new());
    let justification = |pairs: &Pairs, end, cycle: Vec<Edge>, rest| {
        let original = |edge: Edge| Edge {
            label: Label::new(edge.label.index() / 2),
            target: pairs.node(edge.target),
        };
        let stem = pairs.path_to(end).into_iter().map(original).collect();
        let path = Path::new(start, stem, cycle.into_iter().map(original).collect());
        (!path.edges.is_empty()).then_some(Justification { path, rest })
    };
    while let number = Node::new(reasons.node_count())
        && let Some(pair) = pairs.get(number)
    {
        budget.tick(number.index())?;
        if let Some(rest) = explainer.look(number, GateId::from_raw(pair.place), pair.node) {
            return Ok(justification(&pairs, number, Vec::new(), rest));
        }
        edges.clear();
        for (edge, gate, lasts) in explainer.steps.drain(..) {
            let label = Label::new(edge.label.index() * 2 + usize::from(lasts));
            edges.push(pairs.enter(number, label, (gate.raw(), edge.target))?);
        }
        reasons.push(&edges, false)?;
    }
    pairs.close();

    let components = Components::new(&reasons, |_| true, budget)?;
    for entry in reasons.nodes() {
        budget.tick(entry.index())?;
        let stays = |edge: Edge| components.of(edge.target) == components.of(entry);
        let mut edges = reasons.edges(entry).iter().copied();
        if let Some(first) = edges.find(|&edge| stays(edge) && edge.label.index() % 2 == 1) {
            let (mut cycle, closes) = (vec![first], |edge: Edge| edge.target == entry);
            if !closes(first) {
                cycle.extend(shortest(&reasons, first.target, stays, closes, budget)?);
            }
            return Ok(justification(&pairs, entry, cycle, None));
        }
    }
    Ok(None)
}

impl Explainer<'_> {
    /// Gathers the steps that may explain a gate in a node. Returns what is left to say if a run
    /// can end here instead.
    fn look(&mut self, pair: Node, first: GateId, node: Node) -> Option<Option<TermId>> {
        let (circuit, values, truth) = (self.circuit, self.values, self.truth);
        let agrees = |gate: GateId, node: Node| values.truths[gate][node.index()] == truth;
        // Each gate, with the first on the way to it that needs all its inputs.
        let mut gates = vec![(first, None)];
        while let Some((id, whole)) = gates.pop() {
            let gate = &circuit.gates[id];
            if self.seen[id.index()].replace(pair) == Some(pair) || !agrees(id, node) {
                continue;
            } else if circuit.constant(id).is_some() {
                return Some(whole);
            }
            let is_here = matches!(gate.reach, Reach::Here);
            if gate.is_all == truth && !(is_here && gate.inputs.len() == 1) {
                let whole = whole.or(Some(gate.term));
                let mut distant = (gate.inputs.iter()).filter(|&&it| !circuit.gates[it].is_local);
                match (distant.next(), distant.next()) {
                    (Some(&only), None) if is_here => gates.push((only, whole)),
                    _ => return Some(whole),
                }
                continue;
            }
            let (takes, then, lasts) = match &gate.reach {
                Reach::Here => {
                    gates.extend(gate.inputs.iter().rev().map(|&input| (input, whole)));
                    continue;
                }
                Reach::Step(takes) => (takes, gate.inputs[0], values.assumed[id] == Some(truth)),
                Reach::Silence => {
                    gates.push((gate.inputs[0], whole));
                    (&circuit.is_silent, id, false)
                }
            };
            let edges = self.graph.edges(node).iter();
            let taken = edges.filter(|it| takes[it.label.index()] && agrees(then, it.target));
            self.steps.extend(taken.map(|&edge| (edge, then, lasts)));
        }
        None
    }
}

/// A run of at least one step that shows why a formula is true, or false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Justification {
    /// The run. Without a loop, no shorter one explains the answer.
    pub path: Path,
    /// The term that has the formula's truth where the run ends, unless the steps say it all.
    pub rest: Option<TermId>,
}
