//! Saves counterexamples, each under a name that no other has in this call, and that no
//! other model has in the folder.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use cfsm_model::{Model, Source};
use cfsm_report::TraceFiles;
use cfsm_verify::Report;
use cfsm_verify::ccs::{self, Process};
use cfsm_verify::trace::{StoredModel, Trace};
use serde::Deserialize;

use crate::{output_file, trace_file};

/// Of a stem and of a check's name, so that together they fit in a file name's 255 bytes.
const LONGEST_PART: usize = 100;

pub(crate) struct TraceFolder {
    path: PathBuf,
    /// In lower case, since some file systems ignore case.
    taken: HashSet<String>,
}

impl TraceFolder {
    pub(crate) fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            taken: HashSet::new(),
        }
    }

    /// Saves all that it can. Returns where, and the first failure if there was one.
    pub(crate) fn save(&mut self, model: &Model, report: &Report) -> (TraceFiles, Option<String>) {
        // Names are claimed even if unused, so that mending one defect renames no other's trace.
        let stem = self.claim(&stem_of(&model.source));
        let (mut files, mut failure) = (TraceFiles::new(), None);
        for outcome in &report.outcomes {
            let check = portable(outcome.check.name(model));
            let first = self.claim(&format!("{stem}.{check}"));
            for (position, trace) in Trace::all(model, report.bound, outcome).enumerate() {
                let name = match position {
                    0 => first.clone(),
                    _ => self.claim(&format!("{first}.{}", position + 1)),
                };
                let saved = self.write(name, trace, &mut failure);
                files.extend(saved.map(|path| ((outcome.check, position), path)));
            }
        }
        (files, failure)
    }

    /// The same for a process, whose name follows the stem.
    pub(crate) fn save_process(
        &mut self,
        process: &Process,
        report: &ccs::Report,
    ) -> (BTreeMap<String, PathBuf>, Option<String>) {
        let stem = self.claim(&format!(
            "{}.{}",
            stem_of(&process.source),
            portable(&process.name)
        ));
        let (mut files, mut failure) = (BTreeMap::new(), None);
        for outcome in &report.outcomes {
            let name = self.claim(&format!("{stem}.{}", outcome.check));
            let trace = outcome
                .run
                .as_ref()
                .map(|run| run.trace(process, &outcome.check));
            let saved = trace.and_then(|trace| self.write(name, trace, &mut failure));
            files.extend(saved.map(|path| (outcome.check.clone(), path)));
        }
        (files, failure)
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

    fn write(
        &mut self,
        name: String,
        mut trace: Trace,
        failure: &mut Option<String>,
    ) -> Option<PathBuf> {
        trace.model.origin = self.origin(&trace.model.name);
        let mut path = self.path.join(format!("{name}.json"));
        while output_file::would_replace(&path) && !is_of_same_model(&path, &trace) {
            let next = self.claim(&name);
            path.set_file_name(next + ".json");
        }
        if let Err(error) = trace_file::write(&path, &trace) {
            failure.get_or_insert(format!("cannot save {}: {error}", path.display()));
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
            old.process == new.process
                && origins.map_or(old.name == new.name, |(old, new)| old == new)
        })
}

fn stem_of(source: &Source) -> String {
    let stem = Path::new(source.name()).file_stem().unwrap_or_default();
    portable(&stem.to_string_lossy())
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
