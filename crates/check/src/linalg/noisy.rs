//! The least accurate arithmetic that WGSL allows a GPU.
//!
//! Each quotient is 2.5 ULP off and each reciprocal root 2. A root is the reciprocal of the latter,
//! so it has both errors. The direction of each follows from its operands, so that a search can
//! exploit it as it would a real device's. Subnormals are flushed.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::random::Random;
use sigmapack_cpu::lanes::{Float, Real};
use sigmapack_gpu::linalg::Precision;

/// `FUSED` says whether every product is fused with the sum that it goes into. For that, a product
/// carries what its rounding left out.
#[derive(Clone, Copy)]
pub(crate) struct Noisy<const FUSED: bool>(f32, f64);

impl<const FUSED: bool> Noisy<FUSED> {
    fn new(value: f32) -> Self {
        Self(value, 0.0)
    }
}

fn flush(value: f32) -> f32 {
    if value.is_subnormal() { 0f32.copysign(value) } else { value }
}

/// The farthest float within `ulps` of `exact`.
fn perturb(exact: f64, ulps: f64) -> f32 {
    if !(exact as f32).is_normal() {
        return flush(exact as f32);
    }
    let ulp = f64::from_bits((exact.to_bits() & f64::INFINITY.to_bits()) - (23 << 52));
    let (steps, up) = (exact / ulp, Random::new(exact.to_bits()).sign() > 0.0);
    flush((if up { (steps + ulps).floor() } else { (steps - ulps).ceil() } * ulp) as f32)
}

impl<const FUSED: bool> Add for Noisy<FUSED> {
    type Output = Self;
    /// Of two products, only the first can be fused.
    fn add(self, other: Self) -> Self {
        let (sum, left_out) =
            (f64::from(flush(self.0)) + f64::from(flush(other.0)), [self.1, other.1]);
        Self::new(flush(
            left_out.iter().find(|rest| rest.is_normal()).map_or(sum, |rest| sum + rest) as f32,
        ))
    }
}

impl<const FUSED: bool> Sub for Noisy<FUSED> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<const FUSED: bool> Mul for Noisy<FUSED> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let exact = f64::from(flush(self.0)) * f64::from(flush(other.0));
        let rounded = flush(exact as f32);
        Self(rounded, if FUSED { exact - f64::from(rounded) } else { 0.0 })
    }
}

impl<const FUSED: bool> Div for Noisy<FUSED> {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self::new(perturb(f64::from(self.0) / f64::from(other.0), 2.5))
    }
}

impl<const FUSED: bool> Neg for Noisy<FUSED> {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl<const FUSED: bool> PartialEq for Noisy<FUSED> {
    fn eq(&self, other: &Self) -> bool {
        flush(self.0) == flush(other.0)
    }
}

impl<const FUSED: bool> PartialOrd for Noisy<FUSED> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        flush(self.0).partial_cmp(&flush(other.0))
    }
}

macro_rules! exact {
    ($($method:ident),*) => {$(
        fn $method(self, other: Self) -> Self {
            Self::new(Float::<f32, false>(self.0).$method(Float(other.0)).0)
        }
    )*};
}

impl<const FUSED: bool> Real for Noisy<FUSED> {
    const PRECISION: Precision = Precision::Single;
    const ROUNDS_CORRECTLY: bool = false;
    const FUSES: bool = false;

    exact!(min, max, and_bits, or_bits, xor_bits, sub_bits);

    fn of(value: f64) -> Self {
        Self::new(value as f32)
    }
    fn of_bits(bits: u64) -> Self {
        Self::new(f32::from_bits(bits as u32))
    }
    fn get(self) -> f64 {
        self.0.into()
    }
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    fn fused_mul_add(self, factor: Self, term: Self) -> Self {
        Self::new(flush(flush(self.0).mul_add(flush(factor.0), flush(term.0))))
    }
    fn inverse_sqrt(self) -> Self {
        Self::new(perturb(f64::from(self.0).sqrt().recip(), 2.0))
    }
    fn sqrt(self) -> Self {
        Self::new(1.0) / self.inverse_sqrt()
    }
    fn lower_bits(self) -> Self {
        Self::of_bits((self.0.to_bits() >> 23).into())
    }
    fn raise_bits(self) -> Self {
        Self::of_bits((self.0.to_bits() << 23).into())
    }
    fn halve_bits(self) -> Self {
        Self::of_bits((self.0.to_bits() >> 1).into())
    }
}
