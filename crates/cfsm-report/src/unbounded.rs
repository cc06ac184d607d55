//! What `--unbounded` adds to a report: the method that decided, why none did, and the sets of states.

use cfsm_model::Model;
use cfsm_verify::trace::Call;
use cfsm_verify::{Method, Reached, Setback};
use serde_json::{Map, Value, json};

use crate::ending;
use crate::limits::stop_phrase;
use crate::page::{FAINT, Page, STRONG, paint};
use crate::words::{counted, name, visible};

pub(crate) fn method_phrase(method: Method) -> String {
    match method {
        Method::Inspection => "by the machines' own graphs".to_owned(),
        Method::Search {
            bound,
            reduced: true,
        } => format!("by a reduced search at bound {bound}"),
        Method::Search { bound, .. } => format!("by a search at bound {bound}"),
        Method::Compatibility(bound) => format!("by {bound}-multiparty compatibility"),
        Method::Invariant { sets } => {
            format!("by an invariant of {}", counted(sets, "regular set"))
        }
    }
}

pub(crate) fn method_json(method: Method) -> Value {
    match method {
        Method::Inspection => json!({"name": "inspection"}),
        Method::Search { bound, reduced } => {
            json!({"name": "search", "bound": bound, "reduced": reduced})
        }
        Method::Compatibility(bound) => json!({"name": "compatibility", "k": bound}),
        Method::Invariant { sets } => json!({"name": "invariant", "sets": sets}),
    }
}

/// Why nothing decided, in one sentence.
pub(crate) fn setbacks_phrase(model: &Model, setbacks: &[Setback]) -> String {
    let phrase = |setback: &Setback| {
        Some(match *setback {
            Setback::Unneeded | Setback::HighestBound => return None,
            Setback::BoundReached(bound) => format!("raising the bound got as far as {bound}, and always cut a step"),
            Setback::NotSessionAutomata => "k-multiparty compatibility needs plain, deterministic machines on reliable channels, with no state that both sends and receives".to_owned(),
            Setback::Incompatible(bound) => format!("the machines are not k-multiparty compatible for any k up to {bound}"),
            Setback::NoInvariant(depth) => format!("no regular invariant was found, with refinement up to depth {depth}"),
            Setback::Counted(channel) => format!("a regular invariant cannot follow the length of {}, unless it has a capacity of at most 100 or is only compared with numbers up to that", name(&model.channels[channel].name)),
            Setback::Memory => "a method ran out of memory".to_owned(),
            Setback::RangeError => "a range error turned up beyond the bound".to_owned(),
            Setback::Stopped(stop) => format!("the attempt {}", stop_phrase(stop)),
        })
    };
    setbacks
        .iter()
        .filter_map(phrase)
        .collect::<Vec<_>>()
        .join("; ")
}

/// Each channel that is not always empty in a set, with its contents.
fn contents(model: &Model, set: &Reached) -> Vec<(String, String)> {
    let texts = set
        .queues
        .iter()
        .zip(&set.state.queues)
        .map(|(regex, letters)| {
            let letters = letters
                .iter()
                .map(|letter| Call::message(model, letter).to_string());
            regex
                .clone()
                .unwrap_or_else(|| letters.collect::<Vec<_>>().join(" "))
        });
    let named = model
        .channels
        .iter()
        .map(|channel| channel.name.clone())
        .zip(texts);
    named
        .filter(|(_, text)| !["", "ε"].contains(&&**text))
        .collect()
}

pub(crate) fn write_reachable(
    page: &mut Page,
    model: &Model,
    sets: &Result<Vec<Reached>, Setback>,
) {
    page.blank();
    let sets = match sets {
        Ok(sets) => sets,
        Err(setback) => {
            return page.remark(
                "note",
                &format!(
                    "there is no reachable set to show: {}",
                    setbacks_phrase(model, &[*setback])
                ),
            );
        }
    };
    page.line(&paint(
        STRONG,
        "Every reachable state is in one of these sets, whatever the channel size",
    ));
    page.line(&paint(
        FAINT,
        "A queue is written head first. A channel that is not named is empty.",
    ));
    for group in sets
        .chunk_by(|a, b| (&a.state.states, &a.state.values) == (&b.state.states, &b.state.values))
    {
        page.blank();
        let state = &group[0].state;
        let machines = model
            .machines
            .iter()
            .zip(&state.states)
            .map(|(it, &at)| format!("{} @ {}", name(&it.name), name(&it.states[at].name)));
        page.list(
            "  ",
            machines.chain(ending::variables(model, state)).collect(),
        );
        for set in group {
            let queues = contents(model, set)
                .into_iter()
                .map(|(channel, text)| format!("{}: {}", name(channel), visible(&text)));
            match queues.collect::<Vec<_>>() {
                queues if queues.is_empty() => page.line("      all channels empty"),
                queues => page.list("      ", queues),
            }
        }
    }
}

pub(crate) fn reachable_json(model: &Model, sets: &[Reached]) -> Value {
    let set = |set: &Reached| {
        let states = model
            .machines
            .iter()
            .zip(&set.state.states)
            .map(|(it, &at)| (it.name.clone(), json!(it.states[at].name)));
        let channels = contents(model, set)
            .into_iter()
            .map(|(channel, text)| (channel, json!(text)));
        json!({"states": Map::from_iter(states), "variables": ending::variables(model, &set.state), "channels": Map::from_iter(channels)})
    };
    sets.iter().map(set).collect()
}
