//! One value at a time, in integers. `shaders/codec.wgsl` has the same steps, and explains them.

use super::{Format, Rounding};

pub const INFINITY: u32 = 0x7f80_0000;

/// A float with fewer bits than `f32`.
#[derive(Clone, Copy)]
pub struct SmallFloat {
    pub mantissa_bits: u32,
    /// The `f32` exponent field of its smallest normal value.
    pub lowest: u32,
}

pub const E4M11: SmallFloat = SmallFloat { mantissa_bits: 11, lowest: 123 };
pub const F16: SmallFloat = SmallFloat { mantissa_bits: 10, lowest: 113 };

impl Format {
    /// The code of `value`.
    pub const fn encode(self, value: f32, rounding: Rounding) -> u16 {
        let (bits, nearest) = (value.to_bits(), matches!(rounding, Rounding::Nearest));
        let (size, sign) = (bits & 0x7fff_ffff, (bits >> 16) & 0x8000);
        let is_nan = size > INFINITY;
        let positive = if bits > INFINITY { 0 } else { bits };
        let code = match self {
            Self::E4m11 if is_nan || size == 0 => 0x8000,
            Self::E4m11 => (sign ^ 0x8000) | min(E4M11.narrow(size, nearest), 0x7fff),
            Self::F16 if is_nan => sign | 0x7e00 | ((size >> 13) & 0x3ff),
            Self::F16 => {
                let largest = if nearest || size == INFINITY { 0x7c00 } else { 0x7bff };
                sign | min(F16.narrow(size, nearest), largest)
            }
            Self::Bf16 if is_nan => (bits >> 16) | 0x40,
            Self::Bf16 => sign | round_shift(size, 16, nearest),
            Self::Unorm16 => fraction_encode(positive, 65535, nearest),
            Self::Snorm16 if is_nan => 0,
            Self::Snorm16 if sign == 0 => fraction_encode(size, 32767, nearest),
            Self::Snorm16 => fraction_encode(size, 32767, nearest).wrapping_neg(),
            Self::U16 => {
                let whole = min(positive, 65535f32.to_bits());
                round_shift(significand(whole), min(150 - (whole >> 23), 31), nearest)
            }
        };
        code as u16
    }

    /// The value of `code`: exact, but for `Unorm16` and `Snorm16`, which are correctly rounded. A signalling NaN
    /// comes back quiet.
    pub const fn decode(self, code: u16) -> f32 {
        let code = code as u32;
        let (size, sign) = (code & 0x7fff, (code & 0x8000) << 16);
        f32::from_bits(match self {
            Self::E4m11 if size == 0 => 0,
            Self::E4m11 => (sign ^ 0x8000_0000) | E4M11.widen(size),
            Self::F16 if size > 0x7c00 => sign | 0x7fc0_0000 | (size << 13),
            Self::F16 if size == 0x7c00 => sign | INFINITY,
            Self::F16 => sign | F16.widen(size),
            Self::Bf16 if size > 0x7f80 => (code | 0x40) << 16,
            Self::Bf16 => code << 16,
            Self::Unorm16 => fraction_decode(code, 65535),
            Self::Snorm16 => {
                sign | fraction_decode(min((code as i16).unsigned_abs() as u32, 32767), 32767)
            }
            Self::U16 => (code as f32).to_bits(),
        })
    }
}

impl SmallFloat {
    /// The value of code 1.
    pub const fn smallest_step(self) -> f32 {
        f32::from_bits((self.lowest - self.mantissa_bits) << 23)
    }

    /// Those of an `f32`'s significand that lie below a step.
    pub(super) const fn dropped_bits(self, size: u32) -> u32 {
        23 - self.mantissa_bits + self.lowest.saturating_sub(size >> 23)
    }

    const fn narrow(self, size: u32, nearest: bool) -> u32 {
        let shift = min(self.dropped_bits(size), 31);
        let above = (size >> 23).saturating_sub(self.lowest);
        (above << self.mantissa_bits) + round_shift(significand(size), shift, nearest)
    }

    const fn widen(self, size: u32) -> u32 {
        if size < 1 << self.mantissa_bits {
            (size as f32 * self.smallest_step()).to_bits()
        } else {
            (size << (23 - self.mantissa_bits)) + ((self.lowest - 1) << 23)
        }
    }
}

/// For a format whose code `one` is 1.
const fn fraction_encode(size: u32, one: u32, nearest: bool) -> u32 {
    let size = min(size, 1f32.to_bits());
    let product = significand(size) as u64 * one as u64;
    let code = ((product >> min(149 - (size >> 23), 63)) as u32).div_ceil(2);
    code - (!nearest && fraction_decode(code, one) > size) as u32
}

const fn fraction_decode(code: u32, one: u32) -> u32 {
    (code as f32 / one as f32).to_bits()
}

const fn round_shift(value: u32, shift: u32, nearest: bool) -> u32 {
    let bias = if nearest { (1 << (shift - 1)) - 1 + ((value >> shift) & 1) } else { 0 };
    (value + bias) >> shift
}

const fn significand(size: u32) -> u32 {
    (size & 0x7f_ffff) | 0x80_0000
}

const fn min(a: u32, b: u32) -> u32 {
    if a < b { a } else { b }
}
