//! The questions that can be asked of a model.

use crate::{Property, PropertyId};

/// A question about a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    /// Can machines come to wait only for machines that have stopped?
    Deadlock,
    /// Can a message arrive that is never received?
    UnspecifiedReception,
    /// Is some state never entered?
    NonExecutable,
    /// Can a value leave its range?
    Range,
    /// Can time come to a stop?
    Timelock,
    /// Does the bound cut a step?
    Overflow,
    /// Can the protocol run for ever with no action?
    Livelock,
    /// Can a machine or a channel be left behind for ever?
    Starvation,
    /// Does one of the model's own properties hold?
    Property(PropertyId),
}

impl Check {
    /// Each check that is no property, with its name.
    pub const BUILT_IN: [(Self, &str); 8] = [
        (Self::Deadlock, "deadlock"),
        (Self::UnspecifiedReception, "unspecified-reception"),
        (Self::NonExecutable, "non-executable"),
        (Self::Range, "range"),
        (Self::Timelock, "timelock"),
        (Self::Overflow, "overflow"),
        (Self::Livelock, "livelock"),
        (Self::Starvation, "starvation"),
    ];

    /// Its name on the command line and in reports, given whose properties it may be about.
    pub fn name(self, owner: &impl AsRef<[Property]>) -> &str {
        let built_in = || {
            Self::BUILT_IN
                .iter()
                .find(|(check, _)| *check == self)
                .map_or("", |it| it.1)
        };
        self.property(owner)
            .map_or_else(built_in, |property| &property.name)
    }

    /// The property that it is, unless it is built in.
    pub fn property(self, owner: &impl AsRef<[Property]>) -> Option<&Property> {
        let Self::Property(id) = self else {
            return None;
        };
        owner.as_ref().get(id.index())
    }

    /// Whether it is an `hml` or an `ltl` property.
    pub fn is_temporal(self, owner: &impl AsRef<[Property]>) -> bool {
        self.property(owner).is_some_and(|it| it.kind.is_temporal())
    }

    /// Whether it is about cycles or about what can still happen, and not about single states.
    pub fn needs_graph(self, owner: &impl AsRef<[Property]>) -> bool {
        matches!(self, Self::Livelock | Self::Starvation) || self.is_temporal(owner)
    }

    /// Whether it is about machines that will never move again.
    pub fn is_standstill(self) -> bool {
        matches!(self, Self::Deadlock | Self::UnspecifiedReception)
    }
}
