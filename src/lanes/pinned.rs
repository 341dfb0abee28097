//! The reproducible method's arithmetic. `shaders/linalg_reproducible.wgsl` has the same.
//!
//! Devices differ in whether they fuse, in their roots and quotients, in subnormals and in the sign
//! of zero. So this has only sums and products, each rounded on its own. Every product has [`FLOOR`]
//! added and taken away, which swallows a subnormal and leaves a multiple of 2^-124. Then so is every
//! sum, and none is subnormal. No operation looks at the sign of a zero.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::block::Plane;
use super::{Lanes, Real};

/// 2^-100.
const FLOOR: f64 = f32::from_bits(27 << 23) as f64;

/// Lanes of `f32`.
#[derive(Clone, Copy)]
pub(crate) struct Pinned<T>(pub T);

impl<T: Real> Pinned<T> {
    /// As in the shader, a result passes through an integer operation, which nothing can fuse
    /// across. Rust never would, so here it compiles to nothing.
    #[inline(always)]
    fn pin(rounded: T) -> Self {
        Self(rounded.or_bits(rounded.constant_bits(0)))
    }

    /// A product that is known to be large enough, or is the last step.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self::pin(self.0 * other.0)
    }

    /// A Newton step from `y` towards the reciprocal root.
    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn root_step(self, y: Self) -> Self {
        let half = self.constant(0.5);
        y + y.times(half - self.max(self.tiny()).times(half).times(y).times(y))
    }
}

/// Defines methods as those of the lanes inside.
macro_rules! inner {
    ($wrap:path: $($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            $wrap(self.0.$name(other.0))
        }
    )*};
}

impl<T: Real> Add for Pinned<T> {
    type Output = Self;
    inner!(Self::pin: add);
}

impl<T: Real> Sub for Pinned<T> {
    type Output = Self;
    inner!(Self::pin: sub);
}

impl<T: Real> Mul for Pinned<T> {
    type Output = Self;
    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, other: Self) -> Self {
        self.times(other) + self.constant(FLOOR) - self.constant(FLOOR)
    }
}

impl<T: Real> Div for Pinned<T> {
    type Output = Self;
    /// By three Newton steps from a guess made of the bit pattern.
    #[inline(always)]
    fn div(self, divisor: Self) -> Self {
        let (x, one) = (divisor.abs().max(self.tiny()), self.constant(1.0));
        let mut y = self.constant_bits(0x7ef3_11c7).sub_bits(x);
        for _ in 0..3 {
            y = y + y.times(one - x.times(y));
        }
        self * y.times_sign(divisor)
    }
}

impl<T: Real> Neg for Pinned<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<T: Real> Real for Pinned<T> {
    type Mask = T::Mask;
    const ROUNDS_CORRECTLY: bool = false;
    const IS_PINNED: bool = true;

    inner!(Self: min, max, and_bits, or_bits, xor_bits, sub_bits);

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self(self.0.constant(value))
    }
    #[inline(always)]
    fn constant_bits(self, bits: u64) -> Self {
        Self(self.0.constant_bits(bits))
    }
    #[inline(always)]
    fn first(self) -> f32 {
        self.0.first()
    }
    #[inline(always)]
    fn less_than(self, other: Self) -> T::Mask {
        self.0.less_than(other.0)
    }
    #[inline(always)]
    fn choose(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self(T::choose(mask, yes.0, no.0))
    }
    #[inline(always)]
    fn all(mask: T::Mask) -> bool {
        T::all(mask)
    }
    #[inline(always)]
    fn both(first: T::Mask, second: T::Mask) -> T::Mask {
        T::both(first, second)
    }
    #[inline(always)]
    fn either(first: T::Mask, second: T::Mask) -> T::Mask {
        T::either(first, second)
    }
    #[inline(always)]
    fn halve_bits(self) -> Self {
        Self(self.0.halve_bits())
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    fn fused_mul_add(self, _: Self, _: Self) -> Self {
        unreachable!("only the Jacobi method asks for it");
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        self * self.inverse_sqrt()
    }
    #[inline(always)]
    fn inverse_sqrt(self) -> Self {
        self.root_step(self.quick_inverse_sqrt())
    }
    /// Two Newton steps give 17 bits.
    #[inline(always)]
    fn quick_inverse_sqrt(self) -> Self {
        let guess = self.constant_bits(0x5f37_5a82).sub_bits(self.max(self.tiny()).halve_bits());
        self.root_step(self.root_step(guess))
    }
    #[inline(always)]
    fn sign_bit(self) -> Self {
        Self::choose(self.is_negative(), self.constant(-0.0), self.constant(0.0))
    }
    #[inline(always)]
    fn unscale(self, power: Self) -> Self {
        self.times(power)
    }
}

impl<T: Lanes> Lanes for Pinned<T> {
    type Simd = T::Simd;
    const COUNT: usize = T::COUNT;

    #[inline(always)]
    fn zero(simd: T::Simd) -> Self {
        Self(T::zero(simd))
    }
    #[inline(always)]
    fn load(simd: T::Simd, planes: &[Plane], at: usize, vector: usize) -> Self {
        Self(T::load(simd, planes, at, vector))
    }
    #[inline(always)]
    fn store(self, planes: &mut [Plane], at: usize, vector: usize) {
        self.0.store(planes, at, vector);
    }
}
