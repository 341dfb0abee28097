//! Products and quotients of fixed-point numbers.

use super::Fix16;

/// A number in fixed point: `i16`, `i32` or [`Fix16`].
pub trait Raw: Copy + sealed::Sealed {
    #[doc(hidden)]
    fn widen(self) -> i64;

    #[doc(hidden)]
    fn saturate(wide: i128) -> Self;
}

/// A [`Raw`] number, or an array of them.
pub trait Components: sealed::Sealed {
    #[doc(hidden)]
    fn combine(self, other: Self, each: impl Fn(i128, i128) -> i128) -> Self;
}

mod sealed {
    pub trait Sealed {}
    impl<T: super::Raw, const N: usize> Sealed for [T; N] {}
}

macro_rules! raw {
    ($($name:ty: $bits:ty, $to_bits:expr, $from_bits:expr;)*) => {$(
        impl sealed::Sealed for $name {}

        impl Raw for $name {
            #[inline]
            fn widen(self) -> i64 {
                $to_bits(self).into()
            }

            #[inline]
            fn saturate(wide: i128) -> Self {
                $from_bits(wide.clamp(<$bits>::MIN.into(), <$bits>::MAX.into()) as $bits)
            }
        }

        impl Components for $name {
            fn combine(self, other: Self, each: impl Fn(i128, i128) -> i128) -> Self {
                [self].combine([other], each)[0]
            }
        }
    )*};
}

raw! {
    i16: i16, std::convert::identity, std::convert::identity;
    i32: i32, std::convert::identity, std::convert::identity;
    Fix16: i16, Fix16::to_bits, Fix16::from_bits;
}

impl<T: Raw, const N: usize> Components for [T; N] {
    fn combine(self, other: Self, each: impl Fn(i128, i128) -> i128) -> Self {
        std::array::from_fn(|i| T::saturate(each(self[i].widen().into(), other[i].widen().into())))
    }
}

/// From here on every product is zero, and every quotient is zero or saturates.
const MOST_FRAC_BITS: u32 = 63;

/// The product of two numbers, or of each component of two vectors, that have `frac_bits` after the point.
/// It rounds to nearest, ties to even, and saturates.
#[inline]
pub fn multiply<T: Components>(a: T, b: T, frac_bits: u32) -> T {
    let shift = frac_bits.min(MOST_FRAC_BITS);
    a.combine(b, |a, b| nearest((a * b) >> shift, (a * b) & ((1 << shift) - 1), 1 << shift))
}

/// The quotient of two numbers, or of each component of two vectors, that have `frac_bits` after the point.
/// It rounds to nearest, ties to even, and saturates. So does a division by zero, but 0 / 0 is 0.
#[inline]
pub fn divide<T: Components>(a: T, b: T, frac_bits: u32) -> T {
    a.combine(b, |a, b| {
        if b == 0 {
            return a.signum() * i128::MAX;
        }
        let (dividend, divisor) = ((a * b.signum()) << frac_bits.min(MOST_FRAC_BITS), b.abs());
        nearest(dividend.div_euclid(divisor), dividend.rem_euclid(divisor), divisor)
    })
}

#[inline]
fn nearest(floor: i128, remainder: i128, divisor: i128) -> i128 {
    floor + i128::from(2 * remainder + (floor & 1) > divisor)
}
