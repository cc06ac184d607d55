//! Runs as they are stored: by name, with all that is needed to take them again.

mod defect;
mod file;
mod follow;
mod missing;
mod read;
mod step;

pub use defect::{NamedDefect, NamedRangeError, NamedStuck};
pub use file::{Settings, StoredModel, Trace};
pub use follow::{Ending, Followed};
pub use missing::Missing;
pub use read::TraceError;
pub use step::{
    Call, NamedChange, NamedMessage, NamedReceive, NamedSend, NamedStep, StoredTime, Value,
};
