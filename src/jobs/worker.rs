//! A worker's half of a job: from a chunk to a parcel.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::batch::{Batch, Job, Parcel, Product};
use super::pace::Pace;
use super::plan::Plan;
use crate::read::{Chunk, Records};
use crate::solver::{Answers, Solver};
use crate::write::Columns;

/// What goes round the pipeline.
#[derive(Default)]
pub(super) struct Slot {
    pub chunk: Chunk,
    pub read_time: Duration,
    pub parcel: Parcel,
}

/// What a thread reuses from batch to batch.
#[derive(Default)]
pub(super) struct Scratch {
    records: Records,
    answers: Answers,
}

pub(super) struct Worker<'a> {
    pub job: &'a dyn Job,
    pub plan: &'a Plan<'a>,
    pub solver: Solver,
    pub columns: &'a Columns,
    pub count_clues: bool,
    pub pace: Pace,
    /// One for each thread.
    pub scratch: Vec<Mutex<Scratch>>,
}

impl Worker<'_> {
    /// Turns the next batch of a slot's chunk into its parcel.
    pub fn work(&self, slot: &mut Slot, thread: usize) {
        let start = Instant::now();
        slot.chunk.load();
        let Some(source) = slot.chunk.source.clone() else { return };
        let Scratch { records, answers } =
            &mut *self.scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let length = records.parse(&mut slot.chunk, self.pace.batch);
        let parse_time = start.elapsed();
        if let Some(refusal) = self.plan.reach.refusal(&records.puzzles) {
            slot.parcel = Parcel::default();
            return slot.chunk.abandon(refusal);
        }

        let Some(origin) = slot.chunk.provenance() else { return };
        let batch = Batch { source: &source, origin, records, solver: &self.solver };
        let mut product =
            Product::new(std::mem::take(&mut slot.parcel), self.plan.main, self.columns, &source);
        self.job.process(&batch, answers, &mut product);
        slot.parcel = Parcel { lines: records.lines, ..product.finish() };

        let Parcel { stats, page, notes, marks, .. } = &mut slot.parcel;
        if self.count_clues {
            records.puzzles.iter().for_each(|puzzle| stats.clues.add(puzzle.clues() as u64));
        }
        let time = start.elapsed();
        stats.records = records.len() as u64;
        stats.times.read = std::mem::take(&mut slot.read_time);
        stats.times.parse = parse_time;
        stats.times.format = time.saturating_sub(parse_time + stats.times.solve);
        let output = page.size() + 2 * size_of_val(&notes[..]) + size_of_val(&marks[..]);
        self.pace.observe(length, output, records.len(), time);
    }
}
