//! The least accurate arithmetic that WGSL allows a GPU, for testing the hardware bounds.
//!
//! Each quotient is 2.5 ULP off and each reciprocal root 2, up or down at random. A root is the
//! reciprocal of the latter, so it has both errors. Nothing is fused, and subnormals are flushed.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::lanes::Real;
use crate::random::Random;

thread_local!(static DIRECTIONS: RefCell<Random> = RefCell::new(Random::new(0)));

#[derive(Clone, Copy)]
pub(crate) struct Noisy(pub f32);

fn flush(value: f32) -> Noisy {
    Noisy(if value.is_subnormal() { 0f32.copysign(value) } else { value })
}

/// The farthest float within `ulps` of `exact`.
fn perturb(exact: f64, ulps: f64) -> Noisy {
    if !(exact as f32).is_normal() {
        return flush(exact as f32);
    }
    let ulp = (exact.abs().log2().floor() - 23.0).exp2();
    let (steps, up) = (exact / ulp, DIRECTIONS.with_borrow_mut(Random::sign) > 0.0);
    flush((if up { (steps + ulps).floor() } else { (steps - ulps).ceil() } * ulp) as f32)
}

macro_rules! correctly_rounded {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Noisy {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                flush(flush(self.0).0.$method(flush(other.0).0))
            }
        }
    )*};
}
correctly_rounded!(Add add, Sub sub, Mul mul);

impl Div for Noisy {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        perturb(f64::from(self.0) / f64::from(other.0), 2.5)
    }
}

impl Neg for Noisy {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! exact {
    ($($method:ident),*) => {$(
        fn $method(self, other: Self) -> Self {
            Self(Real::$method(self.0, other.0))
        }
    )*};
}

impl Real for Noisy {
    type Mask = bool;

    exact!(min, max, and_bits, or_bits, xor_bits, sub_bits);

    fn constant(self, value: f32) -> Self {
        Self(value)
    }
    fn first(self) -> f32 {
        self.0
    }
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    fn fused_mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    fn inverse_sqrt(self) -> Self {
        perturb(f64::from(self.0).powf(-0.5), 2.0)
    }
    fn sqrt(self) -> Self {
        Self(1.0) / self.inverse_sqrt()
    }
    fn less_than(self, other: Self) -> bool {
        self.0 < other.0
    }
    fn choose(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    fn halve_bits(self) -> Self {
        Self(self.0.halve_bits())
    }
}
