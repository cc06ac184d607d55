//! A random run that asks nothing, and the summary that ends every simulation.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cfsm_report::{Standing, View, counted};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Mode, Player, lines};
use crate::console;

/// The steps between two looks at Ctrl-C double until they take this long.
const STRETCH: Duration = Duration::from_millis(50);
/// The steps that are shown of a run that was not shown as it went.
const CLOSING: usize = 20;

impl Player<'_> {
    /// Takes random steps. With a delay each is shown as it is taken, and without one the last are.
    pub(crate) fn run_unattended(&mut self, steps: usize) -> io::Result<()> {
        let interrupt = Arc::new(AtomicBool::new(false));
        // A second Ctrl-C ends the process, in case the first comes during a long delay.
        signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&interrupt))?;
        signal_hook::flag::register(SIGINT, Arc::clone(&interrupt))?;
        signal_hook::flag::register(SIGTERM, Arc::clone(&interrupt))?;
        console::out(&format!("{}\n", self.title()))?;
        let delay = self.args.delay.unwrap_or(Duration::ZERO);
        let mut stretch = 1;
        let mut standing = self.session.standing();
        while let left @ 1.. = steps - self.session.playhead().at
            && standing == Standing::Running
            && !interrupt.load(Ordering::Relaxed)
        {
            let started = Instant::now();
            let Ok(next) = self.random_walk(left.min(stretch)) else {
                break;
            };
            standing = next;
            if !delay.is_zero() {
                console::out(&lines::step_line(self))?;
                std::thread::sleep(delay);
            } else if started.elapsed() < STRETCH {
                stretch *= 2;
            }
        }
        let mut text = String::new();
        if delay.is_zero() {
            text += &lines::history(self, CLOSING);
        }
        text += &lines::panels(self, &[View::Parties, View::Messages]);
        console::out(&text)
    }

    /// Says how a simulation ended, and what it did not visit.
    pub(crate) fn summarize(&mut self) -> io::Result<()> {
        let steps = self.session.playhead().at;
        let mut text = format!("\nThe run took {}", counted(steps, "step"));
        text += match (self.session.standing(), self.has_met_defect) {
            (Standing::Defective, _) => " and ended in a defect.\n",
            (_, true) => ". It met a defect on the way, or in steps that were undone.\n",
            (_, false) => " and met no defect.\n",
        };
        if let Mode::Simulate { seed } = self.mode {
            text += &match self.is_steered {
                true => format!("Its random steps had the seed {seed}.\n"),
                false => format!("To repeat it, give --auto {steps} --seed {seed}.\n"),
            };
        }
        text += &lines::panels(self, &[View::Outcome]);
        if self.session.standing() == Standing::Defective {
            text += &lines::panels(self, &[View::Source]);
        }
        text += &lines::panels(self, &[View::Coverage]);
        console::out(&text)
    }
}
