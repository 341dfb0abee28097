//! Stochastic rounding, one value at a time. `shaders/codec_stochastic.wgsl` has the same steps.

use super::single::{E4M11, F16};
use super::{CodecCall, Fit, Format, Rounding};
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::call::Call;

/// 2^32 over the golden ratio.
const STRIDE: u32 = 0x9e37_79b9;

/// The 32 random bits that a [stochastic](Kernel::stochastic) kernel uses for each number of an item.
/// They are those of WGSL's `sp_noise`.
pub const fn noise(seed: u32, index: u32) -> [u32; 2] {
    let noise = Noise { seed, first: index };
    [noise.of_number(0), noise.of_number(1)]
}

/// That of a run of items, from number `first`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub seed: u32,
    pub first: u32,
}

impl Noise {
    /// Indices wrap.
    #[must_use]
    pub const fn after(self, items: u64) -> Self {
        Self { first: self.first.wrapping_add(items as u32), ..self }
    }

    #[inline(always)]
    pub const fn of_number(self, at: u32) -> u32 {
        let number = self.first.wrapping_mul(2).wrapping_add(at);
        scramble(number.wrapping_mul(STRIDE).wrapping_add(scramble(self.seed.wrapping_add(STRIDE))))
    }
}

#[inline(always)]
const fn scramble(given: u32) -> u32 {
    let first = (given ^ (given >> 16)).wrapping_mul(0x7feb_352d);
    let second = (first ^ (first >> 15)).wrapping_mul(0x846c_a68b);
    second ^ (second >> 16)
}

/// Whether `noise` falls within `rise` out of `run`.
#[inline(always)]
fn is_within(noise: u32, rise: u32, run: u32) -> bool {
    (u64::from(noise) * u64::from(run)) >> 32 < rise.into()
}

impl Format {
    /// The code of `value` by stochastic rounding, given 32 random bits: one of the two codes beside it, each as
    /// often as makes the mean right. A value that the format holds is never changed. Beyond the
    /// format's range, and for NaN, it rounds to nearest.
    pub fn encode_stochastic(self, value: f32, noise: u32) -> u16 {
        let (low, high) = self.range().into_inner();
        if !(low < value && value < high) {
            return self.encode(value, Rounding::Nearest);
        }
        let (code, size) = (self.encode(value, Rounding::Truncate), value.abs().to_bits());
        let away =
            code.wrapping_add_signed(if self == Self::Snorm16 && value < 0.0 { -1 } else { 1 });
        let share = |dropped: u32| {
            let significand = u64::from((size & 0x7f_ffff) | 0x80_0000);
            ((significand << 24) >> dropped.min(63)) as u32 & 0xff_ffff
        };
        let rises = match self {
            Self::E4m11 => noise >> 8 < share(E4M11.dropped_bits(size)),
            Self::F16 => noise >> 8 < share(F16.dropped_bits(size)),
            Self::Bf16 => noise >> 8 < share(16),
            Self::U16 => noise >> 8 < share(150 - (size >> 23)),
            Self::Unorm16 | Self::Snorm16 => {
                let units =
                    |end: f32| ((end - self.decode(code)).abs() * (1u64 << 39) as f32) as u32;
                is_within(noise, units(value), units(self.decode(away)))
            }
        };
        if rises { away } else { code }
    }
}

impl Fit {
    /// The code of `value` by stochastic rounding, given 32 random bits. A code's own value is never changed, even
    /// if it has been rounded to an `f32`. Beyond the range, and for NaN, it is [`encode`](Self::encode).
    pub fn encode_stochastic(self, value: f64, noise: u32) -> u16 {
        let code = self.encode(value);
        if !self.range().contains(&value) {
            return code;
        }
        // In coarser units than those of `exact_code`, so that a step has 32 bits.
        let step = self.in_units(self.step());
        let offset = self.in_units(value) - self.start() - step / 2 - i128::from(code) * step;
        let distance = (offset.abs() >> 13) as u32;
        let half_ulp = match f64::from(value as f32) == value {
            true => ((value as f32).abs().to_bits() >> 23).max(1) as i32 - 151,
            false => (value.abs().to_bits() >> 52) as i32 - 1074,
        };
        let rounding =
            u32::try_from(half_ulp - self.unit_exponent() - 13).map_or(0, |it| 1 << it.min(31));
        match distance > rounding + 16 && is_within(noise, distance, (step >> 13) as u32) {
            true if offset < 0 => code - 1,
            true => code.saturating_add(1).min(self.last),
            false => code,
        }
    }
}

impl Kernel {
    /// This [`pack`](Self::pack) or [`pack_fitted`](Self::pack_fitted) kernel with stochastic rounding, so that
    /// small changes to a stored field add up. Its [`noise`] follows from `seed` and each item's index, so every device
    /// gives the same bytes. Change the seed on every frame: that needs no new pipeline.
    ///
    /// # Errors
    /// If it is any other kernel.
    pub fn stochastic(self, seed: u32) -> Result<Self> {
        let noise = Some(Noise { seed, first: 0 });
        Ok(self.calling(Call::Codec(match *self.call() {
            Call::Codec(CodecCall::Pack(packing, _)) => CodecCall::Pack(packing, noise),
            Call::Codec(CodecCall::PackFitted(fits, _)) => CodecCall::PackFitted(fits, noise),
            _ => {
                let cause = format!(
                    "{} has no stochastic rounding: only `pack` and `pack_fitted` have",
                    self.id()
                );
                return Err(ErrorKind::Argument.because(cause));
            }
        })))
    }

    /// The kernel for what follows so many `items`, if you split a batch yourself. Only the noise of a
    /// [`stochastic`](Self::stochastic) kernel depends on an item's index.
    #[must_use]
    pub fn after(self, items: u64) -> Self {
        self.calling(Call::Codec(match *self.call() {
            Call::Codec(CodecCall::Pack(packing, Some(it))) => {
                CodecCall::Pack(packing, Some(it.after(items)))
            }
            Call::Codec(CodecCall::PackFitted(fits, Some(it))) => {
                CodecCall::PackFitted(fits, Some(it.after(items)))
            }
            _ => return self,
        }))
    }
}
