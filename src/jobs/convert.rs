//! `convert`: the same records in another format.

use super::batch::{Batch, Job, Product};
use super::plan::{Main, Plan};
use crate::grid::{Puzzle, spell_marks};
use crate::solver::{Answers, Status};
use crate::stats::Finding;
use crate::write::Replacement;

pub(super) struct Convert;

impl Job for Convert {
    fn plan(&self) -> Plan<'_> {
        Plan { name: "convert", main: Main::Results(&[]), fails_on: &[Finding::Malformed], ..Plan::default() }
    }

    fn process<'a>(&self, batch: &Batch<'a>, _: &mut Answers, product: &mut Product<'a>) {
        for record in batch.records() {
            product.note_if_malformed(&record);
            match record.puzzle {
                _ if product.format.has_columns() => product.row(&record, Replacement::default(), &[]),
                Ok(index) => match batch.puzzles().get(index) {
                    Puzzle { marks: Some(marks), .. } => product.plain(None, Some(&spell_marks(marks))),
                    puzzle => product.plain(Some(puzzle.cells), None),
                },
                Err(_) => product.plain(None, Some(Status::Malformed.name())),
            }
        }
    }
}
