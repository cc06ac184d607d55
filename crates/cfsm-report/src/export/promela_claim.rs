//! A model's invariants as a never claim.
//!
//! Promela sees only the head of a channel, and a claim may not receive. So `matches` peeks at each
//! slot through the verifier's C, within one step that leaves the state as it was.

use cfsm_model::{ChannelId, Expr, Matcher, Model};

use super::promela_names::{Identifiers, invariants};

pub(super) fn claim(model: &Model, names: &Identifiers) -> Vec<String> {
    let claims: Vec<_> = invariants(model)
        .map(|claim| names.expr(claim, &[]))
        .collect();
    if claims.is_empty() {
        return Vec::new();
    }
    let assertion = format!("assert({})", claims.join(" && "));
    let mut lines = vec!["\n#ifdef INVARIANTS".to_owned()];
    if names.matches.is_empty() {
        lines.push(format!("never {{ do :: {assertion} od }}\n#endif"));
        return lines;
    }
    let count = names.matches.len();
    lines.push(format!(
        "int slot, letter, matched[{count}];\nnever {{ do :: d_step {{"
    ));
    let mut resets = vec!["letter = 0".to_owned()];
    for (number, part) in names.matches.iter().enumerate() {
        if let Expr::Matches(channel, matcher) = part {
            let result = format!("matched[{number}]");
            lines.extend(scan(model, names, *channel, matcher, &result));
            resets.push(format!("{result} = 0"));
        }
    }
    lines.push(format!(
        "  {assertion};\n  {}\n}} od }}\n#endif",
        resets.join("; ")
    ));
    lines
}

/// Runs the matcher in the variable `state`, and leaves the answer there.
fn scan(
    model: &Model,
    names: &Identifiers,
    channel: ChannelId,
    matcher: &Matcher,
    state: &str,
) -> Vec<String> {
    let queue = &names.channels[channel];
    let mut lines = vec![
        format!("  do :: slot == len({queue}) -> break"),
        format!(
            "  :: else -> c_code {{ now.letter = qrecv(now.{queue}, now.slot, 0, 0); }}; slot++; if"
        ),
    ];
    for from in matcher.states() {
        for &message in &model.channels[channel].carries {
            let (name, to) = (&names.messages[message], matcher.next(from, message));
            if to != from {
                lines.push(format!(
                    "    :: {state} == {from} && letter == {name} -> {state} = {to}"
                ));
            }
        }
    }
    let accepting = matcher.states().filter(|&it| matcher.accepts(it));
    let tests: Vec<_> = accepting.map(|it| format!("{state} == {it}")).collect();
    lines.push(format!(
        "    :: else fi\n  od;\n  slot = 0; {state} = ({});",
        tests.join(" || ")
    ));
    lines
}
