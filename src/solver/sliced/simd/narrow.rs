//! AVX-512's gates and registers on 128 lanes, for the quickest rounds when puzzles are few.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, must_cast};

use super::portable::Portable;
use super::{Vector, avx512};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Narrow(__m128i);

/// Covers every feature that `enabled` turns on.
pub fn is_available() -> bool {
    avx512::is_available() && is_x86_feature_detected!("avx512vl")
}

// The compiler joins these into ternary operations by itself.
operators!(Narrow: _mm_and_si128, _mm_or_si128, _mm_xor_si128);

impl Vector for Narrow {
    const HAS_SPARE_REGISTERS: bool = true;

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1")]
        #[inline(never)]
        fn with_avx512vl<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the CPU has this back end; see `Vector`.
        unsafe { with_avx512vl(work) }
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        must_cast(Portable::splat(byte))
    }

    #[inline(always)]
    fn shift_up(self, count: u8) -> Self {
        must_cast(Portable::shift_up(must_cast(self), count))
    }

    #[inline(always)]
    fn shift_down(self, count: u8) -> Self {
        must_cast(Portable::shift_down(must_cast(self), count))
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        must_cast(Portable::zip(must_cast(self), must_cast(other)))
    }
}
