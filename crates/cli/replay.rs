//! `cfsm-check replay`: steps through a trace, or tests whether it still ends in its defect.

use std::cell::LazyCell;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use cfsm_graph::Budget;
use cfsm_model::{Format, Overrides, Source};
use cfsm_report::{Document, Present, TraceFiles, WalkSession};
use cfsm_verify::trace::{Ending, Missing, Trace};
use cfsm_verify::{Limits, Options, Progress, Selection};

use crate::input::{Input, with_subject};
use crate::model_args::ModelArgs;
use crate::player::{Mode, Player, PlayerArgs};
use crate::search_args::LimitArgs;
use crate::status::Status;
use crate::{console, input, interrupt, progress, trace_file, watchdog};

pub(crate) const AFTER_HELP: &str = "\
Exit status with --verify:
  0  the trace no longer ends in its defect, or a run that was saved with none still runs
  1  it still ends in its defect, or such a run no longer runs
  2  bad usage, a damaged trace, a bad model, or one that lacks a machine or the property of the trace
  3  a starvation or an hml formula can be neither confirmed nor ruled out
If the model lacks a state or a message of the trace, the trace's check is run, and gives the status.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A trace file, as a check or a simulation saves it
    #[arg(value_name = "TRACE")]
    path: PathBuf,
    /// Ask nothing, and only say whether the trace still ends in its defect
    #[arg(long)]
    verify: bool,
    /// Try the trace on this model, not on the one that it holds
    #[arg(long = "model", value_name = "FILE")]
    edited: Option<PathBuf>,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    changes: ModelArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    let limits = &args.limits.limits();
    let replay = || {
        let trace = trace_file::read(&args.path)?;
        let progress = Progress::default();
        let budget = Budget::new(
            limits,
            if args.verify {
                interrupt::progress()
            } else {
                &progress
            },
        );
        let overrides = args.changes.over(trace.overrides());
        let input = match &args.edited {
            Some(argument) => {
                let (path, process) = input::split(argument, Some(trace.source().format()));
                let (source, overrides) = read_edited(args, &path, &trace, &budget)?;
                load(
                    source,
                    process.or(trace.model.process.as_deref()),
                    &overrides,
                    limits,
                    &budget,
                )?
            }
            None if overrides == trace.overrides() => {
                trace_file::stored_subject(&args.path, &trace, limits)?
            }
            None => load(
                trace.source(),
                trace.model.process.as_deref(),
                &overrides,
                limits,
                &budget,
            )?,
        };
        with_subject!(&input, |subject| follow(
            args, &trace, subject, limits, &budget
        ))
    };
    match args.verify {
        true => watchdog::guard("the replay", limits, replay),
        false => replay(),
    }
}

fn load(
    source: Source,
    process: Option<&str>,
    overrides: &Overrides,
    limits: &Limits,
    budget: &Budget,
) -> Result<Input, Status> {
    Input::announced(input::within(limits, budget.progress(), |budget| {
        Input::load(source, process, overrides, budget)
    }))
}

fn follow(
    args: &Args,
    trace: &Trace,
    subject: &impl Present,
    limits: &Limits,
    budget: &Budget,
) -> Result<Status, Status> {
    let followed = if args.verify {
        trace.verify(subject, budget)
    } else {
        trace.follow(subject, budget)
    };
    if trace.is_of(subject) {
        trace_file::ensure_sound(&args.path, trace, &followed)?;
    }
    if !args.verify {
        let mut session = WalkSession::replay(trace, followed);
        return console::finish(
            Player::new(&mut session, Mode::Replay, &args.player, &args.path).interact(None),
        );
    }
    let status = match followed.ending {
        Ending::Reproduced(_) => Status::Violated,
        Ending::Blocked | Ending::Clear
            if let Some(missing) = subject.missing(trace)
                && needs_check(trace, &missing)? =>
        {
            let overrides = trace.pinned(subject.overrides().clone());
            let pinned = load(
                subject.source().clone(),
                subject.process_name(),
                &overrides,
                limits,
                budget,
            )?;
            return with_subject!(&pinned, |subject| check(subject, &options(trace, limits)));
        }
        Ending::Undecided => Status::Unknown,
        Ending::Blocked if !trace.has_defect() => Status::Violated,
        Ending::Blocked | Ending::Clear => Status::Passed,
    };
    show(
        &cfsm_report::verification_text(trace, &followed, console::out_width()),
        status,
    )
}

fn check(subject: &impl Present, options: &Options) -> Result<Status, Status> {
    let report = progress::watch(&subject.title(), |progress| {
        cfsm_verify::verify(subject, options, progress)
    });
    let report =
        report.map_err(|error| console::refuse(subject.source(), cfsm_report::refusal(&error)))?;
    show(
        &Document::new(subject, &report, &TraceFiles::new()).text(console::out_width(), None),
        report.verdict().into(),
    )
}

fn show(text: &str, status: Status) -> Result<Status, Status> {
    console::finish(console::out(text)).map(|_| status)
}

/// A trace that names what the model lacks would fail even with its defect still there. Says
/// whether its check has to decide instead, or why not even that can.
fn needs_check(trace: &Trace, missing: &Missing) -> Result<bool, Status> {
    if !missing.leaves_check() {
        console::error(&format!(
            "the model has no {missing}, so the trace cannot test it; check the model, and save a new trace"
        ));
        return Err(Status::Failed);
    }
    if trace.has_defect() {
        console::warning(&format!(
            "the model has no {missing}, so the check `{}` is run in place of the trace",
            trace.check
        ));
    }
    Ok(trace.has_defect())
}

/// The options that run the trace's check alone.
fn options(trace: &Trace, limits: &Limits) -> Options {
    let logic = trace.overrides().logic;
    let formulas = logic
        .named_hml()
        .chain(logic.named_ltl())
        .map(|(name, _)| name);
    // A formula can be the cause of a range error, and is then watched with it.
    let watched = trace.defect.property().map(String::from);
    let only = Vec::from_iter([trace.check.clone()].into_iter().chain(watched));
    Options {
        bound: NonZeroU32::new(trace.settings.bound),
        checks: Selection {
            skip: formulas.filter(|name| !only.contains(name)).collect(),
            only,
        },
        limits: *limits,
        ..Options::default()
    }
}

/// Reads a model, for the trace's settings. A mend may have removed the parameter that set it off.
fn read_edited(
    args: &Args,
    path: &Path,
    trace: &Trace,
    budget: &Budget,
) -> Result<(Source, Overrides), Status> {
    let mut stored = trace.overrides();
    let format = args.changes.input.input_format.or(Format::of_path(path));
    let source = console::accepted(Source::read(path))?
        .with_format(format.or(Some(trace.source().format())));
    let declared = LazyCell::new(|| cfsm_model::parameter_names(&source, budget));
    for (name, _) in stored
        .parameters
        .extract_if(.., |(name, _)| !declared.contains(name))
    {
        console::warning(&format!("the trace sets `{name}`, which this model lacks"));
    }
    Ok((source.clone(), args.changes.over(stored)))
}
