//! Why a check ended early, which limit that was, and what to do about it.

use bytesize::ByteSize;
use cfsm_graph::{Limit, MemorySource};
use cfsm_model::Diagnostic;
use cfsm_verify::Stop;

use crate::words::counted;

/// How a search ended, as words that can follow its subject.
pub fn stop_phrase(stop: Stop) -> &'static str {
    match stop {
        Stop::States => "stopped at the state limit",
        Stop::Memory => "stopped at the memory limit",
        Stop::Time => "stopped at the time limit",
        Stop::Interrupted => "stopped by an interrupt",
        Stop::Numbers => "stopped at numbers too large for exact arithmetic",
        Stop::FailFast => "stopped at the first violation",
    }
}

/// A limit, and where it came from.
pub(crate) fn limit_phrase(limit: Limit) -> String {
    let (size, origin) = match limit {
        Limit::States(states) => (counted(states, "state"), "from `--max-states`"),
        Limit::Time { allowed, is_given } => (
            humantime::format_duration(allowed).to_string(),
            if is_given {
                "from `--timeout`"
            } else {
                "since no `--timeout` is given"
            },
        ),
        Limit::Memory { bytes, source } => (
            ByteSize(bytes).to_string(),
            match source {
                MemorySource::Given => "from `--max-memory`",
                MemorySource::Machine => {
                    "most of the machine's free memory, since no `--max-memory` is given"
                }
                MemorySource::Container => {
                    "most of the container's free memory, since no `--max-memory` is given"
                }
                MemorySource::AddressSpace => {
                    "from the process's limit on its address space (`ulimit`)"
                }
            },
        ),
    };
    format!("the limit is {size}, {origin}")
}

/// What to do about a search that a limit stopped. `smaller` says how to make it smaller instead.
pub(crate) fn stop_remedy(
    stop: Option<Stop>,
    limit: Option<Limit>,
    has_grown: bool,
    smaller: &str,
) -> String {
    const GROWTH: &str = "the process keeps gaining components or operators, and may have no end of states. Keep `|` out of recursion";
    match (stop, limit) {
        (Some(Stop::FailFast), None) => "leave out `--fail-fast` to get every verdict".into(),
        (_, Some(limit)) if has_grown => {
            format!("{GROWTH}, or search further: {}", limit_phrase(limit))
        }
        _ if has_grown => format!("{GROWTH}, or give a higher `--max-states` to search further"),
        (_, Some(limit)) => format!("{}: raise it, {smaller}", limit_phrase(limit)),
        (Some(Stop::States), None) => format!("give a higher `--max-states`, {smaller}"),
        (Some(Stop::Numbers), None) => "use smaller constants, or fewer free parameters".into(),
        (Some(Stop::Memory | Stop::Time | Stop::Interrupted) | None, None) => {
            format!("let the check run to its end, {smaller}")
        }
    }
}

/// The error of a command that has no result, because `what` ended early.
pub fn stop_error(what: &str, stop: Stop, limit: Option<Limit>) -> Diagnostic {
    let error = Diagnostic::error(None, format!("{what} {}", stop_phrase(stop)));
    Diagnostic {
        help: limit.map(limit_phrase),
        ..error
    }
}
