//! The first look at every puzzle: propagation alone, with no guess and no per-lane state.
//!
//! Most published puzzles end here. Boards go in and come out as four bits a cell, which is half
//! the transposing of a search node.

use super::logic::{any_of_nine, any_of_three, none, two_of_nine};
use super::planes::{Planes, ROWS, candidate_plane, triads_of};
use super::simd::{Block, Vector, each};
use super::sweep::sweep_blindly;
use super::transpose::Nodes;

const SWEEPS: usize = 4;

/// A packed board is three blocks: the first 48 cells in the low halves of the bytes, and the last
/// 48 in the high halves.
const HIGH_START: usize = 81 - 48;

/// While sliced, bit `k` of a cell's digit borrows the plane of the cell's candidate `k`.
static PLANE_OF_BIT: [u16; 3 * 128] = {
    let (mut planes, mut bit) = ([0; 3 * 128], 0);
    while bit < planes.len() {
        planes[bit] = candidate_plane(bit / 8 + bit % 8 / 4 * HIGH_START, bit % 4) as u16;
        bit += 1;
    }
    planes
};

/// What the opening made of each lane's puzzle.
pub(super) struct Opened<V> {
    pub solved: V,
    /// The others have no solution.
    pub open: V,
}

/// Propagates up to a vector's worth of puzzles. Each board gets the cells that are then certain.
#[inline(always)]
pub(super) fn open<V: Vector>(
    nodes: &mut Nodes<V>,
    planes: &mut Planes<V>,
    puzzles: &[[u8; 81]],
    boards: &mut [[u8; 81]],
) -> Opened<V> {
    for (lane, cells) in puzzles.iter().enumerate() {
        let block = |start: usize| Block::new(cells[start..].as_chunks().0[0]);
        for at in 0..3 {
            nodes.set_block(lane, at, block(16 * at) | block(HIGH_START + 16 * at).shift_up(4));
        }
    }
    V::enabled(
        #[inline(always)]
        || nodes.slice_into(planes, &PLANE_OF_BIT),
    );
    V::enabled(
        #[inline(always)]
        || digits_to_candidates(planes),
    );
    for _ in 0..SWEEPS {
        sweep_blindly(planes);
    }
    let opened = V::enabled(
        #[inline(always)]
        || candidates_to_digits(planes),
    );
    V::enabled(
        #[inline(always)]
        || nodes.unslice_from(planes, &PLANE_OF_BIT),
    );
    for (lane, cells) in boards.iter_mut().enumerate() {
        for at in 0..3 {
            let (packed, half) = (nodes.block(lane, at), Block::splat(15));
            cells[16 * at..][..16].copy_from_slice((packed & half).as_array());
            cells[HIGH_START + 16 * at..][..16].copy_from_slice((packed.shift_down(4) & half).as_array());
        }
    }
    opened
}

#[inline(always)]
fn digits_to_candidates<V: Vector>(planes: &mut Planes<V>) {
    for at_box in 0..9 {
        let (candidates, triads) = planes.split(at_box);
        let mut blank = [none::<V>(); 9];
        for cell in 0..9 {
            let [one, two, four, eight] = each!(bit in 0..4 => candidates[bit][cell]);
            // The digit is 4 * high + low.
            let low = [!(one | two), one & !two, two & !one, one & two];
            let high = [!(four | eight), four, eight];
            let digits = each!(at in 0..9 => low[(at + 1) % 4] & high[(at + 1) / 4]);
            for digit in 0..9 {
                candidates[digit][cell] = digits[digit];
            }
            blank[cell] = low[0] & high[0];
        }
        // Clearing each given from its own box now lets the first sweep clear it from its lines.
        for digit in 0..9 {
            let given = candidates[digit];
            let is_missing = !any_of_nine(&given);
            candidates[digit] = each!(cell in 0..9 => given[cell] | blank[cell] & is_missing);
            triads[at_box][digit] = triads_of(&candidates[digit]);
        }
    }
}

/// Needs a sweep just before it, which is what makes full boxes agree with each other.
#[inline(always)]
fn candidates_to_digits<V: Vector>(planes: &mut Planes<V>) -> Opened<V> {
    let (mut alive, mut open) = (!none::<V>(), none::<V>());
    for at_box in 0..9 {
        let (candidates, triads) = planes.split(at_box);
        for cell in 0..9 {
            let digits = each!(digit in 0..9 => candidates[digit][cell]);
            let [one, two, three, four, five, six, seven, eight, nine] = digits;
            let several = two_of_nine(&digits);
            candidates[0][cell] = (one | three | five | seven | nine) & !several;
            candidates[1][cell] = (two | three | six | seven) & !several;
            candidates[2][cell] = (four | five | six | seven) & !several;
            candidates[3][cell] = (eight | nine) & !several;
            (alive, open) = (alive & any_of_nine(&digits), open | several);
        }
        for triads in &triads[at_box] {
            alive = alive & any_of_three(triads[ROWS]);
        }
    }
    Opened { solved: alive & !open, open: alive & open }
}
