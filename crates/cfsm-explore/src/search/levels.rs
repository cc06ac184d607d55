//! Works through the levels of a breadth-first search.

use cfsm_graph::{Budget, Stop};
use cfsm_system::System;

use super::frontier::{Level, Segment};
use super::round::{self, Keeper, THREAD_BATCHES, Worker};
use super::{Exploration, Goal, Milestone, Ways};
use crate::expand::{Expander, Plan, Purpose, Sleep};
use crate::findings::{Coverage, Rank};
use crate::history::History;
use crate::store::Router;
use crate::words::ANY;

struct Search<'s, 'b, const W: usize> {
    goal: &'s Goal<'s>,
    budget: &'s Budget<'s>,
    router: Router,
    workers: Vec<Worker<'s, W>>,
    keepers: Vec<Keeper<'s, W>>,
    level: Level<'s>,
    next_level: Level<'s>,
    batch_size: usize,
    examined: u64,
    is_truncated: bool,
    is_cramped: bool,
    /// The number of states past which to take the goal's detour.
    milestone: u64,
    /// The states of the levels that had been examined in full when a detour ended the search.
    settled: Option<u64>,
    history: History<'b>,
    found: &'s mut Exploration<'b>,
}

/// Searches until it is done, is stopped or finds a channel cramped.
pub(super) fn search<'b, const W: usize>(
    system: &System,
    goal: &Goal,
    budget: &'b Budget<'b>,
) -> Exploration<'b> {
    let mut found = Exploration::new(system, budget);
    let plan = match Plan::new(system, W != ANY, budget) {
        Ok(plan) => plan,
        Err(stop) => return found.stopped_by(stop),
    };
    let expander = || Expander::<W>::new(&plan, Purpose::Search, goal.seeks_frozen, budget);
    let workers = (0..budget.pool().size()).map(|_| Worker::new(expander(), budget));
    let mut search = Search {
        goal,
        budget,
        router: Router::new(system, budget),
        workers: workers.collect(),
        keepers: Vec::new(),
        level: Level::default(),
        next_level: Level::default(),
        batch_size: 16,
        examined: 0,
        is_truncated: false,
        is_cramped: false,
        milestone: goal.detour.map_or(u64::MAX, |(states, _)| states),
        settled: None,
        history: History::new(budget),
        found: &mut found,
    };
    search.found.stopped = search.run(&system.initial()).err();
    for worker in &mut search.workers {
        search.found.findings.absorb(worker.expander.findings());
        search.found.transitions += worker.expander.transitions;
    }
    if let Some(settled) = search.settled {
        let findings = &mut search.found.findings;
        findings.signs.retain(|_, rank| rank.0 < settled);
        findings
            .coverage
            .iter_mut()
            .for_each(|coverage| *coverage = Coverage::Idle);
        findings.is_cramped = false;
    }
    search.found.ways = Ways::History(std::mem::replace(&mut search.history, History::new(budget)));
    drop(search);
    found
}

impl<'s, const W: usize> Search<'s, '_, W> {
    fn run(&mut self, initial: &[u64]) -> Result<(), Stop> {
        let (budget, router) = (self.budget, self.router);
        for _ in 0..router.shards {
            self.keepers.push(Keeper::new(router, budget)?);
        }
        self.keepers[router.shard::<W>(initial)]
            .shard
            .insert(initial)?;
        let mut first = Segment::new(budget);
        first.push(initial, Sleep::default())?;
        self.found.profile.add(0, 1);
        self.keep(&first)?;
        self.level.push(first);

        while self.goes_on() {
            if self.level.len() < self.budget.tuning().narrow_level {
                self.narrow_levels()?;
            } else if self.is_wide() {
                budget.pool().install(|| {
                    while self.goes_on() && self.is_wide() {
                        self.level_in_rounds()?;
                    }
                    Ok(())
                })?;
            } else {
                self.level_in_rounds()?;
            }
        }
        if self.is_truncated {
            Err(Stop::States)
        } else {
            Ok(())
        }
    }

    fn goes_on(&self) -> bool {
        self.level.len() > 0 && !self.is_cramped
    }

    fn is_wide(&self) -> bool {
        self.found.states >= self.budget.tuning().parallel_states
            && self.level.len() > self.batch_size.max(self.budget.tuning().narrow_level)
    }

    fn level_in_rounds(&mut self) -> Result<(), Stop> {
        let (budget, words) = (self.budget, self.router.words::<W>());
        let (level_start, level_end) = (self.examined, self.found.states);
        while self.level.len() > 0 {
            self.check()?;
            let most = budget.pool().size() * THREAD_BATCHES;
            let size = (self
                .level
                .len()
                .div_ceil(most)
                .max(self.budget.tuning().narrow_level))
            .min(self.batch_size);
            let batches = self.level.batches(Rank(self.examined), size, words);
            let batches: Vec<_> = batches.take(most).collect();
            let (workers, keepers) = (&mut self.workers, &mut self.keepers);
            let round = round::run(&batches, workers, keepers, self.router, budget)?;
            self.level.advance(round.examined);
            self.examined += round.examined as u64;
            self.batch_size = round.batch_size;
            for mut harvest in round.harvests {
                harvest.record(&mut self.history)?;
                self.admit(&mut harvest.segment, level_end)?;
                self.next_level.push(harvest.segment);
            }
            self.take_detours(level_start)?;
        }
        self.level = std::mem::take(&mut self.next_level);
        (0..self.workers.len()).try_for_each(|worker| self.heed(worker))
    }

    fn narrow_levels(&mut self) -> Result<(), Stop> {
        let words = self.router.words::<W>();
        let (mut level, mut next) = (Segment::new(self.budget), Segment::new(self.budget));
        for batch in std::mem::take(&mut self.level).batches(Rank(0), 1, words) {
            level.push(batch.states, batch.sleeps[0])?;
        }
        let target = &mut vec![0; words][..words];
        let mut work = usize::MAX;
        while (1..self.budget.tuning().narrow_level).contains(&level.len()) && !self.is_cramped {
            if work > 1 << 14 {
                self.check()?;
                work = 0;
            }
            let (batch, expander) = (
                level.batch(Rank(self.examined)),
                &mut self.workers[0].expander,
            );
            expander.expand(batch)?;
            let (pending, history) = (expander.pending(), &mut self.history);
            let first_bit = history.steps.lengthen(pending.len() + level.len())?;
            let first_step = history.novelty.lengthen(pending.len())?;
            for (number, &step) in pending.iter().enumerate() {
                history.steps.set(first_bit + number + step.source());
                let sleep = expander.take(batch, step, target);
                if self.keepers[self.router.shard::<W>(target)]
                    .shard
                    .insert(target)?
                {
                    history.novelty.set(first_step + number);
                    next.push(target, sleep)?;
                }
            }
            work += (pending.len() + 1) * words;
            self.examined += level.len() as u64;
            self.admit(&mut next, self.found.states)?;
            self.take_detours(self.examined)?;
            std::mem::swap(&mut level, &mut next);
            next.truncate(0, words);
            if self.workers[0].expander.findings().has_news {
                self.heed(0)?;
            }
        }
        self.level.push(level);
        Ok(())
    }

    /// Counts new states, and drops those past the limit. The level before ends at `level_end`.
    #[inline(always)]
    fn admit(&mut self, segment: &mut Segment, level_end: u64) -> Result<(), Stop> {
        let room = self.budget.max_states() - self.found.states;
        if segment.len() as u64 > room {
            segment.truncate(room as usize, self.router.words::<W>());
            self.is_truncated = true;
        }
        self.found.depth += u64::from(segment.len() > 0 && self.found.states == level_end);
        self.found.states += segment.len() as u64;
        self.found
            .profile
            .add(self.found.depth, segment.len() as u64);
        self.keep(segment)
    }

    #[inline(always)]
    fn keep(&mut self, segment: &Segment) -> Result<(), Stop> {
        match self.goal.keeps_states {
            true => self.found.kept.extend(segment.states.iter().copied()),
            false => Ok(()),
        }
    }

    /// `settled` states have been examined, in whole levels.
    #[inline(always)]
    fn take_detours(&mut self, settled: u64) -> Result<(), Stop> {
        while self.found.states > self.milestone
            && let Some((_, detour)) = self.goal.detour
        {
            let next = detour(Milestone {
                states: self.milestone,
                depth: self.found.depth,
            });
            self.settled = next.is_none().then_some(settled);
            self.milestone = next.ok_or(Stop::States)?;
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Stop> {
        self.budget.progress().reach_depth(self.found.depth);
        self.budget.check(self.found.states)
    }

    /// Acts on what a thread has found. It is called between levels, so chance has no part in it.
    fn heed(&mut self, worker: usize) -> Result<(), Stop> {
        let findings = self.workers[worker].expander.findings();
        self.is_cramped |= findings.is_cramped;
        let must_stop = self.goal.is_met_by_news(findings);
        match must_stop && self.examined < self.found.states {
            true => Err(Stop::FailFast),
            false => Ok(()),
        }
    }
}
