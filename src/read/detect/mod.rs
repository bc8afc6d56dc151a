//! Working out a file's layout from its first bytes: read them each way, and keep the best.
//!
//! This file chooses the size of the boards and their alphabet. For each, a [`Detector`] chooses the layout.

mod detector;
mod trial;

use self::detector::Detector;
pub(super) use self::trial::Trial;
use super::ReadOptions;
use super::columns::{Sample, is_puzzle_name};
use super::fields::{Field, Place, Schema};
use super::layout::{Layout, rows, single};
use super::line::{Rest, lines};
use crate::grid::{Notation, Shape};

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

/// The layout of a typed table, from the names of its columns and the text of its first rows.
pub(super) fn detect_rows(
    kind: &'static str,
    names: Vec<Vec<u8>>,
    sample: &[u8],
    options: &ReadOptions,
) -> Result<Box<dyn Layout>, String> {
    let fields: Vec<Vec<Field<'_>>> =
        lines(sample, Rest::None).map(|line| rows::fields_of(line.text)).collect();
    let read_in = |notation| {
        // With no board in sight, a name is still enough to call every row malformed.
        let by_name = names.iter().position(|name| is_puzzle_name(name)).map(|column| Schema {
            names: names.clone(),
            puzzle: Place::Column(column),
            ..Schema::with_names(notation, [])
        });
        let schema =
            Sample { notation, names: Some(names.clone()), rows: &fields }.schema(options)?.or(by_name);
        let schema =
            schema.ok_or("no puzzle found in its columns; puzzles must be strings or lists, not numbers")?;
        Ok(Trial::new(rows::candidate(kind, schema), sample, Rest::None))
    };
    let trial = in_any_shape(options, read_in)
        .map_or_else(|| read_in(options.shape.unwrap_or_default().into()), Ok)?;
    Ok(trial.candidate.layout)
}

/// The first shape in which there are puzzles.
fn in_any_shape(options: &ReadOptions, read_in: impl Fn(Notation) -> Result<Trial, String>) -> Option<Trial> {
    let shapes = std::iter::once(options.shape.unwrap_or_default()).chain(other_shapes(options));
    shapes.filter_map(|shape| in_best_alphabet(shape, &read_in).ok()).find(|trial| trial.puzzles() > 0)
}

/// The shapes to try after the likeliest: none, if a flag has named that.
fn other_shapes(options: &ReadOptions) -> impl Iterator<Item = Shape> {
    Shape::usual().filter(|&shape| shape != Shape::CLASSIC && options.shape.is_none())
}

/// A hexadecimal board can also be read the usual way, with its zeros as blanks. So the alphabet
/// that finds the most givens wins, provided that they do not clash.
fn in_best_alphabet(
    shape: Shape,
    read_in: impl Fn(Notation) -> Result<Trial, String>,
) -> Result<Trial, String> {
    let merit =
        |trial: &Trial| (trial.lawful, trial.puzzles(), if trial.lawful > 0 { trial.givens() } else { 0 });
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
