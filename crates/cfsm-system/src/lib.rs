//! The meaning of a model: packed states, steps and defects.

mod alphabet;
mod bits;
mod commute;
mod cursor;
mod defect;
mod effects;
mod finding;
mod fire;
mod footprint;
mod frozen;
mod future;
mod layout;
mod observations;
mod query;
mod queue;
mod receive;
mod repack;
mod run;
mod starvation;
mod stubborn;
mod system;
mod time;

pub use alphabet::Code;
pub use bits::Field;
pub use cursor::{Bookmark, Cursor};
pub use defect::{Defect, Refusal, Starved, Stuck};
pub use finding::FindingKey;
pub use fire::{Attempt, Firing, Move, Scratch, next_fates};
pub use footprint::{Footprints, MachineProbes, Probe, Shift};
pub use observations::{Coverage, Observations, Rank};
pub use query::Query;
pub use receive::ReceiveCase;
pub use run::{Change, Fate, Letter, Observed, Received, Run, Sent, Snapshot, Step};
pub use system::System;
pub use time::{Clocks, Moment, Time, Window, evaluate};
