//! `dedupe`: the first occurrence of each puzzle, less those that other files have.

use std::path::PathBuf;

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan, Reach};
use super::seen::Key;
use crate::grid::{Canon, Puzzle};
use crate::names::named_enum;
use crate::read::Input;
use crate::solver::{Answers, Status};
use crate::stats::Finding;

named_enum! {
    /// What makes two puzzles the same.
    ///
    /// ```
    /// assert_eq!(sudomill::jobs::Sameness::default().name(), "symmetry");
    /// ```
    #[derive(Default)]
    pub enum Sameness {
        /// The same givens in the same cells.
        Exact = "exact",
        /// The same up to symmetry and relabelling.
        #[default]
        Symmetry = "symmetry",
        /// The same solution up to symmetry and relabelling. A puzzle without exactly one solution
        /// is compared by symmetry.
        Solution = "solution",
    }
}

/// What `dedupe` drops. A malformed record repeats nothing, so it is kept.
///
/// ```
/// use sudomill::jobs::{Dedupe, Input};
///
/// let mut dedupe = Dedupe::default();
/// dedupe.against.push(Input::Path("train.csv".into()));
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dedupe {
    /// What makes two puzzles the same.
    pub by: Sameness,
    /// Puzzles that these hold are dropped too.
    pub against: Vec<Input>,
    /// A file for the dropped records. With one, every repeat gets a message, not just the first 20.
    pub rejects: Option<PathBuf>,
}

impl Job for Dedupe {
    fn plan(&self) -> Plan<'_> {
        Plan {
            name: "dedupe",
            main: Main::Records,
            reach: if self.by == Sameness::Exact {
                Reach::All
            } else {
                Reach::Symmetric("dedupe, except --by exact,")
            },
            fails_on: &[Finding::Malformed],
            rejects: self.rejects.as_deref(),
            references: &self.against,
            needs_all_records: Some("dedupe"),
            ..Plan::default()
        }
    }

    fn process<'a>(&self, batch: &Batch<'a>, answers: &mut Answers, product: &mut Product<'a>) {
        let (mut canon, mut form) = (Canon::default(), vec![0; batch.notation().shape.cells()]);
        let keys: Vec<Key> = product.solving(|| {
            if self.by == Sameness::Solution {
                batch.solver.search(batch.puzzles(), 2, answers);
            }
            let key = |(index, puzzle): (usize, Puzzle<'_>)| {
                let board = match self.by {
                    Sameness::Exact => return Key::of(puzzle),
                    Sameness::Solution if answers.all()[index].status() == Status::Unique => {
                        answers.solution(index)
                    }
                    _ => None,
                };
                canon.find(puzzle.shape, board.unwrap_or(puzzle.cells), &mut form);
                Key::of(Puzzle { cells: &form, ..puzzle })
            };
            batch
                .puzzles()
                .iter()
                .enumerate()
                .take_while(|_| !batch.solver.cancel.is_cancelled())
                .map(key)
                .collect()
        });
        for record in batch.records() {
            product.note_if_malformed(&record);
            product.mark(&record, record.puzzle.ok().and_then(|index| keys.get(index).copied()));
        }
    }
}
