//! `f64` input for kernels that take `f32`, with no second rounding.

use sigmapack_gpu::codec::{Format, Packing, Rounding};

/// Replaces `narrow` with floats that pack to the codes of `values`, each rounded once.
///
/// The nearest `f32` will not do: it may lie on a boundary between codes that the value is just past.
/// For stochastic rounding it will, since that has no bias either.
pub fn narrow_for(packing: Packing, is_stochastic: bool, values: &[f64], narrow: &mut [f32]) {
    if is_stochastic {
        return values.iter().zip(narrow).for_each(|(&value, narrow)| *narrow = value as f32);
    }
    let (formats, rounding) = (packing.formats(), packing.rounding());
    for (index, (&value, narrow)) in values.iter().zip(narrow).enumerate() {
        *narrow = match formats[index % 2] {
            Format::Unorm16 => fraction(value, 65535.0, rounding),
            Format::Snorm16 => fraction(value.abs(), 32767.0, rounding).copysign(value as f32),
            _ => round_to_odd(value),
        };
    }
}

/// An inexact result ends in a 1 bit, so it is on no boundary of a shorter binary format.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value || value.is_nan() {
        return nearest;
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(toward_zero | 1)
}

/// The value of a code of a format whose code `one` is 1. Its boundaries are not binary fractions,
/// so the product is taken exactly, as t − x.
fn fraction(value: f64, one: f64, rounding: Rounding) -> f32 {
    let x = if value > 0.0 { value.min(1.0) } else { 0.0 };
    let (t, decode) = (x * (one + 1.0), |code: f64| code as f32 / one as f32);
    let nearest = t.round_ties_even() - f64::from(x > t - t.round_ties_even() + 0.5);
    // A code's own value must truncate to it, as an `f32` or as an `f64`.
    let own = f64::from(decode(nearest)).min(nearest / one);
    decode(nearest - f64::from(rounding == Rounding::Truncate && own > x))
}
