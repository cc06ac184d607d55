//! Workflow commands, which GitHub Actions shows as annotations.

use cfsm_model::Severity;

use super::{CiReport, Remark};
use crate::words::visible;

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&visible(text)).replace(':', "%3A").replace(',', "%2C")
}

impl CiReport {
    /// One command for each finding, and a notice for each model that passes.
    pub fn github(&self) -> String {
        let mut commands = String::new();
        for entry @ (summary, _) in &self.entries {
            let (file, mut has_error) = (property(summary.source.name()), false);
            for remark in Remark::all(entry) {
                has_error |= remark.severity == Severity::Error;
                let level = if remark.severity == Severity::Error {
                    "error"
                } else {
                    "warning"
                };
                let position = remark.span.map(|span| summary.source.position(span));
                let place = position.map_or(String::new(), |it| {
                    format!(",line={},col={}", it.line, it.column)
                });
                let (title, message) =
                    (property(&remark.rule), data(&remark.lines(true).join("\n")));
                commands += &format!("::{level} file={file}{place},title={title}::{message}\n");
            }
            if !has_error {
                let verdicts = summary
                    .checks
                    .iter()
                    .map(|it| format!("{} {}", visible(&it.name), it.verdict.name()));
                let verdicts = verdicts.chain(
                    summary
                        .faults
                        .iter()
                        .map(|faults| format!("with faults: {faults}")),
                );
                commands += &format!(
                    "::notice file={file},title=cfsm-check::{}\n",
                    data(&verdicts.collect::<Vec<_>>().join(", "))
                );
            }
        }
        commands
    }
}
