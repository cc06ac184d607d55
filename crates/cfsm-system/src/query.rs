//! What an engine is asked.

use cfsm_model::{Check, Model, PropertyId};

use crate::{FindingKey, System};

/// Some checks, at one bound.
#[derive(Clone, Debug)]
pub struct Query {
    /// In ascending order.
    pub checks: Vec<Check>,
    /// The standstills that are reported anyway, so that a starvation need not tell them again.
    pub causes: Vec<Check>,
    /// The most messages that a step may leave in a channel with no capacity.
    pub bound: u32,
    /// The most states to examine.
    pub max_states: u64,
    /// Whether to stop at the first violation.
    pub fail_fast: bool,
}

impl Query {
    /// Asks for no check, only for the states.
    pub fn states(bound: u32, max_states: u64) -> Self {
        Self {
            checks: Vec::new(),
            causes: Vec::new(),
            bound,
            max_states,
            fail_fast: false,
        }
    }

    /// The same, with only the checks that `keeps` accepts.
    pub fn only(&self, keeps: impl Fn(Check) -> bool) -> Self {
        Self {
            checks: self
                .checks
                .iter()
                .copied()
                .filter(|&check| keeps(check))
                .collect(),
            ..self.clone()
        }
    }

    /// The properties among its checks.
    pub fn properties(&self) -> Vec<PropertyId> {
        let property = |&check| {
            if let Check::Property(id) = check {
                Some(id)
            } else {
                None
            }
        };
        self.checks.iter().filter_map(property).collect()
    }

    /// The model at its bound, with its properties watched.
    pub fn system<'m>(&self, model: &'m Model) -> System<'m> {
        System::new(model, self.bound, &self.properties())
    }

    /// Whether it has a check about machines that will never move again.
    pub fn seeks_frozen(&self) -> bool {
        self.checks.iter().any(|check| check.is_standstill())
    }

    /// Whether a search is to end once it has found this.
    pub fn stops_at(&self, key: FindingKey) -> bool {
        self.fail_fast && key.is_defect() && self.checks.contains(&key.check())
    }
}
