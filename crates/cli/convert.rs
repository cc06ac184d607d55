//! `cfsm-check convert`: writes a model in another format.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use cfsm_graph::{Budget, Graph};
use cfsm_model::{Diagnostic, Logic};
use cfsm_verify::{Limits, Subject};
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
    to: OutputFormat,
    /// For aut: what labels an edge [default: actions, or steps if the model has no actions]
    #[arg(long, value_name = "KIND")]
    labels: Option<AutLabels>,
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
enum OutputFormat {
    /// This tool's own language, to go on with a model from another tool
    Yaml,
    /// A program for SPIN, with the same reachable states
    Promela,
    /// The state graph, for mCRL2 and CADP
    Aut,
}

#[derive(Clone, Copy, ValueEnum)]
enum AutLabels {
    Actions,
    Steps,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    let limits = &args.limits.limits();
    watchdog::guard("the conversion", limits, || convert(args, limits))
}

fn convert(args: &Args, limits: &Limits) -> Result<Status, Status> {
    let (input, bound) = (
        args.model
            .load_or_complain(&args.path, Logic::default(), limits)?,
        args.bound.or_default(),
    );
    match (args.to, &input) {
        (OutputFormat::Aut, _) => aut(args, &input, bound, limits),
        (_, Input::Process(process)) => Err(console::refuse(
            &process.source,
            Diagnostic::error(None, "a CCS process can only be converted to `aut`"),
        )),
        (OutputFormat::Yaml, Input::Machines(model)) => {
            let converted = model.to_yaml();
            converted
                .losses
                .iter()
                .for_each(|loss| console::warning(loss));
            console::finish(console::raw(&converted.text))
        }
        (OutputFormat::Promela, Input::Machines(model)) => {
            let text = cfsm_report::promela(model, bound)
                .map_err(|error| console::refuse(&model.source, error))?;
            console::finish(console::raw(&text))
        }
    }
}

fn aut(args: &Args, input: &Input, bound: u32, limits: &Limits) -> Result<Status, Status> {
    let subject = input.observable("--to aut")?;
    let by_steps = match (input, args.labels) {
        (Input::Process(process), Some(AutLabels::Steps)) => {
            return Err(console::refuse(
                &process.source,
                Diagnostic::error(
                    None,
                    "the steps of a CCS process are labelled by their actions",
                ),
            ));
        }
        (Input::Machines(model), Some(AutLabels::Steps)) => Some(model),
        (Input::Machines(model), None) if !model.has_actions() => Some(model),
        _ => None,
    };
    let write = |graph: &Graph, labels: Vec<String>| {
        if graph.nodes().any(|node| graph.is_open(node)) {
            console::warning(
                "the graph lacks the steps that the bound cuts or that have a range error",
            );
        }
        let mut out = BufWriter::new(io::stdout().lock());
        cfsm_report::write_aut(graph, &labels, &mut out).and_then(|()| out.flush())
    };
    let written = progress::watch(&subject.identity().0, |progress| {
        let budget = Budget::new(limits, progress);
        if let Some(model) = by_steps {
            let (search, found) = model.lts(bound, &budget);
            let found = search.stopped.map_or(found, Err)?;
            return Ok(write(
                &found.graph,
                found
                    .steps
                    .iter()
                    .map(|step| cfsm_report::step_label(&model.name_step(step)))
                    .collect(),
            ));
        }
        let (search, found) = subject.behaviour(bound, &budget);
        let found = search.stopped.map_or(found, Err)?;
        Ok(write(
            &found.graph,
            found
                .calls
                .iter()
                .map(|call| {
                    call.as_ref()
                        .map_or(args.internal.clone(), ToString::to_string)
                })
                .collect(),
        ))
    });
    console::finish(
        written.map_err(|stop| {
            console::stopped("there is no graph to write: the search", stop, limits)
        })?,
    )
}
