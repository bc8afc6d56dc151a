//! Joins a reader, a job and a collector into runs of the pipeline.

use std::ops::ControlFlow::Continue;
use std::sync::Mutex;
use std::time::Instant;

use super::batch::Job;
use super::collector::{Collector, FINDING_COLUMNS};
use super::outputs::{Views, to_output};
use super::pace::Pace;
use super::plan::{Main, Plan};
use super::worker::{Slot, Worker};
use super::{Ends, Observer, Progress, Settings, Summary, resolve_threads};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::pipeline::{self, Fed};
use crate::read::{MAX_BATCH, ReadOptions, Reader};
use crate::write::{Columns, FileTarget, Sink, Target};

pub(super) fn run(
    job: &dyn Job,
    settings: &Settings,
    ends: Ends<'_>,
    observer: &mut dyn Observer,
) -> Result<Summary> {
    let (start, plan, threads) = (Instant::now(), job.plan(), resolve_threads(settings.threads)?);
    let stop = settings.solver.cancel.child();
    let options =
        ReadOptions { reserved_column: plan.reserved_column.map(Into::into), ..settings.read.clone() };
    let mut reader = match ends.input {
        Some(columns) => Reader::of_columns(columns, &options, &stop)?,
        None => Reader::new(&settings.inputs, &options, &stop)?,
    };
    match (&settings.shard, plan.needs_all_records) {
        (Some(_), Some(what)) => {
            return Err(Error::usage(format_args!("{what} cannot be split into shards")));
        }
        (Some(shard), None) => reader.restrict_to(shard)?,
        (None, _) => {}
    }
    let outputs = plan.keep.into_iter().chain(plan.rejects).map(to_output).chain([settings.output.clone()]);
    let views =
        Views::open(&settings.views, settings.inputs.iter().chain(plan.references), outputs.collect())?;
    let mut file = (plan.main != Main::Records)
        .then(|| Sink::open(&settings.output).map(FileTarget::new))
        .transpose()?;
    let main = ends.target.map(|target| target as &mut dyn Target).or(file.as_mut().map(|file| file as _));
    let mut collector = Collector::open(&plan, settings, main, observer)?;
    let columns = columns(&plan, settings, &mut reader)?;
    collector.begin_output(&columns, settings.shard.as_ref().is_none_or(|shard| shard.number == 1))?;

    let run = Run { job, plan: &plan, settings, columns: &columns, threads, stop: &stop };
    for reference in plan.references.chunks(1) {
        // The overrides are meant for the inputs. They apply to another file only if they fit it.
        let unaided = ReadOptions { shape: options.shape, ..ReadOptions::default() };
        let fitting =
            if Reader::new(reference, &options, &stop)?.survey().is_ok() { &options } else { &unaided };
        collector.is_reference = true;
        run.pass(&mut Reader::new(reference, fitting, &stop)?, &mut collector)?;
    }
    collector.is_reference = false;
    run.pass(&mut reader, &mut collector)?;

    let (stats, mut inputs, sinks) = collector.finish(settings.shard.is_some())?;
    for input in &mut inputs {
        input.unsplit = reader.unsplit.iter().any(|name| {
            input.name.strip_prefix(name).is_some_and(|member| member.is_empty() || member.starts_with('/'))
        });
    }
    let is_clean = plan.fails_on.iter().all(|&finding| stats.findings[finding as usize] == 0);
    let solver = settings.solver.clone();
    let summary = Summary {
        command: plan.name,
        stats,
        inputs,
        is_clean,
        time: start.elapsed(),
        threads,
        solver,
        shard: settings.shard.clone(),
    };
    views.commit(&summary, sinks)?;
    Ok(summary)
}

/// A header needs the columns of all the inputs before the first row is written.
fn columns(plan: &Plan<'_>, settings: &Settings, reader: &mut Reader<'_>) -> Result<Columns> {
    let (format, mut sources) = (settings.resolved_format(), Vec::new());
    let Main::Results(results) = plan.main else {
        return Ok(Columns::new(format, settings.spreadsheet, &[], FINDING_COLUMNS));
    };
    if format.has_columns() {
        // Every shard must come to the same columns, whichever source is its first.
        if settings.shard.is_none() {
            sources.extend(reader.source()?);
        }
        if settings.shard.is_some() || reader.has_later_sources() {
            sources.extend(reader.survey()?);
        }
        if sources.iter().any(|source| !source.is_empty) {
            sources.retain(|source| !source.is_empty);
        }
    }
    Ok(Columns::new(format, settings.spreadsheet, &sources, results))
}

struct Run<'a> {
    job: &'a dyn Job,
    plan: &'a Plan<'a>,
    settings: &'a Settings,
    columns: &'a Columns,
    threads: usize,
    stop: &'a Cancel,
}

impl Run<'_> {
    /// Takes all that a reader has through the pipeline.
    fn pass(&self, reader: &mut Reader<'_>, collector: &mut Collector<'_>) -> Result<()> {
        let Run { job, plan, settings, columns, threads, stop } = *self;
        let total = reader.total;
        let worker = Worker {
            job,
            plan,
            solver: settings.solver.clone().cancel_with(stop.clone()),
            columns,
            count_clues: settings.count_clues,
            pace: Pace::new(threads, MAX_BATCH.div_ceil(1 + plan.extra_rows), total),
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
            loop {
                let Some(batch) = slot.chunk.provenance() else { return Ok(Continue(())) };
                collector.collect(&batch, &mut slot.parcel, columns)?;
                if !slot.chunk.has_more() {
                    break;
                }
                // Only when records suddenly turn tiny does a chunk hold more than a batch.
                worker.work(slot, threads);
                stop.check()?;
            }
            let records = collector.stats.records + collector.stats.references;
            collector.observer.progress(Progress { records, done: slot.chunk.progress, total });
            slot.chunk.broken.as_ref().map_or(Ok(Continue(())), |cause| Err(collector.broken(cause)))
        };
        pipeline::run(threads, stop, read, |slot, thread| worker.work(slot, thread), write)?;
        for name in &reader.passed_over {
            collector.observer.message(&format!("{name}: no puzzle found; passed over"));
        }
        Ok(())
    }
}
