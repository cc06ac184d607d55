//! How many states lie at each depth, in bounded memory.

const MOST_LEVELS: usize = 512;

/// Every depth of a shallow search, and evenly spaced ones of a deep search.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Pairs of a depth and its number of states.
    pub levels: Vec<(u64, u64)>,
    /// Depths with one of these bits are skipped.
    skipped: u64,
}

impl Profile {
    /// Counts more states at the deepest level, or the first of the next.
    #[inline]
    pub fn add(&mut self, depth: u64, states: u64) {
        match self.levels.last_mut() {
            _ if depth & self.skipped != 0 => {}
            Some((last, count)) if *last == depth => *count += states,
            _ => self.levels.push((depth, states)),
        }
        if self.levels.len() > MOST_LEVELS {
            self.skipped = self.skipped << 1 | 1;
            self.levels.retain(|(depth, _)| depth & self.skipped == 0);
        }
    }
}
