//! A worker's half of reading text: from a chunk to batches.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::fields::Fields;
use super::layout::{Cursor, Layout, Nesting, Scan, Span};
use super::line::{Rest, count_line_ends};
use super::ranges::Claim;
use super::{Decode, Decoded};
use crate::error::Result;
use crate::table::{Batch, Needs, Records};

/// How many intact records a layout is asked for at a time.
const RUN: usize = 128;

/// Text that starts between two records.
pub(super) struct TextChunk {
    pub layout: Arc<dyn Layout>,
    pub text: Text,
    /// Where its records end. The text may go on, to show what follows them.
    pub end: usize,
    pub nesting: Nesting,
    /// Why the source cannot be read beyond it.
    pub broken: Option<String>,
    /// How much of it went into earlier batches.
    pub taken: u64,
}

pub(super) enum Text {
    /// The reader has read it, and takes a buffer back in exchange.
    Read(Vec<u8>, Rest, Option<SyncSender<Vec<u8>>>),
    /// It is left to the worker.
    Claimed(Claim),
}

impl Decode for TextChunk {
    fn decode(&mut self, batch: &mut Batch, _: &Needs) -> Result<Decoded> {
        let (rest, claim) = match std::mem::replace(&mut self.text, Text::Read(Vec::new(), Rest::None, None))
        {
            Text::Read(text, rest, spares) => {
                let spare = std::mem::replace(&mut batch.text, text);
                _ = spares.map(|spares| spares.try_send(spare));
                (rest, None)
            }
            Text::Claimed(claim) => match claim.read(&mut batch.text) {
                Ok(rest) => (rest, Some(claim)),
                // The reader will meet the error again, and report it.
                Err(_) => {
                    claim.confirm(false);
                    return Ok(Decoded::Void);
                }
            },
        };
        let mut scan = Scan::new(&*self.layout, &batch.text, rest);
        scan.nesting = self.nesting;
        let lines = parse(&mut scan, self.end, &mut batch.records);
        let (at, nesting, broken) = (scan.at.min(self.end), scan.nesting, scan.broken.take());
        if let Some(claim) = claim {
            while scan.at < self.end && scan.step().is_some() {}
            if !claim.confirm(scan.at == self.end && scan.nesting == self.nesting) {
                return Ok(Decoded::Void);
            }
        }
        batch.lines = lines;
        batch.position += self.taken;
        if at < self.end && broken.is_none() {
            assert!(at > 0, "the reader found a record that the worker does not");
            self.text = Text::Read(batch.text[at..].to_vec(), rest, None);
            self.end -= at;
            self.taken += at as u64;
            self.nesting = nesting;
            return Ok(Decoded::More);
        }
        let broken = broken.filter(|_| at < self.end).or(self.broken.take());
        Ok(broken.map_or(Decoded::Last, Decoded::Broken))
    }
}

/// Adds the records that start before `end`, as far as they fit. Returns the line ends that it passed.
fn parse(scan: &mut Scan<'_>, end: usize, records: &mut Records) -> u64 {
    let (layout, text) = (scan.layout, scan.text);
    let (mut fields, mut line) = (Fields::default(), 0);
    // Even no text at all is a record, if the input is said to be one puzzle.
    let mut is_first = true;
    while (scan.at < end || std::mem::take(&mut is_first) && text.is_empty()) && records.capacity_left() > 0 {
        let most = RUN.min(records.capacity_left());
        let mut cursor = Cursor { at: scan.at, line, end, nesting: scan.nesting };
        let count = layout.read_intact_run(text, &mut cursor, records, most);
        scan.at = cursor.at;
        line = cursor.line;
        if count == most || count > 0 && scan.at >= end {
            continue;
        }
        let mut counted = scan.at;
        let Some(record) = scan.step() else { break };
        if let Some(Span { start, anchor, end }) = record {
            line += count_line_ends(&text[counted..anchor]) as u64;
            counted = anchor;
            fields.clear();
            // What can be saved of a record that cannot be taken apart is still carried.
            let outcome = layout.split(&text[start..end], &mut fields);
            fields.copy_to(&mut records.fields);
            records.push(layout.schema(), start..end, line, outcome.map(|()| &fields.known));
        }
        line += count_line_ends(&text[counted..scan.at.min(end).max(counted)]) as u64;
    }
    line
}
