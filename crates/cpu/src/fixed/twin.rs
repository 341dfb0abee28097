//! Normalization in 16 bits, on SIMD lanes. `shaders/fixed.wgsl` has the same steps, and explains them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Method;
use crate::mover::transpose::{from_lanes, to_lanes};

/// Raw speeds: one for all vectors, or the bytes of one for each.
#[derive(Clone, Copy)]
pub(super) enum Speeds<'a> {
    All(i32),
    Each(&'a [u8]),
}

pub(super) fn run<const N: usize>(
    level: Level,
    method: Method,
    vectors: &[u8],
    speeds: Speeds<'_>,
    output: &mut [u8],
) {
    dispatch!(level, simd => normalize_slice::<_, N>(simd, method, vectors, speeds, output));
}

/// Each step takes as many vectors as a register holds `i16`, in two groups of 32-bit lanes.
#[inline(always)]
fn normalize_slice<S: Simd, const N: usize>(
    simd: S,
    method: Method,
    vectors: &[u8],
    speeds: Speeds<'_>,
    output: &mut [u8],
) {
    let bytes = S::u8s::LEN;
    let steps = vectors.chunks_exact(N * bytes).zip(output.chunks_exact_mut(N * bytes));
    for (step, (vectors, output)) in steps.enumerate() {
        let speeds = match speeds {
            Speeds::All(speed) => [S::i32s::splat(simd, speed); 2],
            Speeds::Each(speeds) => load(simd, &speeds[step * bytes..]),
        };
        let mut groups = [[S::f32s::splat(simd, 0.0); N]; 2];
        for i in 0..N {
            let [low, high] = load(simd, &vectors[i * bytes..]);
            groups.as_flattened_mut()[2 * i] = low.bitcast();
            groups.as_flattened_mut()[2 * i + 1] = high.bitcast();
        }
        let groups = [
            normalize_group::<S, N>(method, groups[0], speeds[0]),
            normalize_group::<S, N>(method, groups[1], speeds[1]),
        ];
        for (pair, output) in
            groups.as_flattened().chunks_exact(2).zip(output.chunks_exact_mut(bytes))
        {
            let (low, high): (S::i32s, S::i32s) = (pair[0].bitcast(), pair[1].bitcast());
            low.saturating_narrow(high).to_bytes().store_slice(output);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> [S::i32s; 2] {
    S::u8s::from_slice(simd, &bytes[..S::u8s::LEN]).bitcast::<S::i16s>().widen().into()
}

/// The words are integers: they are typed as floats only for the transposition.
#[inline(always)]
fn normalize_group<S: Simd, const N: usize>(
    method: Method,
    words: [S::f32s; N],
    speed: S::i32s,
) -> [S::f32s; N] {
    let mut words = to_lanes::<S, N, 4>(words);
    let mut v = [speed; N];
    for (component, word) in v.iter_mut().zip(words) {
        *component = word.bitcast();
    }
    let v = match method {
        Method::Sgdk if N == 2 => sgdk::<S, N>(v, speed),
        Method::Nearest => exact::<S, N, true>(v, speed),
        _ => exact::<S, N, false>(v, speed),
    };
    for (component, word) in v.iter().zip(&mut words) {
        *word = component.bitcast();
    }
    from_lanes::<S, N, 4>(words)
}

/// Results may be +32768, which saturates when they are narrowed.
#[inline(always)]
fn exact<S: Simd, const N: usize, const NEAREST: bool>(
    mut v: [S::i32s; N],
    speed: S::i32s,
) -> [S::i32s; N] {
    let mut square = S::u32s::splat(speed.token(), 0);
    for component in v {
        square += (component * component).cast_unsigned();
    }
    let unit = square.max(1).to_float::<S::f32s>().sqrt().recip();
    if NEAREST && let Some(results) = if_clear_of_midpoints::<S, N>(v, speed, unit) {
        return results;
    }
    for component in &mut v {
        let signed = *component * speed;
        let scaled = signed.unsigned_abs();
        let estimate = scaled.cast_signed().to_float::<S::f32s>() * unit;
        let size = if NEAREST {
            let below = estimate.to_int::<S::i32s>().min(32767).cast_unsigned();
            let midpoint = below + below + 1;
            is_product_less::<S>([midpoint * midpoint, square], [scaled + scaled; 2])
                .select(below + 1, below)
        } else {
            let closest = (estimate + 0.5).to_int::<S::i32s>().cast_unsigned();
            is_product_less::<S>([scaled; 2], [closest * closest, square])
                .select(closest - 1, closest)
        };
        *component = signed.simd_lt(0).select(-size.cast_signed(), size.cast_signed());
    }
    v
}

/// The rounded estimates, unless one is so near a midpoint that only integers can decide.
///
/// An estimate has been rounded to 24 bits five times (the square's counts half), so it is within
/// 2^-21 of the speed. At the speeds of a game, few vectors in a thousand come that near.
#[inline(always)]
fn if_clear_of_midpoints<S: Simd, const N: usize>(
    mut v: [S::i32s; N],
    speed: S::i32s,
    unit: S::f32s,
) -> Option<[S::i32s; N]> {
    const ERROR: f32 = 1.0 / (1 << 21) as f32;
    let speed = speed.to_float::<S::f32s>();
    let (scale, mut farthest) = (speed * unit, S::f32s::splat(unit.token(), 0.0));
    for component in &mut v {
        let estimate = component.to_float::<S::f32s>() * scale;
        let rounded = estimate.round_ties_even();
        farthest = farthest.max((estimate - rounded).abs());
        *component = rounded.to_int();
    }
    speed.abs().mul_add(ERROR, farthest).simd_lt(0.5).all_true().then_some(v)
}

#[inline(always)]
fn is_product_less<S: Simd>([a, b]: [S::u32s; 2], [c, d]: [S::u32s; 2]) -> S::mask32s {
    let (left, right) = (a.widening_mul(b), c.widening_mul(d));
    left.0.simd_lt(right.0).narrow(left.1.simd_lt(right.1))
}

#[inline(always)]
fn sgdk<S: Simd, const N: usize>(mut v: [S::i32s; N], speed: S::i32s) -> [S::i32s; N] {
    let (half_x, half_y) = (v[0].abs() >> 1, v[1].abs() >> 1);
    let sum = half_x * half_x + half_y * half_y;
    let log_sum = sum
        .simd_le(523_264)
        .select(sgdk_log::<S>(sum >> 4), sgdk_integer_log::<S>((sum + 511) >> 10) << 6);
    let shared_log = sgdk_log::<S>(speed.abs()) - (log_sum >> 1);
    let on_axis = v[0].simd_eq(0) | v[1].simd_eq(0);
    for component in &mut v {
        let size = sgdk_power::<S>(shared_log + sgdk_log::<S>(component.abs())).min(speed.abs());
        let along = on_axis.select(speed, speed.simd_lt(0).select(-size, size));
        *component = wrap::<S>(along * component.clamp(-1, 1));
    }
    v
}

/// The exponent of the mantissa's 64th power. Six squarings err by 4e-6, and the nearest that any
/// entry comes to a step is 5e-5; a test checks them all.
#[inline(always)]
pub(super) fn sgdk_log<S: Simd>(i: S::i32s) -> S::i32s {
    let value = i.to_float::<S::f32s>();
    let mut power = S::f32s::from_bits((value.to_bits() & 0x7f_ffff) | 1f32.to_bits());
    for _ in 0..6 {
        power *= power;
    }
    let floor = ((exponent::<S>(value) - 6) << 6) + exponent::<S>(power);
    let toward_zero = (i.simd_lt(64) & (i & (i - 1)).simd_ne(0)).select(floor + 1, floor);
    i.simd_eq(0).select(i, toward_zero)
}

#[inline(always)]
fn sgdk_integer_log<S: Simd>(n: S::i32s) -> S::i32s {
    let low = exponent::<S>(((n & 0xffff) | 1).to_float());
    n.simd_gt(0xffff).select(low + 16, low)
}

#[inline(always)]
fn sgdk_power<S: Simd>(t: S::i32s) -> S::i32s {
    let linear = (t * 44) >> 6;
    let square = wrap::<S>((linear * linear) >> 6);
    let cube = wrap::<S>((square * linear) >> 6);
    wrap::<S>(linear + (square >> 1) + ((cube * 10) >> 6) + 64)
}

#[inline(always)]
fn exponent<S: Simd>(positive: S::f32s) -> S::i32s {
    (positive.to_bits() >> 23).cast_signed() - 127
}

#[inline(always)]
fn wrap<S: Simd>(n: S::i32s) -> S::i32s {
    (n << 16) >> 16
}
