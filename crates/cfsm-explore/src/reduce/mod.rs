//! The reduced search, by stubborn sets (Valmari). `docs/reduction.md` says why it keeps every verdict.
//!
//! It runs in *stages*. In each, some machines rest, and the others are searched breadth-first,
//! with only a chosen few moving from each state. Where that ends in cycles that pass a machine
//! over for ever, a later stage starts from there, with the machines of those cycles at rest too.

mod service;
mod stage;

use std::collections::BTreeMap;
use std::sync::Arc;

use cfsm_graph::{Budget, Phase, Stop};
use cfsm_model::{Check, Model};
use cfsm_system::{FindingKey, Observations, Query, Snapshot, System};

use crate::Exploration;
use crate::expand::{Expander, Partition, Purpose};
use crate::words::{ANY, at_width};
use service::Served;
use stage::{Limiter, ReducedWorker, Stage};

/// Searches enough states to show every finding but [`FindingKey::Overflow`], and to fire every
/// transition that can fire. If it keeps no overflow, what it shows holds for channels of any size.
///
/// `allows` gets the states so far and their depth. Where it refuses, the search stops as it would
/// at a limit on states.
pub fn explore_reduced<'b>(
    system: System<'b>,
    query: &Query,
    allows: &dyn Fn(u64, u64) -> bool,
    budget: &'b Budget<'b>,
) -> Exploration<'b> {
    fn from_start<'b, const W: usize>(
        found: &mut Exploration<'b>,
        query: &Query,
        limiter: Limiter,
        budget: &'b Budget<'b>,
    ) -> Result<(), Stop> {
        let partition = Partition::new(&found.system, W != ANY, budget)?;
        search::<W>(
            &partition,
            &found.system.initial(),
            found,
            query,
            limiter,
            budget,
        )
    }
    let limiter = Limiter {
        allows: &|states, depth| states <= query.max_states && allows(states, depth),
        stops_at: &|seen| seen.keys.keys().any(|&key| query.stops_at(key)),
    };
    let mut found = Exploration::new(system, budget);
    loop {
        budget.progress().begin(Phase::Search);
        found.stopped = at_width!(
            &found.system,
            from_start(&mut found, query, limiter, budget)
        )
        .err();
        if !found.restart_wider() {
            return found;
        }
    }
}

fn search<'b, const W: usize>(
    partition: &Arc<Partition>,
    start: &[u64],
    found: &mut Exploration<'b>,
    query: &Query,
    limiter: Limiter,
    budget: &'b Budget<'b>,
) -> Result<(), Stop> {
    let system = &partition.system;
    let worker = |_| {
        ReducedWorker::new(
            Expander::<W>::new(partition, Purpose::Reduce, query.seeks_frozen(), budget),
            budget,
        )
    };
    let mut workers: Vec<_> = (0..budget.pool().size()).map(worker).collect();
    let (mut is_open, mut starving, mut is_suspected) =
        (false, Observations::new(system.model()), false);
    let mut run = || {
        // A stage has more machines at rest than those that it follows, so it is taken up only once.
        let nobody = vec![0; workers[0].expander.set_words()];
        let served = query
            .checks
            .contains(&Check::Starvation)
            .then(|| Served::new(system.model()));
        let mut stages = BTreeMap::from([((0, nobody, served), Vec::new())]);
        while let Some(((_, resting, served), roots)) = stages.pop_first() {
            let mut stage = Stage::new(system, resting, &mut workers, found, budget)?;
            let searched = stage.search(start, &roots, limiter);
            is_open |= stage.is_open;
            if !searched? {
                break;
            }
            stage.each_terminal(served.as_ref(), |terminal| {
                if let Some(resting) = terminal.resting {
                    let count: u32 = resting.iter().map(|word| word.count_ones()).sum();
                    stages
                        .entry((count, resting, terminal.served))
                        .or_default()
                        .push(terminal.root);
                } else if let Some(served) = terminal.served {
                    let causes = std::cell::LazyCell::new(|| {
                        system.consequences(terminal.state, &query.causes)
                    });
                    for party in served.neglected(system, terminal.state) {
                        match served.is_open {
                            true => is_suspected = true,
                            false => starving.note(
                                FindingKey::Starved(party, causes.get(&party).copied()),
                                terminal.root.rank(),
                            ),
                        }
                    }
                }
            })?;
        }
        Ok(())
    };
    let searched = run();
    found.suspects_starvation = is_suspected;
    found.observations = starving;
    workers
        .iter_mut()
        .for_each(|worker| found.observations.absorb(worker.expander.observations()));
    if !is_open && searched.is_ok() {
        found
            .observations
            .keys
            .retain(|key, _| !matches!(key, FindingKey::Overflow(_)));
    }
    searched
}

/// Small searches, under a budget, for what can still happen from a state.
#[derive(Debug)]
pub struct Lookahead<'m>(Arc<Partition<'m>>);

impl<'m> Lookahead<'m> {
    /// Prepares them. No property is watched, since monitors would multiply the states.
    pub fn new(model: &'m Model, bound: u32, budget: &Budget) -> Result<Self, Stop> {
        Partition::new(&System::new(model, bound, &[]), false, budget).map(Self)
    }

    /// Whether some run from `start` shows what `is_found` accepts. `None` if a cut, a range error or
    /// a limit hides that. Each state counts as work.
    pub fn finds(
        &mut self,
        start: &Snapshot,
        is_found: &dyn Fn(&Observations) -> bool,
        budget: &Budget,
    ) -> Option<bool> {
        let mut system = self.0.system.clone();
        let mut is_widened = system.make_room_for(start);
        let limiter = Limiter {
            allows: &|states, _| states <= budget.max_states(),
            stops_at: is_found,
        };
        loop {
            if is_widened {
                self.0 = Partition::new(&system, false, budget).ok()?;
            }
            let (state, mut found) = (
                system.pack(start, &[]),
                Exploration::new(system.clone(), budget),
            );
            let searched = search::<ANY>(
                &self.0,
                &state,
                &mut found,
                &Query::states(0, 0),
                limiter,
                budget,
            );
            let (seen, spent) = (&found.observations, budget.spend(found.states as usize));
            if is_found(seen) {
                return Some(true);
            }
            searched.and(spent).ok()?;
            if !seen.needs_wider_slots {
                let is_gap =
                    |key: &FindingKey| matches!(key.check(), Check::Overflow | Check::Range);
                return (!seen.keys.keys().any(is_gap)).then_some(false);
            }
            system.widen(|channel| seen.peaks[channel].max(start.queues[channel].len() as u32));
            is_widened = true;
        }
    }
}
