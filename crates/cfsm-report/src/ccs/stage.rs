//! A process on the stage: a walk, and the trace that it may have come from.

use std::collections::BTreeSet;
use std::ops::Range;

use cfsm_model::Span;
use cfsm_verify::ccs::{Fate, Followed, Move, Run, Walk, component_name, named_step};
use cfsm_verify::trace::{NamedDefect, Trace};

use super::tell::{self, sentence};
use crate::page::{BAD, DOUBTFUL, FAINT, GOOD, Page, STRONG, paint};
use crate::stage::{ensure_storable, source_panel, tell_stories};
use crate::verdicts::after;
use crate::words::{counted, grouped, name, quoted, visible};
use crate::{Choices, Panel, Place, Stage, Standing, View};

/// The steps that are listed in place of one that cannot be taken.
const MOST_INSTEAD: usize = 5;
const OUTGROWN: &str = "the process has grown too large to follow";

/// A run of a CCS process.
#[derive(Debug)]
pub struct ProcessStage<'p> {
    walk: Walk<'p>,
    /// The trace, and what came of it.
    recording: Option<(&'p Trace, Followed<'p>)>,
    /// Where the run left the recording.
    fork: Option<usize>,
}

impl<'p> ProcessStage<'p> {
    /// A stage with no steps yet.
    pub fn simulation(walk: Walk<'p>) -> Self {
        Self {
            walk,
            recording: None,
            fork: None,
        }
    }

    /// A stage whose run is a trace, with the cursor at its start.
    pub fn replay(trace: &'p Trace, followed: Followed<'p>) -> Self {
        let mut stage = Self::simulation(followed.walk.clone());
        stage.recording = Some((trace, followed));
        stage.seek(0);
        stage
    }

    /// The recording, while the run is still it.
    fn on_trace(&self) -> Option<&(&'p Trace, Followed<'p>)> {
        self.recording.as_ref().filter(|_| self.fork.is_none())
    }

    /// The trace's check and run, if it ends in its defect.
    fn reproduced(&self) -> Option<(&str, &Run)> {
        match self.on_trace()? {
            (
                trace,
                Followed {
                    fate: Fate::Reproduced(run),
                    ..
                },
            ) => Some((&trace.check, run)),
            _ => None,
        }
    }

    /// The same, at the run's end or anywhere in its loop.
    fn recorded(&self) -> Option<(&str, &Run)> {
        let is_there = |run: &Run| self.walk.at() >= run.loop_start.unwrap_or(run.moves.len());
        self.reproduced().filter(|(_, run)| is_there(run))
    }

    /// Notes a step off the trace from `place`.
    fn leave_trace(&mut self, place: usize) {
        if self.recording.is_some() {
            self.fork = Some(self.fork.unwrap_or(place).min(place));
        }
    }

    fn last(&mut self) -> Option<Move> {
        let at = self.walk.at();
        self.walk.moves(at.saturating_sub(1)..at).pop()
    }

    fn components(&mut self, width: usize) -> Panel {
        let (process, last) = (self.walk.process(), self.last());
        let count = self.walk.state().components().count();
        let mut before = count;
        let at = self.walk.at();
        if at > 0 {
            self.walk.seek(at - 1);
            before = self.walk.state().components().count();
            self.walk.seek(at);
        }
        // A step that adds components moves the others.
        let movers = last
            .filter(|_| before == count)
            .into_iter()
            .flat_map(|it| it.shares());
        let movers = Vec::from_iter(movers.map(|share| share.position as usize));
        let (mut page, mut focus) = (Page::new(width), 0..0);
        for (at, term) in self.walk.state().components().enumerate() {
            let lead = match movers.contains(&at) {
                true => paint(DOUBTFUL.bold(), &format!("▸ {} ", component_name(at))),
                false => format!("  {} ", component_name(at)),
            };
            let ready = tell::readiness(process, term).unwrap_or_default();
            page.paragraph(
                &lead,
                &format!("{}  {ready}", name(process.component_text(term))),
            );
            if movers.first() == Some(&at) {
                let end = page.text.lines().count();
                focus = end - 1..end;
            }
        }
        Panel {
            focus,
            ..Panel::of("Components".to_owned(), &page)
        }
    }

    fn outcome(&self, width: usize) -> Option<Panel> {
        let (mut page, process) = (Page::new(width), self.walk.process());
        let is_at_end = self.walk.at() == self.walk.length();
        let recording = self.on_trace().filter(|(trace, it)| {
            is_at_end && (trace.has_defect() || matches!(it.fate, Fate::Blocked))
        });
        let title = match (self.recorded(), recording, self.standing()) {
            (Some((check, run)), ..) => {
                tell_stories(&mut page, &[(name(check), tell::story(process, run))])
            }
            (_, Some((trace, followed)), _) => write_fate(&mut page, trace, followed),
            (.., Standing::Defective) => {
                let story = tell::deadlock(process, self.walk.state());
                tell_stories(&mut page, &[("deadlock".to_owned(), story)])
            }
            (.., Standing::Limited) => paint(DOUBTFUL.bold(), &format!("? {OUTGROWN}")),
            _ => return None,
        };
        Some(Panel::of(title, &page))
    }

    /// The place of the last step, or else of the next.
    fn span(&mut self) -> Span {
        let next = self
            .walk
            .offers()
            .get(self.walk.next_choice().unwrap_or(0))
            .copied();
        let (step, process) = (self.last().or(next), self.walk.process());
        step.map_or(process.span, |step| process.prefix(step.first).1)
    }

    fn design(&self, width: usize) -> Panel {
        let (mut page, process) = (Page::new(width), self.walk.process());
        for line in process.definitions().flat_map(str::lines) {
            page.paragraph("", &visible(&line.replace('\t', " ")));
        }
        Panel::of("Definitions".to_owned(), &page)
    }

    fn coverage(&mut self, width: usize) -> Panel {
        let process = self.walk.process();
        let mut visited = BTreeSet::from_iter(process.initial().components());
        (self.walk).visit(0..self.walk.at(), |_, state| {
            visited.extend(state.components())
        });
        let named = process.named_components().into_iter();
        let missed = named.filter(|term| !visited.contains(term));
        let missed = Vec::from_iter(missed.map(|term| name(process.component_text(term))));
        let mut page = Page::new(width);
        match missed.is_empty() {
            true => page.line("none"),
            false => page.list("", missed),
        }
        Panel::of("Definitions not visited".to_owned(), &page)
    }
}

impl Stage for ProcessStage<'_> {
    fn title(&self) -> String {
        let title = visible(&self.walk.process().title());
        match &self.recording {
            Some((trace, _)) if trace.has_defect() => format!("{} in {title}", name(&trace.check)),
            _ => title,
        }
    }

    fn place(&self) -> Place {
        Place {
            at: self.walk.at(),
            length: self.walk.length(),
            fork: self.fork,
            loop_start: self.reproduced().and_then(|(_, run)| run.loop_start),
        }
    }

    fn seek(&mut self, at: usize) {
        self.walk.seek(at);
    }

    fn take(&mut self, choice: usize) -> bool {
        let (at, is_own) = (self.walk.at(), self.walk.next_choice() == Some(choice));
        let is_taken = self.walk.take(choice);
        if is_taken && !is_own {
            self.leave_trace(at);
        }
        is_taken
    }

    fn roam(&mut self, most: usize) {
        if most > 0 && !self.walk.offers().is_empty() {
            self.leave_trace(self.walk.at());
            self.walk.roam(most);
        }
    }

    fn rejoin(&mut self) {
        if let (Some((_, followed)), Some(fork)) = (&self.recording, self.fork.take()) {
            self.walk = followed.walk.clone();
            self.walk.seek(fork);
        }
    }

    fn standing(&self) -> Standing {
        if self.recorded().is_some() || self.walk.offers().is_empty() {
            Standing::Defective
        } else if self.walk.is_outgrown() {
            Standing::Limited
        } else {
            Standing::Running
        }
    }

    fn choices(&self) -> Choices {
        let steps = self.walk.offers().iter();
        Choices {
            steps: steps
                .map(|it| sentence(&named_step(self.walk.process(), it)))
                .collect(),
            next: self.walk.next_choice(),
            note: self.walk.is_outgrown().then(|| OUTGROWN.to_owned()),
        }
    }

    fn last_step(&mut self) -> Option<String> {
        let step = self.last()?;
        Some(sentence(&named_step(self.walk.process(), &step)))
    }

    fn chart(&mut self, steps: Range<usize>, width: usize) -> Panel {
        let (place, first, moves) = (self.place(), steps.start, self.walk.moves(steps));
        let digits = place.length.to_string().len().max(2);
        let margin = " ".repeat(digits + 4);
        let number = |step: usize| match step == place.at {
            true => paint(DOUBTFUL.bold(), &format!("▸ {step:>digits$}  ")),
            false => paint(FAINT, &format!("  {step:>digits$}  ")),
        };
        let mut panel = Panel {
            title: "Run".to_owned(),
            ..Panel::default()
        };
        let lines = &mut panel.lines;
        if first == 0 {
            lines.push(number(0) + &paint(FAINT, "the start"));
            panel.focus = 0..1;
        }
        for (before, step) in (first..).zip(&moves) {
            if place.loop_start == Some(before) {
                lines.push(margin.clone() + &tell::loop_opening());
            }
            if place.fork == Some(before) {
                lines.push(margin.clone() + &paint(DOUBTFUL, "↓ off the trace"));
            }
            let start = lines.len();
            lines.extend(tell::step_lines(
                self.walk.process(),
                step,
                &number(before + 1),
                width,
            ));
            if before + 1 == place.at {
                panel.focus = start..lines.len();
            }
        }
        let closing = place
            .loop_start
            .filter(|_| first + moves.len() == place.length);
        lines.extend(closing.map(|stem| margin + &tell::loop_closing(stem)));
        panel
    }

    fn panel(&mut self, view: View, width: usize) -> Option<Panel> {
        match view {
            View::Parties => Some(self.components(width)),
            View::Messages => None,
            View::Source => Some(source_panel(&self.walk.process().source, self.span())),
            View::Outcome => self.outcome(width),
            View::Design => Some(self.design(width)),
            View::Coverage => Some(self.coverage(width)),
        }
    }

    fn trace(&mut self) -> Result<Trace, String> {
        let (process, at) = (self.walk.process(), self.walk.at());
        ensure_storable(at)?;
        if let Some((check, run)) = self.recorded().filter(|_| at == self.walk.length()) {
            return Ok(run.trace(process, check));
        }
        let mut run = self.walk.run();
        if self.walk.offers().is_empty() {
            run.defect = NamedDefect::stuck_process(process, &run.end);
        }
        Ok(run.trace(process, "deadlock"))
    }
}

/// Writes how a trace ends, and returns that in a title.
fn write_fate(
    page: &mut Page,
    trace: &Trace,
    Followed {
        walk,
        fate,
        altered,
    }: &Followed,
) -> String {
    let (process, steps) = (walk.process(), walk.length());
    if let Some(at) = altered.filter(|_| !matches!(fate, Fate::Reproduced(_))) {
        page.paragraph(
            "",
            &format!(
                "The first step that differs is step {}.",
                grouped(at as u64 + 1)
            ),
        );
    }
    let title = match fate {
        Fate::Undecided => {
            page.paragraph(
                "",
                "The size of the graph hides whether the formula is still false.",
            );
            let title = format!(
                "? the trace runs, and may still violate {}",
                quoted(&trace.check)
            );
            return paint(DOUBTFUL.bold(), &title);
        }
        Fate::Reproduced(run) => {
            let title = tell_stories(page, &[(name(&trace.check), tell::story(process, run))]);
            return format!("{title}: reproduced {}", after(steps));
        }
        Fate::Clear if trace.has_defect() => {
            format!(
                "the trace runs, but no longer violates {}",
                quoted(&trace.check)
            )
        }
        Fate::Clear => format!(
            "the trace runs for its {}; it records no defect",
            counted(steps, "step")
        ),
        Fate::Blocked => {
            page.paragraph(&paint(STRONG, "the step: "), &sentence(&trace.steps[steps]));
            for step in walk.offers().iter().take(MOST_INSTEAD) {
                page.paragraph("possible: ", &sentence(&named_step(process, step)));
            }
            let [step, all] = [steps + 1, trace.steps.len()].map(|it| grouped(it as u64));
            format!("the trace no longer runs: step {step} of {all} cannot be taken")
        }
    };
    if walk.offers().is_empty() {
        page.paragraph("note: ", "there is a deadlock here");
    }
    match fate {
        Fate::Blocked if !trace.has_defect() => paint(BAD.bold(), &format!("✘ {title}")),
        _ => paint(GOOD.bold(), &format!("✔ {title}")),
    }
}

/// Whether a trace still ends in its defect and, if not, why.
pub fn process_verification_text(trace: &Trace, followed: &Followed, width: usize) -> String {
    let mut page = Page::new(width.saturating_sub(2));
    let title = write_fate(&mut page, trace, followed);
    Panel::of(title, &page).text()
}
