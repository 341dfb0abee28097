//! The reproducible method's arithmetic.
//!
//! Devices differ in whether they fuse, in their roots and quotients, in subnormals and in the sign
//! of zero. So this has only sums and products, each rounded on its own. Every product has 2^-100
//! added and taken away, which swallows a subnormal and leaves a multiple of 2^-124. Then so is every
//! sum, and none is subnormal. No step looks at the sign of a zero.
//!
//! A 2×2 matrix is the corner of a 3×3 one, and `N` says how many terms a sum has.

use crate::lanes::{Real, each};

pub(super) type Vec3<T> = [T; 3];
pub(super) type Mat3<T> = [Vec3<T>; 3];

/// 2^-100.
#[inline(always)]
pub(super) fn floor<T: Real>() -> T {
    T::of_bits(27 << 23)
}

/// A product that is known to be large enough, or is the last step. As in the shader it passes through
/// an integer operation, which nothing can fuse across.
#[inline(always)]
pub(super) fn times<T: Real>(a: T, b: T) -> T {
    (a * b).or_bits(T::of_bits(0))
}

#[inline(always)]
pub(super) fn mul<T: Real>(a: T, b: T) -> T {
    times(a, b) + floor() - floor()
}

#[inline(always)]
pub(super) fn mad<T: Real>(a: T, b: T, c: T) -> T {
    mul(a, b) + c
}

/// `x`, negated if `side` is below zero.
#[inline(always)]
pub(super) fn toward<T: Real>(x: T, side: T) -> T {
    T::choose(side.is_negative(), -x, x)
}

#[inline(always)]
pub(super) fn choose<T: Real>(condition: bool, yes: Vec3<T>, no: Vec3<T>) -> Vec3<T> {
    each!(i in 3 => T::choose(condition, yes[i], no[i]))
}

#[inline(always)]
pub(super) fn axis<T: Real>(along: usize) -> Vec3<T> {
    each!(i in 3 => T::of(f64::from(i == along)))
}

#[inline(always)]
pub(super) fn scaled<T: Real>(v: Vec3<T>, factor: T) -> Vec3<T> {
    each!(i in 3 => mul(v[i], factor))
}

#[inline(always)]
pub(super) fn scaled_onto<T: Real>(v: Vec3<T>, factor: T, term: Vec3<T>) -> Vec3<T> {
    each!(i in 3 => mad(v[i], factor, term[i]))
}

#[inline(always)]
pub(super) fn dot<T: Real, const N: usize>(a: Vec3<T>, b: Vec3<T>) -> T {
    let flat = mad(a[1], b[1], mul(a[0], b[0]));
    if N == 2 { flat } else { mad(a[2], b[2], flat) }
}

#[inline(always)]
pub(super) fn transpose<T: Real>(m: Mat3<T>) -> Mat3<T> {
    each!(column in 3 => each!(row in 3 => m[row][column]))
}

#[inline(always)]
pub(super) fn product<T: Real, const N: usize>(a: Mat3<T>, b: Mat3<T>) -> Mat3<T> {
    let rows = transpose(a);
    each!(column in 3 => each!(row in 3 => dot::<T, N>(rows[row], b[column])))
}

/// Two Newton steps from a guess made of the bit pattern give 17 bits, which polishing completes.
#[inline(always)]
pub(super) fn quick_inverse_root<T: Real>(square: T) -> T {
    let guess = T::of_bits(0x5f37_5a82).sub_bits(square.max(floor()).halve_bits());
    root_step(square, root_step(square, guess))
}

#[inline(always)]
pub(super) fn root_step<T: Real>(square: T, y: T) -> T {
    y + times(y, T::of(0.5) - times(times(times(square.max(floor()), T::of(0.5)), y), y))
}

#[inline(always)]
pub(super) fn reciprocal<T: Real>(divisor: T) -> T {
    let x = divisor.abs().max(floor());
    let mut y = T::of_bits(0x7ef3_11c7).sub_bits(x);
    for _ in 0..3 {
        y = y + times(y, T::of(1.0) - times(x, y));
    }
    toward(y, divisor)
}

#[inline(always)]
pub(super) fn root<T: Real>(square: T) -> T {
    let unit = quick_inverse_root(square);
    let rough = mul(square, unit);
    mad(mad(-rough, rough, square), mul(unit, T::of(0.5)), rough)
}

#[inline(always)]
pub(super) fn quotient<T: Real>(dividend: T, divisor: T) -> T {
    let reciprocal = reciprocal(divisor);
    let rough = mul(dividend, reciprocal);
    mad(mad(-rough, divisor, dividend), reciprocal, rough)
}

/// 1 − |v|².
#[inline(always)]
pub(super) fn rest<T: Real, const N: usize>(v: Vec3<T>) -> T {
    let flat = mad(-v[1], v[1], mad(-v[0], v[0], T::of(1.0)));
    if N == 2 { flat } else { mad(-v[2], v[2], flat) }
}

/// `v` at nearly unit length.
#[inline(always)]
pub(super) fn rough_unit<T: Real, const N: usize>(v: Vec3<T>) -> Vec3<T> {
    scaled(v, quick_inverse_root(dot::<T, N>(v, v)))
}

#[inline(always)]
pub(super) fn polish<T: Real, const N: usize>(rough: Vec3<T>) -> Vec3<T> {
    scaled_onto(rough, mul(rest::<T, N>(rough), T::of(0.5)), rough)
}

/// A vanishing vector points along x.
#[inline(always)]
pub(super) fn direction<T: Real, const N: usize>(v: Vec3<T>) -> Vec3<T> {
    choose(floor::<T>() < dot::<T, N>(v, v), polish::<T, N>(rough_unit::<T, N>(v)), axis(0))
}
