//! Expressions as they are written, and their parser.

use super::{Pattern, Token, Tokens};
use crate::diagnostic::Diagnosed;
use crate::text::Text;
use crate::{Diagnostic, Operator, limits};

const COMPARISONS: &[(&str, Operator)] = &[
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
];
/// Loosest first.
const LEVELS: [&[(&str, Operator)]; 3] = [
    COMPARISONS,
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("%", Operator::Remainder),
    ],
];
const FUNCTIONS: [&str; 9] = [
    "if", "min", "max", "all", "any", "count", "len", "empty", "matches",
];

pub(crate) struct Ast {
    pub(crate) form: Form,
    pub(crate) text: Text,
    height: usize,
}

pub(crate) enum Form {
    Number(i64),
    Truth(bool),
    Quiescent,
    Name(Reference),
    /// `Machine @ state`.
    At(Reference, Text),
    /// `Machine.variable`.
    Field(Reference, Reference),
    /// `len` or `empty`, of a named channel or of the two ends of a pair channel.
    Channel {
        ends: Vec<Reference>,
        tests_empty: bool,
    },
    /// `matches`, with its channel as in `len`. A position with no name takes any message.
    Matches(Vec<Reference>, Box<Pattern<Option<Text>>>),
    Not(Box<Ast>),
    Negative(Box<Ast>),
    Binary(Operator, Box<[Ast; 2]>),
    And(Vec<Ast>),
    Or(Vec<Ast>),
    Implies(Box<[Ast; 2]>),
    If(Box<[Ast; 3]>),
    Over(Quantifier, Box<Loop>, Box<Ast>),
}

#[derive(Clone, Copy)]
pub(crate) enum Quantifier {
    All,
    Any,
    Count,
}

/// `name` or `name[index]`.
pub(crate) struct Reference {
    pub(crate) name: Text,
    pub(crate) index: Option<Box<Ast>>,
}

/// `name in low..high`.
pub(crate) struct Loop {
    pub(crate) name: Text,
    pub(crate) ends: [Ast; 2],
}

impl Form {
    /// The expressions directly inside.
    pub(crate) fn parts(&self) -> Vec<&Ast> {
        fn indexes<'a>(names: impl IntoIterator<Item = &'a Reference>) -> Vec<&'a Ast> {
            names
                .into_iter()
                .filter_map(|name| name.index.as_deref())
                .collect()
        }
        match self {
            Self::Number(_) | Self::Truth(_) | Self::Quiescent => Vec::new(),
            Self::Name(name) | Self::At(name, _) => indexes([name]),
            Self::Field(machine, name) => indexes([machine, name]),
            Self::Channel { ends, .. } | Self::Matches(ends, _) => indexes(ends),
            Self::Not(part) | Self::Negative(part) => vec![part],
            Self::Binary(_, parts) | Self::Implies(parts) => parts.iter().collect(),
            Self::And(parts) | Self::Or(parts) => parts.iter().collect(),
            Self::If(parts) => parts.iter().collect(),
            Self::Over(_, over, body) => over.ends.iter().chain([&**body]).collect(),
        }
    }
}

impl Ast {
    /// Its `and` parts, left to right.
    pub(crate) fn into_conjuncts(self) -> Vec<Self> {
        match self.form {
            Form::And(parts) => parts.into_iter().flat_map(Self::into_conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The value, if it is a number as it stands.
    fn literal(&self) -> Option<i64> {
        if let Form::Negative(operand) = &self.form {
            operand.literal().map(|value| -value)
        } else if let Form::Number(value) = self.form {
            Some(value)
        } else {
            None
        }
    }

    /// The name, if it is just a name.
    pub(crate) fn as_name(&self) -> Option<&Text> {
        match &self.form {
            Form::Name(Reference { name, index: None }) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn mentions(&self, wanted: &str) -> bool {
        self.as_name().is_some_and(|name| &**name == wanted)
            || self.form.parts().iter().any(|part| part.mentions(wanted))
    }

    pub(crate) fn mentions_quiescent(&self) -> bool {
        matches!(self.form, Form::Quiescent)
            || self
                .form
                .parts()
                .iter()
                .any(|part| part.mentions_quiescent())
    }

    /// Whether it reads nothing but names that `is_constant` accepts.
    pub(crate) fn is_constant(&self, is_constant: &dyn Fn(&str) -> bool) -> bool {
        match &self.form {
            Form::Quiescent
            | Form::At(..)
            | Form::Field(..)
            | Form::Channel { .. }
            | Form::Matches(..) => false,
            Form::Name(reference) => reference.index.is_none() && is_constant(&reference.name),
            Form::Over(_, over, body) => {
                over.ends.iter().all(|end| end.is_constant(is_constant))
                    && body.is_constant(&|name| name == &*over.name || is_constant(name))
            }
            form => form
                .parts()
                .iter()
                .all(|part| part.is_constant(is_constant)),
        }
    }
}

impl Tokens<'_> {
    fn ast(&self, mark: usize, form: Form) -> Diagnosed<Ast> {
        let height = 1 + form
            .parts()
            .iter()
            .map(|part| part.height)
            .max()
            .unwrap_or(0);
        if height > limits::EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        Ok(Ast {
            form,
            text: self.since(mark),
            height,
        })
    }

    pub(crate) fn expression(&mut self) -> Diagnosed<Ast> {
        self.nested(|this| {
            let mark = this.mark();
            let conjunction =
                |this: &mut Self| this.chain(["and", "&&"], Form::And, Self::negation);
            let left = this.chain(["or", "||"], Form::Or, conjunction)?;
            if !this.eat("implies") {
                return Ok(left);
            }
            let right = this.expression()?;
            this.ast(mark, Form::Implies(Box::new([left, right])))
        })
    }

    fn chain(
        &mut self,
        spellings: [&str; 2],
        join: fn(Vec<Ast>) -> Form,
        part: fn(&mut Self) -> Diagnosed<Ast>,
    ) -> Diagnosed<Ast> {
        let mark = self.mark();
        let first = part(self)?;
        if !spellings.contains(&self.peek()) {
            return Ok(first);
        }
        let mut parts = vec![first];
        while spellings.iter().any(|spelling| self.eat(spelling)) {
            parts.push(part(self)?);
        }
        self.ast(mark, join(parts))
    }

    fn negation(&mut self) -> Diagnosed<Ast> {
        let mark = self.mark();
        if !(self.eat("not") || self.eat("!")) {
            return self.binary(0);
        }
        let operand = self.nested(Self::negation)?;
        self.ast(mark, Form::Not(Box::new(operand)))
    }

    fn binary(&mut self, level: usize) -> Diagnosed<Ast> {
        let Some(operators) = LEVELS.get(level) else {
            return self.atom();
        };
        let mark = self.mark();
        let mut left = self.binary(level + 1)?;
        while let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.eat(token)) {
            let right = self.binary(level + 1)?;
            left = self.ast(mark, Form::Binary(operator, Box::new([left, right])))?;
        }
        Ok(left)
    }

    fn atom(&mut self) -> Diagnosed<Ast> {
        let mark = self.mark();
        let form = if self.eat("(") {
            let inside = self.expression()?;
            return self.need(")").map(|()| inside);
        } else if self.eat("-") {
            Form::Negative(Box::new(self.nested(Self::atom)?))
        } else if self.next == Token::Number {
            let digits = self.name("a number")?;
            let too_large =
                |_| Diagnostic::error(digits.span, "this number does not fit in 64 bits");
            Form::Number(digits.parse().map_err(too_large)?)
        } else if self.eat("true") {
            Form::Truth(true)
        } else if self.eat("false") {
            Form::Truth(false)
        } else if self.eat("quiescent") {
            Form::Quiescent
        } else {
            let reference = self.reference("a value")?;
            if self.eat("@") {
                Form::At(reference, self.name("a state")?)
            } else if self.eat(".") {
                Form::Field(reference, self.reference("a variable")?)
            } else if reference.index.is_none() && self.eat("(") {
                return self.call(mark, &reference.name);
            } else {
                Form::Name(reference)
            }
        };
        self.ast(mark, form)
    }

    fn call(&mut self, mark: usize, function: &Text) -> Diagnosed<Ast> {
        let form = match &**function {
            "len" | "empty" => Form::Channel {
                ends: self.channel()?,
                tests_empty: &**function == "empty",
            },
            "matches" => {
                let ends = self.channel()?;
                self.need(",")?;
                let pattern = Pattern::read(self, &|this| {
                    Ok(if this.eat("_") {
                        None
                    } else if this.eat(".") {
                        Some(None)
                    } else {
                        Some(Some(this.name("a message, `.` or `_`")?))
                    })
                })?;
                Form::Matches(ends, Box::new(pattern.ended()))
            }
            "all" => self.over(Quantifier::All)?,
            "any" => self.over(Quantifier::Any)?,
            "count" => self.over(Quantifier::Count)?,
            "if" => Form::If(self.arguments()?.try_into().map_err(|_| {
                Diagnostic::error(
                    self.since(mark).span,
                    "`if` takes a condition and two values",
                )
            })?),
            "min" | "max" => {
                let operator = if &**function == "min" {
                    Operator::Min
                } else {
                    Operator::Max
                };
                let mut left = self.expression()?;
                self.need(",")?;
                let rest = self.arguments()?;
                self.need(")")?;
                for right in rest {
                    left = self.ast(mark, Form::Binary(operator, Box::new([left, right])))?;
                }
                return Ok(left);
            }
            _ => return Err(Diagnostic::unknown("function", function, FUNCTIONS)),
        };
        self.need(")")?;
        self.ast(mark, form)
    }

    fn channel(&mut self) -> Diagnosed<Vec<Reference>> {
        self.separated("->", |this| this.reference("a channel"))
    }

    fn over(&mut self, quantifier: Quantifier) -> Diagnosed<Form> {
        let over = self.loop_head()?;
        self.need(",")?;
        Ok(Form::Over(
            quantifier,
            Box::new(over),
            Box::new(self.expression()?),
        ))
    }

    pub(crate) fn arguments(&mut self) -> Diagnosed<Vec<Ast>> {
        self.separated(",", Self::expression)
    }

    pub(crate) fn reference(&mut self, what: &str) -> Diagnosed<Reference> {
        let name = self.name(what)?;
        if !self.eat("[") {
            return Ok(Reference { name, index: None });
        }
        let index = Some(Box::new(self.expression()?));
        self.need("]").map(|()| Reference { name, index })
    }

    pub(crate) fn range(&mut self) -> Diagnosed<[Ast; 2]> {
        let low = self.expression()?;
        self.need("..")
            .map_err(|error| error.help("a range is written `0..3`, and includes both ends"))?;
        let high = self.expression()?;
        match (low.literal(), high.literal()) {
            (Some(first), Some(last)) if first > last => {
                let message =
                    format!("the range {first}..{last} runs backwards, so it has no values");
                let error = Diagnostic::error(low.text.span.to(high.text.span), message);
                Err(error.help(format!("write `{last}..{first}`")))
            }
            _ => Ok([low, high]),
        }
    }

    pub(crate) fn loop_head(&mut self) -> Diagnosed<Loop> {
        let name = self.name("a name, as in `i in 0..3`")?;
        self.need("in")?;
        Ok(Loop {
            name,
            ends: self.range()?,
        })
    }
}
