//! Cuts a run down to the steps that matter to how it ends.
//!
//! A reduced search takes steps of its own choosing on the way to a defect. Here each machine in
//! turn stops as early as it can, and loops are cut out. Every candidate is run by the interpreter.

use ahash::AHashMap;
use cfsm_graph::Budget;
use cfsm_model::MachineId;
use cfsm_system::{Step, System};
use index_vec::{IndexVec, index_vec};

/// The steps that may be spent on trying candidates.
const MOST_TRIED: usize = 1_000_000;

struct Shortener<'a, F> {
    system: &'a System<'a>,
    steps: Vec<Step>,
    is_goal: F,
    tried: usize,
    budget: &'a Budget<'a>,
}

impl<F: Fn(&[u64]) -> bool> Shortener<'_, F> {
    fn mover(&self, step: &Step) -> MachineId {
        self.system.model().transitions[step.transition].machine
    }

    /// Takes the steps, but no more than `most` of one machine's. A machine whose step has become
    /// impossible stops. Returns the positions of those taken, and the states.
    fn replay(&mut self, limited: MachineId, most: usize) -> (Vec<usize>, Vec<Vec<u64>>) {
        let mut left: IndexVec<MachineId, _> =
            index_vec![usize::MAX; self.system.model().machines.len()];
        left[limited] = most;
        let (mut taken, mut states) = (Vec::new(), vec![self.system.initial()]);
        for (position, step) in self.steps.iter().enumerate() {
            let left = &mut left[self.mover(step)];
            match (*left > 0)
                .then(|| self.system.after(&states[taken.len()], step))
                .flatten()
            {
                Some(state) => {
                    *left -= 1;
                    taken.push(position);
                    states.push(state);
                }
                None => *left = 0,
            }
        }
        self.tried += self.steps.len();
        (taken, states)
    }

    /// Keeps some steps, up to the first goal that bisection finds, without their loops.
    fn adopt(&mut self, taken: &[usize], states: &[Vec<u64>]) {
        let (mut low, mut end) = (0, taken.len());
        while low < end {
            let middle = low.midpoint(end);
            (low, end) = if self.budget.poll().is_ok() && (self.is_goal)(&states[middle]) {
                (low, middle)
            } else {
                (middle + 1, end)
            };
        }
        let last_visits: AHashMap<_, _> = states[..=end].iter().zip(0..).collect();
        let mut kept = Vec::new();
        let mut at: usize = last_visits[&states[0]];
        while at < end {
            kept.push(self.steps[taken[at]].clone());
            at = last_visits[&states[at + 1]];
        }
        self.steps = kept;
    }

    fn stop_early(&mut self, machine: MachineId) {
        let count = self
            .steps
            .iter()
            .filter(|step| self.mover(step) == machine)
            .count();
        let (mut low, mut high, mut best) = (0, count, None);
        while low < high && self.tried < MOST_TRIED && self.budget.poll().is_ok() {
            // Most machines matter either not at all or to their last step, so the ends come first.
            let most = match best {
                None if low == 0 => 0,
                None => high - 1,
                Some(_) => low.midpoint(high),
            };
            let (taken, states) = self.replay(machine, most);
            match (self.is_goal)(&states[taken.len()]) {
                true => (high, best) = (most, Some((taken, states))),
                false => low = most + 1,
            }
        }
        if let Some((taken, states)) = best {
            self.adopt(&taken, &states);
        }
    }
}

/// Steps that are no more than `steps`, and like them end in a goal.
pub(super) fn shorten(
    system: &System,
    steps: Vec<Step>,
    is_goal: impl Fn(&[u64]) -> bool,
    budget: &Budget,
) -> Vec<Step> {
    let mut shortener = Shortener {
        system,
        steps,
        is_goal,
        tried: 0,
        budget,
    };
    let anyone = MachineId::new(0);
    let (taken, states) = shortener.replay(anyone, usize::MAX);
    shortener.adopt(&taken, &states);
    loop {
        let length = shortener.steps.len();
        system
            .model()
            .machines
            .indices()
            .for_each(|machine| shortener.stop_early(machine));
        if shortener.steps.len() == length {
            return shortener.steps;
        }
    }
}
