//! A model in other tools' formats.

mod aut;
mod promela;
mod promela_claim;
mod promela_names;

pub use aut::{step_label, write_aut};
pub use promela::promela;
