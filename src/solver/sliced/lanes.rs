//! The lanes: hundreds of depth-first searches that advance in step, a round at a time.

use std::cell::Cell;

use bytemuck::zeroed_box;

use super::branch::{apply_guess, choose_guess};
use super::lane_set::{is_empty, set_lane};
use super::marks::{Marked, Unmarked};
use super::planes::{GUESS_SIDE, Node, Planes};
use super::propagate::propagate;
use super::simd::{Block, Vector, each, enabled};
use super::sweep::find_placed;
use crate::grid::Puzzles;

/// The bits of a node to flip for the other side of its guess.
const OTHER_SIDE: Node = {
    let mut node = [Block::ZERO; 4];
    node[GUESS_SIDE / 128] = Block::new((0b111u128 << (GUESS_SIDE % 128)).to_le_bytes());
    node
};

/// Where a round left the busy lanes. Those in none of the sets need more propagation.
pub(super) struct Round<V> {
    pub solved: V,
    pub dead: V,
    /// These have chosen a guess, and must [`Lanes::branch`].
    pub stuck: V,
}

/// A node that fills one cache line.
#[derive(Clone)]
#[repr(align(64))]
struct Branch(Node);

thread_local! {
    /// The stacks of this thread's latest batch. Growing hundreds anew takes a twentieth of the next.
    static SPARE_STACKS: Cell<Vec<Vec<Branch>>> = const { Cell::new(Vec::new()) };
}

pub(super) struct Lanes<'a, V> {
    /// Sliced only during a round.
    planes: Box<Planes<V>>,
    puzzles: &'a Puzzles,
    /// `None` if no puzzle has pencilmarks.
    marked: Option<Box<Marked<V>>>,
    busy: V,
    /// The branches that each lane has still to search, the next one last.
    waiting: Vec<Vec<Branch>>,
}

impl<'a, V: Vector> Lanes<'a, V> {
    pub fn new(puzzles: &'a Puzzles) -> Self {
        let mut waiting = SPARE_STACKS.try_with(Cell::take).unwrap_or_default();
        waiting.resize(V::LANES, Vec::new());
        Lanes {
            planes: zeroed_box(),
            puzzles,
            marked: (!puzzles.marked().is_empty()).then(zeroed_box),
            busy: V::zeroed(),
            waiting,
        }
    }

    /// Propagates until some lane needs attention. At least one must be busy.
    #[inline(always)]
    pub fn round(&mut self) -> Round<V> {
        let (planes, busy) = (&mut *self.planes, self.busy);
        planes.nodes.slice();
        enabled!(V, apply_guess(planes));
        enabled!(V, find_placed(planes));
        let round = loop {
            let signs = match &self.marked {
                None => propagate(planes, &Unmarked, busy),
                Some(marked) => propagate(planes, &**marked, busy),
            };
            let (dead, open) = (busy & signs.dead, busy & !signs.dead & signs.open);
            if !is_empty(busy & !(open & signs.moving)) {
                break Round { solved: busy & !dead & !open, dead, stuck: open & !signs.moving };
            }
        };
        if !is_empty(round.stuck) {
            enabled!(V, choose_guess(planes, round.stuck));
        }
        planes.nodes.unslice();
        round
    }

    #[inline(always)]
    pub fn node(&self, lane: usize) -> Node {
        self.planes.nodes.lane(lane)
    }

    /// Gives a lane a new search, in place of any that it had.
    #[inline(always)]
    pub fn start(&mut self, lane: usize, puzzle: usize, root: Node) {
        self.planes.nodes.set_lane(lane, &root);
        self.waiting[lane].clear();
        set_lane(&mut self.busy, lane, true);
        if let Some(marked) = &mut self.marked {
            marked.set(lane, self.puzzles.get(puzzle));
        }
    }

    #[inline(always)]
    pub fn stop(&mut self, lane: usize) {
        set_lane(&mut self.busy, lane, false);
    }

    /// Goes on with the lane's guess, and leaves the other side of it for later.
    #[inline(always)]
    pub fn branch(&mut self, lane: usize) {
        // Making room first lets the node go straight from registers to its place.
        self.waiting[lane].extend(std::iter::once_with(
            #[inline(always)]
            || {
                let node = self.planes.nodes.lane(lane);
                Branch(each!(at in 0..4 => node[at] ^ OTHER_SIDE[at]))
            },
        ));
    }

    /// Moves to the lane's latest waiting branch. Returns false if there is none.
    #[inline(always)]
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let Some(Branch(node)) = self.waiting[lane].pop() else { return false };
        self.planes.nodes.set_lane(lane, &node);
        true
    }

    /// Takes away the branch that the lane would have searched last.
    #[inline(always)]
    pub fn take_last_branch(&mut self, lane: usize) -> Option<Node> {
        let waiting = &mut self.waiting[lane];
        (!waiting.is_empty()).then(|| waiting.remove(0).0)
    }
}

impl<V> Drop for Lanes<'_, V> {
    fn drop(&mut self) {
        _ = SPARE_STACKS.try_with(|spare| spare.set(std::mem::take(&mut self.waiting)));
    }
}
