//! The state in which a run ends.

use cfsm_model::Model;
use cfsm_system::{Change, Snapshot};
use cfsm_verify::trace::{Call, NamedChange};

use crate::time;
use crate::words::{grouped, listed, name, whereabouts};

/// The items in one row.
const MOST_SHOWN: usize = 12;

/// Each part of a state, under its title.
pub(crate) fn lists(model: &Model, end: &Snapshot) -> Vec<(&'static str, Vec<String>)> {
    let machines = model.machines.iter_enumerated();
    let states = machines.map(|(id, machine)| (end.states[id] == machine.initial, id));
    let queues = end
        .queues
        .iter_enumerated()
        .filter(|(_, queue)| !queue.is_empty());
    let queues = shortlist(queues.map(|it| (false, it)), |(id, queue)| {
        let letters = queue.iter().map(|it| name(Call::message(model, it)));
        format!(
            "{} holds {}",
            name(&model.channels[id].name),
            listed(letters, "and", 6)
        )
    });
    let mut lists = vec![
        (
            "states",
            shortlist(states, |id| whereabouts(model, end, id)),
        ),
        ("channels", queues),
        (
            "variables",
            shortlist(elements(model, end), |element| assignment(model, element)),
        ),
    ];
    if let Some(clocks) = &end.clocks {
        let readings = [time::number(&clocks.now)]
            .into_iter()
            .chain(time::readings(model, clocks));
        lists.push((
            "time",
            shortlist(readings.map(|text| (false, text)), |text| text),
        ));
        lists.push(("with", time::parameters(model, clocks)));
    }
    lists
}

/// Every element of every variable, as `Owner.name = value`.
pub(crate) fn variables(model: &Model, state: &Snapshot) -> Vec<String> {
    elements(model, state)
        .map(|(_, element)| assignment(model, element))
        .collect()
}

/// Each with whether it is as it was at the start.
fn elements(model: &Model, state: &Snapshot) -> impl Iterator<Item = (bool, Change)> {
    state
        .values
        .iter_enumerated()
        .flat_map(move |(variable, values)| {
            values.iter().enumerate().map(move |(index, &value)| {
                (
                    value == model.variables[variable].initial,
                    Change {
                        variable,
                        index,
                        value,
                    },
                )
            })
        })
}

fn assignment(model: &Model, element: Change) -> String {
    let element = NamedChange::new(model, element);
    match &element.owner {
        Some(owner) => name(format!("{owner}.{element}")),
        None => name(element),
    }
}

/// Each item comes with whether it is as it was at the start. Those are the first to be left out.
pub(crate) fn shortlist<T>(
    items: impl Iterator<Item = (bool, T)>,
    describe: impl Fn(T) -> String,
) -> Vec<String> {
    let mut items: Vec<_> = items.collect();
    let total = items.len();
    if total > MOST_SHOWN {
        items.sort_by_key(|&(is_untouched, _)| is_untouched);
        items.truncate(MOST_SHOWN);
    }
    let mut shown: Vec<_> = items.into_iter().map(|(_, item)| describe(item)).collect();
    if let more @ 1.. = total - shown.len() {
        shown.push(format!("and {} more", grouped(more as u64)));
    }
    shown
}
