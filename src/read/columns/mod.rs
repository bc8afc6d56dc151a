//! Choosing which columns hold the puzzle and its solution: by flag, by name, or by content.

mod census;
mod names;
mod runs;
mod warnings;

#[cfg(feature = "parquet")]
pub(super) use self::census::UNSEEN;
use self::census::{Census, Table};
use self::names::{PUZZLE_NAMES, SOLUTION_NAMES, SURE_PUZZLE_NAMES, mentions_puzzles, rank};
pub(super) use self::names::{is_puzzle_name, is_solution_name};
use super::ReadOptions;
use super::fields::Field;
use crate::escape::excerpt;
use crate::grid::{Notation, keeps_most_givens};
use crate::table::{Path, Pick, Place, Schema, Within};

/// A file's first records, and the names of its columns if it has any.
pub(super) struct Sample<'a> {
    pub notation: Notation,
    pub names: Option<Vec<Vec<u8>>>,
    pub rows: &'a [Vec<Field<'a>>],
}

impl Sample<'_> {
    /// `None` if no column holds boards. The error is an ambiguity, or a flag that names no column.
    pub fn schema(&self, options: &ReadOptions) -> Result<Option<Schema>, String> {
        let (names, width) = (self.names.as_deref(), self.width());
        let mut table = Table::new(self.notation, names, width, self.rows);
        let [flagged_puzzle, flagged_solution, reserved] =
            [&options.column, &options.solution_column, &options.reserved_column].map(|flag| {
                let (column, path) = Path::named(names.unwrap_or_default(), width, flag.as_ref()?)?;
                table.find(column, path, self.rows)
            });
        reserved.into_iter().for_each(|reserved| table.all[reserved].forget_boards());

        // Until the end, a place is that of a census.
        let choice = Choice { sample: self, census: &table.all, reserved };
        let (puzzle, solution_run) = match &options.column {
            Some(flag) => (choice.flagged(flagged_puzzle, flag, "--column")?, None),
            None => match choice.puzzle()? {
                Some(places) => places,
                None => return Ok(None),
            },
        };
        let solution = match &options.solution_column {
            Some(flag) => Ok(Some(choice.flagged(flagged_solution, flag, "--solution-column")?)),
            None if solution_run.is_some() => Ok(solution_run),
            None => choice.solution_column(puzzle),
        };
        let (solution, solution_doubt) =
            solution.map_or_else(|doubt| (None, Some(doubt)), |solution| (solution, None));

        let warnings = choice.warnings(puzzle, options);
        let stray_solutions =
            choice.stray_solutions(puzzle, solution).filter(|_| options.solution_column.is_none());
        let (puzzle, puzzle_within) =
            choice.locate(puzzle, if solution == Some(puzzle) { Pick::Puzzle } else { Pick::AnyPuzzle });
        let (solution, solution_within) =
            solution.map(|solution| choice.locate(solution, Pick::Solution)).unzip();
        let names = self.names.clone().unwrap_or_else(|| {
            let name = |at| match Some(Place::Column(at)) {
                place if place == Some(puzzle) => Schema::PUZZLE.into(),
                place if place == solution => Schema::SOLUTION.into(),
                _ => format!("column_{}", at + 1).into_bytes(),
            };
            (0..width).map(name).collect()
        });
        let (schema, solution_within) =
            (Schema::new(self.notation, names, puzzle), solution_within.flatten());
        Ok(Some(Schema {
            solution,
            puzzle_within,
            solution_within,
            solution_doubt,
            stray_solutions,
            warnings,
            ..schema
        }))
    }

    /// The number of names, or else the commonest number of fields.
    pub fn width(&self) -> usize {
        if let Some(names) = &self.names {
            return names.len();
        }
        let mut widths: Vec<usize> = self.rows.iter().map(Vec::len).collect();
        widths.sort_unstable();
        widths.chunk_by(PartialEq::eq).max_by_key(|alike| alike.len()).map_or(0, |alike| alike[0])
    }
}

/// A sample with a census of each column.
struct Choice<'a> {
    sample: &'a Sample<'a>,
    census: &'a [Census],
    /// The column that the job has another use for.
    reserved: Option<usize>,
}

impl Choice<'_> {
    fn columns(&self, keep: impl Fn(&Census) -> bool) -> Vec<usize> {
        (0..self.census.len()).filter(|&at| keep(&self.census[at])).collect()
    }

    /// The table's own column for a census, and where in it the board is. `pick` is for one among other text.
    fn locate(&self, place: Place, pick: Pick) -> (Place, Option<Within>) {
        let Place::Column(at) = place else { return (place, None) };
        let census = &self.census[at];
        let within =
            Within { path: census.path.clone(), pick: if census.is_prose() { pick } else { Pick::Whole } };
        (Place::Column(census.column), (census.is_prose() || !census.path.0.is_empty()).then_some(within))
    }

    fn is_solution(&self, column: usize) -> bool {
        self.census[column].holds_solutions() || is_solution_name(&self.census[column].name)
    }

    /// Those of the columns that have the most telling name.
    fn best_named(&self, columns: &[usize], known: &[&str]) -> Vec<usize> {
        let rank = |column: usize| rank(&self.census[column].name, known);
        let best = columns.iter().filter_map(|&column| rank(column)).min();
        columns.iter().copied().filter(|&column| best.is_some() && rank(column) == best).collect()
    }

    fn list(&self, columns: &[usize]) -> String {
        let label = |&at: &usize| {
            let Census { column, path, .. } = &self.census[at];
            let name = self
                .sample
                .names
                .as_ref()
                .map_or((column + 1).to_string().into(), |names| names[*column].clone());
            let name = path.0.iter().fold(name, |name, key| [&name, &b"."[..], key.as_bytes()].concat());
            if self.sample.names.is_none() && path.0.is_empty() {
                (column + 1).to_string()
            } else {
                excerpt(&name)
            }
        };
        let shown: Vec<String> = columns.iter().take(12).map(label).collect();
        shown.join(", ") + if columns.len() > shown.len() { ", …" } else { "" }
    }

    /// More than one is an ambiguity, which `flag` can settle. A column that few rows have is a slip of the pen.
    fn only(&self, columns: &[usize], what: &str, flag: &str) -> Result<Option<usize>, String> {
        let most = columns.iter().map(|&at| self.census[at].filled).max().unwrap_or(0);
        match columns.iter().copied().filter(|&at| 2 * self.census[at].filled >= most).collect::<Vec<_>>()[..]
        {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            ref several => Err(format!(
                "columns {} could each hold the {what}; choose one with {flag}",
                self.list(several)
            )),
        }
    }

    /// The place of the column that a flag has named, if it has.
    fn flagged(&self, column: Option<usize>, wanted: &str, flag: &str) -> Result<Place, String> {
        let column = column.ok_or_else(|| {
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
        let some_boards = self.columns(|census| census.boards() > 0 && !census.is_prose());
        let boards = self.columns(Census::holds_boards);
        let not_solutions = |columns: &[usize]| -> Vec<usize> {
            columns
                .iter()
                .copied()
                .filter(|&column| !self.is_solution(column) && Some(column) != self.reserved)
                .collect()
        };
        let open = self.columns(|census| census.holds_boards() && census.open > 0);
        let prompts = self.columns(|census| census.is_prose() && census.prompts > 0);
        let mut intact = not_solutions(&open);
        intact.retain(|&column| !prompts.iter().any(|&prompt| self.is_attempt_at(column, prompt)));
        first_with_any([
            self.best_named(&not_solutions(&some_boards), PUZZLE_NAMES),
            intact.iter().copied().filter(|&column| mentions_puzzles(&self.census[column].name)).collect(),
            intact,
            self.one_if_alike(self.best_named(&prompts, PUZZLE_NAMES)),
            self.one_if_alike(not_solutions(&prompts)),
            // Whatever its name, no full board is the puzzle beside one with blanks.
            open.into_iter().filter(|&column| !self.census[column].holds_solutions()).collect(),
            self.one_if_alike(prompts),
            self.best_named(&some_boards, PUZZLE_NAMES),
            not_solutions(&boards),
            // A column named "puzzle" that holds no boards may be mere ids, so it comes late.
            self.best_named(&self.columns(|_| !boards.is_empty()), SURE_PUZZLE_NAMES),
            not_solutions(&some_boards),
            boards,
            self.columns(|census| census.answers > 0),
        ])
    }

    /// Whether a column holds the puzzle of another, partly filled in.
    fn is_attempt_at(&self, column: usize, other: usize) -> bool {
        let blanks = |board: &[u8]| board.iter().filter(|&&cell| cell == 0).count();
        let boards = self.census[column].first_puzzle.as_ref().zip(self.census[other].first_puzzle.as_ref());
        boards
            .is_some_and(|(board, puzzle)| blanks(board) < blanks(puzzle) && keeps_most_givens(puzzle, board))
    }

    /// Datasets often give one prompt in several forms.
    fn one_if_alike(&self, mut prompts: Vec<usize>) -> Vec<usize> {
        prompts.dedup_by_key(|column| self.census[*column].first_puzzle.clone());
        prompts
    }

    fn solution_column(&self, puzzle: Place) -> Result<Option<Place>, String> {
        let others = |keep: fn(&Census) -> bool| {
            let mut columns = self.columns(keep);
            columns.retain(|&column| Place::Column(column) != puzzle);
            columns
        };
        let own = match puzzle {
            Place::Column(at)
                if self.census[at].prompts > 0
                    && self.census[at].answers > 0
                    && self.census[at].is_prose() =>
            {
                vec![at]
            }
            _ => Vec::new(),
        };
        let columns = first_with_any([
            self.best_named(&others(|census| census.boards() > 0 || census.filled == 0), SOLUTION_NAMES),
            others(Census::holds_solutions),
            self.best_named(&others(|census| census.answers > 0), SOLUTION_NAMES),
            own,
            others(|census| census.holds_boards() && census.open == 0),
        ]);
        Ok(self.only(&columns, "solution", "--solution-column")?.map(Place::Column))
    }
}

fn first_with_any(preferences: impl IntoIterator<Item = Vec<usize>>) -> Vec<usize> {
    preferences.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
}
