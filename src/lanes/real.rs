//! The operations that the math is written in, and their form for one `f32`.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Precision;

/// Lanes of floats. Methods that end in `_bits` treat each lane as an integer.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    type Mask: Copy;

    const PRECISION: Precision = Precision::Single;

    /// Whether roots and quotients do, as on any CPU. A shader cannot know, so it mends its own.
    const ROUNDS_CORRECTLY: bool = true;

    const ESTIMATES: bool = false;

    /// Whether [`Self::mul_add`] rounds once.
    const FUSES: bool = false;

    /// Whether this is the arithmetic of the reproducible method.
    const IS_PINNED: bool = false;

    /// `value` in every lane. `self` only proves that the instruction set is there.
    fn constant(self, value: f64) -> Self;
    fn constant_bits(self, bits: u64) -> Self;
    /// The value in the first lane.
    fn first(self) -> f32;
    /// `self * factor + term`, fused where that is faster.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// `self * factor + term`, rounded once.
    fn fused_mul_add(self, factor: Self, term: Self) -> Self;
    fn sqrt(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn less_than(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds, else `no`.
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Whether it holds in every lane.
    fn all(mask: Self::Mask) -> bool;
    fn both(first: Self::Mask, second: Self::Mask) -> Self::Mask;
    fn either(first: Self::Mask, second: Self::Mask) -> Self::Mask;

    fn and_bits(self, other: Self) -> Self;
    fn or_bits(self, other: Self) -> Self;
    fn xor_bits(self, other: Self) -> Self;
    fn sub_bits(self, other: Self) -> Self;
    fn halve_bits(self) -> Self;

    /// 2^-100, or 2^-900 in `f64`: a sum of squares below this counts as zero.
    #[inline(always)]
    fn tiny(self) -> Self {
        self.constant(
            const { Self::PRECISION.pick(f64::from_bits(923 << 52), f64::from_bits(123 << 52)) },
        )
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and_bits(self.constant_bits(Self::PRECISION.pick(i32::MAX as u64, i64::MAX as u64)))
    }

    #[inline(always)]
    fn sign_bit(self) -> Self {
        self.and_bits(self.constant(-0.0))
    }

    /// `self`, negated where `sign` has its sign bit set.
    #[inline(always)]
    fn times_sign(self, sign: Self) -> Self {
        self.xor_bits(sign.sign_bit())
    }

    /// `self` times a power of two, as the last step to a result.
    #[inline(always)]
    fn unscale(self, power: Self) -> Self {
        self * power
    }

    #[inline(always)]
    fn is_negative(self) -> Self::Mask {
        self.less_than(self.constant(0.0))
    }

    #[inline(always)]
    fn inverse_sqrt(self) -> Self {
        self.constant(1.0) / self.sqrt()
    }

    /// The same, or with [`Self::ESTIMATES`] just its first 11 bits.
    #[inline(always)]
    fn quick_inverse_sqrt(self) -> Self {
        self.inverse_sqrt()
    }
}

impl Real for f32 {
    /// All ones or all zeros: a branch on this data would be mispredicted half the time.
    type Mask = u32;

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        value as f32
    }
    #[inline(always)]
    fn constant_bits(self, bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }
    #[inline(always)]
    fn first(self) -> f32 {
        self
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    #[inline(always)]
    fn fused_mul_add(self, factor: Self, term: Self) -> Self {
        f32::mul_add(self, factor, term)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
    #[inline(always)]
    fn less_than(self, other: Self) -> u32 {
        u32::from(self < other).wrapping_neg()
    }
    #[inline(always)]
    fn choose(mask: u32, yes: Self, no: Self) -> Self {
        Self::from_bits((yes.to_bits() & mask) | (no.to_bits() & !mask))
    }
    #[inline(always)]
    fn all(mask: u32) -> bool {
        mask != 0
    }
    #[inline(always)]
    fn both(first: u32, second: u32) -> u32 {
        first & second
    }
    #[inline(always)]
    fn either(first: u32, second: u32) -> u32 {
        first | second
    }
    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self::from_bits(self.to_bits() & other.to_bits())
    }
    #[inline(always)]
    fn or_bits(self, other: Self) -> Self {
        Self::from_bits(self.to_bits() | other.to_bits())
    }
    #[inline(always)]
    fn xor_bits(self, other: Self) -> Self {
        Self::from_bits(self.to_bits() ^ other.to_bits())
    }
    #[inline(always)]
    fn sub_bits(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().wrapping_sub(other.to_bits()))
    }
    #[inline(always)]
    fn halve_bits(self) -> Self {
        Self::from_bits(self.to_bits() >> 1)
    }
}
