//! Resolves and type-checks expressions, and folds those that read nothing.

use std::sync::Arc;

use super::builder::Builder;
use super::scope::{Meaning, NameKind, Scope};
use crate::diagnostic::Diagnosed;
use crate::syntax::{Ast, Form, Loop, Quantifier, Reference};
use crate::{
    ChannelId, Diagnostic, Expr, MachineId, Matcher, Operator, RangeError, StateId, Valuation,
    VariableId,
};

/// An expression, and whether it is a truth value rather than a number.
pub(super) type Typed = (Expr, bool);

/// The world of an expression that reads nothing.
struct Nothing;

impl Valuation for Nothing {
    fn variable(&self, _: VariableId, _: i64) -> Result<i64, RangeError> {
        Ok(0)
    }
    fn received(&self, _: usize) -> i64 {
        0
    }
    fn is_quiescent(&self) -> bool {
        false
    }
    fn state(&self, _: MachineId) -> StateId {
        StateId::new(0)
    }
    fn length(&self, _: ChannelId) -> i64 {
        0
    }
    fn matches(&self, _: ChannelId, _: &Matcher) -> bool {
        false
    }
}

/// The value of an expression that reads nothing.
fn value(expr: &Expr) -> Option<Result<i64, RangeError>> {
    (!expr.reads(&|_| true)).then(|| expr.evaluate(&Nothing))
}

fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new([left, right]))
}

impl Builder<'_> {
    /// An expression of a given type.
    pub(super) fn typed(&self, ast: &Ast, is_bool: bool, scope: &Scope) -> Diagnosed<Expr> {
        let (expr, found) = self.compile(ast, scope)?;
        let text = &ast.text;
        let error = |message| Diagnostic::error(text.span, format!("`{text}` is {message}"));
        match (found, is_bool) {
            (false, true) => Err(error("a number, where true or false is needed")
                .help(format!("compare it, as in `{text} != 0`"))),
            (true, false) if matches!(ast.form, Form::Truth(_)) => {
                Err(error("not a number").help("write 1 or 0"))
            }
            (true, false) if matches!(ast.form, Form::Binary(..)) => {
                Err(error("true or false, where a number is needed")
                    .help("comparisons do not chain: write `a < b and b < c`"))
            }
            (true, false) => Err(error("true or false, where a number is needed")
                .help(format!("`if({text}, 1, 0)` is a number"))),
            _ => Ok(expr),
        }
    }

    /// The value of a constant of a given type.
    pub(super) fn constant(&self, ast: &Ast, is_bool: bool, scope: &Scope) -> Diagnosed<i64> {
        let error = |problem| Diagnostic::error(ast.text.span, format!("`{}` {problem}", ast.text));
        match value(&self.typed(ast, is_bool, scope)?) {
            Some(Ok(value)) => Ok(value),
            Some(Err(_)) if scope.is_dead => Ok(0),
            Some(Err(RangeError::DivisionByZero)) => Err(error("divides by zero")),
            Some(Err(_)) => Err(error("does not fit in 64 bits")),
            None => Err(error("has to be a constant").help("to choose by a variable `x`, make a copy for each value: `for: i in 0..3` with `when: x == i`")),
        }
    }

    pub(super) fn integer(&self, ast: &Ast, scope: &Scope) -> Diagnosed<i64> {
        self.constant(ast, false, scope)
    }

    /// The values of a loop, which are counted against the limit of unfolding.
    pub(super) fn values(
        &self,
        over: &Loop,
        scope: &Scope,
    ) -> Diagnosed<std::ops::RangeInclusive<i64>> {
        let (low, high) = (
            self.integer(&over.ends[0], scope)?,
            self.integer(&over.ends[1], scope)?,
        );
        let count = usize::try_from(high.saturating_sub(low).max(0)).unwrap_or(usize::MAX);
        self.spend(count, over.name.span.to(over.ends[1].text.span))?;
        Ok(low..=high)
    }

    pub(super) fn compile(&self, ast: &Ast, scope: &Scope) -> Diagnosed<Typed> {
        self.spend(1, ast.text.span)?;
        let (expr, is_bool) = self.unfolded(ast, scope)?;
        let operands = expr.operands();
        let is_closed = !operands.is_empty()
            && operands
                .iter()
                .all(|part| matches!(part, Expr::Constant(_)));
        // A constant that fails is left for the search, since it may never be evaluated.
        let folded = is_closed.then(|| value(&expr)?.ok()).flatten();
        Ok((folded.map_or(expr, Expr::Constant), is_bool))
    }

    fn unfolded(&self, ast: &Ast, scope: &Scope) -> Diagnosed<Typed> {
        let number = |ast| self.typed(ast, false, scope);
        let truth = |ast| self.typed(ast, true, scope);
        Ok(match &ast.form {
            Form::Number(value) => (Expr::Constant(*value), false),
            Form::Truth(value) => (Expr::Constant((*value).into()), true),
            Form::Quiescent if scope.is_guard => (Expr::Quiescent, true),
            Form::Quiescent => {
                return Err(Diagnostic::error(
                    ast.text.span,
                    "`quiescent` can only be used in `when`",
                ));
            }
            Form::Name(reference) => match self.meaning(&reference.name, scope) {
                Some(meaning) => self.read(meaning, reference, scope)?,
                None => return Err(self.unknown_name(&reference.name, scope)),
            },
            Form::At(machine, state) => {
                let states = |machine: MachineId| &self.model.machines[machine].states;
                let Some(machine) = self.find_machine(machine, scope)? else {
                    return Ok((Expr::Constant(0), true));
                };
                let family = &self.model.machines[machine].family;
                let unknown = || {
                    Diagnostic::unknown(
                        "state",
                        state,
                        states(machine).iter().map(|state| &*state.name),
                    )
                };
                (
                    Expr::At(
                        machine,
                        *self.states[family].get(&**state).ok_or_else(unknown)?,
                    ),
                    true,
                )
            }
            Form::Field(machine, variable) => self.field(machine, variable, scope)?,
            Form::Channel { ends, tests_empty } => {
                let length = self
                    .measured(ast, ends, scope)?
                    .map_or(Expr::Constant(0), Expr::Length);
                match tests_empty {
                    true => (binary(Operator::Equal, length, Expr::Constant(0)), true),
                    false => (length, false),
                }
            }
            Form::Matches(ends, pattern) => {
                let channel = self.matched(ast, ends, scope)?;
                let matcher = Arc::new(self.matcher(pattern, ast.text.span)?);
                (
                    channel.map_or(Expr::Constant(0), |channel| Expr::Matches(channel, matcher)),
                    true,
                )
            }
            Form::Not(operand) => (Expr::Not(Box::new(truth(operand)?)), true),
            Form::Negative(operand) => (
                binary(Operator::Subtract, Expr::Constant(0), number(operand)?),
                false,
            ),
            Form::Binary(operator @ (Operator::Equal | Operator::NotEqual), sides) => {
                let (left, is_bool) = self.compile(&sides[0], scope)?;
                (
                    binary(*operator, left, self.typed(&sides[1], is_bool, scope)?),
                    true,
                )
            }
            Form::Binary(operator, sides) => (
                binary(*operator, number(&sides[0])?, number(&sides[1])?),
                operator.compares(),
            ),
            Form::And(parts) => (Expr::All(self.until(0, parts, scope)?), true),
            Form::Or(parts) => (Expr::Any(self.until(1, parts, scope)?), true),
            Form::Implies(sides) => {
                let (unless, then) = match truth(&sides[0])? {
                    Expr::Constant(value) => (Expr::Constant(1 - value), scope.dead_if(value == 0)),
                    premise => (Expr::Not(Box::new(premise)), scope.clone()),
                };
                (
                    Expr::Any(vec![unless, self.typed(&sides[1], true, &then)?]),
                    true,
                )
            }
            Form::If(parts) => {
                let test = truth(&parts[0])?;
                let (yes, is_bool) =
                    self.compile(&parts[1], &scope.dead_if(test == Expr::Constant(0)))?;
                let no = self.typed(
                    &parts[2],
                    is_bool,
                    &scope.dead_if(test == Expr::Constant(1)),
                )?;
                (Expr::If(Box::new([test, yes, no])), is_bool)
            }
            Form::Over(quantifier, over, body) => {
                self.quantified(*quantifier, over, body, scope)?
            }
        })
    }

    /// Parts of `and` or `or`, of which those after the constant `decisive` are never evaluated.
    fn until(&self, decisive: i64, parts: &[Ast], scope: &Scope) -> Diagnosed<Vec<Expr>> {
        let mut scope = scope.clone();
        let compile = |part| {
            let part = self.typed(part, true, &scope)?;
            scope.is_dead |= part == Expr::Constant(decisive);
            Ok(part)
        };
        parts.iter().map(compile).collect()
    }

    fn quantified(
        &self,
        quantifier: Quantifier,
        over: &Loop,
        body: &Ast,
        scope: &Scope,
    ) -> Diagnosed<Typed> {
        let values = self.values(over, scope)?;
        let part = |value, scope: &Scope| self.typed(body, true, &scope.with(&over.name, value));
        if values.is_empty() {
            part(*values.start(), &scope.dead_if(true))?;
        }
        let parts: Vec<_> = values
            .map(|value| part(value, scope))
            .collect::<Diagnosed<_>>()?;
        let is_bool = !matches!(quantifier, Quantifier::Count);
        let expr = match quantifier {
            Quantifier::All if parts.is_empty() => Expr::Constant(1),
            _ if parts.is_empty() => Expr::Constant(0),
            Quantifier::All => Expr::All(parts),
            Quantifier::Any => Expr::Any(parts),
            Quantifier::Count => Expr::Count(parts),
        };
        Ok((expr, is_bool))
    }

    fn read(&self, meaning: &Meaning, reference: &Reference, scope: &Scope) -> Diagnosed<Typed> {
        match *meaning {
            Meaning::Failed(ref error) => Err((**error).clone()),
            Meaning::Clock(_) => {
                let error = Diagnostic::error(
                    reference.name.span,
                    format!("the clock `{}` cannot be read here", reference.name),
                );
                Err(error.help("its own machine can compare it with a constant, in a deadline or in an `and` part of a guard"))
            }
            Meaning::Free(_) => {
                let error = Diagnostic::error(
                    reference.name.span,
                    format!(
                        "`{}` has no one value, so only a clock can be compared with it",
                        reference.name
                    ),
                );
                Err(error.help("fix it with `--set`, or sweep over it"))
            }
            Meaning::Variable(variable) => {
                let expr = match self.index(variable, reference, scope)? {
                    Some(index) => Expr::Element(variable, Box::new(index)),
                    None => Expr::Variable(variable),
                };
                Ok((expr, self.model.variables[variable].ty.is_bool))
            }
            _ if reference.index.is_some() => Err(not_an_array(reference)),
            Meaning::Constant(value) => Ok((Expr::Constant(value), false)),
            Meaning::Truth(value) => Ok((Expr::Constant(value.into()), true)),
            Meaning::Received { field, is_bool } => Ok((Expr::Received(field), is_bool)),
        }
    }

    /// The index that a variable is used with, which it has exactly if it is an array.
    pub(super) fn index(
        &self,
        variable: VariableId,
        reference: &Reference,
        scope: &Scope,
    ) -> Diagnosed<Option<Expr>> {
        let name = &reference.name;
        match (self.model.variables[variable].length, &reference.index) {
            (Some(_), Some(index)) => self.typed(index, false, scope).map(Some),
            (Some(_), None) => Err(
                Diagnostic::error(name.span, format!("`{name}` is an array"))
                    .help(format!("say which element, as in `{name}[0]`")),
            ),
            (None, Some(_)) => Err(not_an_array(reference)),
            (None, None) => Ok(None),
        }
    }

    fn field(&self, machine: &Reference, variable: &Reference, scope: &Scope) -> Diagnosed<Typed> {
        // Where the instance does not exist, any other has a variable of the same type.
        let found = self.find_machine(machine, scope)?;
        let Some(owner) =
            found.or_else(|| self.machines.get(&format!("{}[0]", machine.name)).copied())
        else {
            return Err(Diagnostic::error(
                machine.name.span,
                format!("the array `{}` is empty", machine.name),
            ));
        };
        let Some((meaning, _)) = self.locals[owner].get(&*variable.name) else {
            let owned = self
                .model
                .variables
                .iter()
                .filter(|it| it.owner == Some(owner));
            let kind = format!("variable in `{}` named", machine.name);
            let error = Diagnostic::unknown(&kind, &variable.name, owned.map(|it| &*it.name));
            return Err(match &*variable.name {
                "state" => error.help(format!(
                    "a machine's state is tested as `{} @ STATE`",
                    machine.name
                )),
                _ => error,
            });
        };
        let (expr, is_bool) = self.read(meaning, variable, scope)?;
        Ok((found.map_or(Expr::Constant(0), |_| expr), is_bool))
    }

    /// The channel in `matches`.
    fn matched(
        &self,
        ast: &Ast,
        ends: &[Reference],
        scope: &Scope,
    ) -> Diagnosed<Option<ChannelId>> {
        let error = |message: &str| Diagnostic::error(ast.text.span, message);
        if scope.machine.is_some() {
            return Err(error("`matches` can only be used in a property")
                .help("a machine sees a message by receiving it"));
        }
        let found = self.measured(ast, ends, scope)?;
        match found.map(|id| &self.model.channels[id]) {
            Some(channel) if channel.faults.reorder => {
                let message = format!(
                    "`{}` reorders, so its messages have no order to match",
                    channel.name
                );
                Err(error(&message).help("take the fault `reorder` off this channel"))
            }
            _ => Ok(found),
        }
    }

    /// The channel in `len`, `empty` or `matches`.
    fn measured(
        &self,
        ast: &Ast,
        ends: &[Reference],
        scope: &Scope,
    ) -> Diagnosed<Option<ChannelId>> {
        let error = |message: String| Diagnostic::error(ast.text.span, message);
        match ends {
            [name] if self.machines.contains_key(&self.full_name(name, scope)?) => Err(error(
                format!("`{}` is a machine, not a channel", name.name),
            )
            .help("a pair channel is written `A -> B`")),
            [name] => self.find(NameKind::Channel, name, scope, |name| {
                self.named_channels.get(name).copied()
            }),
            [from, to] => {
                let (Some(from), Some(to)) = (
                    self.find_machine(from, scope)?,
                    self.find_machine(to, scope)?,
                ) else {
                    return Ok(None);
                };
                let channel = self.pair_channels.get(&[from, to]).copied();
                // After an error, the send may be in a transition that could not be read.
                if channel.is_none() && !scope.is_dead && self.problems.errors.is_empty() {
                    let [from, to] = [from, to].map(|end| &self.model.machines[end].name);
                    return Err(error(format!("there is no channel `{from} -> {to}`"))
                        .help("a pair channel exists when some transition sends on it"));
                }
                Ok(channel)
            }
            _ => Err(error("a channel has two ends".to_owned())),
        }
    }
}

fn not_an_array(reference: &Reference) -> Diagnostic {
    Diagnostic::error(
        reference.name.span,
        format!("`{}` is not an array", reference.name),
    )
}
