//! A walk, and the trace that it may have come from.

use std::ops::Range;

use cfsm_model::Span;
use cfsm_system::Defect;
use cfsm_verify::trace::{Followed, Trace};
use cfsm_verify::{Route, RunOf, Simulator, Walk};

use super::outcome::{self, Remarks};
use super::state;
use crate::chart;
use crate::explanation::Explanation;
use crate::page::Page;
use crate::panel::{Choices, Panel, Playhead, Standing, View};
use crate::present::Present;
use crate::words::{counted, grouped, name, visible};

/// A trace of more steps than this takes gigabytes to write and to read.
const LONGEST_TRACE: usize = 1_000_000;
/// The most steps that are read again to tell the details of a defect.
const LONGEST_TOLD: usize = 20_000;
/// The defects of one state that are told.
const MOST_TOLD: usize = 4;

/// A run of some system, with a cursor between two of its steps.
pub trait Session {
    /// What is being run, in a few words.
    fn title(&self) -> String;
    /// Where the cursor is.
    fn playhead(&self) -> Playhead;
    /// Moves the cursor to just after step `at`, or to the end.
    fn seek(&mut self, at: usize);
    /// Takes one of the [`choices`](Session::choices), if there is such a one. Any but the run's own
    /// next step replaces the rest of the run.
    fn take(&mut self, choice: usize) -> bool;
    /// Replaces the rest of the run by up to `most` random steps, and stops at a defect.
    fn random_walk(&mut self, most: usize);
    /// Goes back to where the run left its trace, and makes the trace the run again.
    fn rejoin(&mut self);
    /// How things stand at the cursor.
    fn standing(&self) -> Standing;
    /// The steps that can be taken at the cursor.
    fn choices(&self) -> Choices;
    /// The step before the cursor, in words.
    fn last_step(&mut self) -> Option<String>;
    /// Some of the run's steps, numbered from 0, as a picture with the cursor's step in focus.
    fn chart(&mut self, steps: Range<usize>, width: usize) -> Panel;
    /// One view of the system at the cursor, unless there is nothing of that kind to show.
    fn panel(&mut self, view: View, width: usize) -> Option<Panel>;
    /// The run up to the cursor as it is stored, or why it cannot be.
    fn trace(&mut self) -> Result<Trace, String>;
}

/// A run of a model or a process.
#[derive(Debug)]
pub struct WalkSession<'s, S: Present> {
    walk: Walk<'s, S>,
    title: String,
    recording: Option<Recording<S>>,
    /// Where the run left the recording.
    fork: Option<usize>,
}

/// A trace, as far as the subject follows it.
#[derive(Debug)]
struct Recording<S: Present> {
    route: Route,
    found: Option<(RunOf<S>, Defect)>,
    /// Why the trace does not end in its defect.
    remarks: Option<Remarks>,
}

impl<'s, S: Present> WalkSession<'s, S> {
    /// A session with no steps yet.
    pub fn simulation(walk: Walk<'s, S>) -> Self {
        Self {
            title: visible(&walk.subject().title()),
            walk,
            recording: None,
            fork: None,
        }
    }

    /// A session whose run is a trace, with the cursor at its start.
    pub fn replay(trace: &Trace, followed: Followed<'s, S>) -> Self {
        let recording = Recording {
            route: followed.walk.route().clone(),
            remarks: Remarks::on(trace, &followed),
            found: followed
                .ending
                .defect()
                .map(|defect| (followed.run, defect.clone())),
        };
        let mut session = Self::simulation(followed.walk);
        if trace.has_defect() {
            session.title = format!("{} in {}", name(&trace.check), session.title);
        }
        session.recording = Some(recording);
        session.seek(0);
        session
    }

    /// The recording, while the run is still it.
    fn on_trace(&self) -> Option<&Recording<S>> {
        self.recording.as_ref().filter(|_| self.fork.is_none())
    }

    /// The trace's own defect, at its end or anywhere in its loop.
    fn recorded(&self) -> Option<&(RunOf<S>, Defect)> {
        let is_there =
            |(run, _): &&(RunOf<S>, _)| self.walk.at() >= run.loop_start.unwrap_or(run.steps.len());
        self.on_trace()?.found.as_ref().filter(is_there)
    }

    fn leave_trace(&mut self) {
        if self.recording.is_some() {
            self.fork = Some(self.fork.unwrap_or(usize::MAX).min(self.walk.at()));
        }
    }

    /// The defects at the cursor, each after the name of its check.
    fn explanations(&mut self) -> Vec<(String, Explanation)> {
        let subject = self.walk.subject();
        let explain = |run: &RunOf<S>, defect: &Defect| {
            (
                name(defect.check().name(subject)),
                subject.explain(run, defect),
            )
        };
        if let Some((run, defect)) = self.recorded() {
            return vec![explain(run, defect)];
        }
        let defects = outcome::defects(&self.walk).into_iter().take(MOST_TOLD);
        let explanations = defects.map(|defect| {
            let looks_back = matches!(
                defect,
                Defect::UnspecifiedReception { .. } | Defect::Order { .. }
            );
            let is_whole = looks_back && self.walk.at() <= LONGEST_TOLD;
            let (check, mut explanation) = explain(
                &self.walk.run(if is_whole { LONGEST_TOLD } else { 1 }),
                &defect,
            );
            if looks_back && !is_whole {
                explanation.details.clear();
            }
            (check, explanation)
        });
        explanations.collect()
    }

    fn outcome(&mut self, width: usize) -> Option<Panel> {
        let explanations = self.explanations();
        let is_at_end = self.walk.at() == self.walk.length();
        let remarks = self.on_trace().and_then(|it| it.remarks.as_ref());
        let mut page = Page::new(width);
        let title = match remarks.filter(|_| is_at_end) {
            Some(remarks) => remarks.write(&mut page),
            None if explanations.is_empty() => {
                outcome::write_rest(&mut page, &self.walk, self.standing())?
            }
            None => outcome::write_defects(&mut page, &explanations),
        };
        Some(Panel::of(title, &page))
    }

    /// The place of the defect, or else of the last step, or else of the next.
    fn span(&mut self) -> Option<Span> {
        let is_looping = self.playhead().loop_start.is_some() && self.walk.at() > 0;
        let explanation = self
            .explanations()
            .into_iter()
            .next()
            .filter(|_| !is_looping);
        let mark = explanation.and_then(|(_, it)| Some(it.marks.first()?.0));
        let next = self
            .walk
            .describe(&self.walk.next_choice().unwrap_or(0.into()));
        let step = self.walk.run(1).steps.pop().or(next);
        mark.or(step.map(|step| self.walk.subject().show_step(&step).span))
    }
}

impl<S: Present> Session for WalkSession<'_, S> {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn playhead(&self) -> Playhead {
        Playhead {
            at: self.walk.at(),
            length: self.walk.length(),
            fork: self.fork,
            loop_start: self
                .on_trace()
                .and_then(|it| it.found.as_ref()?.0.loop_start),
        }
    }

    fn seek(&mut self, at: usize) {
        self.walk.seek(at);
    }

    fn take(&mut self, offer: usize) -> bool {
        if offer < self.walk.simulator().offer_count()
            && self.walk.next_choice().is_none_or(|own| own.offer != offer)
        {
            self.leave_trace();
        }
        self.walk.take(offer.into())
    }

    fn random_walk(&mut self, most: usize) {
        if most > 0 && self.walk.simulator().offer_count() > 0 {
            self.leave_trace();
            self.walk.random_walk(most);
        }
    }

    fn rejoin(&mut self) {
        if let (Some(recording), Some(fork)) = (&self.recording, self.fork.take()) {
            self.walk.resume(recording.route.clone(), fork);
        }
    }

    fn standing(&self) -> Standing {
        if self.recorded().is_some() || !outcome::defects(&self.walk).is_empty() {
            Standing::Defective
        } else if let Some((_, standing)) = S::held_back(&self.walk) {
            standing
        } else if self.walk.simulator().offer_count() > 0 {
            Standing::Running
        } else {
            Standing::Finished
        }
    }

    fn choices(&self) -> Choices {
        let next = self.walk.next_choice();
        let mut steps = self.walk.simulator().describe(|_| true, None);
        // The run's own step is shown at its own time.
        for (choice, step) in next
            .iter()
            .filter_map(|it| Some((it, self.walk.describe(it)?)))
        {
            steps[choice.offer].1 = step;
        }
        Choices {
            steps: steps
                .iter()
                .map(|(_, it)| self.walk.subject().show_step(it).sentence())
                .collect(),
            next: next.map(|choice| choice.offer),
            note: S::held_back(&self.walk).map(|(note, _)| note),
        }
    }

    fn last_step(&mut self) -> Option<String> {
        let step = self.walk.run(1).steps.pop()?;
        Some(self.walk.subject().show_step(&step).sentence())
    }

    fn chart(&mut self, steps: Range<usize>, width: usize) -> Panel {
        let (subject, first) = (self.walk.subject(), steps.start);
        let steps = Vec::from_iter(
            self.walk
                .steps(steps)
                .iter()
                .map(|step| subject.show_step(step)),
        );
        chart::window(&subject.parties(), &steps, first, self.playhead(), width)
    }

    fn panel(&mut self, view: View, width: usize) -> Option<Panel> {
        match view {
            View::Source => Some(state::source(self.walk.subject().source(), self.span()?)),
            View::Outcome => self.outcome(width),
            _ => S::panel(&mut self.walk, view, width),
        }
    }

    fn trace(&mut self) -> Result<Trace, String> {
        let (subject, bound, at) = (self.walk.subject(), self.walk.bound(), self.walk.at());
        if at > LONGEST_TRACE {
            let (steps, most) = (counted(at, "step"), grouped(LONGEST_TRACE as u64));
            return Err(format!("the run has {steps}, and a trace holds {most}"));
        } else if let Some((run, defect)) = self.recorded().filter(|_| at == self.walk.length()) {
            return Ok(Trace::new(subject, bound, run, Some(defect)));
        }
        let defects = outcome::defects(&self.walk);
        Ok(Trace::new(
            subject,
            bound,
            &self.walk.run(at),
            defects.first(),
        ))
    }
}
