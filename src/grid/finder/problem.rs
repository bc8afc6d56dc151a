//! Which of a text's boards is its puzzle, and which its solution.

use super::{Finder, Found};
use crate::grid::{Look, Notation};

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

    /// The answer in a model's reasoning: the last board without blanks, or else the last that is not
    /// the puzzle itself.
    pub fn answer_to(puzzle: &[u8], notation: Notation, text: &[u8]) -> Option<Vec<u8>> {
        let boards =
            Finder::new(notation, text).filter_map(|found| Some((found.look(), found.board.ok()?.cells)));
        let answers = boards.filter(|(look, cells)| *look == Look::Full || cells != puzzle);
        answers.max_by_key(|(look, _)| *look == Look::Full).map(|(_, cells)| cells)
    }
}

/// Whether a board was made from a puzzle, perhaps with mistakes.
pub(crate) fn keeps_most_givens(puzzle: &[u8], board: &[u8]) -> bool {
    let givens = puzzle.iter().zip(board).filter(|(given, _)| **given != 0);
    4 * givens.clone().filter(|(given, digit)| given == digit).count() >= 3 * givens.count()
}
