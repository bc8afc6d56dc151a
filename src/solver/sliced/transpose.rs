//! Turning what each lane holds into planes and back, in place: bit `n` of every lane makes plane `n`.
//!
//! Each block of a vector transposes its own 128x128 bit matrix, in seven steps. Each pairs the
//! vectors that lie some distance apart: those at 64, 32, 16 and 8 interleave their bytes, in that
//! order, and those at 4, 2 and 1 swap bits.

use bytemuck::Zeroable;

use super::simd::{Block, Vector, each, enabled};

/// `N` blocks for each lane. They lie lane by lane, or after [`Sheet::transpose`] as planes.
#[derive(Zeroable)]
pub(super) struct Sheet<V, const N: usize> {
    /// Lane `128 * k + row` lies in block `k` of each square's `row`.
    squares: [[V; 128]; N],
}

impl<V: Vector, const N: usize> Sheet<V, N> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [Block; N] {
        let mut blocks = [Block::ZERO; N];
        for at in 0..N {
            blocks[at] = self.squares[at][lane % 128].pieces()[lane / 128 % V::BLOCKS];
        }
        blocks
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, blocks: &[Block; N]) {
        for at in 0..N {
            self.squares[at][lane % 128].pieces_mut()[lane / 128 % V::BLOCKS] = blocks[at];
        }
    }

    #[inline(always)]
    pub fn planes(&mut self) -> &mut [V] {
        self.squares.as_flattened_mut()
    }

    /// Turns lanes into planes, or planes into lanes.
    #[inline(always)]
    pub fn transpose(&mut self) {
        // Shuffles and gates run on different parts of a core, so each pass has some of both.
        for square in &mut self.squares {
            enabled!(V, {
                exchange::<V, 8, 3>(square, [64, 32, 4]);
                if V::SPILLS_ARE_SLOW {
                    exchange::<V, 4, 2>(square, [16, 2]);
                    exchange::<V, 4, 2>(square, [8, 1]);
                } else {
                    exchange::<V, 16, 4>(square, [16, 8, 2, 1]);
                }
            });
        }
    }
}

/// Takes the steps for some distances in one pass, on each `GROUP` of vectors that they connect.
#[inline(always)]
fn exchange<V: Vector, const GROUP: usize, const STEPS: usize>(
    square: &mut [V; 128],
    distances: [usize; STEPS],
) {
    let offset = |member: usize| (0..STEPS).map(|step| (member >> step & 1) * distances[step]).sum::<usize>();
    let within_group = offset(GROUP - 1);
    let mut first = 0;
    while first < 128 {
        let rows = &mut square[first & 127 & !within_group..];
        let mut group = [V::zeroed(); GROUP];
        each!(member in 0..16 => if member < GROUP { group[member] = rows[offset(member)] });
        each!(step in 0..4 => each!(one in 0..16 => {
            let other = one | 1 << step;
            if one < other && other < GROUP {
                [group[one], group[other]] = exchange_pair(group[one], group[other], distances[step]);
            }
        }));
        each!(member in 0..16 => if member < GROUP { rows[offset(member)] = group[member] });
        first = ((first | within_group) + 1) & !within_group;
    }
}

#[inline(always)]
fn exchange_pair<V: Vector>(one: V, other: V, distance: usize) -> [V; 2] {
    match distance {
        1 => one.swap_bits(other, 1, V::splat(0x55)).into(),
        2 => one.swap_bits(other, 2, V::splat(0x33)).into(),
        4 => one.swap_bits(other, 4, V::splat(0x0F)).into(),
        _ => one.zip(other),
    }
}
