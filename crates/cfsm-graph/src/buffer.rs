//! Vectors whose memory counts against a budget.

use std::ops::{Deref, DerefMut};

use crate::budget::{Budget, Claim};
use crate::limits::Stop;

/// A vector that grows only within the budget.
#[derive(Debug)]
pub struct Buffer<'b, T> {
    items: Vec<T>,
    claim: Claim<'b>,
}

impl<'b, T> Buffer<'b, T> {
    /// An empty one.
    pub fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            items: Vec::new(),
            claim: Claim::new(budget),
        }
    }

    /// Makes room for `length` items in all.
    #[inline]
    pub fn reserve(&mut self, length: usize) -> Result<(), Stop> {
        match length > self.items.capacity() {
            true => self.grow(length),
            false => Ok(()),
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) -> Result<(), Stop> {
        let capacity = length.max(self.items.capacity() / 2 * 3);
        self.claim.set(capacity.saturating_mul(size_of::<T>()))?;
        let extra = capacity - self.items.len();
        (self.items.try_reserve_exact(extra)).map_err(|_| Stop::Memory)
    }

    /// Adds an item at the end.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.reserve(self.items.len() + 1)?;
        self.items.push(item);
        Ok(())
    }

    /// Adds items at the end.
    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), Stop> {
        self.reserve(self.items.len() + items.len())?;
        self.items.extend(items);
        Ok(())
    }

    /// Takes the last item.
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Keeps the first `length` items, and the memory.
    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }
}

impl<'b, T: Copy> Buffer<'b, T> {
    /// `length` copies of a value.
    pub fn filled(budget: &'b Budget<'b>, length: usize, value: T) -> Result<Self, Stop> {
        let mut buffer = Self::new(budget);
        buffer.resize(length, value)?;
        Ok(buffer)
    }

    /// Cuts it, or pads it with a value, to `length` items.
    #[inline]
    pub fn resize(&mut self, length: usize, value: T) -> Result<(), Stop> {
        self.reserve(length)?;
        self.items.resize(length, value);
        Ok(())
    }

    /// Pads it with a value to at least `length` items.
    #[inline]
    pub fn pad(&mut self, length: usize, value: T) -> Result<(), Stop> {
        match length > self.items.len() {
            true => self.resize(length, value),
            false => Ok(()),
        }
    }
}

impl<T> Deref for Buffer<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
