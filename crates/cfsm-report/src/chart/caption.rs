//! One step of a machine, in words and arrows.

use anstyle::Style;
use cfsm_model::{ChannelId, MachineId, Model};
use cfsm_system::{Fate, Letter, Step};
use cfsm_verify::trace::{Call, NamedChange};

use super::{Party, Passage, StepView};
use crate::page::{ACTION, BAD, FAINT, PLAIN};
use crate::words::{counted, destination, machine, name, origin};

/// One step may fill a whole array.
const MOST_CHANGES: usize = 8;

fn party(model: &Model, id: MachineId) -> Party {
    Party {
        is_channel: false,
        number: id.index(),
        title: machine(model, id),
    }
}

/// Where a channel's messages wait: at its receiver, if it has just one that is no sender too.
fn waiting_place(model: &Model, id: ChannelId) -> Party {
    let channel = &model.channels[id];
    match channel.receivers[..] {
        [only] if !channel.senders.contains(&only) => party(model, only),
        _ => Party {
            is_channel: true,
            number: id.index(),
            title: name(&channel.name),
        },
    }
}

pub(crate) fn parties(model: &Model) -> Vec<Party> {
    let machines = model.machines.indices().map(|id| party(model, id));
    machines
        .chain(model.channels.indices().map(|id| waiting_place(model, id)))
        .collect()
}

pub(crate) fn step_view(model: &Model, step: &Step) -> StepView {
    let transition = &model.transitions[step.transition];
    let passage = |channel, letter| Passage {
        label: name(Call::message(model, letter)),
        waits_at: waiting_place(model, channel),
    };
    let senders = |id: ChannelId| {
        model.channels[id]
            .senders
            .iter()
            .map(|it| it.index())
            .collect()
    };
    StepView {
        mover: party(model, transition.machine),
        partner: None,
        span: transition.event_span,
        received: step.received.as_ref().map(|it| {
            (
                passage(it.channel, &it.letter),
                it.duplicated,
                senders(it.channel),
            )
        }),
        sent: step
            .sent
            .iter()
            .map(|it| (passage(it.channel, &it.letter), it.fate))
            .collect(),
        clauses: clauses(model, step),
    }
}

fn clauses(model: &Model, step: &Step) -> Vec<(Style, String)> {
    let transition = &model.transitions[step.transition];
    let states = &model.machines[transition.machine].states;
    let [from, to] = [transition.from, transition.to].map(|state| name(&states[state].name));
    let when = step.moment.as_ref().map_or(String::new(), |it| {
        format!("t={} ", crate::time::number(&it.time))
    });
    let who = when + &machine(model, transition.machine);
    let mut clauses = vec![match transition.from == transition.to {
        true => (PLAIN, format!("{who}: in {from}")),
        false => (PLAIN, format!("{who}: {from} → {to}")),
    }];

    // Between two machines, a pair channel's other end goes without saying.
    let passage = |letter: &Letter, channel: ChannelId, far_end: String| {
        let message = name(Call::message(model, letter));
        match model.machines.len() == 2 && !model.channels[channel].is_named {
            true => message,
            false => format!("{message} {far_end}"),
        }
    };
    if let Some(it) = &step.received {
        let what = passage(&it.letter, it.channel, origin(model, it.channel));
        clauses.push(match it.duplicated {
            true => (BAD, format!("receives {what} (a duplicate stays)")),
            false => (PLAIN, format!("receives {what}")),
        });
    }
    for it in &step.sent {
        let what = passage(&it.letter, it.channel, destination(model, it.channel));
        clauses.push(match it.fate {
            Fate::Queued => (PLAIN, format!("sends {what}")),
            Fate::Corrupted => (BAD, format!("sends {what} (corrupted)")),
            Fate::Lost => (BAD, format!("sends {what} (lost)")),
        });
    }
    clauses.extend(effects(model, step));
    clauses
}

/// What a step does besides moving and passing messages.
pub(crate) fn effects(model: &Model, step: &Step) -> Vec<(Style, String)> {
    let (transition, mut clauses) = (&model.transitions[step.transition], Vec::new());
    clauses.extend(
        transition
            .wording
            .silent_event
            .iter()
            .map(|event| (PLAIN, name(event))),
    );
    for &change in step.changes.iter().take(MOST_CHANGES) {
        clauses.push((PLAIN, name(NamedChange::new(model, change))));
    }
    if let more @ 1.. = step.changes.len().saturating_sub(MOST_CHANGES) {
        clauses.push((FAINT, counted(more, "more change")));
    }
    clauses.extend(
        transition
            .timing
            .resets
            .iter()
            .map(|&clock| (PLAIN, format!("{} = 0", name(&model.clocks[clock].name)))),
    );
    if let Some(seen) = &step.action {
        clauses.push((
            ACTION,
            format!("action {}", name(Call::action(model, seen))),
        ));
    }
    clauses
}
