//! Reads and writes one trace file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use cfsm_report::Present;
use cfsm_verify::trace::{Ending, Followed, Trace, TraceError};
use cfsm_verify::{Limits, Progress};

use crate::input::Input;
use crate::status::Status;
use crate::{console, input, output_file};

const LARGEST_GIB: u64 = 1;

/// Reads a trace, or says why it cannot.
pub(crate) fn read(path: &Path) -> Result<Trace, Status> {
    parse(path).map_err(|why| refuse(path, &why))
}

pub(crate) fn is_trace(path: &Path) -> bool {
    parse(path).is_ok()
}

fn parse(path: &Path) -> Result<Trace, String> {
    let (mut bytes, most) = (Vec::new(), LARGEST_GIB << 30);
    let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    match (read, std::str::from_utf8(&bytes)) {
        (Err(error), _) => Err(format!("cannot read the file: {error}")),
        (Ok(size), _) if size as u64 > most => {
            Err(format!("the file is larger than {LARGEST_GIB} GiB"))
        }
        (_, Err(_)) => Err("the file is not UTF-8 text, so it is no trace".to_owned()),
        (_, Ok(text)) => Trace::parse(text).map_err(|error| error.to_string()),
    }
}

/// Whether a file is meant as a trace, even a damaged one, and not as a model.
pub(crate) fn looks_like_trace(path: &Path) -> bool {
    // Only a file can be read twice.
    let file = Some(path).filter(|path| path.is_file());
    let mut bytes = Vec::new();
    if let Some(Ok(file)) = file.map(File::open) {
        let _ = file.take(LARGEST_GIB << 30).read_to_end(&mut bytes);
    }
    let text = String::from_utf8_lossy(&bytes);
    let start = text.trim_start_matches('\u{feff}').trim_start();
    start.starts_with('{') && text.contains("\"cfsm_trace\"")
}

/// Loads what the trace at `path` holds. If that fails, and no limit is the cause, it is damaged.
pub(crate) fn stored_subject(path: &Path, trace: &Trace, limits: &Limits) -> Result<Input, Status> {
    let loaded = input::within(limits, &Progress::default(), |budget| {
        Input::load(
            trace.source(),
            trace.model.process.as_deref(),
            &trace.overrides(),
            budget,
        )
    });
    console::accepted(loaded).map_err(|status| match status {
        Status::Failed => damaged(path, "the model in it does not load".to_owned()),
        _ => status,
    })
}

/// Refuses a trace that does not do in its own model what it says.
pub(crate) fn ensure_sound(
    path: &Path,
    trace: &Trace,
    followed: &Followed<impl Present>,
) -> Result<(), Status> {
    let step = match followed.ending {
        Ending::Blocked => followed.altered.or(Some(followed.run.steps.len())),
        _ => followed.altered,
    };
    let why = match step {
        Some(step) => format!("step {} is no step of the model in it", step + 1),
        None if followed.ending == Ending::Clear && trace.has_defect() => {
            "its steps do not lead to its defect".to_owned()
        }
        None => return Ok(()),
    };
    Err(damaged(path, why))
}

fn damaged(path: &Path, why: String) -> Status {
    refuse(path, &TraceError::Damaged(why).to_string())
}

fn refuse(path: &Path, why: &str) -> Status {
    console::error(&format!("{}: {why}", path.display()));
    Status::Failed
}

pub(crate) fn write(path: &Path, trace: &Trace) -> io::Result<()> {
    output_file::write(path, |out| {
        serde_json::to_writer_pretty(&mut *out, trace)?;
        writeln!(out)
    })
}
