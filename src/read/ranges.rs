//! Letting workers read their own ranges of a plain file, so that the reader need not touch its bytes.
//!
//! A range ends at a line end, which only its content can prove to be the end of a record: in a
//! table, a quoted field may go on. So each range is confirmed after those before it. The first that
//! fails voids itself and all later ones, and the reader goes on from there in its usual way.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Take};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::layout::Layout;
use super::line::whole_lines;

/// How far back from the wanted end of a range a line end is looked for.
const PROBE: usize = 1024;

/// What the reader and the workers share.
struct Ledger {
    file: File,
    progress: Mutex<Confirmed>,
    changed: Condvar,
}

struct Confirmed {
    up_to: u64,
    has_failed: bool,
}

impl Ledger {
    /// Waits until all before `offset` is confirmed, or never will be.
    fn wait_for(&self, offset: u64) -> MutexGuard<'_, Confirmed> {
        let progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let waited =
            self.changed.wait_while(progress, |progress| progress.up_to < offset && !progress.has_failed);
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn has_failed(&self) -> bool {
        self.wait_for(0).has_failed
    }

    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, buffer, offset)
    }

    #[cfg(not(unix))]
    fn read_at(&self, _: u64, _: &mut [u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// The reader's side.
pub(super) struct Ranges {
    ledger: Arc<Ledger>,
    /// What has not been handed out.
    rest: Range<u64>,
    /// Where the stream's own limit lies.
    limit: u64,
}

impl Ranges {
    /// Takes over from a stream whose last `unused` bytes start at a record and were not handed out.
    pub fn start(stream: &mut Take<File>, unused: usize) -> io::Result<Ranges> {
        let (file, position) = (stream.get_ref().try_clone()?, stream.get_mut().stream_position()?);
        let limit = position.saturating_add(stream.limit());
        let rest = position.saturating_sub(unused as u64)..limit.min(file.metadata()?.len());
        let progress = Mutex::new(Confirmed { up_to: rest.start, has_failed: false });
        Ok(Ranges { ledger: Arc::new(Ledger { file, progress, changed: Condvar::new() }), rest, limit })
    }

    /// The whole lines among the next `size` bytes. `None` near the end, and after a failure.
    pub fn claim(&mut self, size: usize) -> Option<Claim> {
        let (start, probe) = (self.rest.start, &mut [0; PROBE][..size.min(PROBE)]);
        let probe_start = start + (size - probe.len()) as u64;
        if start + size as u64 >= self.rest.end || self.ledger.has_failed() {
            return None;
        }
        self.ledger.read_at(probe_start, probe).ok()?;
        self.rest.start = probe_start + Some(whole_lines(probe) as u64).filter(|&length| length > 0)?;
        Some(Claim { ledger: self.ledger.clone(), bytes: start..self.rest.start })
    }

    /// Waits for the claims, and moves the stream behind the confirmed ones. Returns the bytes of the others.
    pub fn finish(self, stream: &mut Take<File>) -> io::Result<u64> {
        let confirmed = self.ledger.wait_for(self.rest.start).up_to;
        stream.get_mut().seek(SeekFrom::Start(confirmed))?;
        stream.set_limit(self.limit - confirmed);
        Ok(self.rest.start - confirmed)
    }
}

/// A range for a worker to read. Claims must be taken up in their order.
pub(super) struct Claim {
    ledger: Arc<Ledger>,
    bytes: Range<u64>,
}

impl Claim {
    pub fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Replaces `text` with the range. Returns false if it is void. That includes an error in
    /// reading, which the reader will meet again, and report.
    pub fn read(self, layout: &dyn Layout, text: &mut Vec<u8>) -> bool {
        text.reserve_exact((self.len() as usize).saturating_sub(text.len()));
        text.resize(self.len() as usize, 0);
        if self.ledger.read_at(self.bytes.start, text).is_err() || !layout.cuts_at_any_line(text) {
            // Earlier ranges may still be good.
            drop(self.ledger.wait_for(self.bytes.start));
            return false;
        }
        let mut progress = self.ledger.wait_for(self.bytes.start);
        if !progress.has_failed {
            progress.up_to = self.bytes.end;
        }
        !progress.has_failed
    }
}

impl Drop for Claim {
    /// However a claim ends, nobody is left waiting for it.
    fn drop(&mut self) {
        let mut progress = self.ledger.wait_for(0);
        progress.has_failed |= progress.up_to < self.bytes.end;
        self.ledger.changed.notify_all();
    }
}
