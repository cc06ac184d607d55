//! Ctrl-C and SIGTERM: the first asks for what has been found so far, a later one ends the process.

use std::sync::LazyLock;

use cfsm_verify::Progress;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::helper;

/// The process's one [`Progress`]. From the first call on, signals interrupt it.
pub(crate) fn progress() -> &'static Progress {
    static PROGRESS: LazyLock<Progress> = LazyLock::new(|| {
        let progress = Progress::default();
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal ends the process, and the check is still worth running.
            let _ = signal_hook::flag::register(signal, progress.interrupt_flag());
        }
        #[cfg(unix)]
        let _ = end_at_a_later_signal();
        progress
    });
    &PROGRESS
}

#[cfg(unix)]
fn end_at_a_later_signal() -> std::io::Result<()> {
    use std::time::{Duration, Instant};

    /// `timeout` and its like send one signal twice: to the process, and to its group.
    const SAME_SIGNAL: Duration = Duration::from_secs(1);

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        let mut first = None;
        for signal in signals.forever() {
            if first.get_or_insert_with(Instant::now).elapsed() > SAME_SIGNAL {
                std::process::exit(128 + signal);
            }
        }
    };
    helper::helper_thread().map_or(Ok(()), |thread| thread.spawn(wait).map(drop))
}
