//! Regular patterns, as `order` and `matches` write them.
//!
//! Each name written in a pattern is a position, and the pattern is which may follow which.

use std::collections::BTreeSet;

use super::{Token, Tokens};
use crate::diagnostic::Diagnosed;
use crate::{Diagnostic, limits};

pub(crate) type Positions = BTreeSet<usize>;

/// Reads what stands at one position. `None` is the empty word.
type ReadName<'r, Name> = &'r dyn Fn(&mut Tokens) -> Diagnosed<Option<Name>>;

/// A part of a pattern.
#[derive(Default)]
struct PatternPart {
    may_be_empty: bool,
    first: Positions,
    last: Positions,
}

pub(crate) struct Pattern<Name> {
    /// For each position, its name and what may follow it.
    pub(crate) positions: Vec<(Name, Positions)>,
    whole: PatternPart,
}

/// What follows the last position of a match, in a pattern that is [`Pattern::ended`].
pub(crate) const END: usize = usize::MAX;

impl<Name> Pattern<Name> {
    pub(crate) fn read(tokens: &mut Tokens, name: ReadName<Name>) -> Diagnosed<Self> {
        let mut pattern = Self {
            positions: Vec::new(),
            whole: PatternPart::default(),
        };
        pattern.whole = pattern.choice(tokens, name)?;
        Ok(pattern)
    }

    /// The positions at which a match may start.
    pub(crate) fn first(&self) -> &Positions {
        &self.whole.first
    }

    /// The same, with [`END`] wherever a match may end.
    pub(crate) fn ended(mut self) -> Self {
        self.link(&self.whole.last.clone(), &Positions::from([END]));
        self.whole
            .first
            .extend(self.whole.may_be_empty.then_some(END));
        self
    }

    fn link(&mut self, from: &Positions, to: &Positions) {
        from.iter()
            .for_each(|&position| self.positions[position].1.extend(to));
    }

    fn choice(&mut self, tokens: &mut Tokens, name: ReadName<Name>) -> Diagnosed<PatternPart> {
        let mut whole = PatternPart::default();
        let sequence = |tokens: &mut Tokens| self.sequence(tokens, name);
        for part in tokens.nested(|tokens| tokens.separated("|", sequence))? {
            whole.may_be_empty |= part.may_be_empty;
            whole.first.extend(part.first);
            whole.last.extend(part.last);
        }
        Ok(whole)
    }

    fn sequence(&mut self, tokens: &mut Tokens, name: ReadName<Name>) -> Diagnosed<PatternPart> {
        let mut whole = self.item(tokens, name)?;
        while tokens.next != Token::End && !["|", ")"].contains(&tokens.peek()) {
            let mut next = self.item(tokens, name)?;
            if next.first.is_empty() {
                continue;
            }
            self.link(&whole.last, &next.first);
            if whole.may_be_empty {
                whole.first.extend(next.first);
            }
            if next.may_be_empty {
                next.last.extend(whole.last);
            }
            whole.last = next.last;
            whole.may_be_empty &= next.may_be_empty;
        }
        Ok(whole)
    }

    fn item(&mut self, tokens: &mut Tokens, name: ReadName<Name>) -> Diagnosed<PatternPart> {
        let mark = tokens.mark();
        let mut part = PatternPart::default();
        if tokens.eat("(") {
            part = self.choice(tokens, name)?;
            tokens.need(")")?;
        } else if let Some(name) = name(tokens)? {
            if self.positions.len() == limits::PATTERN_NAMES {
                let message = format!("this pattern has more than {} names", limits::PATTERN_NAMES);
                return Err(Diagnostic::error(tokens.since(mark).span, message));
            }
            part.first.insert(self.positions.len());
            part.last.insert(self.positions.len());
            self.positions.push((name, Positions::new()));
        } else {
            part.may_be_empty = true;
        }
        let mut repeats = false;
        while let Some(suffix) = ["*", "+", "?"]
            .into_iter()
            .find(|suffix| tokens.eat(suffix))
        {
            repeats |= suffix != "?";
            part.may_be_empty |= suffix != "+";
        }
        if repeats {
            self.link(&part.last, &part.first);
        }
        Ok(part)
    }
}
