//! Finds a state's node.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cfsm_graph::{Budget, Buffer, Node, Stop};

use crate::words::{hash, same, scale, width};

const EMPTY: u32 = u32::MAX;
/// How many states go through each stage together, so that their cache misses overlap.
pub(super) const GROUP: usize = 64;

/// An open-addressed table of positions in a list of distinct states.
pub(super) struct Index<'a, const W: usize> {
    states: &'a [u64],
    words: usize,
    slots: Buffer<'a, AtomicU32>,
}

fn prefetch<T>(item: &T) {
    branches::prefetch_read_data::<T, 0>(item);
}

impl<'a, const W: usize> Index<'a, W> {
    pub(super) fn new(
        states: &'a [u64],
        words: usize,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let count = states.len() / words;
        if count >= EMPTY as usize {
            return Err(Stop::Memory);
        }
        let mut slots = Buffer::new(budget);
        slots.extend((0..count * 2 + 1).map(|_| AtomicU32::new(EMPTY)))?;
        let index = Self {
            states,
            words,
            slots,
        };
        let share = count.div_ceil(budget.pool().size()).max(1);
        let mut shares: Vec<_> = states.chunks(share * words).collect();
        budget.pool().each(&mut shares, |number, states| {
            for (group, states) in states.chunks(GROUP * words).enumerate() {
                if group % 256 == 0 {
                    budget.check(0)?;
                }
                let first = (number * share + group * GROUP) as u32;
                let homes = index.homes(states);
                for (node, &home) in (first..).zip(&homes[..states.len() / words]) {
                    let mut slots = index.probes(home);
                    slots.find(|slot| slot.compare_exchange(EMPTY, node, Relaxed, Relaxed).is_ok());
                }
            }
            Ok(())
        })?;
        Ok(index)
    }

    #[inline(always)]
    fn homes(&self, group: &[u64]) -> [usize; GROUP] {
        let mut homes = [0; GROUP];
        for (home, state) in homes
            .iter_mut()
            .zip(group.chunks_exact(width::<W>(self.words)))
        {
            *home = scale(hash(state), self.slots.len());
            prefetch(&self.slots[*home]);
        }
        homes
    }

    #[inline(always)]
    fn probes(&self, home: usize) -> impl Iterator<Item = &AtomicU32> {
        self.slots[home..].iter().chain(&self.slots[..home])
    }

    /// The node of each of at most [`GROUP`] states.
    #[inline(always)]
    pub(super) fn find(&self, group: &[u64]) -> impl Iterator<Item = Option<Node>> {
        let words = width::<W>(self.words);
        let homes = self.homes(group);
        for &home in &homes[..group.len() / words] {
            for slot in self.probes(home).take(2) {
                let first = self.states.as_ptr();
                let state = first.wrapping_add(slot.load(Relaxed) as usize * words);
                branches::prefetch_read_data::<_, 0>(state);
            }
        }
        group
            .chunks_exact(words)
            .zip(homes)
            .map(move |(state, home)| {
                let nodes = self.probes(home).map(|slot| slot.load(Relaxed));
                let mut nodes = nodes.take_while(|&node| node != EMPTY);
                let holds =
                    |&node: &u32| same(&self.states[node as usize * words..][..words], state);
                nodes.find(holds).map(Node::from_raw)
            })
    }
}
