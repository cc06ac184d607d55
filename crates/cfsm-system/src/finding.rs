//! What a single state shows, and what makes two such findings the same.

use cfsm_model::{
    ChannelId, Check, Expr, MachineId, MessageId, Monitor, PropertyId, PropertyKind, RangeError,
    Span, StateId, hml,
};

use crate::{Attempt, Defect, Scratch, Starved, System};

/// Names a finding without its details. A search keeps the first state that shows each key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FindingKey {
    /// The machine is deadlocked in this control state, and is not done.
    Deadlock(MachineId, StateId),
    /// The message is never received, with the channel's first receiver in this control state.
    Reception(ChannelId, MessageId, Option<StateId>),
    /// A send on the channel is cut.
    Overflow(ChannelId),
    /// The transition that is written here has a range error.
    Range(Span),
    /// The property's expression has a range error.
    PropertyRange(PropertyId),
    /// An `invariant` is false, or an `order` is broken.
    Broken(PropertyId),
    /// No run lets time go on for ever.
    Timelock,
    /// A `reachable` is true, or an `hml` formula is.
    Met(PropertyId),
    /// A process of CCS has no step.
    NoStep,
    /// A cycle has no action. It says whether a run can still get from there to one.
    Livelock(Option<bool>),
    /// The party starves, perhaps only because of what another check reports.
    Starved(Starved, Option<Check>),
    /// An `hml` formula is false, and this part of it is at the end of the run that shows why.
    Hml(PropertyId, Option<hml::TermId>),
    /// A fair run breaks an `ltl` formula.
    Ltl(PropertyId),
}

impl FindingKey {
    /// The check that it settles.
    pub fn check(self) -> Check {
        match self {
            Self::Deadlock(..) | Self::NoStep => Check::Deadlock,
            Self::Reception(..) => Check::UnspecifiedReception,
            Self::Timelock => Check::Timelock,
            Self::Overflow(_) => Check::Overflow,
            Self::Range(_) | Self::PropertyRange(_) => Check::Range,
            Self::Livelock(_) => Check::Livelock,
            Self::Starved(..) => Check::Starvation,
            Self::Broken(id) | Self::Met(id) | Self::Hml(id, _) | Self::Ltl(id) => {
                Check::Property(id)
            }
        }
    }

    /// Whether it speaks against its check, and not for it.
    pub fn is_defect(self) -> bool {
        !matches!(self, Self::Met(_))
    }
}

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
