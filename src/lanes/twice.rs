//! Two vectors as one. Their operations alternate, so a long chain of dependent ones takes little
//! more time for both than for one.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::block::Plane;
use super::{Lanes, Real};

#[derive(Clone, Copy)]
pub(crate) struct Twice<T>(T, T);

/// Defines methods as those of each half.
macro_rules! on_both {
    ($($name:ident($($other:ident),*);)*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)*) -> Self {
            Self(self.0.$name($($other.0),*), self.1.$name($($other.1),*))
        }
    )*};
}

macro_rules! operators {
    ($($operator:ident $method:ident($($other:ident)?)),*) => {$(
        impl<T: Real> $operator for Twice<T> {
            type Output = Self;
            on_both!($method($($other)?););
        }
    )*};
}
operators!(Add add(other), Sub sub(other), Mul mul(other), Div div(other), Neg neg());

impl<T: Real> Real for Twice<T> {
    type Mask = [T::Mask; 2];

    on_both! {
        mul_add(factor, term);
        fused_mul_add(factor, term);
        sqrt();
        min(other);
        max(other);
        and_bits(other);
        or_bits(other);
        xor_bits(other);
        sub_bits(other);
        halve_bits();
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        let half = self.0.constant(value);
        Self(half, half)
    }
    #[inline(always)]
    fn constant_bits(self, bits: u64) -> Self {
        let half = self.0.constant_bits(bits);
        Self(half, half)
    }
    #[inline(always)]
    fn first(self) -> f32 {
        self.0.first()
    }
    #[inline(always)]
    fn less_than(self, other: Self) -> Self::Mask {
        [self.0.less_than(other.0), self.1.less_than(other.1)]
    }
    #[inline(always)]
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(T::choose(mask[0], yes.0, no.0), T::choose(mask[1], yes.1, no.1))
    }
    #[inline(always)]
    fn all(mask: Self::Mask) -> bool {
        T::all(mask[0]) && T::all(mask[1])
    }
    #[inline(always)]
    fn both(first: Self::Mask, second: Self::Mask) -> Self::Mask {
        [T::both(first[0], second[0]), T::both(first[1], second[1])]
    }
    #[inline(always)]
    fn either(first: Self::Mask, second: Self::Mask) -> Self::Mask {
        [T::either(first[0], second[0]), T::either(first[1], second[1])]
    }
}

impl<T: Lanes> Lanes for Twice<T> {
    type Simd = T::Simd;
    const COUNT: usize = 2 * T::COUNT;

    #[inline(always)]
    fn zero(simd: T::Simd) -> Self {
        Self(T::zero(simd), T::zero(simd))
    }
    #[inline(always)]
    fn load(simd: T::Simd, planes: &[Plane], at: usize, vector: usize) -> Self {
        Self(T::load(simd, planes, at, 2 * vector), T::load(simd, planes, at, 2 * vector + 1))
    }
    #[inline(always)]
    fn store(self, planes: &mut [Plane], at: usize, vector: usize) {
        self.0.store(planes, at, 2 * vector);
        self.1.store(planes, at, 2 * vector + 1);
    }
}
