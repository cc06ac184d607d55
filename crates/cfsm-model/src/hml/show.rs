//! A formula as text that reads back as the same formula.

use std::fmt::{self, Display, Formatter};

use super::parse::is_plain_action;
use super::{Formula, Modality, Term, TermId};

/// How tightly a term binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Prefix,
}

enum Piece {
    Text(&'static str),
    /// In brackets, if it binds more loosely than this.
    Term(TermId, Precedence),
}

impl Formula {
    /// One term, without the definitions that it uses.
    pub fn show(&self, term: TermId) -> impl Display {
        fmt::from_fn(move |out| self.write(out, term))
    }

    fn write(&self, out: &mut Formatter, whole: TermId) -> fmt::Result {
        let mut pieces = vec![Piece::Term(whole, Precedence::Or)];
        while let Some(piece) = pieces.pop() {
            let (term, least) = match piece {
                Piece::Term(term, least) => (&self[term], least),
                Piece::Text(text) => {
                    out.write_str(text)?;
                    continue;
                }
            };
            match term {
                Term::Constant(value) => out.write_str(if *value { "tt" } else { "ff" })?,
                Term::Variable(id) => out.write_str(&self.definitions[*id].name)?,
                Term::Diamond(modality, then) | Term::Box(modality, then) => {
                    modality.write(out, matches!(term, Term::Box(..)))?;
                    pieces.push(Piece::Term(*then, Precedence::Prefix));
                }
                Term::And(parts) | Term::Or(parts) => {
                    let (word, binding) = match term {
                        Term::And(_) => (" and ", Precedence::And),
                        _ => (" or ", Precedence::Or),
                    };
                    if binding < least {
                        out.write_str("(")?;
                        pieces.push(Piece::Text(")"));
                    }
                    for &part in parts.iter().rev() {
                        pieces.extend([Piece::Term(part, binding), Piece::Text(word)]);
                    }
                    pieces.pop();
                }
            }
        }
        Ok(())
    }
}

impl Modality {
    fn write(&self, out: &mut Formatter, is_box: bool) -> fmt::Result {
        let brackets = if is_box { ["[", "]"] } else { ["<", ">"] };
        let [open, close] = brackets.map(|it| it.repeat(1 + usize::from(self.is_weak)));
        let spelt = |action: &String| match is_plain_action(action) {
            true => action.clone(),
            false => format!("\"{}\"", action.replace('"', "\"\"")),
        };
        let inside = match &self.actions {
            Some(actions) => Vec::from_iter(actions.iter().map(spelt)).join(","),
            None => "-".to_owned(),
        };
        write!(out, "{open}{inside}{close}")
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for definition in &self.definitions {
            let kind = if definition.is_max { "max" } else { "min" };
            let (name, body) = (&definition.name, self.show(definition.body));
            write!(out, "{name} {kind}= {body}; ")?;
        }
        self.write(out, self.goal)
    }
}
