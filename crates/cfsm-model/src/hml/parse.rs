//! Reads a formula. Its names follow the rules of CCS, so it shares no tokens with expressions.

use std::str::FromStr;

use ahash::AHashMap;
use index_vec::IndexVec;

use super::{Definition, DefinitionId, Formula, Modality, Term, TermId};
use crate::diagnostic::Diagnosed;
use crate::suggest::suggestion;
use crate::{Diagnostic, Span, limits};

/// Each opening bracket, with its closing one. The doubled ones are weak.
const BRACKETS: [(&str, &str); 4] = [("<<", ">>"), ("[[", "]]"), ("<", ">"), ("[", "]")];

/// A variable, from its first mention on.
struct Variable<'t> {
    name: &'t str,
    /// Its definition, or its first use while it has none.
    span: Span,
    definition: Option<Definition>,
    /// The other variables that its definition uses.
    uses: Vec<DefinitionId>,
}

struct Parser<'t, 'c> {
    text: &'t str,
    /// Never before a space or a comment.
    at: usize,
    depth: usize,
    formula: Formula,
    variables: IndexVec<DefinitionId, Variable<'t>>,
    numbers: AHashMap<&'t str, DefinitionId>,
    /// The variables used so far in this statement.
    used: Vec<DefinitionId>,
    vet: &'c mut dyn FnMut(&str, Span) -> Diagnosed<()>,
}

impl Formula {
    /// Reads definitions and a term, joined by `;`. With no term, the first definition is the goal.
    /// `vet` is shown each action, and may refuse it. Spans are places in `text`.
    pub fn parse_with(
        text: &str,
        mut vet: impl FnMut(&str, Span) -> Result<(), Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut parser = Parser {
            text,
            at: 0,
            depth: 0,
            formula: Self::default(),
            variables: IndexVec::new(),
            numbers: AHashMap::new(),
            used: Vec::new(),
            vet: &mut vet,
        };
        parser.skip(0);
        parser.statements()?;
        parser.finish()
    }
}

impl FromStr for Formula {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        Self::parse_with(text, |_, _| Ok(()))
    }
}

/// The name that a text starts with, which may be empty.
fn name_in(text: &str) -> &str {
    let is_part = |c| unicode_ident::is_xid_continue(c) || "?!'-#^".contains(c);
    match text.starts_with(unicode_ident::is_xid_continue) {
        true => &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())],
        false => "",
    }
}

/// The action that a text starts with: `a`, `'a` or `a(1, 2)`.
fn action_in(text: &str) -> Option<&str> {
    let sign = usize::from(text.starts_with('\''));
    let end = sign + Some(name_in(&text[sign..]).len()).filter(|&length| length > 0)?;
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    match text[end..].starts_with('(') {
        true => Some(&text[..=end + text[end..].find(closes)?]),
        false => Some(&text[..end]),
    }
}

/// Whether an action can be written without quotes.
pub(super) fn is_plain_action(action: &str) -> bool {
    action_in(action) == Some(action)
}

fn is_variable(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !["T", "F"].contains(&name)
}

impl<'t> Parser<'t, '_> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Takes `length` bytes, and returns where they are.
    fn skip(&mut self, length: usize) -> Span {
        let span = Span::from(self.at..self.at + length);
        let mut rest = self.rest()[length..].trim_start();
        while rest.starts_with('*') {
            rest = rest.split_once('\n').map_or("", |it| it.1).trim_start();
        }
        self.at = self.text.len() - rest.len();
        span
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_there = self.rest().starts_with(symbol);
        if is_there {
            self.skip(symbol.len());
        }
        is_there
    }

    fn eat_word(&mut self, word: &str) -> bool {
        name_in(self.rest()) == word && self.eat(word)
    }

    fn need(&mut self, symbol: &str) -> Diagnosed<()> {
        match self.eat(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let rest = self.rest();
        let token = &rest[..name_in(rest).len().max(rest.ceil_char_boundary(1))];
        let found = match token {
            "" => "the end".to_owned(),
            _ => format!("`{token}`"),
        };
        let span = Span::from(self.at..self.at + token.len());
        let error = Diagnostic::error(span, format!("expected {wanted}, found {found}"));
        match token {
            "not" | "!" => error.help("there is no negation: `[a]ff` is the opposite of `<a>tt`"),
            "&" | "|" => error.help("write `and` or `or`"),
            "=" => error.help("a definition is `X min= …` or `X max= …`"),
            _ => error,
        }
    }

    fn statements(&mut self) -> Diagnosed<()> {
        let (mut goal, mut first) = (None, None);
        loop {
            let start = self.at;
            match self.definition()? {
                Some(id) => first = first.or(Some(id)),
                None if goal.is_none() => goal = Some(self.disjunction()?),
                None => {
                    self.at = start;
                    let error = self.expected("a definition or the end");
                    return Err(error.help("one formula is checked: join two with `and`"));
                }
            }
            let is_ended = self.eat(";");
            match self.rest() {
                "" => break,
                _ if is_ended => {}
                _ => return Err(self.expected("`and`, `or`, `;` or the end")),
            }
        }
        let first = || Some(self.formula.terms.push(Term::Variable(first?)));
        self.formula.goal = goal.or_else(first).unwrap_or(Formula::TRUE);
        Ok(())
    }

    /// Reads a definition, if one starts here.
    fn definition(&mut self) -> Diagnosed<Option<DefinitionId>> {
        let name = name_in(self.rest());
        let span = self.skip(name.len());
        let is_max = self.eat_word("max");
        if !is_max && !self.eat_word("min") {
            self.at = span.start;
            return Ok(None);
        }
        if !is_variable(name) {
            let error = Diagnostic::error(span, format!("`{name}` cannot be a variable"));
            return Err(error.help("a variable starts with a capital, and is not `T` or `F`"));
        }
        self.need("=")?;
        let id = self.variable(name, span);
        if self.variables[id].definition.is_some() {
            return Err(Diagnostic::error(
                span,
                format!("`{name}` is defined twice"),
            ));
        }
        self.used.clear();
        let body = self.disjunction()?;
        self.variables[id] = Variable {
            name,
            span,
            definition: Some(Definition {
                name: name.to_owned(),
                is_max,
                body,
            }),
            uses: self.used.drain(..).filter(|&used| used != id).collect(),
        };
        Ok(Some(id))
    }

    fn variable(&mut self, name: &'t str, span: Span) -> DefinitionId {
        *self.numbers.entry(name).or_insert_with(|| {
            self.variables.push(Variable {
                name,
                span,
                definition: None,
                uses: Vec::new(),
            })
        })
    }

    fn disjunction(&mut self) -> Diagnosed<TermId> {
        let mut choices = Vec::new();
        while choices.is_empty() || self.eat_word("or") {
            let mut parts = Vec::new();
            while parts.is_empty() || self.eat_word("and") {
                parts.push(self.prefixed()?);
            }
            choices.push(self.formula.and(parts));
        }
        Ok(self.formula.or(choices))
    }

    fn prefixed(&mut self) -> Diagnosed<TermId> {
        let mut prefixes = Vec::new();
        while let Some((open, close)) = BRACKETS.into_iter().find(|(open, _)| self.eat(open)) {
            let (actions, is_weak) = (self.actions()?, open.len() == 2);
            self.need(close)?;
            prefixes.push((open.starts_with('['), Modality { actions, is_weak }));
        }
        let mut term = self.atom()?;
        for (is_box, modality) in prefixes.into_iter().rev() {
            term = match is_box {
                true => self.formula.boxed(modality, term),
                false => self.formula.diamond(modality, term),
            };
        }
        Ok(term)
    }

    fn atom(&mut self) -> Diagnosed<TermId> {
        let name = name_in(self.rest());
        if self.eat_word("tt") || self.eat_word("T") {
            Ok(Formula::TRUE)
        } else if self.eat_word("ff") || self.eat_word("F") {
            Ok(Formula::FALSE)
        } else if is_variable(name) {
            let span = self.skip(name.len());
            let id = self.variable(name, span);
            self.used.push(id);
            Ok(self.formula.terms.push(Term::Variable(id)))
        } else if self.rest().starts_with('(') {
            let (span, most) = (self.skip(1), limits::EXPRESSION_DEPTH);
            self.depth += 1;
            if self.depth > most {
                let message = format!("brackets are nested more than {most} deep");
                return Err(Diagnostic::error(span, message));
            }
            let inside = self.disjunction()?;
            self.depth -= 1;
            self.need(")").map(|()| inside)
        } else {
            Err(self.expected("`tt`, `ff`, a variable, `<`, `[` or `(`"))
        }
    }

    fn actions(&mut self) -> Diagnosed<Option<Vec<String>>> {
        if self.eat("-") {
            return Ok(None);
        }
        let mut actions = Vec::new();
        while actions.is_empty() || self.eat(",") {
            let plain = action_in(self.rest()).map(|it| (it.to_owned(), it.len()));
            let found = plain.or_else(|| quoted_in(self.rest()));
            let (action, length) = found.ok_or_else(|| self.expected("an action or `-`"))?;
            let span = self.skip(length);
            if action == "'tau" {
                return Err(Diagnostic::error(span, "`tau` has no output form"));
            }
            (self.vet)(&action, span)?;
            actions.push(action);
        }
        Ok(Some(actions))
    }

    fn finish(mut self) -> Diagnosed<Formula> {
        for variable in &self.variables {
            let Some(definition) = variable.definition.clone() else {
                let defined = self.variables.iter().filter(|it| it.definition.is_some());
                let message = format!("`{}` is not defined", variable.name);
                return Err(Diagnostic {
                    help: suggestion(variable.name, defined.map(|it| it.name)),
                    ..Diagnostic::error(variable.span, message)
                });
            };
            self.formula.definitions.push(definition);
        }
        match self.circle() {
            None => Ok(self.formula),
            Some([one, other]) => {
                let message = format!("`{}` and `{}` depend on each other", one.name, other.name);
                let help = "a definition may use itself, but two may not form a circle";
                Err(Diagnostic::error(one.span, message).help(help))
            }
        }
    }

    /// Two variables on a circle of definitions, by depth-first search.
    fn circle(&self) -> Option<[&Variable<'t>; 2]> {
        let mut followed = vec![0; self.variables.len()];
        let mut is_on_path = vec![false; self.variables.len()];
        for root in self.variables.indices() {
            let mut path = vec![root];
            while let Some(&last) = path.last() {
                let next = self.variables[last].uses.get(followed[last.index()]);
                followed[last.index()] += 1;
                is_on_path[last.index()] = next.is_some();
                match next {
                    Some(&next) if is_on_path[next.index()] => {
                        return Some([&self.variables[next], &self.variables[last]]);
                    }
                    Some(&next) => path.push(next),
                    None => drop(path.pop()),
                }
            }
        }
        None
    }
}

/// The text in the double quotes that `text` starts with, and their length. `""` is one quote.
fn quoted_in(text: &str) -> Option<(String, usize)> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(opened) = rest.strip_prefix('"') {
        let (piece, after) = opened.split_once('"')?;
        pieces.push(piece);
        rest = after;
    }
    (!pieces.is_empty()).then(|| (pieces.join("\""), text.len() - rest.len()))
}
