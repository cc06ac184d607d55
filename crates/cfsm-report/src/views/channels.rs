//! Who talks to whom. A pair channel is an edge, and a named one is a node.

use cfsm_model::{ChannelId, Faults, MachineId, Model};
use cfsm_verify::ChannelUse;

use super::blame::{Blame, Flags, counterexamples, legend};
use super::lines;
use crate::draw::{Diagram, Edge, Mark, Node, NodeId, Part, Shape};
use crate::findings::ReportOn;
use crate::words::{listed, name};

/// The messages that are named for one channel.
const MOST_MESSAGES: usize = 8;

/// The machines and channels of a model, marked with what a check of it found.
pub fn channels(model: &Model, findings: Option<&ReportOn>) -> Diagram {
    let (mut machines, mut channels) = (Flags::new(), Flags::new());
    for found in counterexamples(findings) {
        let blame = Blame::of(model, &found.run, &found.defect);
        match blame.channel {
            Some(channel) => channels.raise([channel], found),
            None => machines.raise(blame.parties(model), found),
        }
    }
    let mut part = Part::default();
    for (id, machine) in model.machines.iter_enumerated() {
        let mut lines = lines([name(&machine.name)]);
        part.nodes.push(Node {
            mark: machines.show(model, id, &mut lines, false),
            lines,
            shape: Shape::Box,
            is_initial: false,
        });
    }

    let node = |id: &MachineId| NodeId::new(id.index());
    for (id, channel) in model.channels.iter_enumerated() {
        // A reduced search does not see the model's own peaks.
        let report = findings
            .map(|it| it.report)
            .filter(|it| !it.search.is_reduced());
        let usage = report.map(|it| it.search.channels[id]);
        let is_idle = usage.is_some_and(|it| it.peak == 0 && !it.is_cut)
            && report.is_some_and(|it| it.search.stopped.is_none());
        let mut lines = label(model, id, usage);
        let mark = channels.show(model, id, &mut lines, is_idle);
        let edge = |from, to, lines, mark| Edge {
            from,
            to,
            lines,
            mark,
        };
        if let (false, [from], [to]) = (channel.is_named, &*channel.senders, &*channel.receivers) {
            part.edges.push(edge(node(from), node(to), lines, mark));
            continue;
        }
        let pipe = part.nodes.push(Node {
            lines,
            shape: Shape::Pipe,
            is_initial: false,
            mark,
        });
        let into = channel.senders.iter().map(|id| (node(id), pipe));
        let out = channel.receivers.iter().map(|id| (pipe, node(id)));
        let mark = if is_idle { mark } else { Mark::Plain };
        (part.edges).extend(
            into.chain(out)
                .map(|(from, to)| edge(from, to, Vec::new(), mark)),
        );
    }
    let marks: Vec<_> = part.marks().collect();
    Diagram {
        title: format!("{}: who talks to whom", model.source.name()),
        notes: legend(findings, &marks, "never used"),
        parts: vec![part],
    }
}

fn label(model: &Model, id: ChannelId, usage: Option<ChannelUse>) -> Vec<String> {
    let channel = &model.channels[id];
    let messages = channel.carries.iter().filter(|&&it| it != Model::CORRUPT);
    let messages = messages.map(|&it| name(&model.messages[it].name));
    let sizes = [
        channel.capacity.map(|it| format!("capacity {it}")),
        usage.map(|it| format!("peak {}", it.peak)),
        usage
            .filter(|it| it.is_cut)
            .map(|_| "cut by the bound".into()),
    ];
    let faults = Some(channel.faults).filter(|&it| it != Faults::default());
    let paragraphs = [
        channel.is_named.then(|| name(&channel.name)),
        Some(listed(messages, "and", MOST_MESSAGES)),
        faults.map(|it| format!("may {}", it.to_string().replace(',', ", "))),
        Some(sizes.into_iter().flatten().collect::<Vec<_>>().join(", ")),
    ];
    lines(paragraphs.into_iter().flatten().filter(|it| !it.is_empty()))
}
