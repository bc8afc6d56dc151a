//! What a piece of text looks like, for working out a file's layout.

use super::line::trim;
use crate::grid::{Notation, is_rule, is_scientific, unwrap_text};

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
        let mut room = [0; 625];
        let cells = &mut room[..notation.shape.cells()];
        if is_scientific(unwrap_text(text)) {
            Look::Damaged
        } else if 5 * text.len() < 2 * cells.len() {
            Look::Other
        } else if notation.read(text, cells).is_ok() {
            if cells.contains(&0) { Look::Open } else { Look::Full }
        } else if is_mostly_cells(notation, text, 2 * cells.len() / 5)
            && !is_rule(text)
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

/// Whether the text has at least `least` characters that stand for cells, and few others.
pub(super) fn is_mostly_cells(notation: Notation, text: &[u8], least: usize) -> bool {
    let cells = text.iter().filter(|&&symbol| notation.value(symbol).is_some()).count();
    let others =
        text.iter().filter(|&&symbol| symbol.is_ascii_alphanumeric() && notation.value(symbol).is_none());
    cells >= least && cells >= 3 * others.count() && text.iter().any(u8::is_ascii_alphanumeric)
}

/// A checksum or UUID, which is mostly digits too.
fn is_hash(text: &[u8]) -> bool {
    matches!(text.len(), 32 | 36 | 40 | 64)
        && text.iter().all(|symbol| symbol.is_ascii_hexdigit() || *symbol == b'-')
        && text.iter().any(u8::is_ascii_alphabetic)
}
