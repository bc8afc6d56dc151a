//! Cutting one text into chunks of whole records.

use std::io::{Seek, SeekFrom};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ReadOptions;
use super::chunk::{Chunk, Cutter};
use super::detect::{Trial, detect, detect_single};
use super::foreign::foreign_kind;
use super::layout::{MAX_RECORD, Nesting, Scan, Span, too_long};
use super::line::{Rest, count_line_ends, line_at, whole_lines};
use super::ranges::Ranges;
use super::records::MAX_BATCH;
use super::shard::Cut;
use super::source::{BYTE_ORDER_MARK, Source};
use super::stream::Stream;
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// How much is read to find the layout. It grows while that holds few puzzles.
const FIRST_SAMPLE: usize = 16 << 10;
const ENOUGH_PUZZLES: usize = 4;

/// All shards must scan a file in the same steps, to find the same borders.
const SCAN_STEP: usize = 256 << 10;

/// How long a slow writer has to complete the sample, and then each chunk.
const SAMPLE_PATIENCE: Duration = Duration::from_millis(100);
const CHUNK_PATIENCE: Duration = Duration::from_millis(20);

/// What the start of a source holds.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// Something that was at least meant as a puzzle.
    Puzzles,
    /// What it is instead.
    Binary(&'static str),
    Other,
}

pub(super) struct Chunker {
    source: Arc<Source>,
    pub content: Content,
    stream: Stream,
    /// Read, but not yet handed out.
    ahead: Vec<u8>,
    /// The bytes before the first chunk.
    preamble: u64,
    nesting: Nesting,
    /// Set while workers read the file. They get one try, from the second chunk on.
    ranges: Option<Ranges>,
    is_first: bool,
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
            if foreign_kind(sample).is_some() {
                break (detect_single(b"", options), rest, mark);
            }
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
        let content = match foreign_kind(&ahead[mark..]) {
            Some(kind) => Content::Binary(kind),
            None if trial.is_plausible() => Content::Puzzles,
            None if ahead.contains(&0) && ahead.iter().any(|&byte| byte != 0) => Content::Binary("not text"),
            None => Content::Other,
        };
        let stray_solutions = trial.stray_solutions();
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
        let source = Source {
            preamble_lines,
            skipped_lines,
            is_empty,
            stray_solutions,
            has_byte_order_mark: mark > 0,
            ..Source::new(name, layout)
        };
        Ok(Chunker {
            source: Arc::new(source),
            content,
            stream,
            ahead,
            preamble: preamble as u64,
            nesting: Nesting::default(),
            ranges: None,
            is_first: true,
        })
    }

    /// Whether reading can start at any of its records.
    pub fn can_split(&self) -> bool {
        matches!(self.stream, Stream::File(_)) && self.source.layout.cuts_at_any_line(b"")
    }

    /// For each ascending offset, the first border between records from there on, and the lines before that.
    pub fn find_borders(&mut self, offsets: &[u64], stop: &Cancel) -> Result<Vec<(u64, u64)>> {
        let (mut chunk, mut borders) = (Chunk::default(), Vec::new());
        let (mut start, mut lines) = (self.preamble, self.source.preamble_lines);
        while borders.len() < offsets.len() {
            chunk.reset(None);
            let has_more = self.read(&mut chunk, SCAN_STEP, stop)?;
            let text = &chunk.text[..];
            while let Some(offset) =
                offsets.get(borders.len()).filter(|&&offset| offset <= start + chunk.extent || !has_more)
            {
                let wanted = offset.saturating_sub(start).min(chunk.extent) as usize;
                let border = match &chunk.spans {
                    _ if wanted == 0 => Some(0),
                    Some(spans) => {
                        spans.as_slice().iter().map(|span| span.start).find(|&start| start >= wanted)
                    }
                    None => line_at(text, wanted - 1, Rest::None).map(|line| line.end),
                };
                let border = border.unwrap_or(text.len());
                borders.push((start + border as u64, lines + count_line_ends(&text[..border]) as u64));
            }
            (start, lines) = (start + chunk.extent, lines + count_line_ends(text) as u64);
        }
        Ok(borders)
    }

    /// Reads only from one cut to another. Must come before the first chunk.
    pub fn narrow(&mut self, from: Option<Cut>, to: Option<Cut>) -> Result<()> {
        let (Stream::File(file), Some(source)) = (&mut self.stream, Arc::get_mut(&mut self.source)) else {
            return Ok(());
        };
        let start = from.map_or(self.preamble, |cut| cut.offset);
        source.preamble_lines = from.map_or(source.preamble_lines, |cut| cut.lines_before);
        self.ahead.clear();
        file.set_limit(to.map_or(u64::MAX, |cut| cut.offset.saturating_sub(start)));
        file.get_mut()
            .seek(SeekFrom::Start(start))
            .map(drop)
            .map_err(|cause| Error::io("read", &source.name, &cause))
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

    /// Reads the next chunk here and now. Returns whether more follows.
    fn read(&mut self, chunk: &mut Chunk, size: usize, stop: &Cancel) -> Result<bool> {
        chunk.text.clear();
        chunk.text.append(&mut self.ahead);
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
                chunk.extent = end as u64;
                chunk.progress = if matches!(self.stream, Stream::File(_)) { chunk.extent } else { 0 };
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
}

impl Cutter for Chunker {
    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn next(&mut self, chunk: &mut Chunk, size: usize, stop: &Cancel) -> Result<bool> {
        if let Some(claim) = self.ranges.as_mut().and_then(|ranges| ranges.claim(size)) {
            (chunk.extent, chunk.progress) = (claim.len(), claim.len());
            chunk.claim = Some(claim);
            return Ok(true);
        }
        if let (Some(ranges), Stream::File(file)) = (self.ranges.take(), &mut self.stream) {
            let start = Instant::now();
            chunk.voided =
                ranges.finish(file).map_err(|cause| Error::io("read", &self.source.name, &cause))?;
            chunk.waited += start.elapsed();
            self.ahead.clear();
        }
        let has_more = self.read(chunk, size, stop)?;
        let may_hand_over = std::mem::take(&mut self.is_first) && has_more && chunk.spans.is_none();
        if may_hand_over && let Stream::File(file) = &mut self.stream {
            self.ranges = Ranges::start(file, self.ahead.len()).ok();
        }
        Ok(has_more)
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
