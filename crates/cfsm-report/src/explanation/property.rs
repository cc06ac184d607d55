//! How a run breaks one of the model's own properties.

use cfsm_model::{Model, MonitorState, PropertyId, PropertyKind, Symbol};
use cfsm_system::{Observed, Run};
use cfsm_verify::trace::Call;

use super::Explanation;
use super::wants::alternatives;
use crate::words::{name, quoted};

/// How many of a run's last actions are recalled.
const RECALLED: usize = 12;

pub(crate) fn invariant(model: &Model, run: &Run, id: PropertyId) -> Explanation {
    let property = &model.properties[id];
    let when = match run.steps.len() {
        0 => "at the start".to_owned(),
        last => format!("after step {last}"),
    };
    Explanation {
        headline: format!("the invariant {} does not hold", quoted(&property.name)),
        marks: vec![(property.span, format!("false {when}"))],
        ..Explanation::default()
    }
}

pub(crate) fn order(model: &Model, run: &Run, id: PropertyId, before: MonitorState) -> Explanation {
    let property = &model.properties[id];
    let mut explanation = Explanation {
        headline: format!("an action breaks the order {}", quoted(&property.name)),
        marks: vec![(property.span, String::new())],
        ..Explanation::default()
    };
    let (PropertyKind::Order(monitor), Some(last)) = (&property.kind, run.steps.last()) else {
        return explanation;
    };
    let is_followed = |seen: &&Observed| {
        let fits = |it: &Symbol| {
            it.values
                .as_ref()
                .is_none_or(|values| *values == seen.values)
        };
        monitor
            .symbols
            .iter()
            .any(|it| it.action == seen.action && fits(it))
    };
    let actions = run.steps.iter().filter_map(|step| step.action.as_ref());
    let actions: Vec<_> = actions.filter(is_followed).collect();
    let Some(culprit) = actions.last().map(|seen| quoted(Call::action(model, seen))) else {
        return explanation;
    };

    let expected = alternatives(monitor.expected(before).map(|symbol| {
        let (action, values) = (symbol.action, symbol.values.clone().unwrap_or_default());
        quoted(Call::action(model, &Observed { action, values }))
    }));
    explanation.headline = format!("{culprit} breaks the order {}", quoted(&property.name));
    explanation.marks[0].1 = match expected.is_empty() {
        true => "this allows no further action".to_owned(),
        false => format!("this expects {expected} next"),
    };
    let step = model.transitions[last.transition].event_span;
    explanation
        .marks
        .push((step, format!("{culprit} happens here")));

    let recent = &actions[actions.len().saturating_sub(RECALLED)..];
    let earlier = (recent.len() < actions.len()).then(|| "…".to_owned());
    let recent = recent.iter().map(|seen| name(Call::action(model, seen)));
    let sequence = earlier
        .into_iter()
        .chain(recent)
        .collect::<Vec<_>>()
        .join(", ");
    explanation.details.push(format!(
        "The actions that the pattern names come as: {sequence}."
    ));
    explanation
}
