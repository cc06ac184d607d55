//! Who is stuck, in which state, and waiting for what.

use cfsm_model::{Model, TransitionId};
use cfsm_system::{Run, Snapshot, Stuck};

use super::Explanation;
use super::wants::{alternatives, awaited, place_of};
use crate::snippet::MOST_MARKS;
use crate::words::{counted, listed, machine, machines, name, quoted, state_of, whereabouts};

pub(crate) fn explain(model: &Model, run: &Run, stuck: &[Stuck]) -> Explanation {
    let end = &run.end;
    let is_done = |it: &&Stuck| it.held.is_empty() && state_of(model, end, it.machine).is_final;
    let (done, waiting): (Vec<&Stuck>, Vec<&Stuck>) = stuck.iter().partition(is_done);
    let shown = || waiting.iter().take(MOST_MARKS);

    let marks = shown().map(|it| {
        let who = machine(model, it.machine);
        match (it.held.first(), is_dead_end(model, end, it)) {
            (Some(&held), _) => (
                model.transitions[held].event_span,
                format!("{who} has no room"),
            ),
            (_, true) => (
                place_of(model, end, it.machine),
                format!("{who} stops here"),
            ),
            (_, false) => (
                place_of(model, end, it.machine),
                format!("{who} waits here"),
            ),
        }
    });
    let mut details: Vec<_> = shown().map(|it| plight(model, end, it)).collect();
    if let more @ 1.. = waiting.len() - details.len() {
        details.push(format!(
            "The same goes for {}.",
            counted(more, "more machine")
        ));
    }
    if !done.is_empty() {
        let who = done.iter().map(|it| whereabouts(model, end, it.machine));
        let verb = if done.len() == 1 { "has" } else { "have" };
        let who = listed(who, "and", 4);
        details.push(format!("{who} {verb} finished, and will not move again."));
    }

    // One that is back where it started, and waits only for those that are done, may just be idle.
    let is_idle = |it: &Stuck| {
        let is_at_start = end.states[it.machine] == model.machines[it.machine].initial;
        waiting.len() == 1
            && !done.is_empty()
            && it.held.is_empty()
            && is_at_start
            && !run.steps.is_empty()
    };
    let dead_end = waiting
        .iter()
        .find(|it| is_dead_end(model, end, it) || is_idle(it));
    let initial = if run.steps.is_empty() {
        "initial deadlock: "
    } else {
        ""
    };
    Explanation {
        headline: format!("{initial}{}", headline(model, end, &waiting)),
        marks: marks.collect(),
        details,
        help: dead_end.map(|it| {
            let state = quoted(&state_of(model, end, it.machine).name);
            let who = machine(model, it.machine);
            format!("if {who} may end in {state}, list that state under `Final`")
        }),
    }
}

fn is_dead_end(model: &Model, end: &Snapshot, stuck: &Stuck) -> bool {
    state_of(model, end, stuck.machine).outgoing.is_empty()
}

fn headline(model: &Model, end: &Snapshot, waiting: &[&Stuck]) -> String {
    if let [only] = waiting {
        let state = quoted(&state_of(model, end, only.machine).name);
        return format!("{} is stuck in {state}", machine(model, only.machine));
    }
    let waits_for_another = |it: &&Stuck| {
        let is_waiting = |id| waiting.binary_search_by_key(id, |it| it.machine).is_ok();
        it.waits_for
            .iter()
            .any(|id| *id != it.machine && is_waiting(id))
    };
    let who = waiting.iter().map(|it| whereabouts(model, end, it.machine));
    let who = listed(who, "and", 4);
    if waiting.iter().all(waits_for_another) {
        format!("{who} wait for each other")
    } else {
        format!("{who} are stuck")
    }
}

fn plight(model: &Model, end: &Snapshot, stuck: &Stuck) -> String {
    let who = whereabouts(model, end, stuck.machine);
    let outgoing = &state_of(model, end, stuck.machine).outgoing;
    if outgoing.is_empty() {
        return format!("{who} has no transition to take, and that state is not final.");
    }
    let needs = alternatives(outgoing.iter().map(|&id| need(model, stuck, id)));
    // A receive names its sender, but a guard or a full channel does not say who could help.
    let is_plain_receive = |&id: &TransitionId| {
        let transition = &model.transitions[id];
        transition.receive.is_some() && transition.guard.is_empty() && stuck.held.is_empty()
    };
    let mut others = stuck.waits_for.clone();
    others.retain(|&id| id != stuck.machine);
    if others.is_empty() || outgoing.iter().all(is_plain_receive) {
        format!("{who} waits for {needs}.")
    } else {
        let others = machines(model, &others, "or");
        format!("{who} waits for {needs}. Only {others} could change that.")
    }
}

/// What keeps one transition of a stuck machine from firing.
fn need(model: &Model, stuck: &Stuck, id: TransitionId) -> String {
    let transition = &model.transitions[id];
    if stuck.held.contains(&id) {
        let channels = transition
            .sends
            .iter()
            .map(|it| &model.channels[it.channel]);
        let limited = channels.filter_map(|channel| {
            let capacity = channel.capacity?;
            Some(format!("{} (capacity {capacity})", name(&channel.name)))
        });
        return format!("room in {}", alternatives(limited));
    }
    let line = model.source.line(transition.span);
    match &transition.receive {
        Some(receive) if transition.guard.is_empty() => awaited(model, receive),
        Some(receive) => format!(
            "{} with the guard of line {line} true",
            awaited(model, receive)
        ),
        None => format!("the guard of line {line} to hold"),
    }
}
