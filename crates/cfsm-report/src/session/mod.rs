//! What a player steps through.

pub(crate) mod design;
mod outcome;
mod play;
pub(crate) mod state;

pub use outcome::verification_text;
pub use play::{Session, WalkSession};
