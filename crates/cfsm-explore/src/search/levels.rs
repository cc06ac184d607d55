//! Works through the levels of a breadth-first search.

use cfsm_graph::{Budget, Stop};
use cfsm_system::{Coverage, Observations, Query, Rank};

use super::frontier::{Level, Segment};
use super::round::{self, ShardOwner, THREAD_BATCHES, Worker};
use crate::Exploration;
use crate::expand::{Expander, Partition, Purpose, Sleep};
use crate::store::Router;
use crate::words::ANY;

/// A search of states of some width.
pub(super) trait Resumable<'b> {
    /// Searches until it is done or a queue needs more slots. Returns true if it has paused before
    /// that, on finding more than `pause` states.
    fn advance(&mut self, found: &mut Exploration<'b>, pause: u64) -> Result<bool, Stop>;
}

struct Levels<'b, const W: usize> {
    query: Query,
    keeps_states: bool,
    budget: &'b Budget<'b>,
    router: Router,
    workers: Vec<Worker<'b, W>>,
    owners: Vec<ShardOwner<'b, W>>,
    level: Level<'b>,
    next_level: Level<'b>,
    /// While a level is taken in rounds: the rank of its first state, and that of the next level's.
    begun: Option<[u64; 2]>,
    batch_size: usize,
    examined: u64,
    is_truncated: bool,
    needs_wider_slots: bool,
}

pub(super) fn start<'b, const W: usize>(
    found: &mut Exploration<'b>,
    query: &Query,
    keeps_states: bool,
    budget: &'b Budget<'b>,
) -> Result<Box<dyn Resumable<'b> + 'b>, Stop> {
    let partition = Partition::new(&found.system, W != ANY, budget)?;
    let (router, initial) = (Router::new(&found.system, budget), found.system.initial());
    let expander = || Expander::<W>::new(&partition, Purpose::Search, query.seeks_frozen(), budget);
    let owners = (0..router.shards).map(|_| ShardOwner::new(router, budget));
    let mut levels = Levels {
        query: query.clone(),
        keeps_states,
        budget,
        router,
        workers: (0..router.shards)
            .map(|_| Worker::new(expander(), budget))
            .collect(),
        owners: owners.collect::<Result<_, _>>()?,
        level: Level::default(),
        next_level: Level::default(),
        begun: None,
        batch_size: 16,
        examined: 0,
        is_truncated: false,
        needs_wider_slots: false,
    };
    levels.owners[router.shard::<W>(&initial)]
        .shard
        .insert(&initial)?;
    let mut first = Segment::new(budget);
    first.push(&initial, Sleep::default())?;
    found.profile.add(0, 1);
    levels.keep(found, &first)?;
    levels.level.push(first);
    Ok(Box::new(levels))
}

impl<'b, const W: usize> Resumable<'b> for Levels<'b, W> {
    fn advance(&mut self, found: &mut Exploration<'b>, pause: u64) -> Result<bool, Stop> {
        let searched = self.run(found, pause);
        (found.observations, found.transitions) = (Observations::new(found.system.model()), 0);
        for worker in &mut self.workers {
            found.observations.absorb(worker.expander.observations());
            found.transitions += worker.expander.transitions;
        }
        searched?;
        let is_paused = self.has_work();
        if is_paused {
            // How much of a level has been examined depends on the threads, so none of it counts.
            let settled = self.begun.map_or(self.examined, |[start, _]| start);
            found.observations.keys.retain(|_, rank| rank.0 < settled);
            found.observations.coverage.raw.fill(Coverage::Idle);
        } else if self.is_truncated {
            return Err(Stop::States);
        }
        Ok(is_paused)
    }
}

impl<'b, const W: usize> Levels<'b, W> {
    fn run(&mut self, found: &mut Exploration<'b>, pause: u64) -> Result<(), Stop> {
        let (budget, tuning) = (self.budget, self.budget.tuning());
        let goes_on = |this: &Self, found: &Exploration| this.has_work() && found.states <= pause;
        let is_wide = |this: &Self, found: &Exploration| {
            found.states >= tuning.parallel_states
                && this.level.len() > this.batch_size.max(tuning.narrow_level)
        };
        while goes_on(self, found) {
            if self.begun.is_none() && self.level.len() < tuning.narrow_level {
                self.narrow_levels(found, pause)?;
            } else if is_wide(self, found) {
                budget.pool().install(|| {
                    while goes_on(self, found) && is_wide(self, found) {
                        self.level_in_rounds(found, pause)?;
                    }
                    Ok(())
                })?;
            } else {
                self.level_in_rounds(found, pause)?;
            }
        }
        Ok(())
    }

    fn has_work(&self) -> bool {
        (self.level.len() > 0 || self.begun.is_some()) && !self.needs_wider_slots
    }

    fn level_in_rounds(&mut self, found: &mut Exploration<'b>, pause: u64) -> Result<(), Stop> {
        let (budget, words) = (self.budget, self.router.words::<W>());
        let [_, level_end] = *self.begun.get_or_insert([self.examined, found.states]);
        while self.level.len() > 0 {
            self.check(found)?;
            let most = budget.pool().size() * THREAD_BATCHES;
            let size = (self
                .level
                .len()
                .div_ceil(most)
                .max(budget.tuning().narrow_level))
            .min(self.batch_size);
            let batches: Vec<_> = self
                .level
                .batches(Rank(self.examined), size, words)
                .take(most)
                .collect();
            let round = round::run(
                &batches,
                &mut self.workers,
                &mut self.owners,
                self.router,
                budget,
            )?;
            self.level.advance(round.examined);
            self.examined += round.examined as u64;
            self.batch_size = round.batch_size;
            for mut new in round.new_states {
                new.record(&mut found.history)?;
                self.admit(found, &mut new.segment, level_end)?;
                self.next_level.push(new.segment);
            }
            if found.states > pause {
                return Ok(());
            }
        }
        (self.level, self.begun) = (std::mem::take(&mut self.next_level), None);
        (0..self.workers.len()).try_for_each(|worker| self.act_on_news(found, worker))
    }

    /// Takes levels one step at a time, for as long as they are too narrow for rounds.
    fn narrow_levels(&mut self, found: &mut Exploration<'b>, pause: u64) -> Result<(), Stop> {
        let (words, narrow) = (self.router.words::<W>(), self.budget.tuning().narrow_level);
        let (mut level, mut next) = (Segment::new(self.budget), Segment::new(self.budget));
        for batch in std::mem::take(&mut self.level).batches(Rank(0), 1, words) {
            level.push(batch.states, batch.sleeps[0])?;
        }
        let target = &mut vec![0; words][..words];
        let mut work = usize::MAX;
        while (1..narrow).contains(&level.len()) && !self.needs_wider_slots && found.states <= pause
        {
            if work > 1 << 14 {
                self.check(found)?;
                work = 0;
            }
            let (batch, expander) = (
                level.batch(Rank(self.examined)),
                &mut self.workers[0].expander,
            );
            expander.expand(batch)?;
            let (pending, history) = (expander.pending(), &mut found.history);
            let first_bit = history.steps.lengthen(pending.len() + level.len())?;
            let first_step = history.novelty.lengthen(pending.len())?;
            for (number, &step) in pending.iter().enumerate() {
                history.steps.set(first_bit + number + step.source());
                let sleep = expander.take(batch, step, target);
                if self.owners[self.router.shard::<W>(target)]
                    .shard
                    .insert(target)?
                {
                    history.novelty.set(first_step + number);
                    next.push(target, sleep)?;
                }
            }
            work += (pending.len() + 1) * words;
            self.examined += level.len() as u64;
            self.admit(found, &mut next, found.states)?;
            std::mem::swap(&mut level, &mut next);
            next.truncate(0, words);
            if self.workers[0].expander.observations().has_news {
                self.act_on_news(found, 0)?;
            }
        }
        self.level.push(level);
        Ok(())
    }

    /// Counts new states, and drops those past the limit. The level before ends at `level_end`.
    #[inline(always)]
    fn admit(
        &mut self,
        found: &mut Exploration,
        segment: &mut Segment,
        level_end: u64,
    ) -> Result<(), Stop> {
        let room = self.query.max_states.saturating_sub(found.states);
        if segment.len() as u64 > room {
            segment.truncate(room as usize, self.router.words::<W>());
            self.is_truncated = true;
        }
        found.depth += u64::from(segment.len() > 0 && found.states == level_end);
        found.states += segment.len() as u64;
        found.profile.add(found.depth, segment.len() as u64);
        self.keep(found, segment)
    }

    #[inline(always)]
    fn keep(&self, found: &mut Exploration, segment: &Segment) -> Result<(), Stop> {
        match self.keeps_states {
            true => found.kept.extend(segment.states.iter().copied()),
            false => Ok(()),
        }
    }

    fn check(&self, found: &Exploration) -> Result<(), Stop> {
        self.budget.progress().reach_depth(found.depth);
        self.budget.check(found.states)
    }

    /// Acts on what a thread has found. It is called between levels, so chance has no part in it.
    fn act_on_news(&mut self, found: &Exploration, worker: usize) -> Result<(), Stop> {
        let seen = self.workers[worker].expander.observations();
        self.needs_wider_slots |= seen.needs_wider_slots;
        let must_stop = std::mem::take(&mut seen.has_news)
            && seen.keys.keys().any(|&key| self.query.stops_at(key));
        match must_stop && self.examined < found.states {
            true => Err(Stop::FailFast),
            false => Ok(()),
        }
    }
}
