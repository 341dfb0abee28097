//! Arithmetic written once, for one `f32` or for SIMD lanes of floats.
//!
//! Everything here and in the twins is `#[inline(always)]`, with plain loops where closures would
//! be idiomatic: code gets the instruction set chosen at run time only if it is inlined into the
//! function that `dispatch!` makes.

pub(crate) mod block;
mod pinned;
mod precision;
pub(crate) mod prefetch;
pub(crate) mod quads;
mod real;
pub(crate) mod transpose;
mod twice;
mod wide;

pub(crate) use pinned::Pinned;
pub(crate) use precision::Precision;
pub(crate) use real::Real;
pub(crate) use twice::Twice;
pub(crate) use wide::{Doubles, Lanes, Native, Singles};

/// `[value; N]` with `value` evaluated for each index. `array::from_fn` might not be inlined.
macro_rules! each {
    ($i:ident in $n:expr => $value:expr) => {
        $crate::lanes::unrolled::<_, { $n }>(
            #[inline(always)]
            |$i: usize| $value,
        )
    };
}
pub(crate) use each;

/// As `dispatch!`, but code for blocks is large, and SSE4.2 would add a copy of it for little gain.
macro_rules! for_blocks {
    ($level:expr, $simd:ident => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let done = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            #[cfg(not(disable_dispatch_avx512))]
            (Some($simd), ..) => $work,
            (_, Some($simd), _) => $work,
            (.., sse2) => {
                let $simd = sse2.expect("every x86-64 has it");
                $work
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let done = fearless_simd::dispatch!(level, $simd => $work);
        done
    }};
}
pub(crate) use for_blocks;

/// With no loop, each index is a constant from the start. The compiler then keeps arrays in
/// registers, where it would otherwise copy them about, and takes less time over it.
#[inline(always)]
pub(crate) fn unrolled<T: Copy, const N: usize>(value: impl Fn(usize) -> T) -> [T; N] {
    const { assert!(N <= 12) };
    let mut all = [value(0); N];
    macro_rules! fill {
        ($($i:literal)*) => {$(
            if const { $i < N } {
                all[$i % N] = value($i);
            }
        )*};
    }
    fill!(1 2 3 4 5 6 7 8 9 10 11);
    all
}
