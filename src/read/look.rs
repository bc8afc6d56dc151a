//! What a piece of text looks like, for working out a file's layout.

use super::line::{trim, words};
use crate::grid::{Notation, Shape, is_rule, is_scientific, read_marks, unwrap_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// A board with blanks.
    Open,
    /// A board without blanks.
    Full,
    /// Not a board, but most likely meant as one.
    Damaged,
    Other,
}

impl Look {
    pub fn of(notation: Notation, text: &[u8]) -> Look {
        let mut buffer = [0; Shape::MAX_CELLS];
        let cells = &mut buffer[..notation.shape.cells()];
        if is_scientific(unwrap_text(text)) {
            Look::Damaged
        } else if text.len() <= longest_word(notation) {
            Look::Other
        } else if notation.read(text, cells).is_ok() {
            if cells.contains(&0) { Look::Open } else { Look::Full }
        } else if notation.shape == Shape::CLASSIC && read_marks(unwrap_text(text)).is_some() {
            Look::Open
        } else if is_mostly_cells(notation, text, 2 * cells.len() / 5)
            && !is_rule(text)
            && !is_banner(text)
            && !is_hash(trim(text))
        {
            Look::Damaged
        } else {
            Look::Other
        }
    }

    pub fn is_board(self) -> bool {
        matches!(self, Look::Open | Look::Full)
    }
}

/// The length up to which a word is no board, not even a damaged one, unless it is a number with an exponent.
#[inline(always)]
pub(super) fn longest_word(notation: Notation) -> usize {
    (2 * notation.shape.cells() - 1) / 5
}

/// Puzzles have one within their first few cells, too soon for `memchr` to pay.
#[inline]
pub(super) fn has_blank(cells: &[u8]) -> bool {
    let (runs, rest) = cells.as_chunks::<16>();
    runs.iter().any(|run| run.iter().fold(false, |found, &cell| found | (cell == 0))) || rest.contains(&0)
}

/// Whether the text has at least `least` characters that stand for cells, and few others.
pub(super) fn is_mostly_cells(notation: Notation, text: &[u8], least: usize) -> bool {
    let cells = text.iter().filter(|&&symbol| notation.value(symbol).is_some()).count();
    let others =
        text.iter().filter(|&&symbol| symbol.is_ascii_alphanumeric() && notation.value(symbol).is_none());
    cells >= least && cells >= 3 * others.count() && text.iter().any(u8::is_ascii_alphanumeric)
}

/// Whether a trimmed line that is too short to look damaged is still a piece of a puzzle, and no title.
pub(super) fn is_fragment(notation: Notation, line: &[u8]) -> bool {
    let is_count = line.len() <= 10 && line.iter().all(u8::is_ascii_digit) && !matches!(line, [b'0', _, ..]);
    // Longer than a time stamp, and more than a row of dots.
    let is_long_piece =
        |word: &[u8]| word.len() > 16 && is_cells(notation, word) && word.iter().any(u8::is_ascii_digit);
    is_cells(notation, line) && !is_count && !is_date(line)
        || words(line).any(|word| is_long_piece(&line[word]))
        || is_separated_cells(notation, line)
}

/// Nothing but cells, and not only such as could be letters or decoration.
fn is_cells(notation: Notation, text: &[u8]) -> bool {
    text.iter().all(|&symbol| notation.value(symbol).is_some())
        && text.iter().any(|symbol| matches!(symbol, b'.' | b'0'..=b'9'))
}

/// Mostly single cells, and more than a row of them if empty fields count.
fn is_separated_cells(notation: Notation, line: &[u8]) -> bool {
    let is_cell = |word: &[u8]| is_cells(notation, word) && notation.read_cell(word).is_some();
    let cells = words(line).filter(|word| is_cell(&line[word.clone()])).count();
    let fields = line.split(|byte| b",;\t".contains(byte)).count();
    cells > 1 && cells.max(fields) > notation.shape.side() && 4 * cells > 3 * words(line).count()
}

pub(super) fn is_date(text: &[u8]) -> bool {
    let is_separator = |byte: &u8| b"-/.".contains(byte);
    let lengths: Vec<usize> = text.split(is_separator).take(4).map(<[u8]>::len).collect();
    matches!(lengths[..], [4, 2, 2] | [2, 2, 4])
        && text.iter().all(|byte| byte.is_ascii_digit() || is_separator(byte))
}

/// A title between dashes or stars, which could be blanks too.
fn is_banner(text: &[u8]) -> bool {
    let count = |is_wanted: fn(&u8) -> bool| text.iter().filter(|byte| is_wanted(byte)).count();
    let is_decorated = matches!(trim(text), [b'-' | b'*' | b'_', .., b'-' | b'*' | b'_']);
    is_decorated
        && count(u8::is_ascii_digit) < 10
        && count(u8::is_ascii_alphabetic) > 0
        && text.contains(&b' ')
}

/// A checksum or UUID, which is mostly digits too.
fn is_hash(text: &[u8]) -> bool {
    matches!(text.len(), 32 | 36 | 40 | 64)
        && text.iter().all(|symbol| symbol.is_ascii_hexdigit() || *symbol == b'-')
        && text.iter().any(u8::is_ascii_alphabetic)
}
