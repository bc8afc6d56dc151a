//! The short cut for a block of bare rows, perhaps with a title.

use super::class::Class;
use super::{Blocks, Gap};
use crate::read::layout::Intact;
use crate::read::line::{Rest, after_line_end, is_code_comment, line_at, trim};
use crate::table::{FieldStore, Kind, Value};

impl Blocks {
    pub(super) fn read_block(
        &self,
        text: &[u8],
        start: usize,
        cells: &mut [u8],
        fields: &mut FieldStore,
    ) -> Option<Intact> {
        let (notation, side) = (self.schema.notation, self.side());
        let has_titles = self.schema.names.len() > 1;
        let first = line_at(text, start, Rest::Ready).filter(|_| self.gap != Gap::EmptyRow)?;
        let title = match self.classifier.classify(first.text) {
            Class::Row => None,
            Class::Text if has_titles && !is_code_comment(trim(first.text)) => Some(first),
            _ => return None,
        };

        let mut at = title.map_or(start, |title| title.end);
        for row in cells.chunks_exact_mut(side) {
            // A row has a symbol for each cell, with or without one character between them.
            let length = if after_line_end(text, at + side).is_some() { side } else { 2 * side - 1 };
            let line = text.get(at..at + length)?;
            // Dashes could be a rule, and brackets a section.
            if !notation.read_regular(line, row) || line.iter().any(|symbol| matches!(symbol, b'-' | b'[')) {
                return None;
            }
            at = after_line_end(text, at + length)?;
        }
        match self.classifier.classify(line_at(text, at, Rest::Ready)?.text) {
            Class::Blank | Class::Comment | Class::Text => {}
            Class::Row if self.gap == Gap::Nothing => {}
            _ => return None,
        }

        match title {
            Some(title) => fields.push_copy(Value::new(Kind::Text, trim(title.text))),
            None => fields.push_absent(has_titles.into()),
        }
        fields.push_with(|text| {
            notation.format(cells, text);
            Kind::Board
        });
        let lines_before = usize::from(title.is_some());
        Some(Intact { start, end: at, lines_before, lines: lines_before + side, titles: lines_before })
    }
}
