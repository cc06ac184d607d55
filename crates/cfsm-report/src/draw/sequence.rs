//! Lifelines, the steps on them, and the messages between those.

use index_vec::IndexVec;

use super::Mark;

index_vec::define_index_type! {
    /// A lifeline, counted from the left.
    pub struct LaneId = usize;
}

index_vec::define_index_type! {
    /// A step, counted from the top.
    pub struct RowId = usize;
}

/// A sequence chart.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    /// What it shows.
    pub title: String,
    /// What a reader has to know, such as why the run is a defect.
    pub notes: Vec<String>,
    /// The lifelines.
    pub lanes: IndexVec<LaneId, Lane>,
    /// The steps.
    pub rows: IndexVec<RowId, Row>,
    /// The deliveries in their order, then the messages that are lost or waiting.
    pub messages: Vec<Message>,
    /// The first of the rows that repeat for ever, which run to the last.
    pub loop_start: Option<RowId>,
}

/// A lifeline.
#[derive(Clone, Debug)]
pub struct Lane {
    /// Its heading.
    pub name: String,
    /// The state above the first row. A lane with none takes no steps: messages only go to it.
    pub start: Option<String>,
    /// What is wrong with it after the last row.
    pub trouble: Option<String>,
}

/// A step.
#[derive(Clone, Debug)]
pub struct Row {
    /// The step that it is part of, counted from 1 in this chart.
    pub step: usize,
    /// What stands in the margin, such as its number.
    pub stamp: String,
    /// Who takes it.
    pub lane: LaneId,
    /// The state that it leads to.
    pub state: String,
    /// What it does that no message shows.
    pub remark: String,
}

/// One delivery of a message, or the lack of one.
#[derive(Clone, Debug)]
pub struct Message {
    /// What was sent.
    pub label: String,
    /// The name of its channel.
    pub channel: String,
    /// The sender.
    pub from: LaneId,
    /// The step that sent it, unless that is above the first row.
    pub sent: Option<RowId>,
    /// The receiver, or whom it was meant for.
    pub to: LaneId,
    /// What came of it.
    pub arrival: Arrival,
    /// Whether it was garbled on the way.
    pub is_corrupted: bool,
    /// Whether it has been delivered before.
    pub is_duplicate: bool,
}

/// What comes of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// This step receives it.
    Received(RowId),
    /// It vanishes as it is sent.
    Lost,
    /// It is still in its channel after the last row.
    Queued,
    /// It is still there, and that is the defect.
    Refused,
}

impl Message {
    /// Its label, with what went wrong on the way.
    pub(super) fn caption(&self) -> String {
        let mishaps = [
            (self.is_corrupted, "corrupted"),
            (self.is_duplicate, "duplicate"),
            (self.arrival == Arrival::Lost, "lost"),
        ];
        let mishaps = mishaps.iter().filter(|it| it.0).map(|it| it.1);
        match mishaps.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => self.label.clone(),
            mishaps => format!("{} ({mishaps})", self.label),
        }
    }

    /// How it stands at the end, if it is still in its channel.
    pub(super) fn plight(&self) -> Option<&'static str> {
        match self.arrival {
            Arrival::Queued => Some("still queued"),
            Arrival::Refused => Some("never received"),
            Arrival::Received(_) | Arrival::Lost => None,
        }
    }

    pub(super) fn mark(&self) -> Mark {
        match self.arrival {
            Arrival::Lost | Arrival::Refused => Mark::Defect,
            _ if self.is_corrupted || self.is_duplicate => Mark::Open,
            _ => Mark::Plain,
        }
    }
}
