//! Workflow commands, which GitHub Actions shows as annotations.

use super::CiReport;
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
        for suite in &self.suites {
            let file = property(suite.source.name());
            for (remark, level) in suite
                .remarks
                .iter()
                .filter_map(|it| Some((it, it.level()?)))
            {
                let position = remark.span.map(|span| suite.source.position(span));
                let place = position.map_or(String::new(), |it| {
                    format!(",line={},col={}", it.line, it.column)
                });
                commands += &format!(
                    "::{level} file={file}{place},title={}::{}\n",
                    property(&remark.rule),
                    data(&remark.text(true))
                );
            }
            if suite.remarks.iter().all(|it| it.level() != Some("error")) {
                commands += &format!(
                    "::notice file={file},title=cfsm-check::{}\n",
                    data(&suite.overview)
                );
            }
        }
        commands
    }
}
