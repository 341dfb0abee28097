//! The CPU twins of sigmapack's kernels, and the [`Job`] that runs them on slices.
//!
//! Use it through the `sigmapack` crate. What that does not export may change in any release.

/// As `dispatch!`, but with no copy for SSE4.2, which would gain little, and with no change of target.
macro_rules! by_vectors {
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

mod codec;
mod directions;
mod driver;
mod element;
mod fitted;
#[warn(missing_docs)]
pub mod fixed;
mod generated;
#[warn(missing_docs)]
mod job;
#[warn(missing_docs)]
pub mod linalg;
mod mover;
mod one_by_one;
pub mod part;
pub mod points;
pub mod prefetch;
mod route;
mod slices;
mod stochastic;
pub mod twin;
mod unrolled;

pub use element::Element;
pub use fearless_simd::{Level, dispatch};
pub use job::Job;
pub use route::Route;

/// Fills outputs before a run that is to be checked. As an `f32` it is 3.4e38: no kernel's right answer.
pub const UNWRITTEN: u8 = 0x7f;

/// A packed twin takes a multiple of this many items. Any multiple keeps every array aligned.
pub const BLOCK: usize = 64;
