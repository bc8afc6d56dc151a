//! The layouts. Each knows where its records end and how to take one apart into fields.

pub(super) mod blocks;
pub(super) mod json;
pub(super) mod lines;
pub(super) mod paired;
pub(super) mod rows;
pub(super) mod single;
pub(super) mod table;
pub(super) mod xml;

use super::fields::{Fault, Fields, Schema};
use super::line::{Rest, line_at};
use crate::prefetch::prefetch_beyond;

/// The longest record that is read.
pub(crate) const MAX_RECORD: usize = 1 << 20;

/// A record's bytes within a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    /// Where the puzzle starts, after any title. Messages give this line.
    pub anchor: usize,
    pub end: usize,
}

/// What a text starts with.
pub(crate) enum Step {
    /// A record. What lies before its start belongs to none.
    Record(Span),
    /// This many bytes, at least one, that belong to no record.
    Skip(usize),
    /// Too little to tell; at the end of the input, nothing that matters.
    NeedMore,
    /// Damage that no record can contain.
    Broken(String),
}

/// Where a scan of nested data has got to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    pub depth: u32,
    /// A bit for each open bracket, the innermost lowest: set for a list that may hold records.
    pub lists: u64,
}

/// What turns some records into a file of the same layout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    pub opening: Vec<u8>,
    pub between: Vec<u8>,
    pub closing: Vec<u8>,
    /// Whether a record includes its line end, so that one without needs it added.
    pub ends_lines: bool,
}

impl Frame {
    pub fn of_lines(header: &[u8]) -> Frame {
        Frame { opening: header.to_vec(), ends_lines: true, ..Frame::default() }
    }
}

pub(crate) trait Layout: Send + Sync {
    /// For the summary.
    fn name(&self) -> String;

    fn schema(&self) -> &Schema;

    /// Whether it is delimited text, whose cells another table takes unchanged.
    fn is_table(&self) -> bool {
        false
    }

    /// Whether its text was made from typed columns, and is no file's own.
    fn is_typed(&self) -> bool {
        false
    }

    /// Whether it passes over solutions that stand apart from their puzzles.
    fn skips_solutions(&self) -> bool {
        false
    }

    fn frame(&self) -> Frame {
        Frame::of_lines(b"")
    }

    /// Finds the first record of a text that starts between two records.
    fn step(&self, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step;

    /// Whether every line end in this text lies between records. Such text is cut into chunks
    /// without being scanned, which leaves all the parsing to the workers.
    fn cuts_at_any_line(&self, _text: &[u8]) -> bool {
        false
    }

    /// Takes a record apart. After a fault, `fields` holds what could be saved.
    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault>;

    /// A short cut through `step`, `split` and reading the puzzle, for a plain record of one line
    /// at the start of `text`. Returns its length, or `None` to have it done the long way.
    fn read_plain(&self, _text: &[u8], _cells: &mut [u8]) -> Option<usize> {
        None
    }

    /// The like for the solution that a record supplies. Returns whether it has read one.
    fn read_plain_solution(&self, _record: &[u8], _cells: &mut [u8]) -> bool {
        false
    }

    /// Reads plain records for as long as they last and there is room, and notes the length of each.
    /// Returns how many. As a method of the trait it gets `read_plain` inlined.
    fn read_plain_run(&self, mut text: &[u8], boards: &mut [u8], lengths: &mut [u32]) -> usize {
        let room = boards.chunks_exact_mut(self.schema().notation.shape.cells()).zip(lengths);
        let read = room.map_while(|(cells, length)| {
            prefetch_beyond(text, 0);
            prefetch_beyond(cells, 0);
            *length = self.read_plain(text, cells)? as u32;
            text = &text[*length as usize..];
            Some(())
        });
        read.count()
    }
}

/// The step of a layout with one record to a line.
fn step_by_line(text: &[u8], rest: Rest, is_record: impl Fn(&[u8]) -> bool) -> Step {
    match line_at(text, 0, rest) {
        Some(line) if is_record(line.text) => Step::Record(Span { start: 0, anchor: 0, end: line.end }),
        Some(line) => Step::Skip(line.end),
        None => Step::NeedMore,
    }
}

/// A walk through the records of a text.
pub(crate) struct Scan<'a> {
    layout: &'a dyn Layout,
    text: &'a [u8],
    rest: Rest,
    pub at: usize,
    pub nesting: Nesting,
    /// What stopped the walk for good.
    pub broken: Option<String>,
}

impl<'a> Scan<'a> {
    pub fn new(layout: &'a dyn Layout, text: &'a [u8], rest: Rest) -> Self {
        Scan { layout, text, rest, at: 0, nesting: Nesting::default(), broken: None }
    }
}

impl Iterator for Scan<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        loop {
            let (at, mut nesting) = (self.at, self.nesting);
            let (length, record) = match self.layout.step(&self.text[at..], self.rest, &mut nesting) {
                Step::Record(span) => (span.end, Some(span)),
                Step::Skip(length) => (length, None),
                Step::NeedMore => return None,
                Step::Broken(cause) => {
                    self.broken = Some(cause);
                    return None;
                }
            };
            if length > MAX_RECORD + 2 {
                self.broken = Some(too_long());
                return None;
            }
            (self.at, self.nesting) = (at + length, nesting);
            if let Some(Span { start, anchor, end }) = record {
                return Some(Span { start: at + start, anchor: at + anchor, end: at + end });
            }
        }
    }
}

pub(crate) fn too_long() -> String {
    format!("this record is longer than the limit of {} MiB", MAX_RECORD >> 20)
}

/// A layout that may fit a file, and how many bytes at the start of the file are not records.
pub(super) struct Candidate {
    pub layout: Box<dyn Layout>,
    pub preamble: usize,
}

impl Candidate {
    fn new(layout: impl Layout + 'static, preamble: usize) -> Candidate {
        Candidate { layout: Box::new(layout), preamble }
    }
}
