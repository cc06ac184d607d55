//! Rules out starvation in an invariant, by induction on the number of queued messages.
//!
//! From each state of the invariant, either some run leaves fewer messages in the unlimited
//! channels, or every party that needs a step can be served. A need lasts until it is served, so
//! nobody starves. The runs are sought from *windows*: what is known of a queue from its front.
//! They use nothing else of it, and so serve all the states with those windows.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use ahash::{AHashMap, AHashSet};
use cfsm_graph::Stop;
use cfsm_model::{ChannelId, Read};
use cfsm_system::{Attempt, Code, Fate, Move, Starved};

use super::library::Contents;
use super::steps::{Region, RegionStepper};

/// The most letters in a window, beyond those that a comparison of the length needs.
const WIDEST: usize = 3;
/// How far the runs may lengthen the queues, and the most states that are tried from one start.
const MOST_GROWTH: i64 = 6;
const MOST_STATES: usize = 2000;
/// The work of asking the interpreter about one machine.
const MACHINE_COST: usize = 8;

/// The letters that a queue is known to offer in turn, or in any order if it reorders.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Suffix {
    letters: Vec<Code>,
    /// Whether it may hold more.
    is_partial: bool,
}

struct Prover<'a> {
    stepper: &'a RegionStepper<'a>,
    channels: Vec<ChannelId>,
    windows: AHashMap<(ChannelId, Contents, usize), Rc<[Suffix]>>,
    /// Whether each start that was tried has such runs.
    known: AHashMap<(Vec<u64>, Vec<ChannelId>), bool>,
}

/// Whether nobody starves in some regions that no step leaves.
pub(super) fn excludes_starvation(
    stepper: &RegionStepper,
    regions: &[Region],
) -> Result<bool, Stop> {
    let channels = stepper.system.model().channels.indices();
    let mut prover = Prover {
        stepper,
        channels: channels.filter(|&id| stepper.is_unlimited(id)).collect(),
        windows: AHashMap::new(),
        known: AHashMap::new(),
    };
    'regions: for region in regions {
        for width in 1..=WIDEST {
            if prover.drains_region(region, width)? {
                continue 'regions;
            }
        }
        return Ok(false);
    }
    Ok(true)
}

impl Prover<'_> {
    fn windows(
        &mut self,
        channel: ChannelId,
        contents: Contents,
        width: usize,
    ) -> Result<Rc<[Suffix]>, Stop> {
        if let Some(known) = self.windows.get(&(channel, contents, width)) {
            return Ok(Rc::clone(known));
        }
        let stepper = self.stepper;
        let is_sorted = stepper.system.model().channels[channel].faults.reorder;
        let most = width + stepper.survey.thresholds[channel] as usize;
        let read = |window: &Suffix, letter| {
            let mut next = window.clone();
            let seen = window
                .letters
                .iter()
                .filter(|&&it| !is_sorted || it == letter);
            next.is_partial |= seen.clone().count() == most;
            next.letters.extend((seen.count() < most).then_some(letter));
            next
        };
        let empty = Suffix {
            letters: Vec::new(),
            is_partial: false,
        };
        let windows = stepper
            .library
            .get(contents)
            .observed(empty, read, stepper.budget)?;
        let windows: Rc<[_]> = windows.into_iter().collect();
        self.windows
            .insert((channel, contents, width), Rc::clone(&windows));
        Ok(windows)
    }

    fn drains_region(&mut self, region: &Region, width: usize) -> Result<bool, Stop> {
        let mut starts = vec![(region.control.clone(), Vec::new())];
        for channel in self.channels.clone() {
            let windows = self.windows(channel, region.queues[channel], width)?;
            for (state, partial) in std::mem::take(&mut starts) {
                self.stepper.budget.spend(2 * windows.len())?;
                for window in windows.iter() {
                    let (mut state, mut partial) = (state.clone(), Vec::clone(&partial));
                    if self
                        .stepper
                        .system
                        .fill(&mut state, channel, &window.letters)
                        .is_none()
                    {
                        return Ok(false);
                    }
                    partial.extend(window.is_partial.then_some(channel));
                    starts.push((state, partial));
                }
            }
        }
        for start in starts {
            let drains = match self.known.get(&start) {
                Some(&known) => known,
                None => self.drains(&start.0, &start.1)?,
            };
            self.known.insert(start, drains);
            if !drains {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a run from `start` leaves fewer messages, or runs serve every need that it has.
    /// The `partial` channels hold more than the state says.
    fn drains(&self, start: &[u64], partial: &[ChannelId]) -> Result<bool, Stop> {
        let (system, model) = (self.stepper.system, self.stepper.system.model());
        let parties = (0..Starved::count(model)).map(|number| Starved::nth(model, number));
        let mut needy: BTreeSet<_> = parties
            .filter(|&party| system.is_needy(start, party))
            .collect();
        let (mut seen, mut waiting) = (AHashSet::from([(start.to_vec(), 0)]), BTreeMap::new());
        // Short queues come first, since they are the likeliest to get shorter still.
        waiting.insert(0, VecDeque::from([start.to_vec()]));
        while let Some(mut shortest) = waiting.first_entry().filter(|_| seen.len() < MOST_STATES) {
            let (growth, state) = (*shortest.key(), shortest.get_mut().pop_front());
            if growth < 0 || needy.is_empty() {
                return Ok(true);
            }
            let Some(state) = state else {
                shortest.remove();
                continue;
            };
            self.stepper
                .budget
                .spend(MACHINE_COST * model.machines.len())?;
            system.attempt_all(&state, |tried, attempt| {
                let Attempt::Fired(firing) = attempt else {
                    return;
                };
                if !self.is_sure(&state, tried, partial) {
                    return;
                }
                let (step, mut target) = (system.describe(&state, &firing), firing.target.to_vec());
                needy.remove(&Starved::Machine(
                    model.transitions[step.transition].machine,
                ));
                tried
                    .input
                    .map(|channel| needy.remove(&Starved::Channel(channel)));
                let is_counted = |channel| self.stepper.is_unlimited(channel);
                let taken = step
                    .received
                    .iter()
                    .filter(|it| !it.duplicated && is_counted(it.channel));
                let mut growth = growth - taken.count() as i64;
                for sent in step
                    .sent
                    .iter()
                    .filter(|it| it.fate != Fate::Lost && is_counted(it.channel))
                {
                    growth += 1;
                    // It lands behind what is not known.
                    if partial.contains(&sent.channel)
                        && !model.channels[sent.channel].faults.reorder
                    {
                        system.drop_last(&mut target, sent.channel);
                    }
                }
                if growth <= MOST_GROWTH && seen.insert((target.clone(), growth)) {
                    waiting.entry(growth).or_default().push_back(target);
                }
            });
        }
        Ok(needy.is_empty())
    }

    /// Whether a move does the same whatever else the `partial` channels hold.
    fn is_sure(&self, state: &[u64], tried: Move, partial: &[ChannelId]) -> bool {
        let (system, thresholds) = (self.stepper.system, &self.stepper.survey.thresholds);
        let is_long = |channel: ChannelId| system.length(state, channel) > thresholds[channel];
        let shows_front = |&channel: &ChannelId| {
            is_long(channel) && !system.model().channels[channel].faults.reorder
        };
        system.reads(tried).all(|read| match read {
            Read::Quiescent => partial.iter().all(shows_front),
            Read::Length(channel) => is_long(channel) || !partial.contains(&channel),
            Read::Contents(channel) => !partial.contains(&channel),
            Read::Variable(..) | Read::Received | Read::Control(..) => true,
        })
    }
}
