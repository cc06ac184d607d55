//! JUnit XML: a suite for each model, and a case for each check.

use cfsm_model::Severity;
use cfsm_verify::Verdict;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::CiReport;
use super::results::RemarkKind;
use crate::words::visible;

impl CiReport {
    /// A violation is a failure. An unknown verdict, or a model that does not load, is an error.
    pub fn junit(&self) -> String {
        let mut report = Report::new("cfsm-check");
        for model in &self.suites {
            let (mut suite, file) = (TestSuite::new(&*model.title), visible(model.source.name()));
            for remark in &model.remarks {
                let mut case = TestCase::new(&*remark.rule, TestCaseStatus::success());
                match remark.kind {
                    RemarkKind::Diagnostic(Severity::Warning) => continue,
                    RemarkKind::Check(Verdict::Proved | Verdict::Bounded) => {
                        _ = case.set_system_out(&*remark.headline)
                    }
                    RemarkKind::NotRun => case.status = TestCaseStatus::skipped(),
                    RemarkKind::Check(Verdict::Violated) | RemarkKind::Repeat => {
                        case.status = TestCaseStatus::non_success(NonSuccessKind::Failure)
                    }
                    RemarkKind::Check(Verdict::Unknown(_)) => {
                        case.status = TestCaseStatus::non_success(NonSuccessKind::Error)
                    }
                    RemarkKind::Diagnostic(Severity::Error) => {
                        case = TestCase::new(
                            format!("model error {}", suite.errors + 1),
                            TestCaseStatus::non_success(NonSuccessKind::Error),
                        );
                    }
                }
                let place = remark
                    .span
                    .map(|span| format!("{file}:{}\n", model.source.line(span)));
                case.status
                    .set_type(&*remark.rule)
                    .set_message(&*remark.headline)
                    .set_description(place.unwrap_or_default() + &remark.text(true));
                case.set_classname(&*model.title)
                    .extra
                    .insert("file".into(), file.as_str().into());
                suite.add_test_case(case);
            }
            report.add_test_suite(suite);
        }
        report.to_string().unwrap_or_default()
    }
}
