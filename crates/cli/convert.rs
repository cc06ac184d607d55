//! `cfsm-check convert`: writes a model in another format.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use cfsm_model::{Diagnostic, Logic, Model};
use cfsm_report::AutLabels;
use cfsm_verify::ccs::{Action, Process, with_space};
use cfsm_verify::{Limits, Stop};
use clap::ValueEnum;

use crate::input::Input;
use crate::model_args::ModelArgs;
use crate::search_args::{BoundArg, LimitArgs};
use crate::status::Status;
use crate::{console, progress, watchdog};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The model to convert
    #[arg(value_name = "MODEL")]
    path: PathBuf,
    /// The format to write to standard output
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// For aut: what labels an edge [default: actions, or steps if the model has no actions]
    #[arg(long, value_name = "KIND")]
    labels: Option<Labels>,
    /// For aut: the label of an internal step; CADP calls it `i`
    #[arg(long, value_name = "NAME", default_value = "tau")]
    internal: String,
    #[command(flatten)]
    bound: BoundArg,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// This tool's own language, to go on with a model from another tool
    Yaml,
    /// A program for SPIN, with the same reachable states
    Promela,
    /// The state graph, for mCRL2 and CADP
    Aut,
}

#[derive(Clone, Copy, ValueEnum)]
enum Labels {
    Actions,
    Steps,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    let limits = &args.limits.limits();
    watchdog::guard("the conversion", limits, || convert(args, limits))
}

fn convert(args: &Args, limits: &Limits) -> Result<Status, Status> {
    let model = match (
        args.model
            .load_or_complain(&args.path, Logic::default(), limits)?,
        args.to,
    ) {
        (Input::Machines(model), _) => model,
        (Input::Process(process), Target::Aut) => return process_aut(args, &process, limits),
        (Input::Process(process), _) => {
            let error = Diagnostic::error(None, "a CCS process can only be converted to `aut`");
            return Err(console::refuse(&process.source, error));
        }
    };
    let bound = args.bound.or_default();
    match args.to {
        Target::Yaml => {
            let converted = model.to_yaml();
            converted
                .losses
                .iter()
                .for_each(|loss| console::warning(loss));
            console::finish(console::raw(&converted.text))
        }
        Target::Promela => {
            let text = cfsm_report::promela(&model, bound);
            console::finish(console::raw(
                &text.map_err(|error| console::refuse(&model.source, error))?,
            ))
        }
        Target::Aut => aut(args, &model, bound, limits),
    }
}

fn aut(args: &Args, model: &Model, bound: u32, limits: &Limits) -> Result<Status, Status> {
    if model.is_timed() {
        let why = cfsm_verify::VerifyError::NotWithClocks("--to aut".to_owned());
        return Err(console::refuse(&model.source, cfsm_report::refusal(&why)));
    }
    let labels = match args.labels {
        Some(Labels::Steps) => AutLabels::Steps,
        None if !model.has_actions() => AutLabels::Steps,
        _ => AutLabels::Actions(&args.internal),
    };

    let written = progress::watch(model.source.name(), |progress| {
        cfsm_verify::with_graph(model, bound, limits, progress, |_, states| {
            if states.graph.nodes().any(|node| states.graph.is_open(node)) {
                console::warning(
                    "the graph lacks the steps that the bound cuts or that have a range error",
                );
            }
            let mut out = BufWriter::new(io::stdout().lock());
            cfsm_report::write_aut(model, states, labels, &mut out).and_then(|()| out.flush())
        })
    });
    finish(written, limits)
}

fn process_aut(args: &Args, process: &Process, limits: &Limits) -> Result<Status, Status> {
    if let Some(Labels::Steps) = args.labels {
        let error = Diagnostic::error(
            None,
            "the steps of a CCS process are labelled by their actions",
        );
        return Err(console::refuse(&process.source, error));
    }
    let label = |action| match action {
        Action::TAU => args.internal.clone(),
        _ => process.action_text(action),
    };
    let labels = Vec::from_iter(process.actions().map(label));

    let written = progress::watch(&process.title(), |progress| {
        with_space(process, limits, progress, |space| {
            space.stopped.map_or(Ok(()), Err)?;
            let mut out = BufWriter::new(io::stdout().lock());
            Ok(
                cfsm_report::write_labelled_aut(&space.graph, &labels, &mut out)
                    .and_then(|()| out.flush()),
            )
        })
    });
    finish(written.flatten(), limits)
}

fn finish(written: Result<io::Result<()>, Stop>, limits: &Limits) -> Result<Status, Status> {
    console::finish(
        written.map_err(|stop| {
            console::stopped("there is no graph to write: the search", stop, limits)
        })?,
    )
}
