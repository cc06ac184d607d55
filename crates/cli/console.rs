//! Standard output and standard error. Styles reach only a terminal that wants them.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use cfsm_model::{Diagnostic, Rejected, Source};
use cfsm_report::visible;
use cfsm_verify::{Limits, Stop};
use terminal_size::{Height, Width, terminal_size_of};

use crate::status::Status;

/// The width of a file or a pipe, and the most that is used of a terminal.
const FILE_WIDTH: usize = 100;
const WIDEST: usize = 160;

pub(crate) fn out_width() -> usize {
    width(terminal_size_of(io::stdout()))
}

pub(crate) fn err_width() -> usize {
    width(terminal_size_of(io::stderr()))
}

fn width(size: Option<(Width, Height)>) -> usize {
    size.map_or(FILE_WIDTH, |(Width(columns), _)| {
        usize::from(columns).min(WIDEST)
    })
}

/// Writes a result.
pub(crate) fn out(text: &str) -> io::Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Writes a result that is a file's contents, and has no styles to strip.
pub(crate) fn raw(text: &str) -> io::Result<()> {
    write(io::stdout().lock(), text)
}

/// How a command ends once it has tried to write its result.
pub(crate) fn finish(written: io::Result<()>) -> Result<Status, Status> {
    match written {
        // Whoever closed the pipe has read all that they want.
        Err(failure) if failure.kind() != io::ErrorKind::BrokenPipe => {
            error(&format!("cannot write the result: {failure}"));
            Err(Status::Failed)
        }
        _ => Ok(Status::Passed),
    }
}

pub(crate) fn diagnose(source: &Source, diagnostics: &[Diagnostic]) {
    err(&cfsm_report::diagnostics(source, diagnostics, err_width()));
}

/// Shows why a command cannot go on with a model.
pub(crate) fn refuse(source: &Source, why: Diagnostic) -> Status {
    diagnose(source, &[why]);
    Status::Failed
}

/// Shows that a command has no result, because `what` met a limit.
pub(crate) fn stopped(what: &str, stop: Stop, limits: &Limits) -> Status {
    let why = cfsm_report::stop_error(what, stop, limits.behind(stop));
    error(&Vec::from_iter([why.message].into_iter().chain(why.help)).join("; "));
    Status::Unknown
}

/// Shows why a model could not be read, if it could not.
pub(crate) fn accepted<T>(outcome: Result<T, Rejected>) -> Result<T, Status> {
    outcome.map_err(|rejected| {
        diagnose(&rejected.source, &rejected.diagnostics);
        Status::from(&rejected)
    })
}

/// Writes a diagnostic. If that fails there is nowhere left to say so.
pub(crate) fn err(text: &str) {
    let _ = write(anstream::stderr().lock(), text);
}

pub(crate) fn warning(message: &str) {
    labelled(AnsiColor::Yellow.on_default(), "warning", message);
}

pub(crate) fn error(message: &str) {
    labelled(AnsiColor::BrightRed.on_default(), "error", message);
}

fn labelled(style: Style, label: &str, message: &str) {
    let style = style.bold();
    err(&format!("{style}{label}{style:#}: {}\n", visible(message)));
}

fn write(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}
