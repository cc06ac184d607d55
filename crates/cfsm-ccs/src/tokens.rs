//! The words and signs of a file.

use cfsm_graph::{Budget, Stop};
use cfsm_model::{Diagnostic, Span};

/// The signs that are tokens by themselves.
const SIGNS: &str = "=;+|.\\[]{}(),/'0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// The name of a process or of a set.
    Upper,
    /// A label, or a keyword.
    Lower,
    Sign(char),
    /// A character that no token has.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'t str,
    pub(crate) span: Span,
}

impl Token<'_> {
    /// The error that this is here in place of something else.
    pub(crate) fn instead_of(self, wanted: &str) -> Diagnostic {
        let found = match self.kind {
            TokenKind::End => "the end of the file".to_owned(),
            _ => format!("`{}`", self.text),
        };
        Diagnostic::error(self.span, format!("expected {wanted}, found {found}"))
    }
}

/// The last token is the end, placed just after the one before it.
pub(crate) fn tokens<'t>(text: &'t str, budget: &Budget) -> Result<Vec<Token<'t>>, Stop> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "?!_'-#^".contains(c);
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        budget.spend(1)?;
        let rest = &text[at..];
        let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (kind, length) = match first {
            '*' => (None, until(&|c| c == '\n')),
            'A'..='Z' => (Some(TokenKind::Upper), until(&|c| !is_in_name(c))),
            'a'..='z' => (Some(TokenKind::Lower), until(&|c| !is_in_name(c))),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if SIGNS.contains(first) => (Some(TokenKind::Sign(first)), 1),
            _ => (Some(TokenKind::Stray), first.len_utf8()),
        };
        tokens.extend(kind.map(|kind| Token {
            kind,
            text: &rest[..length],
            span: Span::from(at..at + length),
        }));
        at += length;
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token {
        kind: TokenKind::End,
        text: "",
        span: Span::from(end..end),
    });
    Ok(tokens)
}
