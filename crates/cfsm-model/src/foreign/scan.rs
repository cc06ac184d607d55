//! From a file with comments to tokens.

use crate::diagnostic::{Diagnosed, Problems};
use crate::draft::Draft;
use crate::syntax::{Token, Tokens, parse};
use crate::text::Text;
use crate::{Diagnostic, Span};

/// The comments of a format. All have `/* */`.
#[derive(Clone, Copy)]
pub(super) struct Comments {
    /// What starts one that ends with its line.
    pub(super) line: &'static str,
    pub(super) nest: bool,
}

impl Comments {
    /// The length of the comment that `text` starts with, if it is closed.
    fn block(self, text: &str) -> Option<usize> {
        let (mut depth, mut at) = (1, 2);
        while depth > 0 {
            at += match text.as_bytes().get(at..at + 2)? {
                b"*/" => {
                    depth -= 1;
                    2
                }
                b"/*" if self.nest => {
                    depth += 1;
                    2
                }
                _ => 1,
            };
        }
        Some(at)
    }

    /// The file with spaces for its comments, so that all else keeps its place.
    fn blank(self, file: &str) -> Diagnosed<String> {
        let mut code = String::with_capacity(file.len());
        while let rest = &file[code.len()..]
            && let Some(next) = rest.chars().next()
        {
            let error = |length, message| {
                Diagnostic::error(Span::from(code.len()..code.len() + length), message)
            };
            let length = if rest.starts_with(self.line) {
                rest.find('\n').unwrap_or(rest.len())
            } else if rest.starts_with("/*") {
                let help = if self.nest {
                    "each `/*`, even inside a comment, needs its own `*/`"
                } else {
                    "end it with `*/`"
                };
                self.block(rest)
                    .ok_or_else(|| error(2, "this comment is never closed").help(help))?
            } else if next == '\'' {
                return Err(
                    error(1, "`'` has no meaning here").help("a name has letters, digits and `_`")
                );
            } else {
                code.push(next);
                continue;
            };
            code.extend(std::iter::repeat_n(' ', length));
        }
        Ok(code)
    }

    /// Reads a whole file by `rule`, which ends at a syntax error and collects any other.
    pub(super) fn read(
        self,
        file: &str,
        problems: &mut Problems,
        rule: impl FnOnce(&mut Tokens, &mut Problems) -> Diagnosed<Draft>,
    ) -> Option<Draft> {
        let code = problems.keep(self.blank(file))?;
        let text = Text::verbatim(&code);
        let draft = match text.is_empty() {
            true => Err(Diagnostic::error(None, "the file is empty")),
            false => parse(&text, |tokens| rule(tokens, problems)),
        };
        let mut draft = problems.keep(draft)?;
        if code != file {
            draft
                .losses
                .push("the comments are not carried over".to_owned());
        }
        Some(draft)
    }
}

/// Text of the draft that stands for what is at `span`.
pub(super) fn made(value: &str, span: Span) -> Text {
    Text::new(value, "", span)
}

impl Tokens<'_> {
    pub(super) fn word(&mut self, what: &str) -> Diagnosed<Text> {
        self.name(what).map(|name| made(&name, name.span))
    }

    /// A word, without the leading zeros if it is a number.
    pub(super) fn numeral(&mut self, what: &str) -> Diagnosed<Text> {
        let is_number = self.next == Token::Number;
        let word = self.word(what)?;
        let zeros = word.len() - word.trim_start_matches('0').len();
        Ok(match is_number {
            true => word.slice(zeros.min(word.len() - 1)..word.len()),
            false => word,
        })
    }

    /// Reads by a rule, and answers a syntax error by showing the `form` that is wanted.
    pub(super) fn as_in<T>(
        &mut self,
        form: &str,
        rule: impl FnOnce(&mut Self) -> Diagnosed<T>,
    ) -> Diagnosed<T> {
        rule(self).map_err(|error| error.help(form))
    }
}
