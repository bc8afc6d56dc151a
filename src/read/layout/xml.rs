//! OpenSudoku XML: a `<game data="..."/>` element for each puzzle.

use quick_xml::Reader;
use quick_xml::events::Event;

use super::{Candidate, Layout, Nesting, Scan, Span, Step};
use crate::escape::{decode, printable};
use crate::grid::Notation;
use crate::read::fields::{Field, Fields};
use crate::read::line::Rest;
use crate::table::{Fault, Frame, Kind, Schema};

/// The longest tag that can be read if it is not UTF-8.
const LATIN_1_TAG: usize = 16 << 10;

struct Xml {
    schema: Schema,
    /// All that comes before the first game.
    opening: Vec<u8>,
    closing: Vec<u8>,
}

pub(in crate::read) fn candidate(notation: Notation, sample: &[u8], rest: Rest) -> Candidate {
    let mut xml = Xml {
        schema: Schema::with_names(notation, [Schema::PUZZLE]),
        opening: Vec::new(),
        closing: Vec::new(),
    };
    if let Some(first) = Scan::new(&xml, sample, rest).next() {
        let mut fields = Fields::default();
        _ = xml.split(&sample[first.start..first.end], &mut fields);
        let others = fields.late.iter().map(|(name, _)| name.as_str());
        xml.schema = Schema::with_names(notation, std::iter::once(Schema::PUZZLE).chain(others));
        xml.opening = sample[..first.start].to_vec();
        xml.closing = closing_tags(decode(&xml.opening).as_bytes());
    }
    Candidate::new(xml, 0)
}

/// A reader that can start in the middle of a document.
fn reader(text: &[u8]) -> Reader<&[u8]> {
    let mut reader = Reader::from_reader(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    reader
}

fn closing_tags(opening: &[u8]) -> Vec<u8> {
    let (mut reader, mut open) = (reader(opening), Vec::new());
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => open.push(format!("\n</{}>", tag.name().as_ref()).into_bytes()),
            Ok(Event::End(_)) => _ = open.pop(),
            Ok(Event::Eof) | Err(_) => return open.into_iter().rev().flatten().chain(*b"\n").collect(),
            Ok(_) => {}
        }
    }
}

/// The app's own exports write each cell as `digit|notes|is editable|`; the givens are not editable.
fn givens_of_export(data: &[u8]) -> Option<Vec<u8>> {
    let cells = data.strip_prefix(b"version:")?.trim_ascii_start().get(1..)?.trim_ascii();
    let parts: Vec<&[u8]> = cells.split(|&byte| byte == b'|').collect();
    Some(
        parts
            .chunks_exact(3)
            .flat_map(|cell| if cell[2] == b"0" { cell[0] } else { b"0" })
            .copied()
            .collect(),
    )
}

impl Layout for Xml {
    fn name(&self) -> String {
        "OpenSudoku XML".into()
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn frame(&self) -> Frame {
        Frame {
            opening: self.opening.clone(),
            between: "\n  ".into(),
            closing: self.closing.clone(),
            ends_lines: false,
        }
    }

    fn step(&self, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        let starved =
            |cause: &str| if rest == Rest::None { Step::Broken(cause.into()) } else { Step::NeedMore };
        match memchr::memchr(b'<', text).unwrap_or(text.len()) {
            0 if text.is_empty() && nesting.depth == 0 => return Step::NeedMore,
            0 => {}
            length => return Step::Skip(length),
        }
        let mut reader = reader(text);
        match reader.read_event() {
            Ok(Event::Empty(tag)) if tag.name().as_ref() == "game" => {}
            Ok(Event::Start(tag)) if tag.name().as_ref() == "game" => {
                if reader.read_to_end(tag.name()).is_err() {
                    return starved("this game element is never closed");
                }
            }
            // The parser wants UTF-8. To find the end of a tag, any stand-in for Latin-1 will do.
            Err(quick_xml::Error::Encoding(_)) if !text.is_ascii() => {
                let tag = &text[..text.len().min(LATIN_1_TAG)];
                let ascii: Vec<u8> =
                    tag.iter().map(|&byte| if byte.is_ascii() { byte } else { b'?' }).collect();
                return self.step(&ascii, if tag.len() < text.len() { Rest::Ready } else { rest }, nesting);
            }
            Ok(Event::Eof) | Err(_) => return starved("the XML ends before its elements are closed"),
            Ok(event) => {
                match event {
                    Event::Start(_) => nesting.depth = nesting.depth.saturating_add(1),
                    Event::End(_) => nesting.depth = nesting.depth.saturating_sub(1),
                    _ => {}
                }
                return Step::Skip(reader.buffer_position() as usize);
            }
        }
        Step::Record(Span { start: 0, anchor: 0, end: reader.buffer_position() as usize })
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let broken = |cause: &dyn std::fmt::Display| {
            Fault::Syntax(format!("it is not XML: {}", printable(&cause.to_string())))
        };
        let record = decode(record);
        fields.known.resize(self.schema.names.len(), Field::default());
        let Ok(Event::Empty(tag) | Event::Start(tag)) = reader(record.as_bytes()).read_event() else {
            return Err(broken(&"no tag"));
        };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|cause| broken(&cause))?;
            let value = quick_xml::escape::unescape(&attribute.value)
                .map_err(|cause| broken(&cause))?
                .into_owned()
                .into_bytes();
            match attribute.key.as_ref() {
                "data" => fields.set(
                    &self.schema,
                    Schema::PUZZLE,
                    Field::new(Kind::Board, givens_of_export(&value).unwrap_or(value)),
                ),
                Schema::PUZZLE => {}
                name => fields.set(&self.schema, name, Field::new(Kind::Text, value)),
            }
        }
        Ok(())
    }
}
