//! `f64` input for kernels that take `f32`, with no second rounding.

use sigmapack_cpu::{Level, dispatch};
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
    if formats[0] == formats[1] {
        return narrow_all(formats[0], rounding, values, narrow);
    }
    let mut seconds = vec![0.0; values.len()];
    narrow_all(formats[0], rounding, values, narrow);
    narrow_all(formats[1], rounding, values, &mut seconds);
    narrow.iter_mut().zip(seconds).skip(1).step_by(2).for_each(|(own, second)| *own = second);
}

fn narrow_all(format: Format, rounding: Rounding, values: &[f64], narrow: &mut [f32]) {
    let both = values.iter().zip(narrow);
    dispatch!(Level::new(), _simd => match format {
        Format::Unorm16 => for (&value, narrow) in both {
            *narrow = fraction(value, 65535.0, rounding);
        },
        Format::Snorm16 => for (&value, narrow) in both {
            *narrow = fraction(value.abs(), 32767.0, rounding).copysign(value as f32);
        },
        _ => for (&value, narrow) in both {
            *narrow = round_to_odd(value);
        },
    })
}

/// An inexact result ends in a 1 bit, so it is on no boundary of a shorter binary format.
#[inline(always)]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let (size, own) = (f64::from(nearest).abs(), value.abs());
    f32::from_bits(
        (nearest.to_bits() - u32::from(size > own)) | u32::from((size > own) | (size < own)),
    )
}

/// The value of a code of a format whose code `one` is 1. Its boundaries are not binary fractions,
/// so the product is taken exactly, as t − x.
#[inline(always)]
fn fraction(value: f64, one: f64, rounding: Rounding) -> f32 {
    let x = if value > 0.0 { value.min(1.0) } else { 0.0 };
    let (t, decode) = (x * (one + 1.0), |code: f64| code as f32 / one as f32);
    let nearest = t.round_ties_even() - f64::from(x > t - t.round_ties_even() + 0.5);
    // A code's own value must truncate to it, as an `f32` or as an `f64`.
    let own = f64::from(decode(nearest)).min(nearest / one);
    decode(nearest - f64::from(rounding == Rounding::Truncate) * f64::from(own > x))
}
