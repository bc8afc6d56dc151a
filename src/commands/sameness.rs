//! What makes two puzzles the same, to `dedupe` and to `split`.

use crate::grid::Puzzle;
use crate::names::named_enum;
use crate::run::{Coverage, Work};
use crate::solver::{Answers, Status};
use crate::table::Batch;

named_enum! {
    /// What makes two puzzles the same.
    ///
    /// ```
    /// assert_eq!(sudomill::jobs::Sameness::default().name(), "symmetry");
    /// ```
    #[derive(Default)]
    pub enum Sameness {
        /// The same givens in the same cells.
        Exact = "exact",
        /// The same up to symmetry and relabelling.
        #[default]
        Symmetry = "symmetry",
        /// The same solution up to symmetry and relabelling. A puzzle without exactly one solution
        /// is compared by symmetry, and so is one on which the solver gives up, which is reported.
        Solution = "solution",
    }
}

impl Sameness {
    /// `what` names the command in a refusal.
    pub(super) fn coverage(self, what: &'static str) -> Coverage {
        if self == Sameness::Exact { Coverage::All } else { Coverage::Symmetric(what) }
    }

    /// Solves a batch, if its solutions are to be compared.
    pub(super) fn prepare(self, batch: &Batch, work: &mut Work<'_>) {
        if self == Sameness::Solution {
            work.search(batch, 2);
            work.log.count_answers(batch, work.answers);
            // Such a puzzle is compared by symmetry, so a solution that it shares goes unnoticed.
            work.log.note_unsolved(batch, work.answers, &[Status::GaveUp]);
        }
    }

    /// The board whose canonical form stands for a puzzle. `None` if the puzzle stands for itself.
    pub(super) fn board_to_compare<'a>(
        self,
        puzzle: Puzzle<'a>,
        answers: &'a Answers,
        index: usize,
    ) -> Option<&'a [u8]> {
        match self {
            Sameness::Exact => None,
            Sameness::Solution if answers.all()[index].status() == Status::Unique => answers.solution(index),
            _ => Some(puzzle.cells),
        }
    }
}
