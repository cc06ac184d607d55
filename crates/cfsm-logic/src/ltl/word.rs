//! What a formula says of one run, straight from its definition and with no automaton.

use cfsm_model::ltl::{Formula, Term, TermId};
use index_vec::IndexVec;

/// What is known of the atoms at one position, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordPosition {
    /// Those that are true.
    pub trues: u64,
    /// Those that are false.
    pub falses: u64,
}

impl WordPosition {
    /// These atoms are true, and all others false.
    pub fn exactly(trues: u64) -> Self {
        let falses = !trues;
        Self { trues, falses }
    }

    /// These of a formula's conditions are true, and its actions are not known.
    pub fn before_step(formula: &Formula, trues: u64) -> Self {
        let conditions = formula.conditions().fold(0, |all, (at, _)| all | 1 << at);
        let falses = conditions & !trues;
        Self { trues, falses }
    }

    pub(super) fn value(self, atom: usize) -> Option<bool> {
        let has = |atoms: u64| atoms >> atom & 1 == 1;
        has(self.trues | self.falses).then_some(has(self.trues))
    }
}

type Truth = Option<bool>;

/// `or` if `true` is decisive, and `and` if `false` is.
fn join(decisive: bool, left: Truth, right: Truth) -> Truth {
    match left == Some(decisive) || right == Some(decisive) {
        true => Some(decisive),
        false => left.and(right),
    }
}

/// The truth of each term at the first of at least one position. After the last comes the one at
/// `loop_start`. Without a loop anything may come, and `None` is a truth that may depend on it.
pub fn evaluate(
    formula: &Formula,
    word: &[WordPosition],
    loop_start: Option<usize>,
) -> IndexVec<TermId, Option<bool>> {
    let mut rows: IndexVec<TermId, Vec<Truth>> = IndexVec::new();
    let next = |row: &[Truth], at: usize| match row.get(at + 1) {
        Some(&truth) => truth,
        None => row[loop_start?],
    };
    for &term in &formula.terms {
        let mut row = vec![Some(matches!(term, Term::Release(..))); word.len()];
        // The second lap carries what the first found in the loop past the loop's end.
        for at in (0..2).flat_map(|_| (0..word.len()).rev()) {
            let of = |part: TermId| rows[part][at];
            row[at] = match term {
                Term::Constant(value) => Some(value),
                Term::Atom(atom) => word[at].value(atom),
                Term::Not(a) => of(a).map(|it| !it),
                Term::And(a, b) => join(false, of(a), of(b)),
                Term::Or(a, b) => join(true, of(a), of(b)),
                Term::Implies(a, b) => join(true, of(a).map(|it| !it), of(b)),
                Term::Next(a) => next(&rows[a], at),
                Term::Until(a, b) => join(true, of(b), join(false, of(a), next(&row, at))),
                Term::Release(a, b) => join(false, of(b), join(true, of(a), next(&row, at))),
            };
        }
        term.parts()
            .for_each(|part| rows[part] = vec![rows[part][0]]);
        rows.push(row);
    }
    rows.iter().map(|row| row[0]).collect()
}
