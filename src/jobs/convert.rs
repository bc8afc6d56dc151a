//! `convert`: the same records in another format.

use super::batch::{Batch, Job, Main, Plan, Product};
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
            if record.puzzle.is_err() {
                product.malformed(&record);
            }
            match record.puzzle {
                _ if product.format.has_columns() => product.row(&record, Replacement::default(), &[]),
                Ok(index) => product.plain(Some(batch.puzzles().get(index).cells), None),
                Err(_) => product.plain(None, Some(Status::Malformed.name())),
            }
        }
    }
}
