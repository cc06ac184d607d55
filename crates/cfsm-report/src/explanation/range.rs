//! Which value left its range.

use cfsm_model::{Model, PropertyId, RangeError, TransitionId, Type};

use super::Explanation;
use crate::words::{counted, machine, quoted};

pub(crate) fn in_step(model: &Model, id: TransitionId, error: RangeError) -> Explanation {
    let transition = &model.transitions[id];
    let span = match error {
        RangeError::Variable { variable, .. } => {
            let mut culprits = transition
                .assignments
                .iter()
                .filter(|it| it.variable == variable);
            match (culprits.next(), culprits.next()) {
                (Some(only), None) => only.span,
                _ => transition.span,
            }
        }
        RangeError::Field { .. } => transition.event_span,
        _ => transition.span,
    };
    let who = machine(model, transition.machine);
    let states = &model.machines[transition.machine].states;
    let [from, to] = [transition.from, transition.to].map(|state| quoted(&states[state].name));
    let (deed, limit) = describe(model, error);
    Explanation {
        headline: format!("{who} in {from} {deed}"),
        marks: vec![(span, limit)],
        details: vec![format!(
            "The step that fails comes next: {} of {who}, from {from} to {to}.",
            quoted(&transition.label)
        )],
        help: None,
    }
}

pub(crate) fn in_property(model: &Model, id: PropertyId, error: RangeError) -> Explanation {
    let (deed, limit) = describe(model, error);
    Explanation {
        headline: format!(
            "the property {} {deed}",
            super::temporal::property_title(model, id)
        ),
        marks: super::temporal::property_marks(model, id, limit),
        ..Explanation::default()
    }
}

/// What was done, and the limit that it broke.
fn describe(model: &Model, error: RangeError) -> (String, String) {
    let range = |ty: Type| format!("{}..{}", ty.low, ty.high);
    match error {
        RangeError::Variable { variable, value } => {
            let variable = &model.variables[variable];
            let (name, range) = (quoted(&variable.name), range(variable.ty));
            (
                format!("sets {name} to {value}"),
                format!("{name} holds only {range}"),
            )
        }
        RangeError::Field {
            message,
            field,
            value,
        } => {
            let message = &model.messages[message];
            let (name, range) = (quoted(&message.name), range(message.fields[field]));
            let limit = format!("value {} of {name} holds only {range}", field + 1);
            (format!("sends {name} with the value {value}"), limit)
        }
        RangeError::Index { variable, index } => {
            let variable = &model.variables[variable];
            let element = quoted(format!("{}[{index}]", variable.name));
            let length = counted(variable.length.unwrap_or(1), "element");
            let limit = format!("{} has {length}, counted from 0", quoted(&variable.name));
            (format!("uses {element}, which does not exist"), limit)
        }
        RangeError::DivisionByZero => ("divides by zero".into(), String::new()),
        RangeError::Overflow => ("computes a number beyond 64 bits".into(), String::new()),
    }
}
