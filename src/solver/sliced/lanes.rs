//! The lanes: hundreds of depth-first searches that advance in step, a round at a time.

use std::ops::Range;

use super::branch::{apply_guess, choose_guess};
use super::node::{Node, PLANE_OF_BIT};
use super::opening::{Opened, open};
use super::planes::Planes;
use super::simd::Vector;
use super::sweep::propagate;
use super::transpose::Nodes;

/// Runs the body for every lane whose bit is set in a vector.
macro_rules! for_each_lane {
    ($lane:ident in $set:expr => $body:block) => {
        for (word, bytes) in $set.pieces::<[u8; 8]>().iter().enumerate() {
            let mut bits = u64::from_le_bytes(*bytes);
            while bits != 0 {
                let $lane = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                $body
            }
        }
    };
}
pub(super) use for_each_lane;

#[inline(always)]
pub(super) fn contains<V: Vector>(set: &V, lane: usize) -> bool {
    set.pieces::<u8>()[lane / 8] >> (lane % 8) & 1 == 1
}

/// Where a round left the busy lanes. Those in none of the sets need more propagation.
pub(super) struct Round<V> {
    pub solved: V,
    pub dead: V,
    /// These have chosen a guess, and must [`Lanes::branch`].
    pub stuck: V,
}

pub(super) struct Lanes<V> {
    planes: Planes<V>,
    nodes: Nodes<V>,
    busy: V,
    waiting: Vec<Branches>,
}

/// The branches that a lane has still to search: `nodes[live]`, the next one last.
#[derive(Clone, Default)]
struct Branches {
    nodes: Vec<Node>,
    live: Range<usize>,
}

impl<V: Vector> Lanes<V> {
    #[inline(always)]
    pub fn new() -> Box<Self> {
        let waiting = vec![Branches::default(); V::LANES];
        Box::new(Lanes { planes: Planes::new(), nodes: Nodes::new(), busy: V::splat(0), waiting })
    }

    /// Only while all lanes are idle.
    #[inline(always)]
    pub fn open(&mut self, puzzles: &[[u8; 81]], boards: &mut [[u8; 81]]) -> Opened<V> {
        open(&mut self.nodes, &mut self.planes, puzzles, boards)
    }

    #[inline(always)]
    pub fn round(&mut self) -> Round<V> {
        let Lanes { planes, nodes, busy, .. } = self;
        V::enabled(
            #[inline(always)]
            || nodes.slice_into(planes, &PLANE_OF_BIT),
        );
        V::enabled(
            #[inline(always)]
            || apply_guess(planes),
        );
        let signs = propagate(planes);
        let alive = *busy & !signs.dead;
        let stuck = alive & signs.open & !signs.moving;
        if stuck.pieces::<u64>().iter().any(|&word| word != 0) {
            V::enabled(
                #[inline(always)]
                || choose_guess(planes, stuck),
            );
        }
        V::enabled(
            #[inline(always)]
            || nodes.unslice_from(planes, &PLANE_OF_BIT),
        );
        Round { solved: alive & !signs.open, dead: *busy & signs.dead, stuck }
    }

    #[inline(always)]
    pub fn node(&self, lane: usize) -> Node {
        self.nodes.get(lane)
    }

    /// Gives a lane a new search, in place of any that it had.
    #[inline(always)]
    pub fn start(&mut self, lane: usize, root: &Node) {
        self.nodes.set(lane, root);
        self.waiting[lane].live = 0..0;
        self.busy.pieces_mut::<u8>()[lane / 8] |= 1 << (lane % 8);
    }

    #[inline(always)]
    pub fn stop(&mut self, lane: usize) {
        self.busy.pieces_mut::<u8>()[lane / 8] &= !(1 << (lane % 8));
    }

    /// Goes on with the lane's guess, and leaves the other side of it for later.
    #[inline(always)]
    pub fn branch(&mut self, lane: usize) {
        let Branches { nodes, live } = &mut self.waiting[lane];
        if live.end == nodes.len() {
            nodes.resize(2 * live.end + 8, Node::ZERO);
        }
        for (at, block) in nodes[live.end].0.iter_mut().enumerate() {
            *block = self.nodes.block(lane, at) ^ Node::OTHER_BRANCH.0[at];
        }
        live.end += 1;
    }

    /// Moves to the lane's latest waiting branch. Returns false if there is none.
    #[inline(always)]
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let Branches { nodes, live } = &mut self.waiting[lane];
        let Some(top) = live.next_back() else { return false };
        self.nodes.set(lane, &nodes[top]);
        true
    }

    /// Takes away the branch that the lane would have searched last.
    #[inline(always)]
    pub fn take_last_branch(&mut self, lane: usize) -> Option<Node> {
        let Branches { nodes, live } = &mut self.waiting[lane];
        live.next().map(|bottom| nodes[bottom])
    }
}
