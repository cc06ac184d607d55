//! `cfsm-check simulate`: runs a model by hand or at random.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use cfsm_model::Logic;
use cfsm_report::{Session, Standing, WalkSession};
use cfsm_verify::Walk;

use crate::input::with_subject;
use crate::model_args::ModelArgs;
use crate::player::{Mode, Player, PlayerArgs, fresh_seed};
use crate::search_args::{LimitArgs, positive};
use crate::status::Status;
use crate::{console, output_file, trace_file};

pub(crate) const AFTER_HELP: &str = "\
Exit status:
  0  the run met no defect, which proves nothing about other runs
  1  it met a defect
  2  bad usage or a bad model
  3  with --auto: the bound or Ctrl-C stopped the run early";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The model to run
    #[arg(value_name = "MODEL", required_unless_present = "settings")]
    path: Option<PathBuf>,
    /// Another way to name the model
    #[arg(short, long, value_name = "FILE", conflicts_with = "path")]
    settings: Option<PathBuf>,
    /// Take N random steps and ask nothing
    #[arg(long, value_name = "N")]
    auto: Option<usize>,
    /// Take random steps, and ask whether to go on after every N
    #[arg(long, value_name = "N", conflicts_with = "auto", value_parser = positive::<NonZeroUsize>)]
    pause: Option<NonZeroUsize>,
    /// Decides the random steps [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Save the run as a trace when it ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Offer no step that puts more than K messages in a channel without a capacity
    #[arg(long, value_name = "K", default_value = "64", value_parser = positive::<NonZeroU32>)]
    bound: NonZeroU32,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    let path = args.path.as_ref().or(args.settings.as_ref());
    let path = path.ok_or(Status::Failed)?;
    let input =
        args.model
            .load_or_complain(path, Logic::default(), &LimitArgs::default().limits())?;
    if let Some(target) = &args.save {
        ensure_replaceable(target, path)?;
    }
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let mut session: Box<dyn Session> = with_subject!(&input, |subject| Box::new(
        WalkSession::simulation(Walk::new(subject, args.bound.get(), seed))
    ));
    let mut player = Player::new(&mut *session, Mode::Simulate { seed }, &args.player, path);
    let shown = match args.auto {
        Some(steps) => player.run_unattended(steps),
        None => player.interact(args.pause),
    };
    let shown = console::finish(shown.and_then(|()| player.summarize()));
    if let Some(target) = &args.save {
        match player.save(target) {
            Ok(done) => console::err(&format!("{}\n", cfsm_report::visible(&done))),
            Err(why) => return Err(fail(&why)),
        }
    }
    shown?;
    let is_short = args
        .auto
        .is_some_and(|steps| player.session.playhead().at < steps);
    Ok(match player.session.standing() {
        _ if player.has_met_defect => Status::Violated,
        Standing::Running | Standing::Limited if is_short => Status::Unknown,
        _ => Status::Passed,
    })
}

/// A slip such as `--save model.yaml` must not cost a file.
fn ensure_replaceable(target: &Path, model: &PathBuf) -> Result<(), Status> {
    let is_foreign = output_file::would_replace(target) && !trace_file::is_trace(target);
    match target.is_dir()
        || is_foreign
        || output_file::is_input(target, std::slice::from_ref(model))
    {
        true => Err(fail(&format!(
            "{} is not a trace, so `--save` will not replace it",
            target.display()
        ))),
        false => Ok(()),
    }
}

fn fail(why: &str) -> Status {
    console::error(why);
    Status::Failed
}
