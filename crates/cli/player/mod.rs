//! Steps through a [`Session`], on a full screen or line by line. It knows nothing of machines.

mod controls;
mod lines;
mod screen;
mod unattended;

pub(crate) use controls::{Mode, Player, PlayerArgs, fresh_seed};
use std::io;
use std::num::NonZeroUsize;

use controls::is_attended;

impl Player<'_> {
    /// Follows the user until they leave. With a `batch`, it starts by taking random steps.
    pub(crate) fn interact(&mut self, batch: Option<NonZeroUsize>) -> io::Result<()> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        match self.args.plain || is_dumb || !is_attended() {
            true => lines::run(self, batch),
            false => screen::run(self, batch),
        }
    }
}
