//! Each machine's states and transitions. An array of machines is drawn once.

use std::collections::{BTreeSet, HashMap, HashSet};

use cfsm_model::{ChannelId, MachineId, Model, Transition, TransitionId};
use index_vec::IndexVec;

use super::blame::{Blame, Flags, counterexamples, legend};
use super::lines;
use crate::draw::{Diagram, Edge, Node, NodeId, Part, Shape};
use crate::findings::ReportOn;
use crate::words::{destination, name, origin};

/// The machines of a model, marked with what a check of it found.
pub fn machines(model: &Model, findings: Option<&ReportOn>) -> Diagram {
    let families = Families::new(model);
    let mut states = Flags::new();
    let mut edges = Flags::new();
    for found in counterexamples(findings) {
        let blame = Blame::of(model, &found.run, &found.defect);
        let state = |&id: &MachineId| (families.part_of[id], found.run.end.states[id]);
        states.raise(blame.machines.iter().map(state), found);
        let edge = |&id: &TransitionId| families.place_of(model, id);
        edges.raise(blame.transitions.iter().map(edge), found);
    }
    let (mut never_entered, mut never_fired) = (HashSet::new(), HashSet::new());
    if let Some(report) = findings
        .map(|it| it.report)
        .filter(|it| it.search.stopped.is_none())
    {
        let absent = report.outcomes.iter().flat_map(|it| &it.never_entered);
        never_entered.extend(absent.map(|it| (families.part_of[it.machine], it.state)));
        never_fired.extend(
            report
                .never_fired
                .iter()
                .map(|&id| model.transitions[id].span),
        );
    }

    let parts = families.all.iter().enumerate().map(|(part, family)| {
        let machine = &model.machines[family.first];
        let nodes = machine.states.iter_enumerated().map(|(id, state)| {
            let mut lines = lines([name(&state.name)]);
            let is_idle = never_entered.contains(&(part, id));
            Node {
                mark: states.show(model, (part, id), &mut lines, is_idle),
                lines,
                shape: [Shape::Round, Shape::Double][usize::from(state.is_final)],
                is_initial: id == machine.initial,
            }
        });
        let edges = family.edges.iter().enumerate().map(|(at, copies)| {
            let first = &model.transitions[copies[0]];
            let mut lines = label(model, copies);
            let is_idle =
                never_fired.contains(&first.span) || never_entered.contains(&(part, first.from));
            Edge {
                from: NodeId::new(first.from.index()),
                to: NodeId::new(first.to.index()),
                mark: edges.show(model, (part, at), &mut lines, is_idle),
                lines,
            }
        });
        Part {
            title: Some(match family.size {
                1 => name(&machine.name),
                size => format!("{} × {size}", name(&machine.family)),
            }),
            nodes: nodes.collect(),
            edges: edges.collect(),
        }
    });
    let parts: Vec<_> = parts.collect();
    let marks: Vec<_> = parts.iter().flat_map(Part::marks).collect();
    Diagram {
        title: format!("{}: the machines", model.source.name()),
        notes: legend(findings, &marks, "never executed"),
        parts,
    }
}

/// Where each machine and each transition is in the diagram of [`machines`].
pub(crate) struct Families {
    all: Vec<FamilyDiagram>,
    pub(crate) part_of: IndexVec<MachineId, usize>,
    edge_of: IndexVec<TransitionId, usize>,
}

struct FamilyDiagram {
    first: MachineId,
    size: usize,
    /// For each edge, the copies of a written transition that join its two states.
    edges: Vec<Vec<TransitionId>>,
}

impl Families {
    pub(crate) fn new(model: &Model) -> Self {
        let (mut all, mut part_of) = (Vec::new(), IndexVec::new());
        for instances in model.machines.raw.chunk_by(|a, b| a.family == b.family) {
            let (first, size, edges) = (part_of.next_idx(), instances.len(), Vec::new());
            part_of.extend(std::iter::repeat_n(all.len(), size));
            all.push(FamilyDiagram { first, size, edges });
        }
        let mut known = HashMap::new();
        let edge_of = model.transitions.iter_enumerated().map(|(id, it)| {
            let part: usize = part_of[it.machine];
            let edges = &mut all[part].edges;
            let key = (part, it.span, it.from, it.to);
            let edge = *known.entry(key).or_insert(edges.len());
            edges.resize_with(edges.len().max(edge + 1), Vec::new);
            edges[edge].push(id);
            edge
        });
        Self {
            edge_of: edge_of.collect(),
            all,
            part_of,
        }
    }

    /// The part and the edge that show a transition.
    pub(crate) fn place_of(&self, model: &Model, id: TransitionId) -> (usize, usize) {
        (
            self.part_of[model.transitions[id].machine],
            self.edge_of[id],
        )
    }
}

/// As in a statechart: `events`, `[guard]`, `/ effects`.
fn label(model: &Model, copies: &[TransitionId]) -> Vec<String> {
    let copies = || copies.iter().map(|&id| &model.transitions[id]);
    let Some(first) = copies().next() else {
        return Vec::new();
    };
    // A far end is named where it could be another, and is the same for every copy.
    let far_end = |channels: BTreeSet<ChannelId>, tell: fn(&Model, ChannelId) -> String| {
        let is_news = |&&id: &&ChannelId| model.machines.len() > 2 || model.channels[id].is_named;
        let mut ends = channels.iter().filter(is_news).map(|&id| tell(model, id));
        let end = ends.next()?;
        ends.all(|other| other == end).then_some(end)
    };
    let inputs = copies()
        .flat_map(|it| &it.receive)
        .flat_map(|it| &it.channels);
    let outputs = copies().flat_map(|it| &it.sends).map(|it| it.channel);
    let events = [
        Some(first.label.clone()),
        far_end(inputs.copied().collect(), origin).filter(|_| first.sends.is_empty()),
        far_end(outputs.collect(), destination),
    ];
    let events = events.into_iter().flatten().collect::<Vec<_>>().join(" ");
    lines([events].into_iter().chain(conditions(first)))
}

fn conditions(transition: &Transition) -> impl Iterator<Item = String> {
    let wording = &transition.wording;
    let guard = wording.guard.iter().map(|it| format!("[{it}]"));
    let assignments = wording.assignments.iter().map(|it| format!("/ {it}"));
    let action = wording.action.iter().map(|it| format!("action {it}"));
    guard.chain(assignments).chain(action)
}
