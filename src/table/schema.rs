//! Where a source's records keep their boards, and reading them from there.

use std::fmt;

use super::{FieldList, Kind, RecordFields, Value};
use crate::escape::{decode, printable, trim};
use crate::grid::{Flaw, Notation, Pencilmarks, Shape, read_marks, unwrap_text};

/// Why a record holds no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Board(#[from] Flaw),
    #[error("the row has {found} fields, not {wanted}")]
    FieldCount { found: usize, wanted: usize },
    #[error("it has no field \"{0}\"")]
    MissingField(String),
    #[error("it is null")]
    Null,
    #[error("a quote opens on this line and is never closed properly")]
    OpenQuote,
    #[error("the line holds two puzzles")]
    TwoPuzzles,
    #[error("the block has {found} rows, not {wanted}")]
    RowCount { found: usize, wanted: usize },
    #[error("{0}")]
    Syntax(String),
}

/// Where a record keeps a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Column(usize),
    /// One cell to a column, from this one on.
    Run(usize),
}

/// The columns of a source.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub notation: Notation,
    pub names: Vec<Vec<u8>>,
    pub puzzle: Place,
    pub solution: Option<Place>,
    /// Why no solution column was chosen although there may be one. Only a job that needs one minds.
    pub solution_doubt: Option<String>,
}

impl Schema {
    pub const PUZZLE: &str = "puzzle";
    pub const SOLUTION: &str = "solution";

    /// For sources that name their own columns. Without one named [`Self::PUZZLE`], the first holds the puzzles.
    pub fn with_names<'a>(notation: Notation, names: impl IntoIterator<Item = &'a str>) -> Schema {
        let names: Vec<Vec<u8>> = names.into_iter().map(Vec::from).collect();
        let place = |name: &str| names.iter().position(|known| known == name.as_bytes()).map(Place::Column);
        let (puzzle, solution) = (place(Self::PUZZLE).unwrap_or(Place::Column(0)), place(Self::SOLUTION));
        Schema { notation, names, puzzle, solution, solution_doubt: None }
    }

    /// Safe to print.
    pub fn name_of(&self, place: Place) -> impl fmt::Display + use<> {
        let name = |at: usize| printable(&decode(self.names.get(at).map_or(&[], |name| trim(name))));
        match place {
            Place::Column(at) => name(at),
            Place::Run(first) => {
                format!("{} to {}", name(first), name(first + self.notation.shape.cells() - 1))
            }
        }
    }

    /// The columns that a board in this place takes up.
    pub fn columns_of(&self, place: Place) -> std::ops::Range<usize> {
        match place {
            Place::Column(at) => at..at + 1,
            Place::Run(first) => first..first + self.notation.shape.cells(),
        }
    }

    /// The place of boards that start at this column, and are laid out as the puzzles are.
    pub fn place_at(&self, column: usize) -> Place {
        match self.puzzle {
            Place::Run(_) if self.columns_of(Place::Run(column)).end <= self.names.len() => {
                Place::Run(column)
            }
            _ => Place::Column(column),
        }
    }

    #[inline]
    pub fn read(&self, place: Place, fields: &impl FieldList, cells: &mut [u8]) -> Result<(), Fault> {
        let (found, wanted) = (fields.len(), self.names.len());
        match place {
            Place::Column(at) => match fields.get(at) {
                None => Err(Fault::FieldCount { found, wanted }),
                Some(Value { kind: Kind::Absent, .. }) => {
                    Err(Fault::MissingField(self.name_of(place).to_string()))
                }
                Some(value) => self.read_value(value, cells),
            },
            Place::Run(first) => {
                // A field too few or too many would shift the cells.
                if found < wanted || fields.iter_from(wanted).any(|field| !trim(field.text).is_empty()) {
                    return Err(Fault::FieldCount { found, wanted });
                }
                Ok(self.notation.read_each(fields.iter_from(first).map(|field| trim(field.text)), cells)?)
            }
        }
    }

    /// Reads a board that is one field.
    #[inline(always)]
    pub fn read_value(&self, value: Value<'_>, cells: &mut [u8]) -> Result<(), Fault> {
        match value.kind {
            Kind::Digits => Ok(self.notation.shape.copy_digits(value.text, cells)?),
            _ if value.is_null() => Err(Fault::Null),
            _ => Ok(self.notation.read(value.text, cells)?),
        }
    }

    /// The record's puzzle, if it is a pencilmark puzzle.
    #[inline]
    pub fn read_marks(&self, fields: &impl FieldList) -> Option<Pencilmarks> {
        let Place::Column(at) = self.puzzle else { return None };
        let field = fields.get(at).filter(|_| self.notation.shape == Shape::CLASSIC)?;
        read_marks(unwrap_text(field.text))
    }

    /// The solution that the record supplies, if it supplies one.
    #[inline]
    pub fn read_solution(&self, fields: &RecordFields<'_>, cells: &mut [u8]) -> Option<Result<(), Fault>> {
        let is_blank =
            |field: Value<'_>| field.kind != Kind::Digits && matches!(trim(field.text), b"" | b"null");
        match self.solution {
            Some(Place::Column(at)) if is_blank(fields.value(at)) => None,
            Some(place) => Some(self.read(place, fields, cells)),
            None => {
                let (_, field) =
                    fields.late().find(|&(name, field)| name == Self::SOLUTION && !is_blank(field))?;
                Some(self.read_value(field, cells))
            }
        }
    }
}

/// The column, of `width`, that a user means by a name in any letter case or by a number from 1.
pub(crate) fn column_named(names: &[Vec<u8>], width: usize, wanted: &str) -> Option<usize> {
    let names = || names.iter().map(|name| decode(trim(name)));
    (names().position(|name| name == wanted))
        .or_else(|| names().position(|name| name.to_lowercase() == wanted.to_lowercase()))
        .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < width))
}
