//! Turns models, state graphs and runs into the values that [`draw`](crate::draw) draws.

mod blame;
mod channels;
mod labels;
mod machines;
mod run;
mod sequence;
mod service;
mod states;
mod stepper;
mod tables;

pub use channels::channels;
use labels::{lines, variable_name, variable_value};
pub use machines::machines;
pub use run::sequence;
pub(crate) use sequence::deliveries;
pub use service::service;
pub use states::{process_states, states};
pub(crate) use stepper::RunStepper;
pub(crate) use tables::tables;
