//! Turning what each lane holds into planes and back, in place: bit `n` of every lane makes plane `n`.
//!
//! Each block of a vector transposes its own 128x128 bit matrix, in two steps: bytes among sixteen
//! vectors, then bits among eight. Both steps are their own inverse.

use bytemuck::Zeroable;

use super::simd::{Block, Vector, each, enabled};

/// `N` blocks for each lane. They lie lane by lane, or after [`Sheet::slice`] as planes.
#[derive(Zeroable)]
pub(super) struct Sheet<V, const N: usize> {
    /// Lane `128 * k + row` lies in block `k` of each square's `row`.
    squares: [[V; 128]; N],
}

impl<V: Vector, const N: usize> Sheet<V, N> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [Block; N] {
        let mut blocks = [Block::ZERO; N];
        for at in 0..N {
            blocks[at] = self.squares[at][lane % 128].pieces()[lane / 128 % V::BLOCKS];
        }
        blocks
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, blocks: &[Block; N]) {
        for at in 0..N {
            self.squares[at][lane % 128].pieces_mut()[lane / 128 % V::BLOCKS] = blocks[at];
        }
    }

    #[inline(always)]
    pub fn planes(&mut self) -> &mut [V] {
        self.squares.as_flattened_mut()
    }

    #[inline(always)]
    pub fn slice(&mut self) {
        for square in &mut self.squares {
            enabled!(V, transpose_bytes(square));
            enabled!(V, transpose_bits(square));
        }
    }

    #[inline(always)]
    pub fn unslice(&mut self) {
        for square in &mut self.squares {
            enabled!(V, transpose_bits(square));
            enabled!(V, transpose_bytes(square));
        }
    }
}

/// Among every eighth vector, swaps byte `j` of vector `i` with byte `i` of vector `j`, in every block.
#[inline(always)]
fn transpose_bytes<V: Vector>(square: &mut [V; 128]) {
    // A perfect shuffle rotates the eight bits of a byte's address by one.
    #[inline(always)]
    fn shuffle<V: Vector>(vectors: [V; 16]) -> [V; 16] {
        each!(at in 0..16 => vectors[at / 2].zip(vectors[at / 2 + 8])[at % 2])
    }
    for row in 0..8 {
        let vectors = shuffle(shuffle(shuffle(shuffle(each!(at in 0..16 => square[8 * at + row])))));
        each!(at in 0..16 => square[8 * at + row] = vectors[at]);
    }
}

/// Within each eight vectors, swaps bit `j` of vector `i` with bit `i` of vector `j`, in every byte.
#[inline(always)]
fn transpose_bits<V: Vector>(square: &mut [V; 128]) {
    for eight in square.as_chunks_mut::<8>().0 {
        let mut vectors = each!(at in 0..8 => eight[at]);
        swap_bits(&mut vectors, 4, 0x0F, [0, 1, 2, 3]);
        swap_bits(&mut vectors, 2, 0x33, [0, 1, 4, 5]);
        swap_bits(&mut vectors, 1, 0x55, [0, 2, 4, 6]);
        *eight = vectors;
    }
}

/// For each of `firsts` and the vector `distance` after it: swaps the first one's high bits with
/// the second one's `low` bits.
#[inline(always)]
fn swap_bits<V: Vector>(vectors: &mut [V; 8], distance: u8, low: u8, firsts: [usize; 4]) {
    for first in firsts {
        let second = first + usize::from(distance);
        (vectors[first], vectors[second]) =
            vectors[first].swap_bits(vectors[second], distance, V::splat(low));
    }
}
