//! What goes on for ever: a channel that fills, or a wait that never ends.

use cfsm_model::{ChannelId, MachineId, Model, TransitionId};
use cfsm_system::{Run, Starved};

use super::Explanation;
use super::wants::place_of;
use crate::snippet::MOST_MARKS;
use crate::words::{counted, machine, machines, name, quoted, state_of, whereabouts};

pub(crate) fn overflow(
    model: &Model,
    run: &Run,
    id: TransitionId,
    channel: ChannelId,
) -> Explanation {
    let transition = &model.transitions[id];
    let who = whereabouts(model, &run.end, transition.machine);
    let place = name(&model.channels[channel].name);
    let held = counted(run.end.queues[channel].len(), "message");
    let event = quoted(&transition.label);
    Explanation {
        headline: format!("{who} fills {place} past the bound"),
        marks: vec![(transition.event_span, "this send is one too many".into())],
        details: vec![format!("{place} holds {held}, and {event} can fire next.")],
        help: Some(
            "raise `--bound` to see whether it levels off, or give the channel a `capacity`".into(),
        ),
    }
}

pub(crate) fn starvation(model: &Model, run: &Run, starved: Starved) -> Explanation {
    let end = &run.end;
    let mark = |id| {
        (
            place_of(model, end, id),
            format!("{} is here", machine(model, id)),
        )
    };
    let (headline, marks, fate) = match starved {
        Starved::Machine(id) => {
            let (who, state) = (machine(model, id), quoted(&state_of(model, end, id).name));
            let fate = format!("{who} never moves again, and {state} is not a final state");
            (
                format!("{who} is left in {state} for ever"),
                vec![mark(id)],
                fate,
            )
        }
        Starved::Channel(id) => {
            let channel = &model.channels[id];
            let place = name(&channel.name);
            let held = counted(end.queues[id].len(), "message");
            let marks = channel.receivers.iter().copied().map(mark).collect();
            let fate = format!("nothing is taken from {place}, which holds {held}");
            (format!("{place} is never read again"), marks, fate)
        }
    };
    Explanation {
        headline,
        marks,
        details: vec![format!("Whatever happens next, {fate}.")],
        help: None,
    }
}

/// Adds to a starvation the timers that never fire, and who keeps them from it.
pub(crate) fn masking(
    model: &Model,
    mut explanation: Explanation,
    timers: &[TransitionId],
    busy: &[MachineId],
) -> Explanation {
    let Some(&first) = timers.first() else {
        return explanation;
    };
    let (owner, maskers) = (
        machine(model, model.transitions[first].machine),
        machines(model, busy, "and"),
    );
    let verb = if busy.len() == 1 { "keeps" } else { "keep" };
    explanation.headline += &format!(": {maskers} {verb} the timer of {owner} from firing");
    let timers = timers
        .iter()
        .take(MOST_MARKS)
        .map(|&id| model.transitions[id].event_span);
    explanation.marks.splice(
        ..0,
        timers.map(|span| (span, "this waits for `quiescent`".to_owned())),
    );
    explanation.details.push(format!(
        "`quiescent` is true only when no machine can move, and {maskers} {verb} moving."
    ));
    explanation.help = Some("leave `when: quiescent` out, for a timer that may fire at any moment; or make the busy machine wait for something".to_owned());
    explanation
}
