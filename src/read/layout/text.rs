//! Free text, such as source code or a forum post. Each board that the finder sees is a record.

use std::sync::Arc;

use super::{Candidate, Layout, Nesting, Span, Step};
use crate::grid::{Finder, Found, Notation, format_marks};
use crate::read::between::Uncommented;
use crate::read::fields::{Field, Fields};
use crate::read::line::{Rest, whole_lines};
use crate::table::{Fault, Frame, Kind, Schema};

/// A step looks at no more than this, so that where it ends does not depend on how much has been read.
const WINDOW: usize = 128 << 10;

pub(in crate::read) const NAME: &str = "text";

struct FreeText(Schema);

pub(in crate::read) fn candidate(notation: Notation) -> Candidate {
    Candidate::new(FreeText(Schema::with_names(notation, [Schema::PUZZLE])), 0)
}

/// Whether the text before the first board is source code: it opens a bracket after a name, or assigns a string.
pub(in crate::read) fn is_code(notation: Notation, sample: &[u8]) -> bool {
    let Some(first) = Uncommented::new(notation, sample).next() else { return false };
    let lead = &sample[..(first.span.start + 1).min(sample.len())];
    let (mut open, mut before) = (Vec::new(), b'\n');
    for &byte in lead.iter().filter(|byte| !byte.is_ascii_whitespace()) {
        match byte {
            b'[' | b'(' | b'{' => open.push(before.is_ascii_alphabetic() || b"=:!]>".contains(&before)),
            b']' | b')' | b'}' => _ = open.pop(),
            _ => {}
        }
        before = byte;
    }
    open.contains(&true) || lead.windows(3).any(|three| matches!(three, [b'=', b' ', b'"' | b'\'' | b'`']))
}

impl Layout for FreeText {
    fn name(&self) -> String {
        NAME.into()
    }

    fn schema(&self) -> &Schema {
        &self.0
    }

    fn resized(&self, notation: Notation) -> Option<Arc<dyn Layout>> {
        Some(candidate(notation).layout)
    }

    fn frame(&self) -> Frame {
        Frame { between: "\n".into(), ..Frame::of_lines(b"") }
    }

    fn step(&self, text: &[u8], rest: Rest, _: &mut Nesting) -> Step {
        let window = &text[..text.len().min(WINDOW)];
        let mut boards = Uncommented::new(self.0.notation, window);
        let found = boards.next().map(|found| found.span);
        let (is_cut, is_sure) = (window.len() == WINDOW, !boards.finder.has_reached_the_end());
        let may_go_on = !is_cut && rest != Rest::None;
        match found {
            _ if may_go_on && !is_sure => Step::NeedMore,
            Some(span) if is_sure || !is_cut || span.start < WINDOW / 2 => {
                // Brackets and quotes go with the board, so that a copy of it has both halves of each.
                let opening =
                    text[..span.start].iter().rev().take_while(|byte| b"[({\"'".contains(byte)).count();
                let closing = window[span.end..].iter().take_while(|byte| b"])}\"'".contains(byte)).count();
                Step::Record(Span {
                    start: span.start - opening,
                    anchor: span.start,
                    end: span.end + closing,
                })
            }
            _ if is_cut => Step::Skip(
                Some(whole_lines(&window[..WINDOW / 2])).filter(|&end| end > 0).unwrap_or(WINDOW / 2 - 1),
            ),
            _ if text.is_empty() => Step::NeedMore,
            _ => Step::Skip(text.len()),
        }
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let notation = self.0.notation;
        let mut boards = Finder::new(notation, record);
        let board = match (boards.next(), boards.next()) {
            (Some(Found { board, .. }), None) => board.map_err(Fault::from),
            _ => Err(Fault::Syntax("its cells do not make one board".into())),
        };
        let text = match &board {
            Ok(board) => board
                .marks
                .as_deref()
                .map_or_else(|| notation.to_text(&board.cells), format_marks)
                .into_bytes(),
            Err(_) => record.to_vec(),
        };
        fields.known.push(Field::new(Kind::Board, text));
        board.map(drop)
    }
}
