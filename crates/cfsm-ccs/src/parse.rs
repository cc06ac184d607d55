//! From tokens to terms. Names may be used before they are defined, so they are collected first.

use ahash::{AHashMap, RandomState};
use cfsm_graph::{Budget, Stop};
use cfsm_model::{Diagnostic, Span, closest};
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};

use crate::action::{Action, Port};
use crate::filter::{FilterId, Filters, Image};
use crate::term::{Definition, DefinitionId, File, Term, TermId};
use crate::tokens::{Token, TokenKind, tokens};

/// Brackets are the only thing that the parser recurses on.
const DEEPEST: usize = 100;
const MOST_ERRORS: usize = 100;

type Parsed<T> = Result<T, Diagnostic>;

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    at: usize,
    depth: usize,
    terms: IndexSet<Term, RandomState>,
    spans: IndexVec<TermId, Span>,
    channels: IndexSet<&'t str, RandomState>,
    filters: Filters,
    /// Each with the place of its name.
    sets: IndexMap<&'t str, (Span, FilterId), RandomState>,
    names: AHashMap<&'t str, DefinitionId>,
    definitions: IndexVec<DefinitionId, Definition>,
    /// The definition that is being read.
    current: DefinitionId,
    errors: Vec<Diagnostic>,
}

/// A file, or an error for each statement that has one.
pub(crate) fn file(text: &str, budget: &Budget) -> Result<File, Failure> {
    let mut parser = Parser {
        tokens: tokens(text, budget)?,
        at: 0,
        depth: 0,
        terms: IndexSet::default(),
        spans: IndexVec::new(),
        channels: IndexSet::default(),
        filters: Filters::default(),
        sets: IndexMap::default(),
        names: AHashMap::new(),
        definitions: IndexVec::new(),
        current: DefinitionId::new(0),
        errors: Vec::new(),
    };
    parser.term(Term::Nil, Span::default());
    let mut bodies = Vec::new();
    while parser.peek().kind != TokenKind::End && parser.errors.len() < MOST_ERRORS {
        budget.spend(4)?;
        let start = parser.at;
        match parser.declaration() {
            Ok(body) => bodies.extend(body),
            Err(error) => parser.errors.push(error),
        }
        // After a missing `;` the next statement still counts, so that the `;` is the one error.
        parser.at += usize::from(parser.at == start);
        while !parser.is_at_statement()
            && !matches!(parser.next().kind, TokenKind::Sign(';') | TokenKind::End)
        {}
    }
    for (id, start) in bodies {
        budget.spend(16)?;
        if parser.errors.len() < MOST_ERRORS
            && let Err(error) = parser.body(id, start)
        {
            parser.errors.push(error);
        }
    }
    if !parser.errors.is_empty() {
        return Err(Failure::Errors(parser.errors));
    }
    Ok(File {
        terms: parser.terms.into_iter().collect(),
        spans: parser.spans,
        definitions: parser.definitions,
        channels: parser.channels.into_iter().map(String::from).collect(),
        filters: parser.filters,
    })
}

/// The error that a name is none of the known ones.
pub(crate) fn undefined<'a>(
    kind: &str,
    name: &str,
    span: Option<Span>,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    Diagnostic {
        help: closest(name, known).map(|closest| format!("did you mean `{closest}`?")),
        ..Diagnostic::error(span, format!("there is no {kind} `{name}`"))
    }
}

/// The error for a delay, or for a project that says that it has delays.
pub(crate) fn timed(span: Option<Span>) -> Diagnostic {
    let error = Diagnostic::error(span, "timed CCS is not supported");
    error.help("for delays, write machines with `Clocks` in YAML")
}

fn repeated(name: Token, first: Span) -> Diagnostic {
    Diagnostic {
        related: vec![(first, "first given here".to_owned())],
        ..Diagnostic::error(name.span, format!("`{}` is given twice", name.text))
    }
}

impl<'t> Parser<'t> {
    fn peek(&self) -> Token<'t> {
        self.tokens[self.at]
    }

    fn next(&mut self) -> Token<'t> {
        let token = self.peek();
        self.at += usize::from(token.kind != TokenKind::End);
        token
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_there = self.peek().kind == TokenKind::Sign(sign);
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_tau(&mut self) -> bool {
        let is_there = self.peek().text == "tau";
        self.at += usize::from(is_there);
        is_there
    }

    /// Whether the head of a definition or of a set starts here.
    fn is_at_statement(&self) -> bool {
        let name = self.at + usize::from(matches!(self.peek().text, "set" | "agent"));
        let kinds = self.tokens[name..].iter().take(2).map(|token| token.kind);
        kinds.eq([TokenKind::Upper, TokenKind::Sign('=')])
    }

    fn expect(&mut self, kind: TokenKind, wanted: &str) -> Parsed<Token<'t>> {
        match self.peek().kind == kind {
            true => Ok(self.next()),
            false => Err(self.peek().instead_of(wanted)),
        }
    }

    fn sign(&mut self, sign: char) -> Parsed<Token<'t>> {
        self.expect(TokenKind::Sign(sign), &format!("`{sign}`"))
    }

    /// Checks that the statement ends here, and leaves its `;`.
    fn ending(&self) -> Parsed<Span> {
        let next = self.peek();
        match next.kind {
            TokenKind::Sign(';') => Ok(next.span),
            TokenKind::Sign('.') => Err(Diagnostic::error(
                next.span,
                "only an action can come before `.`",
            )
            .help("actions start with a lower-case letter, and processes with an upper-case one")),
            _ if self.is_at_statement() => {
                let last = self.tokens[self.at - 1].span;
                Err(Diagnostic::error(last, "expected `;` after this")
                    .help("every definition ends with `;`"))
            }
            _ => Err(next.instead_of("`;`")),
        }
    }

    fn term(&mut self, term: Term, span: Span) -> TermId {
        let (id, is_new) = self.terms.insert_full(term);
        if is_new {
            self.spans.push(span);
        }
        TermId::new(id)
    }

    /// Reads a set, or the head of a definition. Of the latter, it returns where its body starts.
    fn declaration(&mut self) -> Parsed<Option<(DefinitionId, usize)>> {
        let first = self.peek();
        self.at += usize::from(matches!(first.text, "set" | "agent"));
        let name = self.expect(
            TokenKind::Upper,
            "a name that starts with an upper-case letter",
        )?;
        self.sign('=')?;
        if first.text == "set" {
            let filter = self.restriction()?;
            self.ending()?;
            let earlier = self.sets.insert(name.text, (name.span, filter));
            return earlier.map_or(Ok(None), |(first, _)| Err(repeated(name, first)));
        }
        if let Some(&earlier) = self.names.get(name.text) {
            return Err(repeated(name, self.definitions[earlier].span));
        }
        let id = self.definitions.next_idx();
        let term = self.term(Term::Named(id), name.span);
        self.names.insert(name.text, id);
        self.definitions.push(Definition {
            name: name.text.to_owned(),
            span: name.span,
            whole: first.span,
            term,
            body: File::NIL,
            is_used: false,
        });
        Ok(Some((id, self.at)))
    }

    fn body(&mut self, id: DefinitionId, start: usize) -> Parsed<()> {
        (self.current, self.at, self.depth) = (id, start, 0);
        self.definitions[id].body = self.choice()?;
        self.definitions[id].whole.end = self.ending()?.end;
        Ok(())
    }

    /// One or more operands with a sign between them.
    fn chain(
        &mut self,
        sign: char,
        operand: fn(&mut Self) -> Parsed<TermId>,
        join: fn(Vec<TermId>) -> Term,
    ) -> Parsed<TermId> {
        let start = self.peek().span.start;
        let mut operands = vec![operand(self)?];
        while self.eat(sign) {
            operands.push(operand(self)?);
        }
        Ok(match operands[..] {
            [only] => only,
            _ => self.term(join(operands), self.since(start)),
        })
    }

    fn since(&self, start: usize) -> Span {
        Span::from(start..self.tokens[self.at - 1].span.end)
    }

    fn choice(&mut self) -> Parsed<TermId> {
        let parallel = |parser: &mut Self| parser.chain('|', Self::prefixed, Term::Parallel);
        self.chain('+', parallel, Term::Choice)
    }

    fn prefixed(&mut self) -> Parsed<TermId> {
        let mut actions = Vec::new();
        while matches!(self.peek().kind, TokenKind::Lower | TokenKind::Sign('\'')) {
            let start = self.peek().span.start;
            let is_output = self.eat('\'');
            let action = if !is_output && self.eat_tau() {
                Action::TAU
            } else {
                Action::new(self.channel("has no output")?, is_output)
            };
            actions.push((action, self.since(start)));
            let help = "an action is followed by a process, as in `a.0`";
            self.sign('.').map_err(|error| error.help(help))?;
        }
        let last = self.filtered()?;
        let prefix = |rest, (action, span)| self.term(Term::Prefix(action, rest), span);
        Ok(actions.into_iter().rev().fold(last, prefix))
    }

    /// `refusal` says why `tau` will not do.
    fn channel(&mut self, refusal: &str) -> Parsed<Port> {
        let label = self.expect(
            TokenKind::Lower,
            "a label that starts with a lower-case letter",
        )?;
        match label.text {
            "tau" => Err(Diagnostic::error(label.span, format!("`tau` {refusal}"))),
            text => Ok(Port::new(self.channels.insert_full(text).0)),
        }
    }

    fn filtered(&mut self) -> Parsed<TermId> {
        let start = self.peek().span.start;
        let mut term = self.atom()?;
        loop {
            let filter = if self.eat('[') {
                self.relabelling()?
            } else if !self.eat('\\') {
                return Ok(term);
            } else if self.peek().kind == TokenKind::Upper {
                let name = self.next();
                let known = self.sets.keys().copied();
                let unknown = || undefined("set", name.text, Some(name.span), known);
                self.sets.get(name.text).ok_or_else(unknown)?.1
            } else {
                self.restriction()?
            };
            term = self.term(Term::Filtered(term, filter), self.since(start));
        }
    }

    fn restriction(&mut self) -> Parsed<FilterId> {
        self.sign('{')?;
        let mut rules = Vec::new();
        while !self.eat('}') {
            if !rules.is_empty() {
                self.expect(TokenKind::Sign(','), "`,` or `}`")?;
            }
            rules.push((self.channel("cannot be restricted")?, Image::Restricted));
        }
        Ok(self.filters.add(rules))
    }

    fn relabelling(&mut self) -> Parsed<FilterId> {
        let (mut rules, mut places) = (Vec::new(), AHashMap::new());
        loop {
            let new = match self.eat_tau() {
                true => Image::Hidden,
                false => Image::Renamed(self.channel("cannot stand here")?),
            };
            self.sign('/')?;
            let token = self.peek();
            let old = self.channel("cannot be relabelled")?;
            if let Some(first) = places.insert(old, token.span) {
                return Err(repeated(token, first));
            }
            rules.push((old, new));
            if self.eat(']') {
                return Ok(self.filters.add(rules));
            }
            self.expect(TokenKind::Sign(','), "`,` or `]`")?;
        }
    }

    fn atom(&mut self) -> Parsed<TermId> {
        let token = self.next();
        match token.kind {
            _ if token.text.starts_with(|c: char| c.is_ascii_digit())
                && (token.text != "0" || self.peek().kind == TokenKind::Sign('.')) =>
            {
                Err(timed(Some(token.span)))
            }
            TokenKind::Sign('0') => Ok(File::NIL),
            TokenKind::Sign('(') if self.depth == DEEPEST => {
                let message = format!("brackets are nested more than {DEEPEST} deep");
                Err(Diagnostic::error(token.span, message).help("give an inner part a name"))
            }
            TokenKind::Sign('(') => {
                self.depth += 1;
                let inner = self.choice()?;
                self.depth -= 1;
                self.sign(')').map(|_| inner)
            }
            TokenKind::Upper => {
                let known = self.definitions.iter().map(|it| it.name.as_str());
                let unknown = || undefined("process", token.text, Some(token.span), known);
                let id = *self.names.get(token.text).ok_or_else(unknown)?;
                self.definitions[id].is_used |= id != self.current;
                Ok(self.definitions[id].term)
            }
            _ => Err(token.instead_of("a process")),
        }
    }
}

/// Why a file gives no process.
pub(crate) enum Failure {
    Errors(Vec<Diagnostic>),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
