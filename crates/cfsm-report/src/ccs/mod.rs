//! CCS processes for people and for programs: reports, the player's stage, and pictures.

mod project;
mod report;
mod stage;
mod tell;
mod views;

pub use project::ProjectFindings;
pub use report::ProcessFindings;
pub(crate) use report::limit_remedy;
pub use stage::{ProcessStage, process_verification_text};
pub use views::{process_sequence, process_states};
