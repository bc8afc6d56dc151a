//! `count`: the number of solutions of each record, up to a limit.

use std::fmt::Write;
use std::sync::Arc;

use crate::error::Result;
use crate::run::{Job, MAIN, Plan, STATUSES, Work};
use crate::solver::{Count, Status};
use crate::table::{Batch, Brief, Column, Content, NO_NUMBER, ResultColumns, Results, Rows, Type, Words};

const COLUMNS: ResultColumns = &[("count", Type::Number), ("capped", Type::Flag), ("status", Type::Text)];

pub(super) struct CountUpTo(pub u64);

impl Job for CountUpTo {
    type Part = ();
    type State = ();

    fn plan(&self) -> Plan<'_> {
        Plan::new("count", Content::Each(COLUMNS))
    }

    fn process(&self, batch: &Arc<Batch>, work: &mut Work<'_>) -> Result<()> {
        work.search(batch, self.0);
        let Work { answers, log, outputs, .. } = work;
        let statuses = Words { words: &STATUSES, codes: &log.count_answers(batch, answers) };
        log.note_unsolved(batch, answers, &[Status::Invalid, Status::GaveUp]);

        let counts = batch.map_puzzles(None, |puzzle| Some(answers.all()[puzzle].count()));
        let number_and_cap = |count: &Option<Count>| match *count {
            Some(Count::Exactly(number)) => (number, Some(false)),
            Some(Count::AtLeast(limit)) => (limit, Some(true)),
            _ => (NO_NUMBER, None),
        };
        let (numbers, capped): (Vec<_>, Vec<_>) = counts.iter().map(number_and_cap).unzip();
        let columns = [Column::Numbers(&numbers), Column::Flags(&capped), Column::Words(statuses)];
        let caption = |row: usize, out: &mut String| match counts[row] {
            // Writing to a string cannot fail.
            Some(count) => _ = write!(out, "{count}"),
            None => out.push_str(statuses.get(row)),
        };
        outputs.write(
            MAIN,
            batch,
            &Results::new(Rows::Count(batch.len()), &columns, Brief::Caption(Column::Texts(&caption))),
        )
    }
}
