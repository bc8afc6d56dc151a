//! Propagation: removing the candidates that the rules exclude, in every lane at once.

use super::logic::{any_of_nine, any_of_three, none, three_of_nine, two_of_nine, two_of_three};
use super::planes::{COLUMNS, Places, Planes, ROWS, Triads, triads_of};
use super::simd::{Vector, each};

/// Each box follows one from its band or stack, so news travels further in a sweep.
const BOX_ORDER: [usize; 9] = [0, 1, 2, 5, 3, 4, 7, 8, 6];

/// What the last sweep of a round saw in each lane.
#[derive(Clone, Copy)]
pub(super) struct Signs<V> {
    /// The board breaks a rule.
    pub dead: V,
    /// Some cell has several candidates.
    pub open: V,
    /// Propagation is still finding things.
    pub moving: V,
}

/// One round's worth of propagation.
#[inline(always)]
pub(super) fn propagate<V: Vector>(planes: &mut Planes<V>) -> Signs<V> {
    sweep_blindly(planes);
    sweep_blindly(planes);
    V::enabled(
        #[inline(always)]
        || fill_triads(planes),
    );
    sweep_blindly(planes);
    // Contradictions persist, so only the last sweep pays for looking.
    V::enabled(
        #[inline(always)]
        || sweep::<V, true>(planes),
    )
}

#[inline(always)]
pub(super) fn sweep_blindly<V: Vector>(planes: &mut Planes<V>) {
    V::enabled(
        #[inline(always)]
        || _ = sweep::<V, false>(planes),
    );
}

/// Visits each box once. The signs mean something only if `WATCH` is set.
#[inline(always)]
fn sweep<V: Vector, const WATCH: bool>(planes: &mut Planes<V>) -> Signs<V> {
    let mut signs = Signs { dead: none::<V>(), open: none(), moving: none() };
    let [mut has_one_place, mut claimed, mut several] = [[none::<V>(); 9]; 3];
    for &at_box in &BOX_ORDER {
        let (candidates, triads) = planes.split(at_box);
        let band = at_box / 3 * 3;
        let beside = [&triads[band + (at_box + 1) % 3], &triads[band + (at_box + 2) % 3]];
        let above = [&triads[(at_box + 3) % 9], &triads[(at_box + 6) % 9]];

        // Locked candidates. This also clears a placed digit from its row and column.
        for digit in 0..9 {
            let allowed = [
                lines_left(&beside[0][digit][ROWS], &beside[1][digit][ROWS]),
                lines_left(&above[0][digit][COLUMNS], &above[1][digit][COLUMNS]),
            ];
            candidates[digit] = restrict(&candidates[digit], &allowed);
            let [in_rows, in_columns] = triads_of(&candidates[digit]);
            has_one_place[digit] = !(two_of_three(in_rows) | two_of_three(in_columns));
        }

        // A cell is claimed if it is some digit's only place: a hidden single.
        for cell in 0..9 {
            let has_one_place = in_memory(&has_one_place);
            let digits = each!(digit in 0..9 => candidates[digit][cell]);
            let claims = each!(digit in 0..9 => digits[digit] & has_one_place[digit]);
            claimed[cell] = any_of_nine(&claims);
            several[cell] = two_of_nine(&digits);
            if WATCH {
                signs.dead = signs.dead | !any_of_nine(&digits) | two_of_nine(&claims);
                signs.open = signs.open | several[cell] & !claimed[cell];
            }
        }

        // A digit is placed if it is some cell's only candidate: a naked single.
        for digit in 0..9 {
            let (places, claimed, several) = (candidates[digit], in_memory(&claimed), in_memory(&several));
            let naked = each!(cell in 0..9 => places[cell] & !several[cell]);
            let (placed, lone) = (any_of_nine(&naked), has_one_place[digit]);
            candidates[digit] =
                each!(cell in 0..9 => places[cell] & !(several[cell] & !lone & (placed | claimed[cell])));
            let (old, new) = (triads[at_box][digit], triads_of(&candidates[digit]));
            triads[at_box][digit] = new;
            if WATCH {
                signs.dead = signs.dead | !any_of_three(new[ROWS]) | two_of_nine(&naked);
                for axis in [ROWS, COLUMNS] {
                    let lost = each!(triad in 0..3 => old[axis][triad] & !new[axis][triad]);
                    signs.moving = signs.moving | any_of_three(lost);
                }
            }
        }
    }
    signs
}

/// Without this the compiler loads the array before the loop, runs out of registers, and copies it.
#[inline(always)]
fn in_memory<V>(array: &[V; 9]) -> &[V; 9] {
    std::hint::black_box(array)
}

/// A digit may take a line in this box only if the two other boxes can cover the two other lines.
#[inline(always)]
fn lines_left<V: Vector>(p: &[V; 3], q: &[V; 3]) -> [V; 3] {
    [p[1] & q[2] | p[2] & q[1], p[0] & q[2] | p[2] & q[0], p[0] & q[1] | p[1] & q[0]]
}

#[inline(always)]
fn restrict<V: Vector>(places: &Places<V>, allowed: &Triads<V>) -> Places<V> {
    each!(cell in 0..9 => places[cell] & allowed[ROWS][cell / 3] & allowed[COLUMNS][cell % 3])
}

/// Three digits that are confined to one triad fill it, so no other digit can go there.
/// Guesses confine digits to triads, which makes this rule pay: once a round is enough.
#[inline(always)]
fn fill_triads<V: Vector>(planes: &mut Planes<V>) {
    for at_box in 0..9 {
        let (candidates, triads) = planes.split(at_box);
        let triads = &mut triads[at_box];
        let mut full = [[none::<V>(); 3]; 2];
        for axis in [ROWS, COLUMNS] {
            let spread = each!(digit in 0..9 => two_of_three(triads[digit][axis]));
            for triad in 0..3 {
                let confined = each!(digit in 0..9 => triads[digit][axis][triad] & !spread[digit]);
                full[axis][triad] = three_of_nine(&confined);
            }
        }
        for digit in 0..9 {
            let mut allowed = triads[digit];
            for axis in [ROWS, COLUMNS] {
                let spread = two_of_three(allowed[axis]);
                allowed[axis] = each!(triad in 0..3 => allowed[axis][triad] & !(full[axis][triad] & spread));
            }
            candidates[digit] = restrict(&candidates[digit], &allowed);
            triads[digit] = allowed;
        }
    }
}
