//! Normalization in 32 bits, as loops that the compiler turns into lanes of `f64`.

use fearless_simd::{Level, dispatch};

use super::Method;
use super::raw::WHOLE;
use super::twin::Speeds;
use crate::BLOCK;

type Word = [u8; 4];

pub(super) fn run<const N: usize>(
    level: Level,
    method: Method,
    vectors: &[u8],
    speeds: Speeds<'_>,
    output: &mut [u8],
) {
    let vectors = vectors.as_chunks::<4>().0.as_chunks::<N>().0.as_chunks().0;
    let results = output.as_chunks_mut::<4>().0.as_chunks_mut::<N>().0.as_chunks_mut().0;
    for (at, (vectors, results)) in vectors.iter().zip(results).enumerate() {
        let speeds = match speeds {
            Speeds::All(speed) => &[speed.to_ne_bytes(); BLOCK],
            Speeds::Each(speeds) => &speeds.as_chunks::<4>().0.as_chunks().0[at],
        };
        match method {
            Method::Nearest => {
                dispatch!(level, _simd => block::<N, true>(vectors, speeds, results))
            }
            _ => dispatch!(level, _simd => block::<N, false>(vectors, speeds, results)),
        }
    }
}

/// An estimate has been rounded under eight times, so only within 2^-50 of itself from a boundary
/// must integers decide.
#[inline(always)]
fn block<const N: usize, const NEAREST: bool>(
    vectors: &[[Word; N]; BLOCK],
    speeds: &[Word; BLOCK],
    results: &mut [[Word; N]; BLOCK],
) {
    const ERROR: f64 = 1.0 / (1u64 << 50) as f64;
    let mut scales = [0.0; BLOCK];
    for ((scale, vector), &speed) in scales.iter_mut().zip(vectors).zip(speeds) {
        *scale = f64::from(i32::from_ne_bytes(speed))
            / (rough_square(vector) + f64::MIN_POSITIVE).sqrt();
    }
    let mut doubts = [0u64; BLOCK];
    for item in 0..BLOCK {
        for i in 0..N {
            let estimate = f64::from(i32::from_ne_bytes(vectors[item][i])) * scales[item];
            let size = estimate.abs();
            // Truncation is rounding, half a unit down.
            let centred = if NEAREST { size } else { size - 0.5 };
            let whole = centred + WHOLE - WHOLE;
            let is_near = 0.5 - (centred - whole).abs() < size * ERROR;
            doubts[item] |= u64::from(is_near | (size > i32::MAX.into()));
            results[item][i] = ((whole.copysign(estimate) + WHOLE).to_bits() as u32).to_ne_bytes();
        }
    }
    if doubts != [0; BLOCK] {
        for item in (0..BLOCK).filter(|&item| doubts[item] != 0) {
            let (vector, speed) =
                (vectors[item].map(i32::from_ne_bytes), i32::from_ne_bytes(speeds[item]));
            results[item] = decide(NEAREST, vector, speed, scales[item]).map(i32::to_ne_bytes);
        }
    }
}

#[inline(always)]
fn rough_square<const N: usize>(vector: &[Word; N]) -> f64 {
    let mut square = 0.0;
    for &word in vector {
        let component = f64::from(i32::from_ne_bytes(word));
        square += component * component;
    }
    square
}

/// Compares squares at the boundary that is nearest to each estimate.
fn decide<const N: usize>(is_nearest: bool, vector: [i32; N], speed: i32, scale: f64) -> [i32; N] {
    let square: u128 = vector.iter().map(|&component| i64::from(component).pow(2) as u128).sum();
    vector.map(|component| {
        let (scaled, half) = (i64::from(component) * i64::from(speed), u128::from(is_nearest));
        let above =
            ((f64::from(component) * scale).abs() + if is_nearest { 1.0 } else { 0.5 }) as u64;
        let is_short = 4 * u128::from(scaled.unsigned_abs()).pow(2)
            < (2 * u128::from(above) - half).pow(2) * square;
        ((above as i64 - i64::from(is_short)) * scaled.signum()).min(i32::MAX.into()) as i32
    })
}
