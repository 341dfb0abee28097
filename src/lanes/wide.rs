//! Two native vectors in lockstep.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;

use super::Real;

/// A decomposition is one long dependency chain, so a lone vector leaves the core waiting on
/// roots and quotients. A second one fills those waits.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd>([S::f32s; 2]);

impl<S: Simd> Wide<S> {
    pub const LEN: usize = 2 * S::f32s::LEN;

    /// Reads the first [`Self::LEN`] of `values`.
    #[inline(always)]
    pub fn load(simd: S, values: &[f32]) -> Self {
        let (low, high) = values[..Self::LEN].split_at(S::f32s::LEN);
        Self([S::f32s::from_slice(simd, low), S::f32s::from_slice(simd, high)])
    }

    /// Overwrites the first [`Self::LEN`] of `values`.
    #[inline(always)]
    pub fn store(self, values: &mut [f32]) {
        let (low, high) = values[..Self::LEN].split_at_mut(S::f32s::LEN);
        self.0[0].store_slice(low);
        self.0[1].store_slice(high);
    }
}

/// Defines methods that apply an expression to each of the two vectors of their arguments.
macro_rules! on_both {
    ($($name:ident($first:ident $(, $rest:ident)*) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $rest: Self)*) -> Self {
            Self([
                { let $first = self.0[0]; $(let $rest = $rest.0[0];)* $body },
                { let $first = self.0[1]; $(let $rest = $rest.0[1];)* $body },
            ])
        }
    )*};
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;
    on_both!(add(a, b) = a + b;);
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;
    on_both!(sub(a, b) = a - b;);
}

impl<S: Simd> Mul for Wide<S> {
    type Output = Self;
    on_both!(mul(a, b) = a * b;);
}

impl<S: Simd> Div for Wide<S> {
    type Output = Self;
    on_both!(div(a, b) = a / b;);
}

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;
    on_both!(neg(a) = -a;);
}

impl<S: Simd> Real for Wide<S> {
    type Mask = [S::mask32s; 2];

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self([S::f32s::splat(self.0[0].token(), value); 2])
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> Self::Mask {
        [self.0[0].simd_lt(other.0[0]), self.0[1].simd_lt(other.0[1])]
    }

    #[inline(always)]
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self([mask[0].select(yes.0[0], no.0[0]), mask[1].select(yes.0[1], no.0[1])])
    }

    on_both! {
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
