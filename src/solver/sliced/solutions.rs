//! Turning solved nodes into boards. Like everything else, that is quick only for many at once.

use bytemuck::zeroed_box;

use super::boards::{self, Packed};
use super::planes::{Node, Planes};
use super::simd::{Vector, enabled};

pub(super) struct Solutions<'a, V> {
    /// One for each puzzle of the batch.
    pub boards: &'a mut [[u8; 81]],
    /// The solved nodes that wait for their turn, and their puzzles.
    planes: Box<Planes<V>>,
    puzzles: Vec<usize>,
    packed: Box<Packed<V>>,
}

impl<'a, V: Vector> Solutions<'a, V> {
    pub fn new(boards: &'a mut [[u8; 81]]) -> Self {
        Solutions { boards, planes: zeroed_box(), puzzles: Vec::new(), packed: zeroed_box() }
    }

    /// Of several for one puzzle, the last counts.
    #[inline(always)]
    pub fn push(&mut self, puzzle: usize, node: Node) {
        self.planes.nodes.set_lane(self.puzzles.len(), &node);
        self.puzzles.push(puzzle);
        if self.puzzles.len() == V::LANES {
            self.flush();
        }
    }

    #[inline(always)]
    pub fn flush(&mut self) {
        if self.puzzles.is_empty() {
            return;
        }
        enabled!(V, {
            self.planes.nodes.slice();
            boards::pack_solutions(&mut self.planes, &mut self.packed);
            for (lane, puzzle) in self.puzzles.drain(..).enumerate() {
                boards::unpack(&self.packed, lane, &mut self.boards[puzzle]);
            }
        });
    }
}
