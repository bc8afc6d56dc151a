//! The formats without columns.

use super::Format;
use crate::grid::Notation;

/// Writes one record's result as `lines` or `grid`: a board, a word, or both.
#[inline(always)]
pub(crate) fn write_plain(
    format: Format,
    notation: Notation,
    board: Option<&[u8]>,
    word: Option<&str>,
    out: &mut Vec<u8>,
) {
    let is_grid = format == Format::Grid;
    match board {
        Some(board) if is_grid => notation.draw(board, out),
        Some(board) => {
            notation.spell(board, out);
            out.push(if word.is_some() { b'\t' } else { b'\n' });
        }
        None => {}
    }
    if let Some(word) = word {
        out.extend(word.as_bytes());
        out.push(b'\n');
    }
    if is_grid {
        out.push(b'\n');
    }
}
