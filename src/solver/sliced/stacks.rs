//! The branches that each lane has still to search.
//!
//! Most lanes push or pop in every round, so these loops weigh as much as a rule does.

use std::cell::Cell;

use super::lane_set::{MOST_LANES, for_each_lane, set_lane};
use super::planes::{GUESS_SIDE, Node, Nodes};
use super::simd::{Block, Vector, each};

/// The bits of a node to flip for the other side of its guess.
const OTHER_SIDE: Node = {
    let mut node = [Block::ZERO; 4];
    node[GUESS_SIDE / 128] = Block::new((0b111u128 << (GUESS_SIDE % 128)).to_le_bytes());
    node
};

/// A node that fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Branch(Node);

thread_local! {
    /// Those of this thread's latest batch. Growing them anew takes a twentieth of the next.
    static SPARE_BRANCHES: Cell<Vec<Branch>> = const { Cell::new(Vec::new()) };
}

pub(super) struct Stacks {
    /// A level after another, each with a branch for every lane.
    branches: Vec<Branch>,
    /// Where each lane's next branch goes. Guesses settle something, so there are under 200 levels.
    top: [u32; MOST_LANES],
    /// Where its oldest one is.
    bottom: [u32; MOST_LANES],
    /// How many it has pushed since it was cleared.
    guesses: [u64; MOST_LANES],
}

impl Stacks {
    pub fn new() -> Self {
        let mut branches = SPARE_BRANCHES.try_with(Cell::take).unwrap_or_default();
        branches.resize(branches.len().max(MOST_LANES), Branch::default());
        Stacks { branches, top: [0; _], bottom: [0; _], guesses: [0; _] }
    }

    #[inline(always)]
    pub fn clear(&mut self, lane: usize) {
        (self.top[lane], self.bottom[lane], self.guesses[lane]) = (lane as u32, lane as u32, 0);
    }

    #[inline(always)]
    pub fn guesses(&self, lane: usize) -> u64 {
        self.guesses[lane]
    }

    /// Saves the other side of these lanes' guesses.
    #[inline(always)]
    pub fn push<V: Vector>(&mut self, nodes: &Nodes<V>, lanes: V) {
        let (branches, mut highest) = (&mut self.branches[..], 0);
        for_each_lane!(lane in lanes => {
            let (node, top) = (nodes.lane(lane), self.top[lane]);
            branches[top as usize] = Branch(each!(at in 0..4 => node[at] ^ OTHER_SIDE[at]));
            self.top[lane] = top + V::LANES as u32;
            self.guesses[lane] += 1;
            highest = highest.max(top);
        });
        if highest as usize + V::LANES >= branches.len() {
            self.branches.resize(self.branches.len() + MOST_LANES, Branch::default());
        }
    }

    /// Moves these lanes to their latest branches. Returns those that have none.
    #[inline(always)]
    pub fn pop<V: Vector>(&mut self, nodes: &mut Nodes<V>, lanes: V) -> V {
        let (branches, mut exhausted) = (&self.branches[..], V::zeroed());
        for_each_lane!(lane in lanes => {
            if self.top[lane] == self.bottom[lane] {
                set_lane(&mut exhausted, lane, true);
            } else {
                self.top[lane] -= V::LANES as u32;
                nodes.set_lane(lane, &branches[self.top[lane] as usize].0);
            }
        });
        exhausted
    }

    /// Takes away the branch that the lane would have searched last.
    #[inline(always)]
    pub fn take_oldest<V: Vector>(&mut self, lane: usize) -> Option<Node> {
        let bottom = self.bottom[lane];
        if bottom == self.top[lane] {
            return None;
        }
        self.bottom[lane] += V::LANES as u32;
        Some(self.branches[bottom as usize].0)
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        _ = SPARE_BRANCHES.try_with(|spare| spare.set(std::mem::take(&mut self.branches)));
    }
}
