//! Feeding a batch through the lanes.
//!
//! While puzzles remain, each lane searches one of its own. After that, idle lanes take over
//! branches from busy ones. The stretches of a shared search are kept in depth-first order and
//! added up in that order, so the answer is exactly the one that a single lane would have given.

use super::lane_set::{contains, for_each_lane};
use super::lanes::{Lanes, Round};
use super::opening::Opening;
use super::planes::Node;
use super::simd::{Vector, enabled};
use super::solutions::Solutions;
use super::tally::Tally;
use crate::solver::batch::{Answer, Answers, Limits, Puzzles};

/// A stretch of one puzzle's search: under way in a lane, or finished.
#[derive(Clone, Copy)]
struct Stretch {
    puzzle: usize,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    InLane(usize),
    Finished(Tally),
}

#[derive(Clone, Copy, Default)]
struct Assignment {
    puzzle: usize,
    tally: Tally,
}

pub(super) struct Search<'a, V> {
    lanes: Lanes<'a, V>,
    assignments: Vec<Assignment>,
    idle: Vec<usize>,
    limits: &'a Limits,
    answers: &'a mut [Answer],
    solutions: Solutions<'a, V>,
}

impl<'a, V: Vector> Search<'a, V> {
    /// Answers every puzzle, unless cancelled.
    pub fn run(puzzles: &'a Puzzles, limits: &'a Limits, answers: &'a mut Answers) {
        let (answers, solutions) = answers.parts_mut();
        let mut search = Search::<V> {
            lanes: Lanes::new(puzzles),
            assignments: vec![Assignment::default(); V::LANES],
            idle: (0..V::LANES).rev().collect(),
            limits,
            answers,
            solutions: Solutions::new(solutions.as_chunks_mut().0),
        };
        enabled!(V, search.one_puzzle_to_a_lane(Opening::new(puzzles, limits)));
        enabled!(V, search.share_the_rest());
        search.solutions.flush();
    }

    #[inline(always)]
    fn one_puzzle_to_a_lane(&mut self, mut opening: Opening<'_, V>) {
        while !self.limits.cancel.is_cancelled() {
            while let Some(&lane) = self.idle.last() {
                let next = opening.next_unsolved(self.answers, self.solutions.boards);
                let Some(puzzle) = next else { return };
                self.assign(lane, puzzle, opening.root(puzzle));
                self.idle.pop();
            }
            let Round { solved, dead, stuck } = self.lanes.round();
            for_each_lane!(lane in stuck => {
                if !self.after_guess(lane) {
                    self.report(lane);
                }
            });
            for_each_lane!(lane in solved => {
                if !self.after_solution(lane, true) {
                    self.report(lane);
                }
            });
            for_each_lane!(lane in dead => {
                if !self.lanes.backtrack(lane) {
                    self.report(lane);
                }
            });
        }
    }

    #[inline(always)]
    fn share_the_rest(&mut self) {
        let mut is_busy = vec![true; V::LANES];
        self.idle.iter().for_each(|&lane| is_busy[lane] = false);
        let mut stretches: Vec<Stretch> = (0..V::LANES)
            .filter(|&lane| is_busy[lane])
            .map(|lane| Stretch { puzzle: self.assignments[lane].puzzle, state: State::InLane(lane) })
            .collect();
        let mut next = Vec::new();
        while !stretches.is_empty() && !self.limits.cancel.is_cancelled() {
            let round = self.lanes.round();
            for puzzle in stretches.chunk_by(|a, b| a.puzzle == b.puzzle) {
                self.advance_shared(puzzle, &round, &mut next);
            }
            std::mem::swap(&mut stretches, &mut next);
            next.clear();
        }
    }

    /// Moves one puzzle's stretches on after a round, and appends what is left of them to `next`.
    #[inline(always)]
    fn advance_shared(&mut self, stretches: &[Stretch], round: &Round<V>, next: &mut Vec<Stretch>) {
        let (puzzle, start) = (stretches[0].puzzle, next.len());
        let mut so_far = Tally::default();
        let mut is_settled = false;
        for stretch in stretches {
            let mut tally = match stretch.state {
                State::InLane(lane) if is_settled => {
                    self.release(lane);
                    continue;
                }
                State::Finished(_) if is_settled => continue,
                State::Finished(tally) => tally,
                State::InLane(lane) => {
                    let goes_on = self.after_round(lane, round, so_far.solutions == 0);
                    let tally = self.assignments[lane].tally;
                    if goes_on && !so_far.then(&tally).is_enough(self.limits) {
                        so_far = so_far.then(&tally);
                        next.push(*stretch);
                        next.extend(self.hand_over(lane));
                        continue;
                    }
                    self.release(lane);
                    tally
                }
            };
            so_far = so_far.then(&tally);
            // Earlier stretches can only add to this total, so nothing later can matter any more.
            is_settled = so_far.is_enough(self.limits);
            tally.cut_short |= is_settled;
            match next[start..].last_mut() {
                Some(Stretch { state: State::Finished(earlier), .. }) => *earlier = earlier.then(&tally),
                _ => next.push(Stretch { puzzle, state: State::Finished(tally) }),
            }
        }
        if let [Stretch { state: State::Finished(whole), .. }] = next[start..] {
            self.answers[puzzle] = whole.answer(self.limits);
            next.pop();
        }
    }

    /// Gives the last waiting branch of `donor` to an idle lane, if there are both.
    #[inline(always)]
    fn hand_over(&mut self, donor: usize) -> Option<Stretch> {
        let &lane = self.idle.last()?;
        let branch = self.lanes.take_last_branch(donor)?;
        let puzzle = self.assignments[donor].puzzle;
        self.idle.pop();
        self.assign(lane, puzzle, branch);
        Some(Stretch { puzzle, state: State::InLane(lane) })
    }

    /// Returns whether the lane has more to search, like the two methods that follow.
    #[inline(always)]
    fn after_round(&mut self, lane: usize, round: &Round<V>, is_earliest: bool) -> bool {
        if contains(&round.stuck, lane) {
            self.after_guess(lane)
        } else if contains(&round.solved, lane) {
            self.after_solution(lane, is_earliest)
        } else {
            !contains(&round.dead, lane) || self.lanes.backtrack(lane)
        }
    }

    #[inline(always)]
    fn after_guess(&mut self, lane: usize) -> bool {
        self.lanes.branch(lane);
        let tally = &mut self.assignments[lane].tally;
        tally.guesses += 1;
        tally.cut_short = tally.is_enough(self.limits);
        !tally.cut_short
    }

    /// `is_earliest` says that no earlier stretch of the puzzle has a solution.
    #[inline(always)]
    fn after_solution(&mut self, lane: usize, is_earliest: bool) -> bool {
        let Assignment { puzzle, tally } = &mut self.assignments[lane];
        if is_earliest && tally.solutions == 0 {
            self.solutions.push(*puzzle, self.lanes.node(lane));
        }
        tally.add_solution();
        tally.solutions < self.limits.solutions && self.lanes.backtrack(lane)
    }

    #[inline(always)]
    fn assign(&mut self, lane: usize, puzzle: usize, root: Node) {
        self.lanes.start(lane, puzzle, root);
        self.assignments[lane] = Assignment { puzzle, tally: Tally::default() };
    }

    /// Ends a search that one lane did alone.
    #[inline(always)]
    fn report(&mut self, lane: usize) {
        let Assignment { puzzle, tally } = &self.assignments[lane];
        self.answers[*puzzle] = tally.answer(self.limits);
        self.release(lane);
    }

    #[inline(always)]
    fn release(&mut self, lane: usize) {
        self.lanes.stop(lane);
        self.idle.push(lane);
    }
}
