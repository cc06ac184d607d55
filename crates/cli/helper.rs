//! Small threads that run beside the work.

use std::sync::mpsc;
use std::sync::mpsc::Receiver;
use std::thread;

pub(crate) const STACK_BYTES: usize = 256 << 10;

/// A small thread, unless the address space is too tight for one. The command then runs without it.
pub(crate) fn helper_thread() -> Option<thread::Builder> {
    (cfsm_graph::spare_threads() > 0).then(|| thread::Builder::new().stack_size(STACK_BYTES))
}

/// Runs `work` beside `helper`, whose channel closes when the work ends.
pub(crate) fn beside<T>(helper: impl FnOnce(&Receiver<()>) + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        // Dropping the sender, also in a panic, wakes the helper at once.
        let (_working, ended) = mpsc::channel();
        let _ = helper_thread().map(|thread| thread.spawn_scoped(scope, move || helper(&ended)));
        work()
    })
}
