//! A run as a sequence chart: lifelines and arrows on the left, each step in words on the right.
//!
//! The words are complete by themselves, so the picture may drop its labels, or go altogether,
//! when the terminal is too narrow for it.

pub(crate) mod caption;
mod lanes;
mod rows;
mod step;

pub(crate) use rows::{window, write};
pub(crate) use step::{Party, Passage, StepView};
