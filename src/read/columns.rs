//! Choosing which columns hold the puzzle and its solution: by flag, by name, or by content.

use super::ReadOptions;
use super::fields::{Field, Place, Schema};
use super::line::trim;
use super::look::Look;
use crate::escape::{decode, excerpt};
use crate::grid::{Notation, find_clash};

/// The more telling names come first.
const PUZZLE_NAMES: &[&str] = &[
    "puzzle", "quiz", "quizze", "question", "problem", "input", "unsolved", "sudoku", "board", "grid",
    "initial", "start", "given", "clue", "prompt", "mission", "value",
];
const SOLUTION_NAMES: &[&str] = &[
    "solution",
    "answer",
    "solved",
    "output",
    "target",
    "label",
    "completion",
    "groundtruth",
    "sudomillsolution",
];

/// The place of a column's name among `known`, whatever its letter case, punctuation or plural.
fn rank(name: &[u8], known: &[&str]) -> Option<usize> {
    let letters: Vec<u8> =
        name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect();
    known.iter().position(|known| known.as_bytes() == letters.strip_suffix(b"s").unwrap_or(&letters))
}

pub(super) fn is_puzzle_name(name: &[u8]) -> bool {
    rank(name, PUZZLE_NAMES).is_some()
}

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
    fn holds_boards(&self) -> bool {
        let boards = self.open + self.full + self.damaged;
        boards > 0 && boards >= self.other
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
        let census = self.census();
        let choice = Choice { sample: self, census: &census };
        let (puzzle, solution) = match options.column.as_deref() {
            Some(flag) => (choice.flagged(flag, "--column")?, None),
            None => match choice.puzzle_column()? {
                Some(column) => (Place::Column(column), None),
                None => match choice.runs()? {
                    Some(runs) => runs,
                    None => return Ok(None),
                },
            },
        };
        let solution = match (options.solution_column.as_deref(), solution) {
            (Some(flag), _) => Ok(Some(choice.flagged(flag, "--solution-column")?)),
            (None, Some(run)) => Ok(Some(run)),
            (None, None) => choice.solution_column(puzzle),
        };
        let (solution, solution_doubt) = (solution.clone().unwrap_or(None), solution.err());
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

struct Choice<'a> {
    sample: &'a Sample<'a>,
    census: &'a [Census],
}

impl Choice<'_> {
    fn columns(&self, keep: impl Fn(&Census) -> bool) -> Vec<usize> {
        (0..self.census.len()).filter(|&at| keep(&self.census[at])).collect()
    }

    fn rank(&self, column: usize, known: &[&str]) -> Option<usize> {
        rank(&self.sample.names.as_ref()?[column], known)
    }

    /// Those of the columns that have the most telling name.
    fn best_named(&self, columns: &[usize], known: &[&str]) -> Vec<usize> {
        let best = columns.iter().filter_map(|&column| self.rank(column, known)).min();
        columns.iter().copied().filter(|&column| best.is_some() && self.rank(column, known) == best).collect()
    }

    fn list(&self, columns: &[usize]) -> String {
        let label = |&at: &usize| {
            self.sample.names.as_ref().map_or((at + 1).to_string(), |names| excerpt(&names[at]))
        };
        let shown: Vec<String> = columns.iter().take(12).map(label).collect();
        shown.join(", ") + if columns.len() > shown.len() { ", …" } else { "" }
    }

    fn only(&self, columns: &[usize], what: &str, flag: &str) -> Result<Option<usize>, String> {
        match columns {
            [] | [_] => Ok(columns.first().copied()),
            _ => Err(format!(
                "columns {} could each hold the {what}; choose one with {flag}",
                self.list(columns)
            )),
        }
    }

    fn flagged(&self, wanted: &str, flag: &str) -> Result<Place, String> {
        let names = || self.sample.names.iter().flatten().map(|name| decode(trim(name)));
        let column = (names().position(|name| name == wanted))
            .or_else(|| names().position(|name| name.to_lowercase() == wanted.to_lowercase()))
            .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.census.len()))
            .ok_or_else(|| {
                let all = self.list(&self.columns(|_| true));
                format!("{flag} {} names none of its columns, which are {all}", excerpt(wanted.as_bytes()))
            })?;
        let run = self.census[column..].iter().take_while(|census| self.holds_cells(census)).count();
        Ok(if run >= self.sample.notation.shape.cells() { Place::Run(column) } else { Place::Column(column) })
    }

    fn puzzle_column(&self) -> Result<Option<usize>, String> {
        let some_boards = self.columns(|census| census.open + census.full + census.damaged > 0);
        let boards = self.columns(Census::holds_boards);
        let not_solutions = |columns: &[usize]| -> Vec<usize> {
            let is_solution =
                |at: usize| self.census[at].holds_solutions() || self.rank(at, SOLUTION_NAMES).is_some();
            columns.iter().copied().filter(|&at| !is_solution(at)).collect()
        };
        let intact = self.columns(|census| census.holds_boards() && census.open > 0);
        // A column named "puzzle" that holds no boards may be mere ids, so it comes late. It still
        // comes before the solutions, or a file whose puzzles are destroyed would seem to be fine.
        let preferences = [
            self.best_named(&not_solutions(&some_boards), PUZZLE_NAMES),
            not_solutions(&intact),
            self.best_named(&some_boards, PUZZLE_NAMES),
            not_solutions(&boards),
            if boards.is_empty() {
                vec![]
            } else {
                self.best_named(&self.columns(|_| true), &PUZZLE_NAMES[..4])
            },
            // With no names to go by, damaged puzzles still come before their intact solutions.
            not_solutions(&some_boards),
            boards,
        ];
        let best = preferences.iter().find(|columns| !columns.is_empty());
        best.map_or(Ok(None), |columns| self.only(columns, "puzzle", "--column"))
    }

    fn solution_column(&self, puzzle: Place) -> Result<Option<Place>, String> {
        let others = |mut columns: Vec<usize>| {
            columns.retain(|&column| Place::Column(column) != puzzle);
            columns
        };
        let could_be = others(
            self.columns(|census| census.full + census.open + census.damaged > 0 || census.filled == 0),
        );
        let preferences = [
            self.best_named(&could_be, SOLUTION_NAMES),
            others(self.columns(Census::holds_solutions)),
            others(self.columns(|census| census.holds_boards() && census.open == 0)),
        ];
        let best = preferences.iter().find(|columns| !columns.is_empty());
        Ok(best
            .map_or(Ok(None), |columns| self.only(columns, "solution", "--solution-column"))?
            .map(Place::Column))
    }

    fn holds_cells(&self, census: &Census) -> bool {
        2 * census.cells > self.sample.rows.len()
    }

    /// A puzzle, and perhaps its solution, with a column for each cell.
    fn runs(&self) -> Result<Option<(Place, Option<Place>)>, String> {
        let size = self.sample.notation.shape.cells();
        let starts: Vec<usize> = (0..(self.census.len() + 1).saturating_sub(size))
            .filter(|&start| self.census[start..start + size].iter().all(|census| self.holds_cells(census)))
            .collect();
        // A small id or rating looks like a cell, but a board that is shifted by one breaks the rules.
        let mut scored: Vec<(usize, [usize; 2])> =
            starts.iter().map(|&start| (start, self.lawful_boards(start))).collect();
        let solution = scored
            .iter()
            .filter(|(_, [_, full])| *full > 0)
            .max_by_key(|(_, [_, full])| *full)
            .map(|best| best.0);
        let apart = |start: usize| solution.is_none_or(|solution| solution.abs_diff(start) >= size);
        if !starts.iter().any(|&start| apart(start)) {
            return Ok(solution.map(|start| (Place::Run(start), None)));
        }
        scored.retain(|&(start, _)| apart(start));
        let merit = |&(start, [open, _]): &(usize, [usize; 2])| (open, self.has_one_stem(start, size));
        let best = scored.iter().map(merit).max();
        let tied: Vec<usize> =
            scored.iter().filter(|run| Some(merit(run)) == best).map(|run| run.0).collect();
        let puzzle = self.only(&tied, "first cell of the puzzle", "--column")?;
        Ok(puzzle.map(|start| (Place::Run(start), solution.map(Place::Run))))
    }

    /// How many rows have an open, and how many a full, board without a clash from this column on.
    fn lawful_boards(&self, start: usize) -> [usize; 2] {
        let notation = self.sample.notation;
        let (mut counts, mut cells) = ([0; 2], vec![0; notation.shape.cells()]);
        let size = cells.len();
        for row in self.sample.rows.iter().filter_map(|row| row.get(start..start + size)) {
            let is_read = notation.read_each(row.iter().map(|field| trim(&field.text)), &mut cells).is_ok();
            if is_read && find_clash(notation.shape, &cells).is_none() {
                counts[usize::from(!cells.contains(&0))] += 1;
            }
        }
        counts
    }

    /// Whether the names of a run differ only in their numbers, like `r1c1` to `r9c9`.
    fn has_one_stem(&self, start: usize, size: usize) -> bool {
        let stem =
            |name: &Vec<u8>| name.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect::<Vec<_>>();
        let names = self.sample.names.as_ref().map(|names| &names[start..start + size]);
        names.is_some_and(|names| names.iter().all(|name| !name.is_empty() && stem(name) == stem(&names[0])))
    }
}
