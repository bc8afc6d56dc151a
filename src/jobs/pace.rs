//! How large the next chunk should be.
//!
//! Easy puzzles need large chunks, to hide the rounds at the end of a batch in which most lanes
//! idle. A few hard ones need small chunks, to reach every core. So the size follows the time taken.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

const SMALLEST: usize = 1 << 10;
const FIRST: usize = 32 << 10;
/// For the input and for the output of a chunk alike. It is what bounds memory.
const LARGEST: usize = 1 << 20;
const TARGET: Duration = Duration::from_millis(25);

pub(super) struct Pace {
    threads: usize,
    /// The most records that a batch takes.
    pub batch: usize,
    size: AtomicUsize,
}

impl Pace {
    pub fn new(threads: usize, batch: usize, total: Option<u64>) -> Pace {
        let size = total.map_or(FIRST / 4, |total| share(total, threads).clamp(SMALLEST, FIRST));
        Pace { threads, batch, size: AtomicUsize::new(size) }
    }

    pub fn next_size(&self, remaining: Option<u64>) -> usize {
        let size = self.size.load(Ordering::Relaxed);
        // Smaller chunks at the end let the workers finish together.
        remaining.map_or(size, |remaining| {
            share(remaining, self.threads).clamp(size.div_ceil(4).max(SMALLEST), size)
        })
    }

    /// Learns from a batch: its bytes in and out, its records and its time.
    pub fn observe(&self, input: usize, output: usize, records: usize, time: Duration) {
        if records == 0 {
            return;
        }
        let growth = (TARGET.div_duration_f64(time))
            .min(LARGEST as f64 / output as f64)
            .min(0.9 * self.batch as f64 / records as f64)
            .min(16.0);
        self.size.store(((input as f64 * growth) as usize).clamp(SMALLEST, LARGEST), Ordering::Relaxed);
    }
}

fn share(bytes: u64, threads: usize) -> usize {
    usize::try_from(if threads == 1 { bytes } else { bytes / (2 * threads as u64) }).unwrap_or(usize::MAX)
}
