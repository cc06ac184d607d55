//! Renders reports and diagnostics as text for people and for other programs.
//!
//! Text for people comes with ANSI styles, for the caller to strip where they are not wanted. What
//! a user wrote is escaped first, so those styles are its only control sequences.

mod chart;
mod ci;
mod diagnostics;
mod document;
pub mod draw;
mod ending;
mod explanation;
mod export;
mod findings;
mod html;
mod json;
mod limits;
mod machines;
mod page;
mod panel;
mod present;
mod process;
mod session;
mod snippet;
mod sweep;
mod text;
mod time;
mod unbounded;
mod verdicts;
pub mod views;
mod words;

pub use ci::CiReport;
pub use diagnostics::{diagnostics, refusal};
pub use document::{ComparisonDocument, Document};
pub use export::{promela, step_label, write_aut};
pub use findings::{ReportOn, TraceFiles};
pub use html::HtmlReport;
pub use json::{errors_json, schemas};
pub use limits::{stop_error, stop_phrase};
pub use panel::{Choices, Panel, Playhead, Standing, View};
pub use present::Present;
pub use session::{Session, WalkSession, verification_text};
pub use sweep::{
    Axis, Figures, Sweep, SweepRow, sweep_csv, sweep_ending, sweep_heading, sweep_html, sweep_line,
};
pub use text::tally_text;
pub use words::{counted, grouped, visible};
