//! Arrow's own format: the stream form, as Hugging Face stores it, and the file form, which is Feather.
//!
//! The reader takes only the messages' headers from a file. Workers read and decode their bodies.

use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::Buffer;
use arrow_ipc::reader::{read_dictionary, read_footer_length, read_record_batch};
use arrow_ipc::{root_as_footer, root_as_message};
use arrow_schema::{DataType, SchemaRef};

use super::decode::{Encoded, chunk};
use super::sample::describe;
use super::stored::{Stored, ends_early};
use super::{Decoder, Refusal};
use crate::error::{Cause, Error, Result};
use crate::read::file_range::FileRange;
use crate::read::{Chunk, Cutter, ReadOptions, Request};
use crate::table::Source;
use crate::table::arrow::{Types, as_views, concatenate, is_categorical, map_type};

const FORMAT: &str = "Arrow";
/// A record batch is decoded whole.
const MAX_BODY: u64 = 8 << 30;
/// Small record batches are joined, up to so many stored bytes.
const MAX_JOINED: u64 = 8 << 20;

struct Message {
    /// Where it starts, in a file.
    offset: u64,
    header: Vec<u8>,
    body: Body,
}

enum Body {
    Read(Buffer),
    InFile(FileRange),
}

impl Message {
    fn header(&self) -> Result<arrow_ipc::Message<'_>, Cause> {
        Ok(root_as_message(&self.header).map_err(|cause| cause.to_string())?)
    }

    fn len(&self) -> u64 {
        match &self.body {
            Body::Read(buffer) => buffer.len() as u64,
            Body::InFile(range) => range.len(),
        }
    }

    fn body(&self, batch: Option<arrow_ipc::RecordBatch<'_>>) -> Result<Buffer, Cause> {
        let body = match &self.body {
            Body::Read(buffer) => buffer.clone(),
            Body::InFile(range) => Stored::File(range.clone()).take_exactly(range.len())?.into(),
        };
        // A compressed buffer starts with its full size, for which the decoder allocates unchecked.
        let buffers = batch.filter(|batch| batch.compression().is_some()).and_then(|batch| batch.buffers());
        let size = |buffer: &arrow_ipc::Buffer| {
            let size = body.get(buffer.offset() as usize..)?.first_chunk().filter(|_| buffer.length() > 0)?;
            u64::try_from(i64::from_le_bytes(*size)).ok()
        };
        check_size(buffers.into_iter().flatten().filter_map(size).fold(0, u64::saturating_add))?;
        Ok(body)
    }
}

fn check_size(bytes: u64) -> Result<(), Refusal> {
    match bytes {
        ..=MAX_BODY => Ok(()),
        _ => Err(Refusal(format!("it has a record batch larger than the limit of {} GiB", MAX_BODY >> 30))),
    }
}

struct Messages {
    stored: Stored,
    /// Of the file form: the whole file, and where the messages that are left start.
    listed: Option<(FileRange, std::vec::IntoIter<u64>)>,
}

impl Messages {
    /// Reads the schema, from the footer or from the first message.
    fn open(stored: Stored, is_file_form: bool) -> Result<(Messages, SchemaRef), Cause> {
        let convert = |schema: Option<arrow_ipc::Schema<'_>>| -> Result<SchemaRef, Cause> {
            let schema = schema.ok_or("it has no schema")?;
            if !schema.endianness().equals_to_target_endianness() {
                return Err(Refusal("its byte order is not this machine's".into()).into());
            }
            let schema = arrow_ipc::convert::try_fb_to_schema(schema);
            Ok(Arc::new(schema.map_err(|cause| Refusal(format!("it has an unsupported type: {cause}")))?))
        };
        if !is_file_form {
            let mut messages = Messages { stored, listed: None };
            let schema = convert(messages.next()?.ok_or_else(ends_early)?.header()?.header_as_schema())?;
            return Ok((messages, schema));
        }
        let (file, mut tail) = (stored.into_file()?, [0; 10]);
        let tail_start = file.len().checked_sub(tail.len() as u64).ok_or_else(ends_early)?;
        file.read_exact_at(tail_start, &mut tail)?;
        let length = read_footer_length(tail)? as u64;
        let footer = Stored::File(file.from(tail_start.checked_sub(length).ok_or_else(ends_early)?))
            .take_exactly(length)?;
        let footer = root_as_footer(&footer).map_err(|cause| cause.to_string())?;
        let blocks = footer.dictionaries().into_iter().chain(footer.recordBatches()).flatten();
        let offsets: Vec<u64> = blocks.map(|block| block.offset() as u64).collect();
        Ok((
            Messages { stored: Stored::File(file.clone()), listed: Some((file, offsets.into_iter())) },
            convert(footer.schema())?,
        ))
    }

    fn next(&mut self) -> Result<Option<Message>, Cause> {
        if let Some((file, offsets)) = &mut self.listed {
            let Some(offset) = offsets.next() else { return Ok(None) };
            self.stored = Stored::File(file.from(offset));
        }
        let offset = if let Stored::File(file) = &self.stored { file.bytes.start } else { 0 };
        let mut prefix = Vec::new();
        (&mut self.stored).take(8).read_to_end(&mut prefix)?;
        let length = match prefix[..] {
            [] if self.listed.is_none() => return Ok(None),
            [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0] if self.listed.is_none() => {
                let is_followed = self.stored.read(&mut [0])? > 0;
                return if is_followed {
                    Err("more data follows the end of its stream".into())
                } else {
                    Ok(None)
                };
            }
            [0xFF, 0xFF, 0xFF, 0xFF, a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            _ => return Err("a message is missing".into()),
        };
        let mut message = Message {
            offset,
            header: self.stored.take_exactly(length.into())?,
            body: Body::Read(Buffer::default()),
        };
        let length = u64::try_from(message.header()?.bodyLength())?;
        check_size(length)?;
        message.body = match &mut self.stored {
            Stored::File(file) if file.len() < length => return Err(ends_early().into()),
            Stored::File(file) => {
                let mut body = file.clone();
                file.bytes.start += length;
                body.bytes.end = file.bytes.start;
                Body::InFile(body)
            }
            stream => Body::Read(stream.take_exactly(length)?.into()),
        };
        Ok(Some(message))
    }
}

/// A record batch, which several chunks may share. The first that needs it decodes it.
struct Block {
    message: Message,
    rows: usize,
    schema: SchemaRef,
    dictionaries: Arc<HashMap<i64, ArrayRef>>,
    decoded: OnceLock<Result<Vec<ArrayRef>>>,
}

impl Block {
    fn body(&self) -> Result<Buffer, Cause> {
        self.message.body(self.message.header()?.header_as_record_batch())
    }

    /// Some columns, with their declared types.
    fn decode(&self, body: &Buffer, columns: &[usize]) -> Result<Vec<ArrayRef>, Cause> {
        let header = self.message.header()?;
        let batch = header.header_as_record_batch().ok_or("a message is no record batch")?;
        let batch = read_record_batch(
            body,
            batch,
            self.schema.clone(),
            &self.dictionaries,
            Some(columns),
            &header.version(),
        )?;
        Ok(batch.columns().to_vec())
    }
}

/// The type in which a column is handed on: its own, less the encodings that only this format has.
pub(super) fn decoded_type(kind: &DataType) -> DataType {
    map_type(kind, &mut |kind| match kind {
        DataType::Dictionary(..) | DataType::ListView(_) | DataType::LargeListView(_) => as_views(&kind),
        DataType::RunEndEncoded(_, values) => as_views(values.data_type()),
        kind => kind,
    })
}

pub(super) fn to_decoded_type(array: &ArrayRef) -> Result<ArrayRef, Cause> {
    Ok(arrow_cast::cast(array, &decoded_type(array.data_type()))?)
}

/// The record batches of a file that have rows.
struct Blocks {
    messages: Messages,
    schema: SchemaRef,
    dictionaries: Arc<HashMap<i64, ArrayRef>>,
}

impl Blocks {
    fn next(&mut self) -> Result<Option<Arc<Block>>, Cause> {
        while let Some(message) = self.messages.next()? {
            let header = message.header()?;
            if let Some(dictionary) = header.header_as_dictionary_batch() {
                let (body, known) = (message.body(dictionary.data())?, Arc::make_mut(&mut self.dictionaries));
                read_dictionary(&body, dictionary, &self.schema, known, &header.version())?;
                continue;
            }
            let rows = usize::try_from(
                header.header_as_record_batch().ok_or("a message is no record batch")?.length(),
            )?;
            if rows > 0 {
                let (schema, dictionaries) = (self.schema.clone(), self.dictionaries.clone());
                return Ok(Some(Arc::new(Block {
                    message,
                    rows,
                    schema,
                    dictionaries,
                    decoded: OnceLock::new(),
                })));
            }
        }
        Ok(None)
    }
}

pub(super) struct IpcCutter {
    source: Arc<Source>,
    blocks: Blocks,
    /// The next record batch, and how many of its rows are taken.
    current: Option<Arc<Block>>,
    taken: usize,
    /// The number of the next row.
    row: u64,
    /// No record batch is taken from this offset on.
    end: u64,
    /// A stream counts its own progress.
    is_file: bool,
}

impl IpcCutter {
    /// Takes the record batches that start within `share`, a range of the file's bytes.
    pub fn open(
        name: String,
        stored: Stored,
        is_file_form: bool,
        options: &ReadOptions,
        share: Option<Range<u64>>,
    ) -> Result<Self> {
        let (decoder, is_file) = (Decoder { name: &name, format: FORMAT }, matches!(stored, Stored::File(_)));
        let (messages, schema) = decoder.run(|| Messages::open(stored, is_file_form))?;
        let mut blocks = Blocks { messages, schema: schema.clone(), dictionaries: Arc::default() };
        let mut current = decoder.run(|| blocks.next())?;
        let body = decoder.run(|| current.as_ref().map(|block| block.body()).transpose())?;
        let first = |column| -> Result<ArrayRef, Cause> {
            let (block, body) = current.as_ref().zip(body.as_ref()).ok_or("it has no rows")?;
            Ok(block.decode(body, &[column])?.swap_remove(0))
        };
        let categories = |column: usize| {
            let is_wanted = options.carries_fields && is_categorical(schema.field(column).data_type());
            Some(
                decoder
                    .run(|| is_wanted.then(|| first(column)).transpose())
                    .ok()??
                    .as_any_dictionary()
                    .values()
                    .clone(),
            )
        };
        let types = Types {
            decoded: schema.fields().iter().map(|field| decoded_type(field.data_type())).collect(),
            categories: (0..schema.fields().len()).map(categories).collect(),
            declared: schema.clone(),
        };
        let rows = current.as_ref().map_or(0, |block| block.rows);
        let source = describe(name.clone(), FORMAT, types, rows, options, |column| {
            decoder.run(|| to_decoded_type(&first(column)?))
        })?;

        let (share, mut row) = (share.unwrap_or(0..u64::MAX), 0u64);
        while let Some(block) = current.as_ref().filter(|block| block.message.offset < share.start) {
            row = row.saturating_add(block.rows as u64);
            current = decoder.run(|| blocks.next())?;
        }
        current = current.filter(|block| block.message.offset < share.end);
        let source = Arc::new(Source { preamble_lines: row, ..source });
        Ok(IpcCutter { source, blocks, current, taken: 0, row, end: share.end, is_file })
    }
}

impl<'a> Cutter<'a> for IpcCutter {
    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn next(&mut self, request: &Request<'_>) -> Result<Chunk<'a>> {
        let (wanted, mut parts) = (request.rows(&self.source), Vec::new());
        let (mut count, mut stored) = (0, 0);
        while let Some(block) = self.current.clone().filter(|_| count < wanted && stored < MAX_JOINED) {
            let rows = self.taken..block.rows.min(self.taken + wanted);
            count += rows.len();
            stored += block.message.len() * rows.len() as u64 / block.rows as u64;
            self.taken = rows.end % block.rows;
            parts.push((block, rows));
            if self.taken == 0 {
                let next = Decoder { name: &self.source.name, format: FORMAT }.run(|| self.blocks.next());
                request.stop.check()?;
                self.current = next?.filter(|block| block.message.offset < self.end);
            }
        }
        let rows = self.row..self.row + count as u64;
        self.row = rows.end;
        let mut chunk = chunk(&self.source, rows, self.current.is_none(), IpcRows(parts));
        chunk.progress = if self.is_file { stored } else { 0 };
        Ok(chunk)
    }
}

/// Some rows of each of some record batches.
struct IpcRows(Vec<(Arc<Block>, Range<usize>)>);

impl Encoded for IpcRows {
    fn decode(&mut self, source: &Source, columns: &[usize]) -> Result<Vec<ArrayRef>> {
        let (decoder, mut parts) = (Decoder { name: &source.name, format: FORMAT }, Vec::new());
        for (block, rows) in std::mem::take(&mut self.0) {
            let decode = || {
                decoder.run(|| block.decode(&block.body()?, columns)?.iter().map(to_decoded_type).collect())
            };
            let arrays = block.decoded.get_or_init(decode).as_ref().map_err(Error::clone)?;
            parts.push(arrays.iter().map(|array| array.slice(rows.start, rows.len())).collect::<Vec<_>>());
        }
        let joined =
            |column: usize| Ok(concatenate(&Vec::from_iter(parts.iter().map(|part| &part[column])))?);
        decoder.run(|| (0..columns.len()).map(joined).collect())
    }
}
