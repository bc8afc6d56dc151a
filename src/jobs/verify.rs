//! `verify`: everything that is wrong with a collection, in one pass.

use std::path::PathBuf;

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan, Reach};
use super::seen::Key;
use crate::error::Result;
use crate::grid::{Cell, Puzzle, Puzzles, Shape, find_clash};
use crate::read::{Fault, Fields, Record, Source};
use crate::solver::{Answers, Solver, Status};
use crate::stats::Finding;

/// How many trial puzzles the check for minimality solves at a time.
const TRIALS: usize = 8192;

/// What `verify` looks for beyond each puzzle's status and supplied solution, and where it sorts
/// the records.
///
/// ```
/// let mut verify = sudomill::jobs::Verify::default();
/// verify.duplicates = true;
/// verify.keep = Some("clean.csv".into());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verify {
    /// Report exact repeats of earlier puzzles. Memory then grows with the number of distinct ones.
    pub duplicates: bool,
    /// Report puzzles that stay unique without one of their clues.
    pub minimal: bool,
    /// A file for the records without findings, unchanged and in the input's layout.
    pub keep: Option<PathBuf>,
    /// The same for the records with findings.
    pub rejects: Option<PathBuf>,
}

impl Job for Verify {
    fn plan(&self) -> Plan<'_> {
        let (keep, rejects) = (self.keep.as_deref(), self.rejects.as_deref());
        let reach = if self.minimal { Reach::NoPencilmarks("--minimal") } else { Reach::All };
        Plan {
            name: "verify",
            main: Main::Findings,
            reach,
            fails_on: Finding::ALL,
            keep,
            rejects,
            needs_all_records: self.duplicates.then_some("--duplicates"),
            ..Plan::default()
        }
    }

    fn accept(&self, source: &Source) -> Result<()> {
        source.require_known_solution_column()
    }

    fn process<'a>(&self, batch: &Batch<'a>, answers: &mut Answers, product: &mut Product<'a>) {
        product.solving(|| batch.solver.search(batch.puzzles(), 2, answers));
        let spare =
            self.minimal.then(|| product.solving(|| spare_clues(batch.solver, batch.puzzles(), answers)));
        let mut supplied =
            Supplied { fields: Fields::default(), cells: vec![0; batch.notation().shape.cells()] };
        let needs_marks = self.duplicates || self.keep.is_some() || self.rejects.is_some();
        for record in batch.records() {
            let mut key = None;
            if let Ok(index) = record.puzzle {
                let (puzzle, answer) = (batch.puzzles().get(index), &answers.all()[index]);
                let status = product.count(&record, puzzle, answer);
                match status {
                    Status::Unique => {}
                    Status::Multiple => product
                        .note(&record, puzzle.cells, Finding::Multiple, || ambiguity(batch.solver, puzzle)),
                    _ => product.no_solution(&record, puzzle, answer),
                }
                // Without any solution, the supplied one is wrong as a matter of course.
                if !matches!(status, Status::Invalid | Status::Unsolvable) {
                    supplied.check(batch.source, &record, puzzle, answers.solution(index), product);
                }
                if let Some(spare) = &spare {
                    spare[index].report(&record, puzzle, product);
                }
                key = self.duplicates.then(|| Key::of(puzzle));
            } else {
                product.note_if_malformed(&record);
            }
            if needs_marks {
                product.mark(&record, key);
            }
        }
    }
}

fn list(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

fn cells_where(shape: Shape, is_wanted: impl Fn(usize) -> bool) -> Vec<Cell> {
    (0..shape.cells()).filter(|&at| is_wanted(at)).map(|at| Cell::at(shape, at)).collect()
}

fn ambiguity(solver: &Solver, puzzle: Puzzle<'_>) -> (String, Vec<Cell>) {
    let Some(both) = solver.two_solutions(puzzle) else {
        return ("it has at least two solutions".into(), Vec::new());
    };
    let differing = cells_where(puzzle.shape, |at| both[at] != both[puzzle.cells.len() + at]);
    (format!("two solutions differ at {}", list(&differing)), differing)
}

/// Room to read the solution that a record supplies.
struct Supplied<'a> {
    fields: Fields<'a>,
    cells: Vec<u8>,
}

impl<'a> Supplied<'a> {
    /// Any solution that keeps the rules and the givens is right. `known` is one, to save checking.
    #[inline]
    fn check(
        &mut self,
        source: &Source,
        record: &Record<'a>,
        puzzle: Puzzle<'_>,
        known: Option<&[u8]>,
        product: &mut Product<'_>,
    ) {
        let outcome = source.read_solution(record, &mut self.fields, &mut self.cells);
        let flaw = match outcome {
            Some(Ok(())) if known != Some(&self.cells) => flaw_of_solution(puzzle, &self.cells),
            Some(Err(fault)) => Some(unreadable(&fault)),
            _ => None,
        };
        if let Some(flaw) = flaw {
            let board = if flaw.1.is_empty() { puzzle.cells } else { &self.cells };
            product.note(record, board, Finding::WrongSolution, || flaw);
        }
    }
}

fn unreadable(fault: &Fault) -> (String, Vec<Cell>) {
    (format!("the supplied solution cannot be read: {fault}"), Vec::new())
}

fn flaw_of_solution(puzzle: Puzzle<'_>, solution: &[u8]) -> Option<(String, Vec<Cell>)> {
    let blank = cells_where(puzzle.shape, |at| solution[at] == 0);
    let changed = cells_where(puzzle.shape, |at| {
        solution[at] != 0 && puzzle.allowed(at) >> (solution[at] - 1) & 1 == 0
    });
    if !changed.is_empty() {
        Some((format!("the supplied solution changes the givens at {}", list(&changed)), changed))
    } else if let Some(clash) = find_clash(puzzle.shape, solution) {
        Some((format!("in the supplied solution, {clash}"), vec![clash.first, clash.second]))
    } else {
        (!blank.is_empty())
            .then(|| (format!("the supplied solution leaves blanks at {}", list(&blank)), blank))
    }
}

/// The clues of a unique puzzle that it could do without, one at a time.
#[derive(Clone, Default)]
struct SpareClues {
    cells: Vec<u16>,
    is_undecided: bool,
}

impl SpareClues {
    fn report(&self, record: &Record<'_>, puzzle: Puzzle<'_>, product: &mut Product<'_>) {
        if !self.cells.is_empty() {
            product.note(record, puzzle.cells, Finding::NotMinimal, || {
                let cells: Vec<Cell> =
                    self.cells.iter().map(|&at| Cell::at(puzzle.shape, at.into())).collect();
                (format!("it stays unique without any one of {}", list(&cells)), cells)
            });
        } else if self.is_undecided {
            product.note(record, puzzle.cells, Finding::GaveUp, || {
                ("undecided whether it is minimal; see --max-guesses".into(), Vec::new())
            });
        }
    }
}

fn spare_clues(solver: &Solver, puzzles: &Puzzles, answers: &Answers) -> Vec<SpareClues> {
    let unique =
        puzzles.iter().enumerate().filter(|(index, _)| answers.all()[*index].status() == Status::Unique);
    let mut removals = unique.flat_map(|(index, puzzle)| {
        (0..puzzle.cells.len()).filter(move |&at| puzzle.cells[at] != 0).map(move |at| (index, at))
    });
    let mut spare = vec![SpareClues::default(); puzzles.len()];
    let (mut trials, mut verdicts) = (Puzzles::default(), Answers::default());
    loop {
        let group: Vec<(usize, usize)> = removals.by_ref().take(TRIALS).collect();
        if group.is_empty() || solver.cancel.is_cancelled() {
            return spare;
        }
        trials.reset(puzzles.shape());
        group.iter().for_each(|&(index, at)| trials.push(puzzles.get(index).cells)[at] = 0);
        solver.search(&trials, 2, &mut verdicts);
        for (&(index, at), verdict) in group.iter().zip(verdicts.all()) {
            match verdict.status() {
                Status::Unique => spare[index].cells.push(at as u16),
                status => spare[index].is_undecided |= status == Status::GaveUp,
            }
        }
    }
}
