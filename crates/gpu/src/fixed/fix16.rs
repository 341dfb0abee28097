//! SGDK's 10.6 number.

use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::{divide, multiply};
use crate::error::{Error, ErrorKind, Result};

/// A signed 16-bit number with 6 fraction bits, as SGDK's `fix16`: −512 to 511.984375.
///
/// Its operators saturate, and round as [`multiply`] and [`divide`] do. A `Job` takes slices of it as it takes `i16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fix16(i16);

impl Fix16 {
    /// The bits after the binary point.
    pub const FRAC_BITS: u32 = 6;
    /// 1.0.
    pub const ONE: Self = Self(1 << Self::FRAC_BITS);
    /// −512.
    pub const MIN: Self = Self(i16::MIN);
    /// 511.984375.
    pub const MAX: Self = Self(i16::MAX);

    /// The number that is `raw` 64ths.
    pub const fn from_bits(raw: i16) -> Self {
        Self(raw)
    }

    /// The raw integer, which is what the kernels take.
    pub const fn to_bits(self) -> i16 {
        self.0
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident, $assigning:ident $assign:ident: $on_bits:expr;)*) => {$(
        impl $operator for Fix16 {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self($on_bits(self.0, other.0))
            }
        }

        impl $assigning for Fix16 {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators! {
    Add add, AddAssign add_assign: i16::saturating_add;
    Sub sub, SubAssign sub_assign: i16::saturating_sub;
    Mul mul, MulAssign mul_assign: |a, b| multiply(a, b, Self::FRAC_BITS);
    Div div, DivAssign div_assign: |a, b| divide(a, b, Self::FRAC_BITS);
}

impl Neg for Fix16 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Exact.
impl From<i8> for Fix16 {
    fn from(whole: i8) -> Self {
        Self(i16::from(whole) << Self::FRAC_BITS)
    }
}

/// Exact.
impl From<Fix16> for f32 {
    fn from(number: Fix16) -> Self {
        f32::from(number.0) / f32::from(Fix16::ONE.0)
    }
}

/// Exact.
impl From<Fix16> for f64 {
    fn from(number: Fix16) -> Self {
        f32::from(number).into()
    }
}

/// Rounds to nearest, ties to even. NaN, or a value out of range, is an error.
impl TryFrom<f64> for Fix16 {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        let raw = (value * f64::from(Self::ONE.0)).round_ties_even();
        if (f64::from(i16::MIN)..=f64::from(i16::MAX)).contains(&raw) {
            return Ok(Self(raw as i16));
        }
        let (min, max) = (Self::MIN, Self::MAX);
        Err(ErrorKind::Argument
            .because(format!("{value} does not fit a Fix16, which is {min} to {max}")))
    }
}

/// Rounds to nearest, ties to even. NaN, or a value out of range, is an error.
impl TryFrom<f32> for Fix16 {
    type Error = Error;

    fn try_from(value: f32) -> Result<Self> {
        f64::from(value).try_into()
    }
}

/// The exact value in decimal, unless a precision is given.
impl fmt::Display for Fix16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}
