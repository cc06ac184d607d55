//! Saves counterexamples, each under a name that no other has in this call, and that no
//! other model has in the folder.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use cfsm_report::TraceFiles;
use cfsm_verify::trace::{StoredModel, Trace};
use cfsm_verify::{Report, RunOf, Subject};
use serde::Deserialize;

use crate::{output_file, trace_file};

/// Of a stem and of a check's name, so that together they fit in a file name's 255 bytes.
const LONGEST_PART: usize = 100;

pub(crate) struct TraceFolder {
    path: PathBuf,
    /// In lower case, since some file systems ignore case.
    taken: HashSet<String>,
    /// Why the first trace that could not be saved was not.
    pub(crate) failure: Option<String>,
}

impl TraceFolder {
    pub(crate) fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            taken: HashSet::new(),
            failure: None,
        }
    }

    /// Saves all that it can, and returns where. `alias` names the report's one check in a project.
    pub(crate) fn save<S: Subject>(
        &mut self,
        subject: &S,
        report: &Report<RunOf<S>>,
        alias: Option<&str>,
    ) -> TraceFiles {
        let file = Path::new(subject.source().name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let stem = Vec::from_iter(
            [&*file]
                .into_iter()
                .chain(subject.process_name())
                .map(portable),
        )
        .join(".");
        // Names are claimed even if unused, so that mending one defect renames no other's trace.
        let (stem, mut files) = (
            if alias.is_some() {
                stem
            } else {
                self.claim(&stem)
            },
            TraceFiles::new(),
        );
        for outcome in &report.outcomes {
            let first = self.claim(&format!(
                "{stem}.{}",
                portable(alias.unwrap_or(outcome.check.name(subject)))
            ));
            for (position, trace) in Trace::all(subject, report.bound, outcome).enumerate() {
                let name = match position {
                    0 => first.clone(),
                    _ => self.claim(&format!("{first}.{}", position + 1)),
                };
                files.extend(
                    self.write(name, trace)
                        .map(|path| ((outcome.check, position), path)),
                );
            }
        }
        files
    }

    /// A model's path from the folder, which stays the same from whatever folder it is named.
    fn origin(&self, model: &str) -> Option<String> {
        std::fs::create_dir_all(&self.path).ok()?;
        let model = Path::new(model)
            .canonicalize()
            .ok()
            .filter(|real| real.is_file())?;
        let path = pathdiff::diff_paths(model, self.path.canonicalize().ok()?)?;
        Some(
            path.to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        )
    }

    fn write(&mut self, name: String, mut trace: Trace) -> Option<PathBuf> {
        trace.model.origin = self.origin(&trace.model.name);
        let mut path = self.path.join(format!("{name}.json"));
        while output_file::would_replace(&path) && !is_of_same_model(&path, &trace) {
            let next = self.claim(&name);
            path.set_file_name(next + ".json");
        }
        if let Err(error) = trace_file::write(&path, &trace) {
            self.failure
                .get_or_insert(format!("cannot save {}: {error}", path.display()));
            return None;
        }
        Some(path)
    }

    /// `wanted` or, if that is taken, the first free one of `wanted-2`, `wanted-3` and so on.
    fn claim(&mut self, wanted: &str) -> String {
        let (mut name, mut copy) = (wanted.to_owned(), 1);
        while !self.taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{wanted}-{copy}");
        }
        name
    }
}

/// Whether a file is a trace of the model that another trace is of.
fn is_of_same_model(path: &Path, trace: &Trace) -> bool {
    #[derive(Deserialize)]
    struct Saved {
        model: StoredModel,
    }
    let read = |file| serde_json::from_reader::<_, Saved>(BufReader::new(file)).ok();
    File::open(path)
        .ok()
        .and_then(read)
        .is_some_and(|Saved { model: old }| {
            let new = &trace.model;
            let origins = old.origin.as_ref().zip(new.origin.as_ref());
            // What came through a pipe has no origin, and only its text tells it from another.
            let is_namesake =
                old.name == new.name && (new.origin.is_some() || old.text == new.text);
            old.process == new.process && origins.map_or(is_namesake, |(old, new)| old == new)
        })
}

/// `name` as part of a file name that is safe in any shell and on any system.
fn portable(name: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let mut safe: String = name
        .chars()
        .map(|c| if is_safe(c) { c } else { '_' })
        .collect();
    safe.truncate(safe.floor_char_boundary(LONGEST_PART));
    safe
}
