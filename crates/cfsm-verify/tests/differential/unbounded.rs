//! What is claimed for every channel size has to hold at the sizes that can be searched.

use std::collections::BTreeSet;
use std::sync::Mutex;

use cfsm_verify::{Method, Options, Reduction, Verdict};

use crate::agreement::{Agreement, Comparisons, same};
use crate::generator::Case;
use crate::naive::{Graph, Semantics};
use crate::trial::{self, every_check, report};

/// Notes the kinds of method that decided.
fn claims_hold(
    graph: &Graph,
    reduction: Reduction,
    used: &Mutex<BTreeSet<&str>>,
    beyond: &Comparisons,
) -> Agreement {
    let mut options = Options {
        unbounded: true,
        reduction,
        ..every_check(graph)
    };
    options.checks.skip = vec!["overflow".to_owned()];
    options.limits.max_states = Some(1500);
    let found = report(graph, &options)?;
    let wider = std::cell::LazyCell::new(|| graph.semantics.wider());
    for outcome in &found.outcomes {
        let verdict = outcome.verdict.name();
        same(
            "a verdict is bounded",
            outcome.verdict == Verdict::Bounded,
            false,
        )?;
        let Some(method) = outcome.method.filter(|_| verdict != "unknown") else {
            continue;
        };
        used.lock().unwrap().insert(match method {
            Method::Inspection => "inspection",
            Method::Search { .. } => "search",
            Method::Compatibility { .. } => "compatibility",
            Method::Invariant { .. } => "invariant",
        });
        beyond.hold(wider.as_ref().or(Some(graph)), outcome)?;
    }
    Ok(())
}

#[test]
fn no_higher_bound_contradicts_a_verdict_for_every_size() {
    let (used, beyond) = (Mutex::default(), Comparisons::default());
    // Without reduction, more is left to the invariants.
    trial::for_small_models(48, |graph| {
        claims_hold(graph, Reduction::Off, &used, &beyond)
    });
    trial::for_small_models(8, |graph| {
        claims_hold(graph, Reduction::Auto, &used, &beyond)
    });
    assert!(
        used.lock()
            .unwrap()
            .is_superset(&["search", "invariant"].into())
    );
    beyond.assert_at_least(10);
}

/// Three machines that follow one random conversation in a loop, with some choices added and
/// some steps swapped, so that they are often compatible and often nearly so.
fn session_automata(seed: u64) -> Case {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut scripts = [(); 3].map(|()| Vec::new());
    for _ in 0..random.usize(2..7) {
        let (from, message) = (random.usize(0..3), random.char('a'..='b'));
        let to = (from + random.usize(1..3)) % 3;
        scripts[from].push(format!("-{message}, channel: M{to}"));
        scripts[to].push(format!("+{message}, channel: M{from}"));
    }
    let mut text = String::new();
    for (machine, script) in scripts.iter_mut().enumerate() {
        let length = script.len();
        text += &format!(
            "M{machine}:\n  Initial: s0\n  {}Transitions:{}\n",
            if length == 0 { "Final: s0\n  " } else { "" },
            if length == 0 { " []" } else { "" }
        );
        if length > 1 && random.bool() {
            script.swap(random.usize(1..length), 0);
        }
        for (at, event) in script.iter().enumerate() {
            let (next, other) = ((at + 1) % length, &script[(at + 1) % length]);
            text += &format!("  - {{from: s{at}, to: s{next}, event: {event}}}\n");
            if other != event && other[..1] == event[..1] && random.bool() {
                text += &format!("  - {{from: s{at}, to: t{at}, event: {other}}}\n");
                let late = if random.u8(0..4) == 0 { other } else { event };
                text += &format!(
                    "  - {{from: t{at}, to: s{}, event: {late}}}\n",
                    (at + 2) % length
                );
            }
        }
    }
    Case { text, bound: 1 }
}

#[test]
fn compatible_machines_have_no_defect_at_a_higher_bound() {
    let (used, beyond) = (Mutex::default(), Comparisons::default());
    for seed in trial::seeds(40) {
        trial::assert_holds(seed, session_automata(seed), trial::SMALL, |graph| {
            claims_hold(graph, Reduction::Off, &used, &beyond)
        });
    }
    assert!(used.lock().unwrap().contains("compatibility"));
    beyond.assert_at_least(10);
}

#[test]
fn no_higher_bound_contradicts_a_check_with_no_bound() {
    let beyond = Comparisons::default();
    trial::for_small_models(200, |graph| {
        let (model, mut options) = (graph.semantics.model, every_check(graph));
        (options.bound, options.reduction) = (None, Reduction::Auto);
        options.limits.max_states = Some(5000);
        let found = report(graph, &options)?;
        let bound = Options::DEFAULT_BOUND.get() as usize;
        let wider = std::cell::LazyCell::new(|| Semantics { model, bound }.wider());
        let mut deepened = found.outcomes.iter().filter(|it| it.method.is_some());
        deepened.try_for_each(|outcome| beyond.hold(wider.as_ref(), outcome))
    });
    beyond.assert_at_least(30);
}
