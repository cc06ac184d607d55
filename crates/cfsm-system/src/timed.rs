//! When the steps of a state can be taken, with given values of the clocks.

use std::ops::Bound;

use cfsm_model::{ClockBound, TransitionId};

use crate::defect::Defect;
use crate::fire::Attempt;
use crate::system::System;
use crate::time::{Clocks, Window};

impl System<'_> {
    /// The deadlines of the states that the machines are in.
    pub fn deadlines(&self, state: &[u64]) -> impl Iterator<Item = &ClockBound> {
        let machines = self.model.machines.iter_enumerated();
        machines.flat_map(|(id, machine)| &machine.states[self.control(state, id)].deadline)
    }

    /// The times, from now on, up to which the state can last.
    pub fn stay(&self, state: &[u64], clocks: &Clocks) -> Window {
        let mut is_urgent = false;
        self.attempt_all(state, |tried, attempt| {
            let transition = &self.model.transitions[tried.transition];
            is_urgent |= transition.timing.is_urgent
                && !matches!(attempt, Attempt::Held)
                && clocks.meet(&self.model.enabling(transition));
        });
        let from_now = Window(Bound::Included(clocks.now.clone()), Bound::Unbounded);
        let lasting = clocks
            .narrow(from_now, self.deadlines(state))
            .filter(|_| !is_urgent);
        lasting.unwrap_or(Window(
            Bound::Included(clocks.now.clone()),
            Bound::Included(clocks.now.clone()),
        ))
    }

    /// The times in `stay` at which the clocks let a transition fire, be cut or fail.
    pub fn window(
        &self,
        transition: TransitionId,
        stay: &Window,
        clocks: &Clocks,
    ) -> Option<Window> {
        clocks.narrow(
            stay.clone(),
            &self.model.enabling(&self.model.transitions[transition]),
        )
    }

    /// [`System::defects`] with clocks, but for a timelock, which takes a search.
    /// A cut or a range error counts if it can come after a delay.
    pub(crate) fn timed_defects(
        &self,
        state: &[u64],
        before: &[u64],
        clocks: &Clocks,
    ) -> Vec<Defect> {
        let stay = self.stay(state, clocks);
        let mut defects = self.defects(state, before);
        defects.retain(|defect| match *defect {
            Defect::Deadlock { .. } | Defect::UnspecifiedReception { .. } => false,
            Defect::Overflow { transition, .. } | Defect::Range { transition, .. } => {
                self.window(transition, &stay, clocks).is_some()
            }
            _ => true,
        });
        let is_late =
            |id: TransitionId| !clocks.meet(&self.model.prospect(&self.model.transitions[id]));
        [self.standstills_without(state, &is_late), defects].concat()
    }
}
