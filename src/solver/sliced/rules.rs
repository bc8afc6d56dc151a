//! The rules that compare the digits of a box with each other. Once a round is enough for them.

use super::logic::{elsewhere, none, three_of_nine, two_of_nine};
use super::marks::Allowed;
use super::planes::{COLUMNS, Planes, ROWS, Triads, crossings, triads_of};
use super::simd::{Vector, each, keep_in_memory};

/// For each digit, whether it is a candidate of a cell. If the cell is not free, there may be some too many.
#[inline(always)]
pub(super) fn candidates<V: Vector>(
    triads: &[Triads<V>; 9],
    allowed: &impl Allowed<V>,
    at_box: usize,
    cell: usize,
) -> [V; 9] {
    each!(digit in 0..9 =>
        allowed.keep(at_box, digit, cell, triads[digit][ROWS][cell / 3] & triads[digit][COLUMNS][cell % 3]))
}

/// A free cell with one candidate confines that digit to its row and column: a naked single.
#[inline(always)]
pub(super) fn naked_singles<V: Vector>(planes: &mut Planes<V>, allowed: &impl Allowed<V>) {
    let (triads, filled) = planes.split();
    let mut is_single = [none::<V>(); 9];
    for (at_box, triads) in triads.iter_mut().enumerate() {
        for cell in 0..9 {
            let has_several = two_of_nine(&candidates(triads, allowed, at_box, cell));
            is_single[cell] = filled.free[at_box][cell] & !has_several;
        }
        for (digit, triads) in triads.iter_mut().enumerate() {
            keep_in_memory(&mut is_single);
            let places = crossings(triads);
            let needed = triads_of(
                &each!(cell in 0..9 => allowed.keep(at_box, digit, cell, places[cell] & is_single[cell])),
            );
            // A digit that two cells need is left with no place.
            for axis in [ROWS, COLUMNS] {
                triads[axis] = each!(at in 0..3 => triads[axis][at] & !elsewhere(needed[axis])[at]);
            }
        }
    }
}

/// Three digits that are confined to one triad fill it, so no other digit can go there.
/// Guesses confine digits to triads, which makes this rule pay.
#[inline(always)]
pub(super) fn fill_triads<V: Vector>(planes: &mut Planes<V>) {
    for triads in planes.triads() {
        for axis in [ROWS, COLUMNS] {
            let is_full = each!(at in 0..3 => {
                keep_in_memory(triads);
                three_of_nine(&each!(digit in 0..9 => !elsewhere(triads[digit][axis])[at]))
            });
            keep_in_memory(triads);
            for digit in 0..9 {
                let own = triads[digit][axis];
                triads[digit][axis] = each!(at in 0..3 => own[at] & !(is_full[at] & elsewhere(own)[at]));
            }
        }
    }
}
