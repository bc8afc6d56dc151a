//! Chains: assume a candidate on or off, and see what follows.
//!
//! The scale compares all instances of a row, so a chain's rating needs the exact order of every search.
//! The shortcuts here only skip work that cannot change the winner, and tests compare them with none.

mod chain;
mod closure;
mod forcing;
mod graph;
mod ids;
mod lemmas;
mod propagate;
mod simple;
mod trail;

pub(super) use self::chain::{Cause, Chain, Form, Link};
use self::closure::Closure;
use self::forcing::Forcing;
use self::graph::Graph;
use self::ids::Ids;
use super::board::Board;
use super::scale::{Rating, Technique};
use super::step::Step;
use super::units::Mask;
use crate::cancel::Cancel;

/// A row of the scale that propagates assumptions.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    technique: Technique,
    pub base: Rating,
    has_cell_links: bool,
    /// Whether off nodes are erased as the chain goes on.
    is_dynamic: bool,
    /// From 1 on, the chain may take steps of its own.
    pub level: u8,
}

impl Rules {
    pub const NISHIO: Rules =
        Rules { technique: Technique::Nishio, base: Rating(75), has_cell_links: false, ..Rules::dynamic(0) };
    pub const MULTIPLE: Rules = Rules {
        technique: Technique::MultipleChains,
        base: Rating(80),
        is_dynamic: false,
        ..Rules::dynamic(0)
    };

    pub const fn dynamic(level: u8) -> Rules {
        let technique = match level {
            0 => Technique::DynamicChains,
            1 => Technique::DynamicPlusChains,
            _ => Technique::NestedChains,
        };
        Rules { technique, base: Rating(85 + 5 * level), has_cell_links: true, is_dynamic: true, level }
    }
}

/// Which instances a search returns.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    Best,
    /// At least the best for each conclusion.
    Each,
}

/// How to go about a puzzle. None of it changes a result.
#[derive(Clone, Copy)]
pub(super) struct Means<'a> {
    /// With it, shortcuts are taken.
    pub solution: Option<&'a [u8; 81]>,
    /// Whether to share the work among the threads of the current pool.
    pub is_spread: bool,
    /// Once it is thrown, results are worthless.
    pub cancel: &'a Cancel,
}

/// A board to search: the puzzle's own, or the working copy of an outer chain.
#[derive(Clone, Copy)]
struct Position<'a> {
    graph: &'a Graph,
    board: &'a Board,
    /// The candidates that it has.
    live: Ids,
    closure: &'a Closure,
    takes_shortcuts: bool,
    /// A working copy may have none.
    solution: Option<&'a [u8; 81]>,
    is_spread: bool,
    cancel: &'a Cancel,
}

/// What the chain searches keep from step to step.
#[derive(Default)]
pub(super) struct Chains {
    /// Those of the current puzzle.
    links: Option<(Graph, Box<Closure>)>,
    live: Ids,
    forcing: Option<Forcing>,
}

impl Chains {
    /// Must come before a new puzzle. The buffers stay.
    pub fn forget_puzzle(&mut self) {
        self.links = None;
    }

    /// Must come before the searches on a new board. Returns `false` if that has too many candidates.
    pub fn catch_up(&mut self, board: &Board) -> bool {
        // Candidates that are gone still take up time, so now and then the rest are numbered afresh.
        self.links.take_if(|(graph, _)| {
            self.live = graph.left_on(board);
            4 * self.live.len() < 3 * graph.len()
        });
        if self.links.is_none() {
            let Some(graph) = Graph::new(board) else { return false };
            self.live = graph.ids().collect();
            let closure = Closure::new(&graph);
            self.links = Some((graph, closure));
        }
        self.links.iter_mut().for_each(|(graph, closure)| closure.update(graph, board, &self.live));
        true
    }

    /// The best instance under some `rules`, or else the best cycle or simple chain.
    /// Nishio only looks at these `digits`.
    pub fn find(
        &mut self,
        board: &Board,
        rules: Option<Rules>,
        digits: Mask,
        means: Means<'_>,
    ) -> Option<Step> {
        let ((graph, closure), Means { solution, is_spread, cancel }) = (self.links.as_ref()?, means);
        let takes_shortcuts = solution.is_some();
        let position =
            Position { graph, board, live: self.live, closure, takes_shortcuts, solution, is_spread, cancel };
        let mut found = match rules {
            None => simple::search(&position, Want::Best),
            Some(rules) => {
                let digits = if rules.has_cell_links { !0 } else { digits };
                self.forcing.get_or_insert_default().search(&position, rules, digits, Want::Best)
            }
        };
        found.pop().map(|found| found.step)
    }
}
