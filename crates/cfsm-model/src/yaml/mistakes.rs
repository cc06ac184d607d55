//! Slips that a YAML parser notices only some lines later, found at their own line.

use crate::{Diagnostic, Span};

/// A line that is not blank and no comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    /// Where its text starts in the file.
    start: usize,
    indent: usize,
    /// Without its indentation.
    text: &'a str,
}

impl Line<'_> {
    fn span(self) -> Span {
        Span::from(self.start..self.start + self.text.len())
    }

    /// Whether it starts with a key, so that it lines up with the other keys of its map.
    fn has_key(self) -> bool {
        self.text.starts_with(char::is_alphanumeric) && self.text.contains(':')
    }
}

fn lines(file: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    let all = file.split_inclusive('\n').map(move |whole| {
        let indent = whole.len() - whole.trim_start_matches(' ').len();
        end += whole.len();
        let start = end - whole.len() + indent;
        Line {
            start,
            indent,
            text: whole[indent..].trim_end(),
        }
    });
    all.filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
}

/// The `{` or `[`, before the error at `end`, that is still open where the next entry starts.
pub(super) fn unclosed_bracket(file: &str, end: usize) -> Option<Diagnostic> {
    let mut open: Vec<(usize, char, usize)> = Vec::new();
    for line in lines(file).take_while(|line| line.start <= end) {
        if let Some(&(at, bracket, indent)) = open.last()
            && line.indent <= indent
            && (line.has_key() || line.text.starts_with("- "))
        {
            let error = Diagnostic::error(
                Span::from(at..at + 1),
                format!("this `{bracket}` is never closed"),
            );
            let closing = if bracket == '{' { '}' } else { ']' };
            return Some(error.help(format!("add the `{closing}` where it ends")));
        }
        let (mut is_quoted, mut before) = (false, ' ');
        for (at, c) in line.text.char_indices() {
            match c {
                '"' if before != '\\' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                '#' if before == ' ' => break,
                // Inside plain text, a bracket opens nothing.
                '{' | '['
                    if !open.is_empty() || line.text[..at].trim_end().ends_with([':', '-']) =>
                {
                    open.push((line.start + at, c, line.indent));
                }
                '}' | ']' => drop(open.pop()),
                _ => {}
            }
            before = c;
        }
    }
    None
}

/// The line with the error at `at`, or the one before, if their keys fail to line up.
pub(super) fn odd_indent(file: &str, at: usize) -> Option<Diagnostic> {
    let step = lines(file).find(|line| line.indent > 0)?.indent;
    let mut earlier: Vec<_> = lines(file).take_while(|line| line.start <= at).collect();
    let own = earlier.pop()?;
    let is_peer =
        |line: &&Line| line.has_key() == own.has_key() && line.indent.abs_diff(own.indent) < step;
    let other = *earlier.iter().rfind(is_peer)?;
    let (odd, even) = match (own.indent % step, other.indent % step) {
        (0, 0) => return None,
        (0, _) => (other, own),
        (_, 0) => (own, other),
        _ => return None,
    };
    let message = format!(
        "this line is indented by {} spaces, and its neighbour by {}",
        odd.indent, even.indent
    );
    let error = Diagnostic::error(odd.span(), message).related(even.span(), "the neighbour");
    Some(error.help(format!(
        "the entries of one map or list line up: indent it by {}",
        even.indent
    )))
}
