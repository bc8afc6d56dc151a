//! Joins a reader, a job and a collector into one run of the pipeline.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::batch::{Batch, Job, Main, Parcel, Product};
use super::collector::{Collector, FINDING_COLUMNS};
use super::outputs::{Views, to_output};
use super::pace::Pace;
use super::{Observer, Progress, Settings, Summary, resolve_threads};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::pipeline::{self, Fed};
use crate::read::{Chunk, Reader, Records};
use crate::solver::{Answers, Solver};
use crate::write::Columns;

/// What goes round the pipeline.
#[derive(Default)]
struct Slot {
    chunk: Chunk,
    read_time: Duration,
    parcel: Parcel,
}

/// What a worker reuses from batch to batch.
#[derive(Default)]
struct Scratch {
    records: Records,
    answers: Answers,
}

pub(super) fn run(job: &dyn Job, settings: &Settings, observer: &mut dyn Observer) -> Result<Summary> {
    let (start, plan, threads) = (Instant::now(), job.plan(), resolve_threads(settings.threads)?);
    let stop = settings.solver.cancel.child();
    let mut reader = Reader::new(&settings.inputs, &settings.read, &stop)?;
    let outputs = plan.keep.into_iter().chain(plan.rejects).map(to_output).chain([settings.output.clone()]);
    let views = Views::open(&settings.views, &settings.inputs, outputs.collect())?;
    let mut collector = Collector::open(&plan, &settings.output, observer)?;
    let columns = columns(plan.main, settings, &mut reader, &stop)?;
    collector.write_header(&columns)?;

    let total = reader.total;
    let worker = Worker {
        job,
        main: plan.main,
        settings,
        solver: settings.solver.clone().cancel_with(stop.clone()),
        columns: &columns,
        pace: Pace::new(threads, total),
        // One more, for the writer.
        scratch: (0..=threads).map(|_| Mutex::default()).collect(),
    };
    let read = |slot: &mut Slot| {
        let (start, size) = (Instant::now(), worker.pace.next_size(reader.remaining()));
        let has_more = reader.next(&mut slot.chunk, settings.chunk_size.unwrap_or(size))?;
        slot.chunk.source.as_deref().map_or(Ok(()), |source| job.accept(source))?;
        slot.read_time = start.elapsed().saturating_sub(slot.chunk.waited);
        Ok(if has_more { Fed::More } else { Fed::Last })
    };
    let write = |slot: &mut Slot| {
        let Some(source) = slot.chunk.source.clone() else { return Ok(()) };
        collector.collect(&source, &slot.chunk.text, &mut slot.parcel, &columns)?;
        // Only when records suddenly turn tiny does a chunk hold more than a batch.
        while slot.chunk.has_more() {
            worker.work(slot, threads);
            stop.check()?;
            collector.collect(&source, &slot.chunk.text, &mut slot.parcel, &columns)?;
        }
        collector.observer.progress(Progress {
            records: collector.stats.records,
            done: slot.chunk.progress,
            total,
        });
        slot.chunk.broken.as_ref().map_or(Ok(()), |cause| Err(collector.broken(&source, cause)))
    };
    pipeline::run(threads, &stop, read, |slot, thread| worker.work(slot, thread), write)?;

    for name in &reader.passed_over {
        collector.observer.message(&format!("{name}: no puzzle found; passed over"));
    }
    let (stats, inputs, sinks) = collector.finish()?;
    let is_clean = plan.fails_on.iter().all(|&finding| stats.findings[finding as usize] == 0);
    let solver = settings.solver.clone();
    let summary =
        Summary { command: plan.name, stats, inputs, is_clean, time: start.elapsed(), threads, solver };
    views.commit(&summary, sinks)?;
    Ok(summary)
}

/// A header needs the columns of all the inputs before the first row is written.
fn columns(main: Main, settings: &Settings, reader: &mut Reader<'_>, stop: &Cancel) -> Result<Columns> {
    let (format, mut sources) = (settings.resolved_format(), Vec::new());
    let Main::Results(results) = main else {
        return Ok(Columns::new(format, settings.spreadsheet, &[], FINDING_COLUMNS));
    };
    if format.has_columns() {
        sources.extend(reader.source()?);
        if reader.has_later_sources() {
            sources.extend(Reader::survey(&settings.inputs, &settings.read, stop)?);
        }
        if sources.iter().any(|source| !source.is_empty) {
            sources.retain(|source| !source.is_empty);
        }
    }
    Ok(Columns::new(format, settings.spreadsheet, &sources, results))
}

struct Worker<'a> {
    job: &'a dyn Job,
    main: Main,
    settings: &'a Settings,
    solver: Solver,
    columns: &'a Columns,
    pace: Pace,
    scratch: Vec<Mutex<Scratch>>,
}

impl Worker<'_> {
    /// Turns the next batch of a slot's chunk into its parcel.
    fn work(&self, slot: &mut Slot, thread: usize) {
        let Some(source) = slot.chunk.source.clone() else { return };
        let Scratch { records, answers } =
            &mut *self.scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let start = Instant::now();
        let length = records.parse(&mut slot.chunk);
        let parse_time = start.elapsed();

        let batch = Batch { source: &source, text: &slot.chunk.text, records, solver: &self.solver };
        let mut product = Product::new(std::mem::take(&mut slot.parcel), self.main, self.columns, &source);
        self.job.process(&batch, answers, &mut product);
        slot.parcel = Parcel { lines: records.lines, ..product.finish() };

        let stats = &mut slot.parcel.stats;
        if self.settings.count_clues {
            records.puzzles.iter().for_each(|puzzle| stats.clues.add(puzzle.clues() as u64));
        }
        let time = start.elapsed();
        stats.records = records.len() as u64;
        stats.times.read = std::mem::take(&mut slot.read_time);
        stats.times.parse = parse_time;
        stats.times.format = time.saturating_sub(parse_time + stats.times.solve);
        let output = slot.parcel.bytes.len()
            + 2 * size_of_val(&slot.parcel.notes[..])
            + size_of_val(&slot.parcel.marks[..]);
        self.pace.observe(length, output, records.len(), time);
    }
}
