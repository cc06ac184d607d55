//! From the text of an `hml` or an `ltl` property to its formula.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::scope::Scope;
use crate::diagnostic::Diagnosed;
use crate::ltl::{Atom, Formula, Term, TermId};
use crate::syntax::{Token, Tokens, parse, parse_words};
use crate::text::Text;
use crate::{ActionId, Diagnostic, PropertyKind, Symbol, hml, limits};

impl Builder<'_> {
    pub(super) fn hml(&self, text: &Text) -> Diagnosed<PropertyKind> {
        let mut symbols = BTreeMap::new();
        let formula = hml::Formula::parse_with(text, |action, span| {
            if action != hml::TAU && !symbols.contains_key(action) {
                let symbol = self.hml_symbol(action).map_err(|error| Diagnostic {
                    span: Some(span),
                    ..error
                })?;
                symbols.insert(action.to_owned(), symbol);
            }
            Ok(())
        });
        let formula = formula.map_err(|error| Diagnostic {
            span: error.span.map(|span| text.span_of(span.start..span.end)),
            ..error
        })?;
        Ok(PropertyKind::Hml { formula, symbols })
    }

    fn hml_symbol(&self, written: &str) -> Diagnosed<Symbol> {
        if let Some(&action) = self.actions.get(written) {
            let values = None;
            return Ok(Symbol { action, values });
        }
        let (name, values) = written.split_at(written.find('(').unwrap_or(written.len()));
        self.known_action(&Text::outside(name))?;
        let quoted = Text::outside(&format!("'{name}'{values}"));
        parse(&quoted, |tokens| {
            let symbol = self.symbol(tokens)?;
            match tokens.next {
                Token::End => Ok(symbol),
                _ => Err(tokens.expected("constant values in brackets")),
            }
        })
    }

    pub(super) fn ltl(&self, text: &Text) -> Diagnosed<PropertyKind> {
        LtlReader::read(Some(self), text).map(|it| PropertyKind::Ltl(it.formula))
    }
}

impl Formula {
    /// Reads a formula about the actions of CCS, and gives the name of each atom.
    pub fn over_labels(text: &str) -> Result<(Self, Vec<String>), Diagnostic> {
        let reader = LtlReader::read(None, &Text::outside(text))?;
        let names = reader.spellings.iter().map(Text::to_string).collect();
        Ok((reader.formula, names))
    }
}

impl<'a> LtlReader<'a> {
    fn read(builder: Option<&'a Builder<'a>>, text: &Text) -> Diagnosed<Self> {
        let mut reader = Self {
            builder,
            formula: Formula::default(),
            spellings: Vec::new(),
        };
        parse_words(text, builder.is_none(), |tokens| reader.implication(tokens))?;
        let terms = reader.formula.terms.iter();
        let operators = terms.filter(|term| term.is_temporal()).count();
        let sizes = [
            (operators, limits::LTL_OPERATORS, "temporal operators"),
            (
                reader.spellings.len(),
                limits::LTL_ATOMS,
                "actions and conditions",
            ),
        ];
        match sizes.into_iter().find(|(count, most, _)| count > most) {
            None => Ok(reader),
            Some((_, most, what)) => {
                let message = format!("this formula has more than {most} {what}");
                Err(Diagnostic::error(text.span, message).help("split it into several properties"))
            }
        }
    }
}

struct LtlReader<'a> {
    /// Without one, the formula is about a CCS process.
    builder: Option<&'a Builder<'a>>,
    formula: Formula,
    /// The text of each atom.
    spellings: Vec<Text>,
}

#[derive(Clone, Copy)]
enum Join {
    Plain(fn(TermId, TermId) -> Term),
    WeakUntil,
    Equivalence,
}

/// The binary operators with their spellings, loosest first. All group to the right.
const LEVELS: [&[(&[&str], Join)]; 5] = [
    &[(&["<->"], Join::Equivalence)],
    &[(&["->", "implies"], Join::Plain(Term::Implies))],
    &[(&["||", "or", "\\/"], Join::Plain(Term::Or))],
    &[(&["&&", "and", "/\\"], Join::Plain(Term::And))],
    &[
        (&["U"], Join::Plain(Term::Until)),
        (&["R", "V"], Join::Plain(Term::Release)),
        (&["W"], Join::WeakUntil),
    ],
];

impl LtlReader<'_> {
    fn implication(&mut self, tokens: &mut Tokens) -> Diagnosed<TermId> {
        self.binary(tokens, 0)
    }

    fn binary(&mut self, tokens: &mut Tokens, level: usize) -> Diagnosed<TermId> {
        let Some(operators) = LEVELS.get(level) else {
            return tokens.nested(|tokens| self.unary(tokens));
        };
        let left = self.binary(tokens, level + 1)?;
        let is_next = |(words, _): &&(&[&str], Join)| words.iter().any(|word| tokens.eat(word));
        let Some(&(_, join)) = operators.iter().find(is_next) else {
            return Ok(left);
        };
        let right = tokens.nested(|tokens| self.binary(tokens, level))?;
        if self.formula.terms.len() > limits::LTL_TERMS {
            let error = Diagnostic::error(
                tokens.span(),
                "this formula is too large once `<->` and `W` are written out",
            );
            return Err(error.help("split it into several properties"));
        }
        let term = match join {
            Join::Plain(join) => join(left, right),
            Join::WeakUntil => {
                let either = Term::Or(left, self.copy(right));
                Term::Release(right, self.formula.terms.push(either))
            }
            Join::Equivalence => {
                let either = Term::Or(self.copy(left), self.copy(right));
                let terms = &mut self.formula.terms;
                let (both, either) = (terms.push(Term::And(left, right)), terms.push(either));
                Term::Or(both, terms.push(Term::Not(either)))
            }
        };
        Ok(self.formula.terms.push(term))
    }

    /// The terms form a tree, so one that is needed twice is copied. Its parts come just before it.
    fn copy(&mut self, id: TermId) -> TermId {
        let (terms, mut first, mut waiting) = (&mut self.formula.terms, id, vec![id]);
        while let Some(part) = waiting.pop() {
            first = first.min(part);
            waiting.extend(terms[part].parts());
        }
        let offset = terms.len() - first.index();
        for original in first.index()..=id.index() {
            terms.push(terms[original].map(|part| part + offset));
        }
        id + offset
    }

    fn unary(&mut self, tokens: &mut Tokens) -> Diagnosed<TermId> {
        let word = tokens.peek();
        // `GF` is two operators, unless an action has that name.
        let is_prefix = tokens.next == Token::Word
            && word.chars().all(|c| "GFX".contains(c))
            && (word.len() == 1 || self.builder.is_none_or(|it| !it.actions.contains_key(word)));
        let operators = match word {
            "!" | "not" => "!",
            "[]" => "G",
            "<>" => "F",
            _ if is_prefix => word,
            _ => return self.operand(tokens),
        };
        tokens.advance();
        let mut id = tokens.nested(|tokens| self.unary(tokens))?;
        let terms = &mut self.formula.terms;
        for operator in operators.chars().rev() {
            let term = match operator {
                'G' => Term::Release(terms.push(Term::Constant(false)), id),
                'F' => Term::Until(terms.push(Term::Constant(true)), id),
                'X' => Term::Next(id),
                _ => Term::Not(id),
            };
            id = terms.push(term);
        }
        Ok(id)
    }

    fn operand(&mut self, tokens: &mut Tokens) -> Diagnosed<TermId> {
        let mark = tokens.mark();
        let atom = if tokens.eat("(") {
            let inside = self.implication(tokens)?;
            return tokens.need(")").map(|()| inside);
        } else if let Ok(value) = tokens.peek().to_lowercase().parse()
            && (tokens.peek().starts_with(char::is_lowercase)
                || self
                    .builder
                    .is_none_or(|it| !it.actions.contains_key(tokens.peek())))
        {
            tokens.advance();
            return Ok(self.formula.terms.push(Term::Constant(value)));
        } else if tokens.eat("{") {
            let refusal = || {
                Diagnostic::error(
                    tokens.span(),
                    "a process has actions, but no conditions on its state",
                )
            };
            let builder = self.builder.ok_or_else(refusal)?;
            let condition = tokens.expression()?;
            tokens.need("}")?;
            Atom::Condition(builder.typed(&condition, true, &Scope::default())?)
        } else if matches!(tokens.next, Token::Symbol | Token::End) {
            let error = tokens.expected("an action, `{condition}`, `G`, `F`, `X`, `!` or `(`");
            return Err(match tokens.peek() {
                "[" | "<" => error.help("write `G` for always, and `F` for eventually"),
                _ => error,
            });
        } else {
            Atom::Action(self.action(tokens)?)
        };
        let spelling = tokens.since(mark);
        let mut known = self.spellings.iter().take(limits::LTL_ATOMS);
        let number = known.position(|it| **it == *spelling).unwrap_or_else(|| {
            self.spellings.push(spelling);
            self.formula.atoms.push(atom);
            self.spellings.len() - 1
        });
        Ok(self.formula.terms.push(Term::Atom(number)))
    }

    fn action(&self, tokens: &mut Tokens) -> Diagnosed<Symbol> {
        let Some(builder) = self.builder else {
            let (name, values) = (tokens.name("an action")?, None);
            let known = self
                .spellings
                .iter()
                .take(limits::LTL_ATOMS)
                .position(|it| **it == *name);
            let action = ActionId::new(known.unwrap_or(self.spellings.len()));
            return Ok(Symbol { action, values });
        };
        let name = tokens.peek();
        let is_of_state = builder.globals.contains_key(name)
            || builder.machines.contains_key(name)
            || builder.arrays.contains_key(name);
        builder.symbol(tokens).map_err(|error| match is_of_state {
            true => error.help("a condition on the state goes in braces: `{A @ idle}`"),
            false => error,
        })
    }
}
