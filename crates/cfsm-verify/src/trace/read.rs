//! From a trace file's text to a trace, and to the model that it holds.

use std::str::FromStr;

use cfsm_model::{Fairness, Faults, Format, Logic, Overrides, Source};
use serde::Deserialize;

use super::{NamedDefect, Trace};

/// Why a text is no trace that can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    /// It is some other kind of file.
    #[error("this is not a trace; checking a model saves its traces in `cfsm-traces`")]
    Foreign,
    /// A later version wrote it.
    #[error(
        "this trace has format {0}, and this version reads format {known}; use a newer cfsm-check",
        known = Trace::FORMAT
    )]
    Newer(u64),
    /// It is cut short, or has been altered.
    #[error("the trace is damaged: {0}")]
    Damaged(String),
}

/// The one key that every format has.
#[derive(Deserialize)]
struct Header {
    cfsm_trace: u64,
}

/// What is wrong with a setting, if it is given.
fn misspelt<T: FromStr<Err = String>>(setting: &Option<String>) -> Option<String> {
    setting.as_ref()?.parse::<T>().err()
}

impl Trace {
    /// Reads a trace file's text.
    pub fn parse(text: &str) -> Result<Self, TraceError> {
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |error: serde_json::Error| match text.contains("\"cfsm_trace\"") {
            true => TraceError::Damaged(error.to_string()),
            false => TraceError::Foreign,
        };
        let Header { cfsm_trace } = serde_json::from_str(text).map_err(damaged)?;
        if cfsm_trace > Self::FORMAT.into() {
            return Err(TraceError::Newer(cfsm_trace));
        }
        let trace: Self = serde_json::from_str(text).map_err(damaged)?;
        match trace.flaw() {
            Some(flaw) => Err(TraceError::Damaged(flaw)),
            None => Ok(trace),
        }
    }

    fn flaw(&self) -> Option<String> {
        let is_livelock = matches!(self.defect, NamedDefect::Livelock { .. });
        let may_loop = matches!(
            self.defect,
            NamedDefect::Hml { .. } | NamedDefect::Ltl { .. } | NamedDefect::None
        );
        let flaw = match self.loop_start {
            _ if self.format == 0 => "there is no format 0",
            _ if self.settings.bound == 0 => "its bound is 0",
            None if is_livelock => "a livelock needs a `loop_start`",
            Some(_) if !is_livelock && !may_loop => "this kind of defect has no `loop_start`",
            Some(start) if start >= self.steps.len() => "its loop starts after its last step",
            _ => {
                return misspelt::<Format>(&self.model.format)
                    .or_else(|| misspelt::<Faults>(&self.settings.faults))
                    .or_else(|| misspelt::<Fairness>(&self.settings.fairness));
            }
        };
        Some(flaw.to_owned())
    }

    /// The `--set`, `--faults` and formulas that the trace was found with.
    pub fn overrides(&self) -> Overrides {
        let faults = self.settings.faults.as_ref();
        let fairness = self.settings.fairness.as_ref();
        Overrides {
            parameters: self.settings.parameters.clone().into_iter().collect(),
            free: self.settings.free.keys().cloned().collect(),
            assumption: None,
            faults: faults.and_then(|list| list.parse().ok()),
            logic: Logic {
                hml: self
                    .settings
                    .hml
                    .iter()
                    .chain(&self.settings.more_hml)
                    .cloned()
                    .collect(),
                ltl: self
                    .settings
                    .ltl
                    .iter()
                    .chain(&self.settings.more_ltl)
                    .cloned()
                    .collect(),
                fairness: fairness.and_then(|it| it.parse().ok()).unwrap_or_default(),
            },
        }
    }

    /// Some overrides, with each free parameter assumed to have the value that it has in the trace.
    pub fn pinned(&self, overrides: Overrides) -> Overrides {
        let values = self
            .settings
            .free
            .iter()
            .filter(|(name, _)| overrides.free.contains(name));
        let equations =
            Vec::from_iter(values.map(|(name, value)| {
                format!("{} * '{name}' == {}", value.0.denom(), value.0.numer())
            }));
        Overrides {
            assumption: (!equations.is_empty()).then(|| equations.join(" and ")),
            ..overrides
        }
    }

    /// The text of the stored model.
    pub fn source(&self) -> Source {
        let format = self.model.format.as_ref().and_then(|it| it.parse().ok());
        Source::new(&self.model.name, &self.model.text).with_format(format)
    }
}
