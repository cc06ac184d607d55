//! Splits a pattern over all queues, joined by `#`, into patterns for one queue each.
//!
//! A `#` may stand inside a choice or a repetition. Only words with one `#` fewer than there are
//! channels count, so the ways to split are finite.

use std::fmt;

use crate::diagnostic::Diagnosed;
use crate::syntax::{Token, Tokens};
use crate::text::Text;
use crate::{Diagnostic, limits};

const PATTERN: &str = "a pattern has messages, `_`, `#`, `.`, `|`, `^*`, `^+` and brackets";

/// A pattern of `matches`. With no text it is the empty word.
#[derive(Clone, Default)]
pub(super) struct QueuePiece {
    text: String,
    shape: QueueShape,
}

/// A piece's loosest operator.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum QueueShape {
    #[default]
    Item,
    Sequence,
    Choice,
}

impl fmt::Display for QueuePiece {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.text.is_empty() {
            "_"
        } else {
            &self.text
        })
    }
}

impl QueuePiece {
    /// Adds brackets if it is looser than `shape`.
    fn tighten(&mut self, shape: QueueShape) {
        if self.shape > shape {
            *self = Self {
                text: format!("({self})"),
                shape: QueueShape::Item,
            };
        }
    }

    fn then(&mut self, mut next: Self) {
        if self.text.is_empty() {
            *self = next;
        } else if !next.text.is_empty() {
            self.tighten(QueueShape::Sequence);
            next.tighten(QueueShape::Sequence);
            self.text.extend([" ", &next.text]);
            self.shape = QueueShape::Sequence;
        }
    }

    fn or(&mut self, other: &Self) {
        if self.text.is_empty() {
            self.text = self.to_string();
        }
        self.text.extend([" | ", &other.to_string()]);
        self.shape = QueueShape::Choice;
    }

    fn repeat(&mut self, suffix: char) {
        self.tighten(QueueShape::Item);
        self.text.extend((!self.text.is_empty()).then_some(suffix));
    }
}

/// The pieces of some adjacent queues: at least one.
type Way = Vec<QueuePiece>;

/// The words of a part of a pattern.
#[derive(Clone, Default)]
struct QueueWords {
    /// Those without `#`.
    within: Option<QueuePiece>,
    across: Vec<Way>,
}

impl QueueWords {
    fn of(piece: QueuePiece) -> Self {
        Self {
            within: Some(piece),
            across: Vec::new(),
        }
    }

    fn add(&mut self, way: Way) {
        match (&way[..], &mut self.within) {
            ([piece], Some(within)) => within.or(piece),
            ([_], None) => self.within = way.into_iter().next(),
            _ => self.across.push(way),
        }
    }

    fn into_ways(self) -> impl Iterator<Item = Way> {
        self.within
            .map(|piece| vec![piece])
            .into_iter()
            .chain(self.across)
    }
}

pub(super) struct Splitter {
    channels: usize,
    /// The bytes that have been copied, for all the patterns of the file.
    copied: usize,
    /// The messages that it has met.
    pub(super) names: Vec<Text>,
}

impl Splitter {
    pub(super) fn new(channels: usize) -> Self {
        Self {
            channels,
            copied: 0,
            names: Vec::new(),
        }
    }

    /// The ways in which the queues can match, each with a piece for every channel.
    pub(super) fn read(&mut self, tokens: &mut Tokens) -> Diagnosed<Vec<Way>> {
        let ways = self.choice(tokens)?.into_ways();
        Ok(ways.filter(|way| way.len() == self.channels).collect())
    }

    fn choice(&mut self, tokens: &mut Tokens) -> Diagnosed<QueueWords> {
        tokens.nested(|tokens| {
            let mut whole = QueueWords::default();
            loop {
                self.sequence(tokens)?
                    .into_ways()
                    .for_each(|way| whole.add(way));
                if tokens.eat("||") {
                    whole.add(vec![QueuePiece::default()]);
                } else if !tokens.eat("|") {
                    return Ok(whole);
                }
            }
        })
    }

    fn sequence(&mut self, tokens: &mut Tokens) -> Diagnosed<QueueWords> {
        let mut whole = self.item(tokens)?;
        while tokens.eat(".") || tokens.eat("..") {
            let next = self.item(tokens)?;
            whole = self.join(whole, next, tokens)?;
        }
        match tokens.peek() {
            "|" | "||" | ")" => Ok(whole),
            _ => Err(tokens.expected("`.`, `|` or `)`").help(PATTERN)),
        }
    }

    fn item(&mut self, tokens: &mut Tokens) -> Diagnosed<QueueWords> {
        let mut words = if tokens.eat("(") {
            let inside = self.choice(tokens)?;
            tokens.need(")").map(|()| inside)?
        } else if tokens.eat("#") {
            QueueWords {
                within: None,
                across: vec![vec![QueuePiece::default(); 2]],
            }
        } else if tokens.eat("_") || !matches!(tokens.next, Token::Word | Token::Number) {
            QueueWords::of(QueuePiece::default())
        } else {
            let name = tokens.word("a message")?;
            let text = name.to_string();
            self.names.push(name);
            QueueWords::of(QueuePiece {
                text,
                shape: QueueShape::Item,
            })
        };
        while tokens.eat("^") {
            let suffix = ['*', '+']
                .into_iter()
                .find(|it| tokens.eat(&it.to_string()));
            let suffix = suffix.ok_or_else(|| tokens.expected("`*` or `+`").help(PATTERN))?;
            words = self.repeat(words, suffix, tokens)?;
        }
        Ok(words)
    }

    fn copy(&mut self, way: &Way, tokens: &Tokens) -> Diagnosed<Way> {
        self.spend(
            way.iter()
                .map(|it| size_of::<QueuePiece>() + it.text.len())
                .sum(),
            tokens,
        )?;
        Ok(way.clone())
    }

    fn spend(&mut self, bytes: usize, tokens: &Tokens) -> Diagnosed<()> {
        self.copied += bytes;
        if self.copied <= limits::EXPANDED_BYTES {
            return Ok(());
        }
        let message = format!(
            "split by channel, the patterns are larger than {} MiB",
            limits::EXPANDED_BYTES >> 20
        );
        Err(Diagnostic::error(tokens.span(), message)
            .help("keep `#` out of choices and repetitions"))
    }

    /// The words of `left`, each followed by one of `right`.
    fn join(
        &mut self,
        left: QueueWords,
        right: QueueWords,
        tokens: &Tokens,
    ) -> Diagnosed<QueueWords> {
        let ends: Vec<Way> = right.into_ways().collect();
        let mut joined = QueueWords::default();
        for mut start in left.into_ways() {
            self.spend(size_of::<Way>() * ends.len(), tokens)?;
            let room = (self.channels + 1).saturating_sub(start.len());
            let mut fitting = ends.iter().filter(|end| end.len() <= room).peekable();
            while let Some(end) = fitting.next() {
                let mut way = match fitting.peek() {
                    Some(_) => self.copy(&start, tokens)?,
                    None => std::mem::take(&mut start),
                };
                let mut pieces = self.copy(end, tokens)?.into_iter();
                if let (Some(last), Some(first)) = (way.last_mut(), pieces.next()) {
                    last.then(first);
                }
                way.extend(pieces);
                joined.add(way);
            }
        }
        Ok(joined)
    }

    /// With `w` for the words within a queue and `a` for the others, `(w | a)*` is `w* (a w*)*`.
    fn repeat(
        &mut self,
        words: QueueWords,
        suffix: char,
        tokens: &Tokens,
    ) -> Diagnosed<QueueWords> {
        let repeated = |suffix| {
            let mut piece = words.within.clone();
            piece.iter_mut().for_each(|piece| piece.repeat(suffix));
            piece.or((suffix == '*').then(QueuePiece::default))
        };
        let (within, gap) = (
            repeated(suffix),
            QueueWords {
                within: repeated('*'),
                across: Vec::new(),
            },
        );
        self.spend(within.as_ref().map_or(0, |it| it.text.len()), tokens)?;
        let lap = self.join(
            QueueWords {
                within: None,
                ..words
            },
            gap.clone(),
            tokens,
        )?;
        let (mut laps, mut across) = (gap, Vec::new());
        loop {
            laps = self.join(laps, lap.clone(), tokens)?;
            if laps.across.is_empty() {
                return Ok(QueueWords { within, across });
            }
            for way in &laps.across {
                across.push(self.copy(way, tokens)?);
            }
        }
    }
}
