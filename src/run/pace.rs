//! How many workers there are, and how large the next chunk should be.
//!
//! Easy puzzles need large chunks, to hide the rounds at the end of a batch in which most lanes
//! idle. A few hard ones need small chunks, to reach every core. So the size follows the time taken.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::settings::cores;

const SMALLEST: usize = 1 << 10;
const FIRST: usize = 32 << 10;
/// For the input and for the output of a chunk alike. It is what bounds memory.
const LARGEST: usize = 1 << 20;
const TARGET: Duration = Duration::from_millis(25);

/// More workers than this only cost memory, even where a container hides some of the cores.
const WORKERS_PER_CORE: usize = 16;
/// Beyond so many workers for each core, they share the memory that these would have.
const BUFFERS_PER_CORE: usize = 4;

/// How a number of threads is put to use.
#[derive(Clone, Copy)]
pub(super) struct Workers {
    pub count: usize,
    /// How many of them can run at once.
    running: usize,
}

impl Workers {
    pub fn new(threads: usize) -> Workers {
        // Counting the cores takes longer than solving a puzzle.
        let cores = if threads > 1 { cores() } else { 1 };
        Workers { count: threads.min(WORKERS_PER_CORE * cores), running: threads.min(cores) }
    }
}

pub(super) struct Pace {
    running: usize,
    largest: usize,
    size: AtomicUsize,
}

impl Pace {
    pub fn new(Workers { count, running }: Workers, total: Option<u64>) -> Pace {
        let size = total.map_or(FIRST / 4, |total| share(total, running).clamp(SMALLEST, FIRST));
        Pace {
            running,
            largest: LARGEST.min(LARGEST / count * BUFFERS_PER_CORE * running),
            size: AtomicUsize::new(size),
        }
    }

    pub fn next_size(&self, remaining: Option<u64>) -> usize {
        let size = self.size.load(Ordering::Relaxed);
        // Smaller chunks at the end let the workers finish together.
        remaining.map_or(size, |remaining| {
            share(remaining, self.running).clamp(size.div_ceil(4).max(SMALLEST), size)
        })
    }

    /// Learns from a chunk: its bytes in and out, and its [`cpu_time`].
    pub fn observe(&self, input: usize, output: usize, time: Duration) {
        let growth = TARGET.div_duration_f64(time).min(self.largest as f64 / output as f64).min(16.0);
        self.size.store(((input as f64 * growth) as usize).clamp(SMALLEST, self.largest), Ordering::Relaxed);
    }
}

fn share(bytes: u64, threads: usize) -> usize {
    usize::try_from(if threads == 1 { bytes } else { bytes / (2 * threads as u64) }).unwrap_or(usize::MAX)
}

/// A clock that stands still while this thread does. By the wall clock, chunks would seem slow and
/// shrink whenever threads outnumber cores.
#[cfg(unix)]
pub(super) fn cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
pub(super) fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_follow_their_time_and_their_output() {
        let pace = Pace::new(Workers { count: 2, running: 2 }, None);
        pace.observe(100_000, 100_000, 2 * TARGET);
        assert_eq!(pace.next_size(None), 50_000);
        pace.observe(100_000, 4 * LARGEST, TARGET / 100);
        assert_eq!(pace.next_size(None), 25_000);
        pace.observe(LARGEST / 2, 0, TARGET / 100);
        assert_eq!(pace.next_size(None), LARGEST);
    }

    #[test]
    fn spare_threads_leave_chunks_large_enough_to_fill_the_lanes() {
        let workers = Workers::new(4096);
        assert!(workers.count <= WORKERS_PER_CORE * cores());
        let pace = Pace::new(workers, Some(1 << 30));
        pace.observe(LARGEST, 0, TARGET / 100);
        assert!(pace.next_size(Some(1 << 30)) >= LARGEST / 4);
    }
}
