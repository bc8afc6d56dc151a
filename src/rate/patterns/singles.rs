//! A digit with one place, or a cell with one digit.

use crate::rate::board::{Board, Candidate};
use crate::rate::changes::Changes;
use crate::rate::scale::{Rating, Technique};
use crate::rate::step::{Pattern, Step};
use crate::rate::units::{Kind, cells_in, first};

pub const LAST_CELL: Rating = Rating(10);
pub const IN_BOX: Rating = Rating(12);
pub const IN_LINE: Rating = Rating(15);
pub const NAKED: Rating = Rating(23);

pub(in crate::rate) fn last_cell(board: &Board, changes: &Changes) -> Option<Step> {
    let unit = changes.units().find(|&unit| board.empty(unit).is_power_of_two())?;
    let cell = unit.cell(first(board.empty(unit)));
    let placed = Candidate::new(cell, first(board.digits(cell)));
    Some(Step::placing(Technique::LastCell, LAST_CELL, placed, Pattern::LastCell(unit)))
}

pub(in crate::rate) fn hidden(board: &Board, changes: &Changes) -> Option<Step> {
    changes.units().find_map(|unit| {
        let digit = board.places(unit).iter().position(|places| places.is_power_of_two())?;
        let placed = Candidate::new(unit.cell(first(board.places(unit)[digit])), digit);
        let rating = if unit.kind() == Kind::Box { IN_BOX } else { IN_LINE };
        Some(Step::placing(Technique::HiddenSingle, rating, placed, Pattern::HiddenSingle(unit)))
    })
}

pub(in crate::rate) fn naked(board: &Board, changes: &Changes) -> Option<Step> {
    let cell =
        cells_in(changes.cells & board.empty_cells()).find(|&cell| board.digits(cell).is_power_of_two())?;
    let placed = Candidate::new(cell, first(board.digits(cell)));
    Some(Step::placing(Technique::NakedSingle, NAKED, placed, Pattern::NakedSingle))
}
