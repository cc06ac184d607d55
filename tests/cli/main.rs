//! Runs the real binary, in a scratch folder that holds a copy of `tests/cli/models`.

mod ccs;
mod ci;
mod compare;
mod convert;
mod docs;
#[cfg(unix)]
mod files;
mod format_1;
mod formats;
mod graph;
mod html;
mod input;
mod json;
mod options;
#[cfg(unix)]
mod process;
mod replay;
#[cfg(unix)]
mod screen;
mod simulate;
mod sweep;
mod temporal;
mod text;
mod timed;
mod traces;
mod unbounded;
mod verdicts;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_cfsm-check");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Scratch(TempDir);

/// A command that has ended by itself.
#[derive(Debug)]
struct Done {
    status: i32,
    out: String,
    err: String,
}

impl Scratch {
    fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        for entry in fs::read_dir(Path::new(ROOT).join("tests/cli/models")).unwrap() {
            let entry = entry.unwrap();
            fs::copy(entry.path(), scratch.path(entry.file_name())).unwrap();
        }
        scratch
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `arguments` are split as by a shell.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    fn run(&self, arguments: &str) -> Done {
        self.command(arguments).output().unwrap().into()
    }

    /// The command has this status, and says these words.
    #[track_caller]
    fn expect(&self, arguments: &str, status: i32, words: &str) {
        let done = self.run(arguments);
        let told = done.out + &done.err;
        assert!(
            done.status == status && told.contains(words),
            "`{arguments}` gave {}:\n{told}",
            done.status
        );
    }

    #[track_caller]
    fn expect_all(&self, cases: &[(&str, i32, &str)]) {
        cases
            .iter()
            .for_each(|&(arguments, status, words)| self.expect(arguments, status, words));
    }

    /// Runs a command with this as its standard input.
    fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Done {
        fs::write(self.path("input"), input).unwrap();
        let input = fs::File::open(self.path("input")).unwrap();
        self.command(arguments)
            .stdin(input)
            .output()
            .unwrap()
            .into()
    }

    /// The JSON report on one model.
    fn report(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }
}

impl From<Output> for Done {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("no signal ends the command"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Done {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}
