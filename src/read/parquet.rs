//! Parquet files. The reader decodes rows, and the workers spell them out for the `rows` layout.

use std::fs::File;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_json::writer::{EncoderOptions, make_encoder};
use arrow_schema::{ArrowError, DataType, SchemaRef};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::basic::Compression;

use super::chunk::Chunk;
use super::detect::detect_rows;
use super::fields::Place;
use super::layout::rows::RowText;
use super::{Cutter, ReadOptions, Source};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

const SAMPLE_ROWS: usize = 64;
/// Rows are decoded so many at a time, or as many as take about this much room.
const BATCH_ROWS: usize = 16_384;
const BATCH_BYTES: usize = 4 << 20;

/// Some rows of a file, with their types.
#[derive(Clone)]
pub(crate) struct TypedRows(pub RecordBatch);

/// The types of a file's columns.
pub(crate) type Types = SchemaRef;

/// Text and bytes in any of their encodings, as one type.
fn as_bytes(column: &ArrayRef) -> Result<Option<ArrayRef>, ArrowError> {
    use DataType::*;
    let values = if let Dictionary(_, values) = column.data_type() { values } else { column.data_type() };
    let is_text = matches!(values, Utf8 | LargeUtf8 | Utf8View);
    let bytes = (is_text || matches!(values, Binary | LargeBinary | BinaryView | FixedSizeBinary(_)))
        .then(|| arrow_cast::cast(column, &Binary));
    bytes.transpose()
}

impl TypedRows {
    pub(super) fn spell(&self, text: &mut Vec<u8>) -> Result<(), String> {
        self.try_spell(text).map_err(|cause| format!("a column cannot be read: {cause}"))
    }

    fn try_spell(&self, text: &mut Vec<u8>) -> Result<(), ArrowError> {
        let (schema, options) = (self.0.schema(), EncoderOptions::default().with_explicit_nulls(true));
        let mut columns = Vec::new();
        for (field, column) in schema.fields().iter().zip(self.0.columns()) {
            let bytes = as_bytes(column)?;
            // A type with no JSON form reads as null here, and is still carried from Parquet to Parquet.
            let json = bytes.is_none().then(|| make_encoder(field, column, &options).ok()).flatten();
            columns.push((bytes.map(|bytes| bytes.as_binary::<i32>().clone()), json, column.logical_nulls()));
        }
        let mut out = RowText(text);
        for row in 0..self.0.num_rows() {
            for column in &mut columns {
                match column {
                    (_, _, Some(nulls)) if nulls.is_null(row) => out.null(),
                    (Some(bytes), ..) => out.text(bytes.value(row)),
                    (_, Some(json), _) => out.json(|text| json.encode(row, text)),
                    (None, None, _) => out.null(),
                }
            }
            out.end_row();
        }
        Ok(())
    }
}

pub(super) struct ParquetCutter {
    source: Arc<Source>,
    batches: ParquetRecordBatchReader,
    /// Decoded, but not yet handed out.
    ahead: Option<RecordBatch>,
    /// For turning a size into rows, and rows into progress.
    bytes_per_row: usize,
    stored_per_row: f64,
}

/// The decoder is not ours, and a damaged file can make it panic.
fn guarded<T, E: ToString>(name: &str, decode: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(decode)).map_err(|_| "its decoder failed".to_owned());
    let outcome = outcome.and_then(|outcome| outcome.map_err(|cause| cause.to_string()));
    outcome.map_err(|cause| {
        Error::input(name, format_args!("the Parquet data is truncated or damaged: {cause}"))
    })
}

impl ParquetCutter {
    /// Takes the row groups that start within `share`, a range of the file's bytes.
    pub fn open(name: String, file: File, options: &ReadOptions, share: Option<Range<u64>>) -> Result<Self> {
        let failed = |cause| Error::io("read", &name, &cause);
        let (length, copy) = (file.metadata().map_err(failed)?.len(), file.try_clone().map_err(failed)?);
        let builder = guarded(&name, || ParquetRecordBatchReaderBuilder::try_new(file))?;
        let (types, metadata) = (builder.schema().clone(), builder.metadata().clone());
        let mut codecs =
            metadata.row_groups().iter().flat_map(|group| group.columns()).map(|column| column.compression());
        if codecs.any(|codec| matches!(codec, Compression::BROTLI(_) | Compression::LZO)) {
            return Err(Error::input(
                name,
                "it is compressed with Brotli or LZO; save it with snappy, zstd or gzip",
            ));
        }
        let sample = guarded(&name, || {
            ParquetRecordBatchReaderBuilder::try_new(copy)?
                .with_batch_size(SAMPLE_ROWS)
                .build()?
                .next()
                .transpose()
        })?;
        let (sample, mut text) =
            (sample.unwrap_or_else(|| RecordBatch::new_empty(types.clone())), Vec::new());
        let sample_rows = sample.num_rows().max(1);
        TypedRows(sample).spell(&mut text).map_err(|cause| Error::input(&name, cause))?;
        let names = types.fields().iter().map(|field| field.name().clone().into_bytes()).collect();
        let layout =
            detect_rows("Parquet", names, &text, options).map_err(|cause| Error::input(&name, cause))?;
        if let Place::Column(at) = layout.schema().puzzle
            && types.field(at).data_type().is_numeric()
        {
            let (column, kind) = (types.field(at).name(), types.field(at).data_type());
            let reason = "a number keeps neither leading zeros nor that many digits; store puzzles as strings or lists";
            return Err(Error::input(
                name,
                format_args!("the puzzle column \"{column}\" is numeric ({kind}): {reason}"),
            ));
        }

        // Row groups are placed by their rows, which needs no trust in the offsets that the file states.
        let group_rows = || metadata.row_groups().iter().map(|group| group.num_rows().max(0) as u128);
        let all_rows = group_rows().sum::<u128>().max(1);
        let (mut groups, mut rows_before, mut row) = (Vec::new(), 0, 0);
        for (group, rows) in group_rows().enumerate() {
            let offset = (row * u128::from(length) / all_rows) as u64;
            match &share {
                Some(share) if offset < share.start => rows_before += rows as u64,
                Some(share) if offset >= share.end => {}
                _ => groups.push(group),
            }
            row += rows;
        }
        let bytes_per_row = (text.len() / sample_rows).max(1);
        let batch_rows = (BATCH_BYTES / bytes_per_row).clamp(1, BATCH_ROWS);
        let batches = guarded(&name, || builder.with_row_groups(groups).with_batch_size(batch_rows).build())?;
        let source = Source { preamble_lines: rows_before, types: Some(types), ..Source::new(name, layout) };
        let stored_per_row = length as f64 / all_rows as f64;
        let mut cutter =
            ParquetCutter { source: Arc::new(source), batches, ahead: None, bytes_per_row, stored_per_row };
        cutter.decode()?;
        Ok(cutter)
    }

    fn decode(&mut self) -> Result<()> {
        self.ahead = guarded(&self.source.name, || self.batches.next().transpose())?;
        Ok(())
    }
}

impl Cutter for ParquetCutter {
    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn next(&mut self, chunk: &mut Chunk, size: usize, _: &Cancel) -> Result<bool> {
        chunk.text.clear();
        let Some(batch) = self.ahead.take() else { return Ok(false) };
        let (all, wanted) = (batch.num_rows(), size / self.bytes_per_row + 1);
        // A small remainder would make a wasteful chunk of its own.
        let rows = if 3 * wanted > 2 * all { all } else { wanted };
        chunk.rows = Some(TypedRows(batch.slice(0, rows)));
        chunk.extent = rows as u64;
        chunk.progress = (rows as f64 * self.stored_per_row) as u64;
        if rows < all {
            self.ahead = Some(batch.slice(rows, all - rows));
        } else {
            self.decode()?;
        }
        Ok(self.ahead.is_some())
    }
}
