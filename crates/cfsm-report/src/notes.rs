//! What the verdicts rest on, and what they leave out. Every format of a report tells these.

use std::collections::BTreeMap;

use cfsm_model::{Diagnostic, Faults, Model};
use cfsm_verify::VerifyError;

use crate::Findings;
use crate::words::{listed, name};

/// The channels that are named for one set of faults.
const MOST_CHANNELS: usize = 6;

/// Which channels have which faults, unless none has any.
pub(crate) fn faults(model: &Model) -> Option<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for channel in &model.channels {
        let is_reliable = channel.faults == Faults::default();
        groups
            .entry((is_reliable, channel.faults.to_string()))
            .or_default()
            .push(name(&channel.name));
    }
    let is_uniform = groups.len() == 1 && model.channels.len() > 1;
    groups.keys().find(|(is_reliable, _)| !is_reliable)?;
    let clauses = groups
        .into_iter()
        .map(|((_, faults), channels)| match is_uniform {
            true => format!("{} on every channel", faults.replace(',', ", ")),
            false => format!(
                "{} on {}",
                faults.replace(',', ", "),
                listed(channels.into_iter(), "and", MOST_CHANNELS)
            ),
        });
    Some(Vec::from_iter(clauses).join("; "))
}

impl Findings<'_> {
    /// The checks that could not run and the limit that was met, for output that is only a table.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let not_run = self
            .not_run()
            .into_iter()
            .map(|(check, why)| format!("`{check}` is not run: {why}"));
        let limit = self
            .report
            .limit
            .map(|limit| format!("a run stopped early: {}", crate::limit_phrase(limit)));
        not_run
            .chain(limit)
            .map(|message| Diagnostic::warning(None, message))
            .collect()
    }

    /// Each check that could not run, and why.
    pub(crate) fn not_run(&self) -> Vec<(String, String)> {
        let why = |error: &VerifyError| match error {
            VerifyError::NotWithClocks(_) => {
                "it is not available for a model with clocks".to_owned()
            }
            VerifyError::NotWhenFree(_) => "it is not available with free parameters".to_owned(),
            VerifyError::LivelockWithoutActions => "the model has no actions".to_owned(),
            other => other.to_string(),
        };
        let checks = self.report.not_run.iter();
        checks
            .map(|(check, error)| (check.name(self.model).to_owned(), why(error)))
            .collect()
    }
}
