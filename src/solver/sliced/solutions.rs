//! Turning solved nodes into boards. Like everything else, that is quick only for many at once.

use bytemuck::zeroed_box;

use super::boards;
use super::planes::Planes;
use super::simd::{Vector, enabled};
use super::transpose::{Node, Nodes};

pub(super) struct Solutions<'a, V> {
    /// One for each puzzle of the batch.
    pub boards: &'a mut [[u8; 81]],
    /// The solved nodes that wait for their turn, and their puzzles.
    nodes: Box<Nodes<V>>,
    puzzles: Vec<usize>,
}

impl<'a, V: Vector> Solutions<'a, V> {
    pub fn new(boards: &'a mut [[u8; 81]]) -> Self {
        Solutions { boards, nodes: zeroed_box(), puzzles: Vec::new() }
    }

    /// Of several for one puzzle, the last counts. `planes` is room to work in.
    #[inline(always)]
    pub fn push(&mut self, puzzle: usize, node: Node, planes: &mut Planes<V>) {
        self.nodes.set(self.puzzles.len(), &node);
        self.puzzles.push(puzzle);
        if self.puzzles.len() == V::LANES {
            self.flush(planes);
        }
    }

    #[inline(always)]
    pub fn flush(&mut self, planes: &mut Planes<V>) {
        if self.puzzles.is_empty() {
            return;
        }
        enabled!(V, {
            self.nodes.slice_into(&mut planes.carried);
            boards::pack_solutions(planes, &mut self.nodes);
            for (lane, puzzle) in self.puzzles.drain(..).enumerate() {
                boards::unpack(&self.nodes, lane, &mut self.boards[puzzle]);
            }
        });
    }
}
