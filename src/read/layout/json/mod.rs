//! JSON Lines, and JSON that is one board, a list of them, or a list inside a wrapper.
//!
//! A record is a board, an object that holds one, or a list of a puzzle and its solution.
//! The document is never parsed whole.

mod intact;
mod syntax;

use self::syntax::{
    Object, first_item, is_bare_word, key_of_opened_list, members, too_deep, two_items, value_length,
};
use super::{Candidate, Cursor, Intact, Layout, Nesting, Scan, Span, Step, step_by_line};
use crate::escape::printable;
use crate::grid::Notation;
use crate::read::ReadOptions;
use crate::read::columns::Sample;
use crate::read::columns::is_solution_name;
use crate::read::fields::{Field, Fields};
use crate::read::line::{Rest, lines, trim};
use crate::read::look::Look;
use crate::table::{Fault, FieldStore, Frame, Kind, Place, Schema};

/// How deep in wrappers a list of puzzles is looked for.
const MAX_WRAPPERS: u32 = 5;

/// Enough objects to tell the columns by, and the most columns that they can make.
const SAMPLE_OBJECTS: usize = 64;
const MAX_COLUMNS: usize = 1024;

struct Json {
    schema: Schema,
    /// How many brackets surround each record. `None` for one record to a line.
    depth: Option<u32>,
    /// The records are an object's members, not a list's items.
    is_keyed: bool,
    /// The keys, in their quotes, of the wrapper's lists that hold something other than puzzles.
    other_lists: Vec<Vec<u8>>,
}

/// The depths that the records could have, the likeliest first.
pub(in crate::read) fn depths(sample: &[u8], rest: Rest) -> Vec<Option<u32>> {
    let (mut count, mut whole) = (0, 0);
    for line in lines(sample, rest).map(|line| trim(line.text)).filter(|line| is_record_line(line)) {
        count += 1;
        whole += usize::from(value_length(line, 0) == Ok(Some(line.len())));
    }
    // A list with a board on each line has commas after them, and is still a list.
    let is_json_lines = whole > 0 && 2 * whole >= count;
    let mut depths: Vec<_> = (0..=MAX_WRAPPERS).map(Some).collect();
    depths.insert(if is_json_lines { 0 } else { depths.len() }, None);
    depths
}

/// The error is an ambiguity, a flag that names no field, or nesting beyond the limit.
pub(in crate::read) fn candidate(
    notation: Notation,
    depth: Option<u32>,
    sample: &[u8],
    rest: Rest,
    options: &ReadOptions,
) -> Result<Candidate, String> {
    let mut json = Json {
        schema: Schema::with_names(notation, [Schema::PUZZLE]),
        depth,
        is_keyed: false,
        other_lists: Vec::new(),
    };
    let mut scan = Scan::new(&json, sample, rest);
    let spans: Vec<Span> = scan.by_ref().collect();
    if scan.at == 0 && scan.broken == Some(too_deep()) {
        return Err(too_deep());
    }
    json.is_keyed = spans.is_empty();
    json.other_lists = other_lists(notation, sample, &spans);
    let records = Scan::new(&json, sample, rest).map(|span| trim(&sample[span.start..span.end]));
    let objects: Vec<Object> = records.filter_map(|record| json.parse(record).ok()?).collect();
    json.schema = schema_of(notation, &objects, options)?.unwrap_or(json.schema);
    Ok(Candidate::new(json, 0))
}

/// Whether it starts like `{"puzzle":{"0":"`, as a table does that pandas wrote column by column.
pub(in crate::read) fn is_by_column(sample: &[u8]) -> bool {
    let pieces: Vec<&[u8]> = sample.splitn(6, |&byte| byte == b'"').map(trim).collect();
    matches!(pieces[..], [b"{", _, [b':', .., b'{'], row, _, _] if row.iter().all(u8::is_ascii_digit))
}

/// The keys of the lists that hold solutions or no boards, provided that another list holds puzzles.
fn other_lists(notation: Notation, sample: &[u8], spans: &[Span]) -> Vec<Vec<u8>> {
    let key_before = |span: &Span| key_of_opened_list(&sample[..span.start]);
    let holds_a_board = |span: &Span| {
        let record = &sample[span.start..span.end];
        let is_board = |text: &[u8]| Look::of(notation, text) != Look::Other;
        members(record)
            .map_or_else(|_| is_board(record), |object| object.iter().any(|(_, field)| is_board(&field.text)))
    };
    let lists = spans.chunk_by(|_, next| key_before(next).is_none());
    let keyed = lists.filter_map(|list| Some((key_before(&list[0])?, list)));
    let (puzzles, others): (Vec<_>, Vec<_>) =
        keyed.partition(|(key, list)| !is_solution_name(key) && list.iter().any(holds_a_board));
    let is_other = |key: &&[u8]| !puzzles.is_empty() && puzzles.iter().all(|(wanted, _)| wanted != key);
    others.iter().map(|(key, _)| *key).filter(is_other).map(Vec::from).collect()
}

/// Lays the objects out as a table, to choose among their members as among columns.
fn schema_of(
    notation: Notation,
    objects: &[Object],
    options: &ReadOptions,
) -> Result<Option<Schema>, String> {
    let mut names: Vec<Vec<u8>> = Vec::new();
    for (name, _) in objects.iter().flatten() {
        if names.len() < MAX_COLUMNS && !names.iter().any(|known| known == name.as_bytes()) {
            names.push(name.clone().into_bytes());
        }
    }
    // An object or a list of boards, even of one, is no board. It is found at a greater depth.
    let holds_records = |field: &Field<'_>| {
        field.text.starts_with(b"{")
            || first_item(&field.text)
                .is_some_and(|item| item.starts_with(b"{") || Look::of(notation, item).is_board())
    };
    let row = |object: &Object| {
        let member = |name: &Vec<u8>| {
            object.iter().find(|(key, field)| key.as_bytes() == name && !holds_records(field))
        };
        names.iter().map(|name| member(name).map(|(_, field)| field.clone()).unwrap_or_default()).collect()
    };
    let rows: Vec<Vec<Field<'_>>> = objects.iter().take(SAMPLE_OBJECTS).map(row).collect();
    if rows.is_empty() {
        Ok(None)
    } else {
        Sample { notation, names: Some(names), rows: &rows }.schema(options)
    }
}

fn is_record_line(line: &[u8]) -> bool {
    !matches!(trim(line), [] | [b'#', ..] | [b'/', b'/', ..])
}

impl Nesting {
    fn open(&mut self, holds_records: bool) {
        *self = Nesting { depth: self.depth + 1, lists: self.lists << 1 | u64::from(holds_records) };
    }

    fn close(&mut self) {
        *self = Nesting { depth: self.depth - 1, lists: self.lists >> 1 };
    }
}

fn gap_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| b",: \t\r\n".contains(byte)).count()
}

impl Json {
    /// Walks into the wrappers bracket by bracket, and takes whole values at the records' depth.
    fn step_in_document(&self, depth: u32, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        let starved = || match rest {
            Rest::None => Step::Broken("the JSON ends before its brackets are closed".into()),
            _ => Step::NeedMore,
        };
        let is_wrapper = nesting.depth < depth;
        let is_in_place = if self.is_keyed { text.starts_with(b"{") } else { nesting.lists & 1 == 1 };
        let is_record = !is_wrapper && (depth == 0 || is_in_place);
        match text.first() {
            None if nesting.depth > 0 => starved(),
            None => Step::NeedMore,
            _ if gap_length(text) > 0 => Step::Skip(gap_length(text)),
            Some(b']' | b'}') if nesting.depth == 0 => Step::Broken("this bracket closes nothing".into()),
            Some(b']' | b'}') => {
                nesting.close();
                Step::Skip(1)
            }
            Some(&bracket @ (b'[' | b'{')) if is_wrapper => {
                nesting.open(bracket == b'[');
                Step::Skip(1)
            }
            Some(_) => match value_length(text, nesting.depth) {
                Err(cause) => Step::Broken(cause),
                Ok(None) => starved(),
                Ok(Some(end)) if is_record => Step::Record(Span { start: 0, anchor: 0, end }),
                Ok(Some(end)) if is_wrapper && self.other_lists.iter().any(|key| *key == text[..end]) => {
                    let value = end + gap_length(&text[end..]);
                    match text.get(value) {
                        Some(b'[') => {
                            nesting.open(false);
                            Step::Skip(value + 1)
                        }
                        Some(_) => Step::Skip(end),
                        None => starved(),
                    }
                }
                Ok(Some(end)) => Step::Skip(end),
            },
        }
    }

    /// A record's named fields, or `None` if it is a board by itself.
    fn parse(&self, record: &[u8]) -> Result<Option<Object>, String> {
        value_length(record, 0)?;
        match record.first() {
            Some(b'{') => members(record)
                .map(Some)
                .map_err(|cause| format!("it is not JSON: {}", printable(&cause.to_string()))),
            // Or else plain lines that start with a label in brackets would pass for JSON.
            _ if is_bare_word(record) && matches!(self.depth, None | Some(0)) => {
                Err("it is not a JSON object, list or string".into())
            }
            _ => Ok(self.pair(record)),
        }
    }

    /// A list of a puzzle and its solution, as if it were an object.
    fn pair(&self, record: &[u8]) -> Option<Object> {
        let boards = two_items(record)?;
        let looks = boards.map(|board| Look::of(self.schema.notation, board));
        let named = [Schema::PUZZLE, Schema::SOLUTION].into_iter().zip(boards);
        matches!(looks, [Look::Open | Look::Damaged, Look::Full]).then(|| {
            named.map(|(name, board)| (name.into(), Field::new(Kind::Board, board.to_vec()))).collect()
        })
    }
}

impl Layout for Json {
    fn name(&self) -> String {
        if self.depth.is_some() { "JSON" } else { "JSON Lines" }.into()
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn skips_solutions(&self) -> bool {
        self.other_lists.iter().any(|key| is_solution_name(key))
    }

    fn frame(&self) -> Frame {
        match self.depth {
            None | Some(0) => Frame::of_lines(b""),
            Some(_) => Frame::of_list(),
        }
    }

    fn step(&self, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        match self.depth {
            Some(depth) => self.step_in_document(depth, text, rest, nesting),
            None => step_by_line(text, rest, is_record_line),
        }
    }

    fn cuts_at_any_line(&self, _: &[u8]) -> bool {
        self.depth.is_none()
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let record = trim(record);
        fields.known.resize(self.schema.names.len(), Field::default());
        let outcome = self.parse(record);
        if let Ok(Some(object)) = outcome {
            object.into_iter().for_each(|(name, field)| fields.set(&self.schema, &name, field));
            return Ok(());
        }
        let (Place::Column(column) | Place::Run(column)) = self.schema.puzzle;
        fields.known[column] =
            match record.starts_with(b"\"").then(|| serde_json::from_slice::<String>(record)) {
                Some(Ok(text)) => Field::new(Kind::Board, text.into_bytes()),
                _ => Field::new(Kind::Board, record),
            };
        outcome.map(drop).map_err(Fault::Syntax)
    }

    #[inline(always)]
    fn read_intact(
        &self,
        text: &[u8],
        cursor: &Cursor,
        cells: &mut [u8],
        fields: &mut FieldStore,
    ) -> Option<Intact> {
        self.read_record(text, cursor, cells, fields)
    }
}
