//! Draws the screen: a title line, the panes, and a line of keys.

use ansi_to_tui::IntoText;
use cfsm_report::{Panel, View, counted, visible};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::keys::HELP;
use super::layout::{Wish, stack};
use super::{Motion, Pane, Question, Screen};
use crate::player::Mode;

const SMALLEST: (u16, u16) = (40, 12);
/// From this width on, the state is beside the run and not below it.
const TWO_COLUMNS: u16 = 130;
const GAUGE: usize = 16;

const PARTIES: Pane = Pane::Of(View::Parties);
const MESSAGES: Pane = Pane::Of(View::Messages);
const SOURCE: Pane = Pane::Of(View::Source);
const OUTCOME: Pane = Pane::Of(View::Outcome);

/// Panes side by side, each with the columns that it has.
type ScreenRow = Vec<(Pane, Rect)>;

impl Screen<'_, '_> {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let (columns, rows) = SMALLEST;
            let text = format!("The screen needs {columns}x{rows}. Press q to quit.");
            return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
        }
        let parts = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [top, body, bottom] = Layout::vertical(parts).areas(area);
        self.draw_title(frame, top);
        match self.zoomed {
            Some(pane) => match self.panel(pane, body) {
                Some(panel) => self.draw_pane(frame, pane, panel, body),
                None => {
                    self.zoomed = None;
                    self.draw_panes(frame, body);
                }
            },
            None => self.draw_panes(frame, body),
        }
        self.draw_keys(frame, bottom);
        if !self.has_colour {
            for cell in &mut frame.buffer_mut().content {
                cell.set_fg(Color::Reset);
            }
        }
    }

    fn draw_panes(&mut self, frame: &mut Frame, body: Rect) {
        self.shown.clear();
        let split = |left, right| {
            let parts = Layout::horizontal([Constraint::Fill(left), Constraint::Fill(right)]);
            parts.spacing(2).areas::<2>(body)
        };
        let alone = |pane, area| vec![(pane, area)];
        if body.width >= TWO_COLUMNS {
            let [left, right] = split(4, 3);
            let run = [Pane::Chart, OUTCOME, Pane::Choices];
            self.draw_column(frame, left, &run.map(|pane| alone(pane, left)));
            let state = [PARTIES, MESSAGES, SOURCE];
            self.draw_column(frame, right, &state.map(|pane| alone(pane, right)));
        } else {
            let [left, right] = split(13, 7);
            let state = vec![(PARTIES, left), (MESSAGES, right)];
            let [chart, source, outcome, choices] =
                [Pane::Chart, SOURCE, OUTCOME, Pane::Choices].map(|pane| alone(pane, body));
            self.draw_column(frame, body, &[chart, state, source, outcome, choices]);
        }
        if !self.shown.contains(&self.focus) {
            self.focus = Pane::Choices;
        }
    }

    fn draw_column(&mut self, frame: &mut Frame, column: Rect, rows: &[ScreenRow]) {
        let (mut wishes, mut contents) = (Vec::new(), Vec::new());
        for row in rows {
            let (mut wish, mut panels) = (Wish::default(), Vec::new());
            for &(pane, area) in row {
                if let Some(panel) = self.panel(pane, area) {
                    wish = wish.max(self.wish(pane, &panel, column));
                    panels.push((pane, panel, area));
                }
            }
            wishes.push(wish);
            contents.push(panels);
        }
        for (rows, panels) in stack(column, &wishes).into_iter().zip(contents) {
            for (pane, mut panel, columns) in panels {
                let area = rows.intersection(columns);
                // Only now is it known how many steps there is room for.
                if pane == Pane::Chart {
                    panel = self.panel(pane, area).unwrap_or(panel);
                }
                self.shown.push(pane);
                self.draw_pane(frame, pane, panel, area);
            }
        }
    }

    fn wish(&mut self, pane: Pane, panel: &Panel, column: Rect) -> Wish {
        let needed = 1 + panel.heading.iter().len() + panel.lines.len();
        let tallest = self.tallest.entry(pane).or_default();
        *tallest = needed.max(*tallest);
        let (rows, weight) = match pane {
            Pane::Chart if self.player.mode != Mode::Replay => (usize::MAX, 2),
            Pane::Chart | PARTIES => (*tallest, 2),
            OUTCOME => (needed, 2),
            SOURCE if column.height < 30 => (2, 1),
            SOURCE => (4, 1),
            Pane::Choices if self.player.session.choices().steps.is_empty() => (needed, 1),
            _ => (*tallest, 1),
        };
        let stretches = matches!(pane, Pane::Chart | SOURCE);
        Wish {
            rows,
            weight,
            stretches,
        }
    }

    fn panel(&mut self, pane: Pane, area: Rect) -> Option<Panel> {
        let (width, rows) = (usize::from(area.width), usize::from(area.height));
        match pane {
            Pane::Of(view) => self.player.session.panel(view, width),
            Pane::Chart => {
                let (place, steps) = (
                    self.player.session.playhead(),
                    rows.saturating_sub(2).max(1),
                );
                let end = (place.at + steps / 3).max(steps).min(place.length);
                Some(
                    self.player
                        .session
                        .chart(end.saturating_sub(steps)..end, width),
                )
            }
            Pane::Choices => {
                let (choices, chosen) = (self.player.session.choices(), self.highlighted());
                let mut panel = choices.panel();
                for (choice, line) in panel.lines.iter_mut().enumerate() {
                    let is_chosen = choice == chosen && choice < choices.steps.len();
                    line.insert_str(0, if is_chosen { "> " } else { "  " });
                }
                panel.focus = chosen..(chosen + 1).min(choices.steps.len());
                Some(panel)
            }
            Pane::Help => Some(Panel {
                title: "Keys".to_owned(),
                lines: HELP
                    .map(|(keys, what)| format!("  {keys:<12} {what}"))
                    .into(),
                ..Panel::default()
            }),
        }
    }

    fn draw_pane(&mut self, frame: &mut Frame, pane: Pane, panel: Panel, area: Rect) {
        let mut rows = area.rows();
        let Some(top) = rows.next() else { return };
        let mut room = usize::from(area.height) - 1;
        if let Some(heading) = panel.heading.as_ref().filter(|_| room > 1) {
            put(frame, styled(heading), rows.next().unwrap_or_default());
            room -= 1;
        }
        let has_focus = pane == self.zoomed.unwrap_or(self.focus);
        let last_start = panel.lines.len().saturating_sub(room);
        let slack = room.saturating_sub(panel.focus.len());
        let above = if pane == Pane::Chart {
            slack * 2 / 3
        } else {
            slack / 2
        };
        let natural = panel.focus.start.saturating_sub(above).min(last_start);
        let mut start = natural;
        if has_focus {
            start = natural.saturating_add_signed(self.scrolled).min(last_start);
            self.scrolled = start as isize - natural as isize;
        }
        for ((at, text), row) in panel.lines.iter().enumerate().skip(start).zip(rows) {
            let style = match pane {
                Pane::Chart if at >= panel.focus.end => Style::new().dim(),
                Pane::Choices if has_focus && panel.focus.contains(&at) => Style::new().bold(),
                _ => Style::new(),
            };
            put(frame, styled(text), row);
            frame.buffer_mut().set_style(row, style);
        }

        let rule = if has_focus { "━" } else { "─" };
        let rule_style = if has_focus {
            Style::new().cyan()
        } else {
            Style::new().dim()
        };
        frame.render_widget(
            Line::styled(rule.repeat(area.width.into()), rule_style),
            top,
        );
        let mut title = vec![Span::styled(rule, rule_style), " ".into()];
        let words = styled(&panel.title).spans.into_iter().chain([" ".into()]);
        title.extend(words.map(|span| span.bold().not_dim()));
        let title = Line::from(title);
        let hidden = [("↑", start), ("↓", last_start - start)].into_iter();
        let hidden =
            hidden.filter(|&(_, lines)| lines > 0 && pane != Pane::Chart && pane != SOURCE);
        let hidden: String = hidden
            .map(|(way, lines)| format!(" {way}{lines}"))
            .collect();
        if !hidden.is_empty() {
            frame.render_widget(Line::from(hidden + " ").right_aligned(), top);
        }
        put(frame, title, top);
    }

    fn draw_title(&self, frame: &mut Frame, area: Rect) {
        let place = self.player.session.playhead();
        let motion = if self.motion == Motion::Still {
            ""
        } else {
            "playing, "
        };
        let mut status = format!(" {motion}{} ", self.player.whereabouts());
        let command = match self.player.mode {
            Mode::Replay => "replay",
            Mode::Simulate { .. } => "simulate",
        };
        let title = Line::from(format!(" {command}: {}", self.player.title()));
        let has_room = title.width() + status.len() + GAUGE < usize::from(area.width);
        if self.player.mode == Mode::Replay && has_room {
            let done = (place.at * GAUGE)
                .checked_div(place.length)
                .unwrap_or(GAUGE);
            status += &format!("{}{} ", "■".repeat(done), "·".repeat(GAUGE - done));
        }
        let status = Line::from(status);
        let parts = [
            Constraint::Fill(1),
            Constraint::Length(status.width() as u16),
        ];
        let [left, right] = Layout::horizontal(parts).areas(area);
        put(frame, title, left);
        put(frame, status, right);
        frame.buffer_mut().set_style(area, Style::new().reversed());
    }

    fn draw_keys(&self, frame: &mut Frame, area: Rect) {
        if let Some((question, typed)) = &self.question {
            let asked = match question {
                Question::Step => "Go to step:".to_owned(),
                Question::Batch => format!("Pause after how many random steps? [{}]", self.batch),
                Question::File => format!("Save as [{}]:", self.player.free_name().display()),
                Question::GoOn => format!(
                    "Go on for {}? [Y/n]",
                    counted(self.batch.get(), "more step")
                ),
            };
            let line = Line::from(vec![
                visible(&asked).bold(),
                " ".into(),
                visible(typed).into(),
            ]);
            let end = line.width().min(usize::from(area.width) - 1) as u16;
            // The end of a long answer is what is being typed, so that is what stays in sight.
            let hidden =
                u16::try_from(line.width() - usize::from(end)).unwrap_or(u16::MAX - area.width);
            frame.render_widget(Paragraph::new(line).scroll((0, hidden)), area);
            return frame.set_cursor_position((area.x + end, area.y));
        }
        if let Some(notice) = &self.notice {
            return put(frame, Line::from(visible(notice).yellow().bold()), area);
        }
        let mut hints = self.hints();
        let width = |(key, what): &(&str, &str)| key.chars().count() + what.len() + 3;
        while hints.iter().map(width).sum::<usize>() > usize::from(area.width) + 2 {
            hints.pop();
        }
        // Quitting and help are never left out, but read best at the end.
        hints.rotate_left(2);
        let spans = hints
            .into_iter()
            .flat_map(|(key, what)| [key.cyan().bold(), format!(" {what}  ").into()]);
        frame.render_widget(Line::from_iter(spans), area);
    }
}

/// A line with the styles of its escape sequences.
fn styled(text: &str) -> Line<'static> {
    let lines = text.into_text().map(|text| text.lines);
    lines
        .ok()
        .and_then(|mut lines| lines.pop())
        .unwrap_or_default()
}

/// Draws a line, which ends in `…` if it does not fit.
fn put(frame: &mut Frame, line: Line, row: Rect) {
    if line.width() <= usize::from(row.width) || row.is_empty() {
        return frame.render_widget(line, row);
    }
    let [text, end] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(1)]).areas(row);
    frame.render_widget(Clear, row);
    frame.render_widget(line, text);
    frame.render_widget("…", end);
}
