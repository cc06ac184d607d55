//! What a transition does. This is the one statement of a step: every engine derives from it.

use cfsm_model::{
    ChannelId, Expr, MachineId, MessageId, Model, PropertyKind, RangeError, Read, Transition,
    TransitionId,
};

use crate::alphabet::Code;
use crate::effects::{fits, higher_priority};
use crate::system::World;
use crate::{Change, Fate, Observed, Received, Sent, Step, System};

/// A transition, with the one channel that it is to receive from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The transition.
    pub transition: TransitionId,
    /// `None` when it receives nothing, or listens on no channel.
    pub input: Option<ChannelId>,
}

/// One outcome of trying a move whose receive and guard allow it.
#[derive(Clone, Copy, Debug)]
pub enum Attempt<'a> {
    /// It is a step.
    Fired(Firing<'a>),
    /// The channel has no slot left.
    Cut(ChannelId),
    /// It has a range error.
    Failed(RangeError),
    /// A channel with a capacity has no room.
    Held,
}

/// A step and where it leads, in borrowed buffers.
#[derive(Clone, Copy, Debug)]
pub struct Firing<'a> {
    /// What fired.
    pub transition: TransitionId,
    /// The state afterwards.
    pub target: &'a [u64],
    pub(crate) taken: Option<Taken>,
    sent: &'a [(Code, Fate)],
    action: &'a [i64],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Taken {
    pub(crate) channel: ChannelId,
    position: u32,
    code: Code,
    pub(crate) is_duplicated: bool,
}

/// Buffers that let a step be tried without allocating.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) received: Vec<i64>,
    buffers: StepBuffers,
}

#[derive(Debug, Default)]
struct StepBuffers {
    /// The state after everything but the sends.
    before_sends: Vec<u64>,
    target: Vec<u64>,
    values: Vec<i64>,
    action: Vec<i64>,
    sent: Vec<(Code, Fate)>,
}

/// Counts through the combinations of fates of a transition's sends, from all queued. Returns false
/// after the last.
pub fn next_fates<'f>(
    model: &Model,
    transition: &Transition,
    fates: impl DoubleEndedIterator<Item = &'f mut Fate> + ExactSizeIterator,
) -> bool {
    transition
        .sends
        .iter()
        .zip(fates)
        .rev()
        .any(|(send, fate)| {
            let faults = model.channels[send.channel].faults;
            *fate = match *fate {
                Fate::Queued if faults.corrupt => Fate::Corrupted,
                Fate::Queued | Fate::Corrupted if faults.lose => Fate::Lost,
                _ => Fate::Queued,
            };
            *fate != Fate::Queued
        })
}

impl<'m> System<'m> {
    /// The moves of some transitions.
    pub(crate) fn moves_of(&self, transitions: &'m [TransitionId]) -> impl Iterator<Item = Move> {
        transitions.iter().flat_map(|&transition| {
            let receive = self.model.transitions[transition].receive.as_ref();
            let inputs = receive.map_or(&[][..], |receive| &receive.channels);
            let inputs = (0..inputs.len().max(1)).map(|at| inputs.get(at).copied());
            inputs.map(move |input| Move { transition, input })
        })
    }

    /// The moves that leave a machine's present control state.
    pub fn moves(&self, state: &[u64], machine: MachineId) -> impl Iterator<Item = Move> {
        self.moves_of(&self.model.machines[machine].states[self.control(state, machine)].outgoing)
    }

    /// All that trying a move may read.
    pub fn reads(&self, tried: Move) -> impl Iterator<Item = Read> {
        self.dependence.reads(tried.transition, tried.input)
    }

    /// Shows `visit` every outcome of one move.
    pub fn attempt(
        &self,
        state: &[u64],
        tried: Move,
        is_quiescent: bool,
        scratch: &mut Scratch,
        visit: &mut impl FnMut(Attempt),
    ) {
        let transition = &self.model.transitions[tried.transition];
        let world = self.world(state).quiescent(is_quiescent);
        let Scratch { received, buffers } = scratch;
        let mut fire = |world: World, taken, is_allowed: Result<bool, RangeError>| {
            let result = is_allowed.and_then(|is_allowed| match is_allowed {
                true => self.fire(world, tried.transition, taken, buffers, visit),
                false => Ok(()),
            });
            result.map_err(|e| visit(Attempt::Failed(e))).is_ok()
        };
        let Some(receive) = &transition.receive else {
            fire(world, None, Expr::all_hold(&transition.guard, &world));
            return;
        };
        let Some(channel) = tried.input else { return };
        for (position, code) in self.layout.queues[channel].offered(state) {
            let message = self.alphabets[channel].decode(code, received);
            if !fits(&receive.pattern, message, received) {
                continue;
            }
            let world = world.receiving(received);
            let is_accepted = self.accepts(world, transition, channel, message);
            let taken = |is_duplicated| Taken {
                channel,
                position,
                code,
                is_duplicated,
            };
            let is_sound = fire(world, Some(taken(false)), is_accepted);
            if is_sound && self.model.channels[channel].faults.duplicate {
                fire(world, Some(taken(true)), is_accepted);
            }
        }
    }

    /// Shows `visit` every outcome of every machine's moves.
    pub fn attempt_all(&self, state: &[u64], visit: impl FnMut(Move, Attempt)) {
        self.attempt_all_in(state, &mut Scratch::default(), visit);
    }

    /// The same, in buffers that the caller keeps.
    pub fn attempt_all_in(
        &self,
        state: &[u64],
        scratch: &mut Scratch,
        mut visit: impl FnMut(Move, Attempt),
    ) {
        let mut pass = |is_quiescent, visit: &mut dyn FnMut(Move, Attempt)| {
            for machine in self.model.machines.indices() {
                for tried in self.moves(state, machine) {
                    let mut visit = |attempt: Attempt| visit(tried, attempt);
                    self.attempt(state, tried, is_quiescent, scratch, &mut visit);
                }
            }
        };
        let mut is_quiescent = self.uses_quiescent();
        if is_quiescent {
            pass(false, &mut |_, attempt| {
                is_quiescent &= matches!(attempt, Attempt::Held);
            });
        }
        pass(is_quiescent, &mut visit);
    }

    fn accepts(
        &self,
        world: World,
        transition: &Transition,
        channel: ChannelId,
        message: MessageId,
    ) -> Result<bool, RangeError> {
        for (_, pattern, other) in higher_priority(self.model, transition, channel) {
            if fits(pattern, message, world.received) && Expr::all_hold(&other.guard, &world)? {
                return Ok(false);
            }
        }
        Expr::all_hold(&transition.guard, &world)
    }

    fn fire(
        &self,
        world: World,
        id: TransitionId,
        taken: Option<Taken>,
        buffers: &mut StepBuffers,
        visit: &mut impl FnMut(Attempt),
    ) -> Result<(), RangeError> {
        let transition = &self.model.transitions[id];
        let removed = taken.filter(|taken| !taken.is_duplicated);
        if !self.has_room(world.state, transition, removed) {
            visit(Attempt::Held);
            return Ok(());
        }
        world.state.clone_into(&mut buffers.before_sends);
        self.observe(world, transition, buffers)?;
        self.assign(world, transition, &mut buffers.before_sends)?;
        self.compose(world, transition, buffers)?;
        // Only now, because assignments read the control states and the queues as they were.
        self.layout.controls[transition.machine]
            .set(&mut buffers.before_sends, transition.to.raw());
        if let Some(taken) = removed {
            self.layout.queues[taken.channel].remove(&mut buffers.before_sends, taken.position);
        }
        loop {
            visit(match self.send(transition, buffers) {
                Some(full) => Attempt::Cut(full),
                None => Attempt::Fired(Firing {
                    transition: id,
                    target: &buffers.target,
                    taken,
                    sent: &buffers.sent,
                    action: &buffers.action,
                }),
            });
            if !next_fates(
                self.model,
                transition,
                buffers.sent.iter_mut().map(|(_, fate)| fate),
            ) {
                return Ok(());
            }
        }
    }

    fn has_room(&self, state: &[u64], transition: &Transition, removed: Option<Taken>) -> bool {
        let channels = || transition.sends.iter().map(|send| send.channel);
        channels().all(|channel| {
            let capacity = self.model.channels[channel].capacity;
            capacity.is_none_or(|capacity| {
                let freed = removed.is_some_and(|taken| taken.channel == channel);
                let kept = self.length(state, channel) - u32::from(freed);
                channels().filter(|&other| other == channel).count() <= (capacity - kept) as usize
            })
        })
    }

    /// Takes the action's values, and moves the monitors on.
    fn observe(
        &self,
        world: World,
        transition: &Transition,
        buffers: &mut StepBuffers,
    ) -> Result<(), RangeError> {
        buffers.action.clear();
        let Some(call) = &transition.action else {
            return Ok(());
        };
        for value in &call.values {
            buffers.action.push(value.evaluate(&world)?);
        }
        for &property in self.properties() {
            if let PropertyKind::Order(monitor) = &self.model.properties[property].kind {
                let before = self.monitor(world.state, property);
                let after = monitor.next(before, call.action, &buffers.action);
                self.layout.monitors[property].set(&mut buffers.before_sends, after.raw());
            }
        }
        Ok(())
    }

    fn assign(
        &self,
        world: World,
        transition: &Transition,
        state: &mut [u64],
    ) -> Result<(), RangeError> {
        for assignment in &transition.assignments {
            let (variable, world) = (assignment.variable, world.in_state(state));
            let index = assignment.index.as_ref();
            let index = index.map_or(Ok(0), |index| index.evaluate(&world))?;
            let element = self.element(variable, index)?;
            let value = assignment.value.evaluate(&world)?;
            let ty = self.model.variables[variable].ty;
            if !ty.contains(value) {
                return Err(RangeError::Variable { variable, value });
            }
            element.set(state, value.abs_diff(ty.low) as u32);
        }
        Ok(())
    }

    /// Takes the values of the sends.
    fn compose(
        &self,
        world: World,
        transition: &Transition,
        buffers: &mut StepBuffers,
    ) -> Result<(), RangeError> {
        buffers.sent.clear();
        for send in &transition.sends {
            let message = send.message;
            buffers.values.clear();
            for (field, value) in send.values.iter().enumerate() {
                let value = value.evaluate(&world)?;
                if !self.model.messages[message].fields[field].contains(value) {
                    return Err(RangeError::Field {
                        message,
                        field,
                        value,
                    });
                }
                buffers.values.push(value);
            }
            let code = self.alphabets[send.channel].encode(message, &buffers.values);
            buffers.sent.push((code, Fate::Queued));
        }
        Ok(())
    }

    /// Makes the target for the present fates, or returns the first channel with no slot left.
    fn send(&self, transition: &Transition, buffers: &mut StepBuffers) -> Option<ChannelId> {
        buffers.target.clone_from(&buffers.before_sends);
        for (send, &(code, fate)) in transition.sends.iter().zip(&buffers.sent) {
            let code = match fate {
                Fate::Queued => code,
                Fate::Corrupted => self.alphabets[send.channel].encode(Model::CORRUPT, &[]),
                Fate::Lost => continue,
            };
            if !self.layout.queues[send.channel].push(&mut buffers.target, code) {
                return Some(send.channel);
            }
        }
        None
    }

    /// The state that a step leads to, if it can be taken from `state` with the same messages.
    pub fn after(&self, state: &[u64], step: &Step) -> Option<Vec<u64>> {
        let mut found = None;
        let mut visit = |attempt: Attempt| {
            if let Attempt::Fired(firing) = attempt
                && firing.transition == step.transition
                && let Step { received, sent, .. } = self.describe(state, &firing)
                && (&received, &sent) == (&step.received, &step.sent)
            {
                found = Some(firing.target.to_vec());
            }
        };
        if self.uses_quiescent() {
            self.attempt_all(state, |_, attempt| visit(attempt));
        } else {
            let transition = &self.model.transitions[step.transition];
            let input = step.received.as_ref().map(|received| received.channel);
            let tried = Move {
                transition: step.transition,
                input,
            };
            if self.control(state, transition.machine) == transition.from {
                self.attempt(state, tried, false, &mut Scratch::default(), &mut visit);
            }
        }
        found
    }

    /// The first step from one state to another that `accept` agrees to.
    pub fn step_between(
        &self,
        [state, target]: [&[u64]; 2],
        accept: impl Fn(&Step) -> bool,
    ) -> Option<Step> {
        let mut found = None;
        self.attempt_all(state, |_, attempt| match attempt {
            Attempt::Fired(firing) if found.is_none() && firing.target == target => {
                found = Some(self.describe(state, &firing)).filter(&accept);
            }
            _ => {}
        });
        found
    }

    /// A firing from `state`, in the model's own terms.
    pub fn describe(&self, state: &[u64], firing: &Firing) -> Step {
        let transition = &self.model.transitions[firing.transition];
        let mut changes = Vec::new();
        for variable in self.dependence.effects[firing.transition].variables() {
            let after = self.values(firing.target, variable);
            let pairs = self.values(state, variable).zip(after).enumerate();
            let changed = pairs.filter(|(_, (before, after))| before != after);
            changes.extend(changed.map(|(index, (_, value))| Change {
                variable,
                index,
                value,
            }));
        }
        Step {
            transition: firing.transition,
            received: firing.taken.map(|taken| Received {
                channel: taken.channel,
                letter: self.alphabets[taken.channel].letter(taken.code),
                duplicated: taken.is_duplicated,
            }),
            sent: (transition.sends.iter().zip(firing.sent))
                .map(|(send, &(code, fate))| Sent {
                    channel: send.channel,
                    letter: self.alphabets[send.channel].letter(code),
                    fate,
                })
                .collect(),
            action: transition.action.as_ref().map(|call| Observed {
                action: call.action,
                values: firing.action.to_vec(),
            }),
            changes,
            moment: None,
        }
    }
}
