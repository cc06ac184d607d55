//! Runs the interpreter for a transition group, on values of its read set that are not memoised.
//!
//! Whatever depends on the read set alone is noted here, once, and not for each state. A thread meets
//! states in ascending order, so the first state with a read set is the first with its keys.

use cfsm_graph::{Budget, Stop};
use cfsm_system::{
    Attempt, Coverage, FindingKey, Firing, Move, Observations, Probe, Rank, Scratch, System,
};

use super::choose::{self, CUT_WEIGHT};
use super::memo::{Memo, MemoEntry};
use super::partition::TransitionGroup;
use super::purpose::{Purpose, step_label};
use super::rows::{RowStart, Rows};
use super::sleep::{Sleep, SleepRule};
use super::waits::MachineSet;

/// The budget is asked once in so many probes.
const POLL_INTERVAL: usize = 16;

/// The state being asked about.
#[derive(Clone, Copy)]
pub(super) struct Examined<'a> {
    pub(super) state: &'a [u64],
    pub(super) rank: Rank,
    pub(super) is_quiescent: bool,
}

#[derive(Debug)]
pub(super) struct Learner<'p, const W: usize> {
    purpose: Purpose<'p>,
    pub(super) rows: Rows<W>,
    pub(super) observations: Observations,
    /// The words in all memo tables, beyond their first ones.
    pub(super) memo_size: usize,
    scratch: Scratch,
    awaited: Vec<u64>,
    /// For the reduced search, the group's weight and then the machines that it needs.
    note: Vec<u64>,
}

impl<'p, const W: usize> Learner<'p, W> {
    pub(super) fn new(system: &System, purpose: Purpose<'p>, set_words: usize) -> Self {
        Self {
            purpose,
            rows: Rows::default(),
            observations: Observations::new(system.model()),
            memo_size: 0,
            scratch: Scratch::default(),
            awaited: vec![0; set_words],
            note: vec![
                0;
                if matches!(purpose, Purpose::Reduce) {
                    1 + set_words
                } else {
                    0
                }
            ],
        }
    }

    /// Adds the entry for the examined's read set to `memo`, and returns where it starts.
    #[cold]
    pub(super) fn learn(
        &mut self,
        system: &System,
        memo: &mut Memo<W>,
        examined: Examined,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let (group, state) = (&*memo.group, examined.state);
        self.note.fill(0);
        self.rows.leave_room(self.note.len());
        let first = self.rows.len();
        self.awaited.fill(0);
        let mut flags = if system.is_final(state, group.machine) {
            0
        } else {
            MemoEntry::DEFECT_IF_FROZEN
        };
        for (asked, &probe) in group.probes[memo.control(state)].iter().enumerate() {
            if asked % POLL_INTERVAL == 0 {
                budget.poll()?;
            }
            let mut key = None;
            match probe {
                Probe::Move(tried) => flags |= self.try_move(system, group, tried, examined),
                Probe::Drained(id) if system.length(state, id) > 0 => {
                    flags |= MemoEntry::DEFECT_IF_FROZEN
                }
                Probe::Drained(_) => {}
                Probe::Unreadable(id) => {
                    key = system.unreadable_key(state, id, &mut self.scratch);
                }
                Probe::Property(property) => {
                    key = system.property_key(state, property);
                    let premises = system.true_premises(state, property);
                    self.observations
                        .premises
                        .extend(premises.map(|number| (property, number)));
                }
            }
            if let Some(key) = key {
                self.observations.note(key, examined.rank);
            }
        }
        if flags & MemoEntry::ABLE != 0 {
            MachineSet(&mut self.awaited).insert_sentinel();
        }
        let count = (self.rows.len() - first) / memo.row_stride as usize;
        self.rows.set_note(first, &self.note);
        let size = memo.size();
        let start = memo.insert(
            state,
            MemoEntry::new(first as RowStart, count, flags),
            &self.awaited,
        );
        self.memo_size += memo.size() - size;
        Ok(start)
    }

    fn try_move(
        &mut self,
        system: &System,
        group: &TransitionGroup,
        tried: Move,
        examined: Examined,
    ) -> u64 {
        let (mut flags, mut is_held) = (0, false);
        let mut scratch = std::mem::take(&mut self.scratch);
        let mut visit = |attempt: Attempt| {
            self.weigh(system, examined.state, tried, &attempt);
            let key = match attempt {
                Attempt::Held => return is_held = true,
                Attempt::Fired(firing) => {
                    flags |= MemoEntry::ABLE;
                    return self.add_row(system, group, tried, &firing, examined);
                }
                Attempt::Cut(channel) if system.needs_wider_slots(channel) => None,
                Attempt::Cut(channel) => Some(FindingKey::Overflow(channel)),
                Attempt::Failed(_) => Some(FindingKey::Range(
                    system.model().transitions[tried.transition].span,
                )),
            };
            flags |= MemoEntry::ABLE | MemoEntry::OPEN;
            self.observations.cover(tried.transition, Coverage::Able);
            match key {
                Some(key) => self.observations.note(key, examined.rank),
                None => {
                    (
                        self.observations.needs_wider_slots,
                        self.observations.has_news,
                    ) = (true, true)
                }
            }
        };
        let state = examined.state;
        system.attempt(
            state,
            tried,
            examined.is_quiescent,
            &mut scratch,
            &mut visit,
        );
        self.scratch = scratch;
        if flags == 0 {
            let mut awaited = MachineSet(&mut self.awaited);
            system.each_awaited(state, tried, is_held, |machine| awaited.insert(machine));
        }
        if let [_, needs @ ..] = &mut self.note[..] {
            system.each_needed(state, tried, flags == 0 && !is_held, |machine| {
                choose::insert(needs, machine.index())
            });
        }
        flags
            | if is_held {
                MemoEntry::DEFECT_IF_FROZEN
            } else {
                0
            }
    }

    fn weigh(&mut self, system: &System, state: &[u64], tried: Move, attempt: &Attempt) {
        let [weight, needs @ ..] = &mut self.note[..] else {
            return;
        };
        system.each_needed_by(state, tried, attempt, |machine| {
            choose::insert(needs, machine.index())
        });
        let sends = system.model().transitions[tried.transition].sends.iter();
        *weight += match attempt {
            Attempt::Fired(firing) => {
                1 + sends
                    .map(|send| u64::from(system.length(firing.target, send.channel)))
                    .sum::<u64>()
            }
            Attempt::Cut(_) | Attempt::Failed(_) => CUT_WEIGHT,
            Attempt::Held => 0,
        };
    }

    fn add_row(
        &mut self,
        system: &System,
        group: &TransitionGroup,
        tried: Move,
        firing: &Firing,
        examined: Examined,
    ) {
        let state = examined.state;
        self.observations.cover(firing.transition, Coverage::Fired);
        if let Some(channel) = tried.input {
            self.observations.note_read(channel);
        }
        for send in &system.model().transitions[firing.transition].sends {
            let peak = &mut self.observations.peaks[send.channel];
            *peak = system.length(firing.target, send.channel).max(*peak);
        }
        let sleeper = |machine| Sleep::of(machine, system.model().machines.len());
        let mut disturbed = Sleep::default();
        system.each_disturbed(state, firing, |machine| disturbed.0 |= sleeper(machine).0);
        let rule = SleepRule::new(sleeper(group.machine), disturbed);
        let label = match self.purpose {
            Purpose::Graph(labels) => labels.intern(system.describe(state, firing)),
            Purpose::Reduce => step_label(group.machine, tried.input),
            Purpose::Search => 0,
        };
        let ends = [state, firing.target];
        (self.rows).push(&group.words, ends, system.shift(firing), rule, label);
    }
}
