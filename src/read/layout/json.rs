//! JSON Lines, and JSON that is one board, a list of them, or a list inside a wrapper.
//!
//! A record is a board or an object that holds one. The document is never parsed whole.

use std::borrow::Cow;
use std::fmt;

use memchr::memchr2;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Candidate, Frame, Layout, Nesting, Scan, Span, Step, step_by_line};
use crate::escape::{decode, printable};
use crate::grid::Notation;
use crate::read::ReadOptions;
use crate::read::columns::Sample;
use crate::read::fields::{Fault, Field, Fields, Kind, Place, Schema};
use crate::read::line::{Rest, trim};

const MAX_NESTING: u32 = 64;

/// How deep in wrappers a list of puzzles is looked for.
pub(in crate::read) const MAX_WRAPPERS: u32 = 5;

struct Json {
    schema: Schema,
    /// How many brackets surround each record. `None` for one record to a line.
    depth: Option<u32>,
}

/// The error is an ambiguity, a flag that names no field, or nesting beyond the limit.
pub(in crate::read) fn candidate(
    notation: Notation,
    depth: Option<u32>,
    sample: &[u8],
    rest: Rest,
    options: &ReadOptions,
) -> Result<Candidate, String> {
    let mut json = Json { schema: Schema::with_names(notation, [Schema::PUZZLE]), depth };
    let mut scan = Scan::new(&json, sample, rest);
    let objects: Vec<_> =
        scan.by_ref().filter_map(|span| members(trim(&sample[span.start..span.end])).ok()).collect();
    if scan.broken.is_some_and(|cause| cause == too_deep()) && scan.at == 0 {
        return Err(too_deep());
    }
    let mut names: Vec<Vec<u8>> = Vec::new();
    for (name, _) in objects.iter().flatten() {
        if !names.iter().any(|known| known == name.as_bytes()) && names.len() < 1024 {
            names.push(name.clone().into_bytes());
        }
    }
    let in_order = |object: &Vec<(String, Field<'static>)>| -> Vec<Field<'static>> {
        let find = |name: &Vec<u8>| object.iter().find(|member| member.0.as_bytes() == name);
        names.iter().map(|name| find(name).map(|member| member.1.clone()).unwrap_or_default()).collect()
    };
    let rows: Vec<_> = objects.iter().take(64).map(in_order).collect();
    if !rows.is_empty()
        && let Some(schema) = (Sample { notation, names: Some(names), rows: &rows }).schema(options)?
    {
        json.schema = schema;
    }
    Ok(Candidate::new(json, 0))
}

fn too_deep() -> String {
    format!("its JSON is nested deeper than the limit of {MAX_NESTING} levels")
}

/// The length of the string, list, object or word at the start of `text`. `None` if it is not whole.
/// Only brackets and quotes are looked at.
fn value_length(text: &[u8], outer_depth: u32) -> Result<Option<usize>, String> {
    let (mut at, mut depth) = (0, outer_depth);
    if !matches!(text.first(), Some(b'"' | b'[' | b'{')) {
        return Ok(text
            .iter()
            .skip(1)
            .position(|byte| b",:]} \t\r\n".contains(byte))
            .map(|length| length + 1));
    }
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' if depth == MAX_NESTING => return Err(too_deep()),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'"' => loop {
                let Some(found) = text.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) else {
                    return Ok(None);
                };
                at += found + 1;
                if text[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            _ => continue,
        }
        if depth == outer_depth {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// An object's members in their order.
fn members(text: &[u8]) -> serde_json::Result<Vec<(String, Field<'static>)>> {
    struct Members;
    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, Field<'static>)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
                let field =
                    match value.get().starts_with('"').then(|| serde_json::from_str::<String>(value.get())) {
                        Some(Ok(text)) => Field::new(Kind::Text, text.into_bytes()),
                        _ => Field::new(Kind::Json, value.get().as_bytes().to_vec()),
                    };
                members.push((name, field));
            }
            Ok(members)
        }
    }
    let text = decode(text);
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.deserialize_map(Members).and_then(|members| parser.end().map(|()| members))
}

impl Json {
    fn step_in_document(depth: u32, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        let cut_short = || Step::Broken("the JSON ends before its brackets are closed".into());
        let gap = text.iter().take_while(|byte| b",: \t\r\n".contains(byte)).count();
        let is_record = nesting.depth == depth && (depth == 0 || nesting.lists & 1 == 1);
        match text.get(gap) {
            _ if gap > 0 => Step::Skip(gap),
            None if rest == Rest::None && nesting.depth > 0 => cut_short(),
            None => Step::NeedMore,
            Some(b']' | b'}') if nesting.depth == 0 => Step::Broken("this bracket closes nothing".into()),
            Some(b']' | b'}') => {
                *nesting = Nesting { depth: nesting.depth - 1, lists: nesting.lists >> 1 };
                Step::Skip(1)
            }
            Some(&bracket @ (b'[' | b'{')) if !is_record && nesting.depth < depth => {
                *nesting = Nesting {
                    depth: nesting.depth + 1,
                    lists: nesting.lists << 1 | u64::from(bracket == b'['),
                };
                Step::Skip(1)
            }
            Some(_) => match value_length(text, nesting.depth) {
                Err(cause) => Step::Broken(cause),
                Ok(Some(end)) if is_record => Step::Record(Span { start: 0, anchor: 0, end }),
                Ok(Some(end)) => Step::Skip(end),
                Ok(None) if rest == Rest::None => cut_short(),
                Ok(None) => Step::NeedMore,
            },
        }
    }
}

impl Layout for Json {
    fn name(&self) -> String {
        if self.depth.is_some() { "JSON" } else { "JSON Lines" }.into()
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn frame(&self) -> Frame {
        match self.depth {
            None | Some(0) => Frame::of_lines(b""),
            Some(_) => Frame {
                opening: "[\n".into(),
                between: ",\n".into(),
                closing: "\n]\n".into(),
                ends_lines: false,
            },
        }
    }

    fn step(&self, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        match self.depth {
            Some(depth) => Json::step_in_document(depth, text, rest, nesting),
            None => {
                step_by_line(text, rest, |line| !matches!(trim(line), [] | [b'#', ..] | [b'/', b'/', ..]))
            }
        }
    }

    fn cuts_at_any_line(&self, _: &[u8]) -> bool {
        self.depth.is_none()
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let record = trim(record);
        let mut board: Cow<'a, [u8]> = record.into();
        let mut outcome = value_length(record, 0).map(drop).map_err(Fault::Syntax);
        match record.first() {
            _ if outcome.is_err() => {}
            Some(b'{') => match members(record) {
                Ok(members) => {
                    fields.known.resize(self.schema.names.len(), Field::default());
                    members.into_iter().for_each(|(name, field)| fields.set(&self.schema, &name, field));
                    return Ok(());
                }
                Err(cause) => {
                    outcome = Err(Fault::Syntax(format!("it is not JSON: {}", printable(&cause.to_string()))))
                }
            },
            Some(b'"') => {
                board =
                    serde_json::from_slice::<String>(record).map_or(board, |text| text.into_bytes().into())
            }
            _ => {}
        }
        fields.known.resize(self.schema.names.len(), Field::default());
        let (Place::Column(column) | Place::Run(column)) = self.schema.puzzle;
        fields.known[column] = Field::new(Kind::Board, board);
        outcome
    }
}
