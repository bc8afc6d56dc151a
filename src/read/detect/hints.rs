//! Recognising a file that needs a flag: one for tokenised cells, other boxes or other sizes.

use super::Trial;
use crate::grid::{Found, Notation, Shape, find_clash, merit};
use crate::read::ReadOptions;
use crate::read::between::Uncommented;
use crate::read::line::words;

/// What tokenisers add: they keep 0 for padding and perhaps 1 for an end, or count from 0 with -1 for a blank.
const USUAL_OFFSETS: [i8; 3] = [1, -1, 2];

/// Refuses a sample that makes more sense with a cell offset. Read without, its puzzles could even
/// pass for others.
pub(super) fn check_offset<'a, C>(
    found: Option<&Trial<C>>,
    texts: impl IntoIterator<Item = &'a [u8]> + Clone,
    options: &ReadOptions,
    read: impl Fn(&ReadOptions) -> Option<Trial<C>>,
) -> Result<(), String> {
    let (has_blanks, givens) = found.map_or((false, 0), |found| (found.has_blanks(), found.lawful_givens));
    let is_sound = found.is_some_and(|found| 2 * found.lawful > found.puzzles() + found.malformed());
    // The offset is the blank, so it comes often.
    let is_common = |offset: i8| {
        let (blank, texts) = (offset.to_string(), texts.clone().into_iter());
        let numbers = texts.flat_map(|text| words(text).map(move |word| &text[word]));
        numbers
            .filter(|number| number.strip_suffix(b".0").unwrap_or(number) == blank.as_bytes())
            .nth(6)
            .is_some()
    };
    let could_be = |&offset: &i8| (offset < 0 || !has_blanks && !is_sound) && is_common(offset);
    let fits = |&offset: &i8| {
        read(&ReadOptions { cell_offset: Some(offset), ..options.clone() }).is_some_and(|trial| {
            // With one digit taken for the blank, a solution has no more than a row's worth of blanks.
            let most_givens = trial.lawful * (trial.shape.cells() - trial.shape.side() - 2);
            trial.lawful > trial.puzzles() - trial.lawful + trial.malformed()
                && (givens + 1..most_givens).contains(&trial.lawful_givens)
        })
    };
    match USUAL_OFFSETS.into_iter().filter(|_| options.cell_offset.is_none()).filter(could_be).find(fits) {
        Some(offset) => Err(format!(
            "its cells seem to be each digit plus {offset}, with {offset} for a blank; \
             --cell-offset {offset} reads them so, and --cell-offset 0 as they are"
        )),
        None => Ok(()),
    }
}

/// A warning, if most boards clash in the boxes that are assumed, and none in those of another shape.
pub(super) fn other_boxes<C>(trial: &Trial<C>) -> Option<String> {
    let (shape, side) = (trial.shape, trial.shape.side());
    let shapes =
        (2..side).filter_map(|rows| Shape::new(rows, side / rows)).filter(|other| other.side() == side);
    let mut shapes = shapes.filter(|_| 2 * trial.lawful < trial.puzzles());
    let other = shapes.find(|&other| trial.boards().all(|cells| find_clash(other, cells).is_none()))?;
    let [assumed, other] =
        [shape, other].map(|shape| format!("{}x{}", shape.box_rows(), shape.box_columns()));
    Some(format!(
        "its givens clash in boxes of {assumed} cells, which are assumed, but not with --size {other}"
    ))
}

/// A warning, if a text has puzzles of another size apart from the boards in this notation.
pub(super) fn other_sizes_in(notation: Notation, text: &[u8]) -> Option<String> {
    let own: Vec<Found> = Uncommented::new(notation, text).filter(|found| found.board.is_ok()).collect();
    let is_apart = |found: &Found| {
        own.iter().all(|own| own.span.end <= found.span.start || found.span.end <= own.span.start)
    };
    let has_puzzle = |other: &Notation| {
        let mut boards = Uncommented::new(*other, text).filter(is_apart).filter_map(|found| found.board.ok());
        boards.any(|board| merit(other.shape, &board.cells) >= (true, other.shape.side()))
    };
    let shape = notation.other_sizes().find(has_puzzle)?.shape;
    Some(format!(
        "it also holds a {shape} board, and only {} ones are read; --size any reads all",
        notation.shape
    ))
}
