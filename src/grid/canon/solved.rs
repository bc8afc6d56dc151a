//! The first two rows of a solved board's form.
//!
//! Any first row reads 1, 2, 3, ... in every order of the columns, which would be tens of thousands
//! of arrangements. So the second row chooses the order instead.

use super::{Arrangement, Search};

const UNPLACED: u8 = u8::MAX;

impl<const BOX: usize> Search<'_, BOX> {
    pub(super) fn first_two_rows_of_solution(&mut self, starts: [Arrangement; 2]) {
        self.best[0] = (1..=Self::SIDE as u64).fold(0, |row, digit| row << 4 | digit);
        for start in starts {
            let board = self.boards[usize::from(start.is_transposed)];
            for (first, top) in board[..Self::SIDE].iter().enumerate() {
                let mut column_of = [0; 10];
                (0..Self::SIDE).for_each(|column| column_of[usize::from(top[column])] = column as u8);
                for second in (first / BOX * BOX..).take(BOX).filter(|&second| second != first) {
                    let rows = TwoRows {
                        start: start.with_row(first).with_row(second),
                        top,
                        above: board[second].map(|digit| column_of[usize::from(digit)]),
                    };
                    self.order_by_second_row(&rows, Placing::EMPTY, 0, 0);
                }
            }
        }
    }

    /// In the form, each digit of the second row is the place of the column that has it in the first.
    fn order_by_second_row(&mut self, rows: &TwoRows<'_>, placing: Placing<BOX>, place: usize, start: u64) {
        if place == Self::SIDE {
            let mut arrangement = Arrangement { loose: [0; 3], ..rows.start };
            for (place, &column) in placing.column_at[..Self::SIDE].iter().enumerate() {
                arrangement.columns[place / BOX][place % BOX] = column;
                arrangement.label(rows.top[usize::from(column)]);
            }
            return self.offer(arrangement, 1, start);
        }
        let mut columns = placing.columns_for(place);
        while columns != 0 {
            let (column, mut placing) = (columns.trailing_zeros() as usize, placing);
            columns &= columns - 1;
            placing.place_early(column);
            let start = start << 4 | (placing.place_early(rows.above[column].into()) + 1) as u64;
            if !self.is_beaten(1, start, place + 1) {
                self.order_by_second_row(rows, placing, place + 1, start);
            }
        }
    }
}

struct TwoRows<'a> {
    start: Arrangement,
    top: &'a [u8; 9],
    /// For each column, the one whose first row has the digit of its second.
    above: [u8; 9],
}

/// An order of columns in the making. Stacks fill from the left, and so do the places in each.
#[derive(Clone, Copy)]
struct Placing<const BOX: usize> {
    column_at: [u8; 9],
    place_of: [u8; 9],
    /// For each of the board's stacks that has a slot, the next place in it.
    next_place: [u8; 3],
    slots_used: u8,
    placed: u16,
}

impl<const BOX: usize> Placing<BOX> {
    const EMPTY: Self = Placing {
        column_at: [UNPLACED; 9],
        place_of: [UNPLACED; 9],
        next_place: [UNPLACED; 3],
        slots_used: 0,
        placed: 0,
    };

    /// The columns that can stand at the first open place, or the one that stands at a filled one.
    #[inline(always)]
    fn columns_for(&self, place: usize) -> u16 {
        let of_stack = |stack: usize| ((1 << BOX) - 1) << (BOX * stack);
        match self.column_at[place] {
            UNPLACED if place.is_multiple_of(BOX) => {
                (0..BOX).filter(|&stack| self.next_place[stack] == UNPLACED).map(of_stack).sum()
            }
            UNPLACED => of_stack(usize::from(self.column_at[place - 1]) / BOX) & !self.placed,
            column => 1 << column,
        }
    }

    /// The column's place, which is the earliest possible if it had none.
    #[inline(always)]
    fn place_early(&mut self, column: usize) -> usize {
        if self.place_of[column] == UNPLACED {
            let next = &mut self.next_place[column / BOX];
            if *next == UNPLACED {
                *next = self.slots_used * BOX as u8;
                self.slots_used += 1;
            }
            (self.place_of[column], self.column_at[usize::from(*next)]) = (*next, column as u8);
            *next += 1;
            self.placed |= 1 << column;
        }
        self.place_of[column].into()
    }
}
