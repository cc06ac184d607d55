//! Checks the properties that a project of CAAL has saved.

use cfsm_ccs::{Assertion, Process, Project};
use cfsm_graph::{Budget, Progress};
use cfsm_logic::compare::Relation;
use cfsm_model::{Diagnostic, Overrides, Rejected};

use crate::compare::{Comparison, compare};
use crate::{Options, Report, RunOf, Selection, VerifyError, verify};

/// What was found about one property.
#[derive(Debug)]
pub enum Checked {
    /// A formula, which is the one check of the report.
    Formula(Box<Process>, Box<Report<RunOf<Process>>>),
    /// A relation.
    Relation(Box<[Process; 2]>, Box<Comparison>),
}

/// Checks each property that the options select, and gives the result after its name.
/// `explain` words an error that is not about the text.
pub fn verify_project(
    project: &Project,
    overrides: &Overrides,
    options: &Options,
    progress: &Progress,
    explain: impl Fn(&VerifyError) -> Diagnostic,
) -> Result<Vec<(String, Checked)>, Rejected> {
    let reject = |error| Rejected::new(project.source.clone(), vec![error]);
    let refuse = |error| reject(explain(&error));
    if !overrides.logic.hml.is_empty() || !overrides.logic.ltl.is_empty() {
        let error = Diagnostic::error(None, "a formula is about one process of the project");
        return Err(reject(
            error.help(format!("name it, as in `{}:NAME`", project.source.name())),
        ));
    }
    options
        .checks
        .vet(&Vec::from_iter(
            project.properties.iter().map(|it| &*it.name),
        ))
        .map_err(refuse)?;
    let budget = Budget::new(&options.limits, progress);
    let load = |name: &str, overrides: &Overrides| {
        Process::load(project.source.clone(), Some(name), overrides, &budget)
    };
    let mut results = Vec::new();
    for property in project
        .properties
        .iter()
        .filter(|it| options.checks.wants(&it.name, true, &overrides.logic))
    {
        let checked = match &property.claim {
            Assertion::Hml { process, formula } => {
                let mut overrides = overrides.clone();
                overrides.logic.hml.push(formula.clone());
                let process = load(process, &overrides).map_err(|mut rejected| {
                    rejected
                        .diagnostics
                        .iter_mut()
                        .for_each(|it| it.message = it.message.replace("--hml", &property.name));
                    rejected
                })?;
                let checks = Selection {
                    only: vec!["hml".to_owned()],
                    skip: Vec::new(),
                };
                let report = verify(
                    &process,
                    &Options {
                        checks,
                        ..options.clone()
                    },
                    progress,
                )
                .map_err(refuse)?;
                Checked::Formula(process.into(), report.into())
            }
            Assertion::Related {
                processes: [first, second],
                relation,
                is_weak,
            } => {
                let [first, second] = [load(first, overrides)?, load(second, overrides)?];
                let relation = Relation::ALL.into_iter().find(|it| it.name() == *relation);
                let relation = relation.ok_or_else(|| refuse(VerifyError::NothingToCheck))?;
                let comparison = compare(
                    [&first, &second],
                    1,
                    relation,
                    *is_weak,
                    &options.limits,
                    progress,
                );
                Checked::Relation([first, second].into(), comparison.into())
            }
        };
        results.push((property.name.clone(), checked));
    }
    if results.is_empty() {
        Err(refuse(VerifyError::NothingToCheck))
    } else {
        Ok(results)
    }
}
