//! Many puzzles in one flat buffer: what readers fill and engines take.

use super::Shape;

/// One puzzle of a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Puzzle<'a> {
    pub shape: Shape,
    /// The givens in reading order, 0 for a blank.
    pub cells: &'a [u8],
}

impl Puzzle<'_> {
    /// The digits that the puzzle itself allows in a cell, before any reasoning. Digit 1 is bit 0.
    #[inline]
    pub fn allowed(&self, cell: usize) -> u32 {
        match self.cells[cell] {
            0 => self.shape.all_digits(),
            digit => 1 << (digit - 1),
        }
    }

    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|&&digit| digit != 0).count()
    }
}

/// Puzzles of one shape. No cell exceeds the shape's side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Puzzles {
    shape: Shape,
    count: usize,
    /// May be longer than `count` boards, so that a reused batch need not zero it again.
    cells: Vec<u8>,
}

impl Puzzles {
    pub fn reset(&mut self, shape: Shape) {
        (self.shape, self.count) = (shape, 0);
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.count * self.shape.cells()]
    }

    /// Adds a board that `fill` writes in place, unless `fill` fails.
    #[inline(always)]
    pub fn try_push<E>(&mut self, fill: impl FnOnce(&mut [u8]) -> Result<(), E>) -> Result<(), E> {
        let (start, end) = (self.count * self.shape.cells(), (self.count + 1) * self.shape.cells());
        if self.cells.len() < end {
            self.cells.resize(end + end / 8, 0);
        }
        fill(&mut self.cells[start..end])?;
        self.count += 1;
        Ok(())
    }

    /// Returns the copy, which may still be changed.
    pub fn push(&mut self, cells: &[u8]) -> &mut [u8] {
        let Ok(()) = self.try_push(|board| {
            board.copy_from_slice(cells);
            Ok::<(), std::convert::Infallible>(())
        });
        &mut self.cells[(self.count - 1) * cells.len()..][..cells.len()]
    }

    #[inline]
    pub fn get(&self, index: usize) -> Puzzle<'_> {
        let size = self.shape.cells();
        Puzzle { shape: self.shape, cells: &self.cells[index * size..][..size] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Puzzle<'_>> {
        (0..self.count).map(|index| self.get(index))
    }
}
