//! Writing results: the formats, and output files that appear whole or not at all.

mod columns;
mod compress;
mod csv;
mod file;
mod jsonl;
mod page;
#[cfg_attr(not(feature = "parquet"), path = "parquet_absent.rs")]
mod parquet;
mod plain;
mod row;
mod rows;
mod sink;
mod split;
mod target;
mod temporary;

use std::path::Path;

pub(crate) use self::columns::Columns;
pub use self::file::abandon_outputs;
pub(crate) use self::file::identity;
pub(crate) use self::page::{Page, ResultColumns, Type, Values};
pub(crate) use self::plain::write_plain;
pub(crate) use self::row::{Value, write_results};
pub(crate) use self::rows::{Replacement, RowWriter};
pub use self::sink::Output;
pub(crate) use self::sink::{Sink, commit_all};
pub(crate) use self::split::RecordFile;
pub(crate) use self::target::{FileTarget, Target};
pub(crate) use self::temporary::TemporaryFile;
use crate::escape::printable;
use crate::names::named_enum;

named_enum! {
    /// A format for results.
    ///
    /// ```
    /// use sudomill::jobs::Format;
    ///
    /// assert_eq!(Format::for_path("solved.csv.gz".as_ref()), Format::Csv);
    /// ```
    #[derive(Default)]
    pub enum Format {
        /// A line for each record, with the result alone.
        #[default]
        Lines = "lines",
        /// The input's columns, then the result's, with commas and a header.
        Csv = "csv",
        /// The same as an object on each line.
        Jsonl = "jsonl",
        /// Framed boards.
        Grid = "grid",
        /// The same columns as CSV, with types.
        Parquet = "parquet",
    }
}

impl Format {
    /// The format that a file's extension asks for, apart from any compression.
    pub fn for_path(path: &Path) -> Format {
        match extension(compress::without_compression(path)).as_str() {
            "csv" => Format::Csv,
            "jsonl" | "ndjson" => Format::Jsonl,
            "parquet" | "pq" => Format::Parquet,
            "grid" => Format::Grid,
            _ => Format::Lines,
        }
    }

    /// Whether it carries the input's own columns.
    pub(crate) fn has_columns(self) -> bool {
        matches!(self, Format::Csv | Format::Jsonl | Format::Parquet)
    }
}

/// For a name that promises a format which is not written.
pub(crate) fn warning_of_extension(path: &Path) -> Option<String> {
    const NOT_WRITTEN: [&str; 12] =
        ["7z", "arrow", "bz2", "feather", "json", "npy", "npz", "pkl", "tar", "tsv", "xlsx", "xz"];
    let extension = extension(compress::without_compression(path));
    NOT_WRITTEN.contains(&&*extension).then(|| {
        let name = printable(&path.to_string_lossy());
        format!("{name}: warning: .{extension} is no output format, so it gets plain lines; see --format")
    })
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
