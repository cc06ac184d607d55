//! A formula as gates, each with one value in every node. Only a definition closes a cycle of gates.

use cfsm_graph::{Graph, Label};
use cfsm_model::hml::{Formula, Modality, TAU, Term, TermId};
use index_vec::IndexVec;

index_vec::define_index_type! {
    pub(super) struct GateId = u32;
}

/// Where a gate reads its inputs.
pub(super) enum Reach {
    /// In the node itself.
    Here,
    /// After each step with one of these labels.
    Step(Vec<bool>),
    /// After any number of silent steps.
    Silence,
}

/// True when all, or any, of the values that it reads are.
pub(super) struct Gate {
    pub(super) is_all: bool,
    pub(super) reach: Reach,
    /// Exactly one, unless the reach is [`Reach::Here`]. A constant has none.
    pub(super) inputs: Vec<GateId>,
    /// The term that it is, or is a part of.
    pub(super) term: TermId,
    /// For a definition, its value where nothing but itself decides it.
    pub(super) assumed: Option<bool>,
    /// Whether a node's own steps show its value.
    pub(super) is_local: bool,
}

pub(super) struct Circuit {
    /// The definitions come first.
    pub(super) gates: IndexVec<GateId, Gate>,
    pub(super) goal: GateId,
    /// By label.
    pub(super) is_silent: Vec<bool>,
}

impl Circuit {
    pub(super) fn new(
        graph: &Graph,
        formula: &Formula,
        goal: TermId,
        matches: &dyn Fn(Label, &str) -> bool,
        is_silent: &dyn Fn(Label) -> bool,
    ) -> Self {
        let edges = graph.nodes().flat_map(|node| graph.edges(node));
        let labels = edges.map(|edge| edge.label.index() + 1).max().unwrap_or(0);
        let mut circuit = Self {
            gates: IndexVec::new(),
            goal: GateId::new(0),
            is_silent: (0..labels).map(Label::new).map(is_silent).collect(),
        };
        for definition in formula.definitions() {
            let id = circuit.push(false, Reach::Here, Vec::new(), definition.body);
            circuit.gates[id].assumed = Some(definition.is_max);
            circuit.gates[id].is_local = false;
        }
        let mut gates: IndexVec<TermId, GateId> = IndexVec::new();
        for (id, term) in formula.terms().iter_enumerated() {
            let is_all = matches!(term, Term::Constant(true) | Term::And(_) | Term::Box(..));
            gates.push(match term {
                Term::Constant(_) => circuit.push(is_all, Reach::Here, Vec::new(), id),
                Term::Variable(definition) => GateId::new(definition.index()),
                Term::And(parts) | Term::Or(parts) => {
                    let inputs = parts.iter().map(|&part| gates[part]).collect();
                    circuit.junction(is_all, inputs, id)
                }
                Term::Diamond(modality, then) | Term::Box(modality, then) => {
                    circuit.modal(is_all, modality, gates[*then], id, matches)
                }
            });
        }
        for (gate, definition) in circuit.gates.iter_mut().zip(formula.definitions()) {
            gate.inputs.push(gates[definition.body]);
        }
        circuit.goal = gates[goal];
        circuit
    }

    /// The value of a gate that has the same one in every node of every graph.
    pub(super) fn constant(&self, id: GateId) -> Option<bool> {
        let gate = &self.gates[id];
        (gate.inputs.is_empty() && gate.assumed.is_none()).then_some(gate.is_all)
    }

    fn push(&mut self, is_all: bool, reach: Reach, inputs: Vec<GateId>, term: TermId) -> GateId {
        let is_local = match reach {
            Reach::Here => inputs.iter().all(|&input| self.gates[input].is_local),
            Reach::Step(_) => self.constant(inputs[0]).is_some(),
            Reach::Silence => false,
        };
        self.gates.push(Gate {
            is_all,
            reach,
            inputs,
            term,
            assumed: None,
            is_local,
        })
    }

    /// Constants are folded, here and below, so that no missing step casts doubt on them.
    fn junction(&mut self, is_all: bool, mut inputs: Vec<GateId>, term: TermId) -> GateId {
        inputs.retain(|&input| self.constant(input) != Some(is_all));
        match inputs.iter().find(|&&it| self.constant(it).is_some()) {
            Some(&decisive) => decisive,
            None => self.push(is_all, Reach::Here, inputs, term),
        }
    }

    fn silence(&mut self, is_all: bool, then: GateId, term: TermId) -> GateId {
        match self.constant(then) {
            Some(_) => then,
            None => self.push(is_all, Reach::Silence, vec![then], term),
        }
    }

    fn modal(
        &mut self,
        is_all: bool,
        modality: &Modality,
        then: GateId,
        term: TermId,
        matches: &dyn Fn(Label, &str) -> bool,
    ) -> GateId {
        if self.constant(then) == Some(is_all) {
            return then;
        }
        let names = |fits: &dyn Fn(&str) -> bool| {
            (modality.actions.as_ref()).is_none_or(|names| names.iter().any(|name| fits(name)))
        };
        let has_tau = names(&|name| name == TAU);
        let takes = |(label, &is_silent)| match is_silent {
            true => has_tau && !modality.is_weak,
            false => names(&|name| name != TAU && matches(Label::new(label), name)),
        };
        let reach = Reach::Step(self.is_silent.iter().enumerate().map(takes).collect());
        if !modality.is_weak {
            return self.push(is_all, reach, vec![then], term);
        }
        let after = self.silence(is_all, then, term);
        let mut middle = self.push(is_all, reach, vec![after], term);
        if has_tau {
            middle = self.junction(is_all, vec![then, middle], term);
        }
        self.silence(is_all, middle, term)
    }
}
