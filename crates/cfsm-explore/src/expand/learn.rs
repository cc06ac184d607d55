//! Puts a lane's questions to the interpreter, for a view that is not remembered.
//!
//! Whatever depends on the view alone is noted here, once, and not for each state. A thread meets
//! states in ascending order, so the first state with a view is the first with its signs.

use cfsm_graph::{Budget, Stop};
use cfsm_system::{Attempt, Firing, Move, Question, Scratch, Sign, System};

use super::Purpose;
use super::choose::{self, CUT_WEIGHT};
use super::memo::{Answer, Memo};
use super::plan::Lane;
use super::rows::{RowId, Rows};
use super::sleep::{Sleep, SleepRule};
use super::waits::Set;
use crate::findings::{Coverage, Findings, Rank};

/// The budget is asked once in so many questions.
const POLL_INTERVAL: usize = 16;

/// The state being asked about.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) state: &'a [u64],
    pub(super) rank: Rank,
    pub(super) is_quiescent: bool,
}

#[derive(Debug)]
pub(super) struct Learner<'p, const W: usize> {
    system: &'p System<'p>,
    purpose: Purpose<'p>,
    pub(super) rows: Rows<W>,
    pub(super) findings: Findings,
    /// The words in all memo tables, beyond their first ones.
    pub(super) memo_size: usize,
    scratch: Scratch,
    awaited: Vec<u64>,
    /// For the reduced search, the lane's weight and then the machines that it needs.
    note: Vec<u64>,
}

impl<'p, const W: usize> Learner<'p, W> {
    pub(super) fn new(system: &'p System<'p>, purpose: Purpose<'p>, set_words: usize) -> Self {
        Self {
            system,
            purpose,
            rows: Rows::default(),
            findings: Findings::new(system.model()),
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

    /// Adds the entry for the subject's view to `memo`, and returns where it starts.
    #[cold]
    pub(super) fn learn(
        &mut self,
        memo: &mut Memo<W>,
        subject: Subject,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let (system, lane, state) = (self.system, memo.lane, subject.state);
        self.note.fill(0);
        self.rows.leave_room(self.note.len());
        let first = self.rows.len();
        self.awaited.fill(0);
        let mut flags = if system.is_final(state, lane.machine) {
            0
        } else {
            Answer::UNEASY
        };
        for (asked, &question) in lane.questions[memo.control(state)].iter().enumerate() {
            if asked % POLL_INTERVAL == 0 {
                budget.poll()?;
            }
            let mut sign = None;
            match question {
                Question::Move(tried) => flags |= self.try_move(lane, tried, subject),
                Question::Drained(id) if system.length(state, id) > 0 => flags |= Answer::UNEASY,
                Question::Drained(_) => {}
                Question::Unreadable(id) => {
                    sign = system.unreadable_sign(state, id, &mut self.scratch);
                }
                Question::Property(property) => {
                    sign = system.property_sign(state, property);
                    let premises = system.true_premises(state, property);
                    self.findings
                        .premises
                        .extend(premises.map(|number| (property, number)));
                }
            }
            if let Some(sign) = sign {
                self.findings.note(sign, subject.rank);
            }
        }
        if flags & Answer::ABLE != 0 {
            Set(&mut self.awaited).insert_nobody();
        }
        let count = (self.rows.len() - first) / memo.row_stride as usize;
        self.rows.set_note(first, &self.note);
        let size = memo.size();
        let start = memo.insert(
            state,
            Answer::new(first as RowId, count, flags),
            &self.awaited,
        );
        self.memo_size += memo.size() - size;
        Ok(start)
    }

    fn try_move(&mut self, lane: &Lane, tried: Move, subject: Subject) -> u64 {
        let (system, mut flags, mut is_held) = (self.system, 0, false);
        let mut scratch = std::mem::take(&mut self.scratch);
        let mut visit = |attempt: Attempt| {
            self.weigh(subject.state, tried, &attempt);
            let sign = match attempt {
                Attempt::Held => return is_held = true,
                Attempt::Fired(firing) => {
                    flags |= Answer::ABLE;
                    return self.add_row(lane, tried, &firing, subject);
                }
                Attempt::Cut(channel) if system.is_cramped(channel) => None,
                Attempt::Cut(channel) => Some(Sign::Overflow(channel)),
                Attempt::Failed(_) => Some(Sign::Range(
                    system.model().transitions[tried.transition].span,
                )),
            };
            flags |= Answer::ABLE | Answer::OPEN;
            self.findings.cover(tried.transition, Coverage::Able);
            match sign {
                Some(sign) => self.findings.note(sign, subject.rank),
                None => (self.findings.is_cramped, self.findings.has_news) = (true, true),
            }
        };
        let state = subject.state;
        system.attempt(state, tried, subject.is_quiescent, &mut scratch, &mut visit);
        self.scratch = scratch;
        if flags == 0 {
            let mut awaited = Set(&mut self.awaited);
            system.each_awaited(state, tried, is_held, |machine| awaited.insert(machine));
        }
        if let [_, needs @ ..] = &mut self.note[..] {
            system.each_needed(state, tried, flags == 0 && !is_held, |machine| {
                choose::insert(needs, machine.index())
            });
        }
        flags | if is_held { Answer::UNEASY } else { 0 }
    }

    fn weigh(&mut self, state: &[u64], tried: Move, attempt: &Attempt) {
        let (system, [weight, needs @ ..]) = (self.system, &mut self.note[..]) else {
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

    fn add_row(&mut self, lane: &Lane, tried: Move, firing: &Firing, subject: Subject) {
        let (system, state) = (self.system, subject.state);
        self.findings.cover(firing.transition, Coverage::Fired);
        if let Some(channel) = tried.input {
            self.findings.note_read(channel);
        }
        for send in &system.model().transitions[firing.transition].sends {
            let peak = &mut self.findings.peaks[send.channel];
            *peak = system.length(firing.target, send.channel).max(*peak);
        }
        let sleeper = |machine| Sleep::of(machine, system.model().machines.len());
        let mut disturbed = Sleep::default();
        system.each_disturbed(state, firing, |machine| disturbed.0 |= sleeper(machine).0);
        let rule = SleepRule::new(sleeper(lane.machine), disturbed);
        let label = match self.purpose {
            Purpose::Graph(labels) => labels.intern(system.describe(state, firing)),
            Purpose::Reduce => crate::reduce::label(lane.machine, tried.input),
            Purpose::Search => 0,
        };
        let ends = [state, firing.target];
        (self.rows).push(&lane.words, ends, system.shift(firing), rule, label);
    }
}
