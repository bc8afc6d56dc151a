//! XY-wings and XYZ-wings: whatever a pivot cell holds, it or one of two pincers holds a certain digit.

use crate::rate::board::{Board, Candidate};
use crate::rate::scale::{Rating, Technique};
use crate::rate::step::{Pattern, Step};
use crate::rate::units::{cells_in, count, first, in_peer_order, peers};

/// The pivot has `size` candidates: two for an XY-wing, and three for an XYZ-wing.
pub(in crate::rate) fn find(board: &Board, size: usize) -> Option<Step> {
    let (technique, rating) =
        if size == 2 { (Technique::XyWing, Rating(42)) } else { (Technique::XyzWing, Rating(44)) };
    let bivalue = board.cells_of_size(2);
    cells_in(board.cells_of_size(size)).find_map(|pivot| {
        let digits = board.digits(pivot);
        let fits = |&cell: &usize| count(board.digits(cell) & digits) == size - 1;
        let pincers = cells_in(bivalue & peers(pivot)).filter(fits).fold(0, |cells, cell| cells | 1 << cell);
        if pincers & u128::wrapping_sub(pincers, 1) == 0 {
            return None;
        }
        in_peer_order(pivot, pincers).find_map(|one| {
            in_peer_order(pivot, pincers).find_map(|other| {
                let (a, b) = (board.digits(one), board.digits(other));
                if a == b || count(a | b | digits) != 3 {
                    return None;
                }
                let digit = first(a & b);
                let seen = peers(one) & peers(other) & if size == 3 { peers(pivot) } else { !0 };
                let removed =
                    cells_in(seen & board.cells_with(digit)).map(|cell| Candidate::new(cell, digit));
                Step::removing(technique, rating, removed, || Pattern::Wing {
                    pivot,
                    pincers: [one, other],
                    digit,
                })
            })
        })
    })
}
