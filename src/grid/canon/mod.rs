//! The minlex form: the lexicographically smallest of all equivalent boards, with blanks lowest.
//!
//! It is built a row at a time, keeping every arrangement that gives the smallest rows so far.
//! Columns that have shown only blanks are left unordered, which keeps those arrangements few.

mod solved;
#[cfg(test)]
mod tests;

use super::{Shape, find_clash};

/// Arrangements beyond this many are followed to the end before more are collected.
const MAX_FRONTIER: usize = 2048;

/// The orders of up to three things. The first `n!` move only the last `n`.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Whether boards of this shape have a canonical form here.
pub(crate) fn is_supported(shape: Shape) -> bool {
    matches!((shape.box_rows(), shape.box_columns()), (2, 2) | (3, 3))
}

/// Finds canonical forms. Reusing one saves its allocations.
#[derive(Default)]
pub(crate) struct Canon {
    frontiers: [Vec<Arrangement>; 10],
}

impl Canon {
    /// The board must be 4x4 or 9x9. It may break the rules.
    pub fn find(&mut self, shape: Shape, cells: &[u8], form: &mut [u8]) {
        let is_solved = !cells.contains(&0) && find_clash(shape, cells).is_none();
        match shape.box_rows() {
            2 => Search::<2>::run(&mut self.frontiers, cells, is_solved, form),
            _ => Search::<3>::run(&mut self.frontiers, cells, is_solved, form),
        }
    }
}

/// A way to arrange the first rows of the form.
#[derive(Clone, Copy, Default)]
struct Arrangement {
    /// The board's column at each place, by `[stack][place in it]`.
    columns: [[u8; 3]; 3],
    /// How many columns of each stack have shown only blanks. They come first, in no order yet.
    loose: [u8; 3],
    /// The new name of each digit, 0 until it has appeared.
    labels: [u8; 10],
    last_label: u8,
    is_transposed: bool,
    last_row: u8,
    used_rows: u16,
}

impl Arrangement {
    #[inline(always)]
    fn label(&mut self, digit: u8) -> u64 {
        let label = &mut self.labels[usize::from(digit)];
        let is_new = u8::from((*label == 0) & (digit != 0));
        self.last_label += is_new;
        *label |= is_new * self.last_label;
        u64::from(*label)
    }

    fn with_row(self, row: usize) -> Arrangement {
        Arrangement { last_row: row as u8, used_rows: self.used_rows | 1 << row, ..self }
    }
}

/// `BOX` is the side of a box.
struct Search<'a, const BOX: usize> {
    /// By `[is transposed][row][column]`.
    boards: [[[u8; 9]; 9]; 2],
    /// The smallest rows found, four bits a cell.
    best: [u64; 9],
    /// For each number of rows, the arrangements that give the best such rows.
    frontiers: &'a mut [Vec<Arrangement>; 10],
}

impl<'a, const BOX: usize> Search<'a, BOX> {
    const SIDE: usize = BOX * BOX;

    fn run(frontiers: &'a mut [Vec<Arrangement>; 10], cells: &[u8], is_solved: bool, form: &mut [u8]) {
        let mut search = Self { boards: [[[0; 9]; 9]; 2], best: [u64::MAX; 9], frontiers };
        for (row, cells) in cells.chunks_exact(Self::SIDE).enumerate() {
            for (column, &digit) in cells.iter().enumerate() {
                (search.boards[0][row][column], search.boards[1][column][row]) = (digit, digit);
            }
        }
        let columns = [0, 1, 2].map(|stack| [0, 1, 2].map(|place| (BOX * stack + place) as u8));
        let starts = [false, true].map(|is_transposed| Arrangement {
            columns,
            loose: [BOX as u8; 3],
            is_transposed,
            ..Arrangement::default()
        });
        if is_solved {
            search.first_two_rows_of_solution(starts);
        } else {
            search.frontiers[0].extend(starts);
        }
        search.follow(if is_solved { 2 } else { 0 });
        for (cells, row) in form.chunks_exact_mut(Self::SIDE).zip(search.best) {
            cells.iter_mut().rev().enumerate().for_each(|(at, cell)| *cell = (row >> (4 * at) & 15) as u8);
        }
    }

    /// Follows the arrangements of `depth` rows to the end, and uses them up.
    fn follow(&mut self, depth: usize) {
        let mut frontier = std::mem::take(&mut self.frontiers[depth]);
        if depth < Self::SIDE {
            for arrangement in &frontier {
                // Finish the band, or else begin any other.
                let band = usize::from(arrangement.last_row) / BOX * BOX;
                let rows = if depth.is_multiple_of(BOX) { 0..Self::SIDE } else { band..band + BOX };
                for row in rows.filter(|row| arrangement.used_rows >> row & 1 == 0) {
                    let cells = self.boards[usize::from(arrangement.is_transposed)][row];
                    self.place_stacks(arrangement.with_row(row), &cells, depth, 0, 0);
                }
                if self.frontiers[depth + 1].len() > MAX_FRONTIER {
                    self.follow(depth + 1);
                }
            }
            self.follow(depth + 1);
        }
        frontier.clear();
        self.frontiers[depth] = frontier;
    }

    /// Whether a row that starts with these `length` cells is already worse than the best.
    #[inline(always)]
    fn is_beaten(&self, depth: usize, start: u64, length: usize) -> bool {
        start > self.best[depth] >> (4 * (Self::SIDE - length))
    }

    fn offer(&mut self, arrangement: Arrangement, depth: usize, row: u64) {
        if row < self.best[depth] {
            self.best[depth..].fill(u64::MAX);
            self.best[depth] = row;
            self.frontiers[depth + 1].clear();
        }
        self.frontiers[depth + 1].push(arrangement);
    }

    /// Tries the ways to lay out a row from stack `slot` on. `start` is the row up to there.
    fn place_stacks(
        &mut self,
        mut arrangement: Arrangement,
        cells: &[u8; 9],
        depth: usize,
        mut slot: usize,
        mut start: u64,
    ) {
        let clues =
            |columns: &[u8]| columns.iter().filter(|&&column| cells[usize::from(column)] != 0).count();
        // Most stacks leave no choice: their loose columns, if any, are blank again.
        while slot < BOX && clues(&arrangement.columns[slot][..usize::from(arrangement.loose[slot])]) == 0 {
            start = Self::append(&mut arrangement, cells, slot, start);
            slot += 1;
            if self.is_beaten(depth, start, BOX * slot) {
                return;
            }
        }
        if slot == BOX {
            return self.offer(arrangement, depth, start);
        }
        // Stacks that have shown only blanks can still change places. The emptiest goes first.
        let rivals = slot..slot
            + (slot..BOX).take_while(|&stack| usize::from(arrangement.loose[stack]) == BOX).count().max(1);
        let counts = [0, 1, 2].map(|stack| {
            if rivals.contains(&stack) { clues(&arrangement.columns[stack][..BOX]) } else { usize::MAX }
        });
        let fewest = counts[0].min(counts[1]).min(counts[2]);
        for rival in rivals.filter(|&stack| counts[stack] == fewest).take(if fewest == 0 { 1 } else { BOX }) {
            let mut swapped = arrangement;
            swapped.columns.swap(slot, rival);
            self.place_columns(swapped, cells, depth, slot, start);
        }
    }

    /// Puts a stack's loose columns that are still blank first, and tries each order of the others.
    #[inline(always)]
    fn place_columns(
        &mut self,
        mut arrangement: Arrangement,
        cells: &[u8; 9],
        depth: usize,
        slot: usize,
        start: u64,
    ) {
        let (loose, columns) = (usize::from(arrangement.loose[slot]), &mut arrangement.columns[slot]);
        let mut blanks = 0;
        for at in 0..loose {
            if cells[usize::from(columns[at])] == 0 {
                columns.swap(at, blanks);
                blanks += 1;
            }
        }
        arrangement.loose[slot] = blanks as u8;
        let filled = loose - blanks;
        for order in &ORDERS[..[1, 1, 2, 6][filled]] {
            let mut ordered = arrangement;
            for (place, from) in (blanks..loose).zip(&order[3 - filled..]) {
                ordered.columns[slot][place] = arrangement.columns[slot][loose + from - 3];
            }
            let start = Self::append(&mut ordered, cells, slot, start);
            if !self.is_beaten(depth, start, BOX * (slot + 1)) {
                self.place_stacks(ordered, cells, depth, slot + 1, start);
            }
        }
    }

    #[inline(always)]
    fn append(arrangement: &mut Arrangement, cells: &[u8; 9], slot: usize, start: u64) -> u64 {
        let columns = arrangement.columns[slot];
        columns[..BOX]
            .iter()
            .fold(start, |row, &column| row << 4 | arrangement.label(cells[usize::from(column)]))
    }
}
