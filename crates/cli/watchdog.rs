//! Holds a command that has one result, and no part of it to offer, to its limits.
//!
//! Searches stop by themselves. Drawing and exporting are plain functions, so if one of them
//! overruns, the process ends here.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cfsm_graph::Budget;
use cfsm_verify::{Limits, Stop};

use crate::{console, helper, interrupt};

const TICK: Duration = Duration::from_millis(4);
/// What is left to a search that has stopped, for saying so or for a result without it.
const GRACE: Duration = Duration::from_millis(600);

/// Runs `work`. If that passes the limits, it says that `what` stopped, and exits.
pub(crate) fn guard<T>(what: &str, limits: &Limits, work: impl FnOnce() -> T) -> T {
    let max_memory = limits
        .max_memory
        .map(|bytes| bytes.saturating_add(bytes / 12));
    let budget = Budget::new(
        &Limits {
            max_memory,
            ..*limits
        },
        interrupt::progress(),
    );
    let watch = |ended: &Receiver<()>| {
        let mut overdue = None;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if let Err(stop) = budget.poll()
                && (stop == Stop::Memory
                    || overdue.get_or_insert_with(Instant::now).elapsed() > GRACE)
            {
                std::process::exit(console::stopped(what, stop, limits).code().into());
            }
        }
    };
    helper::beside(watch, work)
}
