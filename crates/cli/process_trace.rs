//! The process in which a CCS trace is followed.

use std::path::Path;

use cfsm_model::{Format, Rejected, Source};
use cfsm_verify::ccs::{Fate, Followed, Formulas, Process};
use cfsm_verify::trace::Trace;
use cfsm_verify::{Budget, Limits, Progress};

use crate::status::Status;
use crate::{console, input, trace_file};

pub(crate) fn is_of_process(trace: &Trace) -> bool {
    trace.source().format() == Format::Ccs
}

/// Loads the process that the trace at `path` holds, or says why it cannot.
pub(crate) fn stored(path: &Path, trace: &Trace, limits: &Limits) -> Result<Process, Status> {
    let loaded = load(trace.source(), trace.model.process.as_deref(), limits);
    console::accepted(loaded).map_err(|status| trace_file::unloadable(path, "process", status))
}

fn load(source: Source, name: Option<&str>, limits: &Limits) -> Result<Process, Rejected> {
    input::within(limits, &Progress::default(), |budget| {
        Process::load(source, name, budget)
    })
}

/// Loads `FILE:Name`, or the process of `FILE` that has the name of the trace's.
pub(crate) fn edited(argument: &Path, trace: &Trace, limits: &Limits) -> Result<Process, Status> {
    let (file, name) = input::split(argument, Some(Format::Ccs));
    let name = name.or(trace.model.process.as_deref());
    console::accepted(Source::read(&file).and_then(|source| load(source, name, limits)))
}

/// Follows the trace at `path`. It is refused if it does not do in its own process what it says.
pub(crate) fn follow<'p>(
    path: &Path,
    trace: &Trace,
    process: &'p Process,
    budget: Option<&Budget>,
) -> Result<Followed<'p>, Status> {
    let formulas = Formulas::read(process, &trace.overrides().logic);
    let formulas = formulas.map_err(|error| trace_file::damaged(path, error.message))?;
    let followed = trace.follow_process(process, &formulas, budget);
    ensure_sound(path, trace, &followed).map(|()| followed)
}

fn ensure_sound(path: &Path, trace: &Trace, followed: &Followed) -> Result<(), Status> {
    let process = followed.walk.process();
    let is_own = process.source.text() == trace.model.text
        && trace
            .model
            .process
            .as_ref()
            .is_none_or(|name| *name == process.name);
    let step = followed
        .altered
        .or(Some(followed.walk.length()).filter(|_| matches!(followed.fate, Fate::Blocked)));
    let why = match step {
        _ if !is_own => return Ok(()),
        Some(step) => format!("step {} is no step of the process in it", step + 1),
        None if matches!(followed.fate, Fate::Clear) && trace.has_defect() => {
            "its steps do not lead to its defect".to_owned()
        }
        None => return Ok(()),
    };
    Err(trace_file::damaged(path, why))
}
