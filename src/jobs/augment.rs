//! `augment`: disguised copies of each puzzle and its supplied solution.

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan, Reach};
use crate::error::{Error, Result};
use crate::grid::Symmetry;
use crate::random::Random;
use crate::read::{Fields, Record, Source};
use crate::solver::{Answers, Status};
use crate::stats::Finding;
use crate::write::{Format, Replacement};

/// All copies of a record are held in memory together.
const MAX_COPIES: usize = 100_000;

/// How many copies `augment` makes. The copies of a record follow each other, and a malformed
/// record is repeated as often, so that row `n` always comes from record `n / copies`.
///
/// ```
/// let mut augment = sudomill::jobs::Augment::default();
/// (augment.copies, augment.seed) = (10, 42);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Augment {
    /// From 1, the default, to 100,000.
    pub copies: usize,
    /// The same seed and input give the same copies.
    pub seed: u64,
}

impl Default for Augment {
    fn default() -> Self {
        Augment { copies: 1, seed: 0 }
    }
}

impl Job for Augment {
    fn plan(&self) -> Plan<'_> {
        let (main, reach) = (Main::Results(&[]), Reach::Symmetric("augment"));
        Plan {
            name: "augment",
            main,
            reach,
            fails_on: &[Finding::Malformed],
            needs_all_records: Some("augment"),
            extra_rows: self.copies.saturating_sub(1),
            ..Plan::default()
        }
    }

    fn accept(&self, source: &Source) -> Result<()> {
        if !(1..=MAX_COPIES).contains(&self.copies) {
            return Err(Error::usage(format_args!("the number of copies must be from 1 to {MAX_COPIES}")));
        }
        source.require_known_solution_column()
    }

    fn process<'a>(&self, batch: &Batch<'a>, _: &mut Answers, product: &mut Product<'a>) {
        let shape = batch.notation().shape;
        let [mut supplied, mut puzzle, mut solution] = [(); 3].map(|()| vec![0; shape.cells()]);
        let mut fields = Fields::default();
        for record in batch.records() {
            let has_solution = batch.source.read_solution(&record, &mut fields, &mut supplied).transpose();
            let (index, has_solution) = match (record.puzzle, has_solution) {
                (Ok(index), Ok(has_solution)) => (index, has_solution.is_some()),
                (puzzle, solution) => {
                    // Changing the puzzle alone would part it from its solution.
                    let cause = |fault| format!("its supplied solution cannot be read: {fault}");
                    product.malformed(
                        &record,
                        &puzzle
                            .err()
                            .map(ToString::to_string)
                            .or(solution.err().map(cause))
                            .unwrap_or_default(),
                    );
                    (0..self.copies).for_each(|_| write(&record, Replacement::default(), product));
                    continue;
                }
            };
            let mut random = Random::new(self.seed, batch.origin.position_of(&record));
            for _ in 0..self.copies {
                let symmetry = Symmetry::random(shape, &mut random);
                symmetry.apply(batch.puzzles().get(index).cells, &mut puzzle);
                let solution = has_solution.then(|| {
                    symmetry.apply(&supplied, &mut solution);
                    &solution[..]
                });
                write(&record, Replacement { puzzle: Some(&puzzle), solution }, product);
            }
        }
    }
}

fn write<'a>(record: &Record<'a>, boards: Replacement<'_>, product: &mut Product<'a>) {
    match (boards.puzzle, boards.solution) {
        _ if product.format.has_columns() => product.row(record, boards, &[]),
        (None, _) => product.plain(None, Some(Status::Malformed.name())),
        (puzzle, Some(solution)) if product.format == Format::Lines => {
            product.plain(puzzle, Some(&product.notation.to_text(solution)));
        }
        (puzzle, solution) => {
            [puzzle, solution].into_iter().flatten().for_each(|board| product.plain(Some(board), None))
        }
    }
}
