//! Rows of the formats that have columns: the input's own fields, then the job's results.

use std::sync::Arc;

use super::csv::{self, Guard};
use super::{Format, jsonl};
use crate::escape::{decode, printable};
use crate::grid::Notation;
use crate::read::{Field, Fields, Kind, Place, Source};

/// One result of a job, for one record.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    Board(&'a [u8]),
    Text(&'a str),
    Number(u64),
    Bool(bool),
}

/// Boards to write in place of a record's own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Replacement<'a> {
    pub puzzle: Option<&'a [u8]>,
    pub solution: Option<&'a [u8]>,
}

/// The columns of an output.
pub(crate) struct Columns {
    format: Format,
    for_spreadsheet: bool,
    /// The inputs' own, and whether each name comes from a table.
    own: Vec<(Vec<u8>, bool)>,
    results: &'static [&'static str],
}

/// The place among `own` of each of `names`. A repeated name takes the next column of that name.
fn places(own: &[(Vec<u8>, bool)], names: &[Vec<u8>]) -> Vec<Option<usize>> {
    let mut free = std::collections::HashMap::<&[u8], Vec<usize>>::new();
    own.iter().enumerate().rev().for_each(|(at, (name, _))| free.entry(name).or_default().push(at));
    names.iter().map(|name| free.get_mut(&name[..])?.pop()).collect()
}

/// Prefixes a result's name for as long as the input uses it.
fn unused_name(name: &str, is_used: impl Fn(&[u8]) -> bool) -> String {
    let mut name = name.to_owned();
    while is_used(name.as_bytes()) {
        name.insert_str(0, "sudomill_");
    }
    name
}

fn same_name(a: &[u8], b: &[u8]) -> bool {
    a.trim_ascii().eq_ignore_ascii_case(b)
}

impl Columns {
    /// Every column of every source, in order of appearance, and then the results.
    pub fn new(
        format: Format,
        for_spreadsheet: bool,
        sources: &[Arc<Source>],
        results: &'static [&'static str],
    ) -> Columns {
        let mut own = Vec::new();
        for source in sources {
            let names = &source.schema().names;
            let new = names.iter().zip(places(&own, names)).filter(|(_, place)| place.is_none());
            own.extend(new.map(|(name, _)| (name.clone(), source.layout.is_table())));
        }
        Columns { format, for_spreadsheet, own, results }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    fn guard(&self, is_from_table: bool) -> Guard {
        match (self.for_spreadsheet, is_from_table) {
            (true, _) => Guard::Everything,
            (false, true) => Guard::Nothing,
            (false, false) => Guard::Formulas,
        }
    }

    fn result_names(&self) -> impl Iterator<Item = String> {
        self.results
            .iter()
            .map(|name| unused_name(name, |name| self.own.iter().any(|(own, _)| same_name(own, name))))
    }

    /// What comes before the first row.
    pub fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if self.format == Format::Csv {
            let results = self.result_names().map(|name| (name.into_bytes(), false));
            for (name, is_from_table) in self.own.iter().cloned().chain(results) {
                csv::write_cell(&name, self.guard(is_from_table), &mut header);
                header.push(b',');
            }
            header.pop().inspect(|_| header.push(b'\n'));
        }
        header
    }

    /// Writes a row that has results only.
    pub fn write_results(&self, notation: Notation, values: &[Value<'_>], out: &mut Vec<u8>) {
        let mut row = Row { columns: self, notation, start: out.len(), out, spelled: &mut Vec::new() };
        self.results
            .iter()
            .zip(values)
            .for_each(|(name, value)| row.value(&json_key(name.as_bytes()), *value));
        row.end();
    }
}

fn json_key(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    jsonl::write_string(name, &mut key);
    key.push(b':');
    key
}

/// Writes the rows of one source.
pub(crate) struct RowWriter<'a> {
    columns: &'a Columns,
    source: &'a Source,
    /// For each column to write: the record's field, if the source has it, and its JSON key.
    own: Vec<(Option<usize>, Vec<u8>)>,
    result_names: Vec<String>,
    result_keys: Vec<Vec<u8>>,
    fields: Fields<'a>,
    spelled: Vec<u8>,
    /// The names of fields that a CSV header had no column for.
    pub left_out: Vec<String>,
}

impl<'a> RowWriter<'a> {
    pub fn new(columns: &'a Columns, source: &'a Source) -> Self {
        let names = &source.schema().names;
        let mut own = vec![(None, Vec::new()); columns.own.len()];
        let (mut left_out, mut keys) = (Vec::new(), std::collections::HashSet::new());
        for (field, (name, place)) in names.iter().zip(places(&columns.own, names)).enumerate() {
            // An object needs a key of its own for each field.
            let mut name =
                if name.is_empty() { format!("column_{}", field + 1).into_bytes() } else { name.clone() };
            while !keys.insert(name.clone()) {
                name.extend(format!("_{}", field + 1).bytes());
            }
            match place {
                Some(place) => own[place] = (Some(field), json_key(&name)),
                None if columns.format == Format::Jsonl => own.push((Some(field), json_key(&name))),
                None => left_out.push(printable(&decode(&name))),
            }
        }
        let result_names: Vec<String> =
            columns.result_names().map(|name| unused_name(&name, |name| keys.contains(name))).collect();
        let result_keys = result_names.iter().map(|name| json_key(name.as_bytes())).collect();
        RowWriter {
            columns,
            source,
            own,
            result_names,
            result_keys,
            fields: Fields::default(),
            spelled: Vec::new(),
            left_out,
        }
    }

    pub fn write(
        &mut self,
        record: &'a [u8],
        replacement: Replacement<'_>,
        values: &[Value<'_>],
        out: &mut Vec<u8>,
    ) {
        let (schema, is_json) = (self.source.schema(), self.columns.format == Format::Jsonl);
        self.fields.clear();
        // A record that cannot be taken apart has been reported, and what was saved of it is written.
        _ = self.source.layout.split(record, &mut self.fields);
        for (place, board) in
            [(Some(schema.puzzle), replacement.puzzle), (schema.solution, replacement.solution)]
        {
            if let (Some(place), Some(board)) = (place, board) {
                replace(&mut self.fields.known, place, schema.notation, board);
            }
        }

        let mut row = Row {
            columns: self.columns,
            notation: schema.notation,
            start: out.len(),
            out,
            spelled: &mut self.spelled,
        };
        for (field, key) in &self.own {
            row.field(key, field.and_then(|at| self.fields.known.get(at)).unwrap_or(&Field::default()));
        }
        for (name, field) in &self.fields.late {
            if is_json {
                let clashes = self.result_names.contains(name);
                row.field(
                    &json_key(if clashes { format!("input_{name}") } else { name.clone() }.as_bytes()),
                    field,
                );
            } else if self.left_out.len() < 20 && !self.left_out.contains(&printable(name)) {
                self.left_out.push(printable(name));
            }
        }
        self.result_keys.iter().zip(values).for_each(|(key, value)| row.value(key, *value));
        // A row that is longer than its header stays so, behind the results, which keep their columns.
        let used =
            self.fields.known.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1);
        for at in schema.names.len()..used {
            row.field(&json_key(format!("column_{}", at + 1).as_bytes()), &self.fields.known[at]);
        }
        row.end();
    }
}

/// Puts another board in a record's fields, spelled with the same blank where that is plain.
fn replace(fields: &mut [Field<'_>], place: Place, notation: Notation, board: &[u8]) {
    let (first, width) = match place {
        Place::Column(at) => (at, board.len()),
        Place::Run(first) => (first, 1),
    };
    let Some(fields) = fields.get_mut(first..first + board.len() / width) else { return };
    let uses_zeros =
        notation.value(b'0') == Some(0) && !fields.iter().any(|field| field.text.contains(&b'.'));
    for (field, cells) in fields.iter_mut().zip(board.chunks(width)) {
        let symbol = |&digit: &u8| if digit == 0 && uses_zeros { b'0' } else { notation.symbol(digit) };
        *field = Field::new(Kind::Text, cells.iter().map(symbol).collect::<Vec<u8>>());
    }
}

/// One row in the making. Every field is followed by a comma, and `end` takes the last one back.
struct Row<'a> {
    columns: &'a Columns,
    notation: Notation,
    out: &'a mut Vec<u8>,
    start: usize,
    spelled: &'a mut Vec<u8>,
}

impl Row<'_> {
    fn is_json(&self) -> bool {
        self.columns.format == Format::Jsonl
    }

    fn put(&mut self, key: &[u8], kind: Kind, text: &[u8]) {
        if self.is_json() {
            self.out.extend((self.out.len() == self.start).then_some(b'{'));
            self.out.extend(key);
            if kind == Kind::Json {
                jsonl::write_raw(text, self.out)
            } else {
                jsonl::write_string(text, self.out)
            }
        } else if kind != Kind::Json || text != b"null" {
            csv::write_cell(text, self.columns.guard(kind == Kind::Cell), self.out);
        }
        self.out.push(b',');
    }

    fn board(&mut self, key: &[u8], cells: &[u8]) {
        let mut spelled = std::mem::take(self.spelled);
        spelled.clear();
        self.notation.spell(cells, &mut spelled);
        self.put(key, Kind::Text, &spelled);
        *self.spelled = spelled;
    }

    fn field(&mut self, key: &[u8], field: &Field<'_>) {
        let size = self.notation.shape.cells();
        match field.kind {
            Kind::Absent if self.is_json() => {}
            Kind::Board if field.text.len() != size || csv::is_formula(&field.text) => {
                let mut cells = vec![0; size];
                match self.notation.read(&field.text, &mut cells) {
                    Ok(()) => self.board(key, &cells),
                    Err(_) => self.put(key, Kind::Text, &field.text),
                }
            }
            kind => self.put(key, kind, &field.text),
        }
    }

    fn value(&mut self, key: &[u8], value: Value<'_>) {
        match value {
            Value::Null => self.put(key, Kind::Json, b"null"),
            Value::Board(cells) => self.board(key, cells),
            Value::Text(text) => self.put(key, Kind::Text, text.as_bytes()),
            Value::Number(number) => self.put(key, Kind::Json, itoa::Buffer::new().format(number).as_bytes()),
            Value::Bool(yes) => self.put(key, Kind::Json, if yes { b"true" } else { b"false" }),
        }
    }

    fn end(self) {
        let ending: &[u8] = match (self.is_json(), self.out.len() - self.start) {
            (true, 0) => b"{}\n",
            (true, _) => b"}\n",
            // An empty line would be no row at all.
            (false, 0 | 1) => b"\"\"\n",
            (false, _) => b"\n",
        };
        self.out.truncate(self.start.max(self.out.len().saturating_sub(1)));
        self.out.extend(ending);
    }
}
