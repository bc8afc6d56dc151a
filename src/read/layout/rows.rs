//! Rows of a typed table, such as a Parquet file, written out as text for the workers to parse.
//!
//! It is our own, and never leaves memory. A row is a line. Each field is a tag and then plain text
//! or JSON, and is followed by a unit separator.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter};

use super::{Candidate, Layout, Nesting, Step, step_by_line};
use crate::escape::decode;
use crate::read::fields::{Fault, Field, Fields, Kind, Place, Schema};
use crate::read::line::{Rest, without_line_end};

const TEXT: u8 = b't';
const JSON: u8 = b'j';
const END_OF_FIELD: u8 = 0x1F;

/// Appends the fields of rows to a text.
pub(in crate::read) struct RowText<'a>(pub &'a mut Vec<u8>);

impl RowText<'_> {
    #[inline]
    pub fn text(&mut self, text: &[u8]) {
        if text.iter().fold(false, |found, &byte| found | (byte < b' ')) {
            // Writing a string to memory cannot fail.
            self.json(|out| _ = serde_json::to_writer(out, &decode(text)));
        } else {
            self.plain(|out| out.extend_from_slice(text));
        }
    }

    /// `write` must write no control character.
    #[inline]
    pub fn plain(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.field(TEXT, write);
    }

    /// `write` must write JSON without spacing.
    pub fn json(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.field(JSON, write);
    }

    #[inline]
    fn field(&mut self, tag: u8, write: impl FnOnce(&mut Vec<u8>)) {
        self.0.push(tag);
        write(self.0);
        self.0.push(END_OF_FIELD);
    }

    pub fn null(&mut self) {
        self.json(|out| out.extend(b"null"));
    }

    pub fn end_row(&mut self) {
        self.0.push(b'\n');
    }
}

struct Rows {
    name: &'static str,
    schema: Schema,
}

pub(in crate::read) fn candidate(name: &'static str, schema: Schema) -> Candidate {
    Candidate::new(Rows { name, schema }, 0)
}

pub(in crate::read) fn fields_of(row: &[u8]) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    split_row(row, &mut fields);
    fields
}

fn split_row<'a>(row: &'a [u8], fields: &mut Vec<Field<'a>>) {
    let (row, mut start) = (without_line_end(row), 0);
    for end in memchr_iter(END_OF_FIELD, row) {
        fields.push(match &row[start..end] {
            [JSON, json @ ..] => {
                match json.starts_with(b"\"").then(|| serde_json::from_slice::<String>(json)) {
                    Some(Ok(text)) => Field::new(Kind::Text, Cow::Owned(text.into_bytes())),
                    _ => Field::new(Kind::Json, json),
                }
            }
            field => Field::new(Kind::Text, field.get(1..).unwrap_or_default()),
        });
        start = end + 1;
    }
}

impl Layout for Rows {
    fn name(&self) -> String {
        self.name.into()
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn is_typed(&self) -> bool {
        true
    }

    fn step(&self, text: &[u8], rest: Rest, _: &mut Nesting) -> Step {
        step_by_line(text, rest, |_| true)
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        split_row(record, &mut fields.known);
        Ok(())
    }

    #[inline]
    fn read_plain(&self, text: &[u8], cells: &mut [u8]) -> Option<usize> {
        let Place::Column(column) = self.schema.puzzle else { return None };
        let start =
            (0..column).try_fold(0, |start, _| Some(start + memchr(END_OF_FIELD, &text[start..])? + 1))?;
        let ([TEXT, board @ .., END_OF_FIELD], after) = text[start..].split_at_checked(cells.len() + 2)?
        else {
            return None;
        };
        let rest = if after.starts_with(b"\n") { 0 } else { memchr(b'\n', after)? };
        self.schema.notation.read_compact(board, cells).then_some(text.len() - after.len() + rest + 1)
    }
}
