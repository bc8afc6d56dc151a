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
        if write_in_bulk(batch, answers, product).is_some() {
            return product.count_all(batch, answers);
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

/// A short cut for the usual batch, in which each record has one solution. On easy puzzles, going
/// record by record would take from a tenth to a third of the run.
fn write_in_bulk(batch: &Batch<'_>, answers: &Answers, product: &mut Product<'_>) -> Option<()> {
    let (count, notation) = (batch.records.len(), batch.notation());
    let boards = answers.sole_solutions().filter(|_| count == batch.puzzles().len())?;
    if product.format == Format::Lines {
        notation.spell_solutions(boards, &mut product.parcel.page.bytes);
    } else {
        let [solution, status, guesses] = product.columns(batch)?;
        let (size, word) = (notation.shape.cells(), answers.all()[0].status().name());
        solution
            .push_texts(count, size, |out| boards.chunks(size).for_each(|board| notation.spell(board, out)));
        status.push_texts(count, word.len(), |out| out.extend(word.as_bytes().repeat(count)));
        guesses.push_numbers(answers.all().iter().map(|answer| answer.guesses as i64));
    }
    Some(())
}
