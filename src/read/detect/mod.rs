//! Working out a file's layout from its first bytes: read them each way, and keep the best.
//!
//! This file chooses the size of the boards and their alphabet. For each, a [`Detector`] chooses the layout.

mod detector;
mod trial;

use self::detector::Detector;
pub(super) use self::trial::Trial;
use super::ReadOptions;
use super::fields::Field;
use super::layout::single;
use super::line::Rest;
use crate::grid::{Notation, Shape};
use crate::table::Schema;

/// The other sizes are many, so they get only this much of a large sample. It holds any one board.
const GLANCE: usize = 32 << 10;

/// The error is an ambiguity, or a flag that does not fit the file.
pub(super) fn detect(sample: &[u8], rest: Rest, options: &ReadOptions) -> Result<Trial, String> {
    let likeliest = options.shape.unwrap_or(Shape::CLASSIC);
    let whole = Detector { notation: likeliest.into(), sample, rest, options };
    let glance = if sample.len() > GLANCE {
        Detector { sample: &sample[..GLANCE], rest: Rest::Ready, ..whole }
    } else {
        whole
    };
    let read_as =
        |shape, detector| in_best_alphabet(shape, |notation| Detector { notation, ..detector }.best());
    let mut best = read_as(likeliest, whole)?;
    for shape in other_shapes(options) {
        // A 9x9 file, even a damaged one, is not mistaken for another size because of a few records.
        if best.lawful > 0 && best.puzzles() >= best.malformed() {
            break;
        }
        let is_convincing = |other: &Trial| {
            other.puzzles() > other.malformed() && (other.lawful_share > 0.25 || !best.is_plausible())
        };
        match read_as(shape, glance) {
            Ok(other) if is_convincing(&other) => best = best.or_better(other),
            Err(doubt) if !best.is_plausible() => return Err(doubt),
            _ => {}
        }
    }
    if best.is_plausible() { Ok(best) } else { Ok(whole.without_puzzles().unwrap_or(best)) }
}

/// The sample as one puzzle.
pub(super) fn detect_single(sample: &[u8], options: &ReadOptions) -> Trial {
    let read_in = |notation| Trial::new(single::candidate(notation), sample, Rest::None);
    in_any_shape(options, |notation| Ok(read_in(notation)))
        .unwrap_or_else(|| read_in(options.shape.unwrap_or_default().into()))
}

/// The schema of a typed table, from its first rows. `schema_in` chooses the columns for a notation.
pub(super) fn detect_rows(
    rows: &[Vec<Field<'_>>],
    options: &ReadOptions,
    schema_in: impl Fn(Notation) -> Result<Schema, String>,
) -> Result<Trial<Schema>, String> {
    let read_in = |notation| Ok(Trial::of_rows(schema_in(notation)?, rows));
    in_any_shape(options, read_in).map_or_else(|| read_in(options.shape.unwrap_or_default().into()), Ok)
}

/// The first shape in which there are puzzles.
fn in_any_shape<C>(
    options: &ReadOptions,
    read_in: impl Fn(Notation) -> Result<Trial<C>, String>,
) -> Option<Trial<C>> {
    let shapes = std::iter::once(options.shape.unwrap_or_default()).chain(other_shapes(options));
    shapes.filter_map(|shape| in_best_alphabet(shape, &read_in).ok()).find(|trial| trial.puzzles() > 0)
}

/// The shapes to try after the likeliest: none, if a flag has named that.
fn other_shapes(options: &ReadOptions) -> impl Iterator<Item = Shape> {
    Shape::usual().filter(|&shape| shape != Shape::CLASSIC && options.shape.is_none())
}

/// A hexadecimal board can also be read the usual way, with its zeros as blanks. So the alphabet
/// that finds the most givens wins, provided that they do not clash.
fn in_best_alphabet<C>(
    shape: Shape,
    read_in: impl Fn(Notation) -> Result<Trial<C>, String>,
) -> Result<Trial<C>, String> {
    let merit =
        |trial: &Trial<C>| (trial.lawful, trial.puzzles(), if trial.lawful > 0 { trial.givens() } else { 0 });
    let mut best = read_in(shape.into())?;
    for notation in Notation::all_for(shape).skip(1) {
        match read_in(notation) {
            Ok(other) if merit(&other) > merit(&best) => best = other,
            Err(doubt) if !best.is_plausible() => return Err(doubt),
            _ => {}
        }
    }
    Ok(best)
}
