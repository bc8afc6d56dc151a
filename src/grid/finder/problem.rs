//! Which of a text's boards is its puzzle, and which its solution.

use super::{Board, Finder, Found};
use crate::grid::{Look, Notation, Shape, has_blank};

/// The puzzle that a prompt or a chat poses, and the solution that it gives.
#[derive(Default)]
pub(crate) struct Problem {
    /// The last, since worked examples come first. Steps on the way to its solution are not puzzles.
    pub puzzle: Option<Found>,
    /// The last board without blanks after the puzzle, or else the furthest step towards one.
    pub solution: Option<Found>,
    /// Another puzzle stands before it.
    pub follows_another: bool,
}

impl Problem {
    pub fn in_text(notation: Notation, text: &[u8]) -> Problem {
        let mut problem = Problem::default();
        for found in Finder::new(notation, text) {
            let blanks = || {
                text[found.span.clone()]
                    .iter()
                    .filter(|&&symbol| symbol == b'?' || notation.value(symbol) == Some(0))
            };
            let is_answered = problem.puzzle.is_none() || problem.solution.is_some();
            match found.look() {
                Look::Full => problem.solution = Some(found),
                Look::Open if problem.is_continued_by(&found) => {
                    if problem.is_furthest(&found) {
                        problem.solution = Some(found);
                    }
                }
                Look::Open => problem.pose(found),
                _ if blanks().count() >= notation.shape.side() => {
                    if is_answered {
                        problem.pose(found);
                    }
                }
                _ => problem.solution = Some(found),
            }
        }
        problem
    }

    fn pose(&mut self, puzzle: Found) {
        let follows_another = self.puzzle.as_ref().is_some_and(|earlier| earlier.board.is_ok());
        *self = Problem { puzzle: Some(puzzle), solution: None, follows_another };
    }

    /// Whether a board is the puzzle with more or less progress, or an empty pattern for the answer.
    fn is_continued_by(&self, later: &Found) -> bool {
        let (Some(Found { board: Ok(puzzle), .. }), Ok(later)) = (&self.puzzle, &later.board) else {
            return false;
        };
        let is_empty = |cells: &[u8]| cells.iter().all(|&cell| cell == 0);
        is_empty(&later.cells) || !is_empty(&puzzle.cells) && keeps_most_givens(&puzzle.cells, &later.cells)
    }

    fn is_furthest(&self, step: &Found) -> bool {
        let digits = |found: &Found| {
            found.board.iter().flat_map(|board| &board.cells).filter(|&&cell| cell != 0).count()
        };
        [&self.puzzle, &self.solution].into_iter().flatten().all(|earlier| digits(earlier) < digits(step))
    }

    /// The answer in a model's reasoning: the last board without blanks that is no mere check of an
    /// earlier one, or else the last that is not the puzzle itself.
    pub fn answer_to(puzzle: &[u8], notation: Notation, text: &[u8]) -> Option<Vec<u8>> {
        let (mut full, mut open) = (None::<Vec<u8>>, None);
        for Board { cells, .. } in Finder::new(notation, text).filter_map(|found| found.board.ok()) {
            if has_blank(&cells) {
                open = Some(cells).filter(|cells| cells != puzzle).or(open);
            } else if !full.as_ref().is_some_and(|answer| lists_units_of(notation.shape, &cells, answer)) {
                full = Some(cells);
            }
        }
        full.or(open)
    }
}

/// Whether the rows of a board are the columns or the boxes of another, or just the digits in order.
fn lists_units_of(shape: Shape, board: &[u8], other: &[u8]) -> bool {
    let side = shape.side();
    let by_unit = |unit: usize| {
        let mut cells: Vec<usize> = (0..shape.cells()).collect();
        cells.sort_by_key(|&cell| shape.units_of(cell)[unit]);
        cells.into_iter().map(|cell| other[cell])
    };
    board.chunks(side).all(<[u8]>::is_sorted)
        || [1, 2].into_iter().any(|unit| by_unit(unit).eq(board.iter().copied()))
}

/// Whether a board was made from a puzzle, perhaps with mistakes.
pub(crate) fn keeps_most_givens(puzzle: &[u8], board: &[u8]) -> bool {
    let givens = puzzle.iter().zip(board).filter(|(given, _)| **given != 0);
    4 * givens.clone().filter(|(given, digit)| given == digit).count() >= 3 * givens.count()
}
