//! Tries a claim on random models, and shrinks a model on which it fails.

use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cfsm_model::{Model, Overrides, Rejected, Source};
use cfsm_verify::{Options, Progress, Report, verify};

use crate::agreement::Agreement;
use crate::generator::{Case, generate};
use crate::naive::{Graph, Semantics};

/// The most states of a model that the naive checker is asked about in bulk.
pub(crate) const SMALL: usize = 1000;

/// `count` seeds. `CFSM_TEST_SCALE=100` gives a hundred times as many, and `CFSM_TEST_SEED` the first.
pub(crate) fn seeds(count: u64) -> Range<u64> {
    let setting = |name| {
        std::env::var(name)
            .ok()
            .map(|text| text.parse::<u64>().expect(name))
    };
    let first = setting("CFSM_TEST_SEED").unwrap_or(0);
    first..first + count * setting("CFSM_TEST_SCALE").unwrap_or(1)
}

fn load(case: &Case) -> Result<Model, Rejected> {
    cfsm_model::load(
        Source::new("random.yaml", &case.text),
        &Overrides::default(),
    )
}

fn explore<'a>(model: &'a Model, case: &Case, limit: usize) -> Option<Graph<'a>> {
    Graph::explore(
        Semantics {
            model,
            bound: case.bound as usize,
        },
        limit,
    )
}

/// The seed's model and the number of its states, with the bound lowered until they are few.
pub(crate) fn small_case(seed: u64) -> Option<(Case, usize)> {
    let mut case = generate(seed);
    let model = load(&case).unwrap_or_else(|rejected| {
        panic!(
            "seed {seed} does not load: {:?}\n{}",
            rejected.diagnostics, case.text
        )
    });
    while case.bound > 0 {
        if let Some(graph) = explore(&model, &case, SMALL) {
            return Some((case, graph.nodes.len()));
        }
        case.bound /= 3;
    }
    None
}

/// Options for a full search of the graph's model with every check, on one thread.
pub(crate) fn every_check(graph: &Graph) -> Options {
    let mut options = Options {
        bound: NonZeroU32::new(graph.semantics.bound as u32),
        reduction: cfsm_verify::Reduction::Off,
        ..Options::default()
    };
    options.checks.only = vec!["all".to_owned()];
    options.limits.threads = NonZeroUsize::new(1);
    options
}

pub(crate) fn report(graph: &Graph, options: &Options) -> Agreement<Report> {
    verify(graph.semantics.model, options, &Progress::default()).map_err(|error| error.to_string())
}

/// Tries the claim on `count` small models.
pub(crate) fn for_small_models(count: u64, claim: impl Fn(&Graph) -> Agreement) {
    let mut tried = 0;
    for seed in seeds(count) {
        if let Some((case, _)) = small_case(seed) {
            assert_holds(seed, case, SMALL, &claim);
            tried += 1;
        }
    }
    assert!(tried > count / 2, "most random models are too large to try");
}

/// Panics if the claim fails on a model of at most `limit` states.
pub(crate) fn assert_holds(
    seed: u64,
    case: Case,
    limit: usize,
    claim: impl Fn(&Graph) -> Agreement,
) {
    assert_no_failure(seed, case, |case| {
        claim(&explore(&load(case).ok()?, case, limit)?).err()
    });
}

/// Panics if there is a failure, with the model cut down line by line for as long as there still is.
pub(crate) fn assert_no_failure(
    seed: u64,
    mut case: Case,
    mut failure: impl FnMut(&Case) -> Option<String>,
) {
    let mut failure = |case: &Case| {
        catch_unwind(AssertUnwindSafe(|| failure(case)))
            .unwrap_or_else(|_| Some("a panic".to_owned()))
    };
    let Some(mut difference) = failure(&case) else {
        return;
    };
    for line in (0..case.text.lines().count()).rev() {
        let mut lines: Vec<_> = case.text.lines().collect();
        lines.remove(line);
        let smaller = Case {
            text: lines.join("\n"),
            ..case
        };
        if let Some(found) = failure(&smaller) {
            (case, difference) = (smaller, found);
        }
    }
    panic!(
        "seed {seed}, --bound {}: {difference}\n\n{}\n",
        case.bound, case.text
    );
}
