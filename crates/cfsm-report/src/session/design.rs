//! The model as it was loaded, and the states of it that a run has not been to.

use std::collections::BTreeSet;

use cfsm_model::{Machine, Model, Transition};
use cfsm_verify::Walk;
use unicode_width::UnicodeWidthStr;

use crate::page::{FAINT, Page, STRONG, paint};
use crate::panel::Panel;
use crate::words::{counted, destination, listed, name, origin, padded};

/// The rows of the table, and the names in one list.
const MOST_ROWS: usize = 1000;
const MOST_NAMES: usize = 100;
/// A cell that is wider than this pushes the rest of its row along.
const WIDEST_COLUMN: usize = 28;

const COLUMNS: [&str; 5] = ["line", "from", "event", "to", "channel"];

/// Each machine with its states and transitions, and the channels that are not ideal.
pub(crate) fn table(model: &Model, width: usize) -> Panel {
    let shown = &model.transitions.raw[..model.transitions.len().min(MOST_ROWS)];
    let mut rows: Vec<_> = shown
        .iter()
        .map(|it| (it.machine, row(model, it)))
        .collect();
    rows.dedup();
    let mut widths = COLUMNS.map(str::len);
    for (_, cells) in &rows {
        for (width, cell) in widths.iter_mut().zip(cells) {
            *width = cell.width().min(WIDEST_COLUMN).max(*width);
        }
    }
    let line = |cells: &[String; 5]| {
        let cells = cells
            .iter()
            .zip(widths)
            .map(|(cell, width)| padded(cell, width));
        format!("  {}", Vec::from_iter(cells).join("  ").trim_end())
    };

    let (mut page, mut rows) = (Page::new(width), rows.into_iter().peekable());
    for (id, machine) in model.machines.iter_enumerated().take(MOST_ROWS) {
        let lead = paint(STRONG, &name(&machine.name)) + ": ";
        page.paragraph(&lead, &states(machine));
        if rows.peek().is_some_and(|row| row.0 == id) {
            page.line(&paint(FAINT, &line(&COLUMNS.map(String::from))));
        }
        while let Some((_, cells)) = rows.next_if(|row| row.0 == id) {
            page.line(&line(&cells));
        }
    }
    if model.transitions.len().max(model.machines.len()) > MOST_ROWS {
        page.line(&paint(FAINT, "The rest is left out."));
    }
    for channel in model.channels.iter().take(MOST_ROWS) {
        let capacity = channel.capacity.map(|it| format!("capacity {it}"));
        let is_faulty = channel.faults != Default::default();
        let faults = is_faulty.then(|| format!("faults {}", channel.faults));
        let lead = paint(STRONG, &name(&channel.name)) + ": ";
        page.list(&lead, capacity.into_iter().chain(faults).collect());
    }
    let machines = counted(model.machines.len(), "machine");
    let channels = counted(model.channels.len(), "channel");
    Panel::of(format!("Design: {machines}, {channels}"), &page)
}

fn states(machine: &Machine) -> String {
    let states = machine.states.iter_enumerated().map(|(id, state)| {
        let role = match (id == machine.initial, state.is_final) {
            (true, true) => " (initial, final)",
            (true, false) => " (initial)",
            (false, true) => " (final)",
            (false, false) => "",
        };
        name(&state.name) + role
    });
    listed(states, "and", MOST_NAMES)
}

fn row(model: &Model, transition: &Transition) -> [String; 5] {
    let states = &model.machines[transition.machine].states;
    let inputs = transition.receive.iter().flat_map(|it| &it.channels);
    let inputs = listed(inputs.map(|&id| origin(model, id)), "or", 2);
    let outputs = transition
        .sends
        .iter()
        .map(|it| destination(model, it.channel));
    let mut channels = vec![inputs, listed(outputs, "and", 2)];
    channels.retain(|it| !it.is_empty());
    [
        model.source.line(transition.span).to_string(),
        name(&states[transition.from].name),
        name(&transition.label),
        name(&states[transition.to].name),
        channels.join(", "),
    ]
}

/// The states that the run has not been to. As for `non-executable`, an array counts as one machine.
pub(crate) fn coverage(walk: &Walk<Model>, width: usize) -> Panel {
    let model = walk.subject();
    let taken = model
        .transitions
        .iter_enumerated()
        .filter(|(id, _)| walk.has_visited(id.index()));
    let starts = model.machines.iter().map(|it| (&it.family, it.initial));
    let visited = BTreeSet::from_iter(
        starts.chain(taken.map(|(_, it)| (&model.machines[it.machine].family, it.to))),
    );
    let mut page = Page::new(width);
    for family in model.machines.raw.chunk_by(|a, b| a.family == b.family) {
        let machine = &family[0];
        let missed = machine
            .states
            .iter_enumerated()
            .filter(|&(id, _)| !visited.contains(&(&machine.family, id)));
        let missed = listed(
            missed.map(|(_, state)| name(&state.name)),
            "and",
            MOST_NAMES,
        );
        if !missed.is_empty() {
            page.paragraph(&format!("{}: ", name(&machine.family)), &missed);
        }
    }
    if page.text.is_empty() {
        page.line("Every state was visited, so none is non-executable.");
        return Panel::of("States not visited: none".to_owned(), &page);
    }
    let caveat = "These may be non-executable, or this run may have missed them. Checking the model decides.";
    page.paragraph("", caveat);
    Panel::of("States not visited".to_owned(), &page)
}
