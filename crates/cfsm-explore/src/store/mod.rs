//! The visited set. It is exact, and split into shards so that no thread takes a lock.

mod pages;
mod tiles;
mod tree;

use cfsm_graph::{Budget, Buffer, Stop};
use cfsm_system::System;

use crate::words::{hash, mix, scale, width};
use tiles::{TileShape, Tiles};
use tree::{Dictionary, Tree};

/// Says which shard holds a state. States that can share a tile go to the same one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Router {
    cut: TileShape,
    words: usize,
    half_bits: usize,
    pub(crate) shards: usize,
}

impl Router {
    pub(crate) fn new(system: &System, budget: &Budget) -> Self {
        let (words, half_bits) = (system.words(), budget.tuning().half_bits);
        let cut = TileShape::new(if words == 1 {
            system.bits()
        } else {
            2 * half_bits
        });
        Self {
            cut,
            words,
            half_bits,
            shards: budget.pool().size(),
        }
    }

    #[inline(always)]
    pub(crate) fn words<const W: usize>(self) -> usize {
        width::<W>(self.words)
    }

    #[inline(always)]
    pub(crate) fn shard<const W: usize>(self, state: &[u64]) -> usize {
        let hash = match self.words::<W>() {
            1 => mix(self.cut.tag(state[0])),
            words => hash(&state[..words / 2]),
        };
        // The shard's own table goes by the high bits.
        scale(hash << 48, self.shards)
    }
}

/// One part of the visited set.
#[derive(Debug)]
pub(crate) struct Shard<'b, const W: usize> {
    words: usize,
    half_bits: usize,
    tree: Tree<'b>,
    tiles: Tiles<'b>,
    /// The wide states with a half whose number is too large for a key.
    outsize: Dictionary<'b>,
    keys: Buffer<'b, u64>,
}

impl<'b, const W: usize> Shard<'b, W> {
    pub(crate) fn new(router: Router, budget: &'b Budget<'b>) -> Result<Self, Stop> {
        Ok(Self {
            words: router.words,
            half_bits: router.half_bits,
            tree: Tree::new(router.words, budget),
            tiles: Tiles::new(router.cut, budget)?,
            outsize: Dictionary::new(budget),
            keys: Buffer::new(budget),
        })
    }

    /// The state's key in the tiles or, if it has none, in `outsize`.
    #[inline(always)]
    fn key(&mut self, state: &[u64]) -> Result<Result<u64, u64>, Stop> {
        if width::<W>(self.words) == 1 {
            return Ok(Ok(state[0]));
        }
        let [left, right] = self.tree.halves::<W>(state)?;
        Ok(match (left | right) >> self.half_bits {
            0 => Ok(u64::from(left) << self.half_bits | u64::from(right)),
            _ => Err(tree::join([left, right])),
        })
    }

    /// Adds a state, and returns whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, state: &[u64]) -> Result<bool, Stop> {
        match self.key(state)? {
            Ok(key) => self.tiles.insert(key),
            Err(key) => {
                let known = self.outsize.len();
                Ok(self.outsize.number(key)? as usize == known)
            }
        }
    }

    /// Adds the states of some records, which are a state and one more word, and appends those
    /// with a new state to `fresh`.
    pub(crate) fn dedup(&mut self, records: &[u64], fresh: &mut Fresh) -> Result<(), Stop> {
        let words = width::<W>(self.words);
        let stride = words + 1;
        let count = records.len() / stride;
        fresh.words.pad(fresh.length + records.len(), 0)?;
        let (out, mut length) = (&mut fresh.words[..], fresh.length);
        let mut keep = |position: usize, is_new: bool| {
            out[length..length + stride].copy_from_slice(&records[position * stride..][..stride]);
            length += stride * usize::from(is_new);
        };

        self.keys.pad(count, 0)?;
        let mut are_keyed = true;
        for (position, record) in records.chunks_exact(stride).enumerate() {
            match self.key(&record[..words])? {
                Ok(key) => self.keys[position] = key,
                Err(_) => are_keyed = false,
            }
        }
        if are_keyed {
            self.tiles.insert_all(&self.keys[..count], keep)?;
        } else {
            for (position, record) in records.chunks_exact(stride).enumerate() {
                keep(position, self.insert(&record[..words])?);
            }
        }
        fresh.length = length;
        Ok(())
    }
}

/// Records with new states. Only the first `length` words count.
#[derive(Debug)]
pub(crate) struct Fresh<'b> {
    pub(crate) words: Buffer<'b, u64>,
    pub(crate) length: usize,
}
