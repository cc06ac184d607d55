//! Holds zones to a region graph, and free parameters to fixed ones, on random models.

use std::collections::BTreeSet;

use cfsm_model::{ClockBound, Model, Overrides, Source};
use cfsm_verify::{Check, Options, Progress, Report, Sufficiency, Verdict, verify};

use crate::agreement::{Agreement, same};
use crate::generator::Case;
use crate::generator::timed::generate;
use crate::naive::{Regions, Semantics};
use crate::trial::{assert_no_failure, seeds};

fn load(case: &Case, overrides: &Overrides) -> Option<Model> {
    cfsm_model::load(Source::new("timed.yaml", &case.text), overrides).ok()
}

fn check(model: &Model, bound: u32, most_zones: Option<u64>) -> Agreement<Report> {
    let mut options = Options {
        bound: bound.try_into().ok(),
        ..Options::default()
    };
    options.checks.only = vec!["all".to_owned()];
    options.checks.skip = vec!["non-executable".to_owned()];
    options.limits.max_states = most_zones;
    verify(model, &options, &Progress::default()).map_err(|error| error.to_string())
}

#[test]
fn zones_agree_with_the_region_graph() {
    let mut met = BTreeSet::new();
    for seed in seeds(300) {
        assert_no_failure(seed, generate(seed), |case| {
            let model = &load(case, &Overrides::default()).filter(Model::is_timed)?;
            let regions = Regions::explore(
                Semantics {
                    model,
                    bound: case.bound as usize,
                },
                10_000,
            )?;
            let agreement = check(model, case.bound, None).and_then(|report| {
                report.outcomes.iter().try_for_each(|outcome| {
                    met.insert((outcome.check, outcome.verdict.name()));
                    same(
                        outcome.check.name(model),
                        outcome.verdict.name(),
                        regions.answer(outcome.check),
                    )
                })
            });
            agreement.err()
        });
    }
    let checks = [
        Check::Deadlock,
        Check::UnspecifiedReception,
        Check::Timelock,
        Check::Range,
        Check::Property(0.into()),
    ];
    for check in checks {
        for verdict in ["proved", "bounded", "violated"] {
            assert!(
                met.contains(&(check, verdict)),
                "{check:?} is never {verdict}"
            );
        }
    }
}

fn holds(bound: &ClockBound, parameters: &[i64]) -> bool {
    let factors = bound.limit.factors.iter().zip(parameters);
    let multiples: i64 = factors.map(|(factor, value)| factor * value).sum();
    i64::from(bound.is_strict) <= bound.limit.constant + multiples
}

/// Counts the values at which a constraint that is said to be enough holds.
fn constraints_are_right(case: &Case, general: &Report, enough: &mut u32) -> Agreement {
    for values in (1..=4).flat_map(|p| (1..=4).map(move |q| [p, q])) {
        let names = ["P", "Q"].map(String::from).into_iter();
        let parameters = names.zip(values.map(|it| it.to_string())).collect();
        let model = load(
            case,
            &Overrides {
                parameters,
                ..Overrides::default()
            },
        )
        .ok_or("it does not load")?;
        let fixed = check(&model, case.bound, None)?;
        for (outcome, here) in general.outcomes.iter().zip(&fixed.outcomes) {
            let is_met = |clause: &Vec<_>| clause.iter().any(|bound| holds(bound, &values));
            let allowed = match &outcome.constraint {
                Some(it) if !it.clauses.iter().all(is_met) => &[Verdict::Violated][..],
                Some(it) if it.sufficiency == Sufficiency::Exact => {
                    *enough += 1;
                    &[Verdict::Proved]
                }
                Some(it) if it.sufficiency == Sufficiency::WithinBound => {
                    &[Verdict::Proved, Verdict::Bounded]
                }
                None if outcome.verdict == Verdict::Proved => &[Verdict::Proved],
                None if outcome.verdict == Verdict::Bounded => &[Verdict::Proved, Verdict::Bounded],
                _ => continue,
            };
            if !allowed.contains(&here.verdict) {
                return Err(format!(
                    "at {values:?}, {:?} is {:?}",
                    outcome.check, here.verdict
                ));
            }
        }
    }
    Ok(())
}

#[test]
fn free_parameters_agree_with_fixed_ones_on_both_sides_of_each_boundary() {
    let overrides = Overrides {
        free: vec!["P".to_owned(), "Q".to_owned()],
        assumption: Some("P > 0 and Q > 0 and P <= 4 and Q <= 4".to_owned()),
        ..Overrides::default()
    };
    let mut enough = 0;
    for seed in seeds(40) {
        assert_no_failure(seed, generate(seed), |case| {
            let general = check(&load(case, &overrides)?, case.bound, Some(150));
            general
                .and_then(|general| constraints_are_right(case, &general, &mut enough))
                .err()
        });
    }
    assert!(enough > 0);
}
