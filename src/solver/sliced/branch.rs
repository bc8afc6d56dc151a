//! Choosing and applying guesses, in every lane at once.
//!
//! A guess asks which triad of a box holds a digit. It is made in the band or stack that is closest
//! to settled: the guesses there interact, so wrong ones fail soon. On the hardest puzzles that
//! takes about half as many guesses as trying the digits of a two-candidate cell.

use super::logic::{
    Number, add, all_of_three, any_of_nine, any_of_three, count_nine, first_only, less_than, none,
    two_of_three,
};
use super::planes::{ByDigit, COLUMNS, Guess, Planes, ROWS, Triads, boxes_along};
use super::simd::{Vector, each};

/// Removes what each lane's guess excludes.
#[inline(always)]
pub(super) fn apply_guess<V: Vector>(planes: &mut Planes<V>) {
    let Guess { excluded, along_rows, digit, in_box } = planes.guess();
    let excluded =
        [each!(at in 0..3 => excluded[at] & along_rows), each!(at in 0..3 => excluded[at] & !along_rows)];
    for (triads, in_box) in planes.triads().iter_mut().zip(in_box) {
        for (triads, &digit) in triads.iter_mut().zip(&digit) {
            for axis in [ROWS, COLUMNS] {
                triads[axis] = each!(at in 0..3 => triads[axis][at] & !(in_box & digit & excluded[axis][at]));
            }
        }
    }
}

/// Sets a guess for each of the `stuck` lanes, which must have a digit with several places.
#[inline(always)]
pub(super) fn choose_guess<V: Vector>(planes: &mut Planes<V>, stuck: V) {
    let band = tightest_band(planes.triads());

    // The chosen band's triads by `[digit][box in band][triad]`.
    let mut triads = [[[none::<V>(); 3]; 3]; 9];
    for (digit, triads) in triads.iter_mut().enumerate() {
        for axis in [ROWS, COLUMNS] {
            for line in 0..3 {
                for (triads, at_box) in triads.iter_mut().zip(boxes_along(axis, line)) {
                    let source = &planes.triads()[at_box][digit][axis];
                    *triads = each!(triad in 0..3 => triads[triad] | source[triad] & band[axis][line]);
                }
            }
        }
    }

    let digit = best_digit(&triads);
    let mut lines = [[none::<V>(); 3]; 3];
    for (triads, chosen) in triads.iter().zip(digit) {
        for (lines, triads) in lines.iter_mut().zip(triads) {
            *lines = each!(triad in 0..3 => lines[triad] | triads[triad] & chosen);
        }
    }

    // Within the band: the first box where the digit has a choice, and its first triad there.
    let place = first_only(each!(place in 0..3 => two_of_three(lines[place]) & stuck));
    let triad = first_only(each!(triad in 0..3 =>
        any_of_three(each!(at in 0..3 => lines[at][triad] & place[at]))));
    planes.set_guess(&Guess {
        excluded: each!(at in 0..3 => !triad[at]),
        along_rows: any_of_three(band[ROWS]),
        digit,
        in_box: each!(at in 0..9 => band[ROWS][at / 3] & place[at % 3] | band[COLUMNS][at % 3] & place[at / 3]),
    });
}

/// The unsettled band or stack with the fewest possible triads, by `[axis][line]`.
#[inline(always)]
fn tightest_band<V: Vector>(triads: &ByDigit<Triads<V>>) -> [[V; 3]; 2] {
    let mut fewest: Number<V, 6> = [!none::<V>(); 6];
    let mut chosen = [[none::<V>(); 3]; 2];
    for axis in [ROWS, COLUMNS] {
        for line in 0..3 {
            // Count the triads beyond the one that each digit needs in each box: 54 at most.
            let (mut spare, mut unsettled) = ([none::<V>(); 6], none::<V>());
            for at_box in boxes_along(axis, line) {
                let triads = &triads[at_box];
                let two = each!(digit in 0..9 => two_of_three(triads[digit][axis]));
                let three = each!(digit in 0..9 => all_of_three(triads[digit][axis]));
                add(&mut spare, &count_nine(&two));
                add(&mut spare, &count_nine(&three));
                unsettled = unsettled | any_of_nine(&two);
            }
            let better = unsettled & less_than(&spare, &fewest);
            fewest = each!(bit in 0..6 => better.select(spare[bit], fewest[bit]));
            for earlier in chosen.as_flattened_mut() {
                *earlier = *earlier & !better;
            }
            chosen[axis][line] = better;
        }
    }
    chosen
}

/// The first digit with just two arrangements in the band, so that either branch settles it;
/// failing that, the first with several.
#[inline(always)]
fn best_digit<V: Vector>(triads: &[[[V; 3]; 3]; 9]) -> [V; 9] {
    let (mut unsettled, mut two_ways) = ([none::<V>(); 9], [none::<V>(); 9]);
    for (digit, boxes) in triads.iter().enumerate() {
        unsettled[digit] = any_of_three(each!(at in 0..3 => two_of_three(boxes[at])));
        let anywhere = any_of_three(each!(at in 0..3 => all_of_three(boxes[at])));
        two_ways[digit] = unsettled[digit] & !anywhere;
    }
    let prefer = any_of_nine(&two_ways);
    first_only(each!(digit in 0..9 => prefer.select(two_ways[digit], unsettled[digit])))
}
