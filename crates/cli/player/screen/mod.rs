//! The full screen: takes the terminal, reads keys, keeps time, and always gives the terminal back.

mod draw;
mod keys;
mod layout;

use std::collections::HashMap;
use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cfsm_report::{Standing, View};
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use signal_hook::consts::TERM_SIGNALS;

use super::{Mode, Player};
use crate::player::controls::USUAL_BATCH;

/// The longest wait before a signal is noticed.
const PATIENCE: Duration = Duration::from_millis(100);
/// With no delay, the steps between two pictures.
const STEPS_A_FRAME: usize = 1000;

/// A part of the screen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pane {
    Chart,
    Choices,
    Help,
    Of(View),
}

/// What moves by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Motion {
    Still,
    Playing,
    /// Random steps, with this many left before the question.
    Roaming(usize),
}

/// What the bottom line asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Step,
    Batch,
    File,
    GoOn,
}

struct Screen<'p, 'a> {
    player: &'p mut Player<'a>,
    motion: Motion,
    batch: NonZeroUsize,
    /// With what has been typed so far.
    question: Option<(Question, String)>,
    /// Shown until the next key.
    notice: Option<String>,
    /// Where the up and down keys act.
    focus: Pane,
    /// A pane that has the whole screen.
    zoomed: Option<Pane>,
    /// The highlighted choice, if the user has moved the highlight in this state.
    selected: Option<usize>,
    /// How far the user has scrolled the pane in focus.
    scrolled: isize,
    /// The panes of the last picture, in the order of the Tab key.
    shown: Vec<Pane>,
    /// The most rows that each pane has asked for, so that the panes do not jump at every step.
    tallest: HashMap<Pane, usize>,
    has_colour: bool,
    is_over: bool,
}

/// Gives the terminal back on every way out. Ratatui's own hook does so on a panic.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        // If this fails the terminal is gone, and there is nowhere to say so.
        let _ = ratatui::try_restore();
    }
}

pub(super) fn run(player: &mut Player, batch: Option<NonZeroUsize>) -> io::Result<()> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }
    let _restorer = Restorer;
    let mut terminal = ratatui::try_init()?;
    let opens_with_design = player.mode != Mode::Replay && batch.is_none();
    let mut screen = Screen {
        player,
        motion: batch.map_or(Motion::Still, |steps| Motion::Roaming(steps.get())),
        batch: batch.unwrap_or(USUAL_BATCH),
        question: None,
        notice: None,
        focus: Pane::Choices,
        zoomed: opens_with_design.then_some(Pane::Of(View::Design)),
        selected: None,
        scrolled: 0,
        shown: Vec::new(),
        tallest: HashMap::new(),
        has_colour: std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty()),
        is_over: false,
    };
    let (mut last_move, mut is_stale) = (Instant::now(), true);
    while !screen.is_over && !is_signalled.load(Ordering::Relaxed) {
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen.draw(frame))?;
        }
        let is_moving = screen.motion != Motion::Still;
        let left = screen.player.delay.saturating_sub(last_move.elapsed());
        if event::poll(if is_moving {
            left.min(PATIENCE)
        } else {
            PATIENCE
        })? {
            match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => screen.press(key),
                Event::Resize(..) => screen.tallest.clear(),
                _ => {}
            }
            is_stale = true;
        } else if is_moving && left.is_zero() {
            screen.tick();
            (last_move, is_stale) = (Instant::now(), true);
        }
    }
    Ok(())
}

impl Screen<'_, '_> {
    /// Moves on by itself.
    fn tick(&mut self) {
        let steps = if self.player.delay.is_zero() {
            STEPS_A_FRAME
        } else {
            1
        };
        (self.selected, self.scrolled) = (None, 0);
        self.motion = match self.motion {
            Motion::Playing
                if self.player.forward(steps).is_ok() && self.player.can_go_forward() =>
            {
                Motion::Playing
            }
            Motion::Roaming(left) => match self.player.random_walk(steps.min(left)) {
                Ok(Standing::Running) if left > steps => Motion::Roaming(left - steps),
                Ok(Standing::Running) => {
                    self.question = Some((Question::GoOn, String::new()));
                    Motion::Still
                }
                outcome => {
                    self.notice = outcome.err();
                    Motion::Still
                }
            },
            _ => Motion::Still,
        };
    }

    /// The choice that Enter takes.
    fn highlighted(&self) -> usize {
        let next = || self.player.session.choices().next;
        self.selected.or_else(next).unwrap_or(0)
    }
}
