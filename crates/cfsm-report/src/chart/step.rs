//! What a chart shows of one step.

use anstyle::Style;
use cfsm_model::Span;
use cfsm_system::Fate;

use crate::page::paint;

/// Who has a lifeline: a machine, a component, or a channel with no one machine at its far end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Party {
    pub(crate) is_channel: bool,
    pub(crate) number: usize,
    pub(crate) title: String,
}

/// A message, and where it waits to be received.
#[derive(Debug)]
pub(crate) struct Passage {
    pub(crate) label: String,
    pub(crate) waits_at: Party,
}

/// One step, in words and arrows.
#[derive(Debug)]
pub struct StepView {
    pub(crate) mover: Party,
    /// In a handshake, the one who moves with it.
    pub(crate) partner: Option<Party>,
    /// Where it is written.
    pub(crate) span: Span,
    /// With whether a copy stays, and the numbers of the machines that may have sent it.
    pub(crate) received: Option<(Passage, bool, Vec<usize>)>,
    pub(crate) sent: Vec<(Passage, Fate)>,
    pub(crate) clauses: Vec<(Style, String)>,
}

impl StepView {
    pub(super) fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.received
            .iter()
            .map(|it| &it.0)
            .chain(self.sent.iter().map(|it| &it.0))
    }

    pub(super) fn parties(&self) -> impl Iterator<Item = &Party> {
        self.passages().map(|it| &it.waits_at).chain([&self.mover])
    }

    /// The step on one line.
    pub(crate) fn sentence(&self) -> String {
        Vec::from_iter(self.clauses.iter().map(|(style, text)| paint(*style, text))).join(", ")
    }

    /// The same, with no styles.
    pub(crate) fn plain_sentence(&self) -> String {
        Vec::from_iter(self.clauses.iter().map(|(_, text)| &**text)).join(", ")
    }
}
