//! Graphs with numbered actions, and the rules by which two are compared.

use cfsm_graph::{Graph, Label};

/// The action that no observer sees.
pub const SILENT: Label = Label::from_raw_unchecked(0);

/// A graph, and what an observer sees of its steps.
#[derive(Debug)]
pub struct ActionGraph<'b> {
    /// The graph.
    pub graph: Graph<'b>,
    /// For each of its labels, an action. These mean the same in both graphs of a comparison.
    pub actions: Vec<Label>,
}

/// How steps are matched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// Silent steps may come before and after each match.
    pub(super) is_weak: bool,
    /// An open node may have any step, and so can match anything.
    pub(super) minds_open: bool,
}
