//! What a job is given, and what it makes, for one batch of records.

use std::fmt::Display;
use std::ops::Range;
use std::time::Instant;

use super::plan::{Main, Plan};
use super::seen::Key;
use crate::error::Result;
use crate::escape::{decode, printable};
use crate::grid::{Cell, Notation, Puzzle, Puzzles, find_clash};
use crate::read::{Provenance, Record, Records, Source};
use crate::solver::{Answer, Answers, Solver, Status};
use crate::stats::{Exhibit, FAULTS_SHOWN, Finding, Picture, Stats};
use crate::write::{Columns, Format, Page, Replacement, RowWriter, Value, Values, write_plain};

/// What one command does to a batch. The pipeline around it is the same for all.
pub(super) trait Job: Sync {
    fn plan(&self) -> Plan<'_>;

    /// Refuses a source that the job cannot work on.
    fn accept(&self, _source: &Source) -> Result<()> {
        Ok(())
    }

    fn process<'a>(&self, batch: &Batch<'a>, answers: &mut Answers, product: &mut Product<'a>);
}

pub(super) struct Batch<'a> {
    pub source: &'a Source,
    pub origin: Provenance<'a>,
    pub records: &'a Records,
    pub solver: &'a Solver,
}

impl<'a> Batch<'a> {
    #[inline]
    pub fn records(&self) -> impl Iterator<Item = Record<'a>> + use<'a> {
        self.records.iter(self.origin.text)
    }

    pub fn puzzles(&self) -> &'a Puzzles {
        &self.records.puzzles
    }

    pub fn notation(&self) -> Notation {
        self.source.schema().notation
    }
}

/// A record as the writer sees it, to look for repeats and to sort it into a side file.
pub(super) struct Mark {
    pub bytes: Range<usize>,
    pub line: u64,
    pub key: Option<Key>,
    /// How many of the batch's notes, from where the last mark's ended, are about this record.
    pub notes: usize,
}

/// What a batch hands to the writer. Its lines count from the start of the batch.
#[derive(Default)]
pub(super) struct Parcel {
    pub page: Page,
    /// Findings in record order: all of them if they are the output, and else the first few.
    pub notes: Vec<Exhibit>,
    /// One for each record, or none.
    pub marks: Vec<Mark>,
    pub stats: Stats,
    pub left_out: Vec<String>,
    /// The number of line ends in the batch.
    pub lines: u64,
}

/// A [`Parcel`] in the making.
pub(super) struct Product<'a> {
    pub parcel: Parcel,
    pub format: Format,
    pub notation: Notation,
    /// For the formats that have columns.
    rows: Option<RowWriter<'a>>,
    keeps_all_notes: bool,
    marked_notes: usize,
}

impl<'a> Product<'a> {
    pub fn new(mut parcel: Parcel, main: Main, columns: &'a Columns, source: &'a Source) -> Self {
        parcel.page.clear();
        parcel.notes.clear();
        parcel.marks.clear();
        let (format, has_rows) = (columns.format(), matches!(main, Main::Results(_)));
        let rows = (has_rows && format.has_columns()).then(|| RowWriter::new(columns, source));
        Product {
            parcel,
            format,
            notation: source.schema().notation,
            rows,
            keeps_all_notes: !has_rows,
            marked_notes: 0,
        }
    }

    pub fn finish(self) -> Parcel {
        Parcel { left_out: self.rows.map(|rows| rows.left_out).unwrap_or_default(), ..self.parcel }
    }

    /// Runs `work`, and counts its time as solving.
    pub fn solving<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), work());
        self.parcel.stats.times.solve += start.elapsed();
        result
    }

    /// Counts a searched puzzle.
    #[inline(always)]
    pub fn count(&mut self, record: &Record<'_>, puzzle: Puzzle<'_>, answer: &Answer) -> Status {
        let status = answer.status();
        self.parcel.stats.add_searched(record.line, self.notation, puzzle.cells, status, answer.guesses);
        status
    }

    /// The same for a whole batch whose records all have one status.
    pub fn count_all(&mut self, batch: &Batch<'_>, answers: &Answers) {
        let (stats, answers) = (&mut self.parcel.stats, answers.all());
        let Some(status) = answers.first().map(Answer::status) else { return };
        stats.statuses[status as usize] += answers.len() as u64;
        for (index, &Answer { guesses, .. }) in answers.iter().enumerate() {
            stats.add_guesses(guesses, || {
                let (line, cells) = (batch.records.line(index), batch.puzzles().get(index).cells);
                Exhibit::of_hard_puzzle(line, self.notation, cells, status, guesses)
            });
        }
    }

    #[inline]
    pub fn note_if_malformed(&mut self, record: &Record<'_>) {
        if let Err(fault) = record.puzzle {
            self.malformed(record, fault);
        }
    }

    #[cold]
    pub fn malformed(&mut self, record: &Record<'_>, cause: &dyn Display) {
        self.parcel.stats.statuses[Status::Malformed as usize] += 1;
        self.note_with(record, Finding::Malformed, |has_picture| {
            let start = || printable(&decode(record.text[..record.text.len().min(200)].trim_ascii_end()));
            (cause.to_string(), if has_picture { Picture::Text(start()) } else { Picture::None })
        });
    }

    /// Notes why a puzzle has no solution.
    #[cold]
    pub fn no_solution(&mut self, record: &Record<'_>, puzzle: Puzzle<'_>, answer: &Answer) {
        match (answer.status(), find_clash(puzzle.shape, puzzle.cells)) {
            (_, Some(clash)) => self.note(record, puzzle.cells, Finding::Invalid, || {
                (clash.to_string(), vec![clash.first, clash.second])
            }),
            (Status::GaveUp, _) => self.note(record, puzzle.cells, Finding::GaveUp, || {
                (format!("undecided after {} guesses; see --max-guesses", answer.guesses), Vec::new())
            }),
            _ => self.note(record, puzzle.cells, Finding::Unsolvable, || {
                ("no two givens clash, yet there is no solution".into(), Vec::new())
            }),
        }
    }

    /// Notes a finding about a board. `explain` gives the detail, and the cells to mark.
    pub fn note(
        &mut self,
        record: &Record<'_>,
        board: &[u8],
        finding: Finding,
        explain: impl FnOnce() -> (String, Vec<Cell>),
    ) {
        let notation = self.notation;
        self.note_with(record, finding, |has_picture| {
            let (detail, marked) = explain();
            (
                detail,
                if has_picture {
                    Picture::Board { notation, cells: board.to_vec(), marked }
                } else {
                    Picture::None
                },
            )
        });
    }

    fn note_with(
        &mut self,
        record: &Record<'_>,
        finding: Finding,
        explain: impl FnOnce(bool) -> (String, Picture),
    ) {
        self.parcel.stats.findings[finding as usize] += 1;
        let is_early = self.parcel.notes.len() < FAULTS_SHOWN;
        if is_early || self.keeps_all_notes {
            let (detail, picture) = explain(is_early);
            self.parcel.notes.push(Exhibit::of_finding(record.line, finding, detail, picture));
        }
    }

    /// Must follow the record's notes.
    pub fn mark(&mut self, record: &Record<'_>, key: Option<Key>) {
        let notes =
            self.parcel.notes.len() - std::mem::replace(&mut self.marked_notes, self.parcel.notes.len());
        self.parcel.marks.push(Mark {
            bytes: record.offset..record.offset + record.text.len(),
            line: record.line,
            key,
            notes,
        });
    }

    /// Writes a record's result in a format with columns.
    #[inline(always)]
    pub fn row(&mut self, record: &Record<'a>, replacement: Replacement<'_>, values: &[Value<'_>]) {
        if let Some(rows) = &mut self.rows {
            rows.write(record.text, record.line, replacement, values, &mut self.parcel.page);
        }
    }

    /// The result columns for a whole batch, if they can be filled one after the other.
    pub fn columns<const N: usize>(&mut self, batch: &Batch<'_>) -> Option<&mut [Values; N]> {
        self.rows.as_ref()?.write_by_column(batch.records.len(), &mut self.parcel.page)
    }

    /// Writes a record's result as `lines` or `grid`: a board, a word, or both.
    #[inline(always)]
    pub fn plain(&mut self, board: Option<&[u8]>, word: Option<&str>) {
        write_plain(self.format, self.notation, board, word, &mut self.parcel.page.bytes);
    }
}
