//! A model's text, and places in it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::{Diagnostic, Format, Rejected, limits};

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
    format: Format,
}

impl Source {
    /// `name` is what messages call the text, usually its path. Its extension gives the format.
    pub fn new(name: &str, text: &str) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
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

    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Self, Rejected> {
        let name = path.to_string_lossy();
        let reject = |text: &str, error| Rejected::new(Self::new(&name, text), vec![error]);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                reject(
                    "",
                    Diagnostic {
                        help: name
                            .contains('=')
                            .then(|| format!("to set a parameter, write `--set {name}`")),
                        ..Diagnostic::error(None, format!("cannot read the file: {error}"))
                    },
                )
            })?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            let message = format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20);
            return Err(reject("", Diagnostic::error(None, message)));
        }
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_foreign = |c| c == '\0' || is_damaged && c == char::REPLACEMENT_CHARACTER;
        if let Some((at, found)) = text.match_indices(is_foreign).next() {
            let span = Span::from(at..at + found.len());
            let error = Diagnostic::error(span, "the file is not UTF-8 text");
            return Err(reject(&text, error.help("save it as UTF-8")));
        }
        Ok(Self::new(&name, &text))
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
        let before = self.text.get(self.line_starts[line - 1]..span.start);
        let column = before.map_or(0, |text| text.chars().count()) + 1;
        Position { line, column }
    }
}
