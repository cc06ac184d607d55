//! The deterministic automaton that follows a run for an `order` property.

use index_vec::IndexVec;

use crate::ActionId;

index_vec::define_index_type! {
    /// How far a run has come in a pattern.
    pub struct MonitorState = u32;
}

/// An action as a pattern names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name.
    pub action: ActionId,
    /// `None` stands for all values that no other symbol of the monitor spells out.
    pub values: Option<Vec<i64>>,
}

/// Follows the actions that a pattern names, and breaks when they begin no match.
#[derive(Clone, Debug)]
pub struct Monitor {
    /// The actions that it follows.
    pub symbols: Vec<Symbol>,
    /// For each state, the next state on each symbol.
    pub table: IndexVec<MonitorState, Vec<MonitorState>>,
}

impl Monitor {
    /// The state before any action.
    pub const START: MonitorState = MonitorState::from_raw_unchecked(0);
    /// The state after an action out of order. It is never left.
    pub const BROKEN: MonitorState = MonitorState::from_raw_unchecked(1);

    /// Whether the action, with some values, can change the state.
    pub fn follows(&self, action: ActionId) -> bool {
        self.symbols.iter().any(|symbol| symbol.action == action)
    }

    /// The state after `action(values)`.
    pub fn next(&self, state: MonitorState, action: ActionId, values: &[i64]) -> MonitorState {
        let find = |values: Option<&[i64]>| {
            let mut symbols = self.symbols.iter();
            symbols.position(|symbol| symbol.action == action && symbol.values.as_deref() == values)
        };
        let symbol = find(Some(values)).or_else(|| find(None));
        symbol.map_or(state, |symbol| self.table[state][symbol])
    }

    /// The symbols that may come next.
    pub fn expected(&self, state: MonitorState) -> impl Iterator<Item = &Symbol> {
        let moves = self.symbols.iter().zip(&self.table[state]);
        moves.filter_map(|(symbol, &next)| (next != Self::BROKEN).then_some(symbol))
    }
}

impl Symbol {
    /// In a formula about CCS, the `action` that stands for a step with none.
    pub const SILENT: ActionId = ActionId::from_raw_unchecked(u32::MAX);
}
