//! Choosing among the layouts, for boards of one notation.
//!
//! Every error here is an ambiguity, or a flag that does not fit the file.

use memchr::memmem;

use super::Trial;
use crate::grid::Notation;
use crate::read::layout::{Candidate, blocks, json, lines, table, xml};
use crate::read::line::{self, Rest, trim};
use crate::read::{InputFormat, ReadOptions};

const DELIMITERS: &[u8] = b",;\t|";
const DELIMITERS_AND_SPACE: &[u8] = b",;\t| ";

#[derive(Clone, Copy)]
pub(super) struct Detector<'a> {
    pub notation: Notation,
    pub sample: &'a [u8],
    pub rest: Rest,
    pub options: &'a ReadOptions,
}

struct Table {
    trial: Trial,
    /// Its header names a puzzle column.
    is_named: bool,
}

impl Detector<'_> {
    pub fn best(&self) -> Result<Trial, String> {
        let missing = |layout: &str| format!("no puzzle found when read as {layout}");
        let table =
            |delimiters| self.table(delimiters)?.map(|table| table.trial).ok_or_else(|| missing("a table"));
        match self.options.format {
            InputFormat::Auto | InputFormat::Parquet => self.best_of_all(),
            InputFormat::Lines => self.lines(),
            InputFormat::Csv => table(DELIMITERS),
            InputFormat::Tsv => table(b"\t"),
            InputFormat::Grid => self.blocks().ok_or_else(|| missing("blocks")),
            InputFormat::Json => self.json(),
            InputFormat::Jsonl => self.json_at(None),
            InputFormat::Xml => Ok(self.xml()),
        }
    }

    /// The layout of a file that has a frame but no puzzle in it, so that the frame makes no records.
    pub fn without_puzzles(&self) -> Option<Trial> {
        if self.options.format != InputFormat::Auto {
            None
        } else if self.sample.iter().filter(|byte| !byte.is_ascii_whitespace()).eq(b"[]") {
            self.json_at(Some(1)).ok()
        } else if memmem::find(self.sample, b"<opensudoku").is_some() {
            Some(self.xml())
        } else {
            let table =
                |&delimiter: &u8| table::by_header_alone(self.notation, delimiter, self.sample, self.rest);
            DELIMITERS.iter().find_map(table).map(|table| self.trial(table))
        }
    }

    fn trial(&self, candidate: Candidate) -> Trial {
        Trial::new(candidate, self.sample, self.rest)
    }

    fn best_of_all(&self) -> Result<Trial, String> {
        let document = match self.document()? {
            Some(document) if document.puzzles() > 0 => return Ok(document),
            other => other.filter(Trial::is_plausible),
        };
        let table = match (self.table(DELIMITERS_AND_SPACE), document.is_some()) {
            // Damaged JSON is still no table, and doubts about its columns would mislead.
            (Err(doubt), true) => return document.ok_or(doubt),
            (table, _) => table?,
        };
        let mut best = match table {
            Some(table) if self.options.column.is_some() => return Ok(table.trial),
            Some(Table { trial, is_named: true }) => return Ok(self.named_table_or_lines(trial)),
            Some(Table { trial, .. }) => {
                self.lines().ok().filter(|lines| lines.puzzles() > 2 * trial.puzzles()).unwrap_or(trial)
            }
            None => self.lines()?,
        };
        if best.intact_share < 0.5
            && let Some(blocks) = self.blocks()
        {
            best = best.or_better(blocks);
        }
        if let Some(document) = document {
            best = document.or_better(best);
        }
        let layout = &best.candidate.layout;
        let wants_columns = self.options.column.is_some() || self.options.solution_column.is_some();
        if wants_columns && best.is_plausible() && !layout.is_table() {
            return Err(format!("it is laid out as {}, with no columns to choose from", layout.name()));
        }
        Ok(best)
    }

    /// A lone name, such as "Sudoku", may be the title of lines that hold more than a puzzle.
    fn named_table_or_lines(&self, table: Trial) -> Trial {
        if table.candidate.layout.schema().names.len() > 1 {
            return table;
        }
        let finds_more = |lines: &Trial| {
            lines.puzzles() > table.puzzles() || lines.candidate.layout.schema().solution.is_some()
        };
        self.lines().ok().filter(finds_more).unwrap_or(table)
    }

    /// JSON or XML, if the sample starts like one. The first of some JSON Lines may be damaged.
    fn document(&self) -> Result<Option<Trial>, String> {
        let mut first_lines = line::lines(self.sample, self.rest).take(3);
        match trim(self.sample).first() {
            Some(b'<') => Ok(Some(self.xml())),
            Some(b'[' | b'{') => self.json().map(Some),
            _ if first_lines.any(|line| line.text.starts_with(b"{\"")) => self.json_at(None).map(Some),
            _ => Ok(None),
        }
    }

    fn lines(&self) -> Result<Trial, String> {
        Ok(self.trial(lines::candidate(self.notation, self.sample, self.rest)?).paired())
    }

    /// Blocks that are cut in the wrong places have clashes.
    fn blocks(&self) -> Option<Trial> {
        let candidates = blocks::candidates(self.notation, self.sample, self.rest);
        first_best(candidates.into_iter().map(|blocks| self.trial(blocks)), |trial| trial.lawful)
            .map(Trial::paired)
    }

    fn table(&self, delimiters: &[u8]) -> Result<Option<Table>, String> {
        let (mut tables, mut doubt) = (Vec::new(), None);
        // A table of one column has no delimiter, and counts as one with commas.
        for &delimiter in delimiters.iter().filter(|&byte| *byte == b',' || self.sample.contains(byte)) {
            match table::candidate(self.notation, delimiter, self.sample, self.rest, self.options) {
                Ok(Some(found)) => {
                    tables.push(Table { trial: self.trial(found.candidate), is_named: found.is_named })
                }
                // Words are columns only if a flag says so.
                Err(cause) if delimiter != b' ' || self.options.column.is_some() => {
                    doubt = doubt.or(Some(cause))
                }
                _ => {}
            }
        }
        let best = first_best(tables, |table| (table.trial.puzzles(), table.is_named));
        match doubt {
            Some(doubt) if best.as_ref().is_none_or(|table| table.trial.puzzles() == 0) => Err(doubt),
            _ => Ok(best),
        }
    }

    fn json_at(&self, depth: Option<u32>) -> Result<Trial, String> {
        Ok(self.trial(json::candidate(self.notation, depth, self.sample, self.rest, self.options)?))
    }

    /// The first depth that has puzzles, or else the one with the most damaged ones.
    fn json(&self) -> Result<Trial, String> {
        let (mut failures, mut doubt) = (Vec::new(), None);
        for depth in json::depths(self.sample, self.rest) {
            match self.json_at(depth) {
                Ok(trial) if trial.puzzles() > 0 => return Ok(trial),
                Ok(trial) => failures.push(trial),
                // The flag may name a field further in.
                Err(cause) if self.options.column.is_some() => doubt = Some(cause),
                Err(_) if json::is_by_column(self.sample) => {
                    return Err("it holds a table column by column; save it with orient=\"records\"".into());
                }
                Err(cause) => return Err(cause),
            }
        }
        match (doubt, first_best(failures, |trial| trial.damaged)) {
            (None, Some(trial)) => Ok(trial),
            (doubt, _) => Err(doubt.unwrap_or_default()),
        }
    }

    fn xml(&self) -> Trial {
        self.trial(xml::candidate(self.notation, self.sample, self.rest))
    }
}

/// Like `max_by_key`, but the first of equals wins.
fn first_best<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Option<T> {
    items.into_iter().min_by_key(|item| std::cmp::Reverse(key(item)))
}
