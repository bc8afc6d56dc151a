//! What the user can say about how to read the inputs.

use crate::grid::Shape;
use crate::names::named_enum;

named_enum! {
    /// A layout to read an input as.
    ///
    /// ```
    /// assert_eq!("jsonl".parse(), Ok(sudomill::jobs::InputFormat::Jsonl));
    /// ```
    #[derive(Default)]
    pub enum InputFormat {
        /// Whichever fits the content.
        #[default]
        Auto = "auto",
        /// A puzzle to a line.
        Lines = "lines",
        /// A table with commas, semicolons, tabs or bars.
        Csv = "csv",
        /// A table with tabs.
        Tsv = "tsv",
        /// A line for each row of the board.
        Grid = "grid",
        /// One board, or a list of boards or of objects.
        Json = "json",
        /// A board or an object to a line.
        Jsonl = "jsonl",
        /// OpenSudoku XML.
        Xml = "xml",
        /// Parquet.
        Parquet = "parquet",
    }
}

/// Overrides for what is otherwise found from an input's content.
///
/// ```
/// let mut options = sudomill::jobs::ReadOptions::default();
/// options.column = Some("question".into());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The layout.
    pub format: InputFormat,
    /// The column of the puzzles: its name, or its number from 1.
    pub column: Option<String>,
    /// The column of the supplied solutions, likewise.
    pub solution_column: Option<String>,
    /// The size of the boards.
    pub shape: Option<Shape>,
    /// A column that is neither of those, though it holds boards.
    pub(crate) reserved_column: Option<String>,
    /// An output takes all the columns, so that it is worth finding out about their types.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub(crate) carries_fields: bool,
}
