//! The operations that the math is written in.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Neg, Sub};

use sigmapack_gpu::linalg::Precision;

/// A float. Methods that end in `_bits` treat it as an integer.
pub trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    const PRECISION: Precision;

    /// Whether roots and quotients do, as on any CPU. A shader cannot know, so it mends its own.
    const ROUNDS_CORRECTLY: bool = true;

    /// Whether [`Self::mul_add`] rounds once.
    const FUSES: bool;

    fn of(value: f64) -> Self;
    fn of_bits(bits: u64) -> Self;
    fn get(self) -> f64;
    /// `self * factor + term`, fused where that is faster.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// `self * factor + term`, rounded once.
    fn fused_mul_add(self, factor: Self, term: Self) -> Self;
    fn sqrt(self) -> Self;

    fn and_bits(self, other: Self) -> Self;
    fn or_bits(self, other: Self) -> Self;
    fn xor_bits(self, other: Self) -> Self;
    fn sub_bits(self, other: Self) -> Self;
    fn halve_bits(self) -> Self;
    /// These two move the exponent's field to the lowest bits, and back.
    fn lower_bits(self) -> Self;
    fn raise_bits(self) -> Self;

    /// 2^-100, or 2^-900 in `f64`: a sum of squares below this counts as zero.
    #[inline(always)]
    fn tiny() -> Self {
        Self::of_bits(const { Self::PRECISION.pick(27 << 23, 123 << 52) })
    }

    /// `yes` if `condition` holds, else `no`. A branch on such data would be mispredicted half the time.
    #[inline(always)]
    fn choose(condition: bool, yes: Self, no: Self) -> Self {
        select_unpredictable(condition, yes, no)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::choose(self < other, self, other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::choose(other < self, self, other)
    }

    /// The same for two numbers that are neither negative nor NaN, which have the order of their bits.
    #[inline(always)]
    fn max_of_sizes(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and_bits(Self::of_bits(
            const { Self::PRECISION.pick(i32::MAX as u64, i64::MAX as u64) },
        ))
    }

    #[inline(always)]
    fn sign_bit(self) -> Self {
        self.and_bits(Self::of(-0.0))
    }

    /// `self`, negated if `sign` has its sign bit set.
    #[inline(always)]
    fn times_sign(self, sign: Self) -> Self {
        self.xor_bits(sign.sign_bit())
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self < Self::of(0.0)
    }

    #[inline(always)]
    fn inverse_sqrt(self) -> Self {
        Self::of(1.0) / self.sqrt()
    }
}

/// An `f32` or an `f64`, on a CPU that fuses multiply-adds or on one that does not.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Float<F, const FUSES: bool>(pub F);

/// Defines methods as expressions on the numbers inside their arguments.
macro_rules! methods {
    ($($name:ident($first:ident $(, $rest:ident)*) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, Self($rest): Self)*) -> Self {
            let $first = self.0;
            Self($body)
        }
    )*};
}

macro_rules! operators {
    ($float:ident: $($operator:ident $method:ident $arguments:tt = $body:expr;)*) => {$(
        impl<const FUSES: bool> $operator for Float<$float, FUSES> {
            type Output = Self;
            methods!($method $arguments = $body;);
        }
    )*};
}

macro_rules! float {
    ($float:ident, $precision:ident) => {
        operators! { $float:
            Add add(a, b) = a + b;
            Sub sub(a, b) = a - b;
            Mul mul(a, b) = a * b;
            Div div(a, b) = a / b;
            Neg neg(a) = -a;
        }

        impl<const FUSES: bool> PartialOrd for Float<$float, FUSES> {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.0.partial_cmp(&other.0)
            }

            #[inline(always)]
            fn lt(&self, other: &Self) -> bool {
                self.0 < other.0
            }
        }

        impl<const FUSES: bool> Real for Float<$float, FUSES> {
            const PRECISION: Precision = Precision::$precision;
            const FUSES: bool = FUSES;

            #[inline(always)]
            fn of(value: f64) -> Self {
                Self(value as $float)
            }

            #[inline(always)]
            fn of_bits(bits: u64) -> Self {
                Self($float::from_bits(bits as _))
            }

            #[inline(always)]
            fn get(self) -> f64 {
                self.0.into()
            }

            #[inline(always)]
            fn max_of_sizes(self, other: Self) -> Self {
                // Only the instruction sets that fuse have this for integers, and AVX2 only in 32 bits.
                if const { FUSES && size_of::<$float>() == 4 } {
                    Self($float::from_bits(self.0.to_bits().max(other.0.to_bits())))
                } else {
                    Real::max(self, other)
                }
            }

            methods! {
                mul_add(a, b, c) = if FUSES { a.mul_add(b, c) } else { a * b + c };
                fused_mul_add(a, b, c) = a.mul_add(b, c);
                sqrt(a) = a.sqrt();
                and_bits(a, b) = $float::from_bits(a.to_bits() & b.to_bits());
                or_bits(a, b) = $float::from_bits(a.to_bits() | b.to_bits());
                xor_bits(a, b) = $float::from_bits(a.to_bits() ^ b.to_bits());
                sub_bits(a, b) = $float::from_bits(a.to_bits().wrapping_sub(b.to_bits()));
                lower_bits(a) = $float::from_bits(a.to_bits() >> ($float::MANTISSA_DIGITS - 1));
                raise_bits(a) = $float::from_bits(a.to_bits() << ($float::MANTISSA_DIGITS - 1));
                halve_bits(a) = $float::from_bits(a.to_bits() >> 1);
            }
        }
    };
}
float!(f32, Single);
float!(f64, Double);
