//! The options that say what to check, and with how much.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::str::FromStr;
use std::time::Instant;

use bytesize::ByteSize;
use cfsm_model::{Fairness, Logic};
use cfsm_verify::{Limits, Options, Reduction, Selection};
use clap::ValueEnum;

#[derive(clap::Args)]
#[command(next_help_heading = "The search")]
pub(crate) struct SearchArgs {
    /// Run just these checks, or `all`. On by default: deadlock, unspecified-reception,
    /// non-executable, range, timelock, starvation and the model's properties. Off: overflow, livelock
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    check: Vec<String>,
    /// Leave these checks out
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    skip: Vec<String>,
    /// Add a check named `hml`: a formula of Hennessy-Milner logic, such as 'X max= <->tt and [-]X';
    /// may be repeated
    #[arg(long, value_name = "FORMULA")]
    hml: Vec<String>,
    /// Add a check named `ltl`: a formula of linear temporal logic, such as 'G (ask -> F answer)';
    /// may be repeated
    #[arg(long, value_name = "FORMULA")]
    ltl: Vec<String>,
    /// The runs that count for `ltl`: the fair ones with `full`, or all with `none`
    #[arg(long, value_name = "KIND", default_value = "full")]
    fairness: Fairness,
    /// Try to decide each check for channels of every size, within --timeout or 60 seconds
    #[arg(long)]
    unbounded: bool,
    /// Print what the channels can hold in each state, for channels of every size
    #[arg(long)]
    show_reachable: bool,
    /// Stop at a model's first violation
    #[arg(long)]
    fail_fast: bool,
    /// Skip orders of steps that make no difference: beyond 250,000 states, always or never
    /// [default: auto, and off in a sweep]
    #[arg(long, value_name = "MODE")]
    reduce: Option<Reduce>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
pub(crate) struct BoundArg {
    /// Follow no step that puts more than K messages in a channel without a capacity
    /// [default: 4, and a check then looks a little beyond that]
    #[arg(long, value_name = "K", value_parser = positive::<NonZeroU32>, allow_negative_numbers = true)]
    pub(crate) bound: Option<NonZeroU32>,
}

impl BoundArg {
    pub(crate) fn or_default(&self) -> u32 {
        self.bound.unwrap_or(Options::DEFAULT_BOUND).get()
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Limits, for each model")]
pub(crate) struct LimitArgs {
    /// Search on N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,
    /// Stop after N states
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroU64>)]
    max_states: Option<NonZeroU64>,
    /// Stop at this much memory, such as 2GiB [default: most of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_memory: Option<ByteSize>,
    /// Stop after this long, such as 90s or 5min
    #[arg(long, value_name = "TIME")]
    timeout: Option<humantime::Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reduce {
    Auto,
    On,
    Off,
}

impl SearchArgs {
    pub(crate) fn logic(&self) -> Logic {
        Logic {
            hml: self.hml.clone(),
            ltl: self.ltl.clone(),
            fairness: self.fairness,
        }
    }

    pub(crate) fn options(&self, bound: Option<NonZeroU32>, usual_reduction: Reduction) -> Options {
        let names = |list: &[String]| list.iter().map(|name| name.trim().to_owned()).collect();
        Options {
            bound,
            checks: Selection {
                only: names(&self.check),
                skip: names(&self.skip),
            },
            reduction: match self.reduce {
                Some(Reduce::Auto) => Reduction::Auto,
                Some(Reduce::On) => Reduction::On,
                Some(Reduce::Off) => Reduction::Off,
                None => usual_reduction,
            },
            unbounded: self.unbounded,
            shows_reachable: self.show_reachable,
            fail_fast: self.fail_fast,
            limits: self.limits.limits(),
        }
    }
}

impl LimitArgs {
    /// Their time runs from this call.
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            threads: self.threads,
            max_states: self.max_states.map(NonZeroU64::get),
            max_memory: self.max_memory.map(|size| size.as_u64()),
            timeout: self.timeout.map(Into::into),
            started: Some(Instant::now()),
            counts_process: true,
            ..Limits::default()
        }
    }
}

pub(crate) fn positive<T: FromStr<Err = std::num::ParseIntError>>(
    text: &str,
) -> Result<T, &'static str> {
    text.parse().map_err(|error: T::Err| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "this number is too large",
        _ => "expected a whole number, at least 1",
    })
}

/// A bare `512` is far more likely to mean megabytes than bytes, so it is not guessed at.
fn size(text: &str) -> Result<ByteSize, &'static str> {
    let size = text
        .parse()
        .ok()
        .filter(|_| text.ends_with(char::is_alphabetic));
    size.ok_or("expected a number and a unit, such as 512MiB or 2GiB")
}
