//! `count`: the number of solutions of each record, up to a limit.

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan};
use crate::solver::{Answers, Count, Status};
use crate::stats::Finding;
use crate::write::{Format, Replacement, Type, Value};

pub(super) struct CountUpTo(pub u64);

impl Job for CountUpTo {
    fn plan(&self) -> Plan<'_> {
        Plan {
            name: "count",
            main: Main::Results(&[("count", Type::Number), ("capped", Type::Bool), ("status", Type::Text)]),
            fails_on: &[Finding::Malformed],
            ..Plan::default()
        }
    }

    fn process<'a>(&self, batch: &Batch<'a>, answers: &mut Answers, product: &mut Product<'a>) {
        product.solving(|| batch.solver.search(batch.puzzles(), self.0, answers));
        for record in batch.records() {
            let puzzle = record.puzzle.ok().map(|index| (batch.puzzles().get(index), &answers.all()[index]));
            let status = match puzzle {
                Some((puzzle, answer)) => {
                    let status = product.count(&record, puzzle, answer);
                    if matches!(status, Status::Invalid | Status::GaveUp) {
                        product.no_solution(&record, puzzle, answer);
                    }
                    status
                }
                None => {
                    product.note_if_malformed(&record);
                    Status::Malformed
                }
            };
            let count = puzzle.map(|(_, answer)| answer.count());
            if product.format.has_columns() {
                let [number, capped] = match count {
                    Some(Count::Exactly(number)) => [Value::Number(number), Value::Bool(false)],
                    Some(Count::AtLeast(limit)) => [Value::Number(limit), Value::Bool(true)],
                    _ => [Value::Null; 2],
                };
                product.row(&record, Replacement::default(), &[number, capped, Value::Text(status.name())]);
            } else {
                let board = puzzle.map(|(puzzle, _)| puzzle.cells).filter(|_| product.format == Format::Grid);
                product.plain(board, Some(&count.map_or(status.to_string(), |count| count.to_string())));
            }
        }
    }
}
