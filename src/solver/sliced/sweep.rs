//! The main step of propagation: locked candidates and hidden singles, in every lane at once.

use super::logic::{all_of_three, any_of_three, elsewhere, none};
use super::marks::Allowed;
use super::planes::{COLUMNS, Places, Planes, ROWS, Triads, crossings, triads_of};
use super::simd::{Vector, each, keep_in_memory};

/// Visits each digit of each box once. If `WATCH` is set, returns the lanes in which that changed something.
#[inline(always)]
pub(super) fn sweep<V: Vector, const WATCH: bool>(planes: &mut Planes<V>, allowed: &impl Allowed<V>) -> V {
    let (triads, filled) = planes.split();
    let mut changed = none::<V>();
    for at_box in 0..9 {
        let beside = [1, 2].map(|step| at_box / 3 * 3 + (at_box + step) % 3);
        let above = [3, 6].map(|step| (at_box + step) % 9);
        let (mut in_registers, placed) = (filled.free[at_box], &mut filled.placed[at_box]);
        let free = if V::HAS_SPARE_REGISTERS { &mut in_registers } else { &mut filled.free[at_box] };
        for digit in 0..9 {
            // Locked candidates. This also clears a placed digit from its row and column.
            let lines = [
                lines_left(
                    ROWS,
                    &triads[at_box][digit],
                    [&triads[beside[0]][digit], &triads[beside[1]][digit]],
                ),
                lines_left(
                    COLUMNS,
                    &triads[at_box][digit],
                    [&triads[above[0]][digit], &triads[above[1]][digit]],
                ),
            ];

            // The digit needs a free cell in each triad that it keeps, unless it has its own.
            let places = crossings(&lines);
            let new = triads_of(&each!(cell in 0..9 =>
                allowed.keep(at_box, digit, cell, places[cell] & (free[cell] | placed[digit]))));
            if !V::HAS_SPARE_REGISTERS {
                keep_in_memory(free);
            }
            if WATCH {
                let old = &triads[at_box][digit];
                for axis in [ROWS, COLUMNS] {
                    changed = changed | any_of_three(each!(at in 0..3 => old[axis][at] & !new[axis][at]));
                }
            }
            triads[at_box][digit] = new;
            placed[digit] = place_if_single(&new, free);
        }
        if V::HAS_SPARE_REGISTERS {
            filled.free[at_box] = in_registers;
        }
    }
    changed
}

/// Works out which digits are placed and which cells are free, for triads that are freshly loaded.
#[inline(always)]
pub(super) fn find_placed<V: Vector>(planes: &mut Planes<V>) {
    let (triads, filled) = planes.split();
    for at_box in 0..9 {
        let mut free = [!none::<V>(); 9];
        for digit in 0..9 {
            filled.placed[at_box][digit] = place_if_single(&triads[at_box][digit], &mut free);
        }
        filled.free[at_box] = free;
    }
}

/// A digit may take a line in this box only if the two other boxes can cover the two other lines.
#[inline(always)]
fn lines_left<V: Vector>(axis: usize, own: &Triads<V>, others: [&Triads<V>; 2]) -> [V; 3] {
    let (own, p, q) = (&own[axis], &others[0][axis], &others[1][axis]);
    [
        own[0] & (p[1] & q[2] | p[2] & q[1]),
        own[1] & (p[0] & q[2] | p[2] & q[0]),
        own[2] & (p[0] & q[1] | p[1] & q[0]),
    ]
}

/// A digit with one row and one column left takes the cell where they cross: a hidden single.
/// Returns the lanes in which it does.
#[inline(always)]
fn place_if_single<V: Vector>(triads: &Triads<V>, free: &mut Places<V>) -> V {
    let (other_row, other_column) = (elsewhere(triads[ROWS]), elsewhere(triads[COLUMNS]));
    *free = each!(cell in 0..9 => free[cell] & (other_row[cell / 3] | other_column[cell % 3]));
    !(all_of_three(other_row) | all_of_three(other_column))
}
