//! `canon`: the minlex form of each puzzle.

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan, Reach};
use crate::grid::Canon;
use crate::solver::{Answers, Status};
use crate::stats::Finding;
use crate::write::{Replacement, Type, Value};

pub(super) struct Canonicalise;

impl Job for Canonicalise {
    fn plan(&self) -> Plan<'_> {
        let (main, reach) = (Main::Results(&[("canonical", Type::Board)]), Reach::Symmetric("canon"));
        Plan { name: "canon", main, reach, fails_on: &[Finding::Malformed], ..Plan::default() }
    }

    fn process<'a>(&self, batch: &Batch<'a>, _: &mut Answers, product: &mut Product<'a>) {
        let (mut canon, mut forms) = (Canon::default(), batch.puzzles().clone());
        product.solving(|| {
            for (index, puzzle) in
                batch.puzzles().iter().enumerate().take_while(|_| !batch.solver.cancel.is_cancelled())
            {
                canon.find(puzzle.shape, puzzle.cells, forms.cells_mut(index));
            }
        });
        for record in batch.records() {
            product.note_if_malformed(&record);
            let form = record.puzzle.ok().map(|index| forms.get(index).cells);
            if product.format.has_columns() {
                product.row(&record, Replacement::default(), &[form.map_or(Value::Null, Value::Board)]);
            } else {
                product.plain(form, form.is_none().then_some(Status::Malformed.name()));
            }
        }
    }
}
