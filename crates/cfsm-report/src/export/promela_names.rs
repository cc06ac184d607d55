//! A model's names and expressions as Promela spells them.

use std::collections::HashSet;

use cfsm_model::{
    ChannelId, Expr, MachineId, MessageId, Model, Operator, PropertyKind, StateId, VariableId,
};
use index_vec::IndexVec;

/// Every name has a prefix and only ASCII, so none is a keyword or can end a comment.
pub(super) struct Identifiers {
    pub(super) machines: IndexVec<MachineId, String>,
    pub(super) states: IndexVec<MachineId, IndexVec<StateId, String>>,
    pub(super) channels: IndexVec<ChannelId, String>,
    pub(super) messages: IndexVec<MessageId, String>,
    pub(super) variables: IndexVec<VariableId, String>,
    /// Each distinct `matches` in the invariants. The claim puts their values in `matched`.
    pub(super) matches: Vec<Expr>,
}

fn identifier(prefix: &str, name: &str, taken: &mut HashSet<String>) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut wanted = format!("{prefix}_{}", words.collect::<Vec<_>>().join("_"));
    wanted.truncate(48);
    if taken.contains(&wanted) {
        wanted = format!("{wanted}__{}", taken.len());
    }
    taken.insert(wanted.clone());
    wanted
}

impl Identifiers {
    pub(super) fn new(model: &Model) -> Self {
        let taken = &mut HashSet::new();
        let states = model.machines.iter().map(|machine| {
            let taken = &mut HashSet::new();
            // SPIN lets a process rest at a label that starts with `end`.
            let label = |state: &cfsm_model::State| {
                identifier(if state.is_final { "end" } else { "s" }, &state.name, taken)
            };
            machine.states.iter().map(label).collect()
        });
        let qualified = |variable: &cfsm_model::Variable| {
            let owner = variable
                .owner
                .map_or("", |owner| &model.machines[owner].name);
            format!("{owner} {}", variable.name)
        };
        let mut matches = Vec::new();
        for claim in invariants(model) {
            claim.walk(&mut |part| {
                if matches!(part, Expr::Matches(..)) && !matches.contains(part) {
                    matches.push(part.clone());
                }
            });
        }
        Self {
            matches,
            states: states.collect(),
            machines: model
                .machines
                .iter()
                .map(|it| identifier("p", &it.name, taken))
                .collect(),
            channels: model
                .channels
                .iter()
                .map(|it| identifier("c", &it.name.replace("->", "to"), taken))
                .collect(),
            messages: model
                .messages
                .iter()
                .map(|it| identifier("m", &it.name, taken))
                .collect(),
            variables: model
                .variables
                .iter()
                .map(|it| identifier("v", &qualified(it), taken))
                .collect(),
        }
    }

    /// An expression, with the values of the message being received written in.
    pub(super) fn expr(&self, expr: &Expr, received: &[i64]) -> String {
        let parts: Vec<_> = expr
            .operands()
            .iter()
            .map(|part| self.expr(part, received))
            .collect();
        match *expr {
            Expr::Constant(value) => number(value),
            Expr::Received(field) => number(received[field]),
            Expr::Variable(variable) => self.variables[variable].clone(),
            Expr::Element(variable, _) => format!("{}[{}]", self.variables[variable], parts[0]),
            Expr::Quiescent => "timeout".to_owned(),
            Expr::At(machine, state) => {
                format!("(at_{} == {})", self.machines[machine], state.index())
            }
            Expr::Length(channel) => format!("len({})", self.channels[channel]),
            Expr::Matches(..) => format!(
                "matched[{}]",
                self.matches.iter().take_while(|it| *it != expr).count()
            ),
            Expr::Not(_) => format!("(!{})", parts[0]),
            Expr::If(_) => format!("({} -> {} : {})", parts[0], parts[1], parts[2]),
            Expr::All(_) => format!("({})", parts.join(" && ")),
            Expr::Any(_) => format!("({})", parts.join(" || ")),
            Expr::Count(_) => format!("({})", parts.join(" + ")),
            Expr::Binary(operator, _) => match spelling(operator) {
                name if name.starts_with(char::is_alphabetic) => {
                    format!("{name}({})", parts.join(", "))
                }
                sign => format!("({} {sign} {})", parts[0], parts[1]),
            },
        }
    }
}

/// The macros that [`spelling`] uses. Division in Promela rounds towards zero.
pub(super) const MACROS: &str = "\
#define MOD(a, b) (((a) % (b) + (b)) % (b))
#define DIV(a, b) (((a) - MOD(a, b)) / (b))
#define MIN(a, b) ((a) < (b) -> (a) : (b))
#define MAX(a, b) ((a) > (b) -> (a) : (b))";

fn spelling(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "DIV",
        Operator::Remainder => "MOD",
        Operator::Min => "MIN",
        Operator::Max => "MAX",
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
    }
}

fn number(value: i64) -> String {
    if value < 0 {
        format!("({value})")
    } else {
        value.to_string()
    }
}

pub(super) fn invariants(model: &Model) -> impl Iterator<Item = &Expr> {
    let properties = model.properties.iter();
    properties.filter_map(|property| match &property.kind {
        PropertyKind::Invariant(claim) => Some(claim),
        _ => None,
    })
}
