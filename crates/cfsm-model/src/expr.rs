//! Type-checked expressions and their values. Booleans are 0 and 1.

use std::sync::Arc;

use crate::{ChannelId, MachineId, Matcher, MessageId, StateId, VariableId};

/// An expression with its names resolved and its quantifiers unfolded.
///
/// Only a part that reads nothing is folded to a constant, so an expression reads all that its
/// text does: who waits for whom depends on that. The loader limits the depth, so walks may recurse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// A number or a truth value.
    Constant(i64),
    /// A variable that is no array.
    Variable(VariableId),
    /// An element of an array.
    Element(VariableId, Box<Expr>),
    /// The value at this position of the message being received.
    Received(usize),
    /// Whether nothing else can fire.
    Quiescent,
    /// Whether the machine is in the state.
    At(MachineId, StateId),
    /// The number of messages in a channel.
    Length(ChannelId),
    /// Whether the names of the messages in a channel, head first, match in full. Only properties
    /// have it, and the channel does not reorder.
    Matches(ChannelId, Arc<Matcher>),
    /// Logical negation.
    Not(Box<Expr>),
    /// Arithmetic or a comparison. `-x` is `0 - x`.
    Binary(Operator, Box<[Expr; 2]>),
    /// The condition, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
    /// `and` or `all`. Stops at the first false part.
    All(Vec<Expr>),
    /// `or`, `any` or `implies`. Stops at the first true part.
    Any(Vec<Expr>),
    /// The number of true parts.
    Count(Vec<Expr>),
}

/// A part of the state, or of the step at hand, that an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Read {
    /// A variable, and the element if that is constant.
    Variable(VariableId, Option<i64>),
    /// A value of the message being received.
    Received,
    /// Whether nothing else can fire.
    Quiescent,
    /// Whether a machine is in a state.
    Control(MachineId, StateId),
    /// The number of messages in a channel.
    Length(ChannelId),
    /// The messages themselves.
    Contents(ChannelId),
}

impl Read {
    /// The element of a variable at an index. One that is no array has none.
    pub fn element(variable: VariableId, index: Option<&Expr>) -> Self {
        Self::Variable(variable, index.map_or(Some(0), Expr::as_constant))
    }
}

/// An operator that needs both its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// Why a value could not be computed or stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RangeError {
    /// An assignment of a value outside the variable's type.
    Variable {
        /// What was assigned.
        variable: VariableId,
        /// The value that does not fit.
        value: i64,
    },
    /// A send with a value outside the field's type.
    Field {
        /// What was sent.
        message: MessageId,
        /// The position of the value, from 0.
        field: usize,
        /// The value that does not fit.
        value: i64,
    },
    /// An element that the array does not have.
    Index {
        /// The array.
        variable: VariableId,
        /// The index that is outside it.
        index: i64,
    },
    /// `/` or `%` by zero.
    DivisionByZero,
    /// A result that does not fit in 64 bits.
    Overflow,
}

/// What an expression can read.
pub trait Valuation {
    /// An element of a variable. One that is no array has only element 0.
    fn variable(&self, variable: VariableId, index: i64) -> Result<i64, RangeError>;
    /// A value of the message being received.
    fn received(&self, field: usize) -> i64;
    /// Whether nothing else can fire.
    fn is_quiescent(&self) -> bool;
    /// The state that a machine is in.
    fn state(&self, machine: MachineId) -> StateId;
    /// The number of messages in a channel.
    fn length(&self, channel: ChannelId) -> i64;
    /// Whether the contents of a channel match.
    fn matches(&self, channel: ChannelId, matcher: &Matcher) -> bool;
}

impl Operator {
    /// Whether its result is a truth value.
    pub fn compares(self) -> bool {
        use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        matches!(
            self,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
        )
    }

    /// The result of `left`, this operator, `right`.
    pub fn apply(self, left: i64, right: i64) -> Result<i64, RangeError> {
        let rounds_up = |rest: i64| rest != 0 && (rest < 0) != (right < 0);
        match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(RangeError::DivisionByZero),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left
                .checked_div(right)
                .map(|quotient| quotient - i64::from(rounds_up(left % right))),
            Self::Remainder => {
                let rest = left.wrapping_rem(right);
                Some(if rounds_up(rest) { rest + right } else { rest })
            }
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Equal => Some((left == right).into()),
            Self::NotEqual => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::LessOrEqual => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::GreaterOrEqual => Some((left >= right).into()),
        }
        .ok_or(RangeError::Overflow)
    }
}

impl Expr {
    /// The value of the expression.
    pub fn evaluate(&self, world: &impl Valuation) -> Result<i64, RangeError> {
        Ok(match self {
            Self::Constant(value) => *value,
            Self::Variable(variable) => world.variable(*variable, 0)?,
            Self::Element(variable, index) => world.variable(*variable, index.evaluate(world)?)?,
            Self::Received(field) => world.received(*field),
            Self::Quiescent => world.is_quiescent().into(),
            Self::At(machine, state) => (world.state(*machine) == *state).into(),
            Self::Length(channel) => world.length(*channel),
            Self::Matches(channel, matcher) => world.matches(*channel, matcher).into(),
            Self::Not(operand) => (!operand.holds(world)?).into(),
            Self::Binary(operator, sides) => {
                operator.apply(sides[0].evaluate(world)?, sides[1].evaluate(world)?)?
            }
            Self::If(parts) => parts[if parts[0].holds(world)? { 1 } else { 2 }].evaluate(world)?,
            Self::All(parts) => Self::all_hold(parts, world)?.into(),
            Self::Any(parts) => Self::any_is(true, parts, world)?.into(),
            Self::Count(parts) => {
                let values = parts.iter().map(|part| part.evaluate(world));
                values.sum::<Result<i64, _>>()?
            }
        })
    }

    /// The value of a boolean expression.
    pub fn holds(&self, world: &impl Valuation) -> Result<bool, RangeError> {
        Ok(self.evaluate(world)? != 0)
    }

    /// The value of `and` parts, which stops at the first false one.
    pub fn all_hold(parts: &[Self], world: &impl Valuation) -> Result<bool, RangeError> {
        Ok(!Self::any_is(false, parts, world)?)
    }

    fn any_is(wanted: bool, parts: &[Self], world: &impl Valuation) -> Result<bool, RangeError> {
        for part in parts {
            if part.holds(world)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The expressions directly inside.
    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Element(_, operand) | Self::Not(operand) => std::slice::from_ref(operand),
            Self::Binary(_, sides) => &sides[..],
            Self::If(parts) => &parts[..],
            Self::All(parts) | Self::Any(parts) | Self::Count(parts) => parts,
            Self::Constant(_)
            | Self::Variable(_)
            | Self::Received(_)
            | Self::Quiescent
            | Self::At(..)
            | Self::Length(_)
            | Self::Matches(..) => &[],
        }
    }

    /// Its value, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        let &Self::Constant(value) = self else {
            return None;
        };
        Some(value)
    }

    /// What it reads itself, apart from its operands. Every analysis of dependence rests on this.
    pub fn own_read(&self) -> Option<Read> {
        match *self {
            Self::Variable(variable) => Some(Read::element(variable, None)),
            Self::Element(variable, ref index) => Some(Read::element(variable, Some(index))),
            Self::Received(_) => Some(Read::Received),
            Self::Quiescent => Some(Read::Quiescent),
            Self::At(machine, state) => Some(Read::Control(machine, state)),
            Self::Length(channel) => Some(Read::Length(channel)),
            Self::Matches(channel, _) => Some(Read::Contents(channel)),
            Self::Constant(_)
            | Self::Not(_)
            | Self::Binary(..)
            | Self::If(_)
            | Self::All(_)
            | Self::Any(_)
            | Self::Count(_) => None,
        }
    }

    /// Shows `visit` all that it reads.
    pub fn each_read(&self, mut visit: impl FnMut(Read)) {
        self.walk(&mut |part| part.own_read().into_iter().for_each(&mut visit));
    }

    /// Whether it reads something that `test` accepts.
    pub fn reads(&self, test: &impl Fn(Read) -> bool) -> bool {
        self.own_read().is_some_and(test) || self.operands().iter().any(|it| it.reads(test))
    }

    /// Whether it reads a value of the message being received.
    pub fn reads_message(&self) -> bool {
        self.reads(&|read| read == Read::Received)
    }

    /// Whether it reads `quiescent`.
    pub fn reads_quiescent(&self) -> bool {
        self.reads(&|read| read == Read::Quiescent)
    }

    /// Whether it is sure to have a value in every state, with no message at hand.
    pub fn is_total(&self) -> bool {
        let is_safe = match self {
            Self::Received(_) | Self::Element(..) => false,
            Self::Binary(operator, _) => {
                operator.compares() || matches!(operator, Operator::Min | Operator::Max)
            }
            Self::Constant(_)
            | Self::Variable(_)
            | Self::Quiescent
            | Self::At(..)
            | Self::Length(_)
            | Self::Matches(..)
            | Self::Not(_)
            | Self::If(_)
            | Self::All(_)
            | Self::Any(_)
            | Self::Count(_) => true,
        };
        is_safe && self.operands().iter().all(Self::is_total)
    }

    /// Calls `visit` on the expression and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for operand in self.operands() {
            operand.walk(visit);
        }
    }
}
