//! Turning the lanes' nodes into planes and back: bit `n` of every node makes plane `n`.
//!
//! Each block of a vector transposes its own 128x128 bit matrix, in two steps: bytes among sixteen
//! vectors, then bits among eight. Both steps are their own inverse.

use bytemuck::Zeroable;

use super::planes::CARRIED;
use super::simd::{Block, Vector, each, enabled};

const BLOCKS: usize = CARRIED / 128;

/// One lane's state as 64 bytes, the form in which it is stacked and moved between lanes.
pub(super) type Node = [Block; BLOCKS];

/// The node of every lane. Lane `128 * k + row` lies in block `k` of the vectors of `row`.
#[derive(Zeroable)]
pub(super) struct Nodes<V> {
    rows: [[V; BLOCKS]; 128],
}

impl<V: Vector> Nodes<V> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Node {
        each!(block in 0..4 => self.rows[lane % 128][block].pieces()[lane / 128 % V::BLOCKS])
    }

    /// Sets a lane's first blocks.
    #[inline(always)]
    pub fn set<const N: usize>(&mut self, lane: usize, blocks: &[Block; N]) {
        // Block by block: as a whole value a node would go through the stack, and stall.
        for block in 0..N {
            self.rows[lane % 128][block].pieces_mut()[lane / 128 % V::BLOCKS] = blocks[block];
        }
    }

    /// Slices as many blocks as there are planes for.
    #[inline(always)]
    pub fn slice_into<const N: usize>(&self, planes: &mut [V; N]) {
        enabled!(V, {
            for (block, planes) in planes.as_chunks_mut::<128>().0.iter_mut().enumerate() {
                for row in 0..8 {
                    let bytes = transpose_bytes(each!(at in 0..16 => self.rows[8 * at + row][block]));
                    for (at, vector) in bytes.into_iter().enumerate() {
                        planes[8 * at + row] = vector;
                    }
                }
                transpose_bits(planes);
            }
        });
    }

    /// Leaves the planes scrambled.
    #[inline(always)]
    pub fn unslice_from<const N: usize>(&mut self, planes: &mut [V; N]) {
        enabled!(V, {
            for (block, planes) in planes.as_chunks_mut::<128>().0.iter_mut().enumerate() {
                transpose_bits(planes);
                for row in 0..8 {
                    let bytes = transpose_bytes(each!(at in 0..16 => planes[8 * at + row]));
                    for (at, vector) in bytes.into_iter().enumerate() {
                        self.rows[8 * at + row][block] = vector;
                    }
                }
            }
        });
    }
}

/// Swaps byte `j` of vector `i` with byte `i` of vector `j`, in every block.
#[inline(always)]
fn transpose_bytes<V: Vector>(vectors: [V; 16]) -> [V; 16] {
    // A perfect shuffle rotates the eight bits of a byte's address by one.
    #[inline(always)]
    fn shuffle<V: Vector>(vectors: [V; 16]) -> [V; 16] {
        each!(at in 0..16 => vectors[at / 2].zip(vectors[at / 2 + 8])[at % 2])
    }
    shuffle(shuffle(shuffle(shuffle(vectors))))
}

/// Within each eight vectors, swaps bit `j` of vector `i` with bit `i` of vector `j`, in every byte.
#[inline(always)]
fn transpose_bits<V: Vector>(planes: &mut [V; 128]) {
    for eight in planes.as_chunks_mut::<8>().0 {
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
