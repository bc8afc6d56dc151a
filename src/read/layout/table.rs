//! Delimited tables, with or without a header and title rows.

use memchr::{memchr, memchr2};

use super::delimited::Delimiter;
use super::{Candidate, Frame, Layout, MAX_RECORD, Nesting, Span, Step};
use crate::grid::{Notation, is_rule};
use crate::read::ReadOptions;
use crate::read::columns::{Sample, is_puzzle_name};
use crate::read::fields::{Fault, Field, Fields, Place, Schema};
use crate::read::line::{Rest, is_comment, line_at, trim};
use crate::read::look::Look;

/// Enough rows to tell the columns by.
const SAMPLE_ROWS: usize = 64;

struct Table {
    delimiter: Delimiter,
    schema: Schema,
    /// As the file has it, with its line end. Empty if there is none.
    header: Vec<u8>,
}

struct Row<'a> {
    start: usize,
    text: &'a [u8],
    fields: Vec<Field<'a>>,
}

impl Row<'_> {
    fn texts(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.fields.iter().map(|field| trim(&field.text))
    }

    fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    /// Whether the row holds a board, even a damaged one.
    fn is_data(&self, notation: Notation) -> bool {
        let cells = self.texts().filter(|text| notation.read_cell(text).is_some()).count();
        let is_run = 4 * cells >= 3 * notation.shape.cells() && self.filled() > 2;
        (is_run || self.texts().any(|text| Look::of(notation, text) != Look::Other))
            && !(is_comment(trim(self.text))
                && Look::of(notation, self.texts().next().unwrap_or_default()) != Look::Other)
            && !trim(self.text).starts_with(b"# ")
    }

    fn names_a_column(&self, options: &ReadOptions) -> bool {
        let is_flagged = |text: &[u8]| {
            options.column.as_ref().is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(text))
        };
        self.texts().any(|text| is_puzzle_name(text) || is_flagged(text))
    }
}

/// A table in a file, and whether the file says that it is one by naming a puzzle column.
pub(in crate::read) struct Found {
    pub candidate: Candidate,
    pub is_named: bool,
}

/// The error is an ambiguity, or a flag that names no column.
pub(in crate::read) fn candidate(
    notation: Notation,
    delimiter: u8,
    sample: &[u8],
    rest: Rest,
    options: &ReadOptions,
) -> Result<Option<Found>, String> {
    let delimiter = Delimiter(delimiter);
    let (rows, first_data) = first_rows(notation, delimiter, sample, rest);
    let Some(first_data) = first_data else { return Ok(None) };
    let is_data = |row: &&Row<'_>| row.is_data(notation);
    let data: Vec<_> = rows[first_data..].iter().filter(is_data).map(|row| row.fields.clone()).collect();
    let mut columns = Sample { notation, names: None, rows: &data };
    let width = columns.width();

    let header = find_header(&rows[..first_data], &rows[first_data], width, options);
    let is_named = header.is_some_and(|header| header.names_a_column(options));
    // A line with a comma in it is not yet a table, nor is a board whose cells are separated by them.
    let is_one_board = header.is_none() && Look::of(notation, rows[first_data].text).is_board();
    if !is_named
        && (width < 2 && !sample[rows[first_data].start..].starts_with(b"\"") || is_one_board && width > 2)
    {
        return Ok(None);
    }
    if width < 2
        && (delimiter.0 != b',' || !data.iter().any(|row| Look::of(notation, &row[0].text).is_board()))
    {
        return Ok(None);
    }
    columns.names = header.map(|header| {
        let mut names: Vec<Vec<u8>> = header.fields.iter().map(|field| field.text.to_vec()).collect();
        // R leaves out the name of its column of row numbers.
        if width == names.len() + 1
            && data.iter().all(|row| row.last().is_some_and(|last| !trim(&last.text).is_empty()))
        {
            let named = header.texts().position(is_puzzle_name);
            let is_shifted = named.is_some_and(|at| {
                data.iter().all(|row| row.get(at).is_some_and(|field| field.text.len() < 12))
            });
            names.insert(if is_shifted { 0 } else { names.len() }, Vec::new());
        }
        names
    });
    let Some(schema) = columns.schema(options)? else { return Ok(None) };
    if delimiter.0 == b' ' && options.column.is_none() && !matches!(schema.puzzle, Place::Run(_)) {
        return Ok(None);
    }
    let preamble = match header {
        Some(header) => header.start + header.text.len(),
        // A row as wide as the others is no title, even if its puzzle is gone.
        None => rows
            .iter()
            .find(|row| row.is_data(notation) || row.fields.len() == width && row.filled() > 1)
            .map_or(0, |row| row.start),
    };
    let table = Table { delimiter, schema, header: header.map_or(Vec::new(), |header| header.text.to_vec()) };
    Ok(Some(Found { candidate: Candidate::new(table, preamble), is_named }))
}

/// The rows up to a good many with boards, and the index of the first of those.
fn first_rows(
    notation: Notation,
    delimiter: Delimiter,
    sample: &[u8],
    rest: Rest,
) -> (Vec<Row<'_>>, Option<usize>) {
    let (mut rows, mut first_data, mut start) = (Vec::new(), None, 0);
    while let Some(length) = delimiter.row_end(&sample[start..], rest) {
        let mut row = Row { start, text: &sample[start..start + length], fields: Vec::new() };
        start += length;
        _ = delimiter.split(row.text, &mut row.fields);
        first_data = first_data.or_else(|| row.is_data(notation).then_some(rows.len()));
        if row.filled() > 0 {
            rows.push(row);
        }
        if first_data.is_some_and(|first| rows.len() >= first + SAMPLE_ROWS) {
            break;
        }
    }
    (rows, first_data)
}

/// The header among the rows before the first board: the one with a known name, or else the
/// fullest that is as wide as the table and has a word where the boards are.
fn find_header<'a>(
    leading: &'a [Row<'a>],
    data: &Row<'_>,
    width: usize,
    options: &ReadOptions,
) -> Option<&'a Row<'a>> {
    let longest =
        (0..data.fields.len()).max_by_key(|&at| (data.fields[at].text.len(), std::cmp::Reverse(at)))?;
    let could_be = |row: &&Row<'_>| {
        let is_numbered = row
            .texts()
            .filter(|text| !text.is_empty())
            .zip(0..)
            .all(|(text, at): (_, u32)| text == at.to_string().as_bytes());
        let has_word = row
            .texts()
            .nth(longest)
            .is_some_and(|text| text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()));
        let fits = row.fields.len().abs_diff(width) <= 1 && 2 * row.filled() > width.min(3);
        row.names_a_column(options) && (row.filled() > 1 || fits || width == 1)
            || fits && !is_comment(trim(row.text)) && (has_word || is_numbered || width > 80)
    };
    leading.iter().filter(could_be).max_by_key(|row| (row.names_a_column(options), row.filled()))
}

impl Table {
    /// Empty rows, Markdown's rules and comments are no records. `#12` may be an id, though.
    fn is_record(&self, row: &[u8]) -> bool {
        let text = trim(row);
        if is_comment(text) || is_rule(text) {
            let (mut fields, mut cells) = (Fields::default(), vec![0; self.schema.notation.shape.cells()]);
            _ = self.delimiter.split(row, &mut fields.known);
            let is_spreadsheet_error = [&b"#N/A"[..], b"#NAME?", b"#VALUE!", b"#REF!", b"#NUM!"]
                .iter()
                .any(|error| text.starts_with(error));
            return is_spreadsheet_error || self.schema.read(self.schema.puzzle, &fields, &mut cells).is_ok();
        }
        // A lone pair of quotes is how writers spell a row whose one field is empty.
        text == b"\"\"" || !text.iter().all(|&byte| byte == self.delimiter.0 || byte == b' ' || byte == b'"')
    }
}

impl Layout for Table {
    fn name(&self) -> String {
        let header = if self.header.is_empty() { "no header" } else { "header" };
        format!("table ({}, {header})", self.delimiter.name())
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn is_table(&self) -> bool {
        true
    }

    fn frame(&self) -> Frame {
        Frame::of_lines(&self.header)
    }

    fn step(&self, text: &[u8], rest: Rest, _: &mut Nesting) -> Step {
        match self.delimiter.row_end(text, rest) {
            Some(end) if self.is_record(&text[..end]) => Step::Record(Span { start: 0, anchor: 0, end }),
            Some(end) => Step::Skip(end),
            None => Step::NeedMore,
        }
    }

    fn cuts_at_any_line(&self, text: &[u8]) -> bool {
        memchr(b'"', text).is_none()
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        self.delimiter.split(record, &mut fields.known)
    }

    #[inline]
    fn read_plain(&self, text: &[u8], cells: &mut [u8]) -> Option<usize> {
        let (Place::Column(column), delimiter) = (self.schema.puzzle, self.delimiter.0) else { return None };
        let mut start = 0;
        for _ in 0..column {
            start += memchr(delimiter, &text[start..])? + 1;
        }
        let end = start + cells.len();
        let is_plain = delimiter != b' '
            && text.get(end).is_some_and(|&next| next == delimiter || next == b'\n' || next == b'\r')
            && (start == 0 || memchr2(b'\n', b'\r', &text[..start]).is_none())
            && self.schema.notation.read_compact(&text[start..end], cells);
        is_plain
            .then(|| line_at(text, end, Rest::None))?
            .map(|line| line.end)
            .filter(|&end| end <= MAX_RECORD)
    }
}
