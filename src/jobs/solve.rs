//! `solve`: a solution and a status for each record.

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan};
use crate::solver::{Answers, Status};
use crate::stats::Finding;
use crate::write::{Format, Replacement, Type, Value};

pub(super) struct Solve;

impl Job for Solve {
    fn plan(&self) -> Plan<'_> {
        Plan {
            name: "solve",
            main: Main::Results(&[
                ("solution", Type::Board),
                ("status", Type::Text),
                ("guesses", Type::Number),
            ]),
            fails_on: &[Finding::Unsolvable, Finding::Invalid, Finding::Malformed, Finding::GaveUp],
            ..Plan::default()
        }
    }

    fn process<'a>(&self, batch: &Batch<'a>, answers: &mut Answers, product: &mut Product<'a>) {
        product.solving(|| batch.solver.search(batch.puzzles(), batch.solver.solutions_wanted(), answers));
        let is_all_well = batch.records.len() == batch.puzzles().len() && product.format == Format::Lines;
        if let Some(solutions) = answers.sole_solutions().filter(|_| is_all_well) {
            // The usual case, and on easy puzzles the loop below would take a tenth of the run.
            product.count_all(batch, answers);
            return batch.notation().spell_solutions(solutions, &mut product.parcel.page.bytes);
        }
        for record in batch.records() {
            let (status, solution, guesses) = match record.puzzle {
                Ok(index) => {
                    let (puzzle, answer) = (batch.puzzles().get(index), &answers.all()[index]);
                    let status = product.count(&record, puzzle, answer);
                    if !status.has_solution() {
                        product.no_solution(&record, puzzle, answer);
                    }
                    (status, answers.solution(index), Value::Number(answer.guesses))
                }
                Err(fault) => {
                    product.malformed(&record, fault);
                    (Status::Malformed, None, Value::Null)
                }
            };
            if product.format.has_columns() {
                let values =
                    [solution.map_or(Value::Null, Value::Board), Value::Text(status.name()), guesses];
                product.row(&record, Replacement::default(), &values);
            } else {
                product.plain(
                    solution,
                    (!matches!(status, Status::Unique | Status::Solved)).then(|| status.name()),
                );
            }
        }
    }
}
