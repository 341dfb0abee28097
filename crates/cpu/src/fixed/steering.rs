//! Moving toward a target, and what goes with it: the definitions, and the twin.

use std::array::from_fn;

use sigmapack_gpu::fixed::Raw;

use super::exact::{square, to_speed};
use super::raw::{WHOLE, narrow, widen};
use super::twin::Speeds;
use crate::BLOCK;

/// Moves `position` toward `target`. It lands exactly on a target that is no farther than `speed`, and otherwise adds the
/// correctly rounded step, however far apart they are. A negative speed flees, and saturates.
pub fn move_toward<T: Raw, const N: usize>(position: [T; N], target: [T; N], speed: T) -> [T; N] {
    if is_within(position, target, speed) {
        return target;
    }
    let step = to_speed(offset(position, target), speed.widen(), true);
    from_fn(|i| T::saturate((position[i].widen() + step[i]).into()))
}

/// Whether `point` is no farther from `centre` than `radius`, exactly.
pub fn is_within<T: Raw, const N: usize>(point: [T; N], centre: [T; N], radius: T) -> bool {
    u128::try_from(radius.widen()).is_ok_and(|it| square(offset(centre, point)) <= it * it)
}

/// `vector` itself if it is no longer than `limit`, and otherwise `vector` at that length, rounded toward zero.
/// So the result is never longer. A negative limit counts as zero.
pub fn clamp_length<T: Raw, const N: usize>(vector: [T; N], limit: T) -> [T; N] {
    if is_within(vector, [T::saturate(0); N], limit) {
        return vector;
    }
    to_speed(vector.map(T::widen), limit.widen().max(0), false).map(|it| T::saturate(it.into()))
}

fn offset<T: Raw, const N: usize>(from: [T; N], to: [T; N]) -> [i64; N] {
    from_fn(|i| to[i].widen() - from[i].widen())
}

/// A block of vectors.
type Vectors<const N: usize, const BYTES: usize> = [[[u8; BYTES]; N]; BLOCK];

/// The twin, as loops that the compiler turns into lanes of `f64`.
#[inline(always)]
pub(super) fn run<const N: usize, const BYTES: usize>(
    inputs: &[&[u8]],
    speeds: Speeds<'_>,
    output: &mut [u8],
) {
    let blocks = |port: usize| inputs[port].as_chunks().0.as_chunks().0.as_chunks().0;
    let (positions, targets) = (blocks(0), blocks(1));
    let results = output.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0;
    for (at, results) in results.iter_mut().enumerate() {
        let mut own = [0; BLOCK];
        match speeds {
            Speeds::All(speed) => own.fill(speed),
            Speeds::Each(all) => {
                let all: &[[u8; BYTES]; BLOCK] = &all.as_chunks().0.as_chunks().0[at];
                own.iter_mut().zip(all).for_each(|(own, bytes)| *own = widen(bytes));
            }
        }
        block::<N, BYTES>(&positions[at], &targets[at], &own, results);
    }
}

/// Only within 2^-50 of itself from a midpoint must integers decide a step. Whether it lands needs no such
/// care, since a step of nearly the whole way rounds to it.
#[inline(always)]
fn block<const N: usize, const BYTES: usize>(
    positions: &Vectors<N, BYTES>,
    targets: &Vectors<N, BYTES>,
    speeds: &[i32; BLOCK],
    results: &mut Vectors<N, BYTES>,
) {
    const ERROR: f64 = 1.0 / (1u64 << 50) as f64;
    let most = f64::from(i32::MAX >> (32 - 8 * BYTES));
    let start = |item: usize, i: usize| f64::from(widen(&positions[item][i]));
    let offset = |item: usize, i: usize| f64::from(widen(&targets[item][i])) - start(item, i);
    let mut doubts = [0u64; BLOCK];
    for item in 0..BLOCK {
        let mut square = f64::MIN_POSITIVE;
        for i in 0..N {
            square += offset(item, i) * offset(item, i);
        }
        let share = f64::from(speeds[item]) / square.sqrt();
        #[expect(clippy::needless_range_loop, reason = "it is the axis of three arrays")]
        for i in 0..N {
            let estimate = offset(item, i) * if share < 1.0 { share } else { 1.0 };
            let step = estimate + WHOLE - WHOLE;
            let moved = start(item, i) + step;
            let is_near = 0.5 - (estimate - step).abs() < estimate.abs() * ERROR;
            doubts[item] |= u64::from(is_near | (moved.abs() > most));
            narrow((moved + WHOLE).to_bits() as u32, &mut results[item][i]);
        }
    }
    if doubts != [0; BLOCK] {
        for item in (0..BLOCK).filter(|&item| doubts[item] != 0) {
            let [position, target] = [positions, targets].map(|all| all[item].map(|it| widen(&it)));
            for (moved, bytes) in
                move_toward(position, target, speeds[item]).into_iter().zip(&mut results[item])
            {
                narrow(moved.clamp(!(most as i32), most as i32) as u32, bytes);
            }
        }
    }
}
