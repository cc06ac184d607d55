//! Holds `verify` to a naive checker, on random models.
//!
//! The seeds are fixed. `CFSM_TEST_SCALE=100 cargo test -p cfsm-verify` tries a hundred times as many.

mod agreement;
mod generator;
mod naive;
mod temporal;
mod timed;
mod trial;
mod unbounded;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use cfsm_graph::Tuning;
use cfsm_model::PropertyKind;
use cfsm_verify::{Check, Options, Reduction, Report, Stop, Verdict};

use agreement::{Agreement, Comparisons, same};
use naive::Graph;
use trial::{every_check, for_small_models, report};

/// Monitors multiply the states, so the figures are the model's own only without them.
fn without_monitors(graph: &Graph) -> Options {
    let properties = graph.semantics.model.properties.iter();
    let orders = properties.filter(|it| matches!(it.kind, PropertyKind::Order(_)));
    let mut options = every_check(graph);
    options.checks.skip = orders.map(|property| property.name.clone()).collect();
    options
}

fn full_search_agrees(graph: &Graph) -> Agreement {
    let plain = report(graph, &without_monitors(graph))?;
    agreement::figures(graph, &plain)?;
    agreement::verdicts(graph, &plain)?;
    agreement::verdicts(graph, &report(graph, &every_check(graph))?)
}

fn threads_agree(graph: &Graph, mut options: Options) -> Agreement {
    let alone = report(graph, &options)?;
    for threads in [2, 3] {
        options.limits.threads = NonZeroUsize::new(threads);
        same("with more threads", &report(graph, &options)?, &alone)?;
    }
    Ok(())
}

/// What a search that ended early says is true, and it passes only what it has a witness for.
fn partial_report_is_sound(graph: &Graph, report: &Report) -> Agreement {
    let model = graph.semantics.model;
    for outcome in &report.outcomes {
        let name = outcome.check.name(model);
        let has_witness = outcome.witness.is_some() || outcome.check == Check::NonExecutable;
        match outcome.verdict {
            Verdict::Unknown(_) => {}
            Verdict::Proved | Verdict::Bounded if !has_witness => {
                return Err(format!("{name} passes in a search that ended early"));
            }
            verdict => same(name, verdict.name(), graph.answer(outcome.check).0)?,
        }
    }
    agreement::runs(graph, report)
}

#[test]
fn figures_verdicts_and_runs_are_those_of_the_naive_checker() {
    for_small_models(400, full_search_agrees);
}

/// A reduced search may know more than the bounded one, but a higher bound may not contradict it.
fn reduction_agrees(
    graph: &Graph,
    mut options: Options,
    beyond: &Comparisons,
) -> Agreement<Report> {
    let model = graph.semantics.model;
    options.checks.only.clear();
    let found = report(graph, &options)?;
    let wider = std::cell::LazyCell::new(|| graph.semantics.wider());
    for outcome in &found.outcomes {
        let (name, verdict) = (outcome.check.name(model), outcome.verdict.name());
        let has_run = !outcome.counterexamples.is_empty() || outcome.witness.is_some();
        match (graph.answer(outcome.check).0, verdict) {
            ("bounded" | "unknown", "proved" | "violated")
                if !has_run || outcome.check == Check::Starvation =>
            {
                beyond.hold(wider.as_ref(), outcome)?;
            }
            (expected, _) => same(name, verdict, expected)?,
        }
    }
    same("never fired", &found.never_fired, &graph.never_fired())?;
    agreement::runs(graph, &found).map(|()| found)
}

#[test]
fn reduction_keeps_every_verdict() {
    let beyond = Comparisons::default();
    for_small_models(600, |graph| {
        let options = Options {
            reduction: Reduction::On,
            ..every_check(graph)
        };
        reduction_agrees(graph, options, &beyond).map(drop)
    });
    beyond.assert_at_least(50);
}

/// Every switch comes after a few states, so that a small model crosses them all.
fn with_early_switches(graph: &Graph) -> Options {
    let mut options = every_check(graph);
    options.limits.tuning = Tuning {
        full_search_states: 1 + graph.nodes.len() as u64 / 2,
        doubtful_share: 1,
        half_bits: 2,
        memo_words: 64,
        narrow_level: 2,
        parallel_states: 4,
    };
    options
}

#[test]
fn the_switch_to_reduction_keeps_every_verdict_at_every_thread_count() {
    let (beyond, switched) = (Comparisons::default(), Cell::new(0));
    for_small_models(400, |graph| {
        let mut options = Options {
            reduction: Reduction::Auto,
            ..with_early_switches(graph)
        };
        let found = reduction_agrees(graph, options.clone(), &beyond)?;
        switched.update(|count| count + u32::from(found.search.is_reduced()));
        options.checks.only.clear();
        threads_agree(graph, options)
    });
    assert!(
        switched.get() >= 20,
        "only {} searches switched",
        switched.get()
    );
}

#[test]
fn a_full_store_and_a_forgetful_memo_change_no_figure() {
    for_small_models(200, |graph| {
        let mut options = without_monitors(graph);
        options.limits.tuning = with_early_switches(graph).limits.tuning;
        agreement::figures(graph, &report(graph, &options)?)?;
        agreement::verdicts(graph, &report(graph, &with_early_switches(graph))?)?;
        threads_agree(graph, options)
    });
}

/// The engine leaves out work that no selected check needs.
#[test]
fn a_check_gives_the_same_answer_alone() {
    for_small_models(60, |graph| {
        let mut options = every_check(graph);
        for outcome in report(graph, &options)?.outcomes {
            options.checks.only = vec![outcome.check.name(graph.semantics.model).to_owned()];
            agreement::verdicts(graph, &report(graph, &options)?)?;
        }
        Ok(())
    });
}

#[test]
fn a_search_cut_short_by_max_states_is_never_a_pass() {
    for_small_models(100, |graph| {
        let states = graph.nodes.len() as u64;
        let limits = [1, states / 2, states - 1].into_iter();
        for limit in limits.filter(|limit| (1..states).contains(limit)) {
            let mut options = every_check(graph);
            options.limits.max_states = Some(limit);
            let found = report(graph, &options)?;
            same("stopped", found.search.stopped, Some(Stop::States))?;
            partial_report_is_sound(graph, &found)?;
        }
        Ok(())
    });
}

#[test]
fn fail_fast_stops_only_at_a_real_violation() {
    for_small_models(100, |graph| {
        let found = report(
            graph,
            &Options {
                fail_fast: true,
                ..every_check(graph)
            },
        )?;
        if found.search.stopped.is_none() {
            return agreement::verdicts(graph, &found);
        }
        same("the verdict", found.verdict(), Verdict::Violated)?;
        let mut finished = found
            .outcomes
            .iter()
            .filter(|it| !matches!(it.verdict, Verdict::Unknown(_)));
        finished
            .try_for_each(|it| same("a verdict", it.verdict.name(), graph.answer(it.check).0))?;
        agreement::runs(graph, &found)
    });
}

#[test]
fn small_reports_are_the_same_at_every_thread_count() {
    for_small_models(40, |graph| threads_agree(graph, every_check(graph)));
}

/// Only wide levels are shared among threads, so it takes a large model to try that at all.
#[test]
fn large_reports_are_right_and_the_same_at_every_thread_count() {
    const LARGE: usize = 100_000;
    let seeds = trial::seeds(1);
    let cases = (seeds.start..).filter_map(|seed| Some((seed, trial::small_case(seed)?)));
    let roomy = cases.filter(|(_, (_, states))| *states > trial::SMALL / 4);
    for (seed, (case, states)) in roomy.take(seeds.count()) {
        let doublings = LARGE.div_ceil(states).next_power_of_two().ilog2();
        trial::assert_holds(seed, case.with_bystanders(doublings), usize::MAX, |graph| {
            full_search_agrees(graph)?;
            let mut options = every_check(graph);
            threads_agree(graph, options.clone())?;
            let checks = cfsm_verify::Selection::default();
            threads_agree(
                graph,
                Options {
                    reduction: Reduction::On,
                    checks,
                    ..options.clone()
                },
            )?;
            options.limits.max_states = Some(graph.nodes.len() as u64 / 2);
            threads_agree(graph, options)
        });
    }
}

/// Guards the other tests against a generator that has drifted into dull models.
#[test]
fn random_models_meet_every_verdict_of_every_check() {
    let met = std::sync::Mutex::new(BTreeSet::new());
    for_small_models(200, |graph| {
        for outcome in report(graph, &every_check(graph))?.outcomes {
            let name = outcome.check.name(graph.semantics.model);
            met.lock()
                .unwrap()
                .insert(format!("{name} {}", outcome.verdict.name()));
        }
        Ok(())
    });
    let met = met.into_inner().unwrap();
    let safety = [
        "deadlock",
        "unspecified-reception",
        "livelock",
        "some-invariant",
        "first-order",
    ];
    let others = ["non-executable", "starvation", "overflow", "some-reachable"];
    for (checks, third) in [
        (&safety[..], "bounded"),
        (&others[..], "unknown"),
        (&["range"][..], "bounded"),
    ] {
        for check in checks {
            for verdict in ["proved", "violated", third] {
                assert!(
                    met.contains(&format!("{check} {verdict}")),
                    "{check} is never {verdict}"
                );
            }
        }
    }
}
