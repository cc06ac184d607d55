//! What goes on for ever: a channel that fills, a loop with no action, a wait that never ends.

use std::collections::BTreeSet;

use cfsm_model::{ChannelId, MachineId, Model, TransitionId};
use cfsm_verify::{Run, Starved};

use super::Story;
use super::wants::place_of;
use crate::snippet::MOST_MARKS;
use crate::words::{counted, grouped, machine, machines, name, quoted, state_of, whereabouts};

pub(super) fn overflow(model: &Model, run: &Run, id: TransitionId, channel: ChannelId) -> Story {
    let transition = &model.transitions[id];
    let who = whereabouts(model, &run.end, transition.machine);
    let place = name(&model.channels[channel].name);
    let held = counted(run.end.queues[channel].len(), "message");
    let event = quoted(&transition.label);
    Story {
        headline: format!("{who} fills {place} past the bound"),
        marks: vec![(transition.event_span, "this send is one too many".into())],
        details: vec![format!("{place} holds {held}, and {event} can fire next.")],
        help: Some(
            "raise `--bound` to see whether it levels off, or give the channel a `capacity`".into(),
        ),
    }
}

/// Says which steps are the loop.
pub(crate) fn repeats(steps: usize, stem: usize) -> String {
    let [first, last] = [stem + 1, steps].map(|step| grouped(step as u64));
    match first == last {
        true => format!("Step {last} can repeat for ever."),
        false => format!("Steps {first} to {last} can repeat for ever."),
    }
}

pub(crate) fn escape_phrase(can_escape: bool) -> &'static str {
    match can_escape {
        true => "A run can still leave the loop and reach an action, but nothing forces it to.",
        false => "There is no way out: no action can ever happen again.",
    }
}

pub(super) fn livelock(model: &Model, run: &Run, stem: usize, can_escape: Option<bool>) -> Story {
    let cycle = run.steps.iter().skip(stem);
    let cycle = cycle.map(|step| &model.transitions[step.transition]);
    let movers: BTreeSet<MachineId> = cycle.clone().map(|it| it.machine).collect();
    let who = machines(model, &Vec::from_iter(movers), "and");
    let mut seen = BTreeSet::new();
    let places = cycle.map(|it| it.event_span).filter(|&it| seen.insert(it));
    let mut marks: Vec<_> = places
        .take(MOST_MARKS)
        .map(|it| (it, String::new()))
        .collect();
    if let Some((_, label)) = marks.first_mut() {
        *label = "the loop starts here".into();
    }

    let repeats = repeats(run.steps.len(), stem);
    let beyond = "No run within the bound gets from the loop to an action; one beyond it might.";
    let escape = can_escape.map_or(beyond, escape_phrase);
    Story {
        headline: format!("{who} can loop for ever with no action"),
        marks,
        details: vec![format!("{repeats} {escape}")],
        help: None,
    }
}

pub(super) fn starvation(model: &Model, run: &Run, starved: Starved) -> Story {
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
    Story {
        headline,
        marks,
        details: vec![format!("Whatever happens next, {fate}.")],
        help: None,
    }
}

/// Adds to a starvation the timers that never fire, and who keeps them from it.
pub(super) fn masking(
    model: &Model,
    mut story: Story,
    timers: &[TransitionId],
    busy: &[MachineId],
) -> Story {
    let Some(&first) = timers.first() else {
        return story;
    };
    let (owner, maskers) = (
        machine(model, model.transitions[first].machine),
        machines(model, busy, "and"),
    );
    let verb = if busy.len() == 1 { "keeps" } else { "keep" };
    story.headline += &format!(": {maskers} {verb} the timer of {owner} from firing");
    let timers = timers
        .iter()
        .take(MOST_MARKS)
        .map(|&id| model.transitions[id].event_span);
    story.marks.splice(
        ..0,
        timers.map(|span| (span, "this waits for `quiescent`".to_owned())),
    );
    story.details.push(format!(
        "`quiescent` is true only when no machine can move, and {maskers} {verb} moving."
    ));
    story.help = Some("leave `when: quiescent` out, for a timer that may fire at any moment; or make the busy machine wait for something".to_owned());
    story
}
