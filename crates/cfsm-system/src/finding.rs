//! What a single state shows, and what makes two such findings the same.

use cfsm_model::{ChannelId, Expr, MessageId, Monitor, PropertyId, PropertyKind, RangeError};

use crate::defect::FindingKey;
use crate::{Attempt, Defect, Scratch, System};

impl System<'_> {
    /// Whether the state breaks an `invariant` or an `order`, or meets a `reachable`.
    fn decides(&self, state: &[u64], property: PropertyId) -> Result<bool, RangeError> {
        match &self.model.properties[property].kind {
            PropertyKind::Invariant(expr) => expr.holds(&self.world(state)).map(|holds| !holds),
            PropertyKind::Reachable(expr) => expr.holds(&self.world(state)),
            PropertyKind::Order(_) => Ok(self.monitor(state, property) == Monitor::BROKEN),
            temporal @ (PropertyKind::Hml { .. } | PropertyKind::Ltl(_)) => (temporal.watched())
                .try_fold(false, |_, it| self.satisfies(state, it).map(|_| false)),
        }
    }

    /// Whether a condition is true in a state.
    pub fn satisfies(&self, state: &[u64], condition: &Expr) -> Result<bool, RangeError> {
        condition.holds(&self.world(state))
    }

    /// The numbers of the property's premises that are true in a state.
    pub fn true_premises(
        &self,
        state: &[u64],
        property: PropertyId,
    ) -> impl Iterator<Item = usize> {
        let premises = self.model.properties[property].premises.iter().enumerate();
        premises.filter_map(move |(number, premise)| {
            (self.satisfies(state, premise) == Ok(true)).then_some(number)
        })
    }

    /// What a state shows about a watched property.
    pub fn property_key(&self, state: &[u64], property: PropertyId) -> Option<FindingKey> {
        match (
            self.decides(state, property),
            &self.model.properties[property].kind,
        ) {
            (Ok(false), _) => None,
            (Ok(true), PropertyKind::Reachable(_)) => Some(FindingKey::Met(property)),
            (Ok(true), _) => Some(FindingKey::Broken(property)),
            (Err(_), _) => Some(FindingKey::PropertyRange(property)),
        }
    }

    /// The key of an unreadable message in a channel, if there is one.
    pub fn unreadable_key(
        &self,
        state: &[u64],
        channel: ChannelId,
        scratch: &mut Scratch,
    ) -> Option<FindingKey> {
        let letter = self.unreadable(state, channel, scratch)?;
        Some(self.reception_key(state, channel, letter.message))
    }

    fn reception_key(&self, state: &[u64], channel: ChannelId, message: MessageId) -> FindingKey {
        let receiver = self.model.channels[channel].receivers.first();
        FindingKey::Reception(
            channel,
            message,
            receiver.map(|&to| self.control(state, to)),
        )
    }

    /// The keys of a defect of `state`.
    pub fn keys(&self, state: &[u64], defect: &Defect) -> Vec<FindingKey> {
        vec![match *defect {
            Defect::Deadlock { ref stuck } => {
                let unfinished = (stuck.iter())
                    .filter(|one| !one.held.is_empty() || !self.is_final(state, one.machine));
                let key = |machine| FindingKey::Deadlock(machine, self.control(state, machine));
                return unfinished.map(|one| key(one.machine)).collect();
            }
            Defect::UnspecifiedReception {
                channel,
                ref letter,
                ..
            } => self.reception_key(state, channel, letter.message),
            Defect::Timelock { .. } => FindingKey::Timelock,
            Defect::Overflow { channel, .. } => FindingKey::Overflow(channel),
            Defect::Range { transition, .. } => {
                FindingKey::Range(self.model.transitions[transition].span)
            }
            Defect::PropertyRange { property, .. } => FindingKey::PropertyRange(property),
            Defect::Invariant { property } | Defect::Order { property, .. } => {
                FindingKey::Broken(property)
            }
            Defect::Livelock { .. }
            | Defect::Starvation { .. }
            | Defect::Hml { .. }
            | Defect::Ltl { .. } => return Vec::new(),
        }]
    }

    /// Every defect that shows in `state`, which a run entered from `before`.
    pub fn defects(&self, state: &[u64], before: &[u64]) -> Vec<Defect> {
        let mut defects = self.standstills(state);
        self.attempt_all(state, |tried, attempt| {
            let transition = tried.transition;
            defects.extend(match attempt {
                Attempt::Cut(channel) => Some(Defect::Overflow {
                    transition,
                    channel,
                }),
                Attempt::Failed(error) => Some(Defect::Range { transition, error }),
                Attempt::Fired(_) | Attempt::Held => None,
            });
        });
        for &property in self.properties() {
            let kind = &self.model.properties[property].kind;
            defects.extend(match (self.decides(state, property), kind) {
                (Err(error), _) => Some(Defect::PropertyRange { property, error }),
                (Ok(true), PropertyKind::Invariant(_)) => Some(Defect::Invariant { property }),
                (Ok(true), PropertyKind::Order(_)) => Some(Defect::Order {
                    property,
                    before: self.monitor(before, property),
                }),
                _ => None,
            });
        }
        defects.dedup();
        defects
    }
}
