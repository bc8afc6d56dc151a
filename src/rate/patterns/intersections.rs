//! Pointing and claiming: a digit's places in one unit all lie in a unit that crosses it.

use super::Offer;
use crate::rate::board::{Board, Candidate};
use crate::rate::changes::Changes;
use crate::rate::scale::{Rating, Technique};
use crate::rate::step::{Pattern, Step};
use crate::rate::units::{Kind, Mask, Unit, bits, first};

/// The kinds of the source and of the crossing unit.
const KINDS: [[Kind; 2]; 4] =
    [[Kind::Box, Kind::Column], [Kind::Box, Kind::Row], [Kind::Column, Kind::Box], [Kind::Row, Kind::Box]];

/// The digit leaves the rest of the crossing unit.
pub(in crate::rate) fn removing(board: &Board, changes: &Changes, offer: Offer<'_>) -> Option<Step> {
    each(board, changes, |source, crossing, digit| {
        let (technique, rating) = match source.kind() {
            Kind::Box => (Technique::Pointing, Rating(26)),
            _ => (Technique::Claiming, Rating(28)),
        };
        let rest = crossing.cells(board.places(crossing)[digit] & !crossing.overlap(source));
        let removed = rest.map(|cell| Candidate::new(cell, digit));
        offer(Step::removing(technique, rating, removed, || pattern(board, source, crossing, digit, None))?)
    })
}

/// That would leave it one place in another unit of the source's kind. The step only places it.
pub(in crate::rate) fn direct(board: &Board, changes: &Changes) -> Option<Step> {
    // The change may have been in the other unit, so only the digits tell where to look.
    each(board, &changes.in_any_unit(), |source, crossing, digit| {
        let (technique, rating) = match source.kind() {
            Kind::Box => (Technique::DirectPointing, Rating(17)),
            _ => (Technique::DirectClaiming, Rating(19)),
        };
        crossing.crossing(source.kind()).into_iter().find_map(|other| {
            let places = board.places(other)[digit];
            let outside = places & !other.overlap(crossing);
            (outside.is_power_of_two() && outside != places).then(|| {
                let placed = Candidate::new(other.cell(first(outside)), digit);
                Step::placing(technique, rating, placed, pattern(board, source, crossing, digit, Some(other)))
            })
        })
    })
}

/// Visits each source, crossing unit and digit with something to remove.
#[inline]
fn each(
    board: &Board,
    changes: &Changes,
    mut visit: impl FnMut(Unit, Unit, usize) -> Option<Step>,
) -> Option<Step> {
    for [source_kind, crossing_kind] in KINDS {
        for source in changes.units_of(source_kind) {
            for crossing in source.crossing(crossing_kind) {
                let (inside, outside) = (source.overlap(crossing), !crossing.overlap(source));
                let digits = locked_digits(board.places(source), inside, board.places(crossing), outside);
                if let Some(step) =
                    bits(digits & changes.digits).find_map(|digit| visit(source, crossing, digit))
                {
                    return Some(step);
                }
            }
        }
    }
    None
}

/// Those with several places in the `source`, all `inside`, and a place `outside` in the `crossing` unit.
#[inline]
fn locked_digits(source: &[Mask; 9], inside: Mask, crossing: &[Mask; 9], outside: Mask) -> Mask {
    crate::rate::units::mask_of(|digit| {
        let places = source[digit];
        (places & !inside == 0) & (places & places.wrapping_sub(1) != 0) & (crossing[digit] & outside != 0)
    })
}

fn pattern(board: &Board, source: Unit, crossing: Unit, digit: usize, single_in: Option<Unit>) -> Pattern {
    Pattern::Intersection { digit, source, places: board.places(source)[digit], crossing, single_in }
}
