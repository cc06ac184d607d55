//! The report on a process, in the same shape as that on machines.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use cfsm_model::{Diagnostic, Fairness, Severity};
use cfsm_verify::ccs::{Formulas, Move, Outcome, Process, Report, Run, named_step};
use cfsm_verify::{Extent, Limit, Stop, Verdict};
use serde_json::{Map, Value, json};

use super::tell;
use crate::json::{FORMAT, add_place, line, problems, stop_name};
use crate::limits::stop_phrase;
use crate::page::{FAINT, Page, STRONG, paint};
use crate::snippet::Notice;
use crate::story::Story;
use crate::text::{extent_figures, write_replay_command};
use crate::verdicts::{self, found_phrase};
use crate::words::{counted, visible};
use crate::{CheckSummary, Summary};

/// A report on a process, with what it takes to read it.
#[derive(Clone, Copy, Debug)]
pub struct ProcessFindings<'a> {
    /// What was checked.
    pub process: &'a Process,
    /// What it was checked with.
    pub formulas: &'a Formulas,
    /// What was found.
    pub report: &'a Report,
    /// Where each check's run was saved.
    pub trace_files: &'a BTreeMap<String, PathBuf>,
}

/// What to do about a search that a limit stopped.
pub(crate) fn limit_remedy(stop: Option<Stop>, limit: Option<Limit>, extents: &[Extent]) -> String {
    match extents.iter().any(|it| it.has_grown) && stop != Some(Stop::FailFast) {
        true => format!(
            "the process keeps gaining components or operators, and may have no end of states. Keep `|` out of recursion, or {}",
            limit.map_or(
                "give a higher `--max-states` to search further".to_owned(),
                |limit| format!("search further: {}", crate::limit_phrase(limit))
            )
        ),
        false => crate::limits::stop_remedy(stop, limit, "or make the system smaller"),
    }
}

impl ProcessFindings<'_> {
    /// The verdicts, as plain values.
    pub fn summary(&self) -> Summary {
        let told = |step: &Move| {
            (
                Some(self.process.prefix(step.first).1),
                tell::sentence(&named_step(self.process, step)),
            )
        };
        let checks = self.report.outcomes.iter().map(|outcome| {
            let run = outcome
                .run
                .iter()
                .filter(|_| outcome.verdict == Verdict::Violated);
            CheckSummary {
                steps: run.flat_map(|it| &it.moves).map(told).collect(),
                ..self.check(outcome)
            }
        });
        Summary::new(self.process.title(), &self.process.source, checks.collect())
    }

    /// The size of the search.
    pub fn figures(&self) -> String {
        extent_figures(&self.report.extent).join(", ")
    }

    /// What the formulas name in vain, and which of them hold emptily.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let vacuous = self
            .report
            .outcomes
            .iter()
            .filter(|it| it.holds_emptily)
            .map(|outcome| {
                let message = format!(
                    "`{}` holds emptily: its actions, or a premise, never occur",
                    outcome.check
                );
                Diagnostic::warning(None, message)
            });
        self.formulas
            .warnings
            .iter()
            .cloned()
            .chain(vacuous)
            .collect()
    }

    fn check(&self, outcome: &Outcome) -> CheckSummary {
        let extent = self.report.extent;
        let finding = match (outcome.verdict, &outcome.run) {
            (Verdict::Unknown(_), _) => extent.stopped.map_or("stopped", stop_phrase).to_owned(),
            (Verdict::Violated, Some(run)) => found_phrase(run.moves.len(), run.loop_start),
            (Verdict::Violated, None) => "false at the start".to_owned(),
            (_, Some(run)) => format!(
                "holds, by {}",
                verdicts::extent(run.moves.len(), run.loop_start)
            ),
            _ if outcome.holds_emptily => "holds, but emptily".to_owned(),
            _ if outcome.check.starts_with("hml") => "holds".to_owned(),
            _ if outcome.check.starts_with("ltl") => "holds, in any run".to_owned(),
            _ => "none, in any run".to_owned(),
        };
        let remedy = |_| limit_remedy(extent.stopped, self.report.limit, &[extent]);
        let summary = CheckSummary::new(&outcome.check, outcome.verdict, finding, remedy);
        match self.story(outcome) {
            Some(story) => summary.telling(story, self.trace_files.get(&outcome.check).cloned()),
            None => summary,
        }
    }

    /// What is wrong, if the check is violated.
    pub(crate) fn story(&self, outcome: &Outcome) -> Option<Story> {
        (outcome.verdict == Verdict::Violated).then(|| match &outcome.run {
            Some(run) => tell::story(self.process, run),
            None => tell::falsehood(self.process, self.formulas.logic.formula(&outcome.check)),
        })
    }

    /// The report for a terminal `width` columns wide. Only `elapsed` differs from run to run.
    pub fn text(&self, width: usize, elapsed: Option<Duration>) -> String {
        let mut page = Page::new(width);
        let checks = Vec::from_iter(self.report.outcomes.iter().map(|it| self.check(it)));
        let title = paint(STRONG, &visible(&self.process.title()));
        let components = self.process.initial().components().count();
        page.line(&format!("{title}: {}", counted(components, "component")));
        let mut figures = extent_figures(&self.report.extent);
        figures.extend(elapsed.map(crate::sweep::duration));
        page.list("", figures);
        page.blank();
        verdicts::write_rows(&mut page, &checks, &[]);
        page.blank();
        if let Some(help) = checks.iter().find_map(|it| it.help.as_ref()) {
            page.remark("help", help);
        }
        for outcome in &self.report.outcomes {
            if let Some(story) = self.story(outcome) {
                page.blank();
                self.write_violation(&mut page, outcome, &story);
            } else if let Some(run) = &outcome.run {
                page.blank();
                page.line(&format!(
                    "{}: this run shows that it holds",
                    paint(STRONG, &outcome.check)
                ));
                page.blank();
                tell::write_run(&mut page, self.process, run);
                page.blank();
                self.write_ending(&mut page, outcome);
            }
        }
        format!("{}\n", page.text.trim_end())
    }

    pub(super) fn write_violation(&self, page: &mut Page, outcome: &Outcome, story: &Story) {
        let notice = Notice {
            severity: Severity::Error,
            code: Some(&outcome.check),
            headline: &story.headline,
            marks: &story.marks,
            help: None,
        };
        notice.write(page, &self.process.source);
        page.blank();
        if let Some(run) = &outcome.run {
            tell::write_run(page, self.process, run);
            page.blank();
        }
        for sentence in &story.details {
            page.paragraph("  ", sentence);
        }
        if let Some(help) = &story.help {
            page.remark("help", help);
        }
        page.blank();
        self.write_ending(page, outcome);
    }

    fn write_ending(&self, page: &mut Page, outcome: &Outcome) {
        if let Some(run) = &outcome.run {
            let end = tell::state_text(self.process, &run.end);
            page.paragraph(&paint(FAINT, "  components "), &end);
        }
        if let Some(file) = self.trace_files.get(&outcome.check) {
            write_replay_command(page, file);
        }
    }

    /// The report for programs: one object on one line.
    pub fn json(&self) -> String {
        let extent = self.report.extent;
        let checks = self.report.outcomes.iter();
        let checks = checks.map(|it| (it.check.to_owned(), self.outcome_json(it)));
        line(&json!({
            "format": FORMAT,
            "model": self.process.title(),
            "process": self.process.name,
            "bound": null,
            "parameters": {},
            "faults": null,
            "verdict": self.report.verdict().name(),
            "complete": extent.stopped.is_none(),
            "stopped": extent.stopped.map(stop_name),
            "reduced": false,
            "bound_hit": false,
            "states": extent.states,
            "transitions": extent.transitions,
            "depth": extent.depth,
            "assumes": [],
            "checks": Map::from_iter(checks),
            "not_run": [],
            "channels": [],
            "never_fired": [],
            "warnings": problems(&self.process.source, &self.formulas.warnings, Severity::Warning),
        }))
    }

    pub(super) fn outcome_json(&self, outcome: &Outcome) -> Value {
        let summary = self.check(outcome);
        let mut object = summary.json();
        let steps = |run: &Run| {
            json!(Vec::from_iter(
                run.moves.iter().map(|it| named_step(self.process, it))
            ))
        };
        if outcome.check.starts_with("ltl") {
            object["fairness"] = json!(Fairness::None.name());
        }
        if outcome.holds_emptily {
            object["holds_emptily"] = json!(true);
        }
        if let Some(message) = &summary.message {
            object["message"] = json!(message);
            add_place(&mut object, &self.process.source, summary.span);
        }
        if let Some(run) = &outcome.run {
            let file = self.trace_files.get(&outcome.check);
            object["trace_file"] = json!(file.map(|path| path.to_string_lossy()));
            if let Some(stem) = run.loop_start {
                object["loop_start"] = json!(stem);
            }
            if outcome.verdict == Verdict::Violated {
                object["defect"] = json!(run.defect);
                object["steps"] = steps(run);
                object["others"] = json!([]);
                object["has_more"] = json!(false);
            } else {
                object["witness"] = steps(run);
            }
        }
        object
    }
}
