//! Making puzzles: fill a board at random, then take clues away for as long as it stays unique.
//!
//! Each attempt has random numbers of its own, so the batch that it is in makes no difference.

use std::ops::Range;

use super::{ClueSymmetry, Generate};
use crate::commands::thinning::{Thinning, thin};
use crate::grid::{Puzzles, Shape, Symmetry};
use crate::random::Random;
use crate::solver::{Answers, Engine, Solver, Tactic};

/// An attempt whose board takes more to fill makes no puzzle. None up to 9x9 comes near it.
const FILL_GUESSES: u64 = 100_000;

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
pub(super) fn dig(request: &Generate, numbers: Range<u64>, solver: &Solver) -> Vec<Thinning> {
    let (orbits, wanted) = (orbits(request.shape, request.symmetry), request.clue_range());
    let mut attempts = fill_boards(request, numbers, orbits.len(), solver);
    thin(&mut attempts, request.shape, &orbits, *wanted.start(), solver);
    attempts.retain(|attempt| wanted.contains(&attempt.clues));
    attempts
}

/// Random boxes on the diagonal cannot clash. The solver completes them, and a random symmetry
/// hides where it began.
fn fill_boards(request: &Generate, numbers: Range<u64>, orbits: usize, solver: &Solver) -> Vec<Thinning> {
    let (shape, side, width) = (request.shape, request.shape.side(), request.shape.box_columns());
    let (mut starts, mut answers, blank) = (Puzzles::default(), Answers::default(), vec![0; shape.cells()]);
    let mut digits: Vec<u8> = Vec::new();
    starts.reset(shape);
    let mut randoms: Vec<Random> = numbers.clone().map(|number| Random::new(request.seed, number)).collect();
    for random in &mut randoms {
        let cells = starts.push(&blank);
        for (top, left) in (0..side).step_by(shape.box_rows()).zip((0..side).step_by(width)) {
            digits.splice(.., 1..=side as u8);
            random.shuffle(&mut digits);
            digits
                .iter()
                .enumerate()
                .for_each(|(at, &digit)| cells[(top + at / width) * side + left + at % width] = digit);
        }
    }
    // Which solution comes first is part of what a seed makes, so it must not be left to a library.
    let engine = if shape == Shape::CLASSIC { Engine::Sliced } else { Engine::Bitmask };
    solver.clone().engine(engine).max_guesses(FILL_GUESSES).tactic(Tactic::Frozen).search(
        &starts,
        1,
        &mut answers,
    );
    let begin = |(index, (number, mut random)): (usize, (u64, Random))| {
        let (mut solution, mut untried) = (blank.clone(), (0..orbits as u16).collect::<Vec<_>>());
        Symmetry::random(shape, &mut random).apply(answers.solution(index)?, &mut solution);
        random.shuffle(&mut untried);
        Some(Thinning { number, puzzle: solution, clues: shape.cells(), untried, is_undecided: false })
    };
    numbers.zip(randoms).enumerate().filter_map(begin).collect()
}
