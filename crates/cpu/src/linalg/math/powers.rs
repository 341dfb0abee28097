//! Logarithms, exponentials and powers of two, with no branch and no table.

use super::steps::quotient;
use crate::lanes::Real;

/// ln 2 in two parts, of which the first multiplies exactly.
#[inline(always)]
fn ln2<T: Real>() -> [T; 2] {
    let [high, low] = T::PRECISION.pick(
        [0.693_359_375, -2.121_944_4e-4],
        [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10],
    );
    [T::of(high), T::of(low)]
}

/// In a sum with this, a smaller number is rounded to a whole one, which is left in the lowest bits.
#[inline(always)]
fn whole<T: Real>() -> f64 {
    (1u64 << T::PRECISION.mantissa_bits()) as f64
}

#[inline(always)]
fn round<T: Real>(x: T) -> T {
    x + T::of(1.5 * whole::<T>()) - T::of(1.5 * whole::<T>())
}

#[inline(always)]
pub(crate) fn least<T: Real>() -> T {
    T::of(T::PRECISION.normal_range()[0])
}

/// The highest number whose exponential is finite.
#[inline(always)]
pub(crate) fn highest_power<T: Real>() -> T {
    T::of(T::PRECISION.pick(88.72, 709.78))
}

/// Of a power of two.
#[inline(always)]
pub(crate) fn exponent_of<T: Real>(power: T) -> T {
    power.lower_bits().or_bits(T::of(whole::<T>()))
        - T::of(whole::<T>() + T::PRECISION.bias() as f64)
}

/// In three steps, as no one float holds every such power.
#[inline(always)]
pub(crate) fn times_two_to<T: Real>(x: T, exponent: T) -> T {
    let bias = T::PRECISION.bias() as f64;
    let all = exponent.max(T::of(21.0 - 3.0 * bias)).min(T::of(3.0 * bias - 21.0));
    let (third, field) = (round(all * T::of(1.0 / 3.0)), T::of(whole::<T>() + bias));
    x * (third + field).raise_bits()
        * (third + field).raise_bits()
        * (all - third - third + field).raise_bits()
}

/// log x, and log x / (x − 1).
#[inline(always)]
pub(crate) fn log<T: Real>(x: T) -> [T; 2] {
    let (x, one, [high, low]) = (x.max(least()), T::of(1.0), ln2());
    let power = x
        .sub_bits(T::of(std::f64::consts::FRAC_1_SQRT_2).sub_bits(one))
        .and_bits(T::of(f64::INFINITY));
    let (k, y) = (exponent_of(power), x.sub_bits(power.sub_bits(one)));
    let t = quotient(y - one, y + one);
    let series = polynomial(t * t, T::PRECISION.pick(5, 11), const { &odd_reciprocals() });
    let (all, is_near) = (k.mul_add(high, t.mul_add(series, k * low)), k.abs() < one);
    [all, T::choose(is_near, series, all) / (x + T::choose(is_near, one, -one))]
}

/// exp x, and (exp x − 1) / x.
#[inline(always)]
pub(crate) fn exp<T: Real>(x: T) -> [T; 2] {
    let (held, one, [high, low]) =
        (x.max(T::of(T::PRECISION.pick(-104.0, -746.0))).min(highest_power()), T::of(1.0), ln2());
    let k = round(held * T::of(std::f64::consts::LOG2_E));
    let t = (-k).mul_add(low, (-k).mul_add(high, held));
    let series = polynomial(t, T::PRECISION.pick(7, 14), const { &reciprocal_factorials() });
    let all = times_two_to(t.mul_add(series, one), k);
    [all, T::choose(k.abs() < one, series, (all - one) / x)]
}

#[inline(always)]
fn polynomial<T: Real>(x: T, terms: usize, coefficients: &[f64; 14]) -> T {
    let (mut sum, mut at) = (T::of(coefficients[terms - 1]), terms - 1);
    while at > 0 {
        at -= 1;
        sum = sum.mul_add(x, T::of(coefficients[at]));
    }
    sum
}

/// 2, 2/3, 2/5…
const fn odd_reciprocals() -> [f64; 14] {
    let (mut all, mut at) = ([2.0; 14], 1);
    while at < all.len() {
        (all[at], at) = (2.0 / (2 * at + 1) as f64, at + 1);
    }
    all
}

/// 1, 1/2!, 1/3!…
const fn reciprocal_factorials() -> [f64; 14] {
    let (mut all, mut at) = ([1.0; 14], 1);
    while at < all.len() {
        (all[at], at) = (all[at - 1] / (at + 1) as f64, at + 1);
    }
    all
}
