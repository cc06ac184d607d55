//! JUnit XML: a suite for each model, and a case for each check.

use cfsm_model::{Diagnostic, Severity};
use cfsm_verify::Verdict;

use super::{CiReport, Remark};
use crate::draw::xml;
use crate::words::visible;

/// A test case, and its `failure` or `error` if it has one.
struct Case<'a> {
    name: String,
    outcome: Result<String, (&'static str, Box<Remark<'a>>)>,
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let count = |tag| {
        cases
            .clone()
            .filter(|case| matches!(case.outcome, Err((own, _)) if own == tag))
            .count()
    };
    format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}""#,
        cases.clone().count(),
        count("failure"),
        count("error"),
        count("skipped")
    )
}

impl CiReport {
    /// A violation is a failure. An unknown verdict, or a model that does not load, is an error.
    pub fn junit(&self) -> String {
        let suites = self.entries.iter().map(|(summary, diagnostics)| {
            let errors = diagnostics
                .iter()
                .filter(|it| it.severity == Severity::Error)
                .zip(1..);
            let errors = errors.map(|(error, number)| Case {
                name: format!("model error {number}"),
                outcome: Err(("error", Box::new(Remark::of_diagnostic(error)))),
            });
            let checks = summary.checks.iter().map(|check| {
                let tag = if check.verdict == Verdict::Violated {
                    "failure"
                } else {
                    "error"
                };
                let passed = || Ok(format!("{}: {}", check.verdict.name(), check.finding));
                Case {
                    name: visible(&check.name),
                    outcome: Remark::of_check(check)
                        .map_or_else(passed, |remark| Err((tag, Box::new(remark)))),
                }
            });
            let not_run = summary.not_run.iter().map(|(check, why)| Case {
                name: check.clone(),
                outcome: Err((
                    "skipped",
                    Box::new(Remark::of_diagnostic(&Diagnostic::warning(
                        None,
                        format!("not run: {why}"),
                    ))),
                )),
            });
            (summary, errors.chain(checks).chain(not_run).collect())
        });
        let suites: Vec<(_, Vec<Case>)> = suites.collect();
        let mut lines = vec![
            r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
            format!(
                r#"<testsuites name="cfsm-check" {}>"#,
                counts(suites.iter().flat_map(|(_, cases)| cases))
            ),
        ];
        for (summary, cases) in &suites {
            let [title, file] =
                [&summary.title, summary.source.name()].map(|text| xml(&visible(text)));
            lines.push(format!(
                r#"  <testsuite name="{title}" {}>"#,
                counts(cases.iter())
            ));
            for case in cases {
                lines.push(format!(
                    r#"    <testcase classname="{title}" name="{}" file="{file}">"#,
                    xml(&case.name)
                ));
                lines.push(match &case.outcome {
                    Ok(finding) => format!("      <system-out>{}</system-out>", xml(finding)),
                    Err(("skipped", remark)) => {
                        format!(r#"      <skipped message="{}"/>"#, xml(&remark.headline))
                    }
                    Err((tag, remark)) => {
                        let place = remark
                            .span
                            .map(|span| format!("{file}:{}", summary.source.line(span)));
                        let body: Vec<_> = place
                            .into_iter()
                            .chain(remark.lines(true).iter().map(|line| xml(line)))
                            .collect();
                        format!(
                            r#"      <{tag} type="{}" message="{}">{}</{tag}>"#,
                            xml(&remark.rule),
                            xml(&remark.headline),
                            body.join("\n")
                        )
                    }
                });
                lines.push("    </testcase>".to_owned());
            }
            lines.push("  </testsuite>".to_owned());
        }
        lines.join("\n") + "\n</testsuites>\n"
    }
}
