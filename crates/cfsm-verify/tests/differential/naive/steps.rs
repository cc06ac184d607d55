//! What one global state can do.

use std::collections::BTreeSet;

use cfsm_model::{
    ChannelId, Expr, MachineId, Matcher, Model, Pattern, RangeError, StateId, Transition,
    TransitionId, Valuation, VariableId,
};
use cfsm_system::{Change, Fate, Letter, Observed, Received, Sent};
use cfsm_verify::{Snapshot, Step};

/// A model at a bound.
#[derive(Clone, Copy)]
pub(crate) struct Semantics<'a> {
    pub(crate) model: &'a Model,
    pub(crate) bound: usize,
}

/// All that the transitions of one state come to.
#[derive(Default)]
pub(crate) struct Moves {
    pub(crate) steps: Vec<(Step, Snapshot)>,
    pub(crate) cuts: Vec<(TransitionId, ChannelId)>,
    pub(crate) errors: Vec<(TransitionId, RangeError)>,
    /// The transitions that lack only room in a channel with a capacity.
    pub(crate) held: BTreeSet<TransitionId>,
    /// The transitions for which it is too late.
    pub(super) late: BTreeSet<TransitionId>,
}

impl Moves {
    pub(super) fn without(mut self, late: BTreeSet<TransitionId>) -> Self {
        self.steps
            .retain(|(step, _)| !late.contains(&step.transition));
        self.cuts.retain(|(id, _)| !late.contains(id));
        self.errors.retain(|(id, _)| !late.contains(id));
        self.held.retain(|id| !late.contains(id));
        Self { late, ..self }
    }

    /// The transitions that can fire, which a cut or a range error does not prevent.
    pub(crate) fn able(&self) -> impl Iterator<Item = TransitionId> {
        let taken = self.steps.iter().map(|(step, _)| step.transition);
        let cut = self.cuts.iter().map(|&(transition, _)| transition);
        let failed = self.errors.iter().map(|&(transition, _)| transition);
        taken.chain(cut).chain(failed)
    }
}

/// What an expression sees.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub(crate) state: &'a Snapshot,
    pub(crate) received: &'a [i64],
    pub(crate) is_quiescent: bool,
}

impl<'a> World<'a> {
    pub(crate) fn of(state: &'a Snapshot) -> Self {
        Self {
            state,
            received: &[],
            is_quiescent: false,
        }
    }

    fn values(&self, expressions: &[Expr]) -> Result<Vec<i64>, RangeError> {
        expressions.iter().map(|each| each.evaluate(self)).collect()
    }
}

impl Valuation for World<'_> {
    fn variable(&self, variable: VariableId, index: i64) -> Result<i64, RangeError> {
        let elements = &self.state.values[variable];
        let element = usize::try_from(index).ok().and_then(|at| elements.get(at));
        element
            .copied()
            .ok_or(RangeError::Index { variable, index })
    }

    fn received(&self, field: usize) -> i64 {
        self.received[field]
    }

    fn is_quiescent(&self) -> bool {
        self.is_quiescent
    }

    fn state(&self, machine: MachineId) -> StateId {
        self.state.states[machine]
    }

    fn length(&self, channel: ChannelId) -> i64 {
        self.state.queues[channel].len() as i64
    }

    fn matches(&self, channel: ChannelId, matcher: &Matcher) -> bool {
        let letters = self.state.queues[channel].iter();
        matcher.matches(letters.map(|letter| letter.message))
    }
}

/// Whether the name and the constants of a pattern allow the letter.
pub(super) fn fits(pattern: &Pattern, letter: &Letter) -> bool {
    let Pattern::Message { message, values } = pattern else {
        return true;
    };
    let mut pairs = values.iter().zip(&letter.values);
    *message == letter.message && pairs.all(|(wanted, &got)| wanted.is_none_or(|it| it == got))
}

impl<'a> Semantics<'a> {
    pub(crate) fn initial(self) -> Snapshot {
        let Model {
            machines,
            variables,
            channels,
            ..
        } = self.model;
        let values = variables
            .iter()
            .map(|it| vec![it.initial; it.length.unwrap_or(1)]);
        Snapshot {
            clocks: None,
            states: machines.iter().map(|machine| machine.initial).collect(),
            values: values.collect(),
            queues: channels.iter().map(|_| Vec::new()).collect(),
        }
    }

    pub(super) fn leaving(
        self,
        machine: MachineId,
        state: StateId,
    ) -> impl Iterator<Item = (TransitionId, &'a Transition)> {
        let outgoing = &self.model.machines[machine].states[state].outgoing;
        outgoing.iter().map(|&id| (id, &self.model.transitions[id]))
    }

    /// The distinct letters that a receive could take from the channel.
    pub(super) fn offered(self, state: &Snapshot, channel: ChannelId) -> BTreeSet<&Letter> {
        let reorders = self.model.channels[channel].faults.reorder;
        let reach = if reorders { usize::MAX } else { 1 };
        state.queues[channel].iter().take(reach).collect()
    }

    pub(crate) fn moves(self, state: &Snapshot) -> Moves {
        let moves = self.moves_in(World::of(state));
        if moves.able().next().is_some() {
            return moves;
        }
        self.moves_in(World {
            is_quiescent: true,
            ..World::of(state)
        })
    }

    fn moves_in(self, world: World) -> Moves {
        let mut moves = Moves::default();
        for (machine, &local) in world.state.states.iter_enumerated() {
            for (id, transition) in self.leaving(machine, local) {
                for input in self.inputs(transition, world.state) {
                    if let Err(error) = self.fire(id, input, world, &mut moves) {
                        moves.errors.push((id, error));
                    }
                }
            }
        }
        moves
    }

    /// Each way for the transition to begin, before its pattern and guard have their say.
    fn inputs(self, transition: &Transition, state: &Snapshot) -> Vec<Option<Received>> {
        let Some(receive) = &transition.receive else {
            return vec![None];
        };
        let mut inputs = Vec::new();
        for &channel in &receive.channels {
            for letter in self.offered(state, channel) {
                let taken = |duplicated| Received {
                    channel,
                    letter: letter.clone(),
                    duplicated,
                };
                inputs.push(Some(taken(false)));
                if self.model.channels[channel].faults.duplicate {
                    inputs.push(Some(taken(true)));
                }
            }
        }
        inputs
    }

    fn accepts(
        self,
        transition: &Transition,
        input: Option<&Received>,
        world: World,
    ) -> Result<bool, RangeError> {
        if let (Some(receive), Some(input)) = (&transition.receive, input) {
            if !receive.channels.contains(&input.channel) || !fits(&receive.pattern, &input.letter)
            {
                return Ok(false);
            }
            if receive.pattern == Pattern::Otherwise {
                for (_, other) in self.leaving(transition.machine, transition.from) {
                    let pattern = other.receive.as_ref().map(|receive| &receive.pattern);
                    let is_named = matches!(pattern, Some(Pattern::Message { .. }));
                    if is_named && self.accepts(other, Some(input), world)? {
                        return Ok(false);
                    }
                }
            }
        }
        Expr::all_hold(&transition.guard, &world)
    }

    fn fire(
        self,
        id: TransitionId,
        input: Option<Received>,
        world: World,
        moves: &mut Moves,
    ) -> Result<(), RangeError> {
        let transition = &self.model.transitions[id];
        let received = input.as_ref().map_or(&[][..], |it| &it.letter.values);
        let world = World { received, ..world };
        if !self.accepts(transition, input.as_ref(), world)? {
            return Ok(());
        }

        let mut after = world.state.clone();
        if let Some(input) = input.as_ref().filter(|input| !input.duplicated) {
            let queue = &mut after.queues[input.channel];
            queue.remove(queue.iter().position(|it| *it == input.letter).unwrap());
        }
        if !self.has_room(transition, &after) {
            moves.held.insert(id);
            return Ok(());
        }

        let outcomes = self.outcomes_of_sends(transition, world)?;
        let action = match &transition.action {
            Some(call) => Some(Observed {
                action: call.action,
                values: world.values(&call.values)?,
            }),
            None => None,
        };
        self.assign(transition, received, world.state, &mut after)?;
        after.states[transition.machine] = transition.to;

        for sent in outcomes {
            let mut target = after.clone();
            sent.iter().for_each(|sent| self.deliver(sent, &mut target));
            // The cut is put down to the first send whose message lies past the bound.
            let queued: Vec<_> = sent
                .iter()
                .filter(|it| it.fate != Fate::Lost)
                .map(|it| it.channel)
                .collect();
            let overfull = queued.iter().enumerate().find_map(|(at, &channel)| {
                let later = queued[at + 1..].iter().filter(|&&it| it == channel).count();
                let is_past = target.queues[channel].len() - later > self.bound;
                (is_past && self.is_overfull(&target, channel)).then_some(channel)
            });
            if overfull.is_none() {
                let step = Step {
                    moment: None,
                    transition: id,
                    received: input.clone(),
                    sent,
                    action: action.clone(),
                    changes: changes(world.state, &target),
                };
                moves.steps.push((step, target));
            }
            moves.cuts.extend(overfull.map(|channel| (id, channel)));
        }
        Ok(())
    }

    fn has_room(self, transition: &Transition, state: &Snapshot) -> bool {
        transition.sends.iter().all(|send| {
            let sent = transition
                .sends
                .iter()
                .filter(|it| it.channel == send.channel);
            let needed = state.queues[send.channel].len() + sent.count();
            let capacity = self.model.channels[send.channel].capacity;
            capacity.is_none_or(|capacity| needed <= capacity as usize)
        })
    }

    fn is_overfull(self, state: &Snapshot, channel: ChannelId) -> bool {
        self.model.channels[channel].capacity.is_none() && state.queues[channel].len() > self.bound
    }

    /// Every combination of the fates of the transition's sends.
    fn outcomes_of_sends(
        self,
        transition: &Transition,
        world: World,
    ) -> Result<Vec<Vec<Sent>>, RangeError> {
        let mut outcomes = vec![Vec::new()];
        for send in &transition.sends {
            let (channel, message) = (send.channel, send.message);
            let values = world.values(&send.values)?;
            for (field, &value) in values.iter().enumerate() {
                if !self.model.messages[message].fields[field].contains(value) {
                    return Err(RangeError::Field {
                        message,
                        field,
                        value,
                    });
                }
            }
            let letter = Letter { message, values };
            let faults = self.model.channels[channel].faults;
            let fates = [
                Some(Fate::Queued),
                faults.corrupt.then_some(Fate::Corrupted),
                faults.lose.then_some(Fate::Lost),
            ];
            for earlier in std::mem::take(&mut outcomes) {
                for fate in fates.into_iter().flatten() {
                    let sent = Sent {
                        channel,
                        letter: letter.clone(),
                        fate,
                    };
                    outcomes.push([earlier.clone(), vec![sent]].concat());
                }
            }
        }
        Ok(outcomes)
    }

    /// Each assignment sees the earlier ones, but the machines and channels as they were before.
    fn assign(
        self,
        transition: &Transition,
        received: &[i64],
        before: &Snapshot,
        after: &mut Snapshot,
    ) -> Result<(), RangeError> {
        for assignment in &transition.assignments {
            let seen = Snapshot {
                values: after.values.clone(),
                ..before.clone()
            };
            let world = World {
                received,
                ..World::of(&seen)
            };
            let variable = assignment.variable;
            let index = assignment
                .index
                .as_ref()
                .map_or(Ok(0), |it| it.evaluate(&world))?;
            world.variable(variable, index)?;
            let value = assignment.value.evaluate(&world)?;
            if !self.model.variables[variable].ty.contains(value) {
                return Err(RangeError::Variable { variable, value });
            }
            after.values[variable][index as usize] = value;
        }
        Ok(())
    }

    fn deliver(self, sent: &Sent, state: &mut Snapshot) {
        let queue = &mut state.queues[sent.channel];
        match sent.fate {
            Fate::Queued => queue.push(sent.letter.clone()),
            Fate::Corrupted => queue.push(Letter {
                message: Model::CORRUPT,
                values: Vec::new(),
            }),
            Fate::Lost => {}
        }
        if self.model.channels[sent.channel].faults.reorder {
            queue.sort();
        }
    }
}

fn changes(before: &Snapshot, after: &Snapshot) -> Vec<Change> {
    let mut changes = Vec::new();
    for (variable, elements) in after.values.iter_enumerated() {
        for (index, &value) in elements.iter().enumerate() {
            if value != before.values[variable][index] {
                changes.push(Change {
                    variable,
                    index,
                    value,
                });
            }
        }
    }
    changes
}
