//! Parquet output. Columns that come from Parquet keep their types; the others are strings.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{
    Array, ArrayRef, BooleanArray, FixedSizeListArray, Int64Array, RecordBatch, UInt8Array, UInt32Array,
    new_null_array,
};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use arrow_select::concat::concat_batches;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use super::Columns;
use super::page::{Page, Type, Values};
use crate::escape::decode;
use crate::grid::Notation;
use crate::read::Provenance;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The encoder is fed just so many rows at a time, so that its output cannot depend on chunk sizes.
const STEP_ROWS: usize = 1024;
const GROUP_ROWS: usize = 128 << 10;
const GROUP_BYTES: usize = 16 << 20;

pub(super) struct ParquetEncoder {
    schema: SchemaRef,
    own_columns: usize,
    writer: ArrowWriter<Vec<u8>>,
    /// Fewer rows than a step.
    waiting: RecordBatch,
}

impl ParquetEncoder {
    pub fn new(columns: &Columns) -> Result<Self> {
        let mut fields = Vec::new();
        for (name, source, at) in columns.own() {
            let typed = source.types.as_ref().map(|types| types.field(at).clone());
            fields.push(
                typed
                    .unwrap_or_else(|| Field::new("", DataType::Utf8, true))
                    .with_name(name)
                    .with_nullable(true),
            );
        }
        let own_columns = fields.len();
        fields.extend(columns.results().map(|(name, kind)| match kind {
            Type::Board | Type::Text => Field::new(name, DataType::Utf8, true),
            Type::Number => Field::new(name, DataType::Int64, true),
            Type::Bool => Field::new(name, DataType::Boolean, true),
        }));
        // It tells pandas which columns are the index, and their own types.
        let for_pandas =
            columns.own().next().and_then(|(_, source, _)| source.types.as_ref()?.metadata().get("pandas"));
        let metadata =
            for_pandas.map(|text| ("pandas".to_owned(), text.clone())).into_iter().collect::<HashMap<_, _>>();
        let schema = Arc::new(Schema::new_with_metadata(fields, metadata));
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_page_size_limit(64 << 10)
            .set_max_row_group_row_count(Some(GROUP_ROWS));
        let writer = ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties.build()))?;
        Ok(ParquetEncoder { waiting: RecordBatch::new_empty(schema.clone()), schema, own_columns, writer })
    }

    /// Returns the bytes that are ready.
    pub fn encode(
        &mut self,
        page: &Page,
        columns: &Columns,
        origin: Option<&Provenance<'_>>,
    ) -> Result<Vec<u8>> {
        if page.records.is_empty() {
            return Ok(Vec::new());
        }
        let rows = UInt32Array::from_iter_values(
            page.records.iter().map(|line| line + origin.map_or(0, |origin| origin.first_row)),
        );
        let fields_of_columns = origin.map(|origin| columns.fields_of(origin.source)).unwrap_or_default();
        let notation = origin.map(|origin| origin.source.schema().notation).unwrap_or_default();
        let mut arrays = Vec::new();
        for (at, (field, values)) in self.schema.fields().iter().zip(&page.columns).enumerate() {
            let carried =
                origin.and_then(|origin| Some(origin.rows?.0.column((*fields_of_columns.get(at)?)?)));
            let array = match field.data_type() {
                DataType::Int64 if at >= self.own_columns => {
                    Ok(Arc::new(Int64Array::from_iter(values.integers())) as _)
                }
                DataType::Boolean if at >= self.own_columns => {
                    Ok(Arc::new(BooleanArray::from_iter(values.integers().map(|value| Some(value? != 0))))
                        as _)
                }
                wanted => own_column(values, carried, &rows, wanted, notation),
            };
            arrays.push(array.map_err(|cause| {
                format!("the column \"{}\" cannot be made {}: {cause}", field.name(), field.data_type())
            })?);
        }
        let batch = concat_batches(
            &self.schema,
            [&self.waiting, &RecordBatch::try_new(self.schema.clone(), arrays)?],
        )?;
        let whole = batch.num_rows() / STEP_ROWS * STEP_ROWS;
        for start in (0..whole).step_by(STEP_ROWS) {
            self.writer.write(&batch.slice(start, STEP_ROWS))?;
            if self.writer.in_progress_size() > GROUP_BYTES {
                self.writer.flush()?;
            }
        }
        self.waiting = batch.slice(whole, batch.num_rows() - whole);
        Ok(std::mem::take(self.writer.inner_mut()))
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.writer.write(&self.waiting)?;
        Ok(self.writer.into_inner()?)
    }
}

/// The page's values where it has them, and the input's elsewhere.
fn own_column(
    values: &Values,
    carried: Option<&ArrayRef>,
    rows: &UInt32Array,
    wanted: &DataType,
    notation: Notation,
) -> Result<ArrayRef> {
    let cast = |array: &dyn Array| {
        cast_with_options(array, wanted, &CastOptions { safe: false, ..CastOptions::default() })
    };
    let carried = carried.map(|column| cast(&arrow_select::take::take(column, rows, None)?)).transpose()?;
    if !values.is_present.contains(&true) {
        return Ok(carried.unwrap_or_else(|| new_null_array(wanted, values.len())));
    }
    let written = cast(&if element_of(wanted).is_some() {
        board_lists(values, wanted, notation)?
    } else {
        strings(values)
    })?;
    Ok(match carried {
        Some(carried) if values.is_present.contains(&false) => {
            arrow_select::zip::zip(&BooleanArray::from(values.is_present.clone()), &written, &carried)?
        }
        _ => written,
    })
}

fn strings(values: &Values) -> ArrayRef {
    let mut strings = StringBuilder::with_capacity(values.len(), values.text.len());
    values.texts().for_each(|text| strings.append_option(text.map(decode)));
    Arc::new(strings.finish())
}

fn element_of(list: &DataType) -> Option<&DataType> {
    match list {
        DataType::List(element) | DataType::LargeList(element) | DataType::FixedSizeList(element, _) => {
            Some(element.data_type())
        }
        _ => None,
    }
}

/// Boards as lists of cells, or as lists of rows if the column is nested.
fn board_lists(values: &Values, wanted: &DataType, notation: Notation) -> Result<ArrayRef> {
    let (side, size) = (notation.shape.side(), notation.shape.cells());
    let mut cells = vec![0; values.len() * size];
    for (text, cells) in values.texts().zip(cells.chunks_exact_mut(size)) {
        text.map(|text| notation.read(text, cells)).transpose()?;
    }
    let list = |elements: ArrayRef, length: usize, nulls| -> std::result::Result<ArrayRef, ArrowError> {
        let element = Arc::new(Field::new_list_field(elements.data_type().clone(), true));
        Ok(Arc::new(FixedSizeListArray::try_new(element, length as i32, elements, nulls)?))
    };
    let (cells, nulls) = (Arc::new(UInt8Array::from(cells)), Some(values.is_present.clone().into()));
    let is_nested = element_of(wanted).and_then(element_of).is_some();
    Ok(if is_nested { list(list(cells, side, None)?, side, nulls)? } else { list(cells, size, nulls)? })
}
