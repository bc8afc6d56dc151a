//! One row in the making, in any of the formats that have columns.

use super::page::{Page, Values};
use super::{Columns, Format, csv, jsonl};
use crate::grid::Notation;
use crate::read::{Field, Kind};

/// One result of a job, for one record.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    Board(&'a [u8]),
    Text(&'a str),
    Number(u64),
    Bool(bool),
}

/// Writes a row that has results only.
pub(crate) fn write_results(columns: &Columns, notation: Notation, values: &[Value<'_>], page: &mut Page) {
    let mut room = Vec::new();
    let mut row = Row::new(columns, notation, 0, page, &mut room);
    columns.bare_result_names().zip(values).for_each(|(name, value)| row.value(&jsonl::key(name), *value));
    row.end();
}

/// In the text formats every field is followed by a comma, and `end` takes the last one back.
/// Keys matter only to JSON.
pub(super) struct Row<'a> {
    columns: &'a Columns,
    notation: Notation,
    page: &'a mut Page,
    /// Where the row starts in the page's bytes, and which of its columns is next.
    start: usize,
    column: usize,
    /// For spelling a board in.
    room: &'a mut Vec<u8>,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn new(
        columns: &'a Columns,
        notation: Notation,
        line: u64,
        page: &'a mut Page,
        room: &'a mut Vec<u8>,
    ) -> Self {
        if columns.format() == Format::Parquet {
            page.records.push(line as u32);
        }
        Row { columns, notation, start: page.bytes.len(), page, column: 0, room }
    }

    #[inline]
    fn next_column(&mut self) -> &mut Values {
        if self.page.columns.len() == self.column {
            self.page.columns.push(Values::default());
        }
        self.column += 1;
        &mut self.page.columns[self.column - 1]
    }

    fn put(&mut self, key: &[u8], kind: Kind, text: &[u8]) {
        let (out, is_null) =
            (&mut self.page.bytes, kind == Kind::Absent || kind == Kind::Json && text == b"null");
        match self.columns.format() {
            Format::Parquet if is_null => return self.next_column().push_null(),
            Format::Parquet => return self.next_column().push_text(|out| out.extend_from_slice(text)),
            Format::Jsonl if kind == Kind::Absent => return,
            Format::Jsonl => {
                out.extend((out.len() == self.start).then_some(b'{'));
                out.extend(key);
                if kind == Kind::Json { jsonl::write_raw(text, out) } else { jsonl::write_string(text, out) }
            }
            _ if is_null => {}
            _ => csv::write_cell(text, self.columns.guard(kind == Kind::Cell), out),
        }
        out.push(b',');
    }

    fn board(&mut self, key: &[u8], cells: &[u8]) {
        let mut text = std::mem::take(self.room);
        text.clear();
        self.notation.spell(cells, &mut text);
        self.put(key, Kind::Text, &text);
        *self.room = text;
    }

    #[inline]
    pub fn field(&mut self, key: &[u8], field: &Field<'_>) {
        let size = self.notation.shape.cells();
        if field.kind == Kind::Board && (field.text.len() != size || csv::is_formula(&field.text)) {
            let mut cells = vec![0; size];
            if self.notation.read(&field.text, &mut cells).is_ok() {
                return self.board(key, &cells);
            }
        }
        self.put(key, field.kind, &field.text);
    }

    #[inline(always)]
    pub fn value(&mut self, key: &[u8], value: Value<'_>) {
        let (notation, is_typed) = (self.notation, self.columns.format() == Format::Parquet);
        match value {
            Value::Board(cells) if is_typed => self.next_column().push_text(|out| notation.spell(cells, out)),
            Value::Text(text) if is_typed => self.next_column().push_text(|out| out.extend(text.as_bytes())),
            Value::Null if is_typed => self.next_column().push_null(),
            Value::Number(number) if is_typed => self.next_column().push_number(number as i64),
            Value::Bool(yes) if is_typed => self.next_column().push_number(yes.into()),
            Value::Null => self.put(key, Kind::Json, b"null"),
            Value::Board(cells) => self.board(key, cells),
            Value::Text(text) => self.put(key, Kind::Text, text.as_bytes()),
            Value::Number(number) => self.put(key, Kind::Json, itoa::Buffer::new().format(number).as_bytes()),
            Value::Bool(yes) => self.put(key, Kind::Json, if yes { b"true" } else { b"false" }),
        }
    }

    #[inline]
    pub fn end(self) {
        let out = &mut self.page.bytes;
        let ending: &[u8] = match (self.columns.format(), out.len() - self.start) {
            (Format::Parquet, _) => return,
            (Format::Jsonl, 0) => b"{}\n",
            (Format::Jsonl, _) => b"}\n",
            // An empty line would be no row at all.
            (_, 0 | 1) => b"\"\"\n",
            _ => b"\n",
        };
        out.truncate(self.start.max(out.len().saturating_sub(1)));
        out.extend(ending);
    }
}
