//! A file as it is written. Equal terms are one term, and no term owns another, so none is deep.

use cfsm_model::Span;
use index_vec::IndexVec;

use crate::action::{Action, Port};
use crate::filter::{FilterId, Filters};

index_vec::define_index_type! {
    /// A term of a file.
    pub struct TermId = u32;
}

index_vec::define_index_type! {
    /// A definition of a process, in the order of the file.
    pub(crate) struct DefinitionId = u32;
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
    pub(crate) channels: IndexVec<Port, String>,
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
