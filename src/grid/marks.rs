//! Pencilmark puzzles: nine characters for each cell, showing the digits that it may take.

/// For each cell of a 9x9 board, a mask of digits in which 1 is bit 0.
pub(crate) type Pencilmarks = [u16; 81];

/// Reads 729 characters in which each digit stands in its own place, or `.` or `0` does.
pub(crate) fn read_marks(text: &[u8]) -> Option<Pencilmarks> {
    let text: &[u8; 729] = text.try_into().ok()?;
    let mut marks = [0; 81];
    for (mask, symbols) in marks.iter_mut().zip(text.as_chunks::<9>().0) {
        for (at, &symbol) in (0..).zip(symbols) {
            match symbol {
                b'.' | b'0' => {}
                _ if symbol == b'1' + at => *mask |= 1 << at,
                _ => return None,
            }
        }
    }
    Some(marks)
}

pub(crate) fn format_marks(marks: &Pencilmarks) -> String {
    let symbols =
        |&mask: &u16| (0..9).map(move |at| if mask >> at & 1 == 1 { char::from(b'1' + at) } else { '.' });
    marks.iter().flat_map(symbols).collect()
}

/// The cells with one digit left count as the givens.
pub(crate) fn givens_of(marks: &Pencilmarks) -> [u8; 81] {
    marks.map(|mask| if mask.is_power_of_two() { mask.trailing_zeros() as u8 + 1 } else { 0 })
}
