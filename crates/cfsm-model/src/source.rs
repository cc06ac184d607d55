//! A model's text, and places in it.

use std::ops::Range;
use std::sync::Arc;

use crate::Format;

/// A range of bytes in [`Source::text`], on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub(crate) fn to(self, later: Self) -> Self {
        Self::from(self.start..later.end.max(self.end))
    }
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

/// A place as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

/// The decoded text of a model. Clones share it.
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    line_starts: Arc<[usize]>,
    /// The characters before each block, so that a column is quick to find on a huge line.
    block_starts: Arc<[usize]>,
    format: Format,
}

const BLOCK_BYTES: usize = 512;

fn count_characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Source {
    /// `name` is what messages call the text, usually its path. Its extension gives the format.
    pub fn new(name: &str, text: &str) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let blocks = text
            .as_bytes()
            .chunks(BLOCK_BYTES)
            .map(count_characters)
            .chain([0]);
        Self {
            block_starts: blocks
                .scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)))
                .collect(),
            name: name.into(),
            text: text.into(),
            line_starts: std::iter::once(0).chain(breaks).collect(),
            format: Format::of_path(name.as_ref()).unwrap_or_default(),
        }
    }

    /// The same text, to be read in a format if one is given.
    pub fn with_format(self, format: Option<Format>) -> Self {
        Self {
            format: format.unwrap_or(self.format),
            ..self
        }
    }

    /// How the text is read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What messages call this text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.line_starts.partition_point(|&at| at <= span.start)
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        let line = self.line(span);
        let before = |at: usize| {
            self.block_starts[at / BLOCK_BYTES]
                + count_characters(&self.text.as_bytes()[at - at % BLOCK_BYTES..at])
        };
        let column =
            before(span.start.min(self.text.len())) - before(self.line_starts[line - 1]) + 1;
        Position { line, column }
    }
}
