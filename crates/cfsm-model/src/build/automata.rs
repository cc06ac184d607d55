//! From a pattern to its deterministic automaton.
//!
//! A state is the set of positions that may come next. Every position leads on to a match, so only
//! a symbol that fits none of them rules one out.

use ahash::AHashMap;

use super::builder::{Builder, within};
use crate::diagnostic::Diagnosed;
use crate::syntax::{END, Pattern, Positions};
use crate::text::Text;
use crate::{Diagnostic, Matcher, MessageId, Span, limits};

/// State 0 is the start, and state 1 the one from which nothing matches.
pub(super) struct Automaton {
    /// For each state, the next on each symbol.
    pub(super) table: Vec<Vec<u32>>,
    accepting: Vec<bool>,
}

impl Builder<'_> {
    /// `fits` says whether a position, by its number, takes a symbol.
    pub(super) fn determinise<Name, Symbol>(
        &self,
        pattern: &Pattern<Name>,
        symbols: &[Symbol],
        fits: impl Fn(usize, &Symbol) -> bool,
        span: Span,
    ) -> Diagnosed<Automaton> {
        // `None` is state 1, and the empty set the state after a match which cannot go on.
        let mut sets = vec![Some(pattern.first().clone()), None];
        let mut numbers: AHashMap<_, _> = sets.iter().cloned().zip(0..).collect();
        let mut table = Vec::new();
        while let Some(set) = sets.get(table.len()).cloned() {
            let what = "states in the automaton of one pattern";
            within(sets.len(), limits::PATTERN_STATES, what, span)?;
            let mut row = Vec::new();
            for symbol in symbols {
                let mut next: Option<Positions> = None;
                for &position in set.iter().flatten() {
                    if position != END && fits(position, symbol) {
                        let (_, follows) = &pattern.positions[position];
                        self.spend(follows.len() / 4, span)?;
                        next.get_or_insert_default().extend(follows);
                    }
                }
                self.spend(1 + set.as_ref().map_or(0, |set| set.len() / 64), span)?;
                row.push(*numbers.entry(next).or_insert_with_key(|next| {
                    sets.push(next.clone());
                    sets.len() as u32 - 1
                }));
            }
            table.push(row);
        }
        let ends = |set: Option<Positions>| set.is_some_and(|set| set.contains(&END));
        let accepting = sets.into_iter().map(ends).collect();
        Ok(Automaton { table, accepting })
    }

    /// The automaton of `matches`. A position with no name takes any message.
    pub(super) fn matcher(
        &self,
        pattern: &Pattern<Option<Text>>,
        span: Span,
    ) -> Diagnosed<Matcher> {
        let message = |name: &Text| {
            let known = self.model.messages.iter().map(|message| &*message.name);
            let found = self.messages.get(&**name).copied();
            found.ok_or_else(|| Diagnostic::unknown("message", name, known))
        };
        let wanted: Vec<Option<MessageId>> = (pattern.positions.iter())
            .map(|(name, _)| name.as_ref().map(message).transpose())
            .collect::<Diagnosed<_>>()?;
        let mut named: Vec<_> = wanted.iter().flatten().copied().collect();
        named.sort_unstable();
        named.dedup();
        let symbols: Vec<_> = named.iter().copied().map(Some).chain([None]).collect();
        let fits = |position: usize, symbol: &_| [None, *symbol].contains(&wanted[position]);
        let Automaton { table, accepting } = self.determinise(pattern, &symbols, fits, span)?;
        Ok(Matcher {
            named,
            table,
            accepting,
        })
    }
}
