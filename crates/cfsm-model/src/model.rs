//! A checked model: every name resolved, every array and `for` unfolded, every constant computed.

use std::collections::BTreeMap;
use std::sync::Arc;

use index_vec::IndexVec;

use crate::{
    ActionId, ChannelId, Clock, ClockBound, ClockId, Diagnostic, Expr, Faults, Logic, MachineId,
    MessageId, Monitor, PropertyId, Source, Span, StateId, Symbol, Timing, TransitionId,
    VariableId, hml, ltl,
};

/// A protocol, ready to be given a meaning.
#[derive(Clone, Debug)]
pub struct Model {
    /// The text that every span points into.
    pub source: Source,
    /// What the user changed from outside the text.
    pub overrides: Overrides,
    /// The parameters, with the overrides applied.
    pub parameters: Vec<Parameter>,
    /// At least two machines.
    pub machines: IndexVec<MachineId, Machine>,
    /// All machines' transitions, machine by machine, in the order of the file.
    pub transitions: IndexVec<TransitionId, Transition>,
    /// The named channels, then the pair channels that some transition sends on.
    pub channels: IndexVec<ChannelId, Channel>,
    /// Every message that is named anywhere. The first is [`Model::CORRUPT`].
    pub messages: IndexVec<MessageId, Message>,
    /// The shared variables, then each machine's own.
    pub variables: IndexVec<VariableId, Variable>,
    /// The actions that written transitions name, even those of which no copy exists.
    pub actions: IndexVec<ActionId, Action>,
    /// Each machine's clocks.
    pub clocks: IndexVec<ClockId, Clock>,
    /// The parameters that stand for any real number, in the order of the file.
    pub free: Vec<String>,
    /// What is assumed of them.
    pub assumption: Vec<ClockBound>,
    /// The model's own checks.
    pub properties: IndexVec<PropertyId, Property>,
    /// The property that is checked by default, in place of the usual checks.
    pub sole_check: Option<PropertyId>,
    /// What loaded, but looks like a mistake.
    pub warnings: Vec<Diagnostic>,
}

impl Model {
    /// The message `corrupt`, which a corrupting channel puts in another's place. It has no values.
    pub const CORRUPT: MessageId = MessageId::from_raw_unchecked(0);

    /// Whether some transition shows an action.
    pub fn has_actions(&self) -> bool {
        self.transitions.iter().any(|it| it.action.is_some())
    }
}

/// Changes to a model that come from outside its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// Parameters by name, each with the text of its new value.
    pub parameters: Vec<(String, String)>,
    /// Replaces every channel's faults.
    pub faults: Option<Faults>,
    /// The parameters that are to stand for any real number.
    pub free: Vec<String>,
    /// A condition on them.
    pub assumption: Option<String>,
    /// Further formulas, and the fairness.
    pub logic: Logic,
}

/// An integer constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its value in this model.
    pub value: i64,
}

/// One machine, or one instance of an array of them.
#[derive(Clone, Debug)]
pub struct Machine {
    /// Such as `Server` or `Node[2]`.
    pub name: String,
    /// The name without an index. Instances of one array are adjacent and have the same states.
    pub family: String,
    /// The key that declares it.
    pub span: Span,
    /// The state it starts in.
    pub initial: StateId,
    /// Every state that is listed or used.
    pub states: IndexVec<StateId, State>,
}

/// A control state.
#[derive(Clone, Debug)]
pub struct State {
    /// Its name.
    pub name: String,
    /// Where it is first named.
    pub span: Span,
    /// Whether the machine may rest here for ever.
    pub is_final: bool,
    /// What the clocks have to meet for as long as the machine is here.
    pub deadline: Vec<ClockBound>,
    /// Where that is written.
    pub deadline_span: Option<Span>,
    /// The transitions that leave it, in ascending order.
    pub outgoing: Vec<TransitionId>,
}

/// One copy of a written transition: for one instance, one source state and one value of each `for`.
#[derive(Clone, Debug)]
pub struct Transition {
    /// Who fires it.
    pub machine: MachineId,
    /// The state it leaves.
    pub from: StateId,
    /// The state it enters.
    pub to: StateId,
    /// The whole written transition. All its copies share this span.
    pub span: Span,
    /// The value of its `event` key.
    pub event_span: Span,
    /// The events as written, with plain signs: `-req`, `+data(n, _), -ack(n)` or `τ resend`.
    pub label: String,
    /// The rest of it as written. All its copies share this.
    pub wording: Arc<Wording>,
    /// The value that each `for` name has in this copy.
    pub bindings: Vec<Parameter>,
    /// What it takes from a channel first.
    pub receive: Option<Receive>,
    /// What it then sends, in order.
    pub sends: Vec<Send>,
    /// The `and` parts of its guard, left to right, without those that are constant and true.
    pub guard: Vec<Expr>,
    /// Run left to right, after the values of the sends and of the action are taken.
    pub assignments: Vec<Assignment>,
    /// What an outside observer sees.
    pub action: Option<ActionCall>,
    /// Its use of clocks, which `guard` and `assignments` leave out.
    pub timing: Timing,
}

impl Transition {
    /// Its guard, and every other expression in it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let assignments = self.assignments.iter();
        (self.guard.iter())
            .chain(self.sends.iter().flat_map(|send| &send.values))
            .chain(self.action.iter().flat_map(|call| &call.values))
            .chain(assignments.flat_map(|each| each.index.iter().chain([&each.value])))
    }
}

/// The texts of a written transition, for those who draw it.
#[derive(Clone, Debug)]
pub struct Wording {
    /// Its `τ`, if that has a label.
    pub silent_event: Option<String>,
    /// Its `when`.
    pub guard: Option<String>,
    /// Its `do`.
    pub assignments: Vec<String>,
    /// Its `action`.
    pub action: Option<String>,
}

/// The receiving part of a transition.
#[derive(Clone, Debug)]
pub struct Receive {
    /// The channels it listens on, in ascending order. Empty when nothing sends to it.
    pub channels: Vec<ChannelId>,
    /// The messages it takes.
    pub pattern: Pattern,
}

/// Which messages a receive takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// One message name.
    Message {
        /// The name.
        message: MessageId,
        /// For each of the message's values, the constant that it has to equal, if any.
        values: Vec<Option<i64>>,
    },
    /// `+*`: whatever no other receive from the same state accepts.
    Otherwise,
}

/// One message that a transition sends.
#[derive(Clone, Debug)]
pub struct Send {
    /// Where it goes.
    pub channel: ChannelId,
    /// Its name.
    pub message: MessageId,
    /// One expression for each of the message's values.
    pub values: Vec<Expr>,
}

/// `variable = value` or `variable[index] = value`.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// What is assigned.
    pub variable: VariableId,
    /// Present exactly when the variable is an array.
    pub index: Option<Expr>,
    /// The new value.
    pub value: Expr,
    /// The assignment's text.
    pub span: Span,
}

/// An action name.
#[derive(Clone, Debug)]
pub struct Action {
    /// The name.
    pub name: String,
}

/// The action of a transition.
#[derive(Clone, Debug)]
pub struct ActionCall {
    /// Its name.
    pub action: ActionId,
    /// Its values. A boolean is shown as 0 or 1.
    pub values: Vec<Expr>,
}

/// A queue between machines.
#[derive(Clone, Debug)]
pub struct Channel {
    /// `A -> B`, or the name it was declared with, such as `Link[2]`.
    pub name: String,
    /// Whether it was declared by name, so that any machine may use it.
    pub is_named: bool,
    /// How many messages it really holds, at least 1. Without one it is unlimited.
    pub capacity: Option<u32>,
    /// What can go wrong in it.
    pub faults: Faults,
    /// The machines with a transition that sends on it, in ascending order.
    pub senders: Vec<MachineId>,
    /// A pair channel's far end, or the machines that listen on a named one, in ascending order.
    pub receivers: Vec<MachineId>,
    /// The messages that can be in it, in ascending order. With all their values they number
    /// fewer than 2^32.
    pub carries: Vec<MessageId>,
}

/// A message name and the values that go with it.
#[derive(Clone, Debug)]
pub struct Message {
    /// The name.
    pub name: String,
    /// The type of each value.
    pub fields: Vec<Type>,
}

/// The values of a variable or of a message's field: at least one, and at most 2^32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// The lowest value.
    pub low: i64,
    /// The highest value.
    pub high: i64,
    /// Whether the values are `false` and `true`, held as 0 and 1.
    pub is_bool: bool,
}

impl Type {
    /// `false` and `true`.
    pub const BOOL: Self = Self {
        low: 0,
        high: 1,
        is_bool: true,
    };

    /// How many values there are.
    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low) + 1
    }

    /// Whether `value` is one of them.
    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// A variable, or an array of them.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name, without its owner's.
    pub name: String,
    /// The only machine that assigns it. `None` when it is shared.
    pub owner: Option<MachineId>,
    /// The number of elements of an array.
    pub length: Option<usize>,
    /// The values of each element.
    pub ty: Type,
    /// The value that each element starts with.
    pub initial: i64,
}

/// A check that the model states about itself.
#[derive(Clone, Debug)]
pub struct Property {
    /// Its name, which is no built-in check's.
    pub name: String,
    /// The expression or pattern as written.
    pub text: String,
    /// Where that text is. It is empty for one from [`Overrides::logic`].
    pub span: Span,
    /// What it claims.
    pub kind: PropertyKind,
    /// Of an invariant: if one of these is true in no reachable state, a part of it demands nothing.
    /// They read no more than the invariant does.
    pub premises: Vec<Expr>,
}

/// What a property claims.
#[derive(Clone, Debug)]
pub enum PropertyKind {
    /// True in every reachable state.
    Invariant(Expr),
    /// True in some reachable state.
    Reachable(Expr),
    /// The actions of every run keep this monitor from breaking.
    Order(Monitor),
    /// True of the initial state.
    Hml {
        /// The formula.
        formula: hml::Formula,
        /// What each of its action names stands for, `tau` aside.
        symbols: BTreeMap<String, Symbol>,
    },
    /// True of every fair run.
    Ltl(ltl::Formula),
}

impl PropertyKind {
    /// Its formula, if it is an `hml` property.
    pub fn hml(&self) -> Option<&hml::Formula> {
        if let Self::Hml { formula, .. } = self {
            Some(formula)
        } else {
            None
        }
    }

    /// Whether it speaks of the whole state graph.
    pub fn is_temporal(&self) -> bool {
        matches!(self, Self::Hml { .. } | Self::Ltl(_))
    }

    /// The expressions that a search evaluates in each state. Of an `ltl` formula, those are the
    /// ones that may have a range error.
    pub fn watched(&self) -> impl Iterator<Item = &Expr> {
        let (claim, formula) = match self {
            Self::Invariant(claim) | Self::Reachable(claim) => (Some(claim), None),
            Self::Ltl(formula) => (None, Some(formula)),
            Self::Order(_) | Self::Hml { .. } => (None, None),
        };
        let conditions = formula.into_iter().flat_map(|it| it.conditions());
        let fallible = conditions.filter_map(|(_, it)| (!it.is_total()).then_some(it));
        claim.into_iter().chain(fallible)
    }
}

impl AsRef<[Property]> for Model {
    fn as_ref(&self) -> &[Property] {
        &self.properties.raw
    }
}

impl Model {
    /// Whether it has clocks.
    pub fn is_timed(&self) -> bool {
        !self.clocks.is_empty()
    }

    /// When a transition may fire: its guard holds, and it breaks no deadline.
    pub fn enabling(&self, transition: &Transition) -> Vec<ClockBound> {
        let states = &self.machines[transition.machine].states;
        let arrivals = states[transition.to]
            .deadline
            .iter()
            .map(|&bound| ClockBound {
                plus: bound
                    .plus
                    .filter(|clock| !transition.timing.resets.contains(clock)),
                ..bound
            });
        let arrivals = arrivals.filter(|it| {
            it.truth() != Some(true) && !states[transition.from].deadline.contains(it)
        });
        transition
            .timing
            .guard
            .iter()
            .copied()
            .chain(arrivals)
            .collect()
    }

    /// When a transition may still fire, now or after a delay that its machine's deadline allows.
    pub fn prospect(&self, transition: &Transition) -> Vec<ClockBound> {
        let (enabling, deadline) = (
            self.enabling(transition),
            &self.machines[transition.machine].states[transition.from].deadline,
        );
        let (floors, mut bounds): (Vec<_>, Vec<_>) =
            enabling.into_iter().partition(|it| it.minus.is_some());
        let ceilings: Vec<_> = bounds
            .iter()
            .chain(deadline)
            .filter(|it| it.plus.is_some())
            .copied()
            .collect();
        // The loader keeps limits small enough to add.
        bounds.extend(
            ceilings
                .iter()
                .flat_map(|ceiling| floors.iter().filter_map(|floor| ceiling.chained(floor))),
        );
        bounds.retain(|bound| bound.truth() != Some(true));
        bounds
    }
}
