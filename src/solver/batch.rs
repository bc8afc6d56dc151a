//! What the engines are asked, and what they answer.

use super::{Count, EngineSet, Status};
use crate::cancel::Cancel;
pub(super) use crate::grid::Puzzles;
use crate::grid::Shape;

/// When a search stops.
pub(super) struct Limits {
    /// On finding this many solutions; at least 1.
    pub solutions: u64,
    /// On needing more guesses than this.
    pub guesses: u64,
    pub cancel: Cancel,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// It saw every solution there is.
    Exhausted,
    /// It found as many solutions as were wanted.
    Limit,
    /// It ran out of guesses, or was cancelled.
    GaveUp,
    /// It never began, because two givens clash.
    Clash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    /// If the search gave up, a lower bound.
    pub solutions: u64,
    pub guesses: u64,
    pub end: End,
}

impl Answer {
    pub(super) const UNANSWERED: Answer = Answer { solutions: 0, guesses: 0, end: End::GaveUp };

    /// This answer of a search that started again, with the better of the two lower bounds if it gave up.
    pub(super) fn after(self, earlier: Answer) -> Answer {
        match self.end {
            End::GaveUp => Answer { solutions: self.solutions.max(earlier.solutions), ..self },
            _ => self,
        }
    }

    #[inline]
    pub fn status(&self) -> Status {
        match (self.end, self.solutions) {
            (End::Exhausted, 1) => Status::Unique,
            (End::GaveUp, _) => Status::GaveUp,
            (End::Clash, _) => Status::Invalid,
            (_, 0) => Status::Unsolvable,
            (End::Limit, 1) => Status::Solved,
            _ => Status::Multiple,
        }
    }

    pub fn count(&self) -> Count {
        match self.end {
            End::Exhausted | End::Clash => Count::Exactly(self.solutions),
            End::Limit => Count::AtLeast(self.solutions),
            End::GaveUp => Count::GaveUp,
        }
    }
}

/// The answers to a batch, in its order. Reusing one saves its allocations.
#[derive(Default)]
pub(crate) struct Answers {
    shape: Shape,
    answers: Vec<Answer>,
    /// A board for each puzzle: its first solution, or leftovers if it has none.
    solutions: Vec<u8>,
    /// Those that worked on any of the puzzles.
    pub engines: EngineSet,
}

impl Answers {
    pub(super) fn prepare(&mut self, puzzles: &Puzzles) {
        self.shape = puzzles.shape();
        self.answers.clear();
        self.answers.resize(puzzles.len(), Answer::UNANSWERED);
        if self.solutions.len() < puzzles.cells().len() {
            self.solutions.resize(puzzles.cells().len(), 0);
        }
    }

    pub(super) fn parts_mut(&mut self) -> (&mut [Answer], &mut [u8]) {
        (&mut self.answers, &mut self.solutions)
    }

    /// Each answer without a solution, with its index and the buffer for one.
    pub(super) fn unsolved(&mut self) -> impl Iterator<Item = (usize, &mut Answer, &mut [u8])> {
        let all =
            self.answers.iter_mut().zip(self.solutions.chunks_exact_mut(self.shape.cells())).enumerate();
        all.filter(|(_, (answer, _))| answer.solutions == 0)
            .map(|(index, (answer, buffer))| (index, answer, buffer))
    }

    pub fn all(&self) -> &[Answer] {
        &self.answers
    }

    /// A board for each puzzle, end to end. Only those that [`Self::solution`] gives are solutions.
    pub fn boards(&self) -> &[u8] {
        &self.solutions
    }

    #[inline]
    pub fn solution(&self, index: usize) -> Option<&[u8]> {
        let (answer, cells) = (&self.answers[index], self.shape.cells());
        (answer.solutions > 0 && answer.end != End::GaveUp).then(|| &self.solutions[index * cells..][..cells])
    }
}
