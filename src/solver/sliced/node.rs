//! One lane's state as 96 bytes, the form in which it is loaded, stacked and read out.
//!
//! | bytes  | content                                              |
//! |--------|------------------------------------------------------|
//! | 0..81  | a byte for each cell: its candidates among 1 to 8    |
//! | 81..92 | a bit for each cell: whether 9 is a candidate        |
//! | 92..96 | the pending guess: nine bits each of cells, digit and box |
//!
//! A byte to a cell makes converting from and to digits a table look-up.

use super::planes::{CANDIDATE_PLANES, GUESS_PLANES, candidate_plane};
use super::simd::{Block, Vector};
use crate::grid::Marks;

pub(super) const BLOCKS: usize = 6;
const NINES: usize = 81;
const GUESS: usize = 92;

/// The plane that each bit of a node belongs to. Unused bits go to a spare one.
pub(super) static PLANE_OF_BIT: [u16; 128 * BLOCKS] = {
    let mut planes = [(CANDIDATE_PLANES + GUESS_PLANES) as u16; 128 * BLOCKS];
    let mut at = 0;
    while at < CANDIDATE_PLANES {
        let (cell, digit) = (at / 9, at % 9);
        let bit = if digit < 8 { 8 * cell + digit } else { 8 * NINES + cell };
        planes[bit] = candidate_plane(cell, digit) as u16;
        at += 1;
    }
    while at < CANDIDATE_PLANES + GUESS_PLANES {
        planes[8 * GUESS + at - CANDIDATE_PLANES] = at as u16;
        at += 1;
    }
    planes
};

#[derive(Clone, Copy)]
pub(super) struct Node(pub [Block; BLOCKS]);

impl Node {
    pub const ZERO: Node = Node([Block::ZERO; BLOCKS]);

    /// The bits to flip for the other side of a node's guess: its cells.
    pub const OTHER_BRANCH: Node = {
        let mut node = Node::ZERO;
        node.0[GUESS / 16] = Block::new((0x1FFu128 << (8 * (GUESS % 16))).to_le_bytes());
        node
    };

    /// The root of a puzzle's search. Cells hold 0 to 9.
    #[inline(always)]
    pub fn from_digits<V: Vector>(cells: &[u8; 81]) -> Node {
        const UP_TO_EIGHT: [u8; 16] = [0xFF, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
        const NINE: [u8; 16] = [0xFF, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0, 0, 0, 0, 0, 0];
        let last = usize::from(cells[80] % 16);
        let mut blocks = [Block::ZERO; BLOCKS];
        let mut nines = u128::from(NINE[last] & 1) << 80;
        for at in 0..5 {
            let digits = Block::new(cells.as_chunks().0[at]);
            blocks[at] = V::look_up(Block::new(UP_TO_EIGHT), digits);
            nines |= u128::from(V::look_up(Block::new(NINE), digits).to_bitmask()) << (16 * at);
        }
        blocks[5] = Block::new((nines << 8 | u128::from(UP_TO_EIGHT[last])).to_le_bytes());
        Node(blocks)
    }

    /// The root of a pencilmark puzzle's search.
    pub fn from_marks(marks: &Marks) -> Node {
        let mut node = Node::ZERO;
        let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(&mut node.0);
        for (cell, mask) in marks.iter().enumerate() {
            let [up_to_eight, nine] = mask.to_le_bytes();
            bytes[cell] = up_to_eight;
            bytes[NINES + cell / 8] |= nine << (cell % 8);
        }
        node
    }

    /// The digits of a solved node.
    #[inline(always)]
    pub fn write_digits<V: Vector>(self, cells: &mut [u8; 81]) {
        // Each half of a cell's byte says how far below 9 its digit is.
        const LOW: Block = Block::new([0, 8, 7, 0, 6, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0]);
        const HIGH: Block = Block::new([0, 4, 3, 0, 2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
        let half = Block::splat(15);
        for at in 0..5 {
            let bytes = self.0[at];
            let below_nine = V::look_up(LOW, bytes & half) | V::look_up(HIGH, bytes.shift_down(4) & half);
            cells.as_chunks_mut().0[at] = (Block::splat(9) - below_nine).to_array();
        }
        cells[80] = self.0[5].as_array()[0].trailing_zeros() as u8 + 1;
    }
}
