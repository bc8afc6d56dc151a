//! What a job tells the pipeline about itself.

use std::path::Path;

use crate::grid::{Puzzles, canon};
use crate::read::Input;
use crate::stats::Finding;
use crate::write::ResultColumns;

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub name: &'static str,
    pub main: Main,
    pub reach: Reach,
    /// The findings that make the run unclean.
    pub fails_on: &'static [Finding],
    /// Files for the records without, and with, a finding.
    pub keep: Option<&'a Path>,
    pub rejects: Option<&'a Path>,
    /// Read before the inputs, only so that these can be found to repeat them.
    pub references: &'a [Input],
    /// A column that holds boards, but neither the puzzles nor their solutions.
    pub reserved_column: Option<&'a str>,
    /// How many rows it writes for a record, beyond the first.
    pub extra_rows: usize,
    /// Set if a record's result depends on others, which rules out shards. It names what does that.
    pub needs_all_records: Option<&'static str>,
}

/// What goes to the main output.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Main {
    /// A result for each record, with these columns after the input's own.
    Results(ResultColumns),
    #[default]
    Findings,
    /// The records that repeat no other, unchanged.
    Records,
}

/// The kinds of puzzle that a job can work on. The text names what sets the limit.
#[derive(Clone, Copy, Default)]
pub(super) enum Reach {
    #[default]
    All,
    NoPencilmarks(&'static str),
    /// 4x4 and 9x9, without pencilmarks.
    Symmetric(&'static str),
}

impl Reach {
    /// Why the job cannot take these puzzles, if so.
    pub fn refusal(self, puzzles: &Puzzles) -> Option<String> {
        match self {
            Reach::Symmetric(what) if !canon::is_supported(puzzles.shape()) => {
                Some(format!("{what} covers 4x4 and 9x9 puzzles, not {}", puzzles.shape()))
            }
            Reach::Symmetric(what) | Reach::NoPencilmarks(what) if !puzzles.marked().is_empty() => {
                Some(format!("{what} does not cover pencilmark puzzles"))
            }
            _ => None,
        }
    }
}
