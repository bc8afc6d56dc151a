//! Records as rows: their own fields, then the job's results.

use super::columns::{distinct_names, unused_name};
use super::page::Values;
use super::row::{Row, Value};
use super::{Columns, Format, Page, jsonl};
use crate::escape::printable;
use crate::grid::Notation;
use crate::read::{Field, Fields, Kind, Place, Source};

const LEFT_OUT_NAMED: usize = 20;

/// Boards to write in place of a record's own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Replacement<'a> {
    pub puzzle: Option<&'a [u8]>,
    pub solution: Option<&'a [u8]>,
}

/// Writes the rows of one source.
pub(crate) struct RowWriter<'a> {
    columns: &'a Columns,
    source: &'a Source,
    notation: Notation,
    /// For each column to write: the record's field, if the source has it, and its JSON key.
    own: Vec<(Option<usize>, Vec<u8>)>,
    result_names: Vec<String>,
    result_keys: Vec<Vec<u8>>,
    /// The source's own values reach the output with their types, not through here.
    is_carried: bool,
    fields: Fields<'a>,
    room: Vec<u8>,
    /// The names of fields that the output has no column for.
    pub left_out: Vec<String>,
}

impl<'a> RowWriter<'a> {
    pub fn new(columns: &'a Columns, source: &'a Source) -> Self {
        let names: Vec<String> = distinct_names(source.schema().names.iter().map(Vec::as_slice)).collect();
        let (mut fields, mut left_out) = (columns.fields_of(source), Vec::new());
        for (field, _) in columns.places_of(source).iter().enumerate().filter(|(_, place)| place.is_none()) {
            match columns.format() {
                Format::Jsonl => fields.push(Some(field)),
                _ => left_out.push(printable(&names[field])),
            }
        }
        let is_own = |name: &str| names.iter().any(|own| own == name);
        let result_names: Vec<String> =
            columns.results().map(|(name, _)| unused_name(&name, is_own)).collect();
        RowWriter {
            columns,
            source,
            notation: source.schema().notation,
            own: fields
                .into_iter()
                .map(|field| (field, field.map_or(Vec::new(), |at| jsonl::key(&names[at]))))
                .collect(),
            result_keys: result_names.iter().map(|name| jsonl::key(name)).collect(),
            result_names,
            is_carried: source.layout.is_typed() && columns.format() == Format::Parquet,
            fields: Fields::default(),
            room: Vec::new(),
            left_out,
        }
    }

    /// `line` is the record's within its batch.
    #[inline(always)]
    pub fn write(
        &mut self,
        record: &'a [u8],
        line: u64,
        replacement: Replacement<'_>,
        values: &[Value<'_>],
        page: &mut Page,
    ) {
        if self.is_carried && replacement.puzzle.is_none() {
            let mut row = Row::new(self.columns, self.notation, line, page, &mut self.room);
            self.own.iter().for_each(|_| row.value(b"", Value::Null));
            values.iter().for_each(|&value| row.value(b"", value));
        } else {
            self.write_with_fields(record, line, replacement, values, page);
        }
    }

    /// Starts the rows of a whole batch at once, and returns their `N` result columns to fill.
    /// That is much quicker than row by row, but possible only from typed input to typed output.
    pub fn write_by_column<'p, const N: usize>(
        &self,
        count: usize,
        page: &'p mut Page,
    ) -> Option<&'p mut [Values; N]> {
        if !self.is_carried {
            return None;
        }
        page.records.extend(0..count as u32);
        page.columns.resize_with(self.own.len() + N, Values::default);
        let (own, results) = page.columns.split_last_chunk_mut()?;
        own.iter_mut().for_each(|column| column.push_nulls(count));
        Some(results)
    }

    fn write_with_fields(
        &mut self,
        record: &'a [u8],
        line: u64,
        replacement: Replacement<'_>,
        values: &[Value<'_>],
        page: &mut Page,
    ) {
        self.take_apart(record, replacement);
        let (schema, format) = (self.source.schema(), self.columns.format());
        let mut row = Row::new(self.columns, self.notation, line, page, &mut self.room);
        let mut leave_out = |name: &str| {
            if self.left_out.len() < LEFT_OUT_NAMED && !self.left_out.contains(&printable(name)) {
                self.left_out.push(printable(name));
            }
        };
        for (field, key) in &self.own {
            row.field(key, field.and_then(|at| self.fields.known.get(at)).unwrap_or(&Field::default()));
        }
        for (name, field) in &self.fields.late {
            match format {
                Format::Jsonl if self.result_names.contains(name) => {
                    row.field(&jsonl::key(&format!("input_{name}")), field)
                }
                Format::Jsonl => row.field(&jsonl::key(name), field),
                _ => leave_out(name),
            }
        }
        self.result_keys.iter().zip(values).for_each(|(key, value)| row.value(key, *value));
        // A row that is longer than its header stays so, behind the results, which keep their columns.
        let used =
            self.fields.known.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1);
        for at in schema.names.len()..used {
            let name = format!("column_{}", at + 1);
            if format == Format::Parquet {
                leave_out(&name)
            } else {
                row.field(&jsonl::key(&name), &self.fields.known[at])
            }
        }
        row.end();
    }

    fn take_apart(&mut self, record: &'a [u8], replacement: Replacement<'_>) {
        let schema = self.source.schema();
        self.fields.clear();
        // A record that cannot be taken apart has been reported, and what was saved of it is written.
        _ = self.source.layout.split(record, &mut self.fields);
        if self.is_carried {
            self.fields.known.iter_mut().for_each(|field| field.kind = Kind::Absent);
        }
        for (place, board) in
            [(Some(schema.puzzle), replacement.puzzle), (schema.solution, replacement.solution)]
        {
            match (place, board) {
                (Some(place), Some(board)) => replace(&mut self.fields.known, place, schema.notation, board),
                // The first records had no solutions, so this one's is among its late fields.
                (None, Some(board)) => {
                    let late = self.fields.late.iter_mut().filter(|(name, _)| name == "solution");
                    late.for_each(|(_, field)| {
                        *field = Field::new(Kind::Text, schema.notation.to_text(board).into_bytes())
                    });
                }
                _ => {}
            }
        }
    }
}

/// Puts another board in a record's fields, spelled as the old one was as far as that is plain.
fn replace(fields: &mut [Field<'_>], place: Place, notation: Notation, board: &[u8]) {
    let (first, width) = match place {
        Place::Column(at) => (at, board.len()),
        Place::Run(first) => (first, 1),
    };
    let Some(fields) = fields.get_mut(first..first + board.len() / width) else { return };
    let uses_zeros =
        notation.value(b'0') == Some(0) && !fields.iter().any(|field| field.text.contains(&b'.'));
    let symbol = |&digit: &u8| if digit == 0 && uses_zeros { b'0' } else { notation.symbol(digit) };
    for (field, cells) in fields.iter_mut().zip(board.chunks(width)) {
        // Lists and rows keep their punctuation, if just one character stands for each cell in them.
        let is_cell = |byte: &u8| notation.value(*byte).is_some();
        if field.kind != Kind::Absent && field.text.iter().filter(|byte| is_cell(byte)).count() == width {
            field
                .text
                .to_mut()
                .iter_mut()
                .filter(|byte| is_cell(byte))
                .zip(cells)
                .for_each(|(byte, digit)| *byte = symbol(digit));
            if field.kind != Kind::Json || !field.text[0].is_ascii_digit() || width == 1 {
                continue;
            }
        }
        *field = Field::new(Kind::Text, cells.iter().map(symbol).collect::<Vec<u8>>());
    }
}
