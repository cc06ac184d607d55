//! What a search notices on its way.

use std::collections::BTreeSet;

use ahash::AHashMap;
use cfsm_model::{ChannelId, Model, PropertyId, TransitionId};
use index_vec::{IndexVec, index_vec};

use crate::{FindingKey, Starved};

/// A state's place in breadth-first order. The initial state is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(pub u64);

/// How far a transition ever got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// It never could fire.
    Idle,
    /// It could fire, but was cut or had a range error each time.
    Able,
    /// It fired.
    Fired,
}

/// What the examined states showed.
#[derive(Clone, Debug)]
pub struct Observations {
    /// The first state that shows each key.
    pub keys: AHashMap<FindingKey, Rank>,
    /// How far each transition got.
    pub coverage: IndexVec<TransitionId, Coverage>,
    /// The most messages that each channel held.
    pub peaks: IndexVec<ChannelId, u32>,
    /// Whether each channel was ever read.
    pub is_read: IndexVec<ChannelId, bool>,
    /// The premises of invariants that were ever true, by their numbers.
    pub premises: BTreeSet<(PropertyId, usize)>,
    /// Whether a step was cut below the bound, for want of slots.
    pub needs_wider_slots: bool,
    /// Whether anything but a peak or a premise was added since this was last cleared.
    pub has_news: bool,
}

impl Observations {
    /// Nothing yet.
    pub fn new(model: &Model) -> Self {
        Self {
            keys: AHashMap::new(),
            coverage: index_vec![Coverage::Idle; model.transitions.len()],
            peaks: index_vec![0; model.channels.len()],
            is_read: index_vec![false; model.channels.len()],
            premises: BTreeSet::new(),
            needs_wider_slots: false,
            has_news: false,
        }
    }

    /// Notes that a state shows a key.
    pub fn note(&mut self, key: FindingKey, rank: Rank) {
        let first = self.keys.entry(key).or_insert_with(|| {
            self.has_news = true;
            rank
        });
        *first = rank.min(*first);
    }

    /// Notes how far a transition got.
    pub fn cover(&mut self, transition: TransitionId, coverage: Coverage) {
        self.has_news |= coverage > self.coverage[transition];
        self.coverage[transition] = coverage.max(self.coverage[transition]);
    }

    /// Notes that a channel was read.
    pub fn note_read(&mut self, channel: ChannelId) {
        self.has_news |= !std::mem::replace(&mut self.is_read[channel], true);
    }

    /// Whether a step that serves the party was ever possible.
    pub fn has_served(&self, model: &Model, party: Starved) -> bool {
        match party {
            Starved::Channel(channel) => self.is_read[channel],
            Starved::Machine(machine) => {
                let mut own = model.machines[machine]
                    .states
                    .iter()
                    .flat_map(|state| &state.outgoing);
                own.any(|&transition| self.coverage[transition] == Coverage::Fired)
            }
        }
    }

    /// Adds what another thread saw.
    pub fn absorb(&mut self, other: &Self) {
        for (&key, &rank) in &other.keys {
            self.note(key, rank);
        }
        for (transition, &coverage) in other.coverage.iter_enumerated() {
            self.cover(transition, coverage);
        }
        for (peak, &theirs) in self.peaks.iter_mut().zip(&other.peaks) {
            *peak = theirs.max(*peak);
        }
        for (is_read, &theirs) in self.is_read.iter_mut().zip(&other.is_read) {
            *is_read |= theirs;
        }
        self.premises.extend(&other.premises);
        self.needs_wider_slots |= other.needs_wider_slots;
    }
}
