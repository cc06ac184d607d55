//! How much memory there is, and how much of it the process has taken.
//!
//! Large tables are claimed before they are made. Whatever else grows is caught by measuring the
//! process now and then.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};
use std::time::Instant;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

const MIB: u64 = 1 << 20;
/// Below this the system is not asked how much memory there is, which keeps small checks quick.
const SMALL_USE: u64 = 16 * MIB;
/// The address space that is always left free.
const HEADROOM: u64 = 24 * MIB;
/// The address space that a thread takes, most of it as its own arena in glibc's allocator.
const THREAD_SPACE: u64 = 70 * MIB;
/// The process is measured once in so many microseconds, and once in so many claimed bytes.
const SAMPLE_MICROSECONDS: u64 = 2000;
const SAMPLE_BYTES: u64 = MIB;

/// Where a limit on memory comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemorySource {
    /// [`Limits::max_memory`](crate::Limits::max_memory).
    Given,
    /// Most of what the machine had free.
    Machine,
    /// Most of what the container had free.
    Container,
    /// The process's limit on its address space.
    AddressSpace,
}

/// The limit that `ulimit -v` or `ulimit -d` sets.
fn address_space() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min()
    }
    #[cfg(not(unix))]
    None
}

/// The resident and the virtual size of the process.
fn process_size() -> [u64; 2] {
    let stats = memory_stats::memory_stats();
    stats.map_or([0; 2], |stats| {
        [stats.physical_mem, stats.virtual_mem].map(|bytes| bytes as u64)
    })
}

/// How many threads may start without taking over a quarter of a limited address space.
pub fn spare_threads() -> usize {
    address_space().map_or(usize::MAX, |bytes| (bytes / 4 / THREAD_SPACE) as usize)
}

/// Most of what the machine, and the container if there is one, could give when first asked.
static USABLE: LazyLock<(u64, MemorySource)> = LazyLock::new(|| {
    let unlimited = (u64::MAX, MemorySource::Machine);
    let Ok(mut system) = sysinfo::System::new() else {
        return unlimited;
    };
    system.refresh_memory();
    let container = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        let limits = system.process(pid)?.cgroup_limits()?;
        let free = limits.total_memory.saturating_sub(limits.rss);
        Some((free, MemorySource::Container))
    });
    let machine = Some((system.available_memory(), MemorySource::Machine));
    let machine = machine.filter(|&(bytes, _)| bytes > 0);
    let least = machine
        .into_iter()
        .chain(container)
        .min_by_key(|free| free.0);
    least.map_or(unlimited, |(bytes, source)| (bytes / 8 * 7, source))
});

/// The limit that a check which ran out of memory has met.
pub(crate) fn memory_limit(given: Option<u64>) -> (u64, MemorySource) {
    let limit = given.map_or_else(|| *USABLE, |bytes| (bytes, MemorySource::Given));
    match address_space() {
        Some(bytes) if bytes < limit.0 => (bytes, MemorySource::AddressSpace),
        _ => limit,
    }
}

/// Holds one check to its memory.
#[derive(Debug)]
pub(crate) struct MemoryGuard {
    limit: OnceLock<u64>,
    address_space: Option<u64>,
    /// If the whole process counts, its size at the start.
    initial_size: Option<u64>,
    started: Instant,
    /// In microseconds from the start.
    next_sample: AtomicU64,
    unsampled_bytes: AtomicU64,
}

impl MemoryGuard {
    pub(crate) fn new(max_memory: Option<u64>, counts_process: bool) -> Self {
        let size = || max_memory.map_or(0, |_| process_size()[0]);
        Self {
            limit: max_memory.map(OnceLock::from).unwrap_or_default(),
            address_space: address_space(),
            initial_size: counts_process.then(size),
            started: Instant::now(),
            next_sample: AtomicU64::new(SAMPLE_MICROSECONDS),
            unsampled_bytes: AtomicU64::new(0),
        }
    }

    fn limit_near(&self, used: u64) -> u64 {
        match used <= SMALL_USE {
            true => self.limit.get().copied().unwrap_or(u64::MAX),
            false => *self.limit.get_or_init(|| USABLE.0),
        }
    }

    /// Whether claims may grow by `added` bytes, to `claimed`.
    pub(crate) fn allows(&self, claimed: u64, added: u64) -> bool {
        let unsampled = self.unsampled_bytes.fetch_add(added, Relaxed);
        claimed <= self.limit_near(claimed)
            && (unsampled.saturating_add(added) < SAMPLE_BYTES || self.has_room(claimed, added))
    }

    /// Whether the process is within the limit, as far as it is known without measuring too often.
    pub(crate) fn holds(&self, now: Instant, claimed: u64) -> bool {
        let elapsed = now.saturating_duration_since(self.started).as_micros() as u64;
        if elapsed < self.next_sample.load(Relaxed) {
            return true;
        }
        let has_room = self.has_room(claimed, 0);
        if has_room {
            self.next_sample
                .store(elapsed + SAMPLE_MICROSECONDS, Relaxed);
        }
        has_room
    }

    fn has_room(&self, claimed: u64, added: u64) -> bool {
        self.unsampled_bytes.store(0, Relaxed);
        if self.initial_size.is_none() && self.address_space.is_none() {
            return true;
        }
        let [resident, mapped] = process_size();
        // An unclaimed vector may double before the next sample, and a failure there is an abort.
        let reserve = HEADROOM + resident.saturating_sub(claimed);
        let fits_space = self
            .address_space
            .is_none_or(|space| mapped + added + reserve <= space);
        fits_space
            && self.initial_size.is_none_or(|initial| {
                // The allocator keeps what an earlier check freed, and this one will reuse that.
                let limit = self.limit_near(resident + added);
                resident + added <= limit.max(initial + (limit / 16).max(4 * MIB))
            })
    }
}
