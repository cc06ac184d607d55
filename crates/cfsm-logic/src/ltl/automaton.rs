//! The generalised Büchi automaton for the runs that break a formula, by a tableau (Couvreur).
//!
//! A state is a set of *claims*, terms that the rest of the run has to satisfy. Its moves are worked
//! out only for the letters that occur. A run is accepted unless it postpones some claim for ever.

use cfsm_graph::{Budget, Stop};
use cfsm_model::ltl::{Formula, Term, TermId};
use index_vec::{IndexVec, index_vec};

use super::WordPosition;

/// One way to satisfy some claims at a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Tableau {
    /// The claims that it leaves to the next position.
    pub(super) next: u64,
    /// Those among them that promise something, and do not deliver it here.
    pub(super) postponed: u64,
}

pub(super) struct Buchi<'a> {
    formula: &'a Formula,
    /// For each term, the truth that would help to break the formula.
    wanted: IndexVec<TermId, bool>,
    /// For each temporal term, the claim that it leaves to the next position, as a bit.
    bits: IndexVec<TermId, u64>,
    /// The term of each claim.
    claims: Vec<TermId>,
    /// The claims that an accepted run makes only finitely often. No accepted cycle postpones one.
    pub(super) passing: u64,
    budget: &'a Budget<'a>,
}

impl<'a> Buchi<'a> {
    /// The state in which the one claim is that the formula is false.
    pub(super) const START: u64 = 1;

    pub(super) fn new(formula: &'a Formula, budget: &'a Budget<'a>) -> Self {
        let mut automaton = Self {
            formula,
            wanted: formula.negations(),
            bits: index_vec![0; formula.terms.len()],
            claims: vec![formula.root()],
            passing: 0,
            budget,
        };
        let mut recurs = index_vec![false; formula.terms.len()];
        for (id, &term) in formula.terms.iter_enumerated().rev() {
            term.parts().for_each(|part| recurs[part] = recurs[id]);
            let claim = match term {
                Term::Next(then) => then,
                Term::Until(left, right) | Term::Release(left, right) => {
                    recurs[if automaton.is_promise(id) {
                        left
                    } else {
                        right
                    }] = true;
                    id
                }
                _ => continue,
            };
            automaton.bits[id] = 1 << automaton.claims.len();
            automaton.claims.push(claim);
            if !recurs[id] {
                automaton.passing |= automaton.bits[id];
            }
        }
        automaton
    }

    /// Whether an `U` or an `R` acts as an `U`, with the negations above it.
    fn is_promise(&self, id: TermId) -> bool {
        matches!(self.formula.terms[id], Term::Until(..)) == self.wanted[id]
    }

    /// The ways to satisfy a state's claims. None asks more than another.
    pub(super) fn ways(&self, state: u64, letter: WordPosition) -> Result<Vec<Tableau>, Stop> {
        let mut ways = vec![Tableau::default()];
        for (bit, &claim) in self.claims.iter().enumerate() {
            if state >> bit & 1 == 1 {
                ways = self.both(&ways, &self.satisfy(claim, letter)?)?;
            }
        }
        Ok(ways)
    }

    fn satisfy(&self, id: TermId, letter: WordPosition) -> Result<Vec<Tableau>, Stop> {
        let (term, wanted, next) = (self.formula.terms[id], self.wanted[id], self.bits[id]);
        let part = |part| self.satisfy(part, letter);
        let given = |is_so: bool| Ok(Vec::from_iter(is_so.then(Tableau::default)));
        let later = |postponed| vec![Tableau { next, postponed }];
        match term {
            Term::Constant(value) => given(value == wanted),
            Term::Atom(atom) => given(letter.value(atom) == Some(wanted)),
            Term::Not(a) => part(a),
            Term::And(a, b) | Term::Or(a, b) | Term::Implies(a, b) => {
                match matches!(term, Term::And(..)) == wanted {
                    true => self.both(&part(a)?, &part(b)?),
                    false => self.either(part(a)?, part(b)?),
                }
            }
            Term::Next(_) => Ok(later(0)),
            Term::Until(a, b) | Term::Release(a, b) => match self.is_promise(id) {
                true => self.either(part(b)?, self.both(&part(a)?, &later(next))?),
                false => self.both(&part(b)?, &self.either(part(a)?, later(0))?),
            },
        }
    }

    fn both(&self, left: &[Tableau], right: &[Tableau]) -> Result<Vec<Tableau>, Stop> {
        let joined = left.iter().flat_map(|one| {
            right.iter().map(|other| Tableau {
                next: one.next | other.next,
                postponed: one.postponed | other.postponed,
            })
        });
        self.either(Vec::new(), joined)
    }

    fn either(
        &self,
        mut ways: Vec<Tableau>,
        others: impl IntoIterator<Item = Tableau>,
    ) -> Result<Vec<Tableau>, Stop> {
        let covers =
            |a: Tableau, b: Tableau| a.next & !b.next == 0 && a.postponed & !b.postponed == 0;
        for (done, new) in others.into_iter().enumerate() {
            self.budget.tick(done + 1)?;
            if !ways.iter().any(|&old| covers(old, new)) {
                ways.retain(|&old| !covers(new, old));
                ways.push(new);
            }
        }
        Ok(ways)
    }
}
