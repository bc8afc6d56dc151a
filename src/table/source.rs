//! One file, archive member or table in memory, and what has been found out about it.

use super::{Place, Schema, column_named};
use crate::error::{Error, Result};
use crate::escape::excerpt;

pub(crate) struct Source {
    /// Safe to print.
    pub name: String,
    /// The name of its layout, for the summary.
    pub layout: String,
    pub schema: Schema,
    pub form: Form,
    /// The lines before the first batch: titles, comments and the header, or another shard's records.
    pub preamble_lines: u64,
    /// The lines before the first record, apart from a header.
    pub skipped_lines: u64,
    /// It has no record and no header, so it fits in with any other.
    pub is_empty: bool,
    /// Why what looks like its solutions is not read as such.
    pub stray_solutions: Option<&'static str>,
    /// What the user should know about how it is read.
    pub warnings: Vec<String>,
}

/// How a source holds its records.
pub(crate) enum Form {
    /// As text, which can be copied unchanged.
    Text {
        frame: Frame,
        /// It is delimited, with the same columns in each row.
        is_table: bool,
    },
    /// As columns of these types. Its lines are its rows.
    #[cfg(feature = "parquet")]
    Typed(super::arrow::Types),
    /// As a caller's values, which the caller knows by their indices.
    Memory,
    /// It is no input: it makes its puzzles up.
    Generated,
}

/// What turns some records into a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    pub opening: Vec<u8>,
    pub between: Vec<u8>,
    pub closing: Vec<u8>,
    /// Whether a record includes its line end, so that one without needs it added.
    pub ends_lines: bool,
}

impl Frame {
    pub fn of_lines(header: &[u8]) -> Frame {
        Frame { opening: header.to_vec(), ends_lines: true, ..Frame::default() }
    }

    /// That of a JSON list, with an item on each line.
    pub fn of_list() -> Frame {
        Frame { opening: "[\n".into(), between: ",\n".into(), closing: "\n]\n".into(), ends_lines: false }
    }
}

impl Source {
    pub fn new(name: String, layout: impl Into<String>, schema: Schema, form: Form) -> Source {
        Source {
            name,
            layout: layout.into(),
            schema,
            form,
            preamble_lines: 0,
            skipped_lines: 0,
            is_empty: false,
            stray_solutions: None,
            warnings: Vec::new(),
        }
    }

    /// Whether it is delimited text, whose cells another table takes unchanged.
    pub fn is_table(&self) -> bool {
        matches!(self.form, Form::Text { is_table: true, .. })
    }

    /// Whether its columns are its own, rather than the parts that we tell apart in its text.
    pub fn has_columns(&self) -> bool {
        !matches!(self.form, Form::Text { is_table: false, .. })
    }

    #[cfg(feature = "parquet")]
    pub fn types(&self) -> Option<&super::arrow::Types> {
        if let Form::Typed(types) = &self.form { Some(types) } else { None }
    }

    /// How a message refers to the record on a line.
    pub fn locate(&self, line: u64) -> String {
        match self.form {
            Form::Memory => format!("index {}", line - 1),
            _ => format!("{}:{line}", self.name),
        }
    }

    /// For the jobs that rely on supplied solutions.
    pub fn require_known_solution_column(&self) -> Result<()> {
        self.schema.solution_doubt.as_ref().map_or(Ok(()), |doubt| Err(Error::input(&self.name, doubt)))
    }

    /// The column that the value of `flag` names.
    pub fn column_named(&self, name: &str, flag: &str) -> Result<usize> {
        let names = &self.schema.names;
        column_named(names, names.len(), name).ok_or_else(|| {
            let known: Vec<String> = names.iter().take(20).map(|name| excerpt(name)).collect();
            let (name, known) = (excerpt(name.as_bytes()), known.join(", "));
            Error::input(
                &self.name,
                format_args!("{flag} {name} names none of its columns, which are {known}"),
            )
        })
    }

    /// Equal for sources whose records can stand in one file.
    pub fn signature(&self) -> String {
        let (shape, layout) = (self.schema.notation.shape, &self.layout);
        if !self.has_columns() {
            return format!("{shape} {layout}");
        }
        let names = (0..self.schema.names.len()).map(|at| self.schema.name_of(Place::Column(at)).to_string());
        format!("{shape} {layout} of {}", names.collect::<Vec<_>>().join(", "))
    }
}
