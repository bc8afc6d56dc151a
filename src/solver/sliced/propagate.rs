//! The order in which the rules are applied, and what has become of each lane after them.

use super::lane_set::is_empty;
use super::logic::{any_of_nine, any_of_three, none, two_of_nine};
use super::marks::{Allowed, Unmarked};
use super::planes::{Planes, ROWS};
use super::rules::{candidates, fill_triads, naked_singles};
use super::simd::{Vector, enabled};
use super::sweep::sweep;

/// Enough for nine easy puzzles in ten. Further sweeps would mostly go to lanes that are done.
const OPENING_SWEEPS: usize = 7;

#[derive(Clone, Copy)]
pub(super) struct Signs<V> {
    /// The board breaks a rule.
    pub dead: V,
    /// Some digit is not placed. A lane that is neither this nor dead is solved.
    pub open: V,
    /// There is more to find without a guess.
    pub moving: V,
}

/// The propagation that every puzzle gets first. It does not tell which lanes are still moving.
#[inline(always)]
pub(super) fn propagate_opening<V: Vector>(planes: &mut Planes<V>, busy: V) -> Signs<V> {
    for _ in 0..OPENING_SWEEPS {
        if sweep_to_finish(planes, &Unmarked, busy) {
            break;
        }
    }
    enabled!(V, inspect_digits(planes))
}

/// One round's worth of propagation.
#[inline(always)]
pub(super) fn propagate<V: Vector>(planes: &mut Planes<V>, allowed: &impl Allowed<V>, busy: V) -> Signs<V> {
    for step in 0..3 {
        match step {
            1 => enabled!(V, fill_triads(planes)),
            2 => enabled!(V, naked_singles(planes, allowed)),
            _ => {}
        }
        if sweep_to_finish(planes, allowed, busy) {
            return enabled!(V, inspect_digits(planes));
        }
    }
    // Contradictions persist, so only the end of a round pays for looking.
    let moving = enabled!(V, sweep::<V, true>(planes, allowed));
    enabled!(V, inspect_cells(Signs { moving, ..inspect_digits(planes) }, planes, allowed))
}

/// Sweeps once, and tells whether that was the last one needed. With few lanes busy, it often is.
#[inline(always)]
fn sweep_to_finish<V: Vector>(planes: &mut Planes<V>, allowed: &impl Allowed<V>, busy: V) -> bool {
    enabled!(V, _ = sweep::<V, false>(planes, allowed));
    for &placed in planes.split().1.placed.as_flattened() {
        if !is_empty(busy & !placed) {
            return false;
        }
    }
    true
}

/// Needs a sweep just before it, which is what makes placed digits agree with each other.
#[inline(always)]
fn inspect_digits<V: Vector>(planes: &mut Planes<V>) -> Signs<V> {
    let (triads, filled) = planes.split();
    let (mut all_fit, mut all_placed) = (!none::<V>(), !none::<V>());
    for (triads, &placed) in triads.as_flattened().iter().zip(filled.placed.as_flattened()) {
        (all_fit, all_placed) = (all_fit & any_of_three(triads[ROWS]), all_placed & placed);
    }
    Signs { dead: !all_fit, open: !all_placed, moving: !none::<V>() }
}

/// Adds the cells without a candidate, and the naked singles, so that no guess is spent on either.
#[inline(always)]
fn inspect_cells<V: Vector>(
    mut signs: Signs<V>,
    planes: &mut Planes<V>,
    allowed: &impl Allowed<V>,
) -> Signs<V> {
    let (triads, filled) = planes.split();
    for (at_box, triads) in triads.iter().enumerate() {
        for cell in 0..9 {
            let digits = candidates(triads, allowed, at_box, cell);
            signs.dead = signs.dead | !any_of_nine(&digits);
            signs.moving = signs.moving | filled.free[at_box][cell] & !two_of_nine(&digits);
        }
    }
    signs
}
