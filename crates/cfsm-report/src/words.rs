//! Numbers, lists and users' names as words.

use std::fmt::Display;
use std::time::Duration;

use cfsm_model::{ChannelId, Fairness, MachineId, Model, State};
use cfsm_system::Snapshot;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Whether a terminal would obey the character, or reorder its neighbours, and not just show it.
pub(crate) fn is_disruptive(c: char) -> bool {
    let steers_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    // No XML document may hold these two.
    let is_unwritable = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || steers_direction || is_unwritable
}

/// `text` with control characters and direction overrides spelled out, as `\u{1b}`.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_disruptive(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `text` with its middle left out if it has more than `most` characters.
pub(crate) fn abridged(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let starts = || text.char_indices().map(|(at, _)| at);
    let head = starts().nth(most / 2).unwrap_or(0);
    let tail = starts().nth_back(most / 2 - 1).unwrap_or(head);
    format!("{}…{}", &text[..head], &text[tail..])
}

/// A user's name as it is shown: visible, and of a length that leaves room for a sentence.
pub(crate) fn name(text: impl Display) -> String {
    visible(&abridged(&text.to_string(), 80))
}

/// A [`name`] set off from the sentence around it.
pub(crate) fn quoted(text: impl Display) -> String {
    format!("`{}`", name(text))
}

/// As much of `text` as fits in `columns`.
pub(crate) fn clipped(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used < columns
    });
    kept.chain(['…']).collect()
}

/// `text`, and spaces up to `columns`.
pub(crate) fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 step`, `2 steps`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{} {noun}s", grouped(count)),
    }
}

/// `a, b and c`, or `a, b and 7 more` when there are more than `most`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>, joiner: &str, most: usize) -> String {
    let mut items = items.into_iter().fuse();
    let mut shown: Vec<_> = items.by_ref().take(most).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", grouped(more as u64))),
    }
    match shown.pop() {
        Some(last) if !shown.is_empty() => format!("{} {joiner} {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A machine's name.
pub(crate) fn machine(model: &Model, id: MachineId) -> String {
    name(&model.machines[id].name)
}

/// Some machines' names.
pub(crate) fn machines(model: &Model, ids: &[MachineId], joiner: &str) -> String {
    listed(ids.iter().map(|&id| machine(model, id)), joiner, 4)
}

/// The state that a machine is in.
pub(crate) fn state_of<'a>(model: &'a Model, at: &Snapshot, id: MachineId) -> &'a State {
    &model.machines[id].states[at.states[id]]
}

/// ``Client in `idle` ``.
pub(crate) fn whereabouts(model: &Model, at: &Snapshot, id: MachineId) -> String {
    let state = quoted(&state_of(model, at, id).name);
    format!("{} in {state}", machine(model, id))
}

/// Where a channel's messages come from: `from Client` or `on Inbox`.
pub(crate) fn origin(model: &Model, id: ChannelId) -> String {
    let channel = &model.channels[id];
    match channel.senders[..] {
        [sender] if !channel.is_named => format!("from {}", machine(model, sender)),
        _ => format!("on {}", name(&channel.name)),
    }
}

/// Where a channel's messages go: `to Server` or `on Inbox`.
pub(crate) fn destination(model: &Model, id: ChannelId) -> String {
    let channel = &model.channels[id];
    match channel.receivers[..] {
        [receiver] if !channel.is_named => format!("to {}", machine(model, receiver)),
        _ => format!("on {}", name(&channel.name)),
    }
}

/// What a model was searched with.
pub(crate) fn settings(model: &Model, bound: u32) -> Vec<String> {
    let mut facts = vec![format!("bound {bound}")];
    let parameters = model.overrides.parameters.iter();
    facts.extend(parameters.map(|(key, value)| name(format!("{key}={value}"))));
    facts.extend((!model.free.is_empty()).then(|| {
        format!(
            "any {}",
            model.free.iter().map(name).collect::<Vec<_>>().join(", ")
        )
    }));
    facts.extend(
        model
            .overrides
            .assumption
            .iter()
            .map(|it| format!("assuming {}", visible(it))),
    );
    facts.extend(model.overrides.faults.map(|it| format!("faults {it}")));
    facts.extend((model.overrides.logic.fairness == Fairness::None).then(|| "no fairness".into()));
    facts
}

/// `after 3 steps`.
pub(crate) fn after(steps: usize) -> String {
    match steps {
        0 => "at the start".into(),
        _ => format!("after {}", counted(steps, "step")),
    }
}

/// `4 ms`, `1.2 s` or `3 min`.
pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{} ms", time.as_millis().max(1)),
        1..600 => format!("{:.1} s", time.as_secs_f64()),
        seconds => format!("{} min", grouped(seconds / 60)),
    }
}

/// A path as it is typed in a shell.
pub(crate) fn shell_word(path: &str) -> String {
    let path = visible(path);
    let lead = if path.starts_with('-') { "./" } else { "" };
    let is_safe = |c: char| c.is_alphanumeric() || "-_.:".contains(c) || std::path::is_separator(c);
    match path.chars().all(is_safe) {
        true => format!("{lead}{path}"),
        false => format!("'{lead}{}'", path.replace('\'', r"'\''")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_steer_a_terminal_is_spelled_out() {
        let shown = visible("a\u{1b}[2J\n\u{9b}\u{202e}二");
        assert_eq!(shown, r"a\u{1b}[2J\n\u{9b}\u{202e}二");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(abridged("一二三四五六", 6), "一二三四五六");
        assert_eq!(abridged("一二三四五六七", 4), "一二…六七");
        assert_eq!(clipped("一二三四", 6), "一二…");
    }

    #[test]
    fn numbers_are_grouped_by_thousands() {
        let shown = [0, 999, 1000, 12_003_040].map(grouped);
        assert_eq!(shown, ["0", "999", "1,000", "12,003,040"]);
    }

    #[test]
    fn a_long_list_says_how_many_it_leaves_out() {
        let list = |count: u32| listed((1..=count).map(|n| n.to_string()), "and", 3);
        let expected = ["", "1", "1, 2 and 3", "1, 2, 3 and 6 more"];
        assert_eq!([0, 1, 3, 9].map(list), expected);
    }
}
