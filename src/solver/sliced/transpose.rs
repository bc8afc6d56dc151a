//! Turning the lanes' nodes into planes and back.
//!
//! Each block of a vector transposes its own 128x128 bit matrix, in two steps: bytes among sixteen
//! vectors, then bits among eight. Both steps are their own inverse.

use super::node::{BLOCKS, Node};
use super::planes::Planes;
use super::simd::{Block, Vector, each};

/// The node of every lane. Lane `128 * k + row` lies in block `k` of the vectors of `row`.
pub(super) struct Nodes<V> {
    rows: [[V; BLOCKS]; 128],
    /// One matrix between the two steps, by `[byte of the node's block][row % 8]`.
    halfway: [[V; 8]; 16],
}

impl<V: Vector> Nodes<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Nodes { rows: [[V::splat(0); BLOCKS]; 128], halfway: [[V::splat(0); 8]; 16] }
    }

    // Nodes move block by block: as whole values they would go through the stack, and stall.

    #[inline(always)]
    pub fn block(&self, lane: usize, block: usize) -> Block {
        self.rows[lane % 128][block].pieces()[lane / 128 % V::BLOCKS]
    }

    #[inline(always)]
    pub fn set_block(&mut self, lane: usize, block: usize, value: Block) {
        self.rows[lane % 128][block].pieces_mut()[lane / 128 % V::BLOCKS] = value;
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Node {
        Node(each!(block in 0..6 => self.block(lane, block)))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, node: &Node) {
        for block in 0..BLOCKS {
            self.set_block(lane, block, node.0[block]);
        }
    }

    /// `plane_of_bit` says where each bit of a node goes, for as many blocks as it covers.
    #[inline(always)]
    pub fn slice_into(&mut self, planes: &mut Planes<V>, plane_of_bit: &[u16]) {
        let planes = planes.carried();
        for (block, planes_of_block) in plane_of_bit.as_chunks::<128>().0.iter().take(BLOCKS).enumerate() {
            for row in 0..8 {
                let bytes = transpose_bytes(each!(at in 0..16 => self.rows[8 * at + row][block]));
                for (halfway, vector) in self.halfway.iter_mut().zip(bytes) {
                    halfway[row] = vector;
                }
            }
            for (&halfway, planes_of_byte) in self.halfway.iter().zip(planes_of_block.as_chunks::<8>().0) {
                for (&plane, vector) in planes_of_byte.iter().zip(transpose_bits(halfway)) {
                    planes[usize::from(plane)] = vector;
                }
            }
        }
    }

    #[inline(always)]
    pub fn unslice_from(&mut self, planes: &mut Planes<V>, plane_of_bit: &[u16]) {
        let planes = planes.carried();
        for (block, planes_of_block) in plane_of_bit.as_chunks::<128>().0.iter().take(BLOCKS).enumerate() {
            for (halfway, planes_of_byte) in self.halfway.iter_mut().zip(planes_of_block.as_chunks::<8>().0) {
                *halfway = transpose_bits(each!(bit in 0..8 => planes[usize::from(planes_of_byte[bit])]));
            }
            for row in 0..8 {
                let bytes = transpose_bytes(each!(at in 0..16 => self.halfway[at][row]));
                for (at, vector) in bytes.into_iter().enumerate() {
                    self.rows[8 * at + row][block] = vector;
                }
            }
        }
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

/// Swaps bit `j` of vector `i` with bit `i` of vector `j`, in every byte.
#[inline(always)]
fn transpose_bits<V: Vector>(mut vectors: [V; 8]) -> [V; 8] {
    swap_bits(&mut vectors, 4, 0x0F, [0, 1, 2, 3]);
    swap_bits(&mut vectors, 2, 0x33, [0, 1, 4, 5]);
    swap_bits(&mut vectors, 1, 0x55, [0, 2, 4, 6]);
    vectors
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
