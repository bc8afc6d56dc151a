//! Choosing which columns hold the puzzle and its solution: by flag, by name, or by content.

mod names;
mod runs;

use self::names::{PUZZLE_NAMES, SOLUTION_NAMES, SURE_PUZZLE_NAMES, mentions_puzzles, rank};
pub(super) use self::names::{is_puzzle_name, is_solution_name};
use super::ReadOptions;
use super::fields::Field;
use super::line::trim;
use super::look::Look;
use crate::escape::excerpt;
use crate::grid::Notation;
use crate::table::{Place, Schema, column_named};

/// What the first rows of a column hold.
#[derive(Clone, Copy, Default)]
struct Census {
    open: usize,
    full: usize,
    damaged: usize,
    other: usize,
    /// Fields that could be a single cell, empty ones included.
    cells: usize,
    filled: usize,
}

impl Census {
    /// Intact or not.
    fn boards(&self) -> usize {
        self.open + self.full + self.damaged
    }

    fn holds_boards(&self) -> bool {
        self.boards() > 0 && self.boards() >= self.other
    }

    fn holds_solutions(&self) -> bool {
        self.holds_boards() && self.full > self.open
    }
}

/// A file's first records, and the names of its columns if it has any.
pub(super) struct Sample<'a> {
    pub notation: Notation,
    pub names: Option<Vec<Vec<u8>>>,
    pub rows: &'a [Vec<Field<'a>>],
}

impl Sample<'_> {
    /// `None` if no column holds boards. The error is an ambiguity, or a flag that names no column.
    pub fn schema(&self, options: &ReadOptions) -> Result<Option<Schema>, String> {
        let mut census = self.census();
        if let Some(reserved) = options.reserved_column.as_ref().and_then(|name| self.column_named(name)) {
            census[reserved] = Census { filled: 1, cells: census[reserved].cells, ..Census::default() };
        }
        let choice = Choice { sample: self, census: &census };
        let (puzzle, solution_run) = match &options.column {
            Some(flag) => (choice.flagged(flag, "--column")?, None),
            None => match choice.puzzle()? {
                Some(places) => places,
                None => return Ok(None),
            },
        };
        let solution = match &options.solution_column {
            Some(flag) => Ok(Some(choice.flagged(flag, "--solution-column")?)),
            None if solution_run.is_some() => Ok(solution_run),
            None => choice.solution_column(puzzle),
        };
        let (solution, solution_doubt) = match solution {
            Ok(solution) => (solution, None),
            Err(doubt) => (None, Some(doubt)),
        };
        let names = self.names.clone().unwrap_or_else(|| {
            let name = |at| match Some(Place::Column(at)) {
                place if place == Some(puzzle) => Schema::PUZZLE.into(),
                place if place == solution => Schema::SOLUTION.into(),
                _ => format!("column_{}", at + 1).into_bytes(),
            };
            (0..census.len()).map(name).collect()
        });
        Ok(Some(Schema { notation: self.notation, names, puzzle, solution, solution_doubt }))
    }

    fn column_named(&self, wanted: &str) -> Option<usize> {
        column_named(self.names.as_deref().unwrap_or_default(), self.width(), wanted)
    }

    /// The number of names, or else the commonest number of fields.
    pub fn width(&self) -> usize {
        let mut widths: Vec<usize> = self.rows.iter().map(Vec::len).collect();
        widths.sort_unstable();
        let commonest = widths.chunk_by(PartialEq::eq).max_by_key(|alike| alike.len()).map(|alike| alike[0]);
        self.names.as_ref().map(Vec::len).or(commonest).unwrap_or(0)
    }

    fn census(&self) -> Vec<Census> {
        let mut census = vec![Census::default(); self.width()];
        for row in self.rows {
            for (field, census) in row.iter().zip(&mut census) {
                let text = trim(&field.text);
                census.cells += usize::from(self.notation.read_cell(text).is_some());
                census.filled += usize::from(!text.is_empty());
                match Look::of(self.notation, text) {
                    Look::Open => census.open += 1,
                    Look::Full => census.full += 1,
                    Look::Damaged => census.damaged += 1,
                    Look::Other => census.other += usize::from(!text.is_empty()),
                }
            }
        }
        census
    }
}

/// A sample with a census of each column.
struct Choice<'a> {
    sample: &'a Sample<'a>,
    census: &'a [Census],
}

impl Choice<'_> {
    fn columns(&self, keep: impl Fn(&Census) -> bool) -> Vec<usize> {
        (0..self.census.len()).filter(|&at| keep(&self.census[at])).collect()
    }

    /// Empty if the columns have no names.
    fn name(&self, column: usize) -> &[u8] {
        self.sample.names.as_ref().map_or(&[], |names| &names[column])
    }

    fn is_solution(&self, column: usize) -> bool {
        self.census[column].holds_solutions() || is_solution_name(self.name(column))
    }

    /// Those of the columns that have the most telling name.
    fn best_named(&self, columns: &[usize], known: &[&str]) -> Vec<usize> {
        let rank = |column: usize| rank(self.name(column), known);
        let best = columns.iter().filter_map(|&column| rank(column)).min();
        columns.iter().copied().filter(|&column| best.is_some() && rank(column) == best).collect()
    }

    fn list(&self, columns: &[usize]) -> String {
        let label = |&at: &usize| {
            self.sample.names.as_ref().map_or((at + 1).to_string(), |names| excerpt(&names[at]))
        };
        let shown: Vec<String> = columns.iter().take(12).map(label).collect();
        shown.join(", ") + if columns.len() > shown.len() { ", …" } else { "" }
    }

    /// More than one is an ambiguity, which `flag` can settle.
    fn only(&self, columns: &[usize], what: &str, flag: &str) -> Result<Option<usize>, String> {
        match columns {
            [] | [_] => Ok(columns.first().copied()),
            _ => Err(format!(
                "columns {} could each hold the {what}; choose one with {flag}",
                self.list(columns)
            )),
        }
    }

    /// The column that a flag gives by its name, by its name in another letter case, or by its number.
    fn flagged(&self, wanted: &str, flag: &str) -> Result<Place, String> {
        let column = self.sample.column_named(wanted).ok_or_else(|| {
            let all = self.list(&self.columns(|_| true));
            format!("{flag} {} names none of its columns, which are {all}", excerpt(wanted.as_bytes()))
        })?;
        Ok(if self.starts_run(column) { Place::Run(column) } else { Place::Column(column) })
    }

    /// The puzzle's place, and its solution's if both have a column for each cell.
    fn puzzle(&self) -> Result<Option<(Place, Option<Place>)>, String> {
        let columns = self.puzzle_columns();
        if columns.iter().all(|&column| self.is_solution(column))
            && let Some(runs) = self.runs()?
        {
            return Ok(Some(runs));
        }
        Ok(self.only(&columns, "puzzle", "--column")?.map(|column| (Place::Column(column), None)))
    }

    /// The columns with the best claim to hold the puzzles. Solutions come last, or a file whose
    /// puzzles are destroyed would seem to be fine.
    fn puzzle_columns(&self) -> Vec<usize> {
        let some_boards = self.columns(|census| census.boards() > 0);
        let boards = self.columns(Census::holds_boards);
        let not_solutions = |columns: &[usize]| -> Vec<usize> {
            columns.iter().copied().filter(|&column| !self.is_solution(column)).collect()
        };
        let intact = not_solutions(&self.columns(|census| census.holds_boards() && census.open > 0));
        first_with_any([
            self.best_named(&not_solutions(&some_boards), PUZZLE_NAMES),
            intact.iter().copied().filter(|&column| mentions_puzzles(self.name(column))).collect(),
            intact,
            self.best_named(&some_boards, PUZZLE_NAMES),
            not_solutions(&boards),
            // A column named "puzzle" that holds no boards may be mere ids, so it comes late.
            self.best_named(&self.columns(|_| !boards.is_empty()), SURE_PUZZLE_NAMES),
            not_solutions(&some_boards),
            boards,
        ])
    }

    fn solution_column(&self, puzzle: Place) -> Result<Option<Place>, String> {
        let others = |keep: fn(&Census) -> bool| {
            let mut columns = self.columns(keep);
            columns.retain(|&column| Place::Column(column) != puzzle);
            columns
        };
        let columns = first_with_any([
            self.best_named(&others(|census| census.boards() > 0 || census.filled == 0), SOLUTION_NAMES),
            others(Census::holds_solutions),
            others(|census| census.holds_boards() && census.open == 0),
        ]);
        Ok(self.only(&columns, "solution", "--solution-column")?.map(Place::Column))
    }
}

fn first_with_any(preferences: impl IntoIterator<Item = Vec<usize>>) -> Vec<usize> {
    preferences.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
}
