//! Runs of a process as traces, and traces followed in a process that may have been edited since.
//!
//! A step's `machine` is the place of a component, and `from` and `to` are its terms.

use cfsm_ccs::{Action, Move, Process, Share, State};
use cfsm_graph::Budget;
use cfsm_model::Format;

use super::{Formulas, Run, Walk};
use crate::Options;
use crate::trace::{Call, NamedDefect, NamedStep, NamedStuck, Settings, StoredModel, Trace};

/// What a component is called: `#1` for the leftmost.
pub fn component_name(position: usize) -> String {
    format!("#{}", position + 1)
}

pub(crate) fn call(process: &Process, action: Action) -> Option<Call> {
    (action != Action::TAU).then(|| Call {
        name: process.action_text(action),
        values: Vec::new(),
    })
}

/// Names everything in a step.
pub fn named_step(process: &Process, step: &Move) -> NamedStep {
    let named = |share: Share| {
        let (action, span) = process.prefix(share);
        NamedStep {
            machine: component_name(share.position as usize),
            from: process.component_text(share.component),
            to: process.target_text(share),
            event: process.action_text(action),
            line: process.source.line(span),
            ..NamedStep::default()
        }
    };
    NamedStep {
        action: call(process, step.action),
        partner: step.second.map(|share| Box::new(named(share))),
        ..named(step.first)
    }
}

impl NamedDefect {
    /// The defect of a state that has no step.
    pub fn stuck_process(process: &Process, state: &State) -> Self {
        let stuck = state.components().enumerate().map(|(at, term)| NamedStuck {
            machine: component_name(at),
            state: process.component_text(term),
            waits_for: Vec::new(),
        });
        let stuck = stuck.collect();
        Self::Deadlock { stuck }
    }
}

impl Run {
    /// It, as a trace. If it has a defect, that violates the check with this name.
    pub fn trace(&self, process: &Process, check: &str) -> Trace {
        Trace {
            format: Trace::FORMAT,
            check: if self.defect == NamedDefect::None {
                "none"
            } else {
                check
            }
            .to_owned(),
            defect: self.defect.clone(),
            settings: Settings::new(Options::DEFAULT_BOUND.get(), &self.logic),
            wait: None,
            loop_start: self.loop_start,
            steps: self
                .moves
                .iter()
                .map(|it| named_step(process, it))
                .collect(),
            model: StoredModel {
                name: process.source.name().to_owned(),
                format: Some(Format::Ccs.to_string()),
                origin: None,
                process: Some(process.name.clone()),
                text: process.source.text().to_owned(),
            },
        }
    }
}

/// What came of following a trace in a process.
#[derive(Debug)]
pub struct Followed<'p> {
    /// The steps that could be taken, with the cursor after them.
    pub walk: Walk<'p>,
    /// How they end.
    pub fate: Fate,
    /// The first step that was taken with other components than the stored one, counted from 0.
    pub altered: Option<usize>,
}

/// How a trace ends in a process.
#[derive(Clone, Debug)]
pub enum Fate {
    /// In its defect.
    Reproduced(Box<Run>),
    /// Early: the process cannot take the trace's next step.
    Blocked,
    /// After all its steps, without its defect. So does a run that was saved with none.
    Clear,
    /// After all its steps, where an `hml` formula can be neither confirmed nor ruled out.
    Undecided,
}

/// How well a step stands for a stored one, if it does. An edit may have changed terms and places,
/// and must not make a defect look mended by that alone.
fn fitness(step: &NamedStep, stored: &NamedStep) -> Option<usize> {
    let own = |step: &NamedStep, stored: &NamedStep| {
        let pairs = [
            (&step.machine, &stored.machine),
            (&step.from, &stored.from),
            (&step.to, &stored.to),
        ];
        let alike = pairs.iter().filter(|(a, b)| a == b).count();
        (step.event == stored.event && alike > 0).then_some(alike)
    };
    let partner = match (&step.partner, &stored.partner) {
        (None, None) => 0,
        (Some(step), Some(stored)) => own(step, stored)?,
        _ => return None,
    };
    (step.action == stored.action).then_some(own(step, stored)? + partner)
}

impl Trace {
    /// Takes the trace's steps in a process, and looks for its defect. Without a budget, it
    /// takes the trace's word for what only a search could confirm.
    pub fn follow_process<'p>(
        &self,
        process: &'p Process,
        formulas: &Formulas,
        budget: Option<&Budget>,
    ) -> Followed<'p> {
        let mut followed = Followed {
            walk: Walk::new(process, 0),
            fate: Fate::Blocked,
            altered: None,
        };
        let (mut moves, mut entry) = (Vec::new(), None);
        for (at, stored) in self.steps.iter().enumerate() {
            if self.loop_start == Some(at) {
                entry = Some(followed.walk.state().clone());
            }
            let offers = followed.walk.offers().iter().enumerate().rev();
            let fits = offers.filter_map(|(choice, &step)| {
                Some((fitness(&named_step(process, &step), stored)?, choice, step))
            });
            match fits.max_by_key(|&(fitness, ..)| fitness) {
                Some((fitness, choice, step)) if followed.walk.take(choice) => {
                    if Some(fitness) != self::fitness(stored, stored) {
                        followed.altered.get_or_insert(at);
                    }
                    moves.push(step);
                }
                _ => return followed,
            }
        }
        let mut run = Run {
            moves,
            loop_start: self.loop_start,
            end: followed.walk.state().clone(),
            defect: self.defect.clone(),
            logic: formulas.logic.clone(),
        };
        let is_over = followed.walk.offers().is_empty();
        let hml = formulas.hml.iter().find(|(name, _)| *name == self.check);
        let ltl = formulas.ltl.iter().find(|(name, _)| *name == self.check);
        let is_there = match (&self.defect, hml, ltl) {
            _ if entry.is_some_and(|entry| entry != run.end) => Some(false),
            (NamedDefect::Deadlock { .. }, ..) => {
                run.defect = NamedDefect::stuck_process(process, &run.end);
                Some(is_over)
            }
            (NamedDefect::Livelock { .. }, ..) => {
                let mut cycle = run.moves.iter().skip(self.loop_start.unwrap_or(0));
                Some(cycle.all(|step| step.action == Action::TAU))
            }
            (NamedDefect::Hml { false_at_end, .. }, Some((_, hml)), _) => budget
                .map_or(Some(true), |budget| {
                    hml.is_still_false(process, &run.moves, false_at_end.as_deref(), budget)
                }),
            (NamedDefect::Ltl { .. }, _, Some((_, ltl))) => {
                Some(ltl.is_broken_by(&run.moves, run.loop_start, is_over))
            }
            _ => Some(false),
        };
        followed.fate = match is_there {
            Some(true) => Fate::Reproduced(Box::new(run)),
            Some(false) => Fate::Clear,
            None => Fate::Undecided,
        };
        followed
    }
}
