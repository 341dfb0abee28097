//! The fitted codecs, as loops over lanes of `f64` that have no branch.

use std::array::from_fn;

use sigmapack_gpu::codec::{Fit, Noise};

/// The values that are converted together. Even lanes take the first fit, and odd ones the second.
const LANES: usize = 32;

/// 2^52. In a sum with it, a smaller number is rounded to a whole one, left in the low bits.
const WHOLE: f64 = 4_503_599_627_370_496.0;

#[inline(always)]
fn lanes<T>(fits: [Fit; 2], of: impl Fn(Fit) -> T) -> [T; LANES] {
    from_fn(|lane| of(fits[lane % 2]))
}

/// Floats propose each code. Only a value within their error of a tie, or of its noise, goes to the exact encoder.
#[inline(always)]
pub(crate) fn pack(fits: [Fit; 2], noise: Option<Noise>, pairs: &[u8], texels: &mut [u8]) {
    let (low, high) =
        (lanes(fits, |fit| *fit.range().start()), lanes(fits, |fit| *fit.range().end()));
    let (density, of_nan) =
        (lanes(fits, |fit| fit.step().recip()), lanes(fits, |fit| u64::from(fit.encode(f64::NAN))));
    let values = pairs.as_chunks::<4>().0.as_chunks::<LANES>().0;
    let last = lanes(fits, |fit| f64::from(fit.encode(f64::INFINITY)));
    let blocks = values.iter().zip(texels.as_chunks_mut::<2>().0.as_chunks_mut::<LANES>().0);
    for (first, (values, codes)) in (0..).step_by(LANES / 2).zip(blocks) {
        let noise = noise.map(|noise| noise.after(first));
        let (value, mut doubts) =
            (|i: usize| f64::from(f32::from_ne_bytes(values[i])), [0u64; LANES]);
        for i in 0..LANES {
            let capped = if value(i) < high[i] { value(i) } else { high[i] };
            let steps = (if capped > low[i] { capped - low[i] } else { 0.0 }) * density[i];
            let mut nearest = steps + WHOLE;
            let offset = steps - (nearest - WHOLE);
            doubts[i] = u64::from(offset.abs() > 0.499_999);
            if let Some(noise) = noise {
                let threshold =
                    f64::from((noise.of_number(i as u32) >> 1) as i32) / 2_147_483_648.0;
                let moves =
                    (threshold < offset.abs()) & (low[i] <= value(i)) & (value(i) <= high[i]);
                let own_rounding = value(i).abs() * density[i] * f64::from(f32::EPSILON) + 1e-6;
                nearest += if moves { 1f64.copysign(offset) } else { 0.0 };
                let is_special = (offset.abs() < own_rounding) | (nearest - WHOLE > last[i]);
                doubts[i] |=
                    u64::from(((threshold - offset.abs()).abs() < 1e-6) | (moves & is_special));
            }
            codes[i] = (if value(i).is_nan() { of_nan[i] } else { nearest.to_bits() } as u16)
                .to_be_bytes();
        }
        if doubts.iter().sum::<u64>() > 0 {
            for i in (0..LANES).filter(|&i| doubts[i] != 0) {
                let code = match noise {
                    Some(noise) => {
                        fits[i % 2].encode_stochastic(value(i), noise.of_number(i as u32))
                    }
                    None => fits[i % 2].encode(value(i)),
                };
                codes[i] = code.to_be_bytes();
            }
        }
    }
}

#[inline(always)]
pub(crate) fn unpack(fits: [Fit; 2], texels: &[u8], pairs: &mut [u8]) {
    let (low, step) = (lanes(fits, |fit| *fit.range().start()), lanes(fits, Fit::step));
    let nodata = lanes(fits, |fit| 65536 - i32::from(fit.has_nodata()));
    let codes = texels.as_chunks::<2>().0.as_chunks::<LANES>().0;
    for (codes, values) in codes.iter().zip(pairs.as_chunks_mut::<4>().0.as_chunks_mut::<LANES>().0)
    {
        for i in 0..LANES {
            let code = i32::from(u16::from_be_bytes(codes[i]));
            let value = (low[i] + f64::from(code) * step[i]) as f32;
            values[i] = if code == nodata[i] { f32::NAN } else { value }.to_ne_bytes();
        }
    }
}
