//! The report on a project of CAAL: one check for each saved property.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cfsm_model::{Diagnostic, Severity, Source};
use cfsm_verify::ccs::Checked;
use cfsm_verify::{Extent, Subject, Verdict};
use serde_json::{Map, json};

use crate::comparison::write_difference;
use crate::json::{FORMAT, line, problems, stop_name};
use crate::page::{Page, STRONG, paint};
use crate::words::{counted, name, visible};
use crate::{CheckSummary, ComparisonFindings, ProcessFindings, Summary, verdicts};

/// The results of a project, with what it takes to read them.
#[derive(Clone, Copy, Debug)]
pub struct ProjectFindings<'a> {
    /// The text of its processes.
    pub source: &'a Source,
    /// Each property's name and result.
    pub results: &'a [(String, Checked)],
    /// For each of them, where its run was saved.
    pub trace_files: &'a [BTreeMap<String, PathBuf>],
}

enum Part<'a> {
    Formula(ProcessFindings<'a>),
    /// With the words that say which processes A and B are.
    Relation(ComparisonFindings<'a>, String),
}

impl ProjectFindings<'_> {
    fn parts(&self) -> impl Iterator<Item = (&str, Part<'_>)> {
        self.results
            .iter()
            .zip(self.trace_files)
            .map(|((check, result), trace_files)| {
                let part = match result {
                    Checked::Formula {
                        process,
                        formulas,
                        report,
                    } => Part::Formula(ProcessFindings {
                        process,
                        formulas,
                        report,
                        trace_files,
                    }),
                    Checked::Relation {
                        processes,
                        comparison,
                    } => Part::Relation(
                        ComparisonFindings {
                            subjects: processes.each_ref().map(Subject::Process),
                            comparison,
                        },
                        format!(
                            "A is {}, and B is {}",
                            name(&processes[0].name),
                            name(&processes[1].name)
                        ),
                    ),
                };
                (&**check, part)
            })
    }

    /// The verdicts, as plain values.
    pub fn summary(&self) -> Summary {
        let checks = self.parts().flat_map(|(check, part)| {
            let (checks, subject) = match part {
                Part::Formula(found) => (
                    found.summary().checks,
                    format!("of {}", name(&found.process.name)),
                ),
                Part::Relation(found, letters) => (vec![found.check()], letters),
            };
            checks.into_iter().map(move |own| CheckSummary {
                name: check.to_owned(),
                finding: format!("{} ({subject})", own.finding),
                message: own
                    .message
                    .as_ref()
                    .map(|message| format!("{message} ({subject})")),
                ..own
            })
        });
        Summary::new(self.source.name().to_owned(), self.source, checks.collect())
    }

    /// How many properties there are.
    pub fn figures(&self) -> String {
        counted(self.results.len(), "saved check")
    }

    /// The warnings about its formulas.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warnings = self.parts().flat_map(|(check, part)| match part {
            Part::Formula(found) => {
                Vec::from_iter(found.warnings().into_iter().map(|it| it.outside(check)))
            }
            Part::Relation(..) => Vec::new(),
        });
        warnings.collect()
    }

    /// The report for a terminal `width` columns wide.
    pub fn text(&self, width: usize) -> String {
        let (mut page, checks) = (Page::new(width), self.summary().checks);
        page.line(&format!(
            "{}: {}",
            paint(STRONG, &visible(self.source.name())),
            self.figures()
        ));
        page.blank();
        verdicts::write_rows(&mut page, &checks, &[]);
        page.blank();
        if let Some(help) = checks.iter().find_map(|it| it.help.as_ref()) {
            page.remark("help", help);
        }
        for ((check, part), summary) in self
            .parts()
            .zip(&checks)
            .filter(|(_, it)| it.verdict == Verdict::Violated)
        {
            page.blank();
            page.line(&format!("{}: {}", paint(STRONG, check), summary.finding));
            match part {
                Part::Formula(found) => {
                    let stories = found
                        .report
                        .outcomes
                        .iter()
                        .filter_map(|it| Some((it, found.story(it)?)));
                    stories.for_each(|(outcome, story)| {
                        found.write_violation(&mut page, outcome, &story)
                    });
                }
                Part::Relation(found, _) => found
                    .comparison
                    .difference
                    .iter()
                    .for_each(|it| write_difference(&mut page, it, true)),
            }
        }
        format!("{}\n", page.text.trim_end())
    }

    /// The report for programs: one object on one line. Its counts are the sums over all searches.
    pub fn json(&self) -> String {
        let (mut checks, mut extents, mut stopped) = (Map::new(), Vec::<Extent>::new(), None);
        for (check, part) in self.parts() {
            match part {
                Part::Formula(found) => {
                    checks.extend(
                        found
                            .report
                            .outcomes
                            .iter()
                            .map(|it| (check.to_owned(), found.outcome_json(it))),
                    );
                    extents.push(found.report.extent);
                    stopped = stopped.or(found.report.extent.stopped);
                }
                Part::Relation(found, _) => {
                    checks.insert(check.to_owned(), found.json_value());
                    extents.extend(found.comparison.extents);
                    stopped = stopped.or(found.comparison.stopped);
                }
            }
        }
        line(&json!({
            "format": FORMAT,
            "model": self.source.name(),
            "bound": null,
            "parameters": {},
            "faults": null,
            "verdict": self.summary().verdict().name(),
            "complete": stopped.is_none(),
            "stopped": stopped.map(stop_name),
            "reduced": false,
            "bound_hit": false,
            "states": extents.iter().map(|it| it.states).sum::<u64>(),
            "transitions": extents.iter().map(|it| it.transitions).sum::<u64>(),
            "depth": extents.iter().map(|it| it.depth).max(),
            "assumes": [],
            "checks": checks,
            "not_run": [],
            "channels": [],
            "never_fired": [],
            "warnings": problems(self.source, &self.warnings(), Severity::Warning),
        }))
    }
}
