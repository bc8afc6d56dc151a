//! Cutting one text into chunks of whole records.

use std::sync::Arc;
use std::time::Duration;

use super::ReadOptions;
use super::detect::{Trial, detect, detect_single};
use super::layout::{MAX_RECORD, Nesting, Scan, Span, too_long};
use super::line::{Rest, count_line_ends, whole_lines};
use super::records::MAX_BATCH;
use super::source::{BYTE_ORDER_MARK, Source};
use super::stream::Stream;
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// How much is read to find the layout. It grows while that holds few puzzles.
const FIRST_SAMPLE: usize = 16 << 10;
const ENOUGH_PUZZLES: usize = 4;

/// How long a slow writer has to complete the sample, and then each chunk.
const SAMPLE_PATIENCE: Duration = Duration::from_millis(100);
const CHUNK_PATIENCE: Duration = Duration::from_millis(20);

/// Whole records of one source. Their line numbers are known only once all before them are parsed.
#[derive(Default)]
pub(crate) struct Chunk {
    /// `None` if there was nothing left to read.
    pub source: Option<Arc<Source>>,
    pub text: Vec<u8>,
    /// The records, if cutting had to find them.
    pub(super) spans: Option<std::vec::IntoIter<Span>>,
    /// How much of the text has been parsed.
    pub(super) taken: usize,
    /// Why the source cannot be read beyond this chunk.
    pub broken: Option<String>,
    /// The stored bytes of all inputs up to the end of this chunk, roughly.
    pub progress: u64,
    /// The bytes of all chunks before this one.
    pub position: u64,
    /// How long the reader was idle, waiting for another program to write.
    pub waited: Duration,
}

impl Chunk {
    /// Ends the run at this chunk.
    pub fn abandon(&mut self, cause: String) {
        (self.taken, self.broken) = (self.text.len(), Some(cause));
    }

    /// Whether a batch is still to be taken.
    pub fn has_more(&self) -> bool {
        self.taken < self.text.len()
    }
}

/// What the start of a source holds.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// Something that was at least meant as a puzzle.
    Puzzles,
    Binary,
    Other,
}

pub(super) struct Chunker {
    pub source: Arc<Source>,
    pub content: Content,
    stream: Stream,
    /// Read, but not yet handed out.
    ahead: Vec<u8>,
    nesting: Nesting,
}

impl Chunker {
    /// Reads enough to find the layout.
    pub fn new(
        name: String,
        mut stream: Stream,
        is_single: bool,
        options: &ReadOptions,
        stop: &Cancel,
    ) -> Result<Chunker> {
        let (mut ahead, mut length, mut judged) = (Vec::new(), FIRST_SAMPLE, 0);
        let (trial, rest, mark) = loop {
            let rest = fill(&mut stream, &mut ahead, length, SAMPLE_PATIENCE, &name, stop)?;
            if rest == Rest::Paused && ahead.len() == std::mem::replace(&mut judged, ahead.len()) {
                continue;
            }
            let mark = if ahead.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            // Judging just this much gives a pipe the same layout as a file.
            let sample = &ahead[mark..ahead.len().min(length)];
            let sample_rest = if ahead.len() >= length { Rest::Ready } else { rest };
            let trial = if is_single {
                Ok(detect_single(sample, options))
            } else {
                detect(sample, sample_rest, options)
            };
            let trial = trial.map_err(|cause| Error::input(&name, cause))?;
            let is_settled = match sample_rest {
                Rest::None => true,
                Rest::Paused => trial.is_plausible(),
                Rest::Ready => {
                    trial.puzzles() >= ENOUGH_PUZZLES || length > MAX_RECORD || trial.has_many_records()
                }
            };
            if is_settled {
                break (trial, rest, mark);
            }
            if sample_rest == Rest::Ready {
                length = (8 * length).min(MAX_RECORD + FIRST_SAMPLE);
            }
        };
        let content = match trial.is_plausible() {
            true => Content::Puzzles,
            false if ahead.contains(&0) && ahead.iter().any(|&byte| byte != 0) => Content::Binary,
            false => Content::Other,
        };
        let Trial { candidate, .. } = trial;
        let (layout, preamble) = (candidate.layout, mark + candidate.preamble);
        let preamble_lines = count_line_ends(&ahead[..preamble]) as u64;
        let header_lines =
            if candidate.preamble > 0 { count_line_ends(&layout.frame().opening) as u64 } else { 0 };
        ahead.drain(..preamble);
        let first_record = Scan::new(&*layout, &ahead, rest).next().map(|span| span.anchor);
        let is_empty = first_record.is_none() && rest == Rest::None && !layout.is_table();
        let skipped_lines = preamble_lines.saturating_sub(header_lines)
            + count_line_ends(&ahead[..first_record.unwrap_or(0)]) as u64;
        let source =
            Source { name, layout, preamble_lines, skipped_lines, is_empty, has_byte_order_mark: mark > 0 };
        Ok(Chunker { source: Arc::new(source), content, stream, ahead, nesting: Nesting::default() })
    }

    pub fn is_plain_file(&self) -> bool {
        matches!(self.stream, Stream::File(_))
    }

    /// Fills `chunk` with about `size` bytes. Returns whether more follows.
    pub fn next(&mut self, chunk: &mut Chunk, size: usize, stop: &Cancel) -> Result<bool> {
        chunk.source = Some(self.source.clone());
        chunk.text.clear();
        chunk.text.append(&mut self.ahead);
        (chunk.taken, chunk.broken, chunk.waited) = (0, None, Duration::ZERO);
        let mut size = size.max(1);
        loop {
            // Reading a byte beyond the chunk tells a slow writer's pause from a full chunk.
            let rest =
                fill(&mut self.stream, &mut chunk.text, size + 1, CHUNK_PATIENCE, &self.source.name, stop)?;
            if rest == Rest::Paused {
                chunk.waited += CHUNK_PATIENCE;
            }
            let window = size.min(chunk.text.len());
            let rest = if window < chunk.text.len() { Rest::Ready } else { rest };
            let (end, is_last) = self.cut(chunk, window, rest);
            if end > 0 || is_last {
                self.ahead.extend_from_slice(&chunk.text[end..]);
                chunk.text.truncate(end);
                return Ok(!is_last);
            }
            if window > MAX_RECORD + 2 {
                chunk.text.clear();
                chunk.broken = Some(too_long());
                return Ok(false);
            }
            if window == size {
                size = (2 * size).min(MAX_RECORD + 3);
            }
        }
    }

    /// How much of the first `window` bytes is whole records, and whether they are the last.
    fn cut(&mut self, chunk: &mut Chunk, window: usize, rest: Rest) -> (usize, bool) {
        let (layout, text) = (&*self.source.layout, &chunk.text[..window]);
        if layout.cuts_at_any_line(text) {
            chunk.spans = None;
            return if rest == Rest::None { (window, true) } else { (whole_lines(text), false) };
        }
        let mut scan = Scan::new(layout, text, rest);
        scan.nesting = self.nesting;
        let spans: Vec<Span> = scan.by_ref().take(MAX_BATCH).collect();
        let is_last = spans.len() < MAX_BATCH && (rest == Rest::None || scan.broken.is_some());
        self.nesting = scan.nesting;
        (chunk.spans, chunk.broken) = (Some(spans.into_iter()), scan.broken);
        // Line ends are counted chunk by chunk, so a CRLF must not be split.
        (scan.at - usize::from(!is_last && scan.at == window && text.ends_with(b"\r")), is_last)
    }
}

fn fill(
    stream: &mut Stream,
    buffer: &mut Vec<u8>,
    length: usize,
    patience: Duration,
    name: &str,
    stop: &Cancel,
) -> Result<Rest> {
    let rest =
        stream.fill(buffer, length, patience, stop).map_err(|cause| Error::io("read", name, &cause))?;
    stop.check().map(|()| rest)
}
