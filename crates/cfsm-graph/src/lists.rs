//! Numbers lists of any length, within a budget.

use std::hash::Hash;

use hashbrown::HashTable;

use crate::hash::mix;
use crate::{Budget, Buffer, Claim, Stop};

/// Distinct lists, numbered from 0 in the order in which they first came.
#[derive(Debug)]
pub struct Lists<'b, T> {
    items: Buffer<'b, T>,
    /// Where each list ends in `items`.
    ends: Buffer<'b, u32>,
    table: HashTable<Entry>,
    claim: Claim<'b>,
}

/// With the hash at hand, the table grows without reading any list.
#[derive(Clone, Copy, Debug)]
struct Entry {
    number: u32,
    hash: u32,
}

fn hash_of<T: Hash>(list: &[T]) -> u32 {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
    mix(HASHER.hash_one(list)) as u32
}

impl<'b, T: Copy + Eq + Hash> Lists<'b, T> {
    /// No lists yet.
    pub fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            items: Buffer::new(budget),
            ends: Buffer::new(budget),
            table: HashTable::new(),
            claim: Claim::new(budget),
        }
    }

    /// The number of lists.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The list with this number.
    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        let before = number.checked_sub(1);
        let start = before.map_or(0, |before| self.ends[before as usize]);
        &self.items[start as usize..self.ends[number as usize] as usize]
    }

    /// The number of a list, if it has one.
    pub fn find(&self, list: &[T]) -> Option<u32> {
        self.find_hashed(list, hash_of(list))
    }

    #[inline]
    fn find_hashed(&self, list: &[T], hash: u32) -> Option<u32> {
        let holds = |entry: &Entry| entry.hash == hash && self.get(entry.number) == list;
        let entry = self.table.find(mix(hash.into()), holds);
        entry.map(|entry| entry.number)
    }

    /// The number of a list, and whether it is new.
    #[inline]
    pub fn intern(&mut self, list: &[T]) -> Result<(u32, bool), Stop> {
        let hash = hash_of(list);
        if let Some(number) = self.find_hashed(list, hash) {
            return Ok((number, false));
        }
        let number = u32::try_from(self.count()).map_err(|_| Stop::Memory)?;
        let end = u32::try_from(self.items.len() + list.len()).map_err(|_| Stop::Memory)?;
        let spread = |entry: &Entry| mix(entry.hash.into());
        // All that can fail comes first, so that a failure leaves the lists as they were.
        self.claim.make_room(&mut self.table, spread)?;
        self.ends.reserve(self.count() + 1)?;
        self.items.extend(list.iter().copied())?;
        self.ends.push(end)?;
        let entry = Entry { number, hash };
        self.table.insert_unique(spread(&entry), entry, spread);
        Ok((number, true))
    }
}
