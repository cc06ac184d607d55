//! Runs a trace on a model, which may have been edited since, and looks for its defect.
//!
//! A step of the model stands for a stored one when its machine, states and messages have the same
//! names. Its assignments may differ: a new variable must not make a defect look mended.

use std::cmp::Reverse;
use std::mem::discriminant;

use cfsm_explore::{Coverage, Findings};
use cfsm_graph::Budget;
use cfsm_model::{Model, TransitionId};
use cfsm_system::{Defect, Run, Starved};

use super::{NamedDefect, NamedStep, Trace};
use crate::lookahead::can_lead_to;
use crate::{Counterexample, Walk};

/// What came of following a trace.
#[derive(Debug)]
pub struct Followed<'m> {
    /// The steps that could be taken, with the cursor after them.
    pub walk: Walk<'m>,
    /// The same steps, written out.
    pub run: Run,
    /// How the run ends.
    pub ending: Ending,
    /// The first step that was taken with other assignments or another action than the stored
    /// one, counted from 0.
    pub altered: Option<usize>,
}

/// How a trace ends in a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// In its defect.
    Reproduced(Defect),
    /// Early: the model cannot take the trace's next step.
    Blocked,
    /// After all its steps, without its defect. So does a run that was saved with none.
    Clear,
    /// After all its steps, where a starvation or an `hml` formula can be neither confirmed nor ruled out.
    Undecided,
}

impl Followed<'_> {
    /// The run with its defect, if it ends in that.
    pub fn counterexample(&self) -> Option<Counterexample> {
        let Ending::Reproduced(defect) = &self.ending else {
            return None;
        };
        let (run, defect) = (self.run.clone(), defect.clone());
        Some(Counterexample::new(run, defect))
    }
}

impl Trace {
    /// Takes the trace's steps in `model`. In the trace's own model, it takes the trace's word for
    /// what only a search could confirm: that a starved party is never served, or that an `hml`
    /// formula is false.
    pub fn follow<'m>(&self, model: &'m Model, budget: &Budget) -> Followed<'m> {
        self.follow_with(model, (!self.is_of(model)).then_some(budget))
    }

    /// Like [`Trace::follow`], but confirms every defect.
    pub fn verify<'m>(&self, model: &'m Model, budget: &Budget) -> Followed<'m> {
        self.follow_with(model, Some(budget))
    }

    fn follow_with<'m>(&self, model: &'m Model, budget: Option<&Budget>) -> Followed<'m> {
        let values = model
            .free
            .iter()
            .filter_map(|name| Some(self.settings.free.get(name)?.0.clone()));
        let mut walk = Walk::with_values(model, self.settings.bound, 0, values.collect());
        let (mut steps, mut altered, mut ending) = (Vec::new(), None, None);
        // An edit can break an order sooner, and then the run is over.
        let may_end_early = matches!(self.defect, NamedDefect::Order { .. }) && !self.is_of(model);
        for stored in &self.steps {
            let time = stored
                .delay
                .as_ref()
                .zip(walk.time())
                .map(|(delay, now)| now + &delay.0);
            let mut choices = walk.choices(|id| stored.has_states_of(model, id));
            choices
                .retain(|(choice, _)| time.as_ref().is_none_or(|time| walk.allows(*choice, time)));
            let named = choices.into_iter().map(|(choice, step)| {
                let named = NamedStep::new(model, &step);
                (choice, step, named)
            });
            let best = named
                .filter(|(.., it)| (&it.received, &it.sent) == (&stored.received, &stored.sent))
                .max_by_key(|(choice, _, it)| (stored.likeness(it), Reverse(*choice)));
            let Some((choice, mut step, named)) = best else {
                ending = Some(Ending::Blocked);
                break;
            };
            if (&named.changes, &named.action) != (&stored.changes, &stored.action) {
                altered.get_or_insert(steps.len());
            }
            if let (Some(time), Some(moment), Some(delay)) = (time, &mut step.moment, &stored.delay)
            {
                (moment.time, moment.delay) = (time.clone(), delay.0.clone());
                walk.take_at(choice, time);
            } else {
                walk.take(choice);
            }
            steps.push(step);
            if may_end_early && named.action.is_some() && self.shown(&walk).is_some() {
                break;
            }
        }
        // If an edit has made the wait impossible, the run just ends without it.
        if let Some((wait, now)) = self
            .wait
            .as_ref()
            .zip(walk.time())
            .filter(|_| steps.len() == self.steps.len())
        {
            walk.wait_until(now + &wait.0);
        }
        if self.defect == NamedDefect::Timelock {
            walk.expect_timelock();
        }
        let end = walk.snapshot();
        let run = Run { steps, end };
        Followed {
            ending: ending.unwrap_or_else(|| self.ending(&mut walk, &run, budget)),
            walk,
            run,
            altered,
        }
    }

    fn ending(&self, walk: &mut Walk, run: &Run, budget: Option<&Budget>) -> Ending {
        let model = walk.model();
        let starved = match &self.defect {
            &NamedDefect::Livelock { can_escape } => {
                return self.livelock(walk, run, can_escape, budget);
            }
            NamedDefect::Hml { property, .. } | NamedDefect::Ltl { property } => {
                return self.temporal_ending(property, walk, run, budget);
            }
            NamedDefect::StarvedMachine { machine } => (model.machines)
                .position(|it| it.name == *machine)
                .filter(|&id| !model.machines[id].states[run.end.states[id]].is_final)
                .map(Starved::Machine),
            NamedDefect::StarvedChannel { channel } => (model.channels)
                .position(|it| it.name == *channel)
                .filter(|&id| !run.end.queues[id].is_empty())
                .map(Starved::Channel),
            _ => return self.shown(walk).map_or(Ending::Clear, Ending::Reproduced),
        };
        let Some(starved) = starved else {
            return Ending::Clear;
        };
        let serves = |findings: &Findings| findings.has_served(model, starved);
        match budget.map_or(Some(false), |budget| {
            can_lead_to(model, walk.bound(), &run.end, &serves, budget)
        }) {
            Some(false) => Ending::Reproduced(walk.starvation(starved)),
            Some(true) => Ending::Clear,
            None => Ending::Undecided,
        }
    }

    /// The number of steps before the trace's loop, if the run comes back to where that starts.
    pub(super) fn closed_loop(&self, walk: &mut Walk, run: &Run) -> Option<usize> {
        let stem = self.loop_start.filter(|&stem| stem < run.steps.len())?;
        walk.seek(stem);
        let closes = walk.snapshot() == run.end;
        walk.seek(run.steps.len());
        closes.then_some(stem)
    }

    fn livelock(
        &self,
        walk: &mut Walk,
        run: &Run,
        stored_escape: Option<bool>,
        budget: Option<&Budget>,
    ) -> Ending {
        let Some(stem) = self.closed_loop(walk, run) else {
            return Ending::Clear;
        };
        if run.steps[stem..].iter().any(|step| step.action.is_some()) {
            return Ending::Clear;
        }
        let model = walk.model();
        let acts = |findings: &Findings| {
            let mut covered = model.transitions.iter().zip(&findings.coverage);
            covered.any(|(transition, &coverage)| {
                coverage == Coverage::Fired && transition.action.is_some()
            })
        };
        let can_escape = match budget.filter(|_| !self.is_of(model)) {
            None => stored_escape,
            Some(budget) => can_lead_to(model, walk.bound(), &run.end, &acts, budget),
        };
        Ending::Reproduced(Defect::Livelock { stem, can_escape })
    }

    /// The defect at the cursor that is the stored one or, failing that, is like it.
    fn shown(&self, walk: &Walk) -> Option<Defect> {
        let end = walk.snapshot();
        let named = |defect: &Defect| NamedDefect::at(walk.model(), &end, defect);
        let defects = walk.defects().into_iter();
        let alike = defects.filter(|defect| self.defect.is_like(&named(defect)));
        alike.min_by_key(|defect| named(defect) != self.defect)
    }
}

impl NamedStep {
    /// Whether a transition is of this step's machine, between its states.
    fn has_states_of(&self, model: &Model, id: TransitionId) -> bool {
        let transition = &model.transitions[id];
        let machine = &model.machines[transition.machine];
        machine.name == self.machine
            && machine.states[transition.from].name == self.from
            && machine.states[transition.to].name == self.to
    }

    /// What else two steps have in common, the weightiest first.
    fn likeness(&self, other: &Self) -> [bool; 5] {
        [
            self.changes
                .iter()
                .all(|it| other.changes.binary_search(it).is_ok()),
            self.changes.len() == other.changes.len(),
            self.action == other.action,
            (&self.event, &self.bindings) == (&other.event, &other.bindings),
            self.line == other.line,
        ]
    }
}

impl NamedDefect {
    /// Whether two defects are the same but for details that an edit may change.
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Deadlock { stuck }, Self::Deadlock { stuck: others }) => {
                let is_stuck = |machine| others.iter().any(|it| it.machine == machine);
                stuck.iter().any(|it| is_stuck(it.machine.as_str()))
            }
            (
                Self::UnspecifiedReception { what, .. },
                Self::UnspecifiedReception { what: it, .. },
            ) => what.channel == it.channel,
            (Self::Overflow { channel, .. }, Self::Overflow { channel: it, .. }) => channel == it,
            (
                Self::Range { machine, error, .. },
                Self::Range {
                    machine: who,
                    error: how,
                    ..
                },
            ) => machine == who && discriminant(error) == discriminant(how),
            (Self::PropertyRange { property, .. }, Self::PropertyRange { property: it, .. }) => {
                property == it
            }
            _ => self == other,
        }
    }
}
