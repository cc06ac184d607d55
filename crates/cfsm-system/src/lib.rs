//! The meaning of a model: packed states, steps and defects.

mod access;
mod alphabet;
mod bits;
mod commute;
mod defect;
mod fire;
mod footprint;
mod frozen;
mod intake;
mod layout;
mod outlook;
mod queue;
mod repack;
mod run;
mod sign;
mod starvation;
mod stubborn;
mod system;
mod time;

pub use alphabet::Code;
pub use bits::Field;
pub use defect::{Defect, Refusal, Sequel, Starved, Stuck};
pub use fire::{Attempt, Firing, Move, Scratch, next_fates};
pub use footprint::{Agenda, Footprints, Question, Shift};
pub use intake::Intake;
pub use run::{Change, Fate, Letter, Observed, Received, Run, Sent, Snapshot, Step};
pub use sign::Sign;
pub use starvation::Standstill;
pub use system::System;
pub use time::{Clocks, Moment, Time, Window, evaluate};
