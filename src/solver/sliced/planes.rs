//! The sliced state: one vector for each fact about a board, one bit of it for each lane.
//!
//! Boxes, and the cells within a box, are numbered in reading order. Digits count from 0.
//! A *triad* is the three cells that a box shares with one row or one column.

use super::logic::{columns, rows};
use super::simd::Vector;

/// The axis of row triads, which tie together the three boxes of a band.
pub(super) const ROWS: usize = 0;
/// The axis of column triads, which tie together the three boxes of a stack.
pub(super) const COLUMNS: usize = 1;

/// Where one digit can go in one box, by cell.
pub(super) type Places<V> = [V; 9];

/// Where one digit can go in one box, by `[axis][triad]`.
pub(super) type Triads<V> = [[V; 3]; 2];

/// The planes that a node carries: 729 candidates, then the guess.
pub(super) const CANDIDATE_PLANES: usize = 729;
pub(super) const GUESS_PLANES: usize = 27;

pub(super) struct Planes<V> {
    /// 81 rows of candidates by `9 * box + digit`, three rows for the [`Guess`], and one that takes
    /// a node's unused bits. They share an array so that transposing can treat them alike.
    carried: [[V; 9]; 85],
    /// A digest of the candidates, by `[box][digit]`. It is all that one box needs of another.
    pub triads: [[Triads<V>; 9]; 9],
}

/// A split of the search: "this digit of this box is in none of these cells". The other branch is
/// the same with `cells` inverted. A lane without a guess has no box.
pub(super) struct Guess<V> {
    pub cells: [V; 9],
    pub digit: [V; 9],
    pub in_box: [V; 9],
}

impl<V: Vector> Planes<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Planes { carried: [[V::splat(0); 9]; 85], triads: [[[[V::splat(0); 3]; 2]; 9]; 9] }
    }

    /// The candidates of one box by `[digit][cell]`, and the triads of all.
    #[inline(always)]
    pub fn split(&mut self, at_box: usize) -> (&mut [Places<V>; 9], &mut [[Triads<V>; 9]; 9]) {
        (&mut self.carried.as_chunks_mut().0[at_box], &mut self.triads)
    }

    #[inline(always)]
    pub fn guess(&self) -> Guess<V> {
        Guess { cells: self.carried[81], digit: self.carried[82], in_box: self.carried[83] }
    }

    #[inline(always)]
    pub fn set_guess(&mut self, guess: &Guess<V>) {
        self.carried[81..84].copy_from_slice(&[guess.cells, guess.digit, guess.in_box]);
    }

    #[inline(always)]
    pub fn carried(&mut self) -> &mut [V] {
        self.carried.as_flattened_mut()
    }
}

#[inline(always)]
pub(super) fn triads_of<V: Vector>(places: &Places<V>) -> Triads<V> {
    [rows(places), columns(places)]
}

/// The three boxes of band or stack number `line`.
pub(super) const fn boxes_along(axis: usize, line: usize) -> [usize; 3] {
    if axis == ROWS { [3 * line, 3 * line + 1, 3 * line + 2] } else { [line, line + 3, line + 6] }
}

/// The plane of a candidate, for a cell numbered across the whole board.
pub(super) const fn candidate_plane(cell: usize, digit: usize) -> usize {
    let (row, column) = (cell / 9, cell % 9);
    (row / 3 * 3 + column / 3) * 81 + digit * 9 + row % 3 * 3 + column % 3
}
