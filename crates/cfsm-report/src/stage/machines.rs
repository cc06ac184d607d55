//! Communicating machines on the stage: a walk, and the trace that it may have come from.

use std::ops::Range;

use cfsm_model::Span;
use cfsm_verify::trace::{Followed, Trace};
use cfsm_verify::{Counterexample, Defect, Route, Step, Walk};

use super::outcome::{self, Remarks};
use super::{Choices, Panel, Place, Stage, Standing, View, design, state};
use crate::chart;
use crate::page::Page;
use crate::story::Story;
use crate::words::{counted, grouped, name, visible};

/// A trace of more steps than this takes gigabytes to write and to read.
const LONGEST_TRACE: usize = 1_000_000;
/// The most steps that are read again to tell the details of a defect.
const LONGEST_TOLD: usize = 20_000;
/// The defects of one state that are told.
const MOST_TOLD: usize = 4;

/// Refuses to make a trace of a run of `at` steps if that is too long.
pub(crate) fn ensure_storable(at: usize) -> Result<(), String> {
    if at > LONGEST_TRACE {
        let (steps, most) = (counted(at, "step"), grouped(LONGEST_TRACE as u64));
        return Err(format!("the run has {steps}, and a trace holds {most}"));
    }
    Ok(())
}

/// A run of a model of machines.
#[derive(Debug)]
pub struct MachineStage<'m> {
    walk: Walk<'m>,
    title: String,
    recording: Option<Recording>,
    /// Where the run left the recording.
    fork: Option<usize>,
}

/// A trace, as far as the model follows it.
#[derive(Debug)]
struct Recording {
    route: Route,
    found: Option<Counterexample>,
    /// Why the trace does not end in its defect.
    remarks: Option<Remarks>,
}

impl<'m> MachineStage<'m> {
    /// A stage with no steps yet.
    pub fn simulation(walk: Walk<'m>) -> Self {
        Self {
            title: visible(walk.model().source.name()),
            walk,
            recording: None,
            fork: None,
        }
    }

    /// A stage whose run is a trace, with the cursor at its start.
    pub fn replay(trace: &Trace, followed: Followed<'m>) -> Self {
        let recording = Recording {
            route: followed.walk.route().clone(),
            found: followed.counterexample(),
            remarks: Remarks::on(trace, &followed),
        };
        let mut stage = Self::simulation(followed.walk);
        if trace.has_defect() {
            stage.title = format!("{} in {}", name(&trace.check), stage.title);
        }
        stage.recording = Some(recording);
        stage.seek(0);
        stage
    }

    /// The recording, while the run is still it.
    fn on_trace(&self) -> Option<&Recording> {
        self.recording.as_ref().filter(|_| self.fork.is_none())
    }

    /// The trace's own defect, at its end or anywhere in its loop.
    fn recorded(&self) -> Option<&Counterexample> {
        let found = self.on_trace()?.found.as_ref()?;
        let start = found.loop_start().unwrap_or(self.walk.length());
        (self.walk.at() >= start).then_some(found)
    }

    fn leave_trace(&mut self) {
        if self.recording.is_some() {
            self.fork = Some(self.fork.unwrap_or(usize::MAX).min(self.walk.at()));
        }
    }

    fn last(&mut self) -> Option<Step> {
        self.walk.run(1).steps.pop()
    }

    fn stories(&mut self) -> Vec<(String, Story)> {
        let model = self.walk.model();
        let tell = |found: &Counterexample| {
            let check = name(found.check().name(model));
            (check, Story::of(model, found))
        };
        if let Some(found) = self.recorded() {
            return vec![tell(found)];
        }
        let defects = outcome::defects(&self.walk).into_iter().take(MOST_TOLD);
        let stories = defects.map(|defect| {
            let looks_back = matches!(
                defect,
                Defect::UnspecifiedReception { .. } | Defect::Order { .. }
            );
            let is_whole = looks_back && self.walk.at() <= LONGEST_TOLD;
            let run = self.walk.run(if is_whole { LONGEST_TOLD } else { 1 });
            let (check, mut story) = tell(&Counterexample::new(run, defect));
            if looks_back && !is_whole {
                story.details.clear();
            }
            (check, story)
        });
        stories.collect()
    }

    fn outcome(&mut self, width: usize) -> Option<Panel> {
        let stories = self.stories();
        let is_at_end = self.walk.at() == self.walk.length();
        let remarks = self.on_trace().and_then(|it| it.remarks.as_ref());
        let mut page = Page::new(width);
        let title = match remarks.filter(|_| is_at_end) {
            Some(remarks) => remarks.write(&mut page),
            None if stories.is_empty() => outcome::rest(&mut page, &self.walk, self.standing())?,
            None => outcome::tell(&mut page, &stories),
        };
        Some(Panel::of(title, &page))
    }

    /// The place of the defect, or else of the last step, or else of the next.
    fn span(&mut self) -> Option<Span> {
        let model = self.walk.model();
        let is_looping = self.place().loop_start.is_some() && self.walk.at() > 0;
        let story = self.stories().into_iter().next().filter(|_| !is_looping);
        let mark = story.and_then(|(_, story)| Some(story.marks.first()?.0));
        let next = self.walk.offers().get(self.walk.next_choice().unwrap_or(0));
        let next = next.copied();
        let step = self.last().map(|step| step.transition).or(next);
        mark.or(step.map(|id| model.transitions[id].event_span))
    }
}

impl Stage for MachineStage<'_> {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn place(&self) -> Place {
        let found = self.on_trace().and_then(|it| it.found.as_ref());
        Place {
            at: self.walk.at(),
            length: self.walk.length(),
            fork: self.fork,
            loop_start: found.and_then(Counterexample::loop_start),
        }
    }

    fn seek(&mut self, at: usize) {
        self.walk.seek(at);
    }

    fn take(&mut self, choice: usize) -> bool {
        if choice < self.walk.offers().len() && self.walk.next_choice() != Some(choice) {
            self.leave_trace();
        }
        self.walk.take(choice)
    }

    fn roam(&mut self, most: usize) {
        if most > 0 && !self.walk.offers().is_empty() {
            self.leave_trace();
            self.walk.roam(most);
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
        } else if !self.walk.offers().is_empty() {
            Standing::Running
        } else if outcome::cut_channels(&self.walk).is_empty() {
            Standing::Finished
        } else {
            Standing::Limited
        }
    }

    fn choices(&self) -> Choices {
        let steps = self.walk.choices(|_| true).into_iter();
        let model = self.walk.model();
        Choices {
            steps: steps.map(|(_, it)| chart::sentence(model, &it)).collect(),
            next: self.walk.next_choice(),
            note: outcome::held_back(&self.walk),
        }
    }

    fn last_step(&mut self) -> Option<String> {
        let step = self.last()?;
        Some(chart::sentence(self.walk.model(), &step))
    }

    fn chart(&mut self, steps: Range<usize>, width: usize) -> Panel {
        let (first, steps) = (steps.start, self.walk.steps(steps));
        chart::window(self.walk.model(), &steps, first, self.place(), width)
    }

    fn panel(&mut self, view: View, width: usize) -> Option<Panel> {
        let model = self.walk.model();
        match view {
            View::Parties => {
                let last = self.last();
                Some(state::machines(&self.walk, last.as_ref(), width))
            }
            View::Messages if model.channels.is_empty() => None,
            View::Messages => {
                let last = self.last();
                Some(state::channels(&self.walk, last.as_ref(), width))
            }
            View::Source => Some(state::source(&model.source, self.span()?)),
            View::Outcome => self.outcome(width),
            View::Design => Some(design::table(model, width)),
            View::Coverage => Some(design::coverage(&self.walk, width)),
        }
    }

    fn trace(&mut self) -> Result<Trace, String> {
        let (model, bound, at) = (self.walk.model(), self.walk.bound(), self.walk.at());
        ensure_storable(at)?;
        let recorded = self.recorded().filter(|_| at == self.walk.length());
        let defect = recorded.map(|found| found.defect.clone());
        let defect = defect.or_else(|| outcome::defects(&self.walk).into_iter().next());
        let run = self.walk.run(at);
        Ok(match defect {
            None => Trace::of_run(model, bound, &run),
            Some(defect) => {
                let found = Counterexample::new(run, defect);
                Trace::new(model, bound, found.check(), &found)
            }
        })
    }
}
