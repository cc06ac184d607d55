//! Splits a scalar into tokens, for a parser that descends through it.

use crate::diagnostic::Diagnosed;
use crate::text::Text;
use crate::{Diagnostic, Span, limits};

const KEYWORDS: [&str; 5] = ["and", "or", "not", "implies", "in"];
const PAIRS: [&str; 12] = [
    "->", "..", "==", "!=", "<=", ">=", "&&", "||", "[]", "<>", "/\\", "\\/",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Number,
    Word,
    /// A name in single quotes.
    Quoted,
    Symbol,
    End,
}

/// A cursor on the next token.
#[derive(Clone)]
pub(crate) struct Tokens<'a> {
    text: &'a Text,
    /// Where the last token ended.
    taken: usize,
    start: usize,
    end: usize,
    pub(crate) next: Token,
    depth: usize,
    /// Whether words are spelt as the actions of CCS.
    has_labels: bool,
}

/// Reads the whole of `text` by one rule.
pub(crate) fn parse<'a, T>(
    text: &'a Text,
    rule: impl FnOnce(&mut Tokens<'a>) -> Diagnosed<T>,
) -> Diagnosed<T> {
    parse_words(text, false, rule)
}

/// Like [`parse`]. With `has_labels`, an action of CCS such as `'get-2` is one word.
pub(crate) fn parse_words<'a, T>(
    text: &'a Text,
    has_labels: bool,
    rule: impl FnOnce(&mut Tokens<'a>) -> Diagnosed<T>,
) -> Diagnosed<T> {
    let mut tokens = Tokens {
        text,
        taken: 0,
        start: 0,
        end: 0,
        next: Token::End,
        depth: 0,
        has_labels,
    };
    tokens.advance();
    let value = rule(&mut tokens)?;
    match tokens.next {
        Token::End => Ok(value),
        _ => Err(tokens.expected("an operator or the end")),
    }
}

fn is_word_part(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

impl<'a> Tokens<'a> {
    /// Moves on to the token after this one.
    pub(crate) fn advance(&mut self) {
        self.taken = self.end;
        let rest = self.text[self.end..].trim_start();
        let run = |accepts: fn(char) -> bool| rest.find(|c| !accepts(c)).unwrap_or(rest.len());
        let (next, length) = match rest.chars().next() {
            None => (Token::End, 0),
            Some('a'..='z' | '\'') if self.has_labels => {
                let length = run(|c| is_word_part(c) || "?!'-#^".contains(c));
                let ends_in_arrow =
                    rest[..length].ends_with('-') && rest[length..].starts_with('>');
                (Token::Word, length - usize::from(ends_in_arrow))
            }
            Some('0'..='9') if run(is_word_part) == run(|c| c.is_ascii_digit()) => {
                (Token::Number, run(is_word_part))
            }
            Some(c) if is_word_part(c) => (Token::Word, run(is_word_part)),
            Some('\'') if let Some(inside) = rest[1..].find('\'') => (Token::Quoted, inside + 2),
            Some('<') if rest.starts_with("<->") => (Token::Symbol, 3),
            Some(_) if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Token::Symbol, 2),
            Some(c) => (Token::Symbol, c.len_utf8()),
        };
        self.start = self.text.len() - rest.len();
        self.end = self.start + length;
        self.next = next;
    }

    /// The text of the next token. A pasted minus sign or dash reads as `-`.
    pub(crate) fn peek(&self) -> &'a str {
        match &self.text[self.start..self.end] {
            "−" | "–" | "—" => "-",
            token => token,
        }
    }

    /// Whether no space comes before the next token.
    pub(crate) fn is_adjacent(&self) -> bool {
        self.taken == self.start
    }

    /// Takes the next token if it is `token`.
    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let is_there = self.peek() == token;
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(crate) fn need(&mut self, token: &str) -> Diagnosed<()> {
        match self.eat(token) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{token}`"))),
        }
    }

    /// Takes a name, of which a number is one too.
    pub(crate) fn name(&mut self, what: &str) -> Diagnosed<Text> {
        let name = match self.next {
            Token::Word | Token::Number => self.text.slice(self.start..self.end),
            Token::Quoted => self.text.slice(self.start + 1..self.end - 1),
            Token::Symbol | Token::End => return Err(self.expected(what)),
        };
        self.advance();
        Ok(name)
    }

    /// Where the next token starts, for [`Self::since`].
    pub(crate) fn mark(&self) -> usize {
        self.start
    }

    /// The text from a mark to the last token taken.
    pub(crate) fn since(&self, mark: usize) -> Text {
        self.text.slice(mark..self.taken.max(mark))
    }

    /// Where the next token is.
    pub(crate) fn span(&self) -> Span {
        self.text.span_of(self.start..self.end)
    }

    pub(crate) fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.next {
            Token::End => "the end".to_owned(),
            _ => format!("`{}`", self.peek()),
        };
        let error = Diagnostic::error(self.span(), format!("expected {wanted}, found {found}"));
        match self.peek() {
            _ if self.text[..self.start].trim_end().ends_with("NOT") => {
                error.help("write `not` in lower case")
            }
            "=" => error.help("`==` compares; `=` assigns, and only in `do`"),
            "->" => error.help("in an expression, write `implies`"),
            "," => error.help("one value is needed here; `cfsm-check sweep` tries several"),
            "&" => error.help("write `and` or `&&`"),
            "|" => error.help("write `or` or `||`"),
            word if let Some(meant) = KEYWORDS
                .iter()
                .find(|it| **it != word && it.eq_ignore_ascii_case(word)) =>
            {
                error.help(format!("write it in lower case: `{meant}`"))
            }
            "<>" => error.help("write `!=`"),
            "'" => error.help("this quote is never closed"),
            _ => error,
        }
    }

    /// Runs a rule that may go [`Self::deeper`], and comes back up.
    pub(crate) fn nested<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Diagnosed<T>,
    ) -> Diagnosed<T> {
        let depth = self.depth;
        self.deeper()?;
        let value = rule(self);
        self.depth = depth;
        value
    }

    /// Counts a level of the tree being built, so that walking it cannot overflow the stack.
    pub(crate) fn deeper(&mut self) -> Diagnosed<()> {
        self.depth += 1;
        if self.depth > limits::EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        Ok(())
    }

    pub(crate) fn too_deep(&self) -> Diagnostic {
        let message = format!(
            "brackets and operators are nested more than {} deep",
            limits::EXPRESSION_DEPTH
        );
        Diagnostic::error(self.span(), message)
    }

    /// One or more of `rule`, with `separator` between them.
    pub(crate) fn separated<T>(
        &mut self,
        separator: &str,
        mut rule: impl FnMut(&mut Self) -> Diagnosed<T>,
    ) -> Diagnosed<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(separator) {
            items.push(rule(self)?);
        }
        Ok(items)
    }
}
