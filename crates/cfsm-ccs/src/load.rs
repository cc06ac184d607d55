//! From a file's text to one of its processes.

use cfsm_graph::Budget;
use cfsm_model::{Diagnostic, Format, Overrides, Rejected, Source};

use crate::parse::Failure;
use crate::process::Process;
use crate::project::Project;
use crate::{compile, formulas, parse};

impl Process {
    /// Reads a file or a project, and picks a process. With no name, it is the only one that no
    /// other uses.
    pub fn load(
        source: Source,
        name: Option<&str>,
        overrides: &Overrides,
        budget: &Budget,
    ) -> Result<Self, Rejected> {
        if !overrides.parameters.is_empty()
            || overrides.faults.is_some()
            || !overrides.free.is_empty()
        {
            let message = "`--set`, `--faults` and `--free` are for machines, and not for CCS";
            return Err(Rejected::new(
                source,
                vec![Diagnostic::error(None, message)],
            ));
        }
        let source = match source.format() {
            Format::Caal => Project::read(&source)?.source,
            _ => source,
        };
        let file = parse::file(source.text(), budget);
        let loaded = file.and_then(|file| {
            let process = compile::process(file, &source, name, budget)?;
            let labels = Vec::from_iter(process.actions().map(|it| process.action_text(it)));
            let (properties, warnings) = formulas::read(&overrides.logic, &labels)
                .map_err(|error| Failure::Errors(vec![error]))?;
            Ok(Self {
                overrides: overrides.clone(),
                properties,
                warnings,
                ..process
            })
        });
        loaded.map_err(|failure| match failure {
            Failure::Errors(mut errors) => {
                errors.sort_by_key(|error| error.span);
                Rejected::new(source, errors)
            }
            Failure::Stopped(stop) => Rejected::stopped(source, stop),
        })
    }
}
