//! Times, clocks and constraints on free parameters, in words.

use cfsm_model::{ClockBound, MachineId, Model, StateId};
use cfsm_system::{Clocks, Snapshot, Time};
use cfsm_verify::{Constraint, Sufficiency};

use crate::explanation::Explanation;
use crate::words::{listed, name, quoted, whereabouts};

const WAY_OUT: &str = "a state with a deadline needs a way out that is enabled by then";

/// `3`, `2.5` or `1/3`.
pub(crate) fn number(time: &Time) -> String {
    let thousandths = time * Time::from_integer(1000.into());
    match i64::try_from(thousandths.to_integer()) {
        Ok(exact) if thousandths.is_integer() && !time.is_integer() && exact.abs() < 1 << 50 => {
            (exact as f64 / 1000.0).to_string()
        }
        _ => time.to_string(),
    }
}

/// `Ts = 1` for each free parameter.
pub(crate) fn parameters(model: &Model, clocks: &Clocks) -> Vec<String> {
    let values = model.free.iter().zip(&clocks.parameters);
    values
        .map(|(free, value)| format!("{} = {}", name(free), number(value)))
        .collect()
}

/// `Sender.x = 2` for each clock.
pub(crate) fn readings(model: &Model, clocks: &Clocks) -> Vec<String> {
    let all = model.clocks.iter_enumerated();
    all.map(|(id, it)| {
        format!(
            "{} = {}",
            name(format!("{}.{}", model.machines[it.owner].name, it.name)),
            number(&clocks.value(id))
        )
    })
    .collect()
}

/// A bound on the free parameters alone, with every term on the side where it is positive.
fn inequality(model: &Model, bound: &ClockBound) -> String {
    let side = |sign: i64| {
        let terms = model
            .free
            .iter()
            .zip(bound.limit.factors)
            .filter(|(_, factor)| factor * sign > 0);
        let mut terms: Vec<_> = terms
            .map(|(free, factor)| {
                if factor * sign == 1 {
                    name(free)
                } else {
                    format!("{}*{}", factor * sign, name(free))
                }
            })
            .collect();
        let (has_parameter, constant) = (!terms.is_empty(), bound.limit.constant * sign);
        terms.extend((constant > 0 || !has_parameter).then(|| constant.max(0).to_string()));
        (terms.join(" + "), has_parameter)
    };
    let or_equal = if bound.is_strict { "" } else { "=" };
    match (side(1), side(-1).0) {
        ((larger, true), smaller) => format!("{larger} >{or_equal} {smaller}"),
        ((larger, false), smaller) => format!("{smaller} <{or_equal} {larger}"),
    }
}

/// As an expression of the model language.
pub(crate) fn formula(model: &Model, constraint: &Constraint) -> String {
    let clause = |bounds: &Vec<ClockBound>| match bounds
        .iter()
        .map(|bound| inequality(model, bound))
        .collect::<Vec<_>>()
    {
        options if options.is_empty() => "false".to_owned(),
        options if options.len() > 1 && constraint.clauses.len() > 1 => {
            format!("({})", options.join(" or "))
        }
        options => options.join(" or "),
    };
    constraint
        .clauses
        .iter()
        .map(clause)
        .collect::<Vec<_>>()
        .join(" and ")
}

/// What a constraint says of a check or of several, with the verbs for them.
pub(crate) fn condition(
    model: &Model,
    constraint: &Constraint,
    [holds, fails]: [&str; 2],
) -> String {
    let formula = formula(model, constraint);
    match constraint.sufficiency {
        _ if constraint.clauses.iter().any(Vec::is_empty) => {
            format!("{holds} for none of the assumed values")
        }
        Sufficiency::Exact => format!("{holds} exactly when {formula}"),
        Sufficiency::WithinBound => {
            format!("{fails} unless {formula}; even then it is undecided beyond the bound")
        }
        Sufficiency::Unknown => format!("{fails} unless {formula}, and may fail even then"),
    }
}

/// Time that goes on for a while, and never gets past `horizon`.
fn convergence(model: &Model, horizon: &Time, deadlines: &[(MachineId, StateId)]) -> Explanation {
    let states = || {
        deadlines
            .iter()
            .map(|&(id, state)| (&model.machines[id], &model.machines[id].states[state]))
    };
    let who = listed(
        states()
            .map(|(machine, state)| format!("{} in {}", name(&machine.name), quoted(&state.name))),
        "and",
        3,
    );
    Explanation {
        headline: format!("time never gets past {}: the deadline of {who} cannot be met", number(horizon)),
        marks: states().filter_map(|(_, state)| Some((state.deadline_span?, "this runs out".to_owned()))).collect(),
        details: vec!["Whatever steps follow, the time stays short of that deadline. Other checks may hold only for that reason.".to_owned()],
        help: Some(WAY_OUT.to_owned()),
    }
}

pub(crate) fn timelock(
    model: &Model,
    end: &Snapshot,
    horizon: Option<&Time>,
    deadlines: &[(MachineId, StateId)],
) -> Explanation {
    if let Some(horizon) = horizon {
        return convergence(model, horizon, deadlines);
    }
    let Some(clocks) = &end.clocks else {
        return Explanation::default();
    };
    let is_due = |bound: &ClockBound| {
        !clocks.meet(&[ClockBound {
            is_strict: true,
            ..*bound
        }])
    };
    let states = model
        .machines
        .iter_enumerated()
        .map(|(id, machine)| (id, &machine.states[end.states[id]]));
    let due: Vec<_> = states
        .filter(|(_, state)| state.deadline.iter().any(is_due))
        .collect();
    let who = listed(
        due.iter().map(|&(id, _)| whereabouts(model, end, id)),
        "and",
        3,
    );
    let (headline, help) = match due.is_empty() {
        true => (
            "urgent steps never end".to_owned(),
            "some step on their cycle should not be `urgent`",
        ),
        false => (format!("the deadline of {who} cannot be met"), WAY_OUT),
    };
    Explanation {
        headline: format!("time stops at {}: {headline}", number(&clocks.now)),
        marks: due.iter().filter_map(|(_, state)| Some((state.deadline_span?, "this runs out".to_owned()))).collect(),
        details: vec!["No delay is possible from here, whatever steps follow. Other checks may hold only for that reason.".to_owned()],
        help: Some(help.to_owned()),
    }
}
