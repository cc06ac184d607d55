//! The lines of a chart: of a whole run in a report, or of the part around a player's cursor.

use super::lanes::Lanes;
use super::{Party, StepView};
use crate::page::{DOUBTFUL, FAINT, Page, packed, paint};
use crate::panel::{Panel, Playhead};
use crate::words::{counted, grouped};

/// A run of up to this many steps is shown whole.
const LONGEST_WHOLE: usize = 60;
/// Of a longer one, the steps shown at its start and at the start of its loop.
const OPENING: usize = 12;
/// And the steps shown at its end, where the defect is.
const CLOSING: usize = 30;
/// The columns that the picture leaves to the words.
const CAPTION_COLUMNS: usize = 36;

/// Writes a run of `length` steps, without its middle if it is long.
pub(crate) fn write(
    page: &mut Page,
    length: usize,
    loop_start: Option<usize>,
    step: impl Fn(usize) -> StepView,
) {
    let shown = shown_steps(length, loop_start);
    let steps = Vec::from_iter(shown.iter().map(|&at| step(at)));
    let digits = length.to_string().len();
    let room = page.width.saturating_sub(digits + 4);
    let lanes = Lanes::new(&steps, room.saturating_sub(CAPTION_COLUMNS));
    let heading = lanes
        .heading(room)
        .into_iter()
        .map(|row| " ".repeat(digits + 4) + &row);
    let mut panel = Panel {
        lines: heading.collect(),
        ..Panel::default()
    };
    let head = Playhead {
        at: usize::MAX,
        length,
        fork: None,
        loop_start,
    };
    draw(
        &mut panel,
        &lanes,
        shown.into_iter().zip(&steps),
        head,
        (digits, room),
    );
    panel.lines.iter().for_each(|line| page.line(line));
}

/// Draws `steps`, which come after the run's `first` ones.
pub(crate) fn window(
    everyone: &[Party],
    steps: &[StepView],
    first: usize,
    head: Playhead,
    width: usize,
) -> Panel {
    let digits = head.length.to_string().len().max(2);
    let room = width.saturating_sub(digits + 4);
    let columns = room.saturating_sub(CAPTION_COLUMNS).min(room / 2 + 3);
    let lanes = lanes_near(everyone, steps, head.at.saturating_sub(first), columns);
    let mut panel = Panel {
        title: "Run".to_owned(),
        heading: lanes
            .brief_heading()
            .map(|names| " ".repeat(digits + 4) + &names),
        ..Panel::default()
    };
    if first == 0 {
        panel
            .lines
            .push(number(0, head, digits) + &lanes.idle_row() + &paint(FAINT, "the start"));
        panel.focus = 0..1;
    }
    draw(
        &mut panel,
        &lanes,
        (first..).zip(steps),
        head,
        (digits, room),
    );
    panel
}

fn number(step: usize, head: Playhead, digits: usize) -> String {
    if step == head.at {
        paint(DOUBTFUL.bold(), &format!("▸ {step:>digits$}  "))
    } else {
        paint(FAINT, &format!("  {step:>digits$}  "))
    }
}

/// Each step comes with the number of steps before it.
fn draw<'a>(
    panel: &mut Panel,
    lanes: &Lanes,
    steps: impl Iterator<Item = (usize, &'a StepView)>,
    head: Playhead,
    (digits, room): (usize, usize),
) {
    let (margin, idle, lines, mut next) = (
        " ".repeat(digits + 4),
        lanes.idle_row(),
        &mut panel.lines,
        None,
    );
    let sign = |text: &str| format!("{margin}{idle}{}", paint(DOUBTFUL, text));
    for (before, step) in steps {
        if let gap @ 1.. = before - next.replace(before + 1).unwrap_or(before) {
            lines.push(
                margin.clone()
                    + &lanes.gap_row()
                    + &paint(FAINT, &(counted(gap, "step") + " left out")),
            );
        }
        lines.extend((head.loop_start == Some(before)).then(|| sign("↓ the loop starts")));
        lines.extend((head.fork == Some(before)).then(|| sign("↓ off the trace")));
        let (start, picture) = (lines.len(), lanes.rows(step));
        let words = packed(&step.clauses, room.saturating_sub(lanes.width()), 2);
        for row in 0..picture.len().max(words.len()) {
            let lead = if row == 0 {
                number(before + 1, head, digits)
            } else {
                margin.clone()
            };
            lines.push(
                lead + picture.get(row).unwrap_or(&idle)
                    + words.get(row).map_or("", String::as_str),
            );
        }
        if before + 1 == head.at {
            panel.focus = start..lines.len();
        }
    }
    let closing = head.loop_start.filter(|_| next == Some(head.length));
    lines.extend(closing.map(|stem| sign(&format!("↑ back to step {}", grouped(stem as u64 + 1)))));
}

/// Lifelines for as many of the steps around `cursor` as there is room for. The others have only
/// their words.
fn lanes_near(everyone: &[Party], steps: &[StepView], cursor: usize, columns: usize) -> Lanes {
    let mut reach = steps.len();
    loop {
        let end = steps.len().min(cursor + reach);
        let lanes = Lanes::steady(
            everyone,
            &steps[cursor.saturating_sub(reach).min(end)..end],
            columns,
        );
        if lanes.width() > 0 || reach <= 1 {
            return lanes;
        }
        reach /= 2;
    }
}

fn shown_steps(length: usize, loop_start: Option<usize>) -> Vec<usize> {
    let opens = |at: usize, start: usize| (start..start + OPENING).contains(&at);
    let is_shown = |&at: &usize| {
        length <= LONGEST_WHOLE
            || opens(at, 0)
            || loop_start.is_some_and(|start| opens(at, start))
            || at + CLOSING >= length
    };
    (0..length).filter(is_shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_start_the_start_of_its_loop_and_its_end() {
        assert_eq!(shown_steps(60, None), Vec::from_iter(0..60));
        let expected = (0..12).chain(500..512).chain(970..1000);
        assert_eq!(shown_steps(1000, Some(500)), Vec::from_iter(expected));
    }
}
