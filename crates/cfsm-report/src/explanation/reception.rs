//! Which message is never received, and why.

use cfsm_model::{ChannelId, MachineId, Model, Pattern, Receive, Transition};
use cfsm_system::{Fate, Letter, Refusal, Run, Sent, Snapshot};
use cfsm_verify::trace::Call;

use super::Explanation;
use super::wants::{alternatives, awaited, pattern, place_of, ways_out};
use crate::snippet::{Annotation, MOST_MARKS};
use crate::words::{listed, machine, machines, name, origin, quoted, state_of, whereabouts};

pub(crate) fn explain(
    model: &Model,
    run: &Run,
    channel: ChannelId,
    letter: &Letter,
    refusal: Refusal,
) -> Explanation {
    let end = &run.end;
    let message = quoted(Call::message(model, letter));
    let origin = origin(model, channel);
    let receivers = &model.channels[channel].receivers;
    let headline = match receivers[..] {
        [] => format!("no machine receives {message} {origin}"),
        [only] => {
            let (who, state) = (machine(model, only), &state_of(model, end, only).name);
            format!(
                "{who} cannot receive {message} {origin} in state {}",
                quoted(state)
            )
        }
        _ => {
            let who = receivers.iter().map(|&id| whereabouts(model, end, id));
            format!(
                "{} cannot receive {message} {origin}",
                listed(who, "and", 4)
            )
        }
    };

    let shown = receivers.iter().take(MOST_MARKS - 1);
    let mut marks: Vec<_> = shown
        .map(|&id| mark(model, end, id, channel, letter))
        .collect();
    let mut subject = message.clone();
    if let Some(step) = sending_step(run, channel, letter) {
        let send = &model.transitions[run.steps[step].transition];
        let sender = machine(model, send.machine);
        marks.push((send.event_span, format!("{sender} sends it here")));
        subject = format!("The {message} of step {}", step + 1);
    }

    let who = machines(model, receivers, "and");
    let reason = match (refusal, receivers.len()) {
        (_, 0) => "no machine listens there".to_owned(),
        (Refusal::Frozen, _) => format!("{who} will never move again"),
        (Refusal::Unreadable, _) => format!("{who} can no longer get to a receive that takes it"),
    };
    let place = name(&model.channels[channel].name);
    let is_corrupt = letter.message == Model::CORRUPT;
    Explanation {
        headline,
        marks,
        details: vec![format!("{subject} stays in {place} for ever: {reason}.")],
        help: is_corrupt.then(|| "a corrupted message is received by `+corrupt` or `+*`".into()),
    }
}

/// What a receiver takes instead.
fn mark(
    model: &Model,
    end: &Snapshot,
    id: MachineId,
    channel: ChannelId,
    letter: &Letter,
) -> Annotation {
    let receives = ways_out(model, end, id).filter_map(|it| Some((it, it.receive.as_ref()?)));
    let receives: Vec<(&Transition, &Receive)> = receives.collect();
    let who = whereabouts(model, end, id);
    let listens = |receive: &Receive| receive.channels.contains(&channel);
    let names_it = |receive: &Receive| matches!(receive.pattern, Pattern::Message { message, .. } if message == letter.message);
    if let Some((near, _)) = receives.iter().find(|(_, it)| listens(it) && names_it(it)) {
        let cause = if near.guard.is_empty() {
            "values do"
        } else {
            "guard does"
        };
        return (
            near.event_span,
            format!("this receive's {cause} not let it through"),
        );
    }
    let Some((first, _)) = receives.first() else {
        return (place_of(model, end, id), format!("{who} receives nothing"));
    };
    let taken = alternatives(receives.iter().map(|(_, it)| match listens(it) {
        true => pattern(model, it),
        false => awaited(model, it),
    }));
    (
        first.event_span,
        format!("{} receives only {taken}", machine(model, id)),
    )
}

/// The step that queued the oldest copy of `letter` that is still in the channel.
fn sending_step(run: &Run, channel: ChannelId, letter: &Letter) -> Option<usize> {
    let queues_it = |sent: &&Sent| match sent.fate {
        Fate::Queued => sent.channel == channel && sent.letter == *letter,
        Fate::Corrupted => sent.channel == channel && letter.message == Model::CORRUPT,
        Fate::Lost => false,
    };
    let steps = run.steps.iter().enumerate();
    let mut sends = steps.flat_map(|(at, it)| it.sent.iter().filter(queues_it).map(move |_| at));
    let copies = run.end.queues[channel].iter().filter(|it| *it == letter);
    sends.nth_back(copies.count().checked_sub(1)?)
}
