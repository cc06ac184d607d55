//! From an `order` pattern to its monitor.

use super::builder::Builder;
use super::scope::Scope;
use crate::diagnostic::Diagnosed;
use crate::syntax::{Pattern, Token, Tokens, parse};
use crate::text::Text;
use crate::{ActionId, Diagnostic, Expr, Monitor, MonitorState, Symbol};

impl Builder<'_> {
    pub(super) fn known_action(&self, name: &Text) -> Diagnosed<ActionId> {
        let known = self.model.actions.iter().map(|action| &*action.name);
        let unknown = || Diagnostic::unknown("transition with the action", name, known);
        self.actions.get(&**name).copied().ok_or_else(unknown)
    }

    /// `name` or `name(1, true)`. In `name(a | b)` the brackets are a group.
    pub(super) fn symbol(&self, tokens: &mut Tokens) -> Diagnosed<Symbol> {
        let name = tokens.name("an action")?;
        let action = self.known_action(&name)?;
        let mut ahead = tokens.clone();
        let opens = ahead.is_adjacent() && ahead.eat("(");
        let is_value = ahead.next == Token::Number
            || ["-", "true", "false"].contains(&ahead.peek())
            || self.meaning(ahead.peek(), &Scope::default()).is_some()
                && !self.actions.contains_key(ahead.peek());
        if !(opens && is_value) {
            return Ok(Symbol {
                action,
                values: None,
            });
        }
        *tokens = ahead;
        let scope = Scope::default();
        let value = |ast| match self.compile(ast, &scope)? {
            (Expr::Constant(value), _) => Ok(value),
            (_, is_bool) => self.constant(ast, is_bool, &scope),
        };
        let values: Vec<i64> = tokens
            .arguments()?
            .iter()
            .map(value)
            .collect::<Diagnosed<_>>()?;
        tokens.need(")")?;
        let calls = self
            .model
            .transitions
            .iter()
            .filter_map(|it| it.action.as_ref());
        let mut counts = calls
            .filter(|call| call.action == action)
            .map(|call| call.values.len())
            .peekable();
        if counts.peek().is_some() && !counts.any(|count| count == values.len()) {
            let message = format!(
                "no transition has the action `{name}` with {} value(s)",
                values.len()
            );
            return Err(Diagnostic::error(name.span, message));
        }
        Ok(Symbol {
            action,
            values: Some(values),
        })
    }

    pub(super) fn monitor(&self, text: &Text) -> Diagnosed<Monitor> {
        let symbol = |tokens: &mut Tokens| self.symbol(tokens).map(Some);
        let pattern = parse(text, |tokens| Pattern::read(tokens, &symbol))?;
        let mut symbols = Vec::new();
        for (symbol, _) in &pattern.positions {
            if !symbols.contains(symbol) {
                symbols.push(symbol.clone());
            }
        }
        let fits = |position: usize, symbol: &Symbol| {
            let (wanted, _) = &pattern.positions[position];
            wanted == symbol || wanted.action == symbol.action && wanted.values.is_none()
        };
        let rows = self.determinise(&pattern, &symbols, fits, text.span)?.table;
        let states = |row: Vec<u32>| row.into_iter().map(MonitorState::from_raw).collect();
        let table = rows.into_iter().map(states).collect();
        Ok(Monitor { symbols, table })
    }
}
