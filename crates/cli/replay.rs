//! `cfsm-check replay`: steps through a trace, or tests whether it still ends in its defect.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use cfsm_model::{Format, Overrides, Source};
use cfsm_report::{Findings, MachineStage, ProcessFindings, ProcessStage, TraceFiles};
use cfsm_verify::ccs::{self, Fate, Formulas};
use cfsm_verify::trace::{Ending, Missing, Trace};
use cfsm_verify::{Budget, Limits, Options, Progress, Selection};

use crate::model_args::ModelArgs;
use crate::player::{Mode, Player, PlayerArgs};
use crate::search_args::LimitArgs;
use crate::status::Status;
use crate::{console, input, interrupt, process_trace, progress, trace_file, watchdog};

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
        match process_trace::is_of_process(&trace) {
            true => run_process(args, &trace, limits, &budget),
            false => run_machines(args, &trace, limits, &budget),
        }
    };
    match args.verify {
        true => watchdog::guard("the replay", limits, replay),
        false => replay(),
    }
}

fn run_machines(
    args: &Args,
    trace: &Trace,
    limits: &Limits,
    budget: &Budget,
) -> Result<Status, Status> {
    let overrides = args.changes.over(trace.overrides());
    let load = |source, overrides: &Overrides| {
        console::loaded(input::within(limits, budget.progress(), |budget| {
            cfsm_model::load_within(source, overrides, budget)
        }))
    };
    let model = match &args.edited {
        Some(path) => {
            let (source, overrides) = read_edited(args, path, trace, budget)?;
            load(source, &overrides)?
        }
        None if overrides == trace.overrides() => {
            trace_file::stored_model(&args.path, trace, limits)?
        }
        None => load(trace.source(), &overrides)?,
    };
    let followed = match args.verify {
        true => trace.verify(&model, budget),
        false => trace.follow(&model, budget),
    };
    if trace.is_of(&model) {
        trace_file::ensure_sound(&args.path, trace, &followed)?;
    }
    if !args.verify {
        let mut stage = MachineStage::replay(trace, followed);
        let mut player = Player::new(&mut stage, Mode::Replay, &args.player, &args.path);
        return console::finish(player.interact(None));
    }
    let status = match followed.ending {
        Ending::Reproduced(_) => Status::Violated,
        Ending::Blocked | Ending::Clear
            if let Some(missing) = trace.missing_in(&model)
                && needs_check(trace, &missing)? =>
        {
            let model = load(model.source.clone(), &trace.pinned(model.overrides.clone()))?;
            let report = progress::watch(model.source.name(), |progress| {
                cfsm_verify::verify(&model, &options(trace, limits), progress)
            });
            let report = &report
                .map_err(|error| console::refuse(&model.source, cfsm_report::refusal(&error)))?;
            let findings = Findings {
                model: &model,
                report,
                trace_files: &TraceFiles::new(),
            };
            return show(
                &cfsm_report::report_text(&findings, console::out_width(), None),
                report.verdict().into(),
            );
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

fn run_process(
    args: &Args,
    trace: &Trace,
    limits: &Limits,
    budget: &Budget,
) -> Result<Status, Status> {
    if args.changes.overrides_anything() {
        console::error(input::NO_OVERRIDES);
        return Err(Status::Failed);
    }
    let process = &match &args.edited {
        Some(path) => process_trace::edited(path, trace, limits)?,
        None => process_trace::stored(&args.path, trace, limits)?,
    };
    let followed =
        process_trace::follow(&args.path, trace, process, args.verify.then_some(budget))?;
    if !args.verify {
        let mut stage = ProcessStage::replay(trace, followed);
        let mut player = Player::new(&mut stage, Mode::Replay, &args.player, &args.path);
        return console::finish(player.interact(None));
    }
    let status = match followed.fate {
        Fate::Reproduced(_) => Status::Violated,
        Fate::Blocked | Fate::Clear
            if let Some(missing) = trace.missing_in_process(process)
                && needs_check(trace, &missing)? =>
        {
            let refuse = |error| console::refuse(&process.source, error);
            let formulas = &Formulas::read(process, &trace.overrides().logic).map_err(refuse)?;
            let report = progress::watch(&process.title(), |progress| {
                ccs::verify(process, formulas, &options(trace, limits), progress)
            });
            let report = &report.map_err(|error| refuse(cfsm_report::refusal(&error)))?;
            let findings = ProcessFindings {
                process,
                formulas,
                report,
                trace_files: &BTreeMap::new(),
            };
            return show(
                &findings.text(console::out_width(), None),
                report.verdict().into(),
            );
        }
        Fate::Undecided => Status::Unknown,
        Fate::Blocked if !trace.has_defect() => Status::Violated,
        Fate::Blocked | Fate::Clear => Status::Passed,
    };
    show(
        &cfsm_report::process_verification_text(trace, &followed, console::out_width()),
        status,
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
