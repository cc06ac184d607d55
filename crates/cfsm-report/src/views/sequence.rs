//! A run as a sequence chart, in which each delivery is joined to the send that it came from.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use cfsm_model::{ChannelId, MachineId, Model};
use cfsm_system::{Defect, Fate, Letter, Run, Sent};
use cfsm_verify::trace::Call;

use super::blame::{Blame, flag};
use crate::chart::caption::effects;
use crate::draw::{Arrival, Lane, LaneId, Message, Row, RowId, Sequence};
use crate::words::{abridged, machine, name};

const LONGEST_REMARK: usize = 60;

/// The chart of a run without its first `skipped` steps.
pub(crate) fn deliveries(
    model: &Model,
    run: &Run,
    found: Option<&Defect>,
    skipped: usize,
) -> Sequence {
    let blame = found
        .map(|it| Blame::of(model, run, it))
        .unwrap_or_default();
    let cast = Cast::new(model, run, found).machines;
    let mut starts: BTreeMap<_, _> =
        (cast.iter().map(|&id| (id, model.machines[id].initial))).collect();
    for step in &run.steps[..skipped] {
        let transition = &model.transitions[step.transition];
        starts.insert(transition.machine, transition.to);
    }
    let at_fault: BTreeSet<_> = blame.parties(model).collect();
    let lanes = starts.iter().map(|(&id, &start)| Lane {
        name: machine(model, id),
        start: Some(name(&model.machines[id].states[start].name)),
        trouble: (found.filter(|_| at_fault.contains(&id))).map(|it| flag(model, it.check())),
    });
    let mut post = Post {
        model,
        skipped,
        lane_of: cast.iter().copied().zip((0..).map(LaneId::new)).collect(),
        passive: BTreeMap::new(),
        queues: BTreeMap::new(),
        undelivered: Vec::new(),
        chart: Sequence {
            lanes: lanes.collect(),
            ..Sequence::default()
        },
    };
    post.follow(run);
    post.close(found)
}

/// Those who take part in a run or in its defect.
pub(crate) struct Cast {
    pub(crate) machines: BTreeSet<MachineId>,
    pub(crate) channels: BTreeSet<ChannelId>,
}

impl Cast {
    pub(crate) fn new(model: &Model, run: &Run, found: Option<&Defect>) -> Self {
        let blame = found
            .map(|it| Blame::of(model, run, it))
            .unwrap_or_default();
        let sent = run.steps.iter().flat_map(|step| &step.sent);
        let channels: BTreeSet<_> = sent.map(|it| it.channel).chain(blame.channel).collect();
        let movers = (run.steps.iter()).map(|step| model.transitions[step.transition].machine);
        let addressees = channels.iter().filter_map(|&id| addressee(model, id));
        let mut machines: BTreeSet<_> = movers.chain(addressees).collect();
        machines.extend(blame.parties(model));
        if machines.is_empty() {
            machines.extend(model.machines.indices());
        }
        Self { machines, channels }
    }
}

/// The only machine that can receive from a channel.
fn addressee(model: &Model, id: ChannelId) -> Option<MachineId> {
    let receivers = &model.channels[id].receivers;
    receivers.first().copied().filter(|_| receivers.len() == 1)
}

/// A message in a channel.
#[derive(Clone, Copy)]
struct Posted<'a> {
    sent: &'a Sent,
    from: LaneId,
    row: Option<RowId>,
    is_duplicate: bool,
}

impl Posted<'_> {
    fn reads_as(&self, letter: &Letter) -> bool {
        match self.sent.fate {
            Fate::Corrupted => letter.message == Model::CORRUPT,
            _ => self.sent.letter == *letter,
        }
    }
}

/// Keeps track of which message is which.
struct Post<'a> {
    model: &'a Model,
    skipped: usize,
    lane_of: BTreeMap<MachineId, LaneId>,
    /// The lanes of channels, for messages that were meant for no one machine.
    passive: BTreeMap<ChannelId, LaneId>,
    queues: BTreeMap<ChannelId, VecDeque<Posted<'a>>>,
    undelivered: Vec<(Posted<'a>, Arrival)>,
    chart: Sequence,
}

impl<'a> Post<'a> {
    fn follow(&mut self, run: &'a Run) {
        let model = self.model;
        for (at, step) in run.steps.iter().enumerate() {
            let transition = &model.transitions[step.transition];
            let lane = self.lane_of[&transition.machine];
            let row = (at >= self.skipped).then(|| {
                let effects: Vec<_> = effects(model, step).into_iter().map(|it| it.1).collect();
                self.chart.rows.push(Row {
                    step: at - self.skipped + 1,
                    stamp: match &step.moment {
                        Some(moment) => {
                            format!("{} (t={})", at + 1, crate::time::number(&moment.time))
                        }
                        None => (at + 1).to_string(),
                    },
                    lane,
                    state: name(&model.machines[transition.machine].states[transition.to].name),
                    remark: abridged(&effects.join(", "), LONGEST_REMARK),
                })
            });
            // Of equal messages in a channel that reorders, the oldest is the one that arrives.
            if let Some(received) = &step.received
                && let Some(queue) = self.queues.get_mut(&received.channel)
                && let Some(place) = queue.iter().position(|it| it.reads_as(&received.letter))
            {
                let posted = queue[place];
                match received.duplicated {
                    true => queue[place].is_duplicate = true,
                    false => drop(queue.remove(place)),
                }
                if let Some(row) = row {
                    self.record(posted, lane, Arrival::Received(row));
                }
            }
            for sent in &step.sent {
                let posted = Posted {
                    sent,
                    from: lane,
                    row,
                    is_duplicate: false,
                };
                match sent.fate {
                    Fate::Lost => self
                        .undelivered
                        .extend(row.map(|_| (posted, Arrival::Lost))),
                    _ => self
                        .queues
                        .entry(sent.channel)
                        .or_default()
                        .push_back(posted),
                }
            }
        }
    }

    /// Adds the messages that were lost or are still waiting.
    fn close(mut self, defect: Option<&Defect>) -> Sequence {
        let mut undelivered = std::mem::take(&mut self.undelivered);
        for (&id, queue) in &self.queues {
            let refused = queue.iter().position(|posted| {
                matches!(defect, Some(Defect::UnspecifiedReception { channel, letter, .. })
                    if *channel == id && posted.reads_as(letter))
            });
            undelivered.extend(queue.iter().enumerate().map(|(at, &posted)| {
                match refused == Some(at) {
                    true => (posted, Arrival::Refused),
                    false => (posted, Arrival::Queued),
                }
            }));
        }
        undelivered.sort_by_key(|(posted, _)| posted.row);
        for (posted, arrival) in undelivered {
            let to = self.destination(posted.sent.channel);
            self.record(posted, to, arrival);
        }
        self.chart
    }

    fn destination(&mut self, channel: ChannelId) -> LaneId {
        if let Some(machine) = addressee(self.model, channel) {
            return self.lane_of[&machine];
        }
        *self.passive.entry(channel).or_insert_with(|| {
            self.chart.lanes.push(Lane {
                name: name(&self.model.channels[channel].name),
                start: None,
                trouble: None,
            })
        })
    }

    fn record(&mut self, posted: Posted, to: LaneId, arrival: Arrival) {
        self.chart.messages.push(Message {
            label: name(Call::message(self.model, &posted.sent.letter)),
            channel: name(&self.model.channels[posted.sent.channel].name),
            from: posted.from,
            sent: posted.row,
            to,
            arrival,
            is_corrupted: posted.sent.fate == Fate::Corrupted,
            is_duplicate: posted.is_duplicate,
        });
    }
}
