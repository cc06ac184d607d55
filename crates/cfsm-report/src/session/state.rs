//! The state at the cursor, with what the last step changed marked by `▸` and `*`.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;
use cfsm_model::{ChannelId, MachineId, Model, Source, Span, TransitionId, VariableId};
use cfsm_system::{Fate, Snapshot, Step};
use cfsm_verify::Walk;
use cfsm_verify::trace::{Call, Value};
use textwrap::core::display_width;
use unicode_width::UnicodeWidthStr;

use crate::page::{DOUBTFUL, FAINT, GOOD, MESSAGE, PLAIN, STRONG, joined, packed, paint};
use crate::panel::Panel;
use crate::words::{abridged, clipped, counted, grouped, machine, name, padded, state_of, visible};

const CHANGED: Style = DOUBTFUL.bold();
/// Of one machine's transitions, one array's elements and one channel's messages.
const MOST_SHOWN: usize = 24;
/// With fewer columns than this beside a name, what belongs to it goes below it.
const NARROWEST_BESIDE: usize = 20;
/// The lines of the model that are kept on each side of the marked one, and the length of each.
const SOURCE_CONTEXT: usize = 200;
const LONGEST_LINE: usize = 400;

type Clauses = Vec<(Style, String)>;

/// Each machine's state, variables and transitions, and then the shared variables.
pub(crate) fn machines(walk: &Walk<Model>, last: Option<&Step>, width: usize) -> Panel {
    let (model, now) = (walk.subject(), walk.state());
    let mover = last.map(|step| model.transitions[step.transition].machine);
    let enabled: BTreeSet<TransitionId> = walk.simulator().offers().iter().copied().collect();
    let mut variables: BTreeMap<Option<MachineId>, Clauses> = BTreeMap::new();
    for (id, variable) in model.variables.iter_enumerated() {
        let own = variables.entry(variable.owner).or_default();
        own.push(value(model, &now, id, last));
    }
    if let Some(clocks) = &now.clocks {
        for (id, clock) in model.clocks.iter_enumerated() {
            let reading = format!(
                "{} = {}",
                name(&clock.name),
                crate::time::number(&clocks.value(id))
            );
            variables
                .entry(Some(clock.owner))
                .or_default()
                .push((PLAIN, reading));
        }
        let time = format!("time {}", crate::time::number(&clocks.now));
        let shared = [time]
            .into_iter()
            .chain(crate::time::parameters(model, clocks));
        variables
            .entry(None)
            .or_default()
            .extend(shared.map(|text| (PLAIN, text)));
    }
    let names = model.machines.iter().map(|it| name(&it.name).width());
    let names = names.max().unwrap_or(0).min(width / 3).max(1);
    let states = model.machines.iter().flat_map(|it| &it.states);
    let states = states.map(|it| name(&it.name).width()).max().unwrap_or(0);
    let states = states.min(width / 3);

    let mut panel = Panel {
        title: "Machines".to_owned(),
        ..Panel::default()
    };
    for id in model.machines.indices() {
        let (has_moved, first) = (mover == Some(id), panel.lines.len());
        let who = padded(&clipped(&machine(model, id), names), names);
        let state = padded(&name(&state_of(model, &now, id).name), states);
        let lead = match has_moved {
            true => paint(CHANGED, &format!("▸ {who}  {state}")) + "  ",
            false => format!("  {who}  {}  ", paint(STRONG, &state)),
        };
        let own = variables.remove(&Some(id)).unwrap_or_default();
        let ways = transitions(model, &now, id, &enabled);
        hang(&mut panel.lines, &lead, width, |columns| {
            let lines = [packed(&own, columns, 0), joined(&ways, " ·", columns, 0)].concat();
            let together = lines.join("   ");
            match display_width(&together) <= columns {
                true => vec![together],
                false => lines,
            }
        });
        if has_moved {
            panel.focus = first..panel.lines.len();
        }
    }
    if let Some(shared) = variables.remove(&None) {
        let lead = paint(FAINT, &format!("  {}", padded("shared  ", names + 2)));
        hang(&mut panel.lines, &lead, width, |it| packed(&shared, it, 0));
    }
    panel
}

/// `lead`, with the lines of `body` beside it or below it.
fn hang(lines: &mut Vec<String>, lead: &str, width: usize, body: impl Fn(usize) -> Vec<String>) {
    let is_beside = display_width(lead) + NARROWEST_BESIDE <= width;
    let indent = if is_beside { display_width(lead) } else { 4 };
    let mut body = body(width.saturating_sub(indent)).into_iter();
    let first = is_beside.then(|| body.next()).flatten();
    lines.push(first.map_or(lead.trim_end().to_owned(), |it| format!("{lead}{it}")));
    lines.extend(body.map(|line| " ".repeat(indent) + &line));
}

fn value(model: &Model, now: &Snapshot, id: VariableId, last: Option<&Step>) -> (Style, String) {
    let variable = &model.variables[id];
    let changes = last.iter().flat_map(|step| &step.changes);
    let changed: BTreeSet<usize> = changes
        .filter(|it| it.variable == id)
        .map(|it| it.index)
        .collect();
    let elements = now.values[id].iter().enumerate().take(MOST_SHOWN);
    let elements = elements.map(|(index, &raw)| {
        let star = if changed.contains(&index) { "*" } else { "" };
        format!("{}{star}", Value::new(variable.ty, raw))
    });
    let elements = Vec::from_iter(elements).join(" ");
    let text = match variable.length {
        None => elements,
        Some(..=MOST_SHOWN) => format!("[{elements}]"),
        Some(_) => format!("[{elements} …]"),
    };
    let style = if changed.is_empty() { PLAIN } else { CHANGED };
    (style, format!("{} = {text}", name(&variable.name)))
}

/// The ways out of a machine's state. The copies of a written transition count as one.
fn transitions(
    model: &Model,
    now: &Snapshot,
    id: MachineId,
    enabled: &BTreeSet<TransitionId>,
) -> Clauses {
    let state = state_of(model, now, id);
    let is_copy = |&a: &TransitionId, &b: &TransitionId| {
        model.transitions[a].span == model.transitions[b].span
    };
    let mut written = state.outgoing.chunk_by(is_copy);
    let shown = written.by_ref().take(MOST_SHOWN).map(|copies| {
        let transition = &model.transitions[copies[0]];
        let (event, to) = (
            name(&transition.label),
            &model.machines[id].states[transition.to],
        );
        let can_fire = copies.iter().any(|copy| enabled.contains(copy));
        let text = match transition.from == transition.to {
            true => event,
            false => format!("{event} → {}", name(&to.name)),
        };
        (if can_fire { GOOD } else { FAINT }, text)
    });
    let mut clauses = Vec::from_iter(shown);
    if let more @ 1.. = written.count() {
        clauses.push((FAINT, format!("{} more", grouped(more as u64))));
    }
    clauses.extend(state.is_final.then(|| (FAINT, "final".to_owned())));
    clauses
}

/// The channels that hold something, and those that the last step used.
pub(crate) fn channels(walk: &Walk<Model>, last: Option<&Step>, width: usize) -> Panel {
    let (model, now) = (walk.subject(), walk.state());
    let sent = || last.iter().flat_map(|step| &step.sent);
    let read = last.and_then(|step| Some(step.received.as_ref()?.channel));
    let is_touched = |id: ChannelId| read == Some(id) || sent().any(|it| it.channel == id);
    let busy = now.queues.iter().filter(|queue| !queue.is_empty()).count();
    let mut panel = Panel {
        title: format!("Channels: {busy} of {} in use", model.channels.len()),
        ..Panel::default()
    };
    for (id, queue) in now.queues.iter_enumerated() {
        if queue.is_empty() && !is_touched(id) {
            continue;
        }
        let channel = &model.channels[id];
        let arrived = sent().filter(|it| it.channel == id && it.fate != Fate::Lost);
        // A channel that reorders is kept sorted, so its last message need not be its newest.
        let old = queue.len()
            - if channel.faults.reorder {
                0
            } else {
                arrived.count()
            };
        let letters = queue
            .iter()
            .enumerate()
            .take(MOST_SHOWN)
            .map(|(at, letter)| {
                let text = name(Call::message(model, letter));
                if at < old {
                    (MESSAGE, text)
                } else {
                    (CHANGED, text + "*")
                }
            });
        let mut letters = Vec::from_iter(letters);
        match queue.len() {
            0 => letters.push((FAINT, "empty".to_owned())),
            1..=MOST_SHOWN => {}
            all => letters.push((FAINT, counted(all - MOST_SHOWN, "more message"))),
        }
        let (place, first) = (name(&channel.name), panel.lines.len());
        let lead = match is_touched(id) {
            true => paint(CHANGED, &format!("▸ {place}")) + "  ",
            false => format!("  {place}  "),
        };
        match packed(&letters, usize::MAX, 0).pop() {
            Some(all) if display_width(&lead) + display_width(&all) <= width => {
                panel.lines.push(lead + &all)
            }
            _ => hang(&mut panel.lines, &lead, width, |it| packed(&letters, it, 0)),
        }
        if is_touched(id) {
            panel.focus = first..panel.lines.len();
        }
    }
    panel
}

/// The model's text around a place.
pub(crate) fn source(source: &Source, span: Span) -> Panel {
    let marked = source.line(span);
    let skipped = marked.saturating_sub(SOURCE_CONTEXT + 1);
    let lines = source.text().lines().zip(1..).skip(skipped);
    let lines = Vec::from_iter(lines.take(2 * SOURCE_CONTEXT + 1));
    let digits = (skipped + lines.len()).to_string().len();
    let lines = lines.into_iter().map(|(line, number): (&str, usize)| {
        let line = visible(&abridged(line, LONGEST_LINE).replace('\t', " "));
        match number == marked {
            true => paint(CHANGED, &format!("▸ {number:>digits$}")) + " " + &line,
            false => paint(FAINT, &format!("  {number:>digits$} {line}")),
        }
    });
    Panel {
        title: format!("{}:{marked}", visible(source.name())),
        heading: None,
        lines: lines.collect(),
        focus: marked - 1 - skipped..marked - skipped,
    }
}
