//! What the screen and the line mode both do to a session.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cfsm_report::{Playhead, Session, Standing, counted, grouped};

use crate::trace_file;

/// The time between two steps that play by themselves, for someone who is watching.
pub(crate) const USUAL_DELAY: Duration = Duration::from_millis(500);

/// The random steps between two questions.
pub(crate) const USUAL_BATCH: NonZeroUsize = NonZeroUsize::new(10).unwrap();

#[derive(clap::Args)]
pub(crate) struct PlayerArgs {
    /// Read commands line by line, even on a terminal
    #[arg(long)]
    pub(super) plain: bool,
    /// The time between steps that play by themselves, such as 1s or 0 [default: 500ms for someone
    /// at a terminal, else 0]
    #[arg(long, value_name = "TIME", value_parser = parse_delay)]
    pub(super) delay: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Replay,
    Simulate { seed: u64 },
}

/// What the screen and the line mode both do to a session.
pub(crate) struct Player<'a> {
    pub(crate) session: &'a mut dyn Session,
    /// Whether any state so far had a defect, even one that was then undone.
    pub(crate) has_met_defect: bool,
    pub(super) mode: Mode,
    pub(super) args: &'a PlayerArgs,
    /// The file that is being played.
    pub(super) path: &'a Path,
    pub(super) delay: Duration,
    /// How often the cursor has gone from the end of the run back into its loop.
    pub(super) laps: usize,
    /// Whether the seed alone does not make this run.
    pub(super) is_steered: bool,
}

/// What to tell the user of a command that could not be carried out.
pub(crate) type Complaint = String;

impl<'a> Player<'a> {
    pub(crate) fn new(
        session: &'a mut dyn Session,
        mode: Mode,
        args: &'a PlayerArgs,
        path: &'a Path,
    ) -> Self {
        let usual = if is_attended() {
            USUAL_DELAY
        } else {
            Duration::ZERO
        };
        Self {
            has_met_defect: session.standing() == Standing::Defective,
            session,
            mode,
            args,
            path,
            delay: args.delay.unwrap_or(usual),
            laps: 0,
            is_steered: false,
        }
    }

    pub(super) fn title(&self) -> String {
        match self.mode {
            Mode::Replay => self.session.title(),
            Mode::Simulate { seed } => format!("{}, seed {seed}", self.session.title()),
        }
    }

    /// `step 3 of 7`, and what else there is to say of the place.
    pub(super) fn whereabouts(&self) -> String {
        let Playhead {
            at, length, fork, ..
        } = self.session.playhead();
        let mut text = format!("step {}", grouped(at as u64));
        if self.mode == Mode::Replay || at < length {
            text += &format!(" of {}", grouped(length as u64));
        }
        if self.laps > 0 {
            text += &format!(", lap {}", grouped(self.laps as u64 + 1));
        }
        if fork.is_some() {
            text += ", off the trace";
        }
        text
    }

    /// The steps from the start to the cursor, with every lap counted.
    pub(super) fn distance(&self) -> usize {
        let place = self.session.playhead();
        let period = place.loop_start.map_or(0, |start| place.length - start);
        place.at.saturating_add(self.laps.saturating_mul(period))
    }

    /// Goes to a [`distance`](Self::distance). Past the end it goes round the loop, if there is one.
    pub(super) fn go_to(&mut self, distance: usize) {
        let Playhead {
            length, loop_start, ..
        } = self.session.playhead();
        let (at, laps) = match loop_start {
            Some(start) if distance > length => {
                let (past, period) = (distance - start - 1, length - start);
                (start + 1 + past % period, past / period)
            }
            _ => (distance, 0),
        };
        self.laps = laps;
        self.session.seek(at);
    }

    pub(super) fn go_to_end(&mut self) {
        self.go_to(self.session.playhead().length);
    }

    pub(super) fn can_go_forward(&self) -> bool {
        let place = self.session.playhead();
        place.at < place.length || place.loop_start.is_some()
    }

    pub(super) fn forward(&mut self, steps: usize) -> Result<(), Complaint> {
        if !self.can_go_forward() {
            return Err("this is the end of the run".to_owned());
        }
        self.go_to(self.distance().saturating_add(steps));
        Ok(())
    }

    pub(super) fn back(&mut self, steps: usize) -> Result<(), Complaint> {
        if self.distance() == 0 {
            return Err("this is the start of the run".to_owned());
        }
        self.go_to(self.distance().saturating_sub(steps));
        Ok(())
    }

    /// Takes the possible step with this number, counted from 1.
    pub(super) fn take(&mut self, number: usize) -> Result<(), Complaint> {
        if number == 0 || !self.session.take(number - 1) {
            return Err(match self.session.choices().steps.len() {
                0 => "no step is possible here".to_owned(),
                count => format!("there is no choice {number}; they go from 1 to {count}"),
            });
        }
        self.is_steered = true;
        self.arrive();
        Ok(())
    }

    /// Takes up to `steps` random steps, and says how things stand after them.
    pub(super) fn random_walk(&mut self, steps: usize) -> Result<Standing, Complaint> {
        let before = self.session.playhead().at;
        // A run that asks nothing would have stopped here.
        self.is_steered |= self.session.standing() == Standing::Defective;
        self.session.random_walk(steps);
        match self.session.playhead().at == before {
            true => Err("no step is possible here".to_owned()),
            false => Ok(self.arrive()),
        }
    }

    pub(super) fn arrive(&mut self) -> Standing {
        if self.session.playhead().loop_start.is_none() {
            self.laps = 0;
        }
        let standing = self.session.standing();
        self.has_met_defect |= standing == Standing::Defective;
        standing
    }

    pub(super) fn rejoin(&mut self) -> Result<(), Complaint> {
        match (self.mode, self.session.playhead().fork) {
            (Mode::Simulate { .. }, _) => Err("a simulation has no trace to return to".to_owned()),
            (_, None) => Err("the run has not left the trace".to_owned()),
            (_, Some(_)) => {
                self.session.rejoin();
                Ok(())
            }
        }
    }

    /// Saves the run up to the cursor, and says so.
    pub(crate) fn save(&mut self, path: &Path) -> Result<String, Complaint> {
        let refuse = |why| format!("cannot save {}: {why}", path.display());
        let trace = self.session.trace().map_err(refuse)?;
        trace_file::write(path, &trace).map_err(|error| refuse(error.to_string()))?;
        let steps = counted(trace.steps.len(), "step");
        Ok(format!("saved {steps} as {}", path.display()))
    }

    /// Saves under a name that no file has. An empty one stands for [`Self::free_name`].
    pub(super) fn save_new(&mut self, name: &str) -> Result<String, Complaint> {
        let path = if name.is_empty() {
            self.free_name()
        } else {
            name.into()
        };
        match path.symlink_metadata() {
            Ok(_) => Err(format!("{} exists; choose another name", path.display())),
            Err(_) => self.save(&path),
        }
    }

    pub(super) fn free_name(&self) -> PathBuf {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|copy: u64| PathBuf::from(format!("{stem}.run-{copy}.json")));
        let free = names.find(|name| name.symlink_metadata().is_err());
        free.unwrap_or_default()
    }
}

pub(crate) fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// A seed that is short enough to type.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000
}

/// A duration, or a number of seconds.
pub(crate) fn parse_delay(text: &str) -> Result<Duration, Complaint> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    let delay = seconds.or_else(|| humantime::parse_duration(text).ok());
    let delay = delay.filter(|&delay| delay <= Duration::from_secs(3600));
    delay.ok_or_else(|| "expected a time of an hour at most, such as 0, 200ms or 1s".to_owned())
}

/// A number as the player shows it, or as it is usually typed.
pub(crate) fn parse_number(text: &str) -> Result<usize, Complaint> {
    let number = text.replace(',', "").parse();
    number.map_err(|_| format!("expected a number, not `{text}`"))
}

/// How many steps to take: `usual` if `text` is empty.
pub(crate) fn parse_count(text: &str, usual: NonZeroUsize) -> Result<NonZeroUsize, Complaint> {
    match text {
        "" => Ok(usual),
        _ => NonZeroUsize::new(parse_number(text)?).ok_or_else(|| "expected 1 or more".to_owned()),
    }
}
