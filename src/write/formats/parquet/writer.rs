//! Cutting arrays into row groups, and putting the encoded groups into the file.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field, FieldRef, Schema};
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema};
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnPath, SchemaDescriptor};

use super::arrays::Arrays;
use super::categories::CategoryChunk;
use super::pandas;
use super::schema::{OutputColumn, OutputSchema};
use crate::error::{Cause, Result};
use crate::pipeline::InOrder;
use crate::table::arrow::{concatenate, is_categorical, map_type};
use crate::write::{Piece, Sink, Writer};

/// Each thread holds one group, so this bounds memory.
const GROUP_BYTES: usize = 4 << 20;
const GROUP_ROWS: usize = 128 << 10;

/// One leaf column of a row group.
enum Chunk {
    Plain(Box<ArrowColumnChunk>),
    /// With the number of its column.
    Categories(usize, Box<CategoryChunk>),
}

/// What any thread needs to encode a row group.
struct GroupEncoder {
    schema: Arc<OutputSchema>,
    leaves: SchemaDescriptor,
    factory: ArrowRowGroupWriterFactory,
}

impl GroupEncoder {
    /// Each part has an array for each column.
    fn encode(&self, number: usize, parts: Vec<Vec<ArrayRef>>) -> Result<Vec<Chunk>, Cause> {
        let (mut writers, mut chunks) = (self.factory.create_column_writers(number)?.into_iter(), Vec::new());
        for (at, column) in self.schema.columns.iter().enumerate() {
            // As one array, because pages would otherwise end where the parts happen to.
            let array = concatenate(&Vec::from_iter(parts.iter().map(|part| &part[at])))?;
            let field = column.field.clone().with_data_type(column.kind.clone());
            for (leaf, mut writer) in compute_leaves(&field, &array)?.iter().zip(&mut writers) {
                chunks.push(if is_categorical(column.field.data_type()) {
                    let chunk = CategoryChunk::new(
                        self.leaves.column(chunks.len()),
                        column.categories.as_ref(),
                        &array,
                    )?;
                    Chunk::Categories(at, Box::new(chunk))
                } else {
                    writer.write(leaf)?;
                    Chunk::Plain(Box::new(writer.close()?))
                });
            }
        }
        Ok(chunks)
    }
}

pub(super) struct ParquetWriter {
    sink: Sink,
    file: SerializedFileWriter<Vec<u8>>,
    encoder: Arc<GroupEncoder>,
    /// The open row group: its parts, its bytes and its rows.
    parts: Vec<Vec<ArrayRef>>,
    bytes: usize,
    rows: usize,
    groups: usize,
    encoding: InOrder<Result<Vec<Chunk>, Cause>>,
    /// For each column, the most categories that a row group has had.
    categories: Vec<usize>,
}

impl ParquetWriter {
    pub fn new(schema: Arc<OutputSchema>, sink: Sink) -> Result<Self> {
        let categories = vec![0; schema.columns.len()];
        let (file, encoder) = start(schema).map_err(|cause| sink.unwritable(cause))?;
        let encoding = InOrder::new(sink.threads);
        Ok(ParquetWriter {
            sink,
            file,
            encoder: Arc::new(encoder),
            parts: Vec::new(),
            bytes: 0,
            rows: 0,
            groups: 0,
            encoding,
            categories,
        })
    }

    fn close_group(&mut self) -> impl FnOnce() -> Result<Vec<Chunk>, Cause> + use<> {
        let (encoder, number, parts) = (self.encoder.clone(), self.groups, std::mem::take(&mut self.parts));
        self.bytes = 0;
        self.rows = 0;
        self.groups += 1;
        move || encoder.encode(number, parts)
    }

    fn append(&mut self, chunks: Result<Vec<Chunk>, Cause>) -> Result<()> {
        let appended = chunks.and_then(|chunks| {
            let mut group = self.file.next_row_group()?;
            for chunk in chunks {
                match chunk {
                    Chunk::Plain(chunk) => chunk.append_to_row_group(&mut group)?,
                    Chunk::Categories(column, chunk) => {
                        self.categories[column] = self.categories[column].max(chunk.categories);
                        group.append_column(&chunk.bytes, chunk.summary)?;
                    }
                }
            }
            Ok(group.close()?)
        });
        appended.map_err(|cause| self.sink.unwritable(cause))?;
        self.sink.write(self.file.inner())?;
        self.file.inner_mut().clear();
        Ok(())
    }

    /// The types that readers are to give the columns.
    fn declared_schema(&self) -> Schema {
        let field = |(column, &categories): (&OutputColumn, &usize)| match column.field.data_type() {
            DataType::Dictionary(key, values)
                if key
                    .primitive_width()
                    .is_some_and(|width| width < 4 && categories >> (8 * width - 1) > 0) =>
            {
                column
                    .field
                    .clone()
                    .with_data_type(DataType::Dictionary(DataType::Int32.into(), values.clone()))
            }
            _ => column.field.clone(),
        };
        let fields: Vec<Field> =
            self.encoder.schema.columns.iter().zip(&self.categories).map(field).collect();
        let note =
            self.encoder.schema.pandas.iter().map(|pandas| (pandas::KEY.to_owned(), pandas.note.clone()));
        Schema::new_with_metadata(fields, note.collect::<std::collections::HashMap<_, _>>())
    }
}

fn start(schema: Arc<OutputSchema>) -> Result<(SerializedFileWriter<Vec<u8>>, GroupEncoder), Cause> {
    // An index of pages would stay in memory until the end, and small groups have no use for one.
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true);
    // Zstd packs digits far better than snappy, and no slower. Even so, a column of boards takes
    // several times as long to compress as to solve, so of several such columns the first is
    // stored plain.
    let boards: Vec<_> = schema.columns.iter().filter(|column| column.holds_boards).collect();
    for (nth, column) in boards.iter().enumerate() {
        let path = || ColumnPath::new(vec![column.field.name().clone()]);
        let is_plain = nth == 0 && boards.len() > 1;
        let compression =
            if is_plain { Compression::UNCOMPRESSED } else { Compression::ZSTD(ZstdLevel::try_new(1)?) };
        properties = properties
            .set_column_compression(path(), compression)
            .set_column_dictionary_enabled(path(), false)
            .set_column_statistics_enabled(path(), EnabledStatistics::None);
    }
    let fields = schema.columns.iter().map(|column| column.field.clone().with_data_type(column.kind.clone()));
    let arrays = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
    // Parquet has only dates of 32 bits. Others would be written as plain numbers.
    let mut narrow_dates = |kind| if kind == DataType::Date64 { DataType::Date32 } else { kind };
    let stored = |field: &FieldRef| {
        field.as_ref().clone().with_data_type(map_type(field.data_type(), &mut narrow_dates))
    };
    let leaves = ArrowSchemaConverter::new()
        .convert(&Schema::new(Vec::from_iter(arrays.fields().iter().map(stored))))?;
    let file = SerializedFileWriter::new(Vec::new(), leaves.root_schema_ptr(), Arc::new(properties.build()))?;
    let factory = ArrowRowGroupWriterFactory::try_new(&file, arrays)?;
    Ok((file, GroupEncoder { schema, leaves, factory }))
}

impl Writer for ParquetWriter {
    fn write(&mut self, piece: &mut Piece) -> Result<()> {
        let Some(Arrays { columns, sizes }) = piece.take_typed() else { return Ok(()) };
        let mut start = 0;
        for (end, size) in (1..).zip(&sizes) {
            self.bytes += size;
            self.rows += 1;
            let is_full = self.bytes >= GROUP_BYTES || self.rows == GROUP_ROWS;
            if is_full || end == sizes.len() {
                self.parts.push(columns.iter().map(|column| column.slice(start, end - start)).collect());
                start = end;
            }
            if is_full {
                let group = self.close_group();
                self.encoding.push(group)?.map_or(Ok(()), |chunks| self.append(chunks))?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Option<Sink>> {
        let last = (self.rows > 0).then(|| self.close_group()());
        while let Some(chunks) = self.encoding.pop() {
            self.append(chunks)?;
        }
        last.map_or(Ok(()), |chunks| self.append(chunks))?;
        let schema = self.declared_schema();
        for (key, value) in schema.metadata() {
            self.file.append_key_value_metadata(KeyValue::new(key.clone(), value.clone()));
        }
        self.file.append_key_value_metadata(KeyValue::new(
            ARROW_SCHEMA_META_KEY.into(),
            encode_arrow_schema(&schema),
        ));
        let ParquetWriter { mut sink, file, .. } = *self;
        let footer = file.into_inner().map_err(|cause| sink.unwritable(cause))?;
        sink.write(&footer)?;
        sink.finish()?;
        Ok(Some(sink))
    }
}
