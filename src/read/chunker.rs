//! Cutting one text into chunks of whole records.

use std::io::{Seek, SeekFrom};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use super::detect::{Trial, detect, detect_single};
use super::layout::{Candidate, Layout, MAX_RECORD, Nesting, Scan, too_long};
use super::line::{Rest, count_line_ends, line_at, whole_lines};
use super::parse::{Text, TextChunk};
use super::ranges::Ranges;
use super::shard::Cut;
use super::signature::foreign_kind;
use super::stream::Stream;
use super::{Chunk, Cutter, ReadOptions, Request};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::table::{Form, Source};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// How much is read to find the layout. It grows while that holds few puzzles.
const FIRST_SAMPLE: usize = 16 << 10;
const ENOUGH_PUZZLES: usize = 4;

/// All shards must scan a file in the same steps, to find the same borders.
const SCAN_STEP: usize = 256 << 10;

/// How long a slow writer has to complete the sample, and then each chunk.
const SAMPLE_PATIENCE: Duration = Duration::from_millis(100);
const CHUNK_PATIENCE: Duration = Duration::from_millis(20);

/// After this many ranges, the next failure is no sign that more will follow.
const LONG_RUN: usize = 8;
const SPARE_BUFFERS: usize = 2;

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
    layout: Arc<dyn Layout>,
    pub content: Content,
    stream: Stream,
    /// Read, but not yet handed out.
    ahead: Vec<u8>,
    /// The bytes before the first chunk.
    preamble: u64,
    nesting: Nesting,
    /// Set while workers read the file.
    ranges: Option<Ranges>,
    /// How many chunks it reads itself before the workers get a try, and how many after the next failure.
    own_chunks: usize,
    back_off: usize,
    spares: (SyncSender<Vec<u8>>, Receiver<Vec<u8>>),
}

/// Whole records that the chunker has read itself, and some of what follows them.
struct Window {
    text: Vec<u8>,
    end: usize,
    rest: Rest,
    /// At its start.
    nesting: Nesting,
    is_last: bool,
    broken: Option<String>,
    waited: Duration,
}

impl Chunker {
    /// Reads enough to find the layout. `ahead` is what has been taken from the stream already.
    pub fn new(
        name: String,
        mut stream: Stream,
        mut ahead: Vec<u8>,
        is_single: bool,
        options: &ReadOptions,
        stop: &Cancel,
    ) -> Result<Chunker> {
        let (mut length, mut judged) = (FIRST_SAMPLE, 0);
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
        let Trial { candidate: Candidate { layout, preamble }, .. } = trial;
        let mut frame = layout.frame();
        let header_lines = if preamble > 0 { count_line_ends(&frame.opening) as u64 } else { 0 };
        frame.opening.splice(..0, BYTE_ORDER_MARK[..mark].iter().copied());
        let preamble = mark + preamble;
        let preamble_lines = count_line_ends(&ahead[..preamble]) as u64;
        ahead.drain(..preamble);
        let first_record = Scan::new(&*layout, &ahead, rest).next().map(|span| span.anchor);
        let is_empty = first_record.is_none() && rest == Rest::None && !layout.is_table();
        let skipped_lines = preamble_lines.saturating_sub(header_lines)
            + count_line_ends(&ahead[..first_record.unwrap_or(0)]) as u64;
        let form = Form::Text { frame, is_table: layout.is_table() };
        let source = Source::new(name, layout.name(), layout.schema().clone(), form);
        Ok(Chunker {
            source: Arc::new(Source { preamble_lines, skipped_lines, is_empty, stray_solutions, ..source }),
            layout: layout.into(),
            content,
            stream,
            ahead,
            preamble: preamble as u64,
            nesting: Nesting::default(),
            ranges: None,
            own_chunks: 1,
            back_off: 1,
            spares: sync_channel(SPARE_BUFFERS),
        })
    }

    /// Whether reading can start at any of its records.
    pub fn can_split(&self) -> bool {
        matches!(self.stream, Stream::File(_)) && self.layout.cuts_at_any_line(b"")
    }

    /// For each ascending offset, the first border between records from there on, and the lines before that.
    pub fn find_borders(&mut self, offsets: &[u64], stop: &Cancel) -> Result<Vec<(u64, u64)>> {
        let (mut borders, mut start, mut lines) = (Vec::new(), self.preamble, self.source.preamble_lines);
        while borders.len() < offsets.len() {
            let Window { text, end, rest, is_last, .. } = self.read(SCAN_STEP, stop)?;
            while let Some(offset) =
                offsets.get(borders.len()).filter(|&&offset| offset <= start + end as u64 || is_last)
            {
                let border = match offset.saturating_sub(start).min(end as u64) as usize {
                    0 => Some(0),
                    wanted if self.layout.cuts_at_any_line(&text) => {
                        line_at(&text, wanted - 1, Rest::None).map(|line| line.end)
                    }
                    wanted => Scan::new(&*self.layout, &text, rest)
                        .map(|span| span.start)
                        .find(|&start| start >= wanted),
                };
                let border = border.unwrap_or(end).min(end);
                borders.push((start + border as u64, lines + count_line_ends(&text[..border]) as u64));
            }
            start += end as u64;
            lines += count_line_ends(&text[..end]) as u64;
            _ = self.spares.0.try_send(text);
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
            .map_err(|cause| Error::io("read", &source.name, cause))
    }

    /// Finds where the whole records of a window end, and whether they are the last.
    fn cut(&mut self, window: &mut Window, length: usize) {
        let (text, rest) = (&window.text[..length], window.rest);
        window.is_last = rest == Rest::None;
        if self.layout.cuts_at_any_line(text) {
            window.end = if window.is_last { length } else { whole_lines(text) };
            return;
        }
        let mut scan = Scan::new(&*self.layout, text, rest);
        scan.nesting = self.nesting;
        scan.by_ref().for_each(drop);
        self.nesting = scan.nesting;
        window.is_last |= scan.broken.is_some();
        window.broken = scan.broken;
        // Line ends are counted chunk by chunk, so a CRLF must not be split.
        window.end = scan.at - usize::from(!window.is_last && scan.at == length && text.ends_with(b"\r"));
    }

    /// Reads about `size` bytes of records here and now.
    fn read(&mut self, size: usize, stop: &Cancel) -> Result<Window> {
        let mut window = Window {
            text: self.spares.1.try_recv().unwrap_or_default(),
            end: 0,
            rest: Rest::Ready,
            nesting: self.nesting,
            is_last: false,
            broken: None,
            waited: Duration::ZERO,
        };
        window.text.clear();
        window.text.append(&mut self.ahead);
        let mut size = size.max(1);
        loop {
            // Reading a byte beyond the chunk tells a slow writer's pause from a full chunk.
            let rest =
                fill(&mut self.stream, &mut window.text, size + 1, CHUNK_PATIENCE, &self.source.name, stop)?;
            if rest == Rest::Paused {
                window.waited += CHUNK_PATIENCE;
            }
            let length = size.min(window.text.len());
            window.rest = if length < window.text.len() { Rest::Ready } else { rest };
            self.cut(&mut window, length);
            if window.end > 0 || window.is_last {
                self.ahead.extend_from_slice(&window.text[window.end..]);
                window.text.truncate(length);
                return Ok(window);
            }
            if length > MAX_RECORD + 2 {
                return Ok(Window { is_last: true, broken: Some(too_long()), ..window });
            }
            if length == size {
                size = (2 * size).min(MAX_RECORD + 3);
            }
        }
    }

    fn chunk(&self, text: Text, end: usize, nesting: Nesting, broken: Option<String>) -> Chunk<'static> {
        let is_broken = broken.is_some();
        let decoder = TextChunk { layout: self.layout.clone(), text, end, nesting, broken, taken: 0 };
        let mut chunk = Chunk::of_bytes(&self.source, end, false, decoder);
        chunk.is_broken = is_broken;
        if matches!(self.stream, Stream::File(_)) {
            chunk.progress = end as u64;
        }
        chunk
    }

    /// Takes the file back from the workers, if they have it. Returns the bytes that they failed on.
    fn end_ranges(&mut self) -> Result<u64> {
        let (Some(ranges), Stream::File(file)) = (self.ranges.take(), &mut self.stream) else { return Ok(0) };
        self.back_off = if ranges.claims > LONG_RUN { 1 } else { self.back_off.saturating_mul(2) };
        self.own_chunks = self.back_off;
        self.ahead.clear();
        ranges.finish(file).map_err(|cause| Error::io("read", &self.source.name, cause))
    }
}

impl<'a> Cutter<'a> for Chunker {
    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn next(&mut self, request: &Request<'_>) -> Result<Chunk<'a>> {
        if let Some(claim) =
            self.ranges.as_mut().and_then(|ranges| ranges.claim(&*self.layout, self.nesting, request.size))
        {
            let end = claim.len();
            return Ok(self.chunk(Text::Claimed(claim), end, self.nesting, None));
        }
        let start = Instant::now();
        let voided = self.end_ranges()?;
        let waited_for_workers = start.elapsed();

        let Window { text, end, rest, nesting, is_last, broken, waited } =
            self.read(request.size, request.stop)?;
        self.own_chunks = self.own_chunks.saturating_sub(1);
        if let (0, false, Stream::File(file)) = (self.own_chunks, is_last, &mut self.stream) {
            self.ranges = Ranges::start(file, self.ahead.len()).ok();
        }
        let mut chunk = self.chunk(Text::Read(text, rest, Some(self.spares.0.clone())), end, nesting, broken);
        chunk.is_last = is_last;
        chunk.voided = voided;
        chunk.waited = waited + waited_for_workers;
        Ok(chunk)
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
    let rest = stream.fill(buffer, length, patience, stop).map_err(|cause| Error::io("read", name, cause))?;
    stop.check().map(|()| rest)
}
