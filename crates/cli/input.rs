//! What a `MODEL` argument names: machines, or one process of a CCS file.

use std::path::{Path, PathBuf};

use cfsm_model::{Diagnostic, Format, Model, Overrides, Rejected, Source};
use cfsm_verify::ccs::Process;
use cfsm_verify::{Budget, Limits, Progress, Subject};

use crate::console;
use crate::status::Status;

pub(crate) const NO_OVERRIDES: &str =
    "`--set`, `--faults` and `--free` are for machines, and not for CCS";

/// A system that has loaded.
pub(crate) enum Input {
    Machines(Box<Model>),
    Process(Box<Process>),
}

/// `FILE.ccs:Name` as the file and the name. Any other argument is a file, colons and all.
pub(crate) fn split(argument: &Path, format: Option<Format>) -> (PathBuf, Option<&str>) {
    let parts = argument.to_str().and_then(|text| text.rsplit_once(':'));
    let is_ccs = |file: &str| {
        format
            .or(Format::of_path(Path::new(file)))
            .is_some_and(Format::has_processes)
    };
    match parts {
        Some((file, name)) if is_ccs(file) && !argument.exists() => (file.into(), Some(name)),
        _ => (argument.to_owned(), None),
    }
}

/// Runs a loader within the limits, and words the error if one is reached.
pub(crate) fn within<T>(
    limits: &Limits,
    progress: &Progress,
    load: impl FnOnce(&Budget) -> Result<T, Rejected>,
) -> Result<T, Rejected> {
    load(&Budget::new(limits, progress)).map_err(|mut rejected| {
        if let Some(stop) = rejected.stopped {
            rejected.diagnostics = vec![cfsm_report::stop_error(
                "loading the model",
                stop,
                limits.behind(stop),
            )];
        }
        rejected
    })
}

/// Refuses the options that only machines can take.
pub(crate) fn ensure_unchanged(source: &Source, overrides: &Overrides) -> Result<(), Rejected> {
    match overrides.parameters.is_empty() && overrides.faults.is_none() && overrides.free.is_empty()
    {
        true => Ok(()),
        false => Err(Rejected::new(
            source.clone(),
            vec![Diagnostic::error(None, NO_OVERRIDES)],
        )),
    }
}

impl Input {
    pub(crate) fn load(
        source: Source,
        process: Option<&str>,
        overrides: &Overrides,
        budget: &Budget,
    ) -> Result<Self, Rejected> {
        if !source.format().has_processes() {
            return cfsm_model::load_within(source, overrides, budget)
                .map(|it| Self::Machines(Box::new(it)));
        }
        ensure_unchanged(&source, overrides)?;
        Process::load(source, process, budget).map(|it| Self::Process(Box::new(it)))
    }

    /// Shows its warnings, or why it did not load.
    pub(crate) fn announced(outcome: Result<Self, Rejected>) -> Result<Self, Status> {
        console::accepted(outcome).inspect(|input| {
            if let Self::Machines(model) = input {
                console::diagnose(&model.source, &model.warnings);
            }
        })
    }

    /// It, for a `purpose` that needs its graph.
    pub(crate) fn subject(&self, bound: u32, purpose: &str) -> Result<Subject<'_>, Status> {
        match self {
            Self::Machines(model) => Subject::machines(model, bound, purpose)
                .map_err(|error| console::refuse(&model.source, cfsm_report::refusal(&error))),
            Self::Process(process) => Ok(Subject::Process(process)),
        }
    }
}
