//! What each transition and each control state means for the clocks, worked out once.

use cfsm_model::{ClockBound, ClockId, MachineId, Model, StateId, TransitionId};
use cfsm_system::System;
use index_vec::{IndexVec, index_vec};

pub(super) struct ClockTables {
    /// As [`Model::enabling`] and [`Model::prospect`] give them.
    pub(super) enabling: IndexVec<TransitionId, Vec<ClockBound>>,
    pub(super) prospects: IndexVec<TransitionId, Vec<ClockBound>>,
    /// The clocks of its machine that nothing reads after it before they are reset.
    pub(super) idle: IndexVec<TransitionId, Vec<ClockId>>,
    /// For each clock and each state of its machine, as in `Ceilings`.
    ceilings: IndexVec<ClockId, IndexVec<StateId, [i64; 2]>>,
    owners: IndexVec<ClockId, MachineId>,
}

impl ClockTables {
    pub(super) fn new(model: &Model) -> Self {
        let ceilings: IndexVec<ClockId, _> = model
            .clocks
            .indices()
            .map(|clock| ceilings(model, clock))
            .collect();
        let idle = model.transitions.iter().map(|transition| {
            let own = model
                .clocks
                .indices()
                .filter(|&clock| model.clocks[clock].owner == transition.machine);
            own.filter(|&clock| ceilings[clock][transition.to] == [-1; 2])
                .collect()
        });
        Self {
            enabling: model
                .transitions
                .iter()
                .map(|it| model.enabling(it))
                .collect(),
            prospects: model
                .transitions
                .iter()
                .map(|it| model.prospect(it))
                .collect(),
            idle: idle.collect(),
            ceilings,
            owners: model.clocks.iter().map(|clock| clock.owner).collect(),
        }
    }

    /// With `are_level`, both sides get the larger one. A zone then gains only values that can do
    /// just what one of its own can, and not merely less.
    pub(super) fn ceilings(
        &self,
        system: &System,
        state: &[u64],
        are_level: bool,
    ) -> IndexVec<ClockId, [i64; 2]> {
        let sides = self
            .ceilings
            .iter()
            .zip(&self.owners)
            .map(|(by_state, &owner)| by_state[system.control(state, owner)]);
        sides
            .map(|[lower, upper]| {
                if are_level {
                    [lower.max(upper); 2]
                } else {
                    [lower, upper]
                }
            })
            .collect()
    }
}

fn ceilings(model: &Model, clock: ClockId) -> IndexVec<StateId, [i64; 2]> {
    let states = &model.machines[model.clocks[clock].owner].states;
    let mut ceilings = index_vec![[-1; 2]; states.len()];
    let mut entries: IndexVec<StateId, Vec<StateId>> = index_vec![Vec::new(); states.len()];
    for (id, state) in states.iter_enumerated() {
        let mut bounds = state.deadline.clone();
        for transition in state.outgoing.iter().map(|&it| &model.transitions[it]) {
            bounds.extend(&transition.timing.guard);
            // Time passes only where an urgent transition is not enabled.
            bounds.extend(
                model
                    .enabling(transition)
                    .iter()
                    .filter(|_| transition.timing.is_urgent)
                    .map(|it| it.negated()),
            );
            if !transition.timing.resets.contains(&clock) {
                entries[transition.to].push(id);
            }
        }
        for bound in bounds {
            let sides = [
                (bound.minus, -bound.limit.constant),
                (bound.plus, bound.limit.constant),
            ];
            for (ceiling, (_, constant)) in ceilings[id]
                .iter_mut()
                .zip(sides)
                .filter(|(_, side)| side.0 == Some(clock))
            {
                *ceiling = constant.max(0).max(*ceiling);
            }
        }
    }
    let mut waiting: Vec<StateId> = states.indices().collect();
    while let Some(state) = waiting.pop() {
        for &source in &entries[state] {
            let raised = [0, 1].map(|side| ceilings[source][side].max(ceilings[state][side]));
            waiting.extend(
                (std::mem::replace(&mut ceilings[source], raised) != raised).then_some(source),
            );
        }
    }
    ceilings
}
