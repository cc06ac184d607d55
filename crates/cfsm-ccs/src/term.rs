//! A file as it is written. Equal terms are one term, and no term owns another, so none is deep.

use cfsm_graph::Label;
use cfsm_model::Span;
use index_vec::IndexVec;

use crate::filter::{FilterId, Filters};

index_vec::define_index_type! {
    /// A term of a file.
    pub struct TermId = u32;
}

index_vec::define_index_type! {
    /// A name on which an input meets an output.
    pub(crate) struct Channel = u32;
}

index_vec::define_index_type! {
    /// A definition of a process, in the order of the file.
    pub(crate) struct DefinitionId = u32;
}

/// `tau`, an input or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action(u32);

impl Action {
    /// The silent action.
    pub const TAU: Self = Self(0);

    pub(crate) fn new(channel: Channel, is_output: bool) -> Self {
        Self(1 + 2 * channel.raw() + u32::from(is_output))
    }

    pub(crate) fn all(channels: usize) -> impl Iterator<Item = Self> {
        (0..=2 * channels as u32).map(Self)
    }

    pub(crate) fn channel(self) -> Option<Channel> {
        Some(Channel::from_raw(self.0.checked_sub(1)? / 2))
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Nil,
    Prefix(Action, TermId),
    Choice(Vec<TermId>),
    Parallel(Vec<TermId>),
    /// A restriction or a relabelling.
    Filtered(TermId, FilterId),
    Named(DefinitionId),
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) name: String,
    /// Of its name, and of the whole statement.
    pub(crate) span: Span,
    pub(crate) whole: Span,
    /// Its name as a term.
    pub(crate) term: TermId,
    pub(crate) body: TermId,
    /// Whether another definition names it.
    pub(crate) is_used: bool,
}

#[derive(Debug)]
pub(crate) struct File {
    pub(crate) terms: IndexVec<TermId, Term>,
    /// Where each term is first written: for a prefix its action, and for a name its definition.
    pub(crate) spans: IndexVec<TermId, Span>,
    pub(crate) definitions: IndexVec<DefinitionId, Definition>,
    pub(crate) channels: IndexVec<Channel, String>,
    pub(crate) filters: Filters,
}

impl File {
    /// The term `0`, which every file has.
    pub(crate) const NIL: TermId = TermId::from_raw_unchecked(0);

    /// The terms whose first steps make the first steps of a term.
    pub(crate) fn unguarded(&self, term: TermId) -> &[TermId] {
        match &self.terms[term] {
            Term::Nil | Term::Prefix(..) => &[],
            Term::Choice(terms) | Term::Parallel(terms) => terms,
            Term::Filtered(term, _) => std::slice::from_ref(term),
            Term::Named(id) => std::slice::from_ref(&self.definitions[*id].body),
        }
    }
}
