//! A line for each row: its boards and its remark, with tabs between them.

use crate::error::{Cause, Result};
use crate::table::{Batch, Frame, Results};
use crate::write::encoder::{Carries, Encoder, Halves};
use crate::write::{Piece, Sink};

pub(super) fn open(sink: Sink) -> Result<Halves<'static>> {
    Halves::framed(Lines, Carries::Nothing, Frame::default(), sink)
}

struct Lines;

impl Encoder for Lines {
    fn encode(
        &self,
        batch: &Batch,
        results: &Results<'_>,
        first: usize,
        piece: &mut Piece,
    ) -> Result<usize, Cause> {
        let (notation, (boards, remark), mut buffer) =
            (batch.notation(), results.brief.parts(), String::new());
        Ok(piece.fill(results, first, |row, out| {
            let start = out.len();
            for board in boards.iter().filter_map(|boards| boards.get(row)) {
                notation.format(board, out);
                out.push(b'\t');
            }
            match (remark.text(row, &mut buffer), &mut out[start..]) {
                ("", [.., tab]) => *tab = b'\n',
                (remark, _) => {
                    out.extend_from_slice(remark.as_bytes());
                    out.push(b'\n');
                }
            }
        }))
    }
}
