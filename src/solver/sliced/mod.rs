//! The batch engine for 9x9: each puzzle gets one *bit* of a vector, so that one instruction
//! advances hundreds of searches. `docs/kernel.md` walks through it.

#![allow(unsafe_code)]
// The kernel indexes several arrays by one digit or cell; iterators would hide that.
#![allow(clippy::needless_range_loop)]

mod boards;
mod branch;
mod lane_set;
mod lanes;
mod logic;
mod marks;
mod opening;
mod planes;
mod propagate;
mod rules;
mod search;
mod simd;
mod solutions;
mod sweep;
mod tally;
mod transpose;

use self::search::Search;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use self::simd::neon;
use self::simd::portable::Portable;
#[cfg(target_arch = "x86_64")]
use self::simd::{avx2, avx512, narrow};
use super::Simd;
use super::batch::{Answers, Limits, Puzzles};

/// The widest back end that this CPU has.
pub(super) fn best_available() -> Simd {
    [Simd::Avx512, Simd::Avx2, Simd::Neon]
        .into_iter()
        .find(|&simd| is_available(simd))
        .unwrap_or(Simd::Portable)
}

pub(super) fn is_available(simd: Simd) -> bool {
    match simd {
        Simd::Auto | Simd::Portable => true,
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 => avx512::is_available(),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 => avx2::is_available(),
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Simd::Neon => neon::is_available(),
        _ => false,
    }
}

/// Searches every puzzle of a 9x9 batch. One that exhausts the engine's patience is left as given
/// up. One whose givens clash ends in its first round, with no solution and no guess.
pub(super) fn solve(simd: Simd, puzzles: &Puzzles, limits: &Limits, answers: &mut Answers) {
    // The soundness of every vector operation rests on these guards.
    match simd.resolve() {
        // A few puzzles cannot fill 512 lanes, and narrower rounds are quicker.
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 if puzzles.len() <= 8 && narrow::is_available() => {
            Search::<narrow::Narrow>::run(puzzles, limits, answers)
        }
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 if avx512::is_available() => Search::<avx512::Avx512>::run(puzzles, limits, answers),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 if avx2::is_available() => Search::<avx2::Avx2>::run(puzzles, limits, answers),
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Simd::Neon if neon::is_available() => Search::<neon::Neon>::run(puzzles, limits, answers),
        _ => Search::<Portable>::run(puzzles, limits, answers),
    }
}
