//! The `cfsm-check` command. Each subcommand has a module, with its arguments and a `run`.
//!
//! A `run` that has to give up says why, and then returns its status as an error.

mod check;
mod compare;
mod console;
mod convert;
mod graph;
mod helper;
mod input;
mod interrupt;
mod manual;
mod model_args;
mod output_file;
mod player;
mod policy;

mod progress;
mod replay;
mod search_args;
mod simulate;
mod status;
mod sweep;
mod trace_file;
mod trace_folder;
mod watchdog;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const AFTER_HELP: &str = "\
Examples:
  cfsm-check protocol.yaml --bound 4
  cfsm-check protocol.yaml --set N=5 --faults lose,duplicate --check all
  cfsm-check models/*.yaml --format json

Exit status:
  0  every check is proved or bounded
  1  a check is violated, or a warning is denied
  2  bad usage or a bad model
  3  nothing is violated, but a check is unknown, or lacks a required proof";

/// Checks communicating finite-state machines for deadlocks, unspecified receptions and more.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, max_term_width = 100)]
#[command(arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Check models (the default)
    #[command(after_help = AFTER_HELP)]
    Check(check::Args),
    /// Step through a trace, or test whether it still ends in its defect
    #[command(after_help = replay::AFTER_HELP)]
    Replay(replay::Args),
    /// Run a model by hand or at random
    #[command(after_help = simulate::AFTER_HELP)]
    Simulate(simulate::Args),
    /// Check a model over ranges of bounds, parameters and faults
    #[command(after_help = sweep::AFTER_HELP)]
    Sweep(sweep::Args),
    /// Draw the machines, who talks to whom, the state graph or a trace
    Graph(graph::Args),
    /// Write a model in another format
    Convert(convert::Args),
    /// Write a script that completes commands and options in a shell
    Completions(manual::CompletionsArgs),
    /// Write the man page
    Man(manual::ManArgs),
    /// Decide whether two systems behave alike
    #[command(after_help = compare::AFTER_HELP)]
    Compare(compare::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let status = match cli.command.unwrap_or(Command::Check(cli.check)) {
        Command::Check(args) => check::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Graph(args) => graph::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::man(&args, Cli::command()),
        Command::Compare(args) => compare::run(&args),
    };
    let (Ok(status) | Err(status)) = status;
    status.code().into()
}
