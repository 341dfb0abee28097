//! One native vector.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;

use super::real::Real;

#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd>(pub S::f32s);

/// Defines methods as expressions on the vectors of their arguments.
macro_rules! on_vectors {
    ($($name:ident($first:ident $(, $rest:ident)*) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, Self($rest): Self)*) -> Self {
            let $first = self.0;
            Self($body)
        }
    )*};
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;
    on_vectors!(add(a, b) = a + b;);
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;
    on_vectors!(sub(a, b) = a - b;);
}

impl<S: Simd> Mul for Wide<S> {
    type Output = Self;
    on_vectors!(mul(a, b) = a * b;);
}

impl<S: Simd> Div for Wide<S> {
    type Output = Self;
    on_vectors!(div(a, b) = a / b;);
}

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;
    on_vectors!(neg(a) = -a;);
}

impl<S: Simd> Real for Wide<S> {
    type Mask = S::mask32s;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(S::f32s::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn first(self) -> f32 {
        self.0[0]
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    on_vectors! {
        mul_add(a, b, c) = a.mul_add(b, c);
        fused_mul_add(a, b, c) = a.mul_add_precise(b, c);
        sqrt(a) = a.sqrt();
        min(a, b) = a.min(b);
        max(a, b) = a.max(b);
        and_bits(a, b) = S::f32s::from_bits(a.to_bits() & b.to_bits());
        or_bits(a, b) = S::f32s::from_bits(a.to_bits() | b.to_bits());
        xor_bits(a, b) = S::f32s::from_bits(a.to_bits() ^ b.to_bits());
        sub_bits(a, b) = S::f32s::from_bits(a.to_bits() - b.to_bits());
        halve_bits(a) = S::f32s::from_bits(a.to_bits() >> 1);
    }
}
