//! Finds the frozen machines of each state with a few operations on bit masks.

use ahash::AHashSet;
use cfsm_graph::{Budget, Stop};
use cfsm_model::MachineId;

use super::memo::Answer;
use super::plan::Plan;
use crate::findings::{Findings, Rank};
use crate::words::ANY;

/// The most frozen situations to remember.
const MOST_KNOWN: usize = 1 << 14;

/// A set of machines. Bit 0 is nobody: it is always alive, and a machine that can move awaits it.
pub(super) struct Set<'a>(pub(super) &'a mut [u64]);

/// The word and the mask of a machine in a set.
fn place(machine: MachineId) -> (usize, u64) {
    let bit = machine.index() + 1;
    (bit / 64, 1 << (bit % 64))
}

impl Set<'_> {
    pub(super) fn words_for(machines: usize) -> usize {
        machines / 64 + 1
    }

    pub(super) fn insert(&mut self, machine: MachineId) {
        let (word, mask) = place(machine);
        self.0[word] |= mask;
    }

    pub(super) fn insert_nobody(&mut self) {
        self.0[0] |= 1;
    }
}

/// Whom each lane waits for in the present state.
#[derive(Debug)]
pub(super) struct Waits<'p, const W: usize> {
    plan: &'p Plan<'p>,
    lanes: Vec<Waiter>,
    /// For a wide state, each lane's set.
    wide_sets: Vec<u64>,
    /// For a wide state, the lanes in the order in which to try them.
    order: Vec<usize>,
    /// Nobody and all machines.
    everyone: Vec<u64>,
    alive: Vec<u64>,
    /// Sets of living machines, each with the bits that matter to the others.
    known: AHashSet<Box<[u64]>>,
    situation: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waiter {
    pub(super) answer: Answer,
    /// The first word of its set.
    pub(super) awaited: u64,
    word: usize,
    mask: u64,
}

impl<'p, const W: usize> Waits<'p, W> {
    pub(super) fn new(plan: &'p Plan<'p>) -> Self {
        let machines = &plan.system.model().machines;
        let words = Set::words_for(machines.len());
        let mut everyone = vec![0; words];
        Set(&mut everyone).insert_nobody();
        (machines.indices()).for_each(|machine| Set(&mut everyone).insert(machine));
        let places = plan.lanes.iter().map(|lane| place(lane.machine));
        let waiter = |(word, mask)| Waiter {
            word,
            mask,
            ..Waiter::default()
        };
        Self {
            plan,
            lanes: places.map(waiter).collect(),
            wide_sets: vec![
                0;
                if W == ANY {
                    words * plan.lanes.len()
                } else {
                    0
                }
            ],
            order: (0..plan.lanes.len()).collect(),
            alive: vec![0; words],
            everyone,
            known: AHashSet::new(),
            situation: Vec::new(),
        }
    }

    /// A place for each lane's answer, and for its whole set if the state is wide.
    #[inline(always)]
    pub(super) fn slots(&mut self) -> (&mut [Waiter], &mut [u64]) {
        (&mut self.lanes, &mut self.wide_sets)
    }

    /// Each lane's answer about the present state.
    #[inline(always)]
    pub(super) fn answers(&self) -> impl Iterator<Item = Answer> {
        self.lanes.iter().map(|lane| lane.answer)
    }

    /// Notes the defects that frozen machines make in the state.
    #[inline(always)]
    pub(super) fn examine(
        &mut self,
        state: &[u64],
        rank: Rank,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let has_frozen = if W == ANY {
            self.settle_wide()
        } else {
            self.settle()
        };
        if has_frozen && self.is_uneasy() {
            self.report(state, rank, findings, budget)?;
        }
        Ok(())
    }

    /// Spreads life to whoever waits for the living, and returns whether someone is left out.
    #[inline(always)]
    fn settle(&mut self) -> bool {
        let revive = |alive: u64, lane: &Waiter| {
            std::hint::select_unpredictable(lane.awaited & alive != 0, alive | lane.mask, alive)
        };
        let (mut alive, everyone) = (1, self.everyone[0]);
        loop {
            alive = self.lanes.iter().fold(alive, revive);
            if alive == everyone {
                return false;
            }
            let before = alive;
            alive = self.lanes.iter().rfold(alive, revive);
            if alive == everyone || alive == before {
                self.alive[0] = alive;
                return alive != everyone;
            }
        }
    }

    /// Lanes are tried in the order in which life reached them last time, so that one pass is
    /// usually enough, however long the chains of waiting machines.
    fn settle_wide(&mut self) -> bool {
        let (alive, mut settled) = (&mut self.alive[..], 0);
        alive.fill(0);
        Set(alive).insert_nobody();
        loop {
            let before = settled;
            for position in before..self.order.len() {
                let number = self.order[position];
                let (lane, awaited) =
                    (&self.lanes[number], &self.wide_sets[number * alive.len()..]);
                if alive[lane.word] & lane.mask != 0
                    || (0..alive.len()).any(|word| awaited[word] & alive[word] != 0)
                {
                    alive[lane.word] |= lane.mask;
                    self.order.swap(settled, position);
                    settled += 1;
                }
            }
            if settled == before || settled == self.order.len() {
                return self.alive != self.everyone;
            }
        }
    }

    #[inline(always)]
    fn is_uneasy(&self) -> bool {
        let frozen_answer = |lane: &Waiter| {
            let is_frozen = self.alive[if W == ANY { lane.word } else { 0 }] & lane.mask == 0;
            std::hint::select_unpredictable(is_frozen, lane.answer.0, 0)
        };
        let flags = self
            .lanes
            .iter()
            .fold(0, |sum, lane| sum | frozen_answer(lane));
        Answer(flags).has(Answer::UNEASY)
    }

    /// Asks the system what is wrong, unless these machines were frozen just so before.
    #[cold]
    fn report(
        &mut self,
        state: &[u64],
        rank: Rank,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.situation.clear();
        self.situation.resize(state.len(), 0);
        for (machine, view) in self.plan.frozen_views.iter_enumerated() {
            let (word, mask) = place(machine);
            if self.alive[word] & mask == 0 {
                (view.iter()).for_each(|&(at, mask)| self.situation[at] |= state[at] & mask);
            }
        }
        self.situation.extend(&self.alive);
        if self.known.contains(&self.situation[..]) {
            return Ok(());
        }
        if self.known.len() * self.situation.len() > MOST_KNOWN * 8 {
            self.known.clear();
        }
        self.known.insert(self.situation[..].into());
        let system = self.plan.system;
        for defect in system.standstills(state) {
            (system.signs(state, &defect).into_iter()).for_each(|sign| findings.note(sign, rank));
        }
        budget.poll()
    }
}
