//! What a step of CCS shows: an input, an output, or nothing.

use cfsm_graph::Label;

/// `tau`, an input or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action(u32);

impl Action {
    /// The silent action.
    pub const TAU: Self = Self(0);

    pub(crate) fn new(channel: Port, is_output: bool) -> Self {
        Self(1 + 2 * channel.raw() + u32::from(is_output))
    }

    pub(crate) fn all(channels: usize) -> impl Iterator<Item = Self> {
        (0..=2 * channels as u32).map(Self)
    }

    pub(crate) fn channel(self) -> Option<Port> {
        Some(Port::from_raw(self.0.checked_sub(1)? / 2))
    }

    pub(crate) fn is_output(self) -> bool {
        self != Self::TAU && self.0.is_multiple_of(2)
    }

    /// The action that it meets.
    pub(crate) fn complement(self) -> Option<Self> {
        Some(Self::new(self.channel()?, !self.is_output()))
    }

    /// What its edges are labelled with in a [`Space`](crate::Space).
    pub fn label(self) -> Label {
        Label::from_raw(self.0)
    }
}

index_vec::define_index_type! {
    /// A name on which an input meets an output.
    pub(crate) struct Port = u32;
}
