//! What a search found that is no defect, but may not be what the author meant.

use cfsm_model::{Diagnostic, PropertyKind, Severity, TransitionId};
use cfsm_verify::Check;

use crate::Findings;
use crate::page::Page;
use crate::snippet::{MOST_MARKS, Mark, Notice};
use crate::story::{property_marks, property_title};
use crate::words::counted;

struct Warning {
    headline: String,
    marks: Vec<Mark>,
    help: Option<String>,
}

/// The warnings that go with a report, for a terminal `width` columns wide. Often empty.
pub fn report_warnings(findings: &Findings, width: usize) -> String {
    let mut page = Page::new(width);
    for warning in warnings(findings) {
        let notice = Notice {
            severity: Severity::Warning,
            code: None,
            headline: &warning.headline,
            marks: &warning.marks,
            help: warning.help.as_deref(),
        };
        page.blank();
        notice.write(&mut page, &findings.model.source);
    }
    page.text
}

impl Findings<'_> {
    /// The warnings from loading the model, and those from checking it.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let found = warnings(self).into_iter().map(|warning| Diagnostic {
            help: warning.help,
            ..Diagnostic::warning(warning.marks.first().map(|mark| mark.0), warning.headline)
        });
        self.model.warnings.iter().cloned().chain(found).collect()
    }
}

fn warnings(findings: &Findings) -> Vec<Warning> {
    let (model, scope) = (findings.model, findings.scope());
    let warning =
        |outcome: &cfsm_verify::Outcome| match (outcome.check, &findings.report.never_fired[..]) {
            (Check::NonExecutable, idle @ [_, ..]) => {
                let verb = if idle.len() == 1 { "fires" } else { "fire" };
                let mark = |&id: &TransitionId| (model.transitions[id].event_span, String::new());
                Some(Warning {
                    headline: format!("{} never {verb}{scope}", counted(idle.len(), "transition")),
                    marks: idle.iter().map(mark).collect(),
                    help: (idle.len() > MOST_MARKS)
                        .then(|| "`--format json` lists them all".to_owned()),
                })
            }
            (Check::Property(id), _) if outcome.holds_emptily => {
                let why = match model.properties[id].kind {
                    PropertyKind::Ltl(_) => {
                        format!("its actions, or a premise, never occur{scope}")
                    }
                    PropertyKind::Invariant(_) | PropertyKind::Reachable(_) => {
                        format!("a premise is never true, or an `all` has no values{scope}")
                    }
                    PropertyKind::Order(_) | PropertyKind::Hml { .. } => {
                        format!("none of these actions occurs{scope}")
                    }
                };
                let marks = property_marks(model, id, &why);
                Some(Warning {
                    headline: format!("{} holds emptily", property_title(model, id)),
                    help: marks.is_empty().then_some(why),
                    marks,
                })
            }
            _ => None,
        };
    findings
        .report
        .outcomes
        .iter()
        .filter_map(warning)
        .collect()
}
