//! The text between records: the class of its lines, and whether a board hides in it.

use super::line::{Rest, is_code_comment, is_comment, line_at, lines, trim};
use crate::grid::{Finder, Found, Notation};
use crate::table::{LineClass, LineTally};

pub(super) const UNREAD_BOARDS: &str =
    "a board outside the records, such as one in a separate list of solutions, is neither read nor checked";

/// Counts the lines of some text that is part of no record.
pub(super) fn tally(text: &[u8], tally: &mut LineTally) {
    for line in lines(text, Rest::None) {
        let class = match trim(line.text) {
            // A spreadsheet saves an empty row as its delimiters.
            words if words.iter().all(|byte| b" \t,;|\"".contains(byte)) => LineClass::Blank,
            words if is_comment(words) || is_code_comment(words) || text.starts_with(b"<!--") => {
                LineClass::Comment
            }
            _ => LineClass::Header,
        };
        match line.end > line.start + line.text.len() {
            true => tally.end_lines(class, 1),
            false => tally.add_part(class),
        }
    }
}

/// Where such text has a board that nobody has commented out.
pub(super) fn unread_board(notation: Notation, text: &[u8]) -> Option<usize> {
    if text.len() < notation.shape.cells() || text.starts_with(b"<!--") {
        return None;
    }
    Uncommented::new(notation, text).find(|found| found.board.is_ok()).map(|found| found.span.start)
}

/// The boards of a text, less those that start on a line of comment.
pub(super) struct Uncommented<'a> {
    pub finder: Finder<'a>,
    text: &'a [u8],
    /// The end of the last line that was looked at, and whether that is a comment.
    line: (usize, bool),
}

impl<'a> Uncommented<'a> {
    pub fn new(notation: Notation, text: &'a [u8]) -> Self {
        Uncommented { finder: Finder::new(notation, text), text, line: (0, false) }
    }
}

impl Iterator for Uncommented<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        let Uncommented { finder, text, line: (end, is_commented) } = self;
        finder.find(|found| {
            let before = &text[..found.span.start];
            if before.len() >= *end {
                let start = before.iter().rposition(|byte| b"\n\r".contains(byte)).map_or(0, |at| at + 1);
                // The text may start after a record, with the comma that follows it.
                let lead = &before[start..];
                let lead = &lead[lead.iter().take_while(|byte| b" \t,;".contains(byte)).count()..];
                // `#12` is a number, and `#define` is code.
                let is_label = matches!(lead, [b'#', next, ..] if next.is_ascii_alphanumeric());
                *is_commented = !is_label
                    && (matches!(lead, [b'#', ..] | [b'/', b'/', ..]) || is_code_comment(lead))
                    && !lead.windows(2).any(|two| two == b"*/");
                let line = is_commented.then(|| line_at(text, before.len(), Rest::None)).flatten();
                *end = line.map_or(0, |line| line.end);
            }
            !*is_commented
        })
    }
}
