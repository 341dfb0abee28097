//! Arithmetic written once, for one `f32` or for SIMD lanes of them.
//!
//! Everything here and in the twins is `#[inline(always)]`, with plain loops where closures would
//! be idiomatic: code gets the instruction set chosen at run time only if it is inlined into the
//! function that `dispatch!` makes.

pub(crate) mod block;
pub(crate) mod prefetch;
pub(crate) mod quads;
mod real;
pub(crate) mod transpose;
mod wide;

pub(crate) use real::Real;
pub(crate) use wide::Wide;

/// `[value; N]` with `value` evaluated for each index. `array::from_fn` might not be inlined.
///
/// `value` is expanded only once: uses nest, and each further copy would double the build time.
macro_rules! each {
    ($i:ident in $n:expr => $value:expr) => {{
        let mut all = None;
        #[allow(clippy::needless_range_loop)]
        for $i in 0..$n {
            let value = $value;
            match &mut all {
                None => all = Some([value; $n]),
                Some(all) => all[$i] = value,
            }
        }
        all.unwrap()
    }};
}
pub(crate) use each;
