//! What the Python package needs beyond the public API. Nothing here is stable.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::grid::{Notation, Shape};
use crate::jobs::{self, Format, Observer, Output, Settings, Shard, Summary, Task};
pub use crate::read::Column;
use crate::read::{Provenance, Reader};
pub use crate::report::merge::merge_json;
use crate::write::{Columns, Page, Sink, Target, Type, Values};

/// A whole column of results.
pub enum Results {
    /// A byte for each cell. A missing board is all zeros.
    Boards {
        /// One board after the other.
        cells: Vec<u8>,
        /// For each, whether it is there.
        is_present: Vec<bool>,
    },
    /// -1 for a missing number.
    Numbers(Vec<i64>),
    /// Strings that often repeat.
    Words {
        /// The distinct ones.
        words: Vec<String>,
        /// The index of each row's.
        codes: Vec<u32>,
    },
}

/// All that a job made.
pub struct Table {
    /// The size of its boards.
    pub shape: Shape,
    /// The input's own columns, which hold only boards that the job put in their place, then the results.
    pub columns: Vec<(String, Results)>,
}

/// Runs a task on columns in memory, of which the first holds the puzzles.
///
/// A task that makes one column of boards puts their cells in `room` instead, if there is one.
pub fn run_in_memory(
    task: &Task,
    settings: &Settings,
    input: &[(&str, Column<'_>)],
    room: Option<&mut [u8]>,
    observer: &mut dyn Observer,
) -> Result<(Summary, Table)> {
    let settings = Settings { format: Some(Format::Parquet), output: Output::Discard, ..settings.clone() };
    let notation =
        if let Task::Generate(request) = task { request.shape.into() } else { Notation::default() };
    let mut capture = Capture {
        notation,
        room,
        columns: Vec::new(),
        codes: HashMap::new(),
        keeps_own: matches!(task, Task::Augment(_)),
    };
    let summary = jobs::run_with(
        task,
        &settings,
        jobs::Ends { input: Some(input), target: Some(&mut capture) },
        observer,
    )?;
    Ok((
        summary,
        Table { shape: capture.notation.shape, columns: capture.columns.into_iter().flatten().collect() },
    ))
}

/// So many shards of the inputs, each knowing where it starts and ends. It reads plain files once.
pub fn plan_shards(settings: &Settings, count: u32) -> Result<Vec<Shard>> {
    Reader::new(&settings.inputs, &settings.read, &settings.solver.cancel)?.plan_shards(count)
}

struct Capture<'a> {
    notation: Notation,
    /// What is still unused.
    room: Option<&'a mut [u8]>,
    keeps_own: bool,
    /// `None` for a column that is not wanted.
    columns: Vec<Option<(String, Results)>>,
    /// The code of each word, by column.
    codes: HashMap<(usize, Vec<u8>), u32>,
}

impl Target for Capture<'_> {
    fn begin(&mut self, columns: &Columns, _: bool) -> Result<()> {
        let own = columns.own().map(|(name, ..)| self.keeps_own.then_some((name, Type::Board)));
        let empty = |(name, kind)| match kind {
            Type::Board => (name, Results::Boards { cells: Vec::new(), is_present: Vec::new() }),
            Type::Text => (name, Results::Words { words: Vec::new(), codes: Vec::new() }),
            Type::Number | Type::Bool => (name, Results::Numbers(Vec::new())),
        };
        self.columns = own.chain(columns.results().map(Some)).map(|column| column.map(empty)).collect();
        Ok(())
    }

    fn write(&mut self, page: &Page, _: &Columns, origin: Option<&Provenance<'_>>) -> Result<()> {
        self.notation = origin.map_or(self.notation, |origin| origin.source.schema().notation);
        for (at, (column, values)) in self.columns.iter_mut().zip(&page.columns).enumerate() {
            match column {
                None => {}
                Some((_, Results::Numbers(numbers))) => {
                    numbers.extend(values.integers().map(|number| number.unwrap_or(-1)))
                }
                Some((_, Results::Boards { cells, is_present })) => {
                    let (start, length) = (cells.len(), self.notation.shape.cells() * values.len());
                    let cells = match &mut self.room {
                        Some(room) => room
                            .split_off_mut(..length)
                            .ok_or_else(|| Error::usage("no room for the boards"))?,
                        None => {
                            cells.resize(start + length, 0);
                            &mut cells[start..]
                        }
                    };
                    read_boards(self.notation, values, cells, is_present)
                }
                Some((_, Results::Words { words, codes })) => {
                    let code_of = |word: &[u8]| {
                        *self.codes.entry((at, word.to_vec())).or_insert_with(|| {
                            words.push(String::from_utf8_lossy(word).into_owned());
                            words.len() as u32 - 1
                        })
                    };
                    read_words(values, codes, code_of)
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<Option<Sink>> {
        Ok(None)
    }
}

/// Appends a code for each word of a page. Most rows repeat the one before, and often all do.
fn read_words(values: &Values, codes: &mut Vec<u32>, mut code_of: impl FnMut(&[u8]) -> u32) {
    if let Some(length) =
        values.common_length().filter(|&length| values.text.starts_with(&values.text[length..]))
    {
        return codes.resize(codes.len() + values.len(), code_of(&values.text[..length]));
    }
    let mut latest = None;
    codes.extend(values.texts().map(Option::unwrap_or_default).map(|word| match latest {
        Some((before, code)) if before == word => code,
        _ => latest.insert((word, code_of(word))).1,
    }));
}

/// Fills `cells` with the boards that a page has spelled out.
fn read_boards(notation: Notation, values: &Values, cells: &mut [u8], is_present: &mut Vec<bool>) {
    let size = notation.shape.cells();
    if notation.shape.side() <= 9 && values.common_length() == Some(size) {
        // Digits and dots, end to end: one pass does it.
        cells.iter_mut().zip(&values.text).for_each(|(cell, symbol)| *cell = symbol.saturating_sub(b'0'));
        return is_present.extend(&values.is_present);
    }
    cells.fill(0);
    let boards = values.texts().zip(cells.chunks_exact_mut(size));
    is_present
        .extend(boards.map(|(text, cells)| text.is_some_and(|text| notation.read_compact(text, cells))));
}
