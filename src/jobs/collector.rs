//! The writer's half of a job. Seeing the batches in order, it alone knows line numbers and repeats.

use std::sync::Arc;
use std::time::Instant;

use super::batch::{Mark, Parcel};
use super::outputs::to_output;
use super::plan::{Main, Plan};
use super::seen::{Location, Seen};
use super::summary::InputSummary;
use super::{Observer, Settings};
use crate::error::{Error, Result};
use crate::grid::Notation;
use crate::read::{Provenance, Source};
use crate::stats::{Exhibit, FAULTS_SHOWN, Finding, Picture, Stats};
use crate::write::{
    Columns, Page, RecordFile, ResultColumns, Sink, Target, Type, Value, warning_of_extension, write_results,
};

/// The columns of findings, where they are the output.
pub(super) const FINDING_COLUMNS: ResultColumns =
    &[("file", Type::Text), ("line", Type::Number), ("finding", Type::Text), ("detail", Type::Text)];

pub(super) struct Collector<'a> {
    pub observer: &'a mut dyn Observer,
    pub stats: Stats,
    inputs: Vec<InputSummary>,
    /// Set while the batches come from the plan's references.
    pub is_reference: bool,
    main_kind: Main,
    /// `None` if the main output is `keep`.
    main: Option<&'a mut dyn Target>,
    keep: Option<RecordFile>,
    rejects: Option<RecordFile>,
    source: Option<Arc<Source>>,
    /// The number of the line that the next batch starts on.
    line: u64,
    seen: Seen,
    /// How many notes the observer has been told.
    told: u64,
    left_out: Vec<String>,
}

impl<'a> Collector<'a> {
    /// `main` is `None` just if the main output is records.
    pub fn open(
        plan: &Plan<'_>,
        settings: &Settings,
        main: Option<&'a mut dyn Target>,
        observer: &'a mut dyn Observer,
    ) -> Result<Self> {
        let side_file = |path| RecordFile::open(&to_output(path), None, false);
        let keep = match plan.main {
            Main::Records => Some(RecordFile::open(&settings.output, settings.format, settings.spreadsheet)),
            _ => plan.keep.map(side_file),
        };
        if main.is_some()
            && settings.format.is_none()
            && let Some(warning) = settings.output.path().and_then(warning_of_extension)
        {
            observer.message(&warning);
        }
        Ok(Collector {
            observer,
            stats: Stats::default(),
            inputs: Vec::new(),
            is_reference: false,
            main_kind: plan.main,
            main,
            keep: keep.transpose()?,
            rejects: plan.rejects.map(side_file).transpose()?,
            source: None,
            line: 1,
            seen: Seen::default(),
            told: 0,
            left_out: Vec::new(),
        })
    }

    pub fn begin_output(&mut self, columns: &Columns, with_header: bool) -> Result<()> {
        self.main.iter_mut().try_for_each(|main| main.begin(columns, with_header))
    }

    /// Takes the next batch.
    pub fn collect(&mut self, batch: &Provenance<'_>, parcel: &mut Parcel, columns: &Columns) -> Result<()> {
        let source = batch.source;
        let start = Instant::now();
        if !self.source.as_ref().is_some_and(|current| Arc::ptr_eq(current, source)) {
            self.begin(source)?;
        }
        let mut stats = std::mem::take(&mut parcel.stats);
        if !parcel.marks.is_empty() {
            parcel.notes =
                self.sort_records(batch, &parcel.marks, std::mem::take(&mut parcel.notes), &mut stats)?;
        }
        for exhibit in stats.hardest.iter_mut().chain(&mut parcel.notes) {
            exhibit.line += self.line;
        }
        stats.faulty = parcel.notes.iter().take(FAULTS_SHOWN - self.stats.faulty.len()).cloned().collect();
        for exhibit in stats.hardest.iter_mut().chain(&mut stats.faulty) {
            exhibit.file.clone_from(&source.name);
        }
        if self.main_kind == Main::Findings {
            parcel.notes.iter().for_each(|note| write_finding(&source.name, note, columns, &mut parcel.page));
        } else {
            self.tell(source, &parcel.notes);
        }
        parcel.left_out.drain(..).for_each(|field| self.warn_of_left_out(source, field));
        let origin = Some(batch).filter(|_| self.main_kind != Main::Findings);
        self.main.iter_mut().try_for_each(|main| main.write(&parcel.page, columns, origin))?;

        self.line += parcel.lines;
        if let Some(input) = self.inputs.last_mut() {
            input.add(&stats);
        }
        if self.is_reference {
            stats.references = std::mem::take(&mut stats.records);
            (stats.statuses, stats.clues) = Default::default();
        }
        stats.times.write += start.elapsed();
        self.stats.merge(stats);
        Ok(())
    }

    /// Passes on the first notes of the run, or all if they account for a file of rejects.
    fn tell(&mut self, source: &Source, notes: &[Exhibit]) {
        let room = if self.rejects.is_some() {
            notes.len()
        } else {
            FAULTS_SHOWN.saturating_sub(self.told as usize)
        };
        for note in notes.iter().take(room) {
            self.observer.message(&finding_line(&source.name, note));
            self.told += 1;
        }
    }

    fn warn_of_left_out(&mut self, source: &Source, field: String) {
        if self.left_out.len() < FAULTS_SHOWN && !self.left_out.contains(&field) {
            let cause = "came too late to get a column and is left out; --format jsonl keeps it";
            self.observer.message(&format!("{}: warning: the field \"{field}\" {cause}", source.name));
            self.left_out.push(field);
        }
    }

    /// The error for a source that cannot be read beyond what has been collected.
    pub fn broken(&self, cause: &str) -> Error {
        Error::input(
            format_args!("{}:{}", self.source.as_ref().map_or("", |source| &source.name), self.line),
            cause,
        )
    }

    fn begin(&mut self, source: &Arc<Source>) -> Result<()> {
        self.inputs.push(InputSummary::new(source, self.is_reference));
        (self.source, self.line) = (Some(source.clone()), source.preamble_lines + 1);
        if let Some(cause) = source.stray_solutions.filter(|_| self.main_kind == Main::Findings) {
            self.observer.message(&format!("{}: warning: no solutions are checked: {cause}", source.name));
        }
        if source.is_empty || self.is_reference {
            return Ok(());
        }
        for file in self.keep.iter_mut().chain(&mut self.rejects) {
            file.begin(source)?.into_iter().for_each(|warning| self.observer.message(&warning));
        }
        Ok(())
    }

    /// Sends each record to its side file. Returns the notes, with those on repeats put in.
    fn sort_records(
        &mut self,
        batch: &Provenance<'_>,
        marks: &[Mark],
        notes: Vec<Exhibit>,
        stats: &mut Stats,
    ) -> Result<Vec<Exhibit>> {
        let (mut notes, mut merged, mut are_rejected) = (notes.into_iter(), Vec::new(), Vec::new());
        for mark in marks {
            let before = merged.len();
            merged.extend(notes.by_ref().take(mark.notes));
            let here = Location { source: self.inputs.len() - 1, line: self.line + mark.line };
            let first = mark.key.map(|key| self.seen.first_seen(key, here)).transpose()?.flatten();
            if self.is_reference {
                continue;
            }
            if let Some(Location { source, line }) = first {
                stats.findings[Finding::Duplicate as usize] += 1;
                stats.overlap += u64::from(self.inputs[source].is_reference);
                let detail = format!("it repeats {}:{line}", self.inputs[source].name);
                merged.push(Exhibit::of_finding(mark.line, Finding::Duplicate, detail, Picture::None));
            }
            are_rejected.push(if self.main_kind == Main::Records {
                first.is_some()
            } else {
                merged.len() > before
            });
        }
        for (file, takes_rejected) in [(&mut self.keep, false), (&mut self.rejects, true)] {
            let taken =
                marks.iter().zip(&are_rejected).filter(|(_, is_rejected)| **is_rejected == takes_rejected);
            if let Some(file) = file {
                file.write(batch, taken.map(|(mark, _)| (&batch.text[mark.bytes.clone()], mark.line)))?;
            }
        }
        Ok(merged)
    }

    /// Says what remains to be said, and finishes the outputs.
    pub fn finish(mut self, is_shard: bool) -> Result<(Stats, Vec<InputSummary>, Vec<Sink>)> {
        let untold = self.stats.findings.iter().sum::<u64>() - self.told;
        if untold > 0 && self.main_kind != Main::Findings {
            self.observer.message(&format!(
                "... and {untold} more {}",
                if self.main_kind == Main::Records { "repeats or bad records" } else { "bad records" }
            ));
        }
        for input in self.inputs.iter().filter(|input| input.records == input.malformed && !is_shard) {
            self.observer.message(&format!("{}: no puzzle found", input.name));
        }
        let start = Instant::now();
        let main = self.main.into_iter().map(|main| main.finish());
        let finished = main.chain(self.keep.into_iter().chain(self.rejects).map(RecordFile::finish));
        let sinks = finished.filter_map(Result::transpose).collect::<Result<_>>()?;
        self.stats.times.write += start.elapsed();
        Ok((self.stats, self.inputs, sinks))
    }
}

fn finding_line(file: &str, note: &Exhibit) -> String {
    format!("{file}:{}: {}: {}", note.line, note.finding.map_or("", Finding::name), note.detail)
}

fn write_finding(file: &str, note: &Exhibit, columns: &Columns, page: &mut Page) {
    if columns.format().has_columns() {
        let finding = Value::Text(note.finding.map_or("", Finding::name));
        write_results(
            columns,
            Notation::default(),
            &[Value::Text(file), Value::Number(note.line), finding, Value::Text(&note.detail)],
            page,
        );
    } else {
        page.bytes.extend(finding_line(file, note).bytes().chain([b'\n']));
    }
}
