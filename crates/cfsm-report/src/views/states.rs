//! The reachability graph.

use cfsm_ccs::{Process, Space};
use cfsm_model::Model;
use cfsm_verify::excerpt::{Excerpt, ExcerptState};
use cfsm_verify::trace::{Call, NamedStep};

use super::blame::flag;
use super::service::graph_part;
use super::{lines, variable_name, variable_value};
use crate::draw::{Diagram, Edge, Mark, Node, NodeId, Part, Shape};
use crate::export::step_label;
use crate::words::{counted, listed, name, state_of};

/// The machines that are named in a note.
const MOST_NAMED: usize = 12;

/// The states of an excerpt, and the steps between them.
pub fn states(model: &Model, excerpt: &Excerpt) -> Diagram {
    let mut part = Part::default();
    for state in &excerpt.states {
        let is_initial = part.nodes.is_empty();
        let from = part.nodes.push(node(model, state, is_initial));
        part.edges.extend(state.steps.iter().map(|(step, to)| Edge {
            from,
            to: NodeId::new(to.index()),
            lines: lines([step_label(&NamedStep::new(model, step))]),
            mark: Mark::Plain,
        }));
    }
    let has = |mark| part.marks().any(|it| it == mark);
    let (count, bound) = (counted(part.nodes.len(), "state"), excerpt.bound);
    let machines = model.machines.iter().map(|it| name(&it.name));
    let machines = listed(machines, "and", MOST_NAMED);
    let mut notes = vec![
        match excerpt.is_whole() {
            true => format!("All {count} at bound {bound}."),
            false => format!("Only the first {count} at bound {bound}: there are more."),
        },
        format!("Each has the states of {machines}, then any messages and variables."),
    ];
    notes.extend(has(Mark::Defect).then(|| "Red, with ✘: a defect shows here.".into()));
    notes.extend(has(Mark::Open).then(|| "Amber, with …: some steps are not drawn.".into()));
    Diagram {
        title: format!("{}: the reachable states", model.source.name()),
        notes,
        parts: vec![part],
    }
}

fn node(model: &Model, state: &ExcerptState, is_initial: bool) -> Node {
    let at = &state.snapshot;
    let controls = || model.machines.indices().map(|id| state_of(model, at, id));
    let names: Vec<_> = controls().map(|it| name(&it.name)).collect();
    let queues = at.queues.iter_enumerated().filter(|it| !it.1.is_empty());
    let queues = queues.map(|(id, queue)| {
        let letters: Vec<_> = queue
            .iter()
            .map(|it| name(Call::message(model, it)))
            .collect();
        format!("{}: {}", name(&model.channels[id].name), letters.join(", "))
    });
    let values = model.variables.indices().map(|id| {
        let value = variable_value(model, at, id);
        format!("{}={value}", variable_name(model, id))
    });
    let values = Some(values.collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty());
    let mut lines = lines([names.join(", ")].into_iter().chain(queues).chain(values));

    let whole = lines.len();
    lines.extend(state.is_cut.then(|| "… cut by the bound".into()));
    if state.left_out > 0 {
        lines.push(format!("… {}", counted(state.left_out, "more step")));
    }
    let mark = match (state.violates.is_empty(), lines.len() == whole) {
        (false, _) => Mark::Defect,
        (true, false) => Mark::Open,
        (true, true) => Mark::Plain,
    };
    lines.extend(state.violates.iter().map(|&check| flag(model, check)));
    let is_final = controls().all(|it| it.is_final) && at.queues.iter().all(Vec::is_empty);
    Node {
        lines,
        shape: [Shape::Round, Shape::Double][usize::from(is_final)],
        is_initial,
        mark,
    }
}

/// The states of a search, which is meant to have stopped at as many as can be drawn.
pub fn process_states(process: &Process, space: &Space, marks_deadlocks: bool) -> Diagram {
    let actions = Vec::from_iter(process.actions().map(|it| process.action_text(it)));
    let text = |node| {
        lines([Vec::from_iter(
            space
                .state(node)
                .components()
                .map(|term| process.component_text(term)),
        )
        .join(" | ")])
    };
    let mut part = graph_part(&space.graph, &actions, usize::MAX, text);
    for (node, drawn) in space.graph.nodes().zip(&mut part.nodes) {
        if marks_deadlocks && drawn.mark == Mark::Plain && space.graph.edges(node).is_empty() {
            drawn.mark = Mark::Defect;
            drawn.lines.push("✘ deadlock".to_owned());
        }
    }
    let (count, has) = (counted(part.nodes.len(), "state"), |mark| {
        part.marks().any(|it| it == mark)
    });
    let mut notes = vec![match space.stopped {
        None => format!("All {count}, each with its components."),
        Some(_) => format!("Only the first {count}, each with its components: there are more."),
    }];
    notes.extend(has(Mark::Defect).then(|| "Red, with ✘: no step can be taken.".into()));
    notes.extend(has(Mark::Open).then(|| "Amber, with …: some steps are not drawn.".into()));
    Diagram {
        title: format!("{}: the reachable states", process.title()),
        notes,
        parts: vec![part],
    }
}
