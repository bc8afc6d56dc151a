//! A worker's half of reading: from a chunk of text to puzzles.

use std::ops::Range;

use super::chunk::Chunk;
use super::fields::{Fault, Fields};
use super::layout::{Layout, Scan, Span};
use super::line::{Rest, count_line_ends};
use crate::grid::Puzzles;

/// A chunk of tiny records is taken in several batches, or its results would dwarf it.
pub(crate) const MAX_BATCH: usize = 1 << 15;

/// How many plain records a layout is asked for at a time.
const PLAIN_RUN: usize = 128;

#[derive(Clone, Copy)]
enum Content {
    Puzzle(u32),
    Fault(u32),
}

struct Entry {
    bytes: Range<u32>,
    line: u32,
    content: Content,
}

/// One record of a batch.
pub(crate) struct Record<'a> {
    /// Exactly as the input has it.
    pub text: &'a [u8],
    /// Where that is in the chunk.
    pub offset: usize,
    /// Counted from 0 at the start of the batch.
    pub line: u64,
    /// The puzzle's index among the batch's puzzles, or why there is none.
    pub puzzle: Result<usize, &'a Fault>,
}

/// A batch of records. Reusing one saves its allocations.
#[derive(Default)]
pub(crate) struct Records {
    pub puzzles: Puzzles,
    entries: Vec<Entry>,
    faults: Vec<Fault>,
    /// The number of line ends that the batch covers.
    pub lines: u64,
    /// Why the input cannot be read beyond the batch.
    broken: Option<String>,
}

impl Records {
    /// Takes up to `limit` records from a chunk, and returns their length in bytes.
    pub fn parse(&mut self, chunk: &mut Chunk, limit: usize) -> usize {
        let Some(source) = &chunk.source else { return 0 };
        let start = chunk.taken;
        let (layout, text) = (&*source.layout, &chunk.text[..]);
        self.puzzles.reset(layout.schema().notation.shape);
        self.entries.clear();
        self.faults.clear();
        self.lines = 0;
        chunk.taken = match &mut chunk.spans {
            Some(spans) => {
                let mut fields = Fields::default();
                let counted = spans
                    .take(limit)
                    .fold(start, |counted, span| self.push(layout, text, span, counted, &mut fields));
                let end = spans.as_slice().first().map_or(text.len(), |next| next.start);
                self.lines += count_line_ends(&text[counted..end]) as u64;
                end
            }
            None => self.parse_lines(layout, text, start, limit),
        };
        chunk.broken = self.broken.take().or(chunk.broken.take());
        chunk.batch_lines = chunk.batch_lines.end..chunk.batch_lines.end + self.lines;
        chunk.taken - start
    }

    /// Returns how far it got.
    fn parse_lines(&mut self, layout: &dyn Layout, text: &[u8], mut at: usize, limit: usize) -> usize {
        let (mut fields, mut lengths) = (Fields::default(), [0; PLAIN_RUN]);
        while at < text.len() && self.entries.len() < limit {
            let (first, room) = (self.puzzles.len() as u32, PLAIN_RUN.min(limit - self.entries.len()));
            let count = self
                .puzzles
                .push_up_to(room, |boards| layout.read_plain_run(&text[at..], boards, &mut lengths));
            self.entries.extend(lengths[..count].iter().zip(0..count as u32).map(|(&length, number)| {
                let bytes = at as u32..at as u32 + length;
                at = bytes.end as usize;
                Entry { bytes, line: self.lines as u32 + number, content: Content::Puzzle(first + number) }
            }));
            self.lines += count as u64;
            if count == room {
                continue;
            }
            let start = at;
            let mut scan = Scan::new(layout, text, Rest::None);
            scan.at = start;
            let counted = scan.next().map_or(start, |span| self.push(layout, text, span, start, &mut fields));
            at = scan.at;
            self.lines += count_line_ends(&text[counted..at]) as u64;
            if scan.broken.is_some() {
                self.broken = scan.broken;
                return text.len();
            }
        }
        at
    }

    /// Adds a record the long way. Lines are counted up to `counted`; returns the new such offset.
    fn push<'a>(
        &mut self,
        layout: &dyn Layout,
        text: &'a [u8],
        span: Span,
        counted: usize,
        fields: &mut Fields<'a>,
    ) -> usize {
        let (schema, index) = (layout.schema(), self.puzzles.len() as u32);
        self.lines += count_line_ends(&text[counted..span.anchor]) as u64;
        fields.clear();
        let outcome = layout.split(&text[span.start..span.end], fields);
        let outcome = outcome.and_then(|()| match schema.read_marks(fields) {
            Some(marks) => {
                self.puzzles.push_marks(marks);
                Ok(())
            }
            None => self.puzzles.try_push(|cells| schema.read(schema.puzzle, fields, cells)),
        });
        let content = match outcome {
            Ok(()) => Content::Puzzle(index),
            Err(fault) => {
                self.faults.push(fault);
                Content::Fault(self.faults.len() as u32 - 1)
            }
        };
        self.entries.push(Entry {
            bytes: span.start as u32..span.end as u32,
            line: self.lines as u32,
            content,
        });
        span.anchor
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn line(&self, record: usize) -> u64 {
        self.entries[record].line.into()
    }

    /// `text` is that of the chunk that was parsed.
    #[inline]
    pub fn iter<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Record<'a>> {
        self.entries.iter().map(move |entry| Record {
            text: &text[entry.bytes.start as usize..entry.bytes.end as usize],
            offset: entry.bytes.start as usize,
            line: entry.line.into(),
            puzzle: match entry.content {
                Content::Puzzle(index) => Ok(index as usize),
                Content::Fault(index) => Err(&self.faults[index as usize]),
            },
        })
    }
}
