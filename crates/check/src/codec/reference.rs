//! The reference: each format's definition in `f64`, where all of its arithmetic is exact.

use sigmapack_gpu::codec::{Fit, Format, Packing, Rounding};

/// A float as (mantissa bits, exponent of the smallest step, the size code of infinity or past it).
const fn float_layout(format: Format) -> Option<(i32, i32, u32)> {
    match format {
        Format::E4m11 => Some((11, -15, 0x8000)),
        Format::F16 => Some((10, -24, 0x7c00)),
        Format::Bf16 => Some((7, -133, 0x7f80)),
        Format::Unorm16 | Format::Snorm16 | Format::U16 => None,
    }
}

fn two_to(power: i32) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

pub(super) fn decode(format: Format, code: u16) -> f32 {
    let Some((mantissa_bits, smallest, infinity)) = float_layout(format) else {
        return match format {
            Format::Unorm16 => f64::from(code) / 65535.0,
            Format::Snorm16 => (f64::from(code as i16) / 32767.0).max(-1.0),
            Format::U16 => f64::from(code),
            Format::E4m11 | Format::F16 | Format::Bf16 => unreachable!("they are floats"),
        } as f32;
    };
    let size = u32::from(code & 0x7fff);
    let (exponent, mantissa) = (size >> mantissa_bits, size % (1 << mantissa_bits));
    let value = if size > infinity {
        f32::from_bits(0x7fc0_0000 | mantissa << (23 - mantissa_bits))
    } else if size == infinity {
        f32::INFINITY
    } else if exponent == 0 {
        (f64::from(mantissa) * two_to(smallest)) as f32
    } else {
        (f64::from(mantissa + (1 << mantissa_bits)) * two_to(smallest + exponent as i32 - 1)) as f32
    };
    let negative = if format == Format::E4m11 { code < 0x8000 && size > 0 } else { code >= 0x8000 };
    if negative { -value } else { value }
}

#[inline(always)]
pub(super) fn encode(format: Format, value: f32, rounding: Rounding) -> u16 {
    let nearest = rounding == Rounding::Nearest;
    // `as` truncates, saturates and turns NaN into zero. Adding 2^52 rounds, ties to even.
    let whole =
        |steps: f64| if nearest { (steps + two_to(52) - two_to(52)) as u32 } else { steps as u32 };
    let Some((mantissa_bits, smallest, infinity)) = float_layout(format) else {
        let (size, factor, last) = match format {
            Format::Unorm16 => (value, 65535.0, 65535),
            Format::Snorm16 => (value.abs(), 32767.0, 32767),
            Format::U16 => (value, 1.0, 65535),
            Format::E4m11 | Format::F16 | Format::Bf16 => unreachable!("they are floats"),
        };
        let code = whole(f64::from(size) * factor).min(last.into()) as u16;
        // A decoded fraction may lie just under its exact value, and must still truncate to its code.
        let code = code + u16::from(!nearest && code < last && decode(format, code + 1) <= size);
        return if value < 0.0 { code.wrapping_neg() } else { code };
    };

    let size = f64::from(value).abs();
    let binade = (size.to_bits() >> 52) as i32 - 1023;
    let size_code = if value.is_nan() {
        let payload = (value.to_bits() & 0x7f_ffff) >> (23 - mantissa_bits);
        infinity | payload | 1 << (mantissa_bits - 1)
    } else if value.is_infinite() {
        infinity
    } else {
        let step = smallest.max(binade - mantissa_bits);
        let code = (((step - smallest) as u32) << mantissa_bits) + whole(size * two_to(-step));
        code.min(if nearest { infinity } else { infinity - 1 })
    };
    let code = match format {
        Format::E4m11 if value.is_nan() => 0x8000,
        Format::E4m11 => size_code.min(0x7fff) + if value < 0.0 { 0 } else { 0x8000 },
        _ => size_code + if value.is_sign_negative() { 0x8000 } else { 0 },
    };
    code as u16
}

/// The code away from zero is taken if the noise falls within the value's share of the way there. That share has
/// 24 bits, or for a fraction is in units of 2^-39.
pub(super) fn stochastic_code(format: Format, value: f32, noise: u32) -> u16 {
    let (low, high) = format.range().into_inner();
    if !(low < value && value < high) {
        return encode(format, value, Rounding::Nearest);
    }
    let below = encode(format, value, Rounding::Truncate);
    let above =
        if format == Format::Snorm16 && value < 0.0 { below.wrapping_sub(1) } else { below + 1 };
    let [rise, run] = [value, decode(format, above)]
        .map(|end| (f64::from(end) - f64::from(decode(format, below))).abs());
    let unit = if matches!(format, Format::Unorm16 | Format::Snorm16) {
        two_to(-39)
    } else {
        run * two_to(-24)
    };
    if u64::from(noise) * ((run / unit) as u64) < ((rise / unit) as u64) << 32 {
        above
    } else {
        below
    }
}

pub(super) fn texel(packing: Packing, pair: [f32; 2]) -> [u8; 4] {
    bytemuck::cast(
        [0, 1].map(|half| {
            encode(packing.formats()[half], pair[half], packing.rounding()).to_be_bytes()
        }),
    )
}

pub(super) fn pair(packing: Packing, texel: [u8; 4]) -> [f32; 2] {
    let codes: [[u8; 2]; 2] = bytemuck::cast(texel);
    [0, 1].map(|half| decode(packing.formats()[half], u16::from_be_bytes(codes[half])))
}

/// Whether the range stops short of the top code.
fn has_gaps(fit: Fit) -> bool {
    (fit.range().end() - fit.range().start()) / fit.step() < 65534.5
}

pub(super) fn fitted_code(fit: Fit, value: f32) -> u16 {
    let (low, high) = fit.range().into_inner();
    if value.is_nan() {
        u16::MAX * u16::from(has_gaps(fit))
    } else {
        fit.exact_code(f64::from(value).clamp(low, high)) as u16
    }
}

/// From the range and the step alone, rounded once.
pub(super) fn fitted_value(fit: Fit, code: u16) -> f64 {
    if code == u16::MAX && has_gaps(fit) {
        f64::NAN
    } else {
        fit.step().mul_add(code.into(), *fit.range().start())
    }
}
