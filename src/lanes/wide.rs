//! One native vector, of either precision.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;

use super::block::{BLOCK, Plane};
use super::{Precision, Real};

/// Lanes that a block's planes are cut into.
pub(crate) trait Lanes: Real + 'static {
    type Simd: Simd;
    const COUNT: usize;

    fn zero(simd: Self::Simd) -> Self;
    /// A vector of the items' number `at`.
    fn load(simd: Self::Simd, planes: &[Plane], at: usize, vector: usize) -> Self;
    fn store(self, planes: &mut [Plane], at: usize, vector: usize);
}

/// Lanes that fill one native vector, whose words can be shuffled.
pub(crate) trait Native: Lanes {
    fn from_words(words: <Self::Simd as Simd>::f32s) -> Self;
    fn words(self) -> <Self::Simd as Simd>::f32s;
}

/// The plane that has this vector of the items' number `at`. An `f64` takes two planes.
#[inline(always)]
fn plane<T: Lanes>(at: usize, vector: usize) -> usize {
    let words = T::PRECISION.words();
    at * words + vector * T::COUNT * words / BLOCK % words
}

/// AVX2's estimate of the reciprocal root. Its last bits are the maker's choice.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn estimate<S: Simd>(squares: S::f32s) -> S::f32s {
    use fearless_simd::{Avx2, f32x8};
    fearless_simd::kernel!(
        #[inline(always)]
        fn instruction(avx2: Avx2, squares: f32x8<Avx2>) -> f32x8<Avx2> {
            std::arch::x86_64::_mm256_rsqrt_ps(squares.into()).simd_into(avx2)
        }
    );
    let simd = squares.token();
    let avx2 = simd.level().as_avx2().expect("only AVX2 has eight lanes");
    S::f32s::from_slice(
        simd,
        instruction(avx2, f32x8::from_slice(avx2, squares.as_slice())).as_slice(),
    )
}

/// Defines methods as expressions on the vectors of their arguments. A debug build calls them, which
/// is slower, but builds in far less time.
macro_rules! on_vectors {
    ($($name:ident($first:ident $(, $rest:ident)*) = $body:expr;)*) => {$(
        #[cfg_attr(debug_assertions, inline(never))]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name(self $(, Self($rest): Self)*) -> Self {
            let $first = self.0;
            Self($body)
        }
    )*};
}

macro_rules! wide {
    ($name:ident, $precision:ident, $float:ident, $floats:ident, $mask:ident) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name<S: Simd>(S::$floats);

        impl<S: Simd> Add for $name<S> {
            type Output = Self;
            on_vectors!(add(a, b) = a + b;);
        }

        impl<S: Simd> Sub for $name<S> {
            type Output = Self;
            on_vectors!(sub(a, b) = a - b;);
        }

        impl<S: Simd> Mul for $name<S> {
            type Output = Self;
            on_vectors!(mul(a, b) = a * b;);
        }

        impl<S: Simd> Div for $name<S> {
            type Output = Self;
            on_vectors!(div(a, b) = a / b;);
        }

        impl<S: Simd> Neg for $name<S> {
            type Output = Self;
            on_vectors!(neg(a) = -a;);
        }

        impl<S: Simd> Real for $name<S> {
            type Mask = S::$mask;
            const PRECISION: Precision = Precision::$precision;
            const FUSES: bool = cfg!(target_arch = "aarch64") || (cfg!(target_arch = "x86_64") && S::f32s::LEN >= 8);
            const ESTIMATES: bool = cfg!(target_arch = "x86_64") && size_of::<$float>() == 4 && S::f32s::LEN == 8;

            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn quick_inverse_sqrt(self) -> Self {
                if const { Self::ESTIMATES } {
                    return Self::from_words(estimate::<S>(self.words()));
                }
                self.inverse_sqrt()
            }

            #[cfg_attr(debug_assertions, inline(never))]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn constant(self, value: f64) -> Self {
                Self(S::$floats::splat(self.0.token(), value as $float))
            }

            #[cfg_attr(debug_assertions, inline(never))]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn constant_bits(self, bits: u64) -> Self {
                Self(S::$floats::splat(self.0.token(), $float::from_bits(bits as _)))
            }

            #[inline(always)]
            fn first(self) -> f32 {
                self.0[0] as f32
            }

            #[cfg_attr(debug_assertions, inline(never))]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn less_than(self, other: Self) -> Self::Mask {
                self.0.simd_lt(other.0)
            }

            #[cfg_attr(debug_assertions, inline(never))]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self {
                Self(mask.select(yes.0, no.0))
            }

            #[inline(always)]
            fn all(mask: Self::Mask) -> bool {
                mask.all_true()
            }

            #[inline(always)]
            fn both(first: Self::Mask, second: Self::Mask) -> Self::Mask {
                first & second
            }
            #[inline(always)]
            fn either(first: Self::Mask, second: Self::Mask) -> Self::Mask {
                first | second
            }

            on_vectors! {
                mul_add(a, b, c) = a.mul_add(b, c);
                fused_mul_add(a, b, c) = a.mul_add_precise(b, c);
                sqrt(a) = a.sqrt();
                min(a, b) = a.min(b);
                max(a, b) = a.max(b);
                and_bits(a, b) = S::$floats::from_bits(a.to_bits() & b.to_bits());
                or_bits(a, b) = S::$floats::from_bits(a.to_bits() | b.to_bits());
                xor_bits(a, b) = S::$floats::from_bits(a.to_bits() ^ b.to_bits());
                sub_bits(a, b) = S::$floats::from_bits(a.to_bits() - b.to_bits());
                halve_bits(a) = S::$floats::from_bits(a.to_bits() >> 1);
            }
        }

        impl<S: Simd> Lanes for $name<S> {
            type Simd = S;
            const COUNT: usize = S::$floats::LEN;

            #[inline(always)]
            fn zero(simd: S) -> Self {
                Self(S::$floats::splat(simd, 0.0))
            }

            #[inline(always)]
            fn load(simd: S, planes: &[Plane], at: usize, vector: usize) -> Self {
                Self::from_words(planes[plane::<Self>(at, vector)].load(simd, vector))
            }

            #[inline(always)]
            fn store(self, planes: &mut [Plane], at: usize, vector: usize) {
                planes[plane::<Self>(at, vector)].store::<S>(vector, self.words());
            }
        }

        impl<S: Simd> Native for $name<S> {
            #[inline(always)]
            fn from_words(words: S::f32s) -> Self {
                Self(words.bitcast())
            }

            #[inline(always)]
            fn words(self) -> S::f32s {
                self.0.bitcast()
            }
        }
    };
}
wide!(Singles, Single, f32, f32s, mask32s);
wide!(Doubles, Double, f64, f64s, mask64s);
