//! Writes the files that the user names, without losing what was there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use cfsm_model::Format;
use same_file::Handle;

use crate::status::Status;
use crate::{console, input};

/// The most links that are followed from one path.
const MOST_LINKS: usize = 40;

/// A kind of file that a command writes.
pub(crate) struct Output {
    endings: &'static [&'static str],
    /// One of ours has one of these near its start.
    signatures: &'static [&'static str],
}

pub(crate) const PAGE: Output = Output {
    endings: &["html", "htm"],
    signatures: &[" · cfsm-check</title>"],
};

pub(crate) const DIAGRAM: Output = Output {
    endings: &["svg", "dot", "gv", "mmd", "mermaid", "puml", "plantuml"],
    signatures: &[
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"picture\"",
        "digraph {\n  graph [label=",
        "\n  heading[\"",
        "sequenceDiagram\n  title ",
        "\nhide footbox\n",
    ],
};

fn ending(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}

/// Whether a path is one of the files that some arguments name, by any link or spelling.
pub(crate) fn is_input(path: &Path, inputs: &[PathBuf]) -> bool {
    // Opening a pipe could wait for ever, or take its data.
    let is_same =
        |file: &Path| file.is_file() && same_file::is_same_file(file, path).unwrap_or(false);
    path.is_file()
        && inputs
            .iter()
            .any(|argument| is_same(&input::split(argument, Some(Format::Ccs)).0))
}

impl Output {
    /// Refuses to write over an input, or over someone else's file that a glob may have put there:
    /// `--html *.txt` takes the first model for the page.
    pub(crate) fn ensure_spares_inputs(
        &self,
        path: &Path,
        inputs: &[PathBuf],
    ) -> Result<(), Status> {
        let why = if is_input(path, inputs) {
            "is an input"
        } else if self.may_be_from_glob(path, inputs) {
            "was not written by cfsm-check, may be a model or a trace"
        } else {
            return Ok(());
        };
        console::error(&format!(
            "{} {why}, and would be replaced; name another file to write",
            path.display()
        ));
        Err(Status::Failed)
    }

    fn may_be_from_glob(&self, path: &Path, inputs: &[PathBuf]) -> bool {
        let mut start = Vec::new();
        if let Ok(Target::File(real)) = Target::of(path) {
            let _ = File::open(real).and_then(|file| file.take(4096).read_to_end(&mut start));
        }
        let (start, own_ending) = (String::from_utf8_lossy(&start), ending(path));
        let is_ours = self
            .signatures
            .iter()
            .any(|signature| start.contains(signature));
        let has_our_ending = self
            .endings
            .contains(&own_ending.as_deref().unwrap_or_default());
        let arguments = Vec::from_iter(std::env::args_os());
        let precedes_input = arguments
            .windows(2)
            .any(|pair| pair[0] == path && inputs.iter().any(|it| pair[1] == *it));
        let is_like_input = inputs.iter().any(|input| ending(input) == own_ending);
        !start.is_empty()
            && (Format::of_path(path).is_some()
                || !is_ours && (is_like_input || precedes_input && !has_our_ending))
    }
}

/// Where a path leads.
enum Target {
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor. It is written to, and never replaced.
    Special,
    /// An ordinary file, or nothing yet, with links followed.
    File(PathBuf),
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        let mut real = std::path::absolute(path)?;
        if path.is_file() {
            let handle = Handle::from_path(path).ok();
            for (stream, target) in [
                (Handle::stdout(), Self::Stdout),
                (Handle::stderr(), Self::Stderr),
            ] {
                if handle.is_some() && stream.ok() == handle {
                    return Ok(target);
                }
            }
        }
        for _ in 0..MOST_LINKS {
            let folder = real
                .parent()
                .and_then(|folder| folder.canonicalize().ok())
                .unwrap_or_default();
            if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
                return Ok(Self::Special);
            }
            let Ok(next) = fs::read_link(&real) else {
                break;
            };
            real = folder.join(next);
        }
        Ok(match fs::symlink_metadata(&real) {
            Ok(metadata) if !metadata.is_file() => Self::Special,
            _ => Self::File(real),
        })
    }
}

/// Whether writing to a path would replace what an ordinary file holds.
pub(crate) fn would_replace(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::File(real)) if real.metadata().is_ok_and(|file| file.len() > 0))
}

/// Writes a result, or says why it cannot.
pub(crate) fn save(path: &Path, text: &str) -> Result<(), Status> {
    write(path, |out| out.write_all(text.as_bytes())).map_err(|error| {
        console::error(&format!("cannot write {}: {error}", path.display()));
        Status::Failed
    })
}

/// Makes the folder if need be. An earlier file at `path` stays whole until the new one is, and
/// passes its permissions on.
pub(crate) fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |out: &mut dyn Write| {
        let mut buffer = BufWriter::new(out);
        contents(&mut buffer).and_then(|()| buffer.flush())
    };
    let path = match Target::of(path)? {
        Target::Stdout => return fill(&mut io::stdout().lock()),
        Target::Stderr => return fill(&mut io::stderr().lock()),
        Target::Special => return fill(&mut File::options().append(true).open(path)?),
        Target::File(real) => real,
    };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike tempfile's own way of making a file, this one gives the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |at| File::create_new(at))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    fill(file.as_file_mut())?;
    file.persist(&path)?;
    Ok(())
}
