//! `cfsm-check compare`: decides whether two systems behave alike.

use std::cell::LazyCell;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use cfsm_graph::Budget;
use cfsm_model::{Faults, Overrides, Rejected};
use cfsm_report::ComparisonDocument;
use cfsm_verify::compare::{Relation, compare};
use cfsm_verify::{Limits, Subject};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::input::{self, Input, with_subject};
use crate::model_args::{ModelArgs, assignment};
use crate::policy::PolicyArgs;
use crate::search_args::{BoundArg, LimitArgs};
use crate::status::Status;
use crate::{console, interrupt, progress};

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cfsm-check compare protocol.yaml service.ccs:Spec --weak
  cfsm-check compare new.yaml old.yaml --relation traces-included --weak

Exit status:
  0  the relation holds, or holds within the bound
  1  it fails
  2  bad usage or a bad model
  3  the bound, a range error or a limit hides the answer";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A model, or FILE.ccs:Name
    #[arg(value_name = "A")]
    first: PathBuf,
    /// Another
    #[arg(value_name = "B")]
    second: PathBuf,
    /// `simulated` reads "A by B", and `traces-included` "A in B"
    #[arg(long, default_value = "bisimilar", value_parser = relations())]
    relation: Relation,
    /// Do not observe internal steps
    #[arg(long)]
    weak: bool,
    /// Text for people, or one line of JSON
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    bound: BoundArg,
    #[command(flatten)]
    model: ModelArgs,
    /// Like --set, for B alone
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set_b: Vec<(String, String)>,
    /// Like --faults, for B alone
    #[arg(long, value_name = "LIST")]
    faults_b: Option<Faults>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn relations() -> impl TypedValueParser<Value = Relation> {
    let find = |name: String| Relation::ALL.into_iter().find(|it| it.name() == name);
    PossibleValuesParser::new(Relation::ALL.map(Relation::name))
        .try_map(move |name| find(name).ok_or("there is no such relation"))
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    let started = Instant::now();
    let limits = args.limits.limits();
    let inputs = load_both(args, &limits)?;
    let subject = |at: usize| inputs[at].observable("compare");
    let subjects = [subject(0)?, subject(1)?];
    let mut warnings = 0;
    for input in &inputs {
        let Input::Machines(model) = input else {
            continue;
        };
        warnings += model.warnings.len() + usize::from(!model.has_actions());
        if !model.has_actions() {
            console::warning(&format!(
                "{} has no actions, so all its steps are internal; give the transitions that an \
                 observer sees an `action: NAME`",
                model.source.name()
            ));
        }
    }
    let bound = args.bound.or_default();
    let comparison = progress::watch("compare", |progress| {
        compare(subjects, bound, args.relation, args.weak, &limits, progress)
    });
    let document = ComparisonDocument::new(subjects, bound, &comparison);
    let elapsed = io::stdout().is_terminal().then(|| started.elapsed());
    console::finish(console::out(&match args.format {
        Format::Text => document.text(console::out_width(), elapsed),
        Format::Json => document.json(),
    }))?;
    let (status, denials) = args.policy.judge(comparison.verdict, warnings);
    with_subject!(&inputs[0], |first| console::diagnose(
        first.source(),
        &denials
    ));
    Ok(status)
}

/// An option for both goes to each system that can take it. If neither can, both refuse it.
fn load_both(args: &Args, limits: &Limits) -> Result<[Input; 2], Status> {
    let refuse = |rejected: Rejected| {
        if args.format == Format::Json {
            let errors = cfsm_report::errors_json(&rejected);
            let _ = console::finish(console::out(&errors));
        }
        rejected
    };
    let read = |path: &Path| {
        console::accepted(
            args.model
                .input
                .read(path, limits, interrupt::progress())
                .map_err(refuse),
        )
    };
    let (paths, sources) = (
        [&args.first, &args.second],
        [read(&args.first)?, read(&args.second)?],
    );
    let shared = args.model.over(Overrides::default());
    let has_machines = sources.each_ref().map(|it| !it.format().has_processes());
    let progress = interrupt::progress();
    let declared = LazyCell::new(|| {
        sources
            .each_ref()
            .map(|it| cfsm_model::parameter_names(it, &Budget::new(limits, progress)))
    });
    let has = |at: usize, name: &str| declared[at].iter().any(|own| own == name);
    let load = |at: usize| {
        let (mut overrides, other) = (shared.clone(), 1 - at);
        let keeps = |name: &str| has(at, name) || !has(other, name);
        overrides.parameters.retain(|(name, _)| keeps(name));
        overrides.faults = shared
            .faults
            .filter(|_| has_machines[at] || !has_machines[other]);
        if at == 1 {
            let is_replaced = |name: &str| args.set_b.iter().any(|(own, _)| own == name);
            overrides.parameters.retain(|(name, _)| !is_replaced(name));
            overrides.parameters.extend(args.set_b.clone());
            overrides.faults = args.faults_b.or(overrides.faults);
        }
        let (_, process) = input::split(paths[at], args.model.input.input_format);
        let loaded = input::within(limits, progress, |budget| {
            Input::load(sources[at].clone(), process, &overrides, budget)
        });
        Input::announced(loaded.map_err(refuse))
    };
    Ok([load(0)?, load(1)?])
}
