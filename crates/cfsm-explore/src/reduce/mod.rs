//! The reduced search. `docs/reduction.md` says why it keeps every verdict.
//!
//! It runs in *stages*. In each, some machines rest, and the others are searched breadth-first,
//! with only a chosen few moving from each state. Where that ends in cycles that pass a machine
//! over for ever, a later stage starts from there, with the machines of those cycles at rest too.

mod service;
mod stage;

use std::collections::BTreeMap;

use cfsm_graph::{Budget, Buffer, Stop};
use cfsm_system::{Sign, System};

use crate::expand::{Expander, Plan, Purpose};
use crate::findings::{Findings, Rank};
use crate::search::{Ways, until_roomy};
use crate::words::{ANY, at_width};
use crate::{Exploration, Goal};
use service::Served;
use stage::{Scout, Stage};

pub use service::Starving;
pub(crate) use service::label;

/// Says whether a search may go on, from its states and the depth of those it examines next.
pub type Allowance<'a> = &'a (dyn Fn(u64, u64) -> bool + Sync);

/// Searches enough states to show every sign but [`Sign::Overflow`], and to fire every transition
/// that can fire. If it keeps no such sign, what it shows holds for channels of any size.
///
/// Where `allowance` refuses, it stops as it would at a limit on states.
pub fn explore_reduced<'b>(
    system: &mut System,
    goal: &Goal,
    allowance: Allowance,
    budget: &'b Budget<'b>,
) -> Exploration<'b> {
    until_roomy(system, budget, |system| {
        at_width!(system, search(system, goal, allowance, budget))
    })
}

/// Each state's parent, for the paths to the states in [`Exploration::kept`].
#[derive(Debug)]
pub(crate) struct Parents<'b>(Buffer<'b, u32>);

impl Parents<'_> {
    pub(crate) fn path(&self, states: &[u64], words: usize, rank: Rank) -> Vec<u64> {
        let back = |&node: &usize| (node > 0).then(|| self.0[node] as usize);
        let nodes = std::iter::successors(Some(rank.0 as usize), back);
        let mut path: Vec<_> = nodes.map(|node| &states[node * words..][..words]).collect();
        // A stage starts from copies of earlier states.
        path.dedup();
        path.reverse();
        path.concat()
    }
}

fn search<'b, const W: usize>(
    system: &System,
    goal: &Goal,
    allowance: Allowance,
    budget: &'b Budget<'b>,
) -> Exploration<'b> {
    match Plan::new(system, W != ANY, budget) {
        Ok(plan) => search_from::<W>(&plan, &system.initial(), goal, allowance, budget),
        Err(stop) => Exploration::new(system, budget).stopped_by(stop),
    }
}

fn search_from<'b, const W: usize>(
    plan: &Plan,
    start: &[u64],
    goal: &Goal,
    allowance: Allowance,
    budget: &'b Budget<'b>,
) -> Exploration<'b> {
    let system = plan.system;
    let scout = |_| {
        Scout::new(
            Expander::<W>::new(plan, Purpose::Reduce, goal.seeks_frozen, budget),
            budget,
        )
    };
    let mut scouts: Vec<_> = (0..budget.pool().size()).map(scout).collect();
    let (mut found, mut parents) = (
        Exploration::new(system, budget),
        Parents(Buffer::new(budget)),
    );
    let (mut is_open, mut starving) = (false, Starving::default());
    let mut run = || {
        // A stage has more machines at rest than those that it follows, so it is taken up only once.
        let nobody = vec![0; scouts[0].expander.set_words()];
        let served = goal.seeks_starvation.map(|_| Served::new(system.model()));
        let mut stages = BTreeMap::from([((0, nobody, served), Vec::new())]);
        while let Some(((_, resting, served), roots)) = stages.pop_first() {
            let mut stage = Stage::new(
                system,
                resting,
                &mut scouts,
                &mut found,
                &mut parents,
                budget,
            )?;
            let searched = stage.search(start, &roots, goal, allowance);
            is_open |= stage.is_open;
            if !searched? {
                break;
            }
            stage.each_terminal(served.as_ref(), |terminal| {
                match (
                    terminal.resting,
                    terminal.served.as_ref().zip(goal.seeks_starvation),
                ) {
                    (Some(resting), _) => {
                        let count: u32 = resting.iter().map(|word| word.count_ones()).sum();
                        stages
                            .entry((count, resting, terminal.served))
                            .or_default()
                            .push(terminal.root);
                    }
                    (None, Some((served, kinds))) => {
                        starving.add(system, terminal.state, terminal.root.rank(), served, kinds)
                    }
                    (None, None) => {}
                }
            })?;
        }
        Ok::<(), Stop>(())
    };
    found.stopped = run().err();
    for scout in &mut scouts {
        found.findings.absorb(scout.expander.findings());
    }
    if !is_open && found.stopped.is_none() {
        found
            .findings
            .signs
            .retain(|sign, _| !matches!(sign, Sign::Overflow(_)));
    }
    (found.ways, found.starving) = (Ways::Parents(parents), starving);
    found
}

/// Reduced searches from any states of one system, for what can still happen there.
#[derive(Debug)]
pub struct Lookahead<'s>(Plan<'s>);

impl<'s> Lookahead<'s> {
    /// Prepares them.
    pub fn new(system: &'s System<'s>, budget: &Budget) -> Result<Self, Stop> {
        Plan::new(system, false, budget).map(Self)
    }

    /// Searches from a state until `is_found` accepts the findings. It widens no queue.
    pub fn search<'b>(
        &self,
        start: &[u64],
        is_found: &(dyn Fn(&Findings) -> bool + Sync),
        budget: &'b Budget<'b>,
    ) -> Exploration<'b> {
        let goal = Goal {
            stops_at: Some(is_found),
            ..Goal::default()
        };
        search_from::<ANY>(&self.0, start, &goal, &|_, _| true, budget)
    }
}
