//! A file of some of the input's records: unchanged and in its layout, unless another is asked for.

use std::sync::Arc;

use super::{Columns, FileTarget, Format, Output, Page, Replacement, RowWriter, Sink, Target, Type};
use crate::error::{Error, Result};
use crate::escape::printable;
use crate::read::{Frame, Provenance, Source};

pub(crate) struct RecordFile {
    /// Safe to print.
    name: String,
    target: FileTarget,
    asked: Option<Format>,
    by_extension: Format,
    for_spreadsheet: bool,
    /// Set by the first source.
    opened: Option<Opened>,
    page: Page,
}

struct Opened {
    /// The records are copied unless this has a format with columns.
    columns: Columns,
    frame: Frame,
    signature: String,
    is_empty: bool,
}

impl RecordFile {
    pub fn open(output: &Output, asked: Option<Format>, for_spreadsheet: bool) -> Result<Self> {
        if let Some(format) = asked.filter(|format| !format.has_columns()) {
            return Err(Error::usage(format_args!(
                "records are copied with all their fields, which {format} cannot hold; use convert"
            )));
        }
        let (target, by_extension) =
            (FileTarget::new(Sink::open(output)?), output.path().map(Format::for_path).unwrap_or_default());
        let name = printable(&output.name());
        Ok(RecordFile {
            name,
            target,
            asked,
            by_extension,
            for_spreadsheet,
            opened: None,
            page: Page::default(),
        })
    }

    /// Parquet is no text to copy, so the extension has a say only where one side is Parquet.
    fn format_for(&self, is_typed: bool) -> Format {
        self.asked.unwrap_or(match self.by_extension {
            format if is_typed && format.has_columns() => format,
            format if is_typed || format == Format::Parquet => Format::Parquet,
            _ => Format::Lines,
        })
    }

    /// Must come before a source's records. All sources must be laid out alike. May return a warning.
    pub fn begin(&mut self, source: &Arc<Source>) -> Result<Option<String>> {
        let signature = source.signature();
        match &self.opened {
            Some(Opened { signature: first, .. }) if *first == signature => Ok(None),
            Some(Opened { signature: first, .. }) => Err(Error::input(
                &source.name,
                format_args!(
                    "its records cannot share a file with the earlier ones: it is {signature}, and they are {first}"
                ),
            )),
            None => {
                let format = self.format_for(source.layout.is_typed());
                let columns = Columns::new(format, self.for_spreadsheet, std::slice::from_ref(source), &[]);
                let frame = if format.has_columns() { Frame::default() } else { source.frame() };
                self.target.begin(&columns, true)?;
                self.page.bytes.extend(&frame.opening);
                self.opened = Some(Opened { columns, frame, signature, is_empty: true });
                Ok(self.warning_of_name(source).filter(|_| !format.has_columns()))
            }
        }
    }

    /// For a name that promises another layout than that of the records, which are copied unchanged.
    fn warning_of_name(&self, source: &Source) -> Option<String> {
        let layout = source.layout.name();
        let fits = match self.by_extension {
            Format::Csv => source.layout.is_table(),
            Format::Jsonl => layout == "JSON Lines",
            _ => true,
        };
        (!fits).then(|| {
            format!("{}: warning: the records keep their layout, {layout}, whatever its name", self.name)
        })
    }

    /// Adds some records of a batch, each with its line in it.
    pub fn write<'a>(
        &mut self,
        batch: &Provenance<'a>,
        records: impl Iterator<Item = (&'a [u8], u64)>,
    ) -> Result<()> {
        let Some(Opened { columns, frame, is_empty, .. }) = &mut self.opened else { return Ok(()) };
        let mut rows = columns.format().has_columns().then(|| RowWriter::new(columns, batch.source));
        for (record, line) in records {
            if let Some(rows) = &mut rows {
                rows.write(record, line, Replacement::default(), &[], &mut self.page);
                continue;
            }
            if !std::mem::take(is_empty) {
                self.page.bytes.extend(&frame.between);
            }
            self.page.bytes.extend(record);
            if frame.ends_lines && !matches!(record.last(), Some(b'\n' | b'\r')) {
                self.page.bytes.push(b'\n');
            }
        }
        self.target.write(&self.page, columns, Some(batch)).map(|()| self.page.clear())
    }

    pub fn finish(mut self) -> Result<Option<Sink>> {
        match &self.opened {
            Some(Opened { columns, frame, .. }) => {
                self.page.bytes.extend(&frame.closing);
                self.target.write(&self.page, columns, None)?;
            }
            // Even a Parquet file without rows needs a column.
            None => self
                .target
                .begin(&Columns::new(self.format_for(false), false, &[], &[("puzzle", Type::Board)]), true)?,
        }
        self.target.finish()
    }
}
