//! Machines that will never move again, and the defects that this makes.

use cfsm_model::{ChannelId, MachineId, Transition, TransitionId};
use index_vec::{IndexVec, index_vec};
use petgraph::unionfind::UnionFind;

use crate::effects::{Place, higher_priority};
use crate::future::{is_own, own_parts};
use crate::unreadable::is_shut;
use crate::{Attempt, Defect, Move, Refusal, Scratch, Stuck, System};

/// Why one machine cannot move.
#[derive(Clone, Default)]
struct Blockage {
    held: Vec<TransitionId>,
    waits_for: Vec<MachineId>,
    /// The channels that it listens on and that are not empty.
    heard: Vec<ChannelId>,
}

type Machines = IndexVec<MachineId, bool>;

/// Shrinks a set to its largest part whose members wait only for each other.
fn close(members: &mut Machines, blockages: &IndexVec<MachineId, Blockage>) {
    let mut waiters: IndexVec<MachineId, Vec<MachineId>> = index_vec![Vec::new(); members.len()];
    for (waiter, blockage) in blockages.iter_enumerated() {
        (blockage.waits_for.iter()).for_each(|&other| waiters[other].push(waiter));
    }
    let mut outside: Vec<MachineId> = members.indices().filter(|&id| !members[id]).collect();
    while let Some(machine) = outside.pop() {
        let freed = waiters[machine].iter().copied();
        outside.extend(freed.filter(|&waiter| std::mem::take(&mut members[waiter])));
    }
}

impl System<'_> {
    /// Whether only the machine itself could ever make the guard true.
    fn is_shut(&self, state: &[u64], transition: &Transition) -> bool {
        let parts = own_parts(self.model, transition);
        is_shut(
            parts.filter(|part| !part.reads_message()),
            self.world(state),
        )
    }

    /// Shows `visit` the machines that can change a guard, which its own variables cannot.
    fn each_guard_writer(&self, id: TransitionId, visit: &mut impl FnMut(MachineId)) {
        let owner = self.model.transitions[id].machine;
        let foreign = self.dependence.effects[id]
            .guard
            .iter()
            .filter(|&&read| !is_own(self.model, owner, read));
        foreign
            .filter_map(|&read| Place::of(read))
            .for_each(|place| self.dependence.each_writer(place, &mut *visit));
    }

    /// Shows `visit` the machines that could let a move fire, which cannot now.
    pub fn each_awaited(
        &self,
        state: &[u64],
        tried: Move,
        is_held: bool,
        mut visit: impl FnMut(MachineId),
    ) {
        if self.is_shut(state, &self.model.transitions[tried.transition]) {
            return;
        }
        let model = self.model;
        self.each_guard_writer(tried.transition, &mut visit);
        if let Some(input) = tried.input {
            let (channel, is_empty) = (&model.channels[input], self.length(state, input) == 0);
            if is_empty || channel.faults.reorder {
                channel.senders.iter().copied().for_each(&mut visit);
            }
            if !is_empty {
                channel.receivers.iter().copied().for_each(&mut visit);
            }
        }
        for channel in self.dependence.effects[tried.transition]
            .outputs
            .iter()
            .map(|&id| &model.channels[id])
        {
            if is_held && channel.capacity.is_some() {
                channel.receivers.iter().copied().for_each(&mut visit);
            }
        }
    }

    /// Which machines are blocked, and why.
    fn blockages(
        &self,
        state: &[u64],
        is_late: &dyn Fn(TransitionId) -> bool,
    ) -> (Machines, IndexVec<MachineId, Blockage>) {
        let count = self.model.machines.len();
        let mut is_blocked = index_vec![true; count];
        let mut blockages = index_vec![Blockage::default(); count];
        self.attempt_all(state, |tried, attempt| {
            let machine = self.model.transitions[tried.transition].machine;
            match attempt {
                _ if is_late(tried.transition) => {}
                Attempt::Held => blockages[machine].held.push(tried.transition),
                Attempt::Fired(_) | Attempt::Cut(_) | Attempt::Failed(_) => {
                    is_blocked[machine] = false
                }
            }
        });
        for (machine, blockage) in blockages.iter_mut_enumerated() {
            blockage.held.dedup();
            for tried in self
                .moves(state, machine)
                .filter(|it| is_blocked[machine] && !is_late(it.transition))
            {
                let is_held = blockage.held.binary_search(&tried.transition).is_ok();
                self.each_awaited(state, tried, is_held, |id| blockage.waits_for.push(id));
                if !self.is_shut(state, &self.model.transitions[tried.transition]) {
                    let input = tried.input.filter(|&id| self.length(state, id) > 0);
                    blockage.heard.extend(input);
                    // A `+*` gives way even to a receive that it is too late for, until its guard changes.
                    let transition = &self.model.transitions[tried.transition];
                    for (id, _, other) in input
                        .into_iter()
                        .flat_map(|id| higher_priority(self.model, transition, id))
                    {
                        if !self.is_shut(state, other) {
                            self.each_guard_writer(id, &mut |id| blockage.waits_for.push(id));
                        }
                    }
                }
            }
            blockage.waits_for.sort_unstable();
            blockage.waits_for.dedup();
        }
        (is_blocked, blockages)
    }

    /// Each blocked machine, with each machine that it waits for.
    pub(crate) fn waits(
        &self,
        state: &[u64],
    ) -> impl Iterator<Item = (MachineId, MachineId)> + use<> {
        let blockages = self.blockages(state, &|_| false).1.into_iter_enumerated();
        blockages.flat_map(|(waiter, blockage)| {
            blockage
                .waits_for
                .into_iter()
                .map(move |awaited| (waiter, awaited))
        })
    }

    /// The unspecified receptions and the deadlocks of a state. Machines that are stuck for
    /// unrelated reasons make separate deadlocks.
    pub fn standstills(&self, state: &[u64]) -> Vec<Defect> {
        self.standstills_without(state, &|_| false)
    }

    /// The same, where it is too late for some transitions ever to fire.
    pub fn standstills_without(
        &self,
        state: &[u64],
        is_late: &dyn Fn(TransitionId) -> bool,
    ) -> Vec<Defect> {
        let (mut is_frozen, blockages) = self.blockages(state, is_late);
        close(&mut is_frozen, &blockages);

        let mut defects = Vec::new();
        let mut is_refused: IndexVec<ChannelId, bool> = IndexVec::new();
        let scratch = &mut Scratch::default();
        for (channel, ends) in self.model.channels.iter_enumerated() {
            let refuses = |&to: &MachineId| is_frozen[to] && blockages[to].held.is_empty();
            let head = self.layout.queues[channel].codes(state).next();
            let refused = head.filter(|_| ends.receivers.iter().all(refuses));
            is_refused.push(refused.is_some());
            let unreadable = self.unreadable(state, channel, scratch);
            let letter = unreadable.or(refused.map(|code| self.alphabets[channel].letter(code)));
            defects.extend(letter.map(|letter| Defect::UnspecifiedReception {
                channel,
                letter,
                refusal: refused.map_or(Refusal::Unreadable, |_| Refusal::Frozen),
            }));
        }

        let mut is_deadlocked = is_frozen;
        for (machine, blockage) in blockages.iter_enumerated() {
            is_deadlocked[machine] &= !blockage.heard.iter().any(|&channel| is_refused[channel]);
        }
        close(&mut is_deadlocked, &blockages);
        defects.extend(self.deadlocks(state, &is_deadlocked, blockages));
        defects
    }

    fn deadlocks(
        &self,
        state: &[u64],
        is_deadlocked: &Machines,
        blockages: IndexVec<MachineId, Blockage>,
    ) -> Vec<Defect> {
        let mut groups = UnionFind::<usize>::new(blockages.len());
        let mut is_involved: Machines = index_vec![false; blockages.len()];
        for (machine, blockage) in blockages.iter_enumerated() {
            let is_done = blockage.held.is_empty() && self.is_final(state, machine);
            if is_deadlocked[machine] && !is_done {
                for &other in blockage.waits_for.iter().chain([&machine]) {
                    is_involved[other] = true;
                    groups.union(machine.index(), other.index());
                }
            }
        }
        let mut members: Vec<Vec<Stuck>> = vec![Vec::new(); blockages.len()];
        for (machine, blockage) in blockages.into_iter_enumerated() {
            if is_involved[machine] {
                members[groups.find_mut(machine.index())].push(Stuck {
                    machine,
                    held: blockage.held,
                    waits_for: blockage.waits_for,
                });
            }
        }
        members.retain(|stuck| !stuck.is_empty());
        members.sort_by_key(|stuck| stuck[0].machine);
        let deadlocks = members.into_iter().map(|stuck| Defect::Deadlock { stuck });
        deadlocks.collect()
    }
}
