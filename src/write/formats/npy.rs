//! A NumPy array: a byte for each cell of each row's board, or else each row's number.

use crate::error::{Cause, Result};
use crate::escape::printable;
use crate::grid::Shape;
use crate::table::{Batch, Column, Content, NO_NUMBER, Results, Type};
use crate::write::encoder::{Carries, Encoder, Halves, Writer};
use crate::write::header::Header;
use crate::write::{Piece, Sink};

/// Enough for any shape, and a multiple of 64 as the format asks.
const HEADER_LENGTH: usize = 128;

pub(super) fn open(header: &Header, mut sink: Sink) -> Result<Halves<'static>> {
    let holds_numbers = match header.content.columns().first() {
        None | Some((_, Type::Board)) => false,
        Some((_, Type::Number)) if matches!(header.content, Content::Each(_)) => true,
        Some(_) => {
            return Err(sink
                .unwritable("an array holds boards or numbers of solutions, and these results are neither"));
        }
    };
    sink.reserve_header(HEADER_LENGTH)?;
    let shape = header.sources.first().map(|source| source.schema.notation.shape).unwrap_or_default();
    let offset = if holds_numbers { 0 } else { header.cell_offset };
    let encoder = Npy { content: header.content, holds_numbers, offset };
    let writer = NpyWriter { sink, holds_numbers, is_signed: offset < 0, shape, bytes: 0 };
    Ok(Halves { encoder: Box::new(encoder), writer: Box::new(writer), carries: Carries::Nothing })
}

struct Npy {
    content: Content,
    holds_numbers: bool,
    /// It is added to each cell.
    offset: i8,
}

impl Encoder for Npy {
    fn encode(
        &self,
        batch: &Batch,
        results: &Results<'_>,
        first: usize,
        piece: &mut Piece,
    ) -> Result<usize, Cause> {
        let (schema, size) = (&batch.source.schema, batch.shape().cells());
        piece.typed = Some((Box::new(batch.shape()), 0));
        if let (true, [Column::Numbers(numbers), ..]) = (self.holds_numbers, results.columns) {
            // With no status beside it, the bound of a search that gave up would pass for a result.
            let gave_up =
                |row| matches!(results.columns, [.., Column::Words(words)] if words.get(row) == "gave-up");
            let signed =
                |row| if numbers[row] == NO_NUMBER || gave_up(row) { -1 } else { numbers[row] as i64 };
            return Ok(piece.fill(results, first, |row, out| out.extend(signed(row).to_le_bytes())));
        }
        if results.columns.is_empty() && !batch.puzzles().marked().is_empty() {
            return Err("an array cannot hold pencilmarks".into());
        }
        // Whoever asks for results in an array expects no more. Whoever copies records does.
        let is_copy = self.content == Content::Records;
        for at in (0..schema.names.len()).filter(|at| !schema.columns_of(schema.puzzle).contains(at)) {
            let is_solution = schema.solution.is_some_and(|place| schema.columns_of(place).start == at);
            if is_copy || is_solution && results.solutions.is_some() {
                let name = printable(&String::from_utf8_lossy(&schema.names[at]));
                piece.warn(format!(
                    "the column \"{name}\" is left out, since an array holds only the puzzles"
                ));
            }
        }
        let (boards, _) = results.brief.parts();
        let next = piece.fill(results, first, |row, out| {
            match boards
                .first()
                .map_or_else(|| batch.puzzle_of(results.rows.record(row)), |boards| boards.get(row))
            {
                Some(board) => out.extend_from_slice(board),
                None => out.resize(out.len() + size, 0),
            }
        });
        if self.offset != 0 {
            piece.bytes.iter_mut().for_each(|cell| *cell = cell.wrapping_add_signed(self.offset));
        }
        Ok(next)
    }
}

struct NpyWriter {
    sink: Sink,
    holds_numbers: bool,
    is_signed: bool,
    shape: Shape,
    /// Of the rows so far.
    bytes: u64,
}

impl Writer for NpyWriter {
    fn write(&mut self, piece: &mut Piece) -> Result<()> {
        let shape = piece.take_typed().unwrap_or(self.shape);
        if !self.holds_numbers && self.bytes > 0 && shape.cells() != self.shape.cells() {
            return Err(self
                .sink
                .unwritable(format!("one array cannot hold both {} and {shape} boards", self.shape)));
        }
        self.shape = shape;
        self.bytes += piece.bytes.len() as u64;
        self.sink.write(&piece.bytes)
    }

    fn finish(mut self: Box<Self>) -> Result<Option<Sink>> {
        let cells = self.shape.cells() as u64;
        let (kind, shape) = match self.holds_numbers {
            true => ("<i8", format!("({},)", self.bytes / 8)),
            false => {
                (if self.is_signed { "|i1" } else { "|u1" }, format!("({}, {cells})", self.bytes / cells))
            }
        };
        let (magic, length) = (b"\x93NUMPY\x01\x00", HEADER_LENGTH - 10);
        let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}");
        let padded = format!("{text:width$}\n", width = length - 1);
        self.sink.write_header(&[magic, &(length as u16).to_le_bytes()[..], padded.as_bytes()].concat())?;
        self.sink.finish()?;
        Ok(Some(self.sink))
    }
}
