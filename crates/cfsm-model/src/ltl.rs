//! Linear temporal logic, over actions and conditions on states.
//!
//! Invariant: the terms form a tree, in which each comes after its parts. There are at most 64
//! atoms and 63 temporal operators, so a set of either fits in a word.

use index_vec::{IndexVec, index_vec};

use crate::{Expr, Symbol};

index_vec::define_index_type! {
    /// A part of a [`Formula`].
    pub struct TermId = u32;
}

/// A claim about a run. A position in a run is a state, and the step that leaves it.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    /// The last is the whole formula.
    pub terms: IndexVec<TermId, Term>,
    /// What it asks of single positions.
    pub atoms: Vec<Atom>,
}

/// A claim about one position.
#[derive(Clone, Debug)]
pub enum Atom {
    /// The step has this action. With no values given, any will do.
    Action(Symbol),
    /// This is true in the state.
    Condition(Expr),
}

/// A claim about a run from some position on. `F a` is `true U a`, and `G a` is `false R a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// `true` or `false`.
    Constant(bool),
    /// One of [`Formula::atoms`].
    Atom(usize),
    /// `!a`.
    Not(TermId),
    /// `a && b`.
    And(TermId, TermId),
    /// `a || b`.
    Or(TermId, TermId),
    /// `a -> b`.
    Implies(TermId, TermId),
    /// `X a`: from the next position.
    Next(TermId),
    /// `a U b`: `b` at some position, and `a` at all before it.
    Until(TermId, TermId),
    /// `a R b`: `b` up to and including the first position with `a`, or for ever.
    Release(TermId, TermId),
}

impl Term {
    /// Whether it speaks of later positions.
    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Next(_) | Self::Until(..) | Self::Release(..))
    }

    /// The same operator on other operands.
    pub(crate) fn map(self, to: impl Fn(TermId) -> TermId) -> Self {
        match self {
            Self::Constant(_) | Self::Atom(_) => self,
            Self::Not(a) => Self::Not(to(a)),
            Self::Next(a) => Self::Next(to(a)),
            Self::And(a, b) => Self::And(to(a), to(b)),
            Self::Or(a, b) => Self::Or(to(a), to(b)),
            Self::Implies(a, b) => Self::Implies(to(a), to(b)),
            Self::Until(a, b) => Self::Until(to(a), to(b)),
            Self::Release(a, b) => Self::Release(to(a), to(b)),
        }
    }

    /// Its operands, left to right.
    pub fn parts(self) -> impl Iterator<Item = TermId> {
        let parts = match self {
            Self::Constant(_) | Self::Atom(_) => [None, None],
            Self::Not(a) | Self::Next(a) => [Some(a), None],
            Self::And(a, b)
            | Self::Or(a, b)
            | Self::Implies(a, b)
            | Self::Until(a, b)
            | Self::Release(a, b) => [Some(a), Some(b)],
        };
        parts.into_iter().flatten()
    }
}

impl Formula {
    /// The whole formula.
    pub fn root(&self) -> TermId {
        self.terms.last_idx()
    }

    /// For each term, whether it is under an odd number of negations.
    pub fn negations(&self) -> IndexVec<TermId, bool> {
        let mut is_negated = index_vec![false; self.terms.len()];
        for (id, &term) in self.terms.iter_enumerated().rev() {
            for part in term.parts() {
                let negates = matches!(term, Term::Not(a) | Term::Implies(a, _) if a == part);
                is_negated[part] = is_negated[id] != negates;
            }
        }
        is_negated
    }

    /// Its conditions, each with its number among the atoms.
    pub fn conditions(&self) -> impl Iterator<Item = (usize, &Expr)> {
        let atoms = self.atoms.iter().enumerate();
        atoms.filter_map(|(number, atom)| match atom {
            Atom::Condition(condition) => Some((number, condition)),
            Atom::Action(_) => None,
        })
    }

    /// Its actions, each with its number among the atoms.
    pub fn actions(&self) -> impl Iterator<Item = (usize, &Symbol)> {
        let atoms = self.atoms.iter().enumerate();
        atoms.filter_map(|(number, atom)| match atom {
            Atom::Action(symbol) => Some((number, symbol)),
            Atom::Condition(_) => None,
        })
    }
}
