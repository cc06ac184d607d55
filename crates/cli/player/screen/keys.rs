//! What each key does, and how the screen says so.

use std::time::Duration;

use cfsm_report::View;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Motion, Pane, Question, Screen};
use crate::player::Mode;
use crate::player::controls::{Complaint, parse_count, parse_number};

/// The steps, or the lines, of Page Up and Page Down.
const PAGE: usize = 10;
/// The delays that `+` and `-` go through, in milliseconds.
const DELAYS: [u64; 9] = [0, 20, 50, 100, 250, 500, 1000, 2000, 5000];

pub(super) const HELP: [(&str, &str); 17] = [
    (
        "→ ← or n b",
        "go a step forward or back; u undoes a step too",
    ),
    ("PgDn PgUp", "go ten steps forward or back"),
    ("Home End", "go to the start or the end"),
    ("g", "go to a step by its number"),
    (
        "Space",
        "play or pause; a loop goes round until you stop it",
    ),
    ("+ -", "play faster or slower"),
    ("↑ ↓ Enter", "choose one of the possible steps, and take it"),
    ("1 to 9", "take the possible step with that number"),
    ("r", "take a random step"),
    (
        "a",
        "take random steps, and ask whether to go on after every N",
    ),
    ("t", "return to where the run left its trace"),
    ("s", "save the run, up to this step, as a trace"),
    ("Tab", "move to another pane, which ↑ and ↓ then scroll"),
    ("z", "give that pane the whole screen"),
    (
        "h d v",
        "show the history, the design, or the states not visited",
    ),
    ("q", "leave"),
    (
        "▸ *",
        "mark what the last step changed; → marks the run's next step",
    ),
];

impl Screen<'_, '_> {
    /// The keys worth naming now, the most useful first.
    pub(super) fn hints(&self) -> Vec<(&'static str, &'static str)> {
        let is_off_trace = self.player.session.playhead().fork.is_some();
        let mut hints = vec![("q", "quit"), ("?", "help")];
        hints.extend(match self.player.mode {
            _ if self.motion != Motion::Still => vec![("Space", "pause"), ("+-", "speed")],
            _ if self.is_reading() => vec![("Enter", "go on"), ("↑↓", "scroll")],
            _ if self.zoomed.is_some() => vec![("Esc", "back"), ("←→", "step"), ("↑↓", "scroll")],
            Mode::Replay if !is_off_trace => vec![
                ("←→", "step"),
                ("Space", "play"),
                ("g", "go to"),
                ("↑↓ Enter", "branch"),
                ("Tab", "pane"),
                ("z", "zoom"),
                ("s", "save"),
            ],
            Mode::Replay => vec![
                ("t", "return"),
                ("s", "save"),
                ("←→", "step"),
                ("↑↓ Enter", "take"),
                ("r", "random"),
                ("Tab", "pane"),
                ("z", "zoom"),
            ],
            Mode::Simulate { .. } => vec![
                ("↑↓ Enter", "take"),
                ("u", "undo"),
                ("r", "random"),
                ("a", "auto"),
                ("s", "save"),
                ("Tab", "pane"),
                ("z", "zoom"),
                ("h", "history"),
                ("d", "design"),
            ],
        });
        hints
    }

    /// Whether the screen is given to a page that is not about the present step.
    fn is_reading(&self) -> bool {
        matches!(
            self.zoomed,
            Some(Pane::Help | Pane::Of(View::Design | View::Coverage))
        )
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        let before = self.player.session.playhead();
        self.notice = None;
        let outcome = match key.code {
            KeyCode::Char(c) if key.modifiers == KeyModifiers::CONTROL => {
                self.is_over = matches!(c, 'c' | 'd');
                Ok(())
            }
            code => match self.question.take() {
                Some((question, typed)) => self.answer(question, typed, code),
                None => self.command(code),
            },
        };
        if let Err(why) = outcome {
            self.notice = Some(why);
        }
        if self.player.session.playhead() != before {
            (self.selected, self.scrolled) = (None, 0);
        }
    }

    fn command(&mut self, code: KeyCode) -> Result<(), Complaint> {
        use KeyCode::{
            BackTab, Backspace, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right,
            Tab, Up,
        };
        let was_moving = self.motion != Motion::Still;
        if !matches!(code, Char('+' | '=' | '-' | 'z') | Tab | BackTab) {
            self.motion = Motion::Still;
        }
        match code {
            Char('q') => self.is_over = true,
            Char('?') | KeyCode::F(1) => self.zoom(Pane::Help),
            Char('d') => self.zoom(Pane::Of(View::Design)),
            Char('v') => self.zoom(Pane::Of(View::Coverage)),
            Char('h') => self.zoom(Pane::Chart),
            Up | Char('k') => self.scroll(-1),
            Down | Char('j') => self.scroll(1),
            PageUp if self.is_reading() => self.scroll(-(PAGE as isize)),
            PageDown if self.is_reading() => self.scroll(PAGE as isize),
            _ if self.is_reading() => (self.zoomed, self.scrolled) = (None, 0),
            Esc => (self.zoomed, self.focus, self.scrolled) = (None, Pane::Choices, 0),
            Char('z') => self.zoom(self.zoomed.unwrap_or(self.focus)),
            Tab => self.move_focus(1),
            BackTab => self.move_focus(self.shown.len().saturating_sub(1)),
            Right | Char('n') => self.player.forward(1)?,
            Left | Backspace | Char('b' | 'u') => self.player.back(1)?,
            PageDown => self.player.forward(PAGE)?,
            PageUp => self.player.back(PAGE)?,
            Home => self.player.go_to(0),
            End | Char('e') => self.player.go_to_end(),
            Enter => self.player.take(self.highlighted() + 1)?,
            Char(digit @ '1'..='9') => self.player.take(digit as usize - '0' as usize)?,
            Char('r') => _ = self.player.random_walk(1)?,
            Char('t') => self.player.rejoin()?,
            Char(' ' | 'p') if !was_moving => self.play(),
            Char('+' | '=') => {
                self.change_delay(|delay| DELAYS.into_iter().rfind(|&it| it < delay))
            }
            Char('-') => self.change_delay(|delay| DELAYS.into_iter().find(|&it| it > delay)),
            Char('g') => self.question = Some((Question::Step, String::new())),
            Char('a') => self.question = Some((Question::Batch, String::new())),
            Char('s') => self.question = Some((Question::File, String::new())),
            _ => {}
        }
        Ok(())
    }

    /// Plays the rest of the run. At its end, a simulation goes on at random and a replay restarts.
    fn play(&mut self) {
        self.motion = Motion::Playing;
        match self.player.mode {
            _ if self.player.can_go_forward() => {}
            Mode::Replay => self.player.go_to(0),
            Mode::Simulate { .. } => self.motion = Motion::Roaming(self.batch.get()),
        }
    }

    fn change_delay(&mut self, next: impl Fn(u64) -> Option<u64>) {
        if let Some(millis) = next(self.player.delay.as_millis() as u64) {
            self.player.delay = Duration::from_millis(millis);
        }
        self.notice = Some(format!(
            "{} ms between steps",
            self.player.delay.as_millis()
        ));
    }

    fn zoom(&mut self, pane: Pane) {
        self.zoomed = (self.zoomed != Some(pane)).then_some(pane);
        self.scrolled = 0;
    }

    fn move_focus(&mut self, places: usize) {
        let at = self.shown.iter().position(|&pane| pane == self.focus);
        if let Some(next) = (at.unwrap_or(0) + places).checked_rem(self.shown.len()) {
            (self.focus, self.scrolled) = (self.shown[next], 0);
            self.zoomed = self.zoomed.and(Some(self.focus));
        }
    }

    fn scroll(&mut self, lines: isize) {
        match self.zoomed.unwrap_or(self.focus) {
            Pane::Chart => self
                .player
                .go_to(self.player.distance().saturating_add_signed(lines)),
            Pane::Choices => {
                let count = self.player.session.choices().steps.len() as isize;
                let moved = (self.highlighted() as isize + lines).checked_rem_euclid(count);
                self.selected = moved.map(isize::unsigned_abs);
            }
            Pane::Help | Pane::Of(_) => self.scrolled += lines,
        }
    }

    fn answer(
        &mut self,
        question: Question,
        mut typed: String,
        code: KeyCode,
    ) -> Result<(), Complaint> {
        match (question, code) {
            (_, KeyCode::Esc) | (Question::GoOn, KeyCode::Char('n' | 'N')) => {}
            (Question::GoOn, KeyCode::Char('q')) => self.is_over = true,
            (Question::GoOn, KeyCode::Enter | KeyCode::Char('y' | 'Y' | ' '))
            | (Question::Batch, KeyCode::Enter) => {
                self.batch = parse_count(typed.trim(), self.batch)?;
                self.motion = Motion::Roaming(self.batch.get());
            }
            (Question::Step, KeyCode::Enter) => self.player.go_to(parse_number(typed.trim())?),
            (Question::File, KeyCode::Enter) => {
                self.notice = Some(self.player.save_new(typed.trim())?)
            }
            _ => {
                match code {
                    KeyCode::Char(c) if question != Question::GoOn => typed.push(c),
                    KeyCode::Backspace => _ = typed.pop(),
                    _ => {}
                }
                self.question = Some((question, typed));
            }
        }
        Ok(())
    }
}
