//! The picture of a sequence chart: a lifeline for each party, and arrows between them.
//!
//! A send is an arrow to the receiver's lifeline, where the message then waits. Its receive is a
//! later row, with the message beside the receiver's dot. Every row is [`Lanes::width`] columns.

use std::collections::BTreeSet;

use anstyle::Style;
use cfsm_system::Fate;
use unicode_width::UnicodeWidthStr;

use super::{Party, Passage, StepView};
use crate::page::{BAD, FAINT, MESSAGE, PLAIN, STRONG, paint};
use crate::words::{clipped, padded};

/// The columns from one lifeline to the next.
const SPACING: std::ops::RangeInclusive<usize> = 3..=28;
/// The same, where everyone has a lifeline.
const STEADY_SPACING: std::ops::RangeInclusive<usize> = 4..=22;
/// The columns of an arrow that its label cannot have: both ends, a dash and a space at each.
const ARROW_TRIM: usize = 6;
/// The columns between the last lifeline and the words.
const GUTTER: usize = 3;

pub(super) struct Lanes {
    /// Sorted. Empty when there is no picture.
    parties: Vec<Party>,
    spacing: usize,
}

/// One column each. A label is one cell, followed by empty ones for the rest of its width.
struct GlyphRow(Vec<(Style, String)>);

impl Lanes {
    /// Lays out those who take part in `steps`, within `columns`.
    pub(super) fn new(steps: &[StepView], columns: usize) -> Self {
        let parties = BTreeSet::from_iter(steps.iter().flat_map(StepView::parties));
        let labels = steps
            .iter()
            .flat_map(StepView::passages)
            .map(|it| it.label.width() + ARROW_TRIM + 1);
        let titles = parties.iter().map(|it| it.title.width() + 2);
        let wanted = titles
            .chain(labels)
            .fold(12, usize::max)
            .min(*SPACING.end());
        let fitting = columns
            .saturating_sub(1 + GUTTER)
            .checked_div(parties.len().saturating_sub(1));
        let spacing = fitting.map_or(0, |fitting| fitting.min(wanted));
        let parties = parties.into_iter().filter(|_| SPACING.contains(&spacing));
        Self {
            parties: parties.cloned().collect(),
            spacing,
        }
    }

    /// Lifelines that stay put while a cursor moves: everyone's if there is room for that, and else
    /// those of `steps`.
    pub(super) fn steady(everyone: &[Party], steps: &[StepView], columns: usize) -> Self {
        let parties = BTreeSet::from_iter(
            everyone
                .iter()
                .chain(steps.iter().flat_map(StepView::parties)),
        );
        let spacing = columns.saturating_sub(1 + GUTTER) / parties.len().saturating_sub(1).max(1);
        if spacing < *STEADY_SPACING.start() {
            return Self::new(steps, columns);
        }
        Self {
            parties: parties.into_iter().cloned().collect(),
            spacing: spacing.min(*STEADY_SPACING.end()),
        }
    }

    /// The parties' names on one line. One that is too long keeps its start and its index.
    pub(super) fn brief_heading(&self) -> Option<String> {
        let (last, others) = self.parties.split_last()?;
        let room = self.spacing.saturating_sub(1);
        let brief = |Party { title, .. }: &Party| {
            let indexed = title.strip_suffix(']').and_then(|it| it.rsplit_once('['));
            let brief = match indexed.filter(|_| title.width() > room) {
                Some((family, index)) if index.width() + 2 <= room => {
                    clipped(family, room - index.width()) + index
                }
                Some((_, index)) => clipped(index, room),
                None => clipped(title, room),
            };
            padded(&brief, self.spacing)
        };
        let others: String = others.iter().map(brief).collect();
        Some(paint(STRONG, &(others + &last.title)))
    }

    pub(super) fn width(&self) -> usize {
        let gaps = self.parties.len().checked_sub(1);
        gaps.map_or(0, |gaps| gaps * self.spacing + 1 + GUTTER)
    }

    /// The parties' names: side by side or, if they are too long for that, as a staircase.
    pub(super) fn heading(&self, columns: usize) -> Vec<String> {
        let titles = self
            .parties
            .iter()
            .enumerate()
            .map(|(lane, party)| clipped(&party.title, columns - lane * self.spacing));
        let titles: Vec<_> = titles.collect();
        match titles.split_last() {
            None => Vec::new(),
            Some((last, others)) if others.iter().all(|it| it.width() < self.spacing) => {
                let others: String = others.iter().map(|it| padded(it, self.spacing)).collect();
                vec![paint(STRONG, &(others + last))]
            }
            Some(_) => {
                let stairs = titles.iter().enumerate().map(|(lane, title)| {
                    let mut row = self.lifelines(lifeline);
                    row.0.truncate(lane * self.spacing);
                    row.finish() + &paint(STRONG, title)
                });
                stairs.collect()
            }
        }
    }

    /// A row in which nothing happens.
    pub(super) fn idle_row(&self) -> String {
        self.lifelines(lifeline).finish()
    }

    /// A row that stands for steps left out.
    pub(super) fn gap_row(&self) -> String {
        self.lifelines(|_| '⋮').finish()
    }

    /// One row for each message of a step, or one for a step that has none. There are none unless
    /// all who take part have a lifeline.
    pub(super) fn rows(&self, step: &StepView) -> Vec<String> {
        if step
            .parties()
            .any(|party| self.parties.binary_search(party).is_err())
        {
            return Vec::new();
        }
        let home = self.column(&step.mover);
        let received = step.received.iter().map(|it| self.receive(home, it));
        let mut rows =
            Vec::from_iter(received.chain(step.sent.iter().map(|it| self.send(home, it))));
        if rows.is_empty() {
            rows.push(self.lifelines(lifeline));
        }
        for party in step.partner.iter().chain([&step.mover]) {
            rows[0].put(self.column(party), STRONG, '●');
        }
        rows.into_iter().map(GlyphRow::finish).collect()
    }

    fn send(&self, home: usize, (Passage { label, waits_at }, fate): &(Passage, Fate)) -> GlyphRow {
        let (mut row, target) = (self.lifelines(lifeline), self.column(waits_at));
        match fate {
            Fate::Queued => row.arrow(home, target, MESSAGE, '─', label),
            Fate::Corrupted => row.arrow(home, target, BAD, '~', label),
            Fate::Lost => {
                row.arrow(home, target, BAD, '─', label);
                row.put(beside(target, home), BAD, '✘');
            }
        }
        row.put(home, FAINT, if home < target { '├' } else { '┤' });
        row
    }

    fn receive(
        &self,
        home: usize,
        (Passage { label, waits_at }, is_duplicated, senders): &(Passage, bool, Vec<usize>),
    ) -> GlyphRow {
        let mut row = self.lifelines(lifeline);
        let style = if *is_duplicated { BAD } else { MESSAGE };
        if self.column(waits_at) != home {
            row.arrow(self.column(waits_at), home, style, '─', label);
            return row;
        }
        let sender = self
            .parties
            .iter()
            .find(|it| !it.is_channel && senders.contains(&it.number));
        let sender = sender.map(|it| self.column(it));
        let fits = label.width() + 4 <= self.spacing;
        if home > 0 && sender.is_none_or(|sender| sender < home) {
            let stub = if fits {
                format!("{label} ▷")
            } else {
                "▷".into()
            };
            row.write(home - stub.width(), style, stub);
        } else {
            let stub = if fits {
                format!("◁ {label}")
            } else {
                "◁".into()
            };
            row.write(home + 1, style, stub);
        }
        row
    }

    fn column(&self, party: &Party) -> usize {
        self.parties.partition_point(|other| other < party) * self.spacing
    }

    fn lifelines(&self, glyph: fn(&Party) -> char) -> GlyphRow {
        let mut row = GlyphRow(vec![(PLAIN, " ".to_owned()); self.width()]);
        for (lane, party) in self.parties.iter().enumerate() {
            row.put(lane * self.spacing, FAINT, glyph(party));
        }
        row
    }
}

impl GlyphRow {
    fn put(&mut self, column: usize, style: Style, glyph: char) {
        self.0[column] = (style, glyph.to_string());
    }

    fn write(&mut self, column: usize, style: Style, text: String) {
        self.0[column..column + text.width()].fill((style, String::new()));
        self.0[column].1 = text;
    }

    /// An arrow between two lifelines, with its label if there is room.
    fn arrow(&mut self, from: usize, to: usize, style: Style, shaft: char, label: &str) {
        let (left, length) = (from.min(to), from.abs_diff(to));
        for column in left + 1..left + length {
            self.put(column, style, shaft);
        }
        self.put(beside(to, from), style, if from < to { '▶' } else { '◀' });
        if label.width() + ARROW_TRIM <= length {
            let label = format!(" {label} ");
            let slack = length - 1 - label.width();
            let before = if from < to {
                slack / 2
            } else {
                slack.div_ceil(2)
            };
            self.write(left + 1 + before, style, label);
        }
    }

    fn finish(self) -> String {
        let stretches = self.0.chunk_by(|a, b| a.0 == b.0).map(|cells| {
            let text: String = cells.iter().map(|(_, text)| text.as_str()).collect();
            paint(cells[0].0, &text)
        });
        stretches.collect()
    }
}

/// The column next to `column`, on the side of `other`.
fn beside(column: usize, other: usize) -> usize {
    if other < column {
        column - 1
    } else {
        column + 1
    }
}

fn lifeline(party: &Party) -> char {
    if party.is_channel { '┊' } else { '│' }
}
