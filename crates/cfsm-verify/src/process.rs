//! A process of CCS as a [`Subject`].
//!
//! In a stored step, `machine` is the place of a component, and `from` and `to` are its terms.

use std::collections::BTreeSet;

use cfsm_ccs::{Move, Process, Share, Space, State, Stepper};
use cfsm_graph::{Budget, Stop};
use cfsm_model::{Check, Model, Overrides, Source};
use cfsm_system::{Defect, FindingKey, Observed, Query, Time};

use crate::engine::Engines;
use crate::engine::process::{ProcessSearch, observed, search};
use crate::trace::{Call, Missing, NamedDefect, NamedStep, NamedStuck, Trace};
use crate::{Choice, Reduction, Simulator, Statistics, Subject};

/// What a component is called: `#1` for the leftmost.
pub fn component_name(position: usize) -> String {
    format!("#{}", position + 1)
}

impl Subject for Process {
    type Step = Move;
    type State = State;
    type Simulator<'s> = ProcessSimulator<'s>;
    type Lts<'b> = Space<'b, 'b>;

    fn source(&self) -> &Source {
        &self.source
    }

    fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    fn machines(&self) -> Option<&Model> {
        None
    }

    fn process_name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn has(&self, check: Check) -> bool {
        matches!(check, Check::Deadlock | Check::Livelock)
    }

    fn engines<'b>(
        &'b self,
        query: &Query,
        _: Reduction,
        budget: &'b Budget<'b>,
    ) -> Engines<'b, Move> {
        vec![Box::new(ProcessSearch::new(self, query, budget))]
    }

    fn simulator(&self, _: u32, _: Vec<Time>) -> ProcessSimulator<'_> {
        let mut simulator = ProcessSimulator {
            stepper: Stepper::new(self),
            state: State::default(),
            offers: Vec::new(),
            has_all_offers: true,
        };
        simulator.restore(self.initial());
        simulator
    }

    fn lts<'b>(
        &'b self,
        _: u32,
        budget: &'b Budget<'b>,
    ) -> (Statistics, Result<Space<'b, 'b>, Stop>) {
        let (search, space) = search(self, false, budget);
        (
            search,
            space.and_then(|space| space.sound_graph().map(drop).map(|()| space)),
        )
    }

    fn action(&self, step: &Move) -> Option<Observed> {
        observed(step.action)
    }

    fn name_action(&self, seen: &Observed) -> Call {
        let name = self
            .actions()
            .nth(seen.action.index())
            .map(|it| self.action_text(it));
        Call {
            name: name.unwrap_or_default(),
            values: Vec::new(),
        }
    }

    fn bare_actions(&self) -> BTreeSet<String> {
        self.actions().map(|it| self.action_text(it)).collect()
    }

    fn name_step(&self, step: &Move) -> NamedStep {
        let named = |share: Share| {
            let (action, span) = self.prefix(share);
            NamedStep {
                machine: component_name(share.position as usize),
                from: self.component_text(share.component),
                to: self.target_text(share),
                event: self.action_text(action),
                line: self.source.line(span),
                ..NamedStep::default()
            }
        };
        NamedStep {
            action: observed(step.action).map(|_| Call {
                name: self.action_text(step.action),
                values: Vec::new(),
            }),
            partner: step.second.map(|share| Box::new(named(share))),
            ..named(step.first)
        }
    }

    fn name_defect(&self, end: &State, defect: &Defect) -> NamedDefect {
        let stuck = |(at, term)| NamedStuck {
            machine: component_name(at),
            state: self.component_text(term),
            waits_for: Vec::new(),
        };
        match defect {
            Defect::Deadlock { .. } => NamedDefect::Deadlock {
                stuck: end.components().enumerate().map(stuck).collect(),
            },
            _ => NamedDefect::new(self, None, defect),
        }
    }

    fn missing(&self, trace: &Trace) -> Option<Missing> {
        let known = self.bare_actions();
        let shares = trace
            .steps
            .iter()
            .flat_map(|step| [step].into_iter().chain(step.partner.as_deref()));
        let mut used = shares.clone().flat_map(|step| {
            [&step.event]
                .into_iter()
                .chain(step.action.iter().map(|call| &call.name))
        });
        let action = used
            .find(|name| !known.contains(*name))
            .cloned()
            .map(Missing::Action);
        action.or_else(|| {
            let known = BTreeSet::from_iter(
                self.components()
                    .into_iter()
                    .map(|term| self.component_text(term)),
            );
            let lost = shares
                .into_iter()
                .find(|step| !known.contains(&step.from))?;
            Some(Missing::State {
                machine: lost.machine.clone(),
                state: lost.from.clone(),
            })
        })
    }
}

/// One state of a process, moved by the rules of the calculus.
#[derive(Debug)]
pub struct ProcessSimulator<'p> {
    stepper: Stepper<'p>,
    state: State,
    offers: Vec<Move>,
    has_all_offers: bool,
}

impl ProcessSimulator<'_> {
    /// Whether the state has too many steps to follow, or one that makes it too large.
    pub fn is_outgrown(&self) -> bool {
        let mut stepper = self.stepper.clone();
        !self.has_all_offers
            || self
                .offers
                .iter()
                .any(|step| stepper.after(&self.state, step).is_none())
    }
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

impl Simulator<Move, State> for ProcessSimulator<'_> {
    type Bookmark = State;

    fn state(&self) -> State {
        self.state.clone()
    }

    fn bookmark(&self) -> (State, usize) {
        (self.state(), 16 + 2 * self.state.components().count())
    }

    fn restore(&mut self, state: &State) {
        self.state.clone_from(state);
        self.has_all_offers = self.stepper.moves(state, &mut self.offers);
    }

    fn offer_count(&self) -> usize {
        self.offers.len()
    }

    fn describe(&self, wanted: impl Fn(usize) -> bool, _: Option<&Time>) -> Vec<(usize, Move)> {
        self.offers
            .iter()
            .copied()
            .enumerate()
            .filter(|&(offer, _)| wanted(offer))
            .collect()
    }

    fn find(&self, step: &Move) -> Option<(Choice, Move)> {
        Some((self.offers.iter().position(|it| it == step)?.into(), *step))
    }

    fn resemble(&self, stored: &NamedStep) -> Option<(Choice, bool)> {
        let offers = self.offers.iter().enumerate().rev();
        let fits = offers.filter_map(|(offer, step)| {
            Some((
                fitness(&self.stepper.process.name_step(step), stored)?,
                offer,
            ))
        });
        let (best, offer) = fits.max_by_key(|&(fitness, _)| fitness)?;
        Some((offer.into(), Some(best) != fitness(stored, stored)))
    }

    /// The parts of the text are the terms.
    fn step(&mut self, choice: &Choice, visit: impl FnMut(usize)) -> bool {
        let target = self.stepper.after(&self.state, &self.offers[choice.offer]);
        target
            .iter()
            .flat_map(State::components)
            .map(|term| term.index())
            .for_each(visit);
        target.map(|target| self.restore(&target)).is_some()
    }

    fn defects(&self) -> Vec<Defect> {
        Vec::from_iter(
            self.offers
                .is_empty()
                .then_some(Defect::Deadlock { stuck: Vec::new() }),
        )
    }

    fn keys(&self, defect: &Defect) -> Vec<FindingKey> {
        Vec::from_iter((defect.check() == Check::Deadlock).then_some(FindingKey::NoStep))
    }
}
