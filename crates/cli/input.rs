//! What a `MODEL` argument names: machines, or one process of a CCS file.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use cfsm_ccs::Process;
use cfsm_graph::{Budget, Limits, Progress};
use cfsm_model::{Format, Model, Overrides, Rejected, Source};
use cfsm_report::Present;
use cfsm_verify::Subject;
use cfsm_verify::behaviour::Observable;

use crate::status::Status;
use crate::{console, helper};

/// A system that has loaded.
pub(crate) enum Input {
    Machines(Box<Model>),
    Process(Box<Process>),
}

/// Evaluates code that is generic in the subject, for the one that an [`Input`] holds.
macro_rules! with_subject {
    ($input:expr, |$subject:ident| $body:expr) => {
        match $input {
            $crate::input::Input::Machines(model) => {
                let $subject = &**model;
                $body
            }
            $crate::input::Input::Process(process) => {
                let $subject = &**process;
                $body
            }
        }
    };
}
pub(crate) use with_subject;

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

/// Reads a file. A pipe may never end, so it is read on a thread that the limits can leave behind.
pub(crate) fn read(path: &Path, limits: &Limits, progress: &Progress) -> Result<Source, Rejected> {
    let ((sender, text), owned) = (mpsc::channel(), path.to_owned());
    if path.is_file()
        || helper::helper_thread().is_none_or(|thread| {
            thread
                .spawn(move || sender.send(Source::read(&owned)))
                .is_err()
        })
    {
        return Source::read(path);
    }
    within(limits, progress, |budget| {
        loop {
            if let Ok(source) = text.recv_timeout(Duration::from_millis(20)) {
                return source;
            }
            budget.poll().map_err(|stop| {
                Rejected::stopped(Source::new(&path.to_string_lossy(), ""), stop)
            })?;
        }
    })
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
        Process::load(source, process, overrides, budget).map(|it| Self::Process(Box::new(it)))
    }

    /// Shows its warnings, or why it did not load.
    pub(crate) fn announced(outcome: Result<Self, Rejected>) -> Result<Self, Status> {
        console::accepted(outcome).inspect(|input| {
            with_subject!(input, |it| console::diagnose(it.source(), it.warnings()))
        })
    }

    /// It, for a `purpose` that needs its graph.
    pub(crate) fn observable(&self, purpose: &str) -> Result<&dyn Observable, Status> {
        with_subject!(self, |it| match it.ensure_graph(purpose) {
            Ok(()) => Ok(it),
            Err(error) => Err(console::refuse(it.source(), cfsm_report::refusal(&error))),
        })
    }
}
