//! The writer's half of a job. Seeing the batches in order, it alone knows line numbers and repeats.

use std::sync::Arc;
use std::time::Instant;

use super::Observer;
use super::batch::{Main, Mark, Parcel, Plan};
use super::outputs::to_output;
use super::seen::{Location, Seen};
use super::summary::InputSummary;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::stats::{Exhibit, FAULTS_SHOWN, Finding, Picture, Stats};
use crate::write::{Columns, Output, RecordFile, Sink, Value};

/// The columns of findings, where they are the output.
pub(super) const FINDING_COLUMNS: &[&str] = &["file", "line", "finding", "detail"];

pub(super) struct Collector<'a> {
    pub observer: &'a mut dyn Observer,
    pub stats: Stats,
    inputs: Vec<InputSummary>,
    main_kind: Main,
    main: Sink,
    keep: Option<RecordFile>,
    rejects: Option<RecordFile>,
    source: Option<Arc<Source>>,
    /// The number of the line that the next batch starts on.
    line: u64,
    seen: Seen,
    left_out: Vec<String>,
}

impl<'a> Collector<'a> {
    pub fn open(plan: &Plan<'_>, output: &Output, observer: &'a mut dyn Observer) -> Result<Self> {
        let side_file = |path| Sink::open(&to_output(path)).map(RecordFile::new);
        Ok(Collector {
            observer,
            stats: Stats::default(),
            inputs: Vec::new(),
            main_kind: plan.main,
            main: Sink::open(output)?,
            keep: plan.keep.map(side_file).transpose()?,
            rejects: plan.rejects.map(side_file).transpose()?,
            source: None,
            line: 1,
            seen: Seen::default(),
            left_out: Vec::new(),
        })
    }

    pub fn write_header(&mut self, columns: &Columns) -> Result<()> {
        self.main.write(&columns.header())
    }

    /// Takes the next batch. `text` is that of its chunk.
    pub fn collect(
        &mut self,
        source: &Arc<Source>,
        text: &[u8],
        parcel: &mut Parcel,
        columns: &Columns,
    ) -> Result<()> {
        let start = Instant::now();
        if !self.source.as_ref().is_some_and(|current| Arc::ptr_eq(current, source)) {
            self.begin(source)?;
        }
        let mut stats = std::mem::take(&mut parcel.stats);
        if !parcel.marks.is_empty() {
            parcel.notes =
                self.sort_records(text, &parcel.marks, std::mem::take(&mut parcel.notes), &mut stats)?;
        }
        for exhibit in stats.hardest.iter_mut().chain(&mut parcel.notes) {
            exhibit.line += self.line;
        }
        stats.faulty = parcel.notes.iter().take(FAULTS_SHOWN - self.stats.faulty.len()).cloned().collect();
        for exhibit in stats.hardest.iter_mut().chain(&mut stats.faulty) {
            exhibit.file.clone_from(&source.name);
        }
        match self.main_kind {
            Main::Findings => parcel
                .notes
                .iter()
                .for_each(|note| write_finding(&source.name, note, columns, &mut parcel.bytes)),
            Main::Results(_) => {
                stats.faulty.iter().for_each(|note| self.observer.message(&finding_line(&source.name, note)))
            }
        }
        for name in parcel.left_out.drain(..) {
            if self.left_out.len() < FAULTS_SHOWN && !self.left_out.contains(&name) {
                let cause = "came too late for the CSV header and is left out; --format jsonl keeps it";
                self.observer.message(&format!("{}: warning: the field \"{name}\" {cause}", source.name));
                self.left_out.push(name);
            }
        }
        self.main.write(&parcel.bytes)?;
        self.side_files().try_for_each(RecordFile::flush)?;

        self.line += parcel.lines;
        if let Some(input) = self.inputs.last_mut() {
            input.add(&stats);
        }
        stats.times.write += start.elapsed();
        self.stats.merge(stats);
        Ok(())
    }

    /// The error for a source that cannot be read beyond what has been collected.
    pub fn broken(&self, source: &Source, cause: &str) -> Error {
        Error::input(format_args!("{}:{}", source.name, self.line), cause)
    }

    fn side_files(&mut self) -> impl Iterator<Item = &mut RecordFile> {
        self.keep.iter_mut().chain(&mut self.rejects)
    }

    fn begin(&mut self, source: &Arc<Source>) -> Result<()> {
        self.inputs.push(InputSummary::new(source));
        (self.source, self.line) = (Some(source.clone()), source.preamble_lines + 1);
        if source.is_empty { Ok(()) } else { self.side_files().try_for_each(|file| file.begin(source)) }
    }

    /// Sends each record to its side file. Returns the notes, with those on repeats put in.
    fn sort_records(
        &mut self,
        text: &[u8],
        marks: &[Mark],
        notes: Vec<Exhibit>,
        stats: &mut Stats,
    ) -> Result<Vec<Exhibit>> {
        let (mut notes, mut merged) = (notes.into_iter(), Vec::new());
        for mark in marks {
            let before = merged.len();
            merged.extend(notes.by_ref().take(mark.notes));
            let here = Location { source: self.inputs.len() - 1, line: self.line + mark.line };
            if let Some(first) = mark.key.map(|key| self.seen.first_seen(key, here)).transpose()?.flatten() {
                stats.findings[Finding::Duplicate as usize] += 1;
                let detail = format!("it repeats {}:{}", self.inputs[first.source].name, first.line);
                let (file, finding) = (String::new(), Some(Finding::Duplicate));
                merged.push(Exhibit {
                    file,
                    line: mark.line,
                    finding,
                    detail,
                    guesses: 0,
                    picture: Picture::None,
                });
            }
            if let Some(file) = if merged.len() == before { &mut self.keep } else { &mut self.rejects } {
                file.push(&text[mark.bytes.clone()]);
            }
        }
        Ok(merged)
    }

    /// Says what remains to be said, and finishes the outputs.
    pub fn finish(mut self) -> Result<(Stats, Vec<InputSummary>, Vec<Sink>)> {
        let untold = self.stats.findings.iter().sum::<u64>() - self.stats.faulty.len() as u64;
        if untold > 0 && matches!(self.main_kind, Main::Results(_)) {
            self.observer.message(&format!("... and {untold} more bad records"));
        }
        for input in self.inputs.iter().filter(|input| input.records == input.malformed) {
            self.observer.message(&format!("{}: no puzzle found", input.name));
        }
        let start = Instant::now();
        let mut sinks = vec![self.main];
        for file in self.keep.into_iter().chain(self.rejects) {
            sinks.push(file.close()?);
        }
        sinks.iter_mut().try_for_each(Sink::finish)?;
        self.stats.times.write += start.elapsed();
        Ok((self.stats, self.inputs, sinks))
    }
}

fn finding_line(file: &str, note: &Exhibit) -> String {
    format!("{file}:{}: {}: {}", note.line, note.finding.map_or("", Finding::name), note.detail)
}

fn write_finding(file: &str, note: &Exhibit, columns: &Columns, out: &mut Vec<u8>) {
    if columns.format().has_columns() {
        let finding = Value::Text(note.finding.map_or("", Finding::name));
        columns.write_results(
            &[Value::Text(file), Value::Number(note.line), finding, Value::Text(&note.detail)],
            out,
        );
    } else {
        out.extend(finding_line(file, note).bytes().chain([b'\n']));
    }
}
