//! Making puzzles: fill a board at random, then take clues away for as long as it stays unique.
//!
//! A batch of attempts advances in step, so that all its uniqueness checks fill the lanes together.
//! Each attempt has random numbers of its own, so the batch that it is in makes no difference.

use std::ops::Range;

use super::{ClueSymmetry, Generate};
use crate::grid::{Puzzles, Shape, Symmetry};
use crate::random::Random;
use crate::solver::{Answers, Solver, Status, Tactic};

pub(super) struct Attempt {
    pub number: u64,
    pub puzzle: Vec<u8>,
    clues: usize,
    /// The groups of cells that it has yet to try without.
    untried: Vec<u8>,
}

/// The groups of cells that a symmetry keeps or blanks together.
pub(super) fn orbits(shape: Shape, symmetry: ClueSymmetry) -> Vec<Vec<usize>> {
    let (side, last) = (shape.side(), shape.side() - 1);
    let image = |&cell: &usize| {
        let (row, column) = (cell / side, cell % side);
        let (row, column) = match symmetry {
            ClueSymmetry::None => (row, column),
            ClueSymmetry::Rotate180 => (last - row, last - column),
            ClueSymmetry::Rotate90 => (column, last - row),
            ClueSymmetry::Mirror => (row, last - column),
            ClueSymmetry::Flip => (last - row, column),
            ClueSymmetry::Diagonal => (column, row),
        };
        row * side + column
    };
    let orbit = |first: usize| -> Vec<usize> {
        std::iter::successors(Some(first), |cell| Some(image(cell)).filter(|&next| next != first)).collect()
    };
    (0..shape.cells()).map(orbit).filter(|orbit| orbit.iter().all(|&cell| cell >= orbit[0])).collect()
}

/// Those of these attempts that make a puzzle, in their order.
pub(super) fn dig(request: &Generate, numbers: Range<u64>, solver: &Solver) -> Vec<Attempt> {
    let (orbits, wanted) = (orbits(request.shape, request.symmetry), request.clue_range());
    let (mut trials, mut answers) = (Puzzles::default(), Answers::default());
    let mut attempts = fill_boards(request, numbers, orbits.len(), solver);
    for _ in 0..orbits.len() {
        trials.reset(request.shape);
        let mut trying = Vec::with_capacity(attempts.len());
        for attempt in &mut attempts {
            let orbit = attempt.untried.pop().map(|orbit| &orbits[usize::from(orbit)]);
            if let Some(orbit) = orbit.filter(|orbit| attempt.clues - orbit.len() >= *wanted.start()) {
                let trial = trials.push(&attempt.puzzle);
                orbit.iter().for_each(|&cell| trial[cell] = 0);
                trying.push((attempt, orbit));
            }
        }
        solver.search(&trials, 2, &mut answers);
        for ((attempt, orbit), _) in
            trying.into_iter().zip(answers.all()).filter(|(_, answer)| answer.status() == Status::Unique)
        {
            orbit.iter().for_each(|&cell| attempt.puzzle[cell] = 0);
            attempt.clues -= orbit.len();
        }
    }

    attempts.retain(|attempt| wanted.contains(&attempt.clues));
    attempts
}

/// Random boxes on the diagonal cannot clash. The solver completes them, and a random symmetry
/// hides where it began.
fn fill_boards(request: &Generate, numbers: Range<u64>, orbits: usize, solver: &Solver) -> Vec<Attempt> {
    let (shape, side, width) = (request.shape, request.shape.side(), request.shape.box_columns());
    let (mut starts, mut answers, blank) = (Puzzles::default(), Answers::default(), vec![0; shape.cells()]);
    let mut digits: Vec<u8> = Vec::new();
    starts.reset(shape);
    let mut randoms: Vec<Random> = numbers.clone().map(|number| Random::new(request.seed, number)).collect();
    for random in &mut randoms {
        let cells = starts.push(&blank);
        for corner in (0..side).step_by(width) {
            digits.splice(.., 1..=side as u8);
            random.shuffle(&mut digits);
            digits
                .iter()
                .enumerate()
                .for_each(|(at, &digit)| cells[(corner + at / width) * side + corner + at % width] = digit);
        }
    }
    solver.clone().tactic(Tactic::Frozen).search(&starts, 1, &mut answers);
    let begin = |(index, (number, mut random)): (usize, (u64, Random))| {
        let (mut solution, mut untried) = (blank.clone(), (0..orbits as u8).collect::<Vec<_>>());
        Symmetry::random(shape, &mut random).apply(answers.solution(index)?, &mut solution);
        random.shuffle(&mut untried);
        Some(Attempt { number, puzzle: solution, clues: shape.cells(), untried })
    };
    numbers.zip(randoms).enumerate().filter_map(begin).collect()
}
