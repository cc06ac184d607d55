//! From the names of checks to the checks.

use cfsm_model::{Logic, Model, PropertyId, closest};

use crate::{Check, Selection, VerifyError};

const BUILT_IN: [Check; 8] = [
    Check::Deadlock,
    Check::UnspecifiedReception,
    Check::NonExecutable,
    Check::Range,
    Check::Timelock,
    Check::Overflow,
    Check::Livelock,
    Check::Starvation,
];

impl Check {
    /// The properties among some checks.
    pub(crate) fn properties(checks: &[Self]) -> Vec<PropertyId> {
        let property = |check: &Self| match *check {
            Self::Property(property) => Some(property),
            _ => None,
        };
        checks.iter().filter_map(property).collect()
    }

    pub(crate) fn needs_frozen(self) -> bool {
        matches!(self, Self::Deadlock | Self::UnspecifiedReception)
    }

    pub(crate) fn needs_graph(self, model: &Model) -> bool {
        match self {
            Self::Property(property) => model.properties[property].kind.is_temporal(),
            _ => matches!(self, Self::Livelock | Self::Starvation),
        }
    }

    /// Whether its answer does not depend on the order of independent steps.
    pub(crate) fn is_reducible(self, model: &Model) -> bool {
        self == Self::Starvation || self != Self::Overflow && !self.needs_graph(model)
    }

    /// Why the check cannot be asked of a model, if it cannot.
    fn obstacle(self, model: &Model) -> Option<VerifyError> {
        let name = || self.name(model).to_owned();
        match self {
            _ if model.is_timed() && self.needs_graph(model) => {
                Some(VerifyError::NotWithClocks(name()))
            }
            Self::NonExecutable if !model.free.is_empty() => Some(VerifyError::NotWhenFree(name())),
            Self::Timelock if !model.is_timed() => Some(VerifyError::TimelockWithoutClocks),
            Self::Livelock if !model.has_actions() => Some(VerifyError::LivelockWithoutActions),
            _ => None,
        }
    }

    fn is_default(self, model: &Model) -> bool {
        match model.sole_check {
            Some(property) => self == Self::Property(property),
            None => !matches!(self, Self::Overflow | Self::Livelock),
        }
    }
}

impl Selection {
    /// Refuses a name that is none of the `known` checks.
    pub fn vet(&self, known: &[&str]) -> Result<(), VerifyError> {
        let mut given = (self.only.iter().filter(|name| *name != "all")).chain(&self.skip);
        match given.find(|name| !known.contains(&name.as_str())) {
            None => Ok(()),
            Some(name) => Err(VerifyError::UnknownCheck {
                name: name.clone(),
                closest: closest(name, known.iter().copied()).map(String::from),
                known: known.iter().copied().map(String::from).collect(),
            }),
        }
    }

    /// Whether a check is asked for by its name, or by `all`.
    pub(crate) fn names(&self, name: &str) -> bool {
        self.only
            .iter()
            .any(|given| given == name || given == "all")
    }

    /// Whether a check is to run. A formula from outside the model is, whatever else is chosen.
    pub fn wants(&self, name: &str, is_default: bool, logic: &Logic) -> bool {
        let is_chosen =
            self.names(name) || self.only.is_empty() && is_default || logic.formula(name).is_some();
        is_chosen && !self.skip.iter().any(|given| given == name)
    }

    /// The checks to run on a model, in order, and those that are wanted and cannot run.
    pub(crate) fn resolve(&self, model: &Model) -> Result<Resolved, VerifyError> {
        let properties = model.properties.indices().map(Check::Property);
        let all: Vec<Check> = BUILT_IN.into_iter().chain(properties).collect();
        self.vet(&Vec::from_iter(all.iter().map(|check| check.name(model))))?;
        let mut resolved = Resolved::default();
        for check in all {
            let name = check.name(model);
            match check.obstacle(model) {
                _ if !self.wants(name, check.is_default(model), &model.overrides.logic) => {}
                None => resolved.checks.push(check),
                Some(obstacle) if self.only.iter().any(|given| given == name) => {
                    return Err(obstacle);
                }
                // With no clocks there is no time that could stop.
                Some(VerifyError::TimelockWithoutClocks) => {}
                Some(obstacle) => resolved.not_run.push((check, obstacle)),
            }
        }
        match resolved.checks.is_empty() {
            true => Err(VerifyError::NothingToCheck),
            false => Ok(resolved),
        }
    }
}

/// A selection, applied to one model.
#[derive(Default)]
pub(crate) struct Resolved {
    pub(crate) checks: Vec<Check>,
    pub(crate) not_run: Vec<(Check, VerifyError)>,
}
