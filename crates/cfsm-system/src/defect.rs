//! What can be wrong at the end of a run. The run's last state says where each machine is.

use cfsm_model::{
    ChannelId, Check, MachineId, MessageId, MonitorState, PropertyId, RangeError, Span, StateId,
    TransitionId, hml,
};

use crate::{Letter, Time};

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Defect {
    /// Machines will never move again, and at least one of them is not done.
    Deadlock {
        /// The machines that are not done and the finished ones that they wait for, in order.
        stuck: Vec<Stuck>,
    },
    /// A message will never be received.
    UnspecifiedReception {
        /// Where it waits. The channel's receivers are the machines at fault.
        channel: ChannelId,
        /// The message.
        letter: Letter,
        /// Why it stays there.
        refusal: Refusal,
    },
    /// The next step would put more messages in a channel than the bound allows.
    Overflow {
        /// The transition that is cut.
        transition: TransitionId,
        /// The channel that is full.
        channel: ChannelId,
    },
    /// The next step has a range error.
    Range {
        /// The transition that fails.
        transition: TransitionId,
        /// How it fails.
        error: RangeError,
    },
    /// A property's expression has a range error in this state.
    PropertyRange {
        /// The property that has no value.
        property: PropertyId,
        /// How it fails.
        error: RangeError,
    },
    /// An invariant is false.
    Invariant {
        /// The property.
        property: PropertyId,
    },
    /// The action of the last step is out of order.
    Order {
        /// The property.
        property: PropertyId,
        /// The state of its monitor before that step, which says what was expected.
        before: MonitorState,
    },
    /// No run lets time go on for ever.
    Timelock {
        /// The moment that time never gets past. `None` when it has stopped already.
        horizon: Option<Time>,
        /// The states whose deadlines run out at that moment.
        deadlines: Vec<(MachineId, StateId)>,
    },
    /// The run ends in a loop with no action.
    Livelock {
        /// Whether a run can still get from the loop to an action. `None` when none does within
        /// the bound, but one might beyond it.
        can_escape: Option<bool>,
    },
    /// Something will never happen again, whatever the run does next.
    Starvation {
        /// What is left behind.
        starved: Starved,
        /// The transitions that wait for `quiescent` in vain.
        masked_timers: Vec<TransitionId>,
        /// If there are any, the machines that keep moving, and so mask them.
        busy: Vec<MachineId>,
    },
    /// The run explains why an `hml` formula is false.
    Hml {
        /// The property.
        property: PropertyId,
        /// The part of the formula that is false at its end, unless the steps say it all.
        rest: Option<hml::TermId>,
    },
    /// The run is fair, or the start of one that is, and breaks an `ltl` formula.
    Ltl {
        /// The property.
        property: PropertyId,
        /// Whether it is broken only because no step follows, so that the last state repeats.
        is_final: bool,
    },
}

impl Defect {
    /// The check that it violates.
    pub fn check(&self) -> Check {
        match *self {
            Self::Deadlock { .. } => Check::Deadlock,
            Self::UnspecifiedReception { .. } => Check::UnspecifiedReception,
            Self::Timelock { .. } => Check::Timelock,
            Self::Overflow { .. } => Check::Overflow,
            Self::Range { .. } | Self::PropertyRange { .. } => Check::Range,
            Self::Invariant { property }
            | Self::Order { property, .. }
            | Self::Hml { property, .. }
            | Self::Ltl { property, .. } => Check::Property(property),
            Self::Livelock { .. } => Check::Livelock,
            Self::Starvation { .. } => Check::Starvation,
        }
    }
}

/// A machine in a deadlock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stuck {
    /// The machine.
    pub machine: MachineId,
    /// Its transitions that lack only room in a channel with a capacity.
    pub held: Vec<TransitionId>,
    /// The machines that could have set it going, in ascending order. It may be among them.
    pub waits_for: Vec<MachineId>,
}

/// Why a message is never received.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// All the channel's receivers, if it has any, will never move again.
    Frozen,
    /// A receiver may still move, but has no path to a receive that fits the message.
    Unreadable,
}

/// What starves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Starved {
    /// A machine that is not in a final state never moves again.
    Machine(MachineId),
    /// A channel that is not empty is never read again.
    Channel(ChannelId),
}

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
