//! The state graph in the Aldebaran format of CADP and mCRL2.

use std::io::{self, Write};

use cfsm_graph::Graph;
use cfsm_system::Fate;
use cfsm_verify::trace::NamedStep;

use crate::words::visible;

/// Writes a graph with a name for each of its labels.
pub fn write_aut(graph: &Graph, labels: &[String], out: &mut impl Write) -> io::Result<()> {
    let labels = Vec::from_iter(labels.iter().map(|it| visible(it).replace('"', "'")));
    writeln!(
        out,
        "des (0, {}, {})",
        graph.edge_count(),
        graph.node_count()
    )?;
    for node in graph.nodes() {
        for edge in graph.edges(node) {
            writeln!(
                out,
                "({}, \"{}\", {})",
                node.index(),
                labels[edge.label.index()],
                edge.target.index()
            )?;
        }
    }
    Ok(())
}

/// The machine that moves and all that it does, as in `Server ?req !ack`.
pub fn step_label(step: &NamedStep) -> String {
    let mut words = vec![step.machine.clone()];
    if let Some(received) = &step.received {
        let copy = if received.duplicated {
            " duplicated"
        } else {
            ""
        };
        words.push(format!("?{}{copy}", received.what.message));
    }
    words.extend(step.sent.iter().map(|sent| match sent.fate {
        Fate::Queued => format!("!{}", sent.what.message),
        Fate::Corrupted => format!("!{} corrupted", sent.what.message),
        Fate::Lost => format!("!{} lost", sent.what.message),
    }));
    if words.len() == 1 {
        words.push(step.event.replacen('τ', "tau", 1));
    }
    words.extend(step.action.iter().map(|call| format!("/ {call}")));
    words.join(" ")
}
