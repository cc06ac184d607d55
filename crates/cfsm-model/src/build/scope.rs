//! What the names in an expression stand for.

use ahash::AHashMap;

use crate::text::Text;
use crate::{ClockId, Diagnostic, Linear, MachineId, Span, VariableId};

#[derive(Clone)]
pub(super) enum Meaning {
    Constant(i64),
    /// `True` or `False`, in a model that gives the word no meaning of its own.
    Truth(bool),
    /// A parameter that is free, or is defined by free ones.
    Free(Linear),
    Variable(VariableId),
    Clock(ClockId),
    /// A value of the message being received.
    Received {
        field: usize,
        is_bool: bool,
    },
    /// Its declaration has this error, which a use repeats so that it is reported only once.
    Failed(Box<Diagnostic>),
}

/// What a name is looked up among.
#[derive(Clone, Copy)]
pub(super) enum NameKind {
    Machine,
    Channel,
    Either,
}

/// Names, each with where it is declared.
pub(super) type Names = AHashMap<String, (Meaning, Span)>;

/// Where an expression stands.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) machine: Option<MachineId>,
    /// The names of loops, quantifiers and received values, innermost last.
    pub(super) bound: Vec<(Text, Meaning)>,
    pub(super) is_guard: bool,
    /// Whether constants keep it from ever being evaluated. It may then index past an array of
    /// machines, as `id == 0 or Node[id - 1] @ done` does.
    pub(super) is_dead: bool,
}

impl Scope {
    pub(super) fn of(machine: Option<MachineId>) -> Self {
        Self {
            machine,
            ..Self::default()
        }
    }

    pub(super) fn with(&self, name: &Text, value: i64) -> Self {
        let mut inner = self.clone();
        inner.bound.push((name.clone(), Meaning::Constant(value)));
        inner
    }

    pub(super) fn dead_if(&self, is_dead: bool) -> Self {
        Self {
            is_dead: self.is_dead || is_dead,
            ..self.clone()
        }
    }
}
