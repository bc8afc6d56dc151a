//! Columns that a caller holds in memory, such as a NumPy array.

use std::sync::Arc;

use super::chunk::Chunk;
use super::detect::detect_rows;
use super::fields::Schema;
use super::layout::rows::RowText;
use super::{Cutter, ReadOptions, Source};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::grid::{Notation, Shape};

const SAMPLE_ROWS: usize = 64;

/// A value for each record.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "unstable-bindings"), allow(dead_code))]
pub enum Column<'a> {
    /// One board after the other, a byte for each cell.
    Boards(Shape, &'a [u8]),
    /// Strings as Arrow keeps them.
    Texts {
        /// Where each starts, and where the last ends.
        offsets: &'a [i64],
        /// All of them, end to end.
        bytes: &'a [u8],
    },
}

impl Column<'_> {
    fn len(&self) -> usize {
        match self {
            Column::Boards(shape, cells) => cells.len() / shape.cells(),
            Column::Texts { offsets, .. } => offsets.len().saturating_sub(1),
        }
    }

    #[inline]
    fn spell(&self, row: usize, out: &mut RowText<'_>) {
        match *self {
            Column::Boards(shape, cells) => {
                let board = &cells[row * shape.cells()..][..shape.cells()];
                if usize::from(board.iter().fold(0, |largest, &digit| digit.max(largest))) <= shape.side() {
                    out.plain(|text| Notation::from(shape).spell(board, text));
                } else {
                    // As a list, so that the reader can say which cell is wrong.
                    out.json(|text| _ = serde_json::to_writer(text, board));
                }
            }
            Column::Texts { offsets, bytes } => {
                match bytes.get(offsets[row] as usize..offsets[row + 1] as usize) {
                    Some(text) => out.text(text),
                    None => out.null(),
                }
            }
        }
    }
}

pub(super) struct MemoryCutter<'a> {
    source: Arc<Source>,
    columns: &'a [(&'a str, Column<'a>)],
    rows: std::ops::Range<usize>,
}

impl<'a> MemoryCutter<'a> {
    /// The first column holds the puzzles.
    pub fn new(columns: &'a [(&'a str, Column<'a>)], options: &ReadOptions) -> Result<Self> {
        let rows = columns.first().map_or(0, |(_, column)| column.len());
        if let Some((name, column)) = columns.iter().find(|(_, column)| column.len() != rows) {
            return Err(Error::usage(format_args!(
                "there are {rows} puzzles, but {} values for {name}",
                column.len()
            )));
        }
        let mut sample = Vec::new();
        (0..rows.min(SAMPLE_ROWS)).for_each(|row| spell_row(columns, row, &mut sample));
        let solution_column =
            columns.iter().find(|(name, _)| *name == Schema::SOLUTION).map(|(name, _)| name.to_string());
        let mut options = ReadOptions { column: Some("1".into()), solution_column, ..options.clone() };
        if let Some((_, Column::Boards(shape, _))) = columns.first() {
            options.shape = Some(*shape);
        }
        let names = columns.iter().map(|(name, _)| name.as_bytes().to_vec()).collect();
        let layout = detect_rows("columns", names, &sample, &options).map_err(Error::usage)?;
        Ok(MemoryCutter { source: Arc::new(Source::new("<memory>".into(), layout)), columns, rows: 0..rows })
    }

    /// About how many bytes the chunks will come to.
    pub fn size(&self) -> u64 {
        (self.rows.len() * self.columns.len() * (self.source.schema().notation.shape.cells() + 3)) as u64
    }
}

#[inline]
fn spell_row(columns: &[(&str, Column<'_>)], row: usize, text: &mut Vec<u8>) {
    let mut out = RowText(text);
    columns.iter().for_each(|(_, column)| column.spell(row, &mut out));
    out.end_row();
}

impl Cutter for MemoryCutter<'_> {
    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn next(&mut self, chunk: &mut Chunk, size: usize, _: &Cancel) -> Result<bool> {
        chunk.text.clear();
        while chunk.text.len() < size
            && let Some(row) = self.rows.next()
        {
            spell_row(self.columns, row, &mut chunk.text);
            chunk.extent += 1;
        }
        chunk.progress = chunk.text.len() as u64;
        Ok(!self.rows.is_empty())
    }
}
