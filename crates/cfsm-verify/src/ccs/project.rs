//! Checks the properties that a project of CAAL has saved.

use cfsm_ccs::{Claim, Process, Project};
use cfsm_graph::{Budget, Progress};
use cfsm_logic::compare::Relation;
use cfsm_model::{Diagnostic, Logic, Rejected};

use super::{Formulas, Report, verify};
use crate::{Comparison, Options, Selection, Subject, Verdict, VerifyError, compare};

/// What was found about one property.
#[derive(Debug)]
#[allow(missing_docs, reason = "the types of the fields say it all")]
pub enum Checked {
    /// A formula. It is the one check of the report.
    Formula {
        process: Box<Process>,
        formulas: Formulas,
        report: Report,
    },
    /// A relation.
    Relation {
        processes: Box<[Process; 2]>,
        comparison: Comparison,
    },
}

impl Checked {
    /// The answer.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Formula { report, .. } => report.verdict(),
            Self::Relation { comparison, .. } => comparison.verdict,
        }
    }
}

/// Checks each property that the options select, and gives the result after its name.
/// `explain` words an error that is not about the text.
pub fn verify_project(
    project: &Project,
    options: &Options,
    progress: &Progress,
    explain: impl Fn(&VerifyError) -> Diagnostic,
) -> Result<Vec<(String, Checked)>, Rejected> {
    let reject = |error| Rejected::new(project.source.clone(), vec![error]);
    let refuse = |error| reject(explain(&error));
    options
        .checks
        .vet(&Vec::from_iter(
            project.properties.iter().map(|it| &*it.name),
        ))
        .map_err(refuse)?;
    let budget = Budget::new(&options.limits, progress);
    let load = |name: &str| Process::load(project.source.clone(), Some(name), &budget);
    let is_wanted = |name: &str| options.checks.wants(name, true, &Logic::default());
    let mut results = Vec::new();
    for property in project.properties.iter().filter(|it| is_wanted(&it.name)) {
        let checked = match &property.claim {
            Claim::Hml { process, formula } => {
                let (process, logic) = (
                    Box::new(load(process)?),
                    Logic {
                        hml: vec![formula.clone()],
                        ..Logic::default()
                    },
                );
                let formulas = Formulas::read(&process, &logic).map_err(|error| {
                    let message = error.message.replace("--hml", &property.name);
                    reject(Diagnostic { message, ..error })
                })?;
                let checks = Selection {
                    only: vec!["hml".to_owned()],
                    skip: Vec::new(),
                };
                let report = verify(
                    &process,
                    &formulas,
                    &Options {
                        checks,
                        ..options.clone()
                    },
                    progress,
                )
                .map_err(refuse)?;
                Checked::Formula {
                    process,
                    formulas,
                    report,
                }
            }
            Claim::Related {
                processes: [first, second],
                relation,
                is_weak,
            } => {
                let processes = Box::new([load(first)?, load(second)?]);
                let relation = Relation::ALL.into_iter().find(|it| it.name() == *relation);
                let relation = relation.ok_or_else(|| refuse(VerifyError::NothingToCheck))?;
                let comparison = compare(
                    processes.each_ref().map(Subject::Process),
                    relation,
                    *is_weak,
                    &options.limits,
                    progress,
                );
                Checked::Relation {
                    processes,
                    comparison,
                }
            }
        };
        results.push((property.name.clone(), checked));
    }
    match results.is_empty() {
        true => Err(refuse(VerifyError::NothingToCheck)),
        false => Ok(results),
    }
}
