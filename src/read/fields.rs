//! A record as named fields, whatever its layout.

use std::borrow::Cow;
use std::fmt;

use super::line::trim;
use crate::escape::{decode, printable};
use crate::grid::{Flaw, Marks, Notation, Shape, read_marks, unwrap_text};

/// How a field's text is to be carried into an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The record has no such field.
    #[default]
    Absent,
    /// Free text.
    Text,
    /// A cell of a table, which another table takes unchanged.
    Cell,
    /// A JSON value other than a string, in its own syntax.
    Json,
    /// A board in any spelling, which is better written anew than carried.
    Board,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Field<'a> {
    pub kind: Kind,
    pub text: Cow<'a, [u8]>,
}

impl<'a> Field<'a> {
    pub fn new(kind: Kind, text: impl Into<Cow<'a, [u8]>>) -> Self {
        Field { kind, text: text.into() }
    }

    /// Absent if there is no text.
    pub fn unless_empty(kind: Kind, text: &'a [u8]) -> Self {
        Field::new(if text.is_empty() { Kind::Absent } else { kind }, text)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Fields<'a> {
    /// In the order of the [`Schema`]'s names. A table's row may have fewer or more.
    pub known: Vec<Field<'a>>,
    /// Named fields that the start of the file did not have.
    pub late: Vec<(String, Field<'a>)>,
}

impl<'a> Fields<'a> {
    pub fn clear(&mut self) {
        self.known.clear();
        self.late.clear();
    }

    /// Files a field under its name.
    pub fn set(&mut self, schema: &Schema, name: &str, field: Field<'a>) {
        self.known.resize(schema.names.len(), Field::default());
        match schema.names.iter().position(|known| known == name.as_bytes()) {
            Some(at) => self.known[at] = field,
            None if field.kind == Kind::Absent => {}
            None => self.late.push((name.into(), field)),
        }
    }
}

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

/// The columns of a file.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub notation: Notation,
    pub names: Vec<Vec<u8>>,
    pub puzzle: Place,
    pub solution: Option<Place>,
    /// Why no solution column was chosen although the file has some. Only a job that needs one minds.
    pub solution_doubt: Option<String>,
}

impl Schema {
    pub const PUZZLE: &str = "puzzle";
    pub const SOLUTION: &str = "solution";

    /// For layouts that name their own columns. One of the names must be [`Self::PUZZLE`].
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

    #[inline]
    pub fn read(&self, place: Place, fields: &Fields<'_>, cells: &mut [u8]) -> Result<(), Fault> {
        let (found, wanted) = (fields.known.len(), self.names.len());
        match place {
            Place::Column(at) => match fields.known.get(at) {
                None => Err(Fault::FieldCount { found, wanted }),
                Some(Field { kind: Kind::Absent, .. }) => {
                    Err(Fault::MissingField(self.name_of(place).to_string()))
                }
                Some(Field { kind: Kind::Json, text }) if **text == *b"null" => Err(Fault::Null),
                Some(field) => Ok(self.notation.read(&field.text, cells)?),
            },
            Place::Run(first) => {
                // A field too few or too many would shift the cells.
                if found < wanted || fields.known[wanted..].iter().any(|field| !trim(&field.text).is_empty())
                {
                    return Err(Fault::FieldCount { found, wanted });
                }
                Ok(self
                    .notation
                    .read_each(fields.known[first..].iter().map(|field| trim(&field.text)), cells)?)
            }
        }
    }

    /// The record's puzzle, if it is a pencilmark puzzle.
    pub fn read_marks(&self, fields: &Fields<'_>) -> Option<Marks> {
        let Place::Column(at) = self.puzzle else { return None };
        fields
            .known
            .get(at)
            .filter(|_| self.notation.shape == Shape::CLASSIC)
            .and_then(|field| read_marks(unwrap_text(&field.text)))
    }

    /// The solution that the record supplies, if it supplies one.
    pub fn read_solution(&self, fields: &Fields<'_>, cells: &mut [u8]) -> Option<Result<(), Fault>> {
        let is_blank = |field: &Field<'_>| matches!(trim(&field.text), b"" | b"null");
        match self.solution {
            Some(Place::Column(at)) if fields.known.get(at).is_none_or(is_blank) => None,
            Some(place) => Some(self.read(place, fields, cells)),
            None => {
                let (_, field) =
                    fields.late.iter().find(|(name, field)| name == Self::SOLUTION && !is_blank(field))?;
                Some(self.notation.read(&field.text, cells).map_err(Fault::from))
            }
        }
    }
}

/// The column, of `width`, that a user means by a name in any letter case or by a number from 1.
pub(super) fn column_named(names: &[Vec<u8>], width: usize, wanted: &str) -> Option<usize> {
    let names = || names.iter().map(|name| decode(trim(name)));
    (names().position(|name| name == wanted))
        .or_else(|| names().position(|name| name.to_lowercase() == wanted.to_lowercase()))
        .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < width))
}
