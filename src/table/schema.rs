//! Where a source's records keep their boards, and reading them from there.

use std::fmt;

use super::{FieldList, Kind, Pick, RecordFields, Value, Within};
use crate::escape::{decode, excerpt, printable, trim};
use crate::grid::{Board, Flaw, Found, Notation, Pencilmarks, Problem, Shape, read_marks};

/// Why a record holds no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Board(#[from] Flaw),
    #[error("the row has {found} fields, not {wanted}")]
    FieldCount { found: usize, wanted: usize },
    #[error("it has no field \"{0}\"")]
    MissingField(String),
    #[error("its field \"{0}\" holds no puzzle")]
    NoPuzzle(String),
    #[error("{0}; if it is a {1} board, --size any reads it")]
    OtherSize(Box<Fault>, Shape),
    #[error("it is {0}, which is no board")]
    Words(String),
    #[error("it is null")]
    Null,
    #[error("a quote opens on this line and is never closed properly")]
    OpenQuote,
    #[error("it is a solution whose puzzle is missing")]
    LoneSolution,
    #[error("it holds no complete board")]
    NoSolution,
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
    /// Set where that board is only a part of its column's field.
    pub puzzle_within: Option<Within>,
    pub solution_within: Option<Within>,
    /// Why no solution column was chosen although there may be one. Only a job that needs one minds.
    pub solution_doubt: Option<String>,
    /// What looks like solutions but is not read as such, for a job that checks them.
    pub stray_solutions: Option<String>,
    /// What else the user should know about the columns.
    pub warnings: Vec<String>,
}

impl Schema {
    pub const PUZZLE: &str = "puzzle";
    pub const SOLUTION: &str = "solution";

    /// For sources that name their own columns. Without one named [`Self::PUZZLE`], the first holds the puzzles.
    pub fn with_names<'a>(notation: Notation, names: impl IntoIterator<Item = &'a str>) -> Schema {
        let names: Vec<Vec<u8>> = names.into_iter().map(Vec::from).collect();
        let place = |name: &str| names.iter().position(|known| known == name.as_bytes()).map(Place::Column);
        let (puzzle, solution) = (place(Self::PUZZLE).unwrap_or(Place::Column(0)), place(Self::SOLUTION));
        Schema { solution, ..Schema::new(notation, names, puzzle) }
    }

    pub fn new(notation: Notation, names: Vec<Vec<u8>>, puzzle: Place) -> Schema {
        Schema {
            notation,
            names,
            puzzle,
            solution: None,
            puzzle_within: None,
            solution_within: None,
            solution_doubt: None,
            stray_solutions: None,
            warnings: Vec::new(),
        }
    }

    /// The name of the puzzles' column, with any path into it. Safe to print.
    pub fn puzzle_name(&self) -> String {
        self.name_with_path(self.puzzle, self.puzzle_within.as_ref())
    }

    pub fn solution_name(&self) -> Option<String> {
        self.solution.map(|place| self.name_with_path(place, self.solution_within.as_ref()))
    }

    fn name_with_path(&self, place: Place, within: Option<&Within>) -> String {
        let keys = within.iter().flat_map(|within| &within.path.0);
        keys.fold(self.name_of(place).to_string(), |name, key| name + "." + &printable(key))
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
            _ => self.notation.read(value.text, cells).map_err(|flaw| match flaw {
                Flaw::Symbol { cell: 1, .. } if !self.notation.is_mostly_cells(value.text, 1) => {
                    Fault::Words(excerpt(trim(value.text)))
                }
                flaw => flaw.into(),
            }),
        }
    }

    /// Reads a record's puzzle. For a pencilmark puzzle it returns the marks, and `cells` holds its givens.
    pub fn read_puzzle(
        &self,
        fields: &impl FieldList,
        cells: &mut [u8],
    ) -> Result<Option<Box<Pencilmarks>>, Fault> {
        let board = match (self.puzzle_field(fields), &self.puzzle_within) {
            (Some(field), Some(within)) => {
                within.find(self.notation, field).ok_or_else(|| Fault::NoPuzzle(self.puzzle_name()))?.board?
            }
            (field, _) => match self.read(self.puzzle, fields, cells) {
                Ok(()) => return Ok(None),
                Err(fault) => Board::of_marks(
                    field.and_then(|field| read_marks(self.notation, field.text)).ok_or(fault)?,
                ),
            },
        };
        cells.copy_from_slice(&board.cells);
        Ok(board.marks)
    }

    fn puzzle_field<'a>(&self, fields: &'a impl FieldList) -> Option<Value<'a>> {
        let Place::Column(at) = self.puzzle else { return None };
        fields.get(at).filter(|field| field.kind != Kind::Absent)
    }

    /// The notation in which a record has a puzzle, for a source of any size.
    pub fn notation_of(&self, fields: &impl FieldList) -> Option<Notation> {
        let cells = &mut [0; Shape::MAX_CELLS][..self.notation.shape.cells()];
        if self.read_puzzle(fields, cells).is_ok() { Some(self.notation) } else { self.other_size(fields) }
    }

    /// The notation of another size in which a record has a puzzle, if it has none in this one.
    pub fn other_size(&self, fields: &impl FieldList) -> Option<Notation> {
        let field = self.puzzle_field(fields)?;
        let text = self.puzzle_within.as_ref().map_or(field, |within| within.path.follow(field)).text;
        if self.puzzle_within.as_ref().is_none_or(|within| within.pick == Pick::Whole) {
            return self.notation.of_other_size(text);
        }
        let puzzle = |notation| Problem::in_text(notation, text).puzzle?.board.ok();
        self.notation.best_other_size(puzzle)
    }

    /// The solution that the record supplies, if it supplies one.
    #[inline]
    pub fn read_solution(&self, fields: &RecordFields<'_>, cells: &mut [u8]) -> Option<Result<(), Fault>> {
        let is_blank =
            |field: Value<'_>| field.kind != Kind::Digits && matches!(trim(field.text), b"" | b"null");
        match (self.solution, &self.solution_within) {
            (Some(Place::Column(at)), _) if is_blank(fields.value(at)) => None,
            (Some(Place::Column(at)), Some(within)) => {
                let Some(Found { board, .. }) = within.find(self.notation, fields.value(at)) else {
                    // A prompt need not have an answer, but a text that is only an answer must.
                    let is_answer = self
                        .puzzle_within
                        .as_ref()
                        .is_none_or(|own| (self.puzzle, &own.path) != (Place::Column(at), &within.path));
                    return (is_answer && !within.path.follow(fields.value(at)).is_null())
                        .then_some(Err(Fault::NoSolution));
                };
                Some(board.map(|board| cells.copy_from_slice(&board.cells)).map_err(Fault::from))
            }
            (Some(place), _) => Some(self.read(place, fields, cells)),
            (None, _) => {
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
