//! Shows on standard error how a check is getting on: one live line, or now and then a line of log.
//!
//! A thread of its own reads the figures, so the search never waits for the terminal.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use cfsm_graph::{Phase, Progress, Reading};
use cfsm_report::{grouped, visible};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::console;
use crate::helper::beside;

/// A check that ends sooner shows nothing.
const QUIET_START: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Runs `work`, and meanwhile shows its progress under the name of its model.
pub(crate) fn watch<T>(name: &str, work: impl FnOnce(&'static Progress) -> T) -> T {
    let progress = crate::interrupt::progress();
    beside(|ended| show(name, progress, ended), || work(progress))
}

fn show(name: &str, progress: &Progress, ended: &Receiver<()>) {
    let started = Instant::now();
    let outlasts = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !outlasts(QUIET_START) {
        return;
    }
    let style = ProgressStyle::with_template("{spinner:.cyan} {msg}");
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let mut phase = (Phase::Search, started);
    let mut next_log = LOG_INTERVAL;
    while outlasts(TICK) {
        let reading = progress.read();
        if reading.phase != phase.0 {
            phase = (reading.phase, Instant::now());
        }
        let line = describe(reading, phase.1.elapsed(), started.elapsed());
        if !bar.is_hidden() {
            bar.set_message(line);
            bar.tick();
        } else if started.elapsed() >= next_log {
            next_log = started.elapsed() + LOG_INTERVAL;
            console::err(&format!("{}: {line}\n", visible(name)));
        }
    }
    bar.finish_and_clear();
}

fn describe(reading: Reading, in_phase: Duration, in_all: Duration) -> String {
    let doing = match reading.phase {
        Phase::Search => "searching",
        Phase::Graph => "building the graph",
        Phase::Livelock => "livelock",
        Phase::Starvation => "starvation",
        Phase::Formula => "checking a formula",
        Phase::Compare => "comparing",
        Phase::Sets => "searching sets",
        Phase::Traces => "tracing",
    };
    let rate = reading.states as f64 / in_phase.max(TICK).as_secs_f64();
    format!(
        "{doing}: {} states, {}/s, depth {}, {}, {}",
        grouped(reading.states),
        grouped(rate as u64),
        grouped(reading.depth),
        ByteSize(reading.memory),
        humantime::format_duration(Duration::from_secs(in_all.as_secs())),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_states_rate_depth_memory_and_time() {
        let reading = Reading {
            phase: Phase::Search,
            states: 5_000_000,
            depth: 31,
            memory: 96 << 20,
        };
        assert_eq!(
            describe(reading, Duration::from_secs(2), Duration::from_secs(62)),
            "searching: 5,000,000 states, 2,500,000/s, depth 31, 96.0 MiB, 1m 2s"
        );
    }
}
