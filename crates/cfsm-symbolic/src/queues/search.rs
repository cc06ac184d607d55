//! Grows a set of regions until no step leaves it.

use std::collections::VecDeque;

use ahash::AHashMap;
use cfsm_graph::{Budget, Claim, Stop};
use cfsm_system::Query;

use super::library::{Library, Operation};
use super::steps::{Region, RegionStepper};
use super::{Obstacle, Precision, Shown};

/// Regions, none of which holds another.
#[derive(Default)]
struct Antichain {
    /// `None` once a larger one has taken its place.
    regions: Vec<Option<Region>>,
    by_control: AHashMap<Vec<u64>, Vec<usize>>,
    waiting: VecDeque<usize>,
}

fn includes(library: &mut Library, whole: &Region, part: &Region) -> bool {
    let mut pairs = whole.queues.iter().zip(&part.queues);
    pairs.all(|(&whole, &part)| library.includes(whole, part))
}

impl Antichain {
    fn add(&mut self, mut new: Region, depth: usize, library: &mut Library) -> Result<(), Stop> {
        let regions = &mut self.regions;
        let peers = self.by_control.entry(new.control.clone()).or_default();
        if peers
            .iter()
            .flat_map(|&at| &regions[at])
            .any(|old| includes(library, old, &new))
        {
            return Ok(());
        }
        for queue in &mut new.queues {
            *queue = library.apply(*queue, Operation::Widen(depth))?;
        }
        // Two regions that differ in one channel are one region, and their union widens sooner.
        let difference = |old: &Region, new: &Region| {
            let mut channels = new
                .queues
                .indices()
                .filter(|&channel| old.queues[channel] != new.queues[channel]);
            let channel = channels.next()?;
            channels
                .next()
                .is_none()
                .then_some((channel, old.queues[channel]))
        };
        while let Some((position, (channel, old))) = peers
            .iter()
            .enumerate()
            .find_map(|(position, &at)| Some((position, difference(regions[at].as_ref()?, &new)?)))
        {
            let union = library.apply(new.queues[channel], Operation::Union(old))?;
            new.queues[channel] = library.apply(union, Operation::Widen(depth))?;
            regions[peers.swap_remove(position)] = None;
        }
        peers.retain(|&at| {
            regions[at]
                .take_if(|old| includes(library, &new, old))
                .is_none()
        });
        peers.push(regions.len());
        self.waiting.push_back(regions.len());
        regions.push(Some(new));
        Ok(())
    }
}

/// Regions that hold every reachable state.
pub(super) fn search(
    stepper: &mut RegionStepper,
    query: &Query,
    precision: Precision,
    is_hopeless: &dyn Fn(&Shown) -> bool,
    budget: &Budget,
) -> Result<Vec<Region>, Obstacle> {
    let (mut found, mut shown, mut claim) =
        (Antichain::default(), Shown::default(), Claim::new(budget));
    let (initial, mut examined) = (stepper.initial(), 0);
    let region_bytes = 128 + 16 * initial.control.len() + 4 * initial.queues.len();
    found.add(initial, precision.depth, &mut stepper.library)?;
    while let Some(at) = found.waiting.pop_front() {
        let Some(region) = found.regions[at].clone() else {
            continue;
        };
        examined += 1;
        budget.check(examined)?;
        claim.set(stepper.library.bytes() + found.regions.len() * region_bytes)?;
        let known = shown.keys.len() + shown.entered.len();
        stepper.examine(&region, query.seeks_frozen(), &mut shown)?;
        for successor in stepper.successors(&region, precision.loses_all, &mut shown.keys)? {
            budget.spend(4 + found.by_control.get(&successor.control).map_or(0, Vec::len))?;
            found.add(successor, precision.depth, &mut stepper.library)?;
        }
        if shown.keys.len() + shown.entered.len() > known && is_hopeless(&shown) {
            return Err(Obstacle::Coarse);
        }
    }
    Ok(found.regions.into_iter().flatten().collect())
}
