//! Actions, components and offers as text. Distinct components never have the same text.

use cfsm_model::{Position, Span};

use crate::action::Action;
use crate::filter::{FilterId, Image};
use crate::step::StatePart;
use crate::term::{Term, TermId};
use crate::{Process, Share};

/// A term whose text is longer than this is cut short, and told by its place.
const LONGEST: usize = 60;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Choice,
    Parallel,
    Prefix,
    Filter,
}

impl Process {
    /// `a`, `'a` or `tau`.
    pub fn action_text(&self, action: Action) -> String {
        let mark = if action.is_output() { "'" } else { "" };
        match action.channel() {
            Some(channel) => format!("{mark}{}", self.file.channels[channel]),
            None => "tau".to_owned(),
        }
    }

    /// A component's name, or else its term.
    pub fn component_text(&self, term: TermId) -> String {
        if let Term::Named(id) = self.file.terms[term] {
            return self.file.definitions[id].name.clone();
        }
        let mut text = String::new();
        if self.write(term, Precedence::Choice, 0, &mut text).is_some() {
            return text;
        }
        text.truncate(LONGEST / 2);
        let Position { line, column } = self.source.position(self.file.spans[term]);
        let mark = if matches!(self.file.terms[term], Term::Choice(_)) {
            "+"
        } else {
            ""
        };
        format!("{text}…{mark}@{line}:{column}")
    }

    /// Where a component is written, unless it is `0`.
    pub fn component_span(&self, term: TermId) -> Option<Span> {
        (self.file.terms[term] != Term::Nil).then(|| self.file.spans[term])
    }

    /// The actions that a component is ready for, as it writes them.
    pub fn readiness(&self, term: TermId) -> impl Iterator<Item = Action> {
        self.offers[term].iter().map(|offer| offer.action)
    }

    /// The action of a component in a step as it writes it, and where.
    pub fn prefix(&self, share: Share) -> (Action, Span) {
        let offer = share.offer(&self.offers);
        (offer.action, offer.span)
    }

    /// What a component becomes in a step.
    pub fn target_text(&self, share: Share) -> String {
        let mut texts: Vec<(String, Precedence)> = Vec::new();
        let inside = |(text, own): (String, Precedence), outer| match own < outer {
            true => format!("({text})"),
            false => text,
        };
        for &part in &share.offer(&self.offers).target.0 {
            let next = match part {
                StatePart::Component(term) => (self.component_text(term), self.binding(term)),
                StatePart::Parallel(count) => {
                    let operands = texts.drain(texts.len() - count as usize..);
                    let operands = operands.map(|it| inside(it, Precedence::Prefix));
                    (Vec::from_iter(operands).join(" | "), Precedence::Parallel)
                }
                StatePart::Filter(filter) => {
                    let operand = texts.pop().map(|it| inside(it, Precedence::Filter));
                    (
                        operand.unwrap_or_default() + &self.filter_text(filter),
                        Precedence::Filter,
                    )
                }
            };
            texts.push(next);
        }
        texts.pop().map(|(text, _)| text).unwrap_or_default()
    }

    fn binding(&self, term: TermId) -> Precedence {
        match self.file.terms[term] {
            Term::Choice(_) => Precedence::Choice,
            Term::Parallel(_) => Precedence::Parallel,
            Term::Prefix(..) => Precedence::Prefix,
            _ => Precedence::Filter,
        }
    }

    /// Gives up once the text is too long, which also limits the recursion.
    fn write(
        &self,
        term: TermId,
        outer: Precedence,
        depth: usize,
        text: &mut String,
    ) -> Option<()> {
        (text.len().max(depth) <= LONGEST).then_some(())?;
        let needs_brackets = self.binding(term) < outer;
        text.extend(needs_brackets.then_some('('));
        let mut join = |terms: &[TermId], sign, binding| {
            terms.iter().enumerate().try_for_each(|(at, &term)| {
                text.push_str(if at > 0 { sign } else { "" });
                self.write(term, binding, depth + 1, text)
            })
        };
        match &self.file.terms[term] {
            Term::Nil => text.push('0'),
            Term::Named(id) => text.push_str(&self.file.definitions[*id].name),
            Term::Choice(terms) => join(terms, " + ", Precedence::Parallel)?,
            Term::Parallel(terms) => join(terms, " | ", Precedence::Prefix)?,
            Term::Prefix(action, rest) => {
                *text += &format!("{}.", self.action_text(*action));
                self.write(*rest, Precedence::Prefix, depth + 1, text)?;
            }
            Term::Filtered(inner, filter) => {
                self.write(*inner, Precedence::Filter, depth + 1, text)?;
                *text += &self.filter_text(*filter);
            }
        }
        text.extend(needs_brackets.then_some(')'));
        (text.len() <= LONGEST).then_some(())
    }

    fn filter_text(&self, filter: FilterId) -> String {
        let (mut restricted, mut renamed) = (Vec::new(), Vec::new());
        let channels = &self.file.channels;
        for &(old, new) in self.file.filters.rules(filter) {
            match new {
                Image::Restricted => restricted.push(channels[old].clone()),
                Image::Hidden => renamed.push(format!("tau/{}", channels[old])),
                Image::Renamed(new) => renamed.push(format!("{}/{}", channels[new], channels[old])),
            }
        }
        let restriction = format!(" \\ {{{}}}", restricted.join(", "));
        match (restricted.is_empty(), renamed.is_empty()) {
            (_, true) => restriction,
            (true, false) => format!("[{}]", renamed.join(", ")),
            (false, false) => format!("{restriction}[{}]", renamed.join(", ")),
        }
    }
}
