//! Clocks, deadlines, and limits that are linear in the free parameters.

use super::builder::{Builder, within};
use super::scope::{Meaning, Scope};
use super::written::{self, Written};
use crate::diagnostic::Diagnosed;
use crate::syntax::{Ast, Form, Tokens, parse};
use crate::text::Text;
use crate::{
    Clock, ClockBound, ClockId, Diagnostic, Linear, MOST_FREE, MachineId, Operator, Overrides,
    Pattern, Timing, draft, limits,
};

impl Builder<'_> {
    /// The meaning of a parameter that is free, or is defined by free ones.
    pub(super) fn free_meaning(
        &mut self,
        name: &Text,
        text: &Text,
        overrides: &Overrides,
    ) -> Option<Meaning> {
        if overrides
            .free
            .iter()
            .any(|free| *Text::outside(free) == **name)
            && self.model.free.len() < MOST_FREE
        {
            let mut value = Linear::default();
            value.factors[self.model.free.len()] = 1;
            self.model.free.push(name.to_string());
            return Some(Meaning::Free(value));
        }
        let (ast, scope) = (parse(text, Tokens::expression).ok()?, Scope::default());
        // An error in it counts only if it is used.
        let value = self
            .is_free(&ast, &scope)
            .then(|| self.linear(&ast, &scope))?;
        Some(value.map_or_else(|error| Meaning::Failed(Box::new(error)), Meaning::Free))
    }

    /// Reads `--assume`, once the clocks are known.
    pub(super) fn add_assumption(
        &mut self,
        parameters: &[(Text, Text)],
        overrides: &Overrides,
    ) -> Diagnosed<()> {
        let refuse = |message: &str| Err(Diagnostic::error(None, message));
        let known = || parameters.iter().map(|(name, _)| &**name);
        for name in overrides.free.iter().map(|name| Text::outside(name)) {
            if !known().any(|known| known == &*name) {
                return Err(
                    Diagnostic::unknown("parameter", &name, known()).outside("cannot free it")
                );
            } else if overrides.parameters.iter().any(|(set, _)| *set == *name) {
                return refuse(&format!("`{name}` cannot be both set and free"));
            }
        }
        if overrides.free.len() > MOST_FREE {
            return refuse(&format!("at most {MOST_FREE} parameters can be free"));
        } else if !overrides.free.is_empty() && !self.model.is_timed() {
            return refuse(
                "a free parameter is one that clocks are compared with, and this model has no clocks",
            );
        }
        let Some(assumption) = &overrides.assumption else {
            return Ok(());
        };
        let read = || {
            let mut bounds = Vec::new();
            for part in parse(&Text::outside(assumption), Tokens::expression)?.into_conjuncts() {
                bounds.extend(match self.is_free(&part, &Scope::default()) {
                    true => self.comparison(&part, &Scope::default())?,
                    false => {
                        let holds = self.constant(&part, true, &Scope::default())?;
                        vec![ClockBound {
                            limit: Linear::of(holds - 1),
                            ..ClockBound::ordered(None, None)
                        }]
                    }
                });
            }
            Ok(bounds)
        };
        self.model.assumption =
            read().map_err(|error: Diagnostic| error.outside("cannot assume that"))?;
        Ok(())
    }

    pub(super) fn declare_clocks(&mut self, draft: &draft::Machine, owner: MachineId) {
        for name in &draft.clocks {
            let has_room = within(
                self.model.clocks.len() + 1,
                limits::CLOCKS,
                "clocks",
                name.span,
            );
            let clock = has_room.map(|()| {
                self.model.clocks.push(Clock {
                    name: name.to_string(),
                    owner,
                })
            });
            self.define(name, Some(owner), clock.map(Meaning::Clock));
        }
        for (state, text) in &draft.deadlines {
            self.attempt(|this| this.add_deadline(owner, state, text));
        }
    }

    fn add_deadline(&mut self, owner: MachineId, state: &Text, text: &Text) -> Diagnosed<()> {
        let machine = &self.model.machines[owner];
        let unknown =
            || Diagnostic::unknown("state", state, machine.states.iter().map(|it| &*it.name));
        let state = *self.states[&machine.family]
            .get(&**state)
            .ok_or_else(unknown)?;
        for part in parse(text, Tokens::expression)?.into_conjuncts() {
            let bounds = self.comparison(&part, &Scope::of(Some(owner)))?;
            if bounds.iter().any(|bound| bound.plus.is_none()) {
                let error =
                    Diagnostic::error(part.text.span, "a deadline bounds a clock from above");
                return Err(error.help(
                    "write it as `x <= 5` or `x < 5`; the earliest time to leave goes in `when`",
                ));
            }
            self.model.machines[owner].states[state]
                .deadline
                .extend(bounds);
        }
        self.model.machines[owner].states[state].deadline_span = Some(text.span);
        Ok(())
    }

    fn clock(&self, name: Option<&Text>, scope: &Scope) -> Option<ClockId> {
        match self.meaning(name?, scope)? {
            &Meaning::Clock(clock) => Some(clock),
            _ => None,
        }
    }

    fn names(&self, ast: &Ast, scope: &Scope, is_wanted: &impl Fn(&Meaning) -> bool) -> bool {
        ast.as_name()
            .and_then(|name| self.meaning(name, scope))
            .is_some_and(is_wanted)
            || ast
                .form
                .parts()
                .iter()
                .any(|part| self.names(part, scope, is_wanted))
    }

    fn is_free(&self, ast: &Ast, scope: &Scope) -> bool {
        !self.model.free.is_empty()
            && self.names(ast, scope, &|it| {
                matches!(it, Meaning::Free(_) | Meaning::Failed(_))
            })
    }

    pub(super) fn reads_clock(&self, ast: &Ast, scope: &Scope) -> bool {
        self.model.is_timed() && self.names(ast, scope, &|it| matches!(it, Meaning::Clock(_)))
    }

    pub(super) fn resets_clock(
        &self,
        assignment: &written::WrittenAssignment,
        scope: &Scope,
    ) -> Option<ClockId> {
        self.clock(Some(&assignment.target.name), scope)
    }

    fn linear(&self, ast: &Ast, scope: &Scope) -> Diagnosed<Linear> {
        let error =
            |problem: &str| Diagnostic::error(ast.text.span, format!("`{}` {problem}", ast.text));
        let not_linear = |why: &str| {
            error(&format!("is not linear in the free parameters: {why}"))
                .help("fix one of them with `--set`, or sweep over it")
        };
        let zero = Linear::default();
        let value = match &ast.form {
            _ if !self.is_free(ast, scope) => Some(Linear::of(self.integer(ast, scope)?)),
            Form::Name(reference) => match self.meaning(&reference.name, scope) {
                Some(Meaning::Free(value)) => Some(*value),
                _ => Some(Linear::of(self.integer(ast, scope)?)),
            },
            Form::Negative(operand) => zero.plus(-1, &self.linear(operand, scope)?),
            Form::Binary(operator, sides) => match (
                operator,
                self.linear(&sides[0], scope)?,
                self.linear(&sides[1], scope)?,
            ) {
                (Operator::Add, left, right) => left.plus(1, &right),
                (Operator::Subtract, left, right) => left.plus(-1, &right),
                (Operator::Multiply, times, other) | (Operator::Multiply, other, times)
                    if times.is_constant() =>
                {
                    zero.plus(times.constant, &other)
                }
                (Operator::Multiply, ..) => return Err(not_linear("it multiplies two of them")),
                (Operator::Divide | Operator::Remainder, ..) => {
                    return Err(not_linear("division rounds down"));
                }
                _ => return Err(not_linear("only sums and whole multiples are")),
            },
            _ => return Err(not_linear("only sums and whole multiples are")),
        };
        let is_small = |value: &Linear| {
            value
                .factors
                .iter()
                .chain([&value.constant])
                .all(|it| it.unsigned_abs() <= limits::TIME)
        };
        value
            .filter(is_small)
            .ok_or_else(|| error("is beyond 10^12, the most that a clock is compared with"))
    }

    /// A clock against a limit, or two limits against each other.
    fn comparison(&self, ast: &Ast, scope: &Scope) -> Diagnosed<Vec<ClockBound>> {
        let misshapen = || {
            let error = Diagnostic::error(
                ast.text.span,
                format!(
                    "`{}` is not one comparison by `<`, `<=`, `==`, `>=` or `>`",
                    ast.text
                ),
            );
            error.help("join such comparisons with `and`; for `or`, write two transitions")
        };
        let Form::Binary(operator, sides) = &ast.form else {
            return Err(misshapen());
        };
        let side = |ast: &Ast| match self.clock(ast.as_name(), scope) {
            Some(clock) => Ok((Some(clock), Linear::default())),
            None => self.linear(ast, scope).map(|limit| (None, limit)),
        };
        if !operator.compares() || *operator == Operator::NotEqual {
            return Err(misshapen());
        }
        let ((plus, left), (minus, right)) = (side(&sides[0])?, side(&sides[1])?);
        if plus.is_some() && minus.is_some() {
            return Err(Diagnostic::error(
                ast.text.span,
                "a clock is compared with a constant, not with another clock",
            ));
        }
        let at_most = ClockBound {
            plus,
            minus,
            limit: right.plus(-1, &left).ok_or_else(misshapen)?,
            is_strict: false,
        };
        let below = ClockBound {
            is_strict: true,
            ..at_most
        };
        Ok(match operator {
            Operator::Less => vec![below],
            Operator::LessOrEqual => vec![at_most],
            Operator::Greater => vec![at_most.negated()],
            Operator::GreaterOrEqual => vec![below.negated()],
            _ => vec![at_most, below.negated()],
        })
    }

    pub(super) fn timing(&self, written: &Written, scope: &Scope) -> Diagnosed<Timing> {
        let mut timing = Timing {
            is_urgent: written.is_urgent,
            ..Timing::default()
        };
        for part in &written.guard {
            if self.model.is_timed() && part.mentions_quiescent() {
                let error = Diagnostic::error(
                    part.text.span,
                    "`quiescent` has no meaning in a model with clocks",
                );
                return Err(error.help("time the step with a clock instead, as in `x >= TIMEOUT`"));
            } else if self.reads_clock(part, scope) && timing.is_urgent {
                let error = Diagnostic::error(
                    part.text.span,
                    "the guard of an urgent transition cannot read a clock",
                );
                return Err(
                    error.help("to make it fire at a certain time, give its state a deadline")
                );
            } else if self.reads_clock(part, scope) {
                timing.guard.extend(self.comparison(part, scope)?);
            }
        }
        for assignment in &written.assignments {
            if let Some(clock) = self.resets_clock(assignment, scope) {
                if assignment.target.index.is_some()
                    || self.integer(&assignment.value, scope) != Ok(0)
                {
                    return Err(Diagnostic::error(
                        assignment.span,
                        "a clock can only be set to 0",
                    ));
                }
                timing.resets.push(clock);
            }
        }
        Ok(timing)
    }

    /// What `+*` takes would depend on the time, and zones hold no such negation.
    pub(super) fn check_timed_rivals(&mut self) {
        let model = &self.model;
        for state in model
            .machines
            .iter()
            .flat_map(|machine| &machine.states)
            .filter(|_| model.is_timed())
        {
            let receives = state.outgoing.iter().map(|&id| &model.transitions[id]);
            let receives = receives.filter_map(|it| Some((it, it.receive.as_ref()?)));
            let (others, named): (Vec<_>, Vec<_>) =
                receives.partition(|(_, receive)| receive.pattern == Pattern::Otherwise);
            for (other, any) in others {
                let mut timed = named.iter().filter(|(it, _)| !it.timing.guard.is_empty());
                if let Some((rival, _)) = timed.find(|(_, receive)| {
                    receive.channels.iter().any(|it| any.channels.contains(it))
                }) {
                    let error = Diagnostic::error(
                        other.event_span,
                        "`+*` cannot stand beside a receive whose guard reads a clock",
                    );
                    self.problems.add(
                        error
                            .related(rival.event_span, "this one")
                            .help("name the messages and the times that it is meant to take"),
                    );
                }
            }
        }
    }
}
