//! An exact set of numbers, which shares one word among numbers that differ in their low bits.
//!
//! A *tile* is a word: the high bits of a key, then a bitmap with a bit for each value of the low
//! bits. No tile in use is zero. Tiles lie in the order of their hashes, so growth streams.

use cfsm_graph::{Budget, Claim, Stop};

use super::pages::{HUGE_PAGE_WORDS, Pages};
use crate::words::{mix, scale};

const FIRST_SLOTS: usize = 512;
/// How many keys ahead to prefetch.
const LOOKAHEAD: usize = 16;

/// How keys of some width are cut.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileShape {
    low_bits: u32,
}

impl TileShape {
    /// For keys below `2^bits`, with `bits` below 64.
    pub(super) fn new(bits: usize) -> Self {
        let fits = |&low: &usize| bits.saturating_sub(low) + (1 << low) <= 64;
        let low_bits = (0..=5).rev().find(fits).unwrap_or(0) as u32;
        Self { low_bits }
    }

    #[inline(always)]
    pub(super) fn tag(self, key: u64) -> u64 {
        key.wrapping_shr(self.low_bits)
    }

    #[inline(always)]
    fn bitmap_bits(self) -> u32 {
        1_u32.wrapping_shl(self.low_bits)
    }
}

#[derive(Debug)]
pub(super) struct Tiles<'b> {
    cut: TileShape,
    pages: Pages,
    used: usize,
    claim: Claim<'b>,
}

/// The slot of the tile with this tag, or the empty one where it belongs.
#[inline(always)]
fn locate(slots: &[u64], cut: TileShape, tag: u64, mut slot: usize) -> usize {
    loop {
        let tile = slots[slot];
        // One branch for both predecessors to stop, because neither can be predicted.
        if tile.min(tile.wrapping_shr(cut.bitmap_bits()) ^ tag) == 0 {
            return slot;
        }
        slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
    }
}

#[inline(always)]
fn home(slots: &[u64], tag: u64) -> usize {
    scale(mix(tag), slots.len())
}

/// Adds a key. Returns whether it is new, and whether its tile is.
#[inline(always)]
fn add(slots: &mut [u64], cut: TileShape, key: u64, home: usize) -> (bool, bool) {
    let tag = cut.tag(key);
    let bit = 1_u64.wrapping_shl(key as u32 & (cut.bitmap_bits() - 1));
    let tile = &mut slots[locate(slots, cut, tag, home)];
    let old = *tile;
    *tile = old | tag.wrapping_shl(cut.bitmap_bits()) | bit;
    (old & bit == 0, old == 0)
}

impl<'b> Tiles<'b> {
    pub(super) fn new(cut: TileShape, budget: &'b Budget<'b>) -> Result<Self, Stop> {
        Ok(Self {
            cut,
            pages: Pages::new(FIRST_SLOTS)?,
            used: 0,
            claim: Claim::new(budget),
        })
    }

    /// Adds a key, and returns whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, key: u64) -> Result<bool, Stop> {
        self.reserve(1)?;
        let slots = self.pages.words();
        let (is_new, took_slot) = add(slots, self.cut, key, home(slots, self.cut.tag(key)));
        self.used += usize::from(took_slot);
        Ok(is_new)
    }

    /// Adds keys in order, and tells `visit` the position of each and whether it is new.
    #[inline(always)]
    pub(super) fn insert_all(
        &mut self,
        keys: &[u64],
        mut visit: impl FnMut(usize, bool),
    ) -> Result<(), Stop> {
        self.reserve(keys.len())?;
        let (slots, cut) = (self.pages.words(), self.cut);
        let mut homes = [0; LOOKAHEAD];
        let mut used = self.used;
        for ahead in 0..keys.len() + LOOKAHEAD {
            let waiting = &mut homes[ahead % LOOKAHEAD];
            if let Some(position) = ahead.checked_sub(LOOKAHEAD) {
                let (is_new, took_slot) = add(slots, cut, keys[position], *waiting);
                used += usize::from(took_slot);
                visit(position, is_new);
            }
            if let Some(&key) = keys.get(ahead) {
                *waiting = home(slots, cut.tag(key));
                branches::prefetch_read_data::<_, 0>(slots.as_ptr().wrapping_add(*waiting));
            }
        }
        self.used = used;
        Ok(())
    }

    #[inline(always)]
    fn reserve(&mut self, keys: usize) -> Result<(), Stop> {
        while (self.used + keys) * 4 > self.pages.words().len() * 3 {
            self.grow()?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let slots = match self.pages.words().len() {
            small if small < HUGE_PAGE_WORDS => small * 8,
            large => (large / 2 * 3).next_multiple_of(HUGE_PAGE_WORDS),
        };
        self.claim.set(slots * size_of::<u64>())?;
        let old = std::mem::replace(&mut self.pages, Pages::new(slots)?);
        let (slots, cut) = (self.pages.words(), self.cut);
        old.drain(|tiles| {
            for &tile in tiles.iter().filter(|&&tile| tile != 0) {
                let tag = tile.wrapping_shr(cut.bitmap_bits());
                slots[locate(slots, cut, tag, home(slots, tag))] = tile;
            }
        });
        Ok(())
    }
}
