//! Starvation, in the reduced search.
//!
//! Starvation lasts, so if it can happen it shows where the last stage of some chain ends. The
//! cycles in which the earlier stages ended can still be run from there, and nothing else can. So
//! exactly those parties are served that some cycle of the chain serves.

use std::collections::BTreeMap;

use cfsm_graph::Label;
use cfsm_model::{ChannelId, MOST_MACHINES, MachineId, Model};
use cfsm_system::{Standstill, Starved, System};

use crate::findings::Rank;

/// The label of a step in a reduced search: who moves, and which channel it reads.
pub(crate) fn label(mover: MachineId, input: Option<ChannelId>) -> u32 {
    mover.raw() + input.map_or(0, |channel| channel.raw() + 1) * MOST_MACHINES as u32
}

/// What the cycles of a chain of stages do again and again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Served {
    /// By [`Starved::number`].
    parties: Vec<bool>,
    /// Whether they pass a step that is cut or fails, behind which anyone may be served.
    pub(super) is_open: bool,
}

impl Served {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            parties: vec![false; Starved::count(model)],
            is_open: false,
        }
    }

    pub(super) fn add(&mut self, model: &Model, label: Label) {
        self.parties[label.index() % MOST_MACHINES] = true;
        if let Some(channel) = (label.index() / MOST_MACHINES).checked_sub(1) {
            self.parties[Starved::Channel(ChannelId::new(channel)).number(model)] = true;
        }
    }
}

/// Who starves.
#[derive(Clone, Debug, Default)]
pub struct Starving {
    /// Each party that is sure to, with the standstill that explains it if one does, and the first
    /// state where that was seen.
    pub certain: BTreeMap<(Starved, Option<Standstill>), Rank>,
    /// Whether some party starves unless a step that is cut or fails saves it.
    pub is_suspected: bool,
}

impl Starving {
    /// Adds a state in which a last stage ends.
    pub(super) fn add(
        &mut self,
        system: &System,
        state: &[u64],
        rank: Rank,
        served: &Served,
        kinds: &[Standstill],
    ) {
        let causes = std::cell::LazyCell::new(|| system.consequences(state, kinds));
        for number in (0..served.parties.len()).filter(|&number| !served.parties[number]) {
            let party = Starved::nth(system.model(), number);
            if !system.is_needy(state, party) {
                continue;
            } else if served.is_open {
                self.is_suspected = true;
            } else {
                let first = self
                    .certain
                    .entry((party, causes.get(&party).copied()))
                    .or_insert(rank);
                *first = rank.min(*first);
            }
        }
    }
}
