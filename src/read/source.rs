//! One text, and what has been found out about it.

use super::fields::{Fault, Fields, Place, Schema, column_named};
use super::layout::{Frame, Layout};
use super::line::without_line_end;
use super::parquet::Types;
use super::records::Record;
use crate::error::{Error, Result};
use crate::escape::excerpt;

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub(crate) struct Source {
    /// Safe to print.
    pub name: String,
    pub layout: Box<dyn Layout>,
    /// The lines before the first chunk: titles, comments and the header.
    pub preamble_lines: u64,
    /// The lines before the first record, apart from a header.
    pub skipped_lines: u64,
    /// It has no record and no header, so it fits in with any other.
    pub is_empty: bool,
    /// Why what looks like its solutions is not read as such.
    pub stray_solutions: Option<&'static str>,
    pub(super) has_byte_order_mark: bool,
    /// Those of a Parquet file's columns.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub types: Option<Types>,
}

impl Source {
    pub(super) fn new(name: String, layout: Box<dyn Layout>) -> Source {
        Source {
            name,
            layout,
            preamble_lines: 0,
            skipped_lines: 0,
            is_empty: false,
            stray_solutions: None,
            has_byte_order_mark: false,
            types: None,
        }
    }

    pub fn schema(&self) -> &Schema {
        self.layout.schema()
    }

    /// Reads the solution that a record supplies, if it supplies one. `fields` is room to work in.
    #[inline]
    pub fn read_solution<'a>(
        &self,
        record: &Record<'a>,
        fields: &mut Fields<'a>,
        cells: &mut [u8],
    ) -> Option<Result<(), Fault>> {
        // A bare puzzle leaves no room for one.
        if without_line_end(record.text).len() <= cells.len() {
            return None;
        }
        if self.layout.read_plain_solution(record.text, cells) {
            return Some(Ok(()));
        }
        fields.clear();
        self.layout.split(record.text, fields).ok()?;
        self.schema().read_solution(fields, cells)
    }

    /// For the jobs that use supplied solutions.
    pub fn require_known_solution_column(&self) -> Result<()> {
        self.schema().solution_doubt.as_ref().map_or(Ok(()), |doubt| Err(Error::input(&self.name, doubt)))
    }

    /// The column that the value of `flag` names.
    pub fn column_named(&self, name: &str, flag: &str) -> Result<usize> {
        let names = &self.schema().names;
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
        let (schema, layout) = (self.schema(), self.layout.name());
        let names = || (0..schema.names.len()).map(|at| schema.name_of(Place::Column(at)).to_string());
        let columns = if self.layout.is_table() || self.layout.is_typed() {
            format!(" of {}", names().collect::<Vec<_>>().join(", "))
        } else {
            String::new()
        };
        format!("{} {layout}{columns}", schema.notation.shape)
    }

    pub fn frame(&self) -> Frame {
        let mut frame = self.layout.frame();
        if self.has_byte_order_mark {
            frame.opening.splice(..0, BYTE_ORDER_MARK.iter().copied());
        }
        frame
    }
}
