//! Finds the frozen machines of each state with a few operations on bit masks.

use std::sync::Arc;

use ahash::AHashSet;
use cfsm_graph::{Budget, Stop};
use cfsm_model::MachineId;
use cfsm_system::{Observations, Rank};

use super::memo::MemoEntry;
use super::partition::Partition;
use crate::words::ANY;

/// The most frozen situations to remember.
const MOST_KNOWN: usize = 1 << 14;

/// A set of machines. Bit 0 is a sentinel that is never frozen. A machine that can move waits for
/// the sentinel, so one rule covers it: whoever waits for an unfrozen member is unfrozen.
pub(super) struct MachineSet<'a>(pub(super) &'a mut [u64]);

/// The word and the mask of a machine in a set.
fn place(machine: MachineId) -> (usize, u64) {
    let bit = machine.index() + 1;
    (bit / 64, 1 << (bit % 64))
}

impl MachineSet<'_> {
    pub(super) fn words_for(machines: usize) -> usize {
        machines / 64 + 1
    }

    pub(super) fn insert(&mut self, machine: MachineId) {
        let (word, mask) = place(machine);
        self.0[word] |= mask;
    }

    pub(super) fn insert_sentinel(&mut self) {
        self.0[0] |= 1;
    }
}

/// Whom each group waits for in the present state.
#[derive(Debug)]
pub(super) struct Waits<'p, const W: usize> {
    partition: Arc<Partition<'p>>,
    groups: Vec<Waiter>,
    /// For a wide state, each group's set.
    wide_sets: Vec<u64>,
    /// For a wide state, the groups in the order in which to try them.
    order: Vec<usize>,
    /// The sentinel and all machines.
    everyone: Vec<u64>,
    unfrozen: Vec<u64>,
    /// Sets of unfrozen machines, each with the bits that matter to the others.
    known: AHashSet<Box<[u64]>>,
    situation: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waiter {
    pub(super) answer: MemoEntry,
    /// The first word of its set.
    pub(super) awaited: u64,
    word: usize,
    mask: u64,
}

impl<'p, const W: usize> Waits<'p, W> {
    pub(super) fn new(partition: &Arc<Partition<'p>>) -> Self {
        let machines = &partition.system.model().machines;
        let words = MachineSet::words_for(machines.len());
        let mut everyone = vec![0; words];
        MachineSet(&mut everyone).insert_sentinel();
        (machines.indices()).for_each(|machine| MachineSet(&mut everyone).insert(machine));
        let places = partition.groups.iter().map(|group| place(group.machine));
        let waiter = |(word, mask)| Waiter {
            word,
            mask,
            ..Waiter::default()
        };
        Self {
            partition: Arc::clone(partition),
            groups: places.map(waiter).collect(),
            wide_sets: vec![
                0;
                if W == ANY {
                    words * partition.groups.len()
                } else {
                    0
                }
            ],
            order: (0..partition.groups.len()).collect(),
            unfrozen: vec![0; words],
            everyone,
            known: AHashSet::new(),
            situation: Vec::new(),
        }
    }

    /// A place for each group's answer, and for its whole set if the state is wide.
    #[inline(always)]
    pub(super) fn slots(&mut self) -> (&mut [Waiter], &mut [u64]) {
        (&mut self.groups, &mut self.wide_sets)
    }

    /// Each group's answer about the present state.
    #[inline(always)]
    pub(super) fn answers(&self) -> impl Iterator<Item = MemoEntry> {
        self.groups.iter().map(|group| group.answer)
    }

    /// Notes the defects that frozen machines make in the state.
    #[inline(always)]
    pub(super) fn examine(
        &mut self,
        state: &[u64],
        rank: Rank,
        observations: &mut Observations,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let has_frozen = if W == ANY {
            self.settle_wide()
        } else {
            self.settle()
        };
        if has_frozen && self.has_defect() {
            self.report(state, rank, observations, budget)?;
        }
        Ok(())
    }

    /// Finds the unfrozen machines, as a least fixed point, and returns whether any is frozen.
    #[inline(always)]
    fn settle(&mut self) -> bool {
        let thaw = |unfrozen: u64, group: &Waiter| {
            std::hint::select_unpredictable(
                group.awaited & unfrozen != 0,
                unfrozen | group.mask,
                unfrozen,
            )
        };
        let (mut unfrozen, everyone) = (1, self.everyone[0]);
        loop {
            unfrozen = self.groups.iter().fold(unfrozen, thaw);
            if unfrozen == everyone {
                return false;
            }
            let before = unfrozen;
            unfrozen = self.groups.iter().rfold(unfrozen, thaw);
            if unfrozen == everyone || unfrozen == before {
                self.unfrozen[0] = unfrozen;
                return unfrozen != everyone;
            }
        }
    }

    /// Groups are tried in the order in which they were found unfrozen last time, so that one pass is
    /// usually enough, however long the chains of waiting machines.
    fn settle_wide(&mut self) -> bool {
        let (unfrozen, mut settled) = (&mut self.unfrozen[..], 0);
        unfrozen.fill(0);
        MachineSet(unfrozen).insert_sentinel();
        loop {
            let before = settled;
            for position in before..self.order.len() {
                let number = self.order[position];
                let (group, awaited) = (
                    &self.groups[number],
                    &self.wide_sets[number * unfrozen.len()..],
                );
                if unfrozen[group.word] & group.mask != 0
                    || (0..unfrozen.len()).any(|word| awaited[word] & unfrozen[word] != 0)
                {
                    unfrozen[group.word] |= group.mask;
                    self.order.swap(settled, position);
                    settled += 1;
                }
            }
            if settled == before || settled == self.order.len() {
                return self.unfrozen != self.everyone;
            }
        }
    }

    #[inline(always)]
    fn has_defect(&self) -> bool {
        let frozen_answer = |group: &Waiter| {
            let is_frozen = self.unfrozen[if W == ANY { group.word } else { 0 }] & group.mask == 0;
            std::hint::select_unpredictable(is_frozen, group.answer.0, 0)
        };
        let flags = self
            .groups
            .iter()
            .fold(0, |sum, group| sum | frozen_answer(group));
        MemoEntry(flags).has(MemoEntry::DEFECT_IF_FROZEN)
    }

    /// Asks the system what is wrong, unless these machines were frozen just so before.
    #[cold]
    fn report(
        &mut self,
        state: &[u64],
        rank: Rank,
        observations: &mut Observations,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.situation.clear();
        self.situation.resize(state.len(), 0);
        for (machine, read_set) in self.partition.frozen_read_sets.iter_enumerated() {
            let (word, mask) = place(machine);
            if self.unfrozen[word] & mask == 0 {
                (read_set.iter()).for_each(|&(at, mask)| self.situation[at] |= state[at] & mask);
            }
        }
        self.situation.extend(&self.unfrozen);
        if self.known.contains(&self.situation[..]) {
            return Ok(());
        }
        if self.known.len() * self.situation.len() > MOST_KNOWN * 8 {
            self.known.clear();
        }
        self.known.insert(self.situation[..].into());
        let system = &self.partition.system;
        for defect in system.standstills(state) {
            (system.keys(state, &defect).into_iter()).for_each(|key| observations.note(key, rank));
        }
        budget.poll()
    }
}
