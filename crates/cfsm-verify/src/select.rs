//! From the names of checks to the checks.

use cfsm_model::{Check, PropertyId};

use crate::{Selection, Subject, VerifyError};

/// A selection, applied to one subject.
#[derive(Default)]
pub(crate) struct Selected {
    /// In order.
    pub(crate) checks: Vec<Check>,
    /// Those that are wanted and cannot run.
    pub(crate) not_run: Vec<(Check, VerifyError)>,
}

pub(crate) fn select(
    selection: &Selection,
    subject: &impl Subject,
) -> Result<Selected, VerifyError> {
    let built_in = Check::BUILT_IN.into_iter().map(|(check, _)| check);
    let properties = (0..subject.as_ref().len())
        .map(PropertyId::new)
        .map(Check::Property);
    let all = Vec::from_iter(
        built_in
            .filter(|&check| subject.has(check))
            .chain(properties),
    );
    selection.vet(&Vec::from_iter(all.iter().map(|check| check.name(subject))))?;
    let sole = subject
        .machines()
        .and_then(|model| model.sole_check)
        .map(Check::Property);
    let mut selected = Selected::default();
    for check in all {
        let name = check.name(subject);
        let is_usual = !matches!(check, Check::Overflow | Check::Livelock);
        let wants = |is_default| selection.wants(name, is_default, &subject.overrides().logic);
        match subject.obstacle(check) {
            _ if !wants(is_usual) => {}
            None if !wants(sole.is_none_or(|sole| check == sole)) => {
                selected.not_run.push((check, VerifyError::HasSoleCheck))
            }
            None => selected.checks.push(check),
            Some(obstacle) if selection.only.iter().any(|given| given == name) => {
                return Err(obstacle);
            }
            // With no clocks there is no time that could stop.
            Some(VerifyError::TimelockWithoutClocks) => {}
            Some(obstacle) => selected.not_run.push((check, obstacle)),
        }
    }
    match selected.checks.is_empty() {
        true => Err(VerifyError::NothingToCheck),
        false => Ok(selected),
    }
}
