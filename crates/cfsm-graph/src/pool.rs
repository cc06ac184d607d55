//! The threads of a check. They start only when there is enough work for them.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::Stop;
use crate::memory::spare_threads;

const MOST_THREADS: usize = 256;

/// A lazy pool of worker threads.
#[derive(Debug)]
pub struct ThreadPool {
    size: usize,
    /// `None` when the system would not give us threads.
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

impl ThreadPool {
    pub(crate) fn new(threads: Option<NonZeroUsize>) -> Self {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        let most = spare_threads().clamp(1, MOST_THREADS);
        Self {
            size: threads.map_or(1, |count| count.get().min(most)),
            pool: OnceLock::new(),
        }
    }

    /// The number of threads.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Runs `work` so that [`ThreadPool::each`] inside it uses all the threads.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let start = || ThreadPoolBuilder::new().num_threads(self.size).build().ok();
        match self.pool.get_or_init(|| (self.size > 1).then(start)?) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Does `work` on every item and its position.
    pub fn each<T: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(usize, &mut T) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let pool = self.pool.get().and_then(Option::as_ref);
        let work = |(position, item): (usize, &mut T)| work(position, item);
        match pool.and_then(rayon::ThreadPool::current_thread_index) {
            Some(_) => items.par_iter_mut().enumerate().try_for_each(work),
            None => items.iter_mut().enumerate().try_for_each(work),
        }
    }
}
