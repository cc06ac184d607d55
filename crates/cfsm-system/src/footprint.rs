//! The bits that each question about a state depends on, so that a search can remember answers.

use cfsm_graph::{Budget, Stop};
use cfsm_model::{ChannelId, Expr, MachineId, PropertyId, PropertyKind, StateId, VariableId};
use index_vec::{IndexVec, index_vec};

use crate::access::{Place, expressions, monitors_of};
use crate::outlook::{own_parts, transitions_of};
use crate::{Field, Firing, Move, System};

/// One question that has to be asked of every state in which its machine is in some control state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// What does [`System::attempt`] give, and whom does the move wait for?
    Move(Move),
    /// Does the channel offer an unreadable message?
    Unreadable(ChannelId),
    /// Is the channel empty, so that its receiver may rest?
    Drained(ChannelId),
    /// What does the state show about the property?
    Property(PropertyId),
}

/// The questions about one machine.
#[derive(Debug)]
pub struct Agenda {
    /// Where its control state is, within one word.
    pub control: Field,
    /// The questions for each control state.
    pub questions: IndexVec<StateId, Vec<Question>>,
}

/// The queue that a step moves forward by one slot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    /// All its slots.
    pub slots: Field,
    /// The width of one.
    pub distance: usize,
}

/// Finds the bits that questions depend on.
///
/// Two states that agree on a question's *view*, and on its machine's control state, get the same
/// answer. For a move, each step then flips the same bits in both, once its [`Shift`] is done.
#[derive(Debug)]
pub struct Footprints<'s> {
    system: &'s System<'s>,
    /// For each channel, what its receivers read when they judge a message unreadable.
    judges: IndexVec<ChannelId, Vec<Field>>,
}

impl<'s> Footprints<'s> {
    /// The footprints in one system.
    pub fn new(system: &'s System<'s>) -> Self {
        let model = system.model;
        let mut footprints = Self {
            system,
            judges: IndexVec::new(),
        };
        let mut judges: IndexVec<ChannelId, Vec<Field>> =
            index_vec![Vec::new(); model.channels.len()];
        for transition in &model.transitions {
            for &channel in transition.receive.iter().flat_map(|each| &each.channels) {
                for part in own_parts(model, transition) {
                    footprints.read(part, &mut judges[channel]);
                }
            }
        }
        for (fields, channel) in judges.iter_mut().zip(&model.channels) {
            fields.extend((channel.receivers.iter()).map(|&to| system.layout.controls[to]));
            fields.sort_unstable();
            fields.dedup();
        }
        footprints.judges = judges;
        footprints
    }

    /// The questions about each machine. Those about properties belong to none.
    pub fn agendas(&self, budget: &Budget) -> Result<IndexVec<MachineId, Agenda>, Stop> {
        let (system, model) = (self.system, self.system.model);
        let mut agendas: IndexVec<MachineId, Agenda> = IndexVec::new();
        for (machine, &control) in model.machines.iter().zip(&system.layout.controls) {
            let states = machine.states.iter();
            let questions =
                states.map(|state| system.moves_of(&state.outgoing).map(Question::Move));
            let questions = questions.map(Iterator::collect).collect();
            agendas.push(Agenda { control, questions });
            budget.poll()?;
        }
        for (id, channel) in model.channels.iter_enumerated() {
            budget.poll()?;
            if let Some(&judge) = channel.receivers.first().or(channel.senders.first()) {
                for (state, questions) in agendas[judge].questions.iter_mut_enumerated() {
                    if !system.outlooks.reads_all(model, id, state) {
                        questions.push(Question::Unreadable(id));
                    }
                }
            }
            for &receiver in &channel.receivers {
                let states = model.machines[receiver].states.iter();
                for (state, questions) in states.zip(&mut agendas[receiver].questions) {
                    questions.extend(state.is_final.then_some(Question::Drained(id)));
                }
            }
        }
        Ok(agendas)
    }

    /// Adds a question's view to `view`, and the other bits that it may change to `reach`.
    pub fn add(&self, question: Question, view: &mut Vec<Field>, reach: &mut Vec<Field>) {
        let (model, layout) = (self.system.model, &self.system.layout);
        let front = |id: ChannelId| [layout.queues[id].length, layout.queues[id].front()];
        match question {
            Question::Drained(channel) => view.push(layout.queues[channel].length),
            Question::Unreadable(channel) => {
                view.extend(front(channel));
                view.extend(&self.judges[channel]);
            }
            Question::Property(property) => match &model.properties[property].kind {
                PropertyKind::Order(_) => view.push(layout.monitors[property]),
                kind => kind.watched().for_each(|expr| self.read(expr, view)),
            },
            Question::Move(Move { transition, input }) => {
                let transition = &model.transitions[transition];
                expressions(model, transition, input).for_each(|expr| self.read(expr, view));
                for assignment in &transition.assignments {
                    view.push(self.variable(assignment.variable, assignment.index.as_ref()));
                }
                let monitors = monitors_of(model, &self.system.properties, transition);
                view.extend(monitors.map(|property| layout.monitors[property]));
                if let Some(channel) = input {
                    view.extend(front(channel));
                    reach.push(layout.queues[channel].slots());
                }
                for queue in (transition.sends.iter()).map(|send| &layout.queues[send.channel]) {
                    view.push(queue.length);
                    if queue.is_sorted {
                        &mut *view
                    } else {
                        &mut *reach
                    }
                    .push(queue.slots());
                }
            }
        }
    }

    /// For each machine, the bits that settle its part in [`System::standstills`] once it is frozen.
    pub fn when_frozen(&self) -> IndexVec<MachineId, Vec<Field>> {
        let (model, layout) = (self.system.model, &self.system.layout);
        let mut views: IndexVec<MachineId, _> = layout.controls.iter().map(|&c| vec![c]).collect();
        for (machine, view) in views.iter_mut_enumerated() {
            for transition in &model.transitions[transitions_of(model, machine)] {
                (transition.guard.iter()).for_each(|part| self.read(part, view));
            }
        }
        for (channel, queue) in model.channels.iter().zip(&layout.queues) {
            for &receiver in &channel.receivers {
                views[receiver].extend([queue.length, queue.front()]);
            }
            for &sender in (channel.senders.iter()).filter(|_| channel.capacity.is_some()) {
                views[sender].push(queue.length);
            }
        }
        views
    }

    fn variable(&self, variable: VariableId, index: Option<&Expr>) -> Field {
        match index {
            Some(&Expr::Constant(index)) => {
                self.system.element(variable, index).unwrap_or_default()
            }
            _ => (self.system.layout).whole_variable(self.system.model, variable),
        }
    }

    fn read(&self, expr: &Expr, view: &mut Vec<Field>) {
        let layout = &self.system.layout;
        expr.walk(&mut |part| match *part {
            Expr::Variable(variable) => view.push(self.variable(variable, None)),
            Expr::Element(variable, ref index) => view.push(self.variable(variable, Some(index))),
            Expr::At(machine, _) => view.push(layout.controls[machine]),
            Expr::Length(channel) => view.push(layout.queues[channel].length),
            Expr::Matches(channel, _) => {
                let queue = &layout.queues[channel];
                view.extend([queue.length, queue.slots()]);
            }
            _ => {}
        });
    }
}

impl System<'_> {
    /// Whether some guard reads `quiescent`.
    pub fn uses_quiescent(&self) -> bool {
        !self.accesses.readers(Place::Quiescent).is_empty()
    }

    /// The queue that a firing moves forward. It has no slots if there is none.
    pub fn shift(&self, firing: &Firing) -> Shift {
        let removed = firing.taken.filter(|taken| !taken.is_duplicated);
        let queue = removed.map(|taken| &self.layout.queues[taken.channel]);
        let queue = queue.filter(|queue| !queue.is_sorted);
        queue.map_or_else(Shift::default, |queue| Shift {
            slots: queue.slots(),
            distance: queue.head.width,
        })
    }
}
