//! One puzzle alone, for which a round of all the lanes would be wasted.
//!
//! It has the rules and the guesses of a lane, so it searches the very same tree.

mod board;
mod digits;
mod guess;

use self::board::{Allowed, Board, Verdict};
use super::tally::Tally;
use crate::grid::Puzzle;
use crate::solver::batch::{Answer, Limits};

/// Fills `solutions` with the first ones, as many as it has room for. `None` if the search is cancelled,
/// or needs more guesses than `budget`.
pub(super) fn solve(
    puzzle: Puzzle<'_>,
    limits: &Limits,
    budget: u64,
    solutions: &mut [u8],
) -> Option<Answer> {
    let (allowed, mut solutions) = (Allowed::by(puzzle), solutions.chunks_exact_mut(81));
    let (mut next, mut branches, mut tally) = (Some(Board::OPEN), Vec::new(), Tally::default());
    while let Some(mut board) = next.take().or_else(|| branches.pop()) {
        if tally.guesses > budget || limits.cancel.is_cancelled() {
            return None;
        }
        match board.propagate(&allowed) {
            Verdict::Dead => {}
            Verdict::Solved => {
                solutions.next().into_iter().for_each(|solution| board.write(solution));
                tally.add_solution();
            }
            Verdict::Stuck => {
                let [first, other] = guess::split(&board);
                next = Some(first);
                branches.push(other);
                tally.guesses += 1;
            }
        }
        if tally.is_enough(limits) {
            break;
        }
    }
    Some(tally.answer(limits))
}
