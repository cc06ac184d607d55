//! Verdicts as plain values, the same for machines, for a process and for a comparison.

use std::path::PathBuf;

use cfsm_model::{Source, Span};
use cfsm_verify::{Doubt, Outcome, Verdict};
use serde_json::{Value, json};

use crate::story::Story;
use crate::{Findings, chart, verdicts};

/// What was found about one system. Users' names in its text are already visible.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The system, as the command line names it.
    pub title: String,
    /// The text that the places are in.
    pub source: Source,
    /// One for each check that ran.
    pub checks: Vec<CheckSummary>,
    /// Each check that could not run, and why.
    pub not_run: Vec<(String, String)>,
    /// Which channels have which faults, if any has one.
    pub faults: Option<String>,
}

impl Summary {
    /// One with nothing to say but its checks.
    pub(crate) fn new(title: String, source: &Source, checks: Vec<CheckSummary>) -> Self {
        Self {
            title,
            source: source.clone(),
            checks,
            not_run: Vec::new(),
            faults: None,
        }
    }

    /// The worst of the verdicts.
    pub fn verdict(&self) -> Verdict {
        self.checks
            .iter()
            .map(|check| check.verdict)
            .max()
            .unwrap_or(Verdict::Proved)
    }
}

/// What one check found.
#[derive(Clone, Debug)]
pub struct CheckSummary {
    /// Its name on the command line.
    pub name: String,
    /// The answer.
    pub verdict: Verdict,
    /// The answer in a few words.
    pub finding: String,
    /// If the verdict is unknown, what to try.
    pub help: Option<String>,
    /// If it is violated, the first defect in one line.
    pub message: Option<String>,
    /// Where that defect is.
    pub span: Option<Span>,
    /// More about it.
    pub details: Vec<String>,
    /// Whether another check tells the same defect.
    pub is_repeat: bool,
    /// The run to it: where each step is written, and what it does.
    pub steps: Vec<(Option<Span>, String)>,
    /// Where the run to it was saved.
    pub trace_file: Option<PathBuf>,
}

impl CheckSummary {
    /// One with no defect. `remedy` is asked only if the verdict is unknown.
    pub(crate) fn new(
        name: &str,
        verdict: Verdict,
        finding: String,
        remedy: impl FnOnce(Doubt) -> String,
    ) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            finding,
            help: match verdict {
                Verdict::Unknown(doubt) => Some(remedy(doubt)),
                _ => None,
            },
            message: None,
            span: None,
            details: Vec::new(),
            is_repeat: false,
            steps: Vec::new(),
            trace_file: None,
        }
    }

    /// The same, about a defect.
    pub(crate) fn telling(self, story: Story, trace_file: Option<PathBuf>) -> Self {
        Self {
            span: story.marks.first().map(|mark| mark.0),
            message: Some(story.headline),
            details: story.details,
            trace_file,
            ..self
        }
    }

    /// The keys that every check has in a JSON report.
    pub(crate) fn json(&self) -> Value {
        let mut object = json!({"verdict": self.verdict.name(), "summary": self.finding});
        if let Verdict::Unknown(doubt) = self.verdict {
            object["reason"] = json!(match doubt {
                Doubt::Bound => "bound",
                Doubt::RangeError => "range-error",
                Doubt::Stopped => "stopped",
                Doubt::BeyondBound | Doubt::Undecided | Doubt::OtherValues => "undecided",
            });
            object["help"] = json!(self.help);
        }
        object
    }
}

impl Findings<'_> {
    /// The verdicts, without the model's ids.
    pub fn summary(&self) -> Summary {
        let checks = self.report.outcomes.iter().map(|outcome| {
            let first = outcome.distinct().next();
            let story = match first {
                _ if outcome.verdict != Verdict::Violated || outcome.follows_from().is_some() => {
                    return self.verdict_of(outcome);
                }
                Some((_, first)) => Story::of(self.model, first),
                None => crate::text::absence(self, outcome),
            };
            let file = first.and_then(|(position, _)| self.trace_file(outcome.check, position));
            let steps = first.map_or(&[][..], |(_, it)| &it.run.steps);
            let steps = steps.iter().map(|step| {
                (
                    Some(self.model.transitions[step.transition].event_span),
                    chart::plain_sentence(self.model, step),
                )
            });
            CheckSummary {
                steps: steps.collect(),
                ..self
                    .verdict_of(outcome)
                    .telling(story, file.map(PathBuf::from))
            }
        });
        Summary {
            not_run: self.not_run(),
            faults: crate::notes::faults(self.model),
            ..Summary::new(
                self.model.source.name().to_owned(),
                &self.model.source,
                checks.collect(),
            )
        }
    }

    /// A check's summary, without its defect.
    pub(crate) fn verdict_of(&self, outcome: &Outcome) -> CheckSummary {
        let (name, finding) = (
            outcome.check.name(self.model),
            verdicts::reason(self, outcome),
        );
        CheckSummary {
            is_repeat: outcome.follows_from().is_some(),
            ..CheckSummary::new(name, outcome.verdict, finding, |it| {
                verdicts::remedy(self, it)
            })
        }
    }
}
