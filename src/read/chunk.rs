//! The unit that goes from the reader to a worker.

use std::sync::Arc;
use std::time::Duration;

use super::Source;
use super::layout::Span;
use super::parquet::TypedRows;
use super::ranges::Claim;
use crate::cancel::Cancel;
use crate::error::Result;

/// Cuts one source into chunks.
pub(super) trait Cutter: Send {
    fn source(&self) -> &Arc<Source>;

    /// Gives a chunk about `size` bytes in place of its text, and returns whether more follows. It sets
    /// the chunk's `progress` to the stored bytes behind it, unless those are counted elsewhere.
    fn next(&mut self, chunk: &mut Chunk, size: usize, stop: &Cancel) -> Result<bool>;
}

/// Whole records of one source. Their line numbers are known only once all before them are parsed.
#[derive(Default)]
pub(crate) struct Chunk {
    /// `None` if there was nothing left to read, or its claim was void.
    pub source: Option<Arc<Source>>,
    pub text: Vec<u8>,
    /// The range of a file that is still to be read into the text.
    pub(super) claim: Option<Claim>,
    /// The bytes of the void claims just before it, which are now read again.
    pub(super) voided: u64,
    /// A Parquet file's rows, from which the worker makes the text.
    pub(super) rows: Option<TypedRows>,
    /// The records, if cutting had to find them.
    pub(super) spans: Option<std::vec::IntoIter<Span>>,
    /// How much of the text has been parsed.
    pub(super) taken: usize,
    /// The lines of the chunk that the latest batch covers.
    pub(super) batch_lines: std::ops::Range<u64>,
    /// Why the source cannot be read beyond this chunk.
    pub broken: Option<String>,
    /// The stored bytes of all inputs up to the end of this chunk, roughly.
    pub progress: u64,
    /// The `extent`s of all chunks before this one.
    pub(super) position: u64,
    /// Its rows if the source is typed, or else its bytes.
    pub(super) extent: u64,
    /// How long the reader was idle, waiting for another program or for the workers.
    pub waited: Duration,
}

/// What the latest batch of a chunk was made from.
#[cfg_attr(not(feature = "parquet"), allow(dead_code))]
pub(crate) struct Provenance<'a> {
    pub source: &'a Arc<Source>,
    pub text: &'a [u8],
    pub rows: Option<&'a TypedRows>,
    /// The batch's first among `rows`.
    pub first_row: u32,
    position: u64,
}

impl Provenance<'_> {
    /// A number that no other record of the run has, whatever the chunks.
    pub fn position_of(&self, record: &super::Record<'_>) -> u64 {
        let is_typed = self.source.layout.is_typed();
        self.position + if is_typed { u64::from(self.first_row) + record.line } else { record.offset as u64 }
    }
}

impl Chunk {
    /// Keeps only the old text, because a claim can be read over it without clearing it first.
    pub(super) fn reset(&mut self, source: Option<Arc<Source>>) {
        *self = Chunk { source, text: std::mem::take(&mut self.text), ..Chunk::default() };
    }

    /// Gets the text, where the reader has left that to the worker. Must come before parsing.
    pub fn load(&mut self) {
        if let Some(rows) = self.rows.as_ref().filter(|_| self.text.is_empty()) {
            self.broken = rows.spell(&mut self.text).err();
        }
        if let (Some(claim), Some(source)) = (self.claim.take(), &self.source)
            && !claim.read(&*source.layout, &mut self.text)
        {
            self.source = None;
        }
    }

    /// Ends the run at this chunk.
    pub fn abandon(&mut self, cause: String) {
        (self.taken, self.broken) = (self.text.len(), Some(cause));
    }

    /// Whether a batch is still to be taken.
    pub fn has_more(&self) -> bool {
        self.source.is_some() && self.taken < self.text.len()
    }

    pub fn provenance(&self) -> Option<Provenance<'_>> {
        let (source, first_row) = (self.source.as_ref()?, self.batch_lines.start as u32);
        Some(Provenance {
            source,
            text: &self.text,
            rows: self.rows.as_ref(),
            first_row,
            position: self.position,
        })
    }
}
