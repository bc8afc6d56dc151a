//! Boards of digits into planes, and solved planes into boards. They travel as four bits a cell.

use super::logic::{any_of_three, elsewhere, none};
use super::planes::{COLUMNS, Planes, ROWS, board_cell, triads_of};
use super::simd::{Block, Vector, each, enabled};
use super::transpose::Sheet;
use crate::prefetch::prefetch_beyond;

/// A board for each lane: the first 48 cells in the low halves of the bytes, and the last 48 in the high.
pub(super) type Packed<V> = Sheet<V, 3>;

const HIGH_START: usize = 81 - 48;

/// For each `[box][cell]`, which half-byte of a packed board holds its digit.
const HALF_BYTE: [[u8; 9]; 9] = {
    let (mut table, mut at) = ([[0; 9]; 9], 0);
    while at < 81 {
        let cell = board_cell(at / 9, at % 9);
        table[at / 9][at % 9] = if cell < 48 { 2 * cell } else { 2 * (cell - HIGH_START) + 1 } as u8;
        at += 1;
    }
    table
};

/// Gives each lane the state of a puzzle. `packed` is a buffer to work in.
#[inline(always)]
pub(super) fn load<V: Vector>(puzzles: &[[u8; 81]], packed: &mut Packed<V>, planes: &mut Planes<V>) {
    for (lane, cells) in puzzles.iter().enumerate() {
        prefetch_beyond(cells, 0);
        let block = |start: usize| Block::new(cells[start..].as_chunks().0[0]);
        packed.set_lane(lane, &each!(at in 0..3 => block(16 * at) | block(HIGH_START + 16 * at).shift_up(4)));
    }
    packed.transpose();
    enabled!(V, digits_to_triads(packed.planes().as_chunks().0, planes));
}

/// Gives each solved lane its board, for [`unpack`].
#[inline(always)]
pub(super) fn pack_solutions<V: Vector>(planes: &mut Planes<V>, packed: &mut Packed<V>) {
    enabled!(V, triads_to_digits(planes, packed.planes().as_chunks_mut().0));
    packed.transpose();
}

#[inline(always)]
pub(super) fn unpack<V: Vector>(packed: &Packed<V>, lane: usize, cells: &mut [u8; 81]) {
    let (blocks, half) = (packed.lane(lane), Block::splat(15));
    // The high halves first: where both cover a cell, only the low one holds its digit.
    for at in 0..3 {
        cells[HIGH_START + 16 * at..][..16].copy_from_slice((blocks[at].shift_down(4) & half).as_array());
    }
    for at in 0..3 {
        cells[16 * at..][..16].copy_from_slice((blocks[at] & half).as_array());
    }
}

#[inline(always)]
fn digits_to_triads<V: Vector>(digits: &[[V; 4]], planes: &mut Planes<V>) {
    let (triads, filled) = planes.split();
    let mut given = [[none::<V>(); 9]; 9];
    for at_box in 0..9 {
        for cell in 0..9 {
            let [one, two, four, eight] = digits[usize::from(HALF_BYTE[at_box][cell])];
            // The digit is 4 * high + low.
            let low = [!(one | two), one & !two, two & !one, one & two];
            let high = [!(four | eight), four, eight];
            for digit in 0..9 {
                given[digit][cell] = low[(digit + 1) % 4] & high[(digit + 1) / 4];
            }
            filled.free[at_box][cell] = low[0] & high[0];
        }
        for digit in 0..9 {
            let at = triads_of(&given[digit]);
            // A digit that is given twice is left with no place.
            for axis in [ROWS, COLUMNS] {
                triads[at_box][digit][axis] = each!(triad in 0..3 => !elsewhere(at[axis])[triad]);
            }
            filled.placed[at_box][digit] = any_of_three(at[ROWS]);
        }
    }
}

#[inline(always)]
fn triads_to_digits<V: Vector>(planes: &mut Planes<V>, digits: &mut [[V; 4]]) {
    for (triads, half_byte) in planes.triads().iter().zip(&HALF_BYTE) {
        for cell in 0..9 {
            let [one, two, three, four, five, six, seven, eight, nine] =
                each!(digit in 0..9 => triads[digit][ROWS][cell / 3] & triads[digit][COLUMNS][cell % 3]);
            digits[usize::from(half_byte[cell])] = [
                one | three | five | seven | nine,
                two | three | six | seven,
                four | five | six | seven,
                eight | nine,
            ];
        }
    }
}
