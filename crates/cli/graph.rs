//! `cfsm-check graph`: draws a model or a trace.

use std::path::{Path, PathBuf};

use cfsm_ccs::{Process, Space};
use cfsm_graph::Budget;
use cfsm_model::Model;
use cfsm_report::draw::{Diagram, Sequence};
use cfsm_report::{ReportOn, views};
use cfsm_verify::behaviour::{self, Observable};
use cfsm_verify::excerpt::excerpt;
use cfsm_verify::{Limits, Options, Reduction, Stop, VerifyError};
use clap::ValueEnum;

use crate::input::{Input, with_subject};
use crate::model_args::ModelArgs;
use crate::search_args::{BoundArg, SearchArgs};
use crate::status::Status;
use crate::{console, interrupt, output_file, progress, trace_file, watchdog};

const DEFAULT_LIMIT: u32 = 100;
const HIGHEST_LIMIT: i64 = 100_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A model, or a trace to draw as a sequence chart
    #[arg(value_name = "MODEL|TRACE")]
    path: PathBuf,
    /// What to draw of a model [default: machines, and states for a CCS process]
    #[arg(long)]
    view: Option<GraphView>,
    /// [default: by the ending of --output; else dot for a model, and svg for a trace]
    #[arg(long, visible_alias = "to")]
    format: Option<Format>,
    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// For the views `states` and `service`: draw the N states that are nearest the start [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=HIGHEST_LIMIT))]
    limit: Option<u32>,
    /// Run no check, and so mark no defects or unexecuted parts
    #[arg(long)]
    unmarked: bool,
    #[command(flatten)]
    bound: BoundArg,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum GraphView {
    /// Each machine's states and transitions
    Machines,
    /// Who talks to whom
    Channels,
    /// The reachability graph
    States,
    /// What an observer sees: that graph, minimised up to weak bisimilarity
    Service,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For Graphviz; of a model
    Dot,
    /// For Markdown pages
    Mermaid,
    /// A picture; needs no other program
    Svg,
    /// Of a trace
    Plantuml,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    if let Some(output) = &args.output {
        output_file::DIAGRAM.ensure_spares_inputs(output, std::slice::from_ref(&args.path))?;
    }
    let format = match (args.format, &args.output) {
        (None, Some(output)) => Some(format_of(output)?),
        (format, _) => format,
    };
    let options = &args.search.options(args.bound.bound, Reduction::Auto);
    let (sequence, diagram) = (
        || sequence(args, &options.limits),
        || diagram(args, options),
    );
    let draw = || match (trace_file::looks_like_trace(&args.path), format) {
        (true, None | Some(Format::Svg)) => Ok(sequence()?.svg()),
        (true, Some(Format::Mermaid)) => Ok(sequence()?.mermaid()),
        (true, Some(Format::Plantuml)) => Ok(sequence()?.plantuml()),
        (true, Some(Format::Dot)) => misuse("a trace is drawn as svg, mermaid or plantuml"),
        (false, None | Some(Format::Dot)) => Ok(diagram()?.dot()),
        (false, Some(Format::Mermaid)) => Ok(diagram()?.mermaid()),
        (false, Some(Format::Svg)) => Ok(diagram()?.svg()),
        (false, Some(Format::Plantuml)) => {
            misuse("plantuml is for traces; a model is drawn as dot, mermaid or svg")
        }
    };
    let text = watchdog::guard("the drawing", &options.limits, draw)?;
    match &args.output {
        Some(output) => output_file::save(output, &text).map(|()| Status::Passed),
        None => console::finish(console::raw(&text)),
    }
}

fn misuse<T>(message: &str) -> Result<T, Status> {
    console::error(message);
    Err(Status::Failed)
}

fn format_of(output: &Path) -> Result<Format, Status> {
    let ending = output.extension().unwrap_or_default().to_string_lossy();
    match &*ending.to_lowercase() {
        "dot" | "gv" => Ok(Format::Dot),
        "mmd" | "mermaid" => Ok(Format::Mermaid),
        "svg" => Ok(Format::Svg),
        "puml" | "plantuml" => Ok(Format::Plantuml),
        _ => misuse(&format!(
            "{} does not end in .svg, .dot, .mmd or .puml; rename it, or give `--format`",
            output.display()
        )),
    }
}

fn sequence(args: &Args, limits: &Limits) -> Result<Sequence, Status> {
    if args.view.is_some() || args.limit.is_some() || args.model.overrides_anything() {
        return misuse("`--view`, `--limit`, `--set` and `--faults` are for a model, not a trace");
    }
    let trace = trace_file::read(&args.path)?;
    with_subject!(
        &trace_file::stored_subject(&args.path, &trace, limits)?,
        |subject| {
            let followed = trace.follow(subject, &Budget::new(limits, interrupt::progress()));
            trace_file::ensure_sound(&args.path, &trace, &followed)?;
            Ok(views::sequence(
                subject,
                &followed.run,
                followed.ending.defect().filter(|_| !args.unmarked),
                0,
            ))
        }
    )
}

fn diagram(args: &Args, options: &Options) -> Result<Diagram, Status> {
    let input = args
        .model
        .load_or_complain(&args.path, args.search.logic(), &options.limits)?;
    let refuse =
        |model: &Model, error| console::refuse(&model.source, cfsm_report::refusal(&error));
    match (&input, args.view) {
        (_, Some(GraphView::Service)) => {
            service(args, input.observable("--view service")?, options)
        }
        (Input::Process(process), None | Some(GraphView::States)) => {
            process_states(args, process, &options.limits)
        }
        (Input::Process(_), _) => misuse("a CCS process has the views `states` and `service`"),
        (Input::Machines(model), Some(GraphView::States)) => states(args, model, options)
            .map_err(|it| refuse(model, it))?
            .map_err(|stop| no_graph(stop, &options.limits)),
        _ if args.limit.is_some() => {
            misuse("`--limit` goes with `--view states` or `--view service`")
        }
        (Input::Machines(model), Some(GraphView::Channels)) => {
            marked(args, model, options, views::channels).map_err(|it| refuse(model, it))
        }
        (Input::Machines(model), _) => {
            marked(args, model, options, views::machines).map_err(|it| refuse(model, it))
        }
    }
}

fn no_graph(stop: Stop, limits: &Limits) -> Status {
    console::stopped("there is no graph to draw: the search", stop, limits)
}

fn warn_of_limit(limit: u32) {
    console::warning(&format!(
        "there are more states than the {} that are drawn; `--limit N` draws more",
        cfsm_report::grouped(limit.into())
    ));
}

fn service(args: &Args, subject: &dyn Observable, options: &Options) -> Result<Diagram, Status> {
    let (limit, (title, _)) = (args.limit.unwrap_or(DEFAULT_LIMIT), subject.identity());
    let budget = Budget::new(&options.limits, interrupt::progress());
    let service = progress::watch(&title, |_| {
        behaviour::service(subject, options.first_bound(), &budget)
    });
    let service = service.map_err(|stop| no_graph(stop, &options.limits))?;
    if service.graph.node_count() > limit as usize {
        warn_of_limit(limit);
    }
    Ok(views::service(&title, &service, limit as usize))
}

fn process_states(args: &Args, process: &Process, limits: &Limits) -> Result<Diagram, Status> {
    let limit = args.limit.unwrap_or(DEFAULT_LIMIT);
    let budget = Budget::new(
        &Limits {
            max_states: Some(limit.into()),
            ..*limits
        },
        interrupt::progress(),
    );
    let space = Space::new(process, false, &budget)
        .and_then(|space| space.sound_graph().map(drop).map(|()| space));
    let space = space.map_err(|stop| no_graph(stop, limits))?;
    if space.stopped.is_some() {
        warn_of_limit(limit);
    }
    Ok(views::process_states(process, &space, !args.unmarked))
}

/// Draws a model with what a check of it finds.
fn marked(
    args: &Args,
    model: &Model,
    options: &Options,
    draw: fn(&Model, Option<&ReportOn>) -> Diagram,
) -> Result<Diagram, VerifyError> {
    if args.unmarked {
        return Ok(draw(model, None));
    }
    let report = &progress::watch(model.source.name(), |progress| {
        cfsm_verify::verify(model, options, progress)
    })?;
    if let Some(stop) = report.search.stopped {
        let stop = cfsm_report::stop_phrase(stop);
        console::warning(&format!("the search {stop}, so marks may be missing"));
    }
    Ok(draw(
        model,
        Some(&ReportOn {
            subject: model,
            report,
        }),
    ))
}

fn states(
    args: &Args,
    model: &Model,
    options: &Options,
) -> Result<Result<Diagram, Stop>, VerifyError> {
    let (limit, budget) = (
        args.limit.unwrap_or(DEFAULT_LIMIT),
        Budget::new(&options.limits, interrupt::progress()),
    );
    Ok(
        excerpt(model, options, limit.into(), &budget)?.map(|mut excerpt| {
            if !excerpt.is_whole() {
                warn_of_limit(limit);
            }
            if args.unmarked {
                excerpt.states.iter_mut().for_each(|it| it.violates.clear());
            }
            views::states(model, &excerpt)
        }),
    )
}
