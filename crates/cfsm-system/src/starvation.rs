//! Who can starve, and what one state says about why.

use std::collections::{BTreeMap, BTreeSet};

use cfsm_graph::mix;
use cfsm_model::{ChannelId, Check, MachineId, Model};

use crate::{Attempt, Defect, Scratch, Starved, System};

/// The moves that are tried on a random run, to see who keeps moving.
const SAMPLED_MOVES: usize = 20_000;

impl Starved {
    /// The number of parties that can starve: the machines, then the channels.
    pub fn count(model: &Model) -> usize {
        model.machines.len() + model.channels.len()
    }

    /// The party with this number.
    pub fn nth(model: &Model, number: usize) -> Self {
        match number.checked_sub(model.machines.len()) {
            None => Self::Machine(MachineId::new(number)),
            Some(channel) => Self::Channel(ChannelId::new(channel)),
        }
    }

    /// Its number among the parties.
    pub fn number(self, model: &Model) -> usize {
        match self {
            Self::Machine(machine) => machine.index(),
            Self::Channel(channel) => model.machines.len() + channel.index(),
        }
    }
}

impl System<'_> {
    /// Whether a machine has not finished, or a channel holds a message. Only a step that serves
    /// the party can end that.
    pub fn is_needy(&self, state: &[u64], party: Starved) -> bool {
        match party {
            Starved::Machine(machine) => !self.is_final(state, machine),
            Starved::Channel(channel) => self.length(state, channel) > 0,
        }
    }

    /// The parties whose starving follows from a standstill of the state, of one of the `kinds`:
    /// those in it, and those that wait for them, directly or not.
    pub fn consequences(&self, state: &[u64], kinds: &[Check]) -> BTreeMap<Starved, Check> {
        let (mut found, model) = (BTreeMap::new(), self.model);
        let mut waiting = Vec::new();
        for defect in self.standstills(state) {
            if let Defect::Deadlock { stuck } = &defect {
                waiting.extend(
                    stuck
                        .iter()
                        .map(|one| (Starved::Machine(one.machine), Check::Deadlock)),
                );
            } else if let Defect::UnspecifiedReception { channel, .. } = defect {
                let receivers = model.channels[channel]
                    .receivers
                    .iter()
                    .copied()
                    .map(Starved::Machine);
                let parties = receivers.chain([Starved::Channel(channel)]);
                waiting.extend(parties.map(|party| (party, Check::UnspecifiedReception)));
            }
        }
        waiting.retain(|(_, kind)| kinds.contains(kind));
        let mut dependents = BTreeMap::<Starved, Vec<Starved>>::new();
        if !waiting.is_empty() {
            for (waiter, awaited) in self.waits(state) {
                dependents
                    .entry(Starved::Machine(awaited))
                    .or_default()
                    .push(Starved::Machine(waiter));
            }
            for (id, channel) in model.channels.iter_enumerated() {
                for &receiver in &channel.receivers {
                    dependents
                        .entry(Starved::Machine(receiver))
                        .or_default()
                        .push(Starved::Channel(id));
                }
            }
        }
        while let Some((party, kind)) = waiting.pop() {
            found.entry(party).or_insert(kind);
            waiting.extend(
                dependents
                    .remove(&party)
                    .into_iter()
                    .flatten()
                    .map(|next| (next, kind)),
            );
        }
        found
    }

    /// The defect of a state from which a party is never served.
    pub fn starvation(&self, state: &[u64], starved: Starved) -> Defect {
        let (mut masked_timers, mut busy) = (Vec::new(), Vec::new());
        if self.uses_quiescent()
            && let Some((later, movers)) = self.long_run(state)
        {
            for machine in self.model.machines.indices() {
                for tried in self.moves(&later, machine) {
                    let fires = |is_quiescent| {
                        let mut fires = false;
                        let mut note =
                            |attempt: Attempt| fires |= !matches!(attempt, Attempt::Held);
                        self.attempt(
                            &later,
                            tried,
                            is_quiescent,
                            &mut Scratch::default(),
                            &mut note,
                        );
                        fires
                    };
                    masked_timers
                        .extend((fires(true) && !fires(false)).then_some(tried.transition));
                }
            }
            masked_timers.dedup();
            busy.extend(movers.into_iter().filter(|_| !masked_timers.is_empty()));
        }
        Defect::Starvation {
            starved,
            masked_timers,
            busy,
        }
    }

    /// The end of a long random run, and who moves in its second half. `None` if the run ends, or
    /// a timer fires in that half.
    fn long_run(&self, start: &[u64]) -> Option<(Vec<u64>, BTreeSet<MachineId>)> {
        let (mut state, mut movers, mut tried) = (start.to_vec(), BTreeSet::new(), 0);
        while tried < SAMPLED_MOVES {
            let mut steps = Vec::new();
            self.attempt_all(&state, |_, attempt| {
                if let Attempt::Fired(firing) = attempt {
                    steps.push((
                        &self.model.transitions[firing.transition],
                        firing.target.to_vec(),
                    ));
                }
            });
            tried += steps.len() + self.model.machines.len();
            let choice = (mix(tried as u64) as usize).checked_rem(steps.len())?;
            let (transition, target) = steps.swap_remove(choice);
            if tried > SAMPLED_MOVES / 2 {
                transition
                    .guard
                    .iter()
                    .all(|part| !part.reads_quiescent())
                    .then_some(())?;
                movers.insert(transition.machine);
            }
            state = target;
        }
        Some((state, movers))
    }
}
