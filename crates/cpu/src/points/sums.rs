//! Sums over a set's points, in `f64`. `shaders/points/solve.wgsl` says what they are, and how they are used.
//!
//! The order in which a set is summed depends on its length alone, and not on the threads.

use std::convert::identity;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};
use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::lists::{Lists, Run, Set};
use crate::mover::transpose::load_items;
use crate::prefetch::fetch_ahead;
use crate::unrolled::each;

/// WGSL's `SpSums`.
pub(super) type Sums = [f64; 24];
pub(super) const WEIGHT: usize = 15;
pub(super) const SQUARES: usize = 16;

/// A longer run is summed in halves, so that no running sum loses digits.
pub(super) const LONGEST_RUN: usize = 512;

/// Fewer points are not worth handing to another thread.
const FEWEST_TO_SHARE: usize = 1 << 15;

/// A page downloads its code, so that has fewer special loops.
const IS_DOWNLOADED: bool = cfg!(target_family = "wasm");

const FETCHED_BYTES_AHEAD: usize = 1536;

/// Runs two tasks, perhaps at once.
pub type Join = fn(&mut (dyn FnMut() + Send), &mut (dyn FnMut() + Send));

/// WGSL's `SpFrame`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    pub centre: [f64; 3],
    pub unit: f64,
    pub axes: [[f64; 3]; 3],
    pub gain: f64,
    pub rest: [f64; 3],
}

/// WGSL's `SpSweep`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sweep {
    pub frames: [Frame; 2],
    pub weight_unit: f64,
}

impl Sweep {
    pub fn about(centres: [[f64; 3]; 2]) -> Self {
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        Self {
            frames: centres.map(|centre| Frame {
                centre,
                unit: 1.0,
                axes,
                gain: 0.0,
                rest: [0.0; 3],
            }),
            weight_unit: 1.0,
        }
    }
}

/// How the points are measured.
#[derive(Clone, Copy)]
pub(super) enum Measure<'a> {
    /// From these centres, and no more. It leaves out the misfit, and counts each whole square as across the first axis.
    About(&'a [[f64; 3]; 2]),
    Along(&'a Sweep),
}

pub(super) struct Adder<'a> {
    pub lists: Lists<'a>,
    pub level: Level,
    pub join: Option<Join>,
}

impl Adder<'_> {
    #[inline]
    pub fn sums(&self, set: &Set, measure: Measure<'_>) -> Sums {
        self.of_members(set, set.members.clone(), measure)
    }

    fn of_members(&self, set: &Set, members: Range<usize>, measure: Measure<'_>) -> Sums {
        if members.len() <= LONGEST_RUN {
            return self.lists.with_run(set, members, |run| self.of_run(run, measure));
        }
        let middle = members.start + (members.len() / 2).next_multiple_of(LONGEST_RUN);
        let [mut first, mut second] = [[0.0; 24]; 2];
        let mut front = || first = self.of_members(set, members.start..middle, measure);
        let mut back = || second = self.of_members(set, middle..members.end, measure);
        match self.join.filter(|_| members.len() >= 2 * FEWEST_TO_SHARE) {
            Some(join) => join(&mut front, &mut back),
            None => _ = (front(), back()),
        }
        std::array::from_fn(|at| first[at] + second[at])
    }

    fn of_run(&self, run: &Run<'_>, measure: Measure<'_>) -> Sums {
        macro_rules! compiled {
            ($($choice:tt),*) => {
                by_vectors!(self.level, simd => simd.vectorize(#[inline(always)] || add_up::<_, $($choice),*>(simd, run, measure)))
            };
        }
        let is_single = self.lists.number_bytes == 4;
        match (measure, is_single, self.lists.is_plane, run.weights.is_some()) {
            (Measure::Along(_), true, ..) => compiled!(4, false, true, true),
            (Measure::Along(_), false, ..) => compiled!(8, false, true, true),
            (_, true, true, false) if !IS_DOWNLOADED => compiled!(4, true, false, false),
            (_, true, _, false) => compiled!(4, false, false, false),
            (_, true, _, true) => compiled!(4, false, true, false),
            (_, false, true, false) if !IS_DOWNLOADED => compiled!(8, true, false, false),
            (_, false, _, false) if !IS_DOWNLOADED => compiled!(8, false, false, false),
            (_, false, ..) => compiled!(8, false, true, false),
        }
    }
}

/// Of numbers of `SIZE` bytes. A step takes the points that fill a vector, which for `f32` is two of `f64`.
#[inline(always)]
fn add_up<
    S: Simd,
    const SIZE: usize,
    const IS_PLANE: bool,
    const WEIGHS: bool,
    const TURNS: bool,
>(
    simd: S,
    run: &Run<'_>,
    measure: Measure<'_>,
) -> Sums {
    let (lanes, step) = (S::f64s::LEN, S::u8s::LEN / SIZE);
    // A closure takes an attribute only as an argument.
    let splat = identity(
        #[inline(always)]
        |number| S::f64s::splat(simd, number),
    );
    let sweep = match measure {
        Measure::Along(sweep) if TURNS => *sweep,
        Measure::About(centres) => Sweep::about(*centres),
        Measure::Along(_) => unreachable!("that turns"),
    };
    let places = S::f64s::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0][..lanes]);
    let mut sums = [splat(0.0); 24];
    let mut add = identity(
        #[inline(always)]
        |first: usize, is_last: bool| {
            let points = each!(side in 2 => {
                let bytes = &run.points[if IS_PLANE { 0 } else { side }][3 * SIZE * first..][..3 * S::u8s::LEN];
                (0..bytes.len().div_ceil(64)).for_each(|line| fetch_ahead(bytes, FETCHED_BYTES_AHEAD + 64 * line));
                load_items::<S, 3, SIZE>(simd, bytes)
            });
            let weights = match run.weights {
                Some(bytes) if WEIGHS => {
                    Some(S::u8s::from_slice(simd, &bytes[SIZE * first..][..S::u8s::LEN]).bitcast())
                }
                _ => None,
            };
            for half in 0..step / lanes {
                let left = run.count as f64 - (first + half * lanes) as f64;
                if is_last && left <= 0.0 {
                    break;
                }
                let mut weight = match weights {
                    Some(weights) => widened::<S, SIZE>(weights, half),
                    None => splat(1.0),
                };
                weight =
                    if is_last { places.simd_lt(left).select(weight, splat(0.0)) } else { weight };
                let is_absent = weight.simd_eq(0.0);
                let weight =
                    weight.simd_lt(0.0).select(splat(f64::NAN), weight * sweep.weight_unit);
                let pair = each!(side in 2 => {
                    let frame = &sweep.frames[if IS_PLANE { 0 } else { side }];
                    let moved = each!(i in 3 => widened::<S, SIZE>(points[side][i], half) - frame.centre[i]);
                    let moved = if WEIGHS || is_last { each!(i in 3 => is_absent.select(splat(0.0), moved[i])) } else { moved };
                    if TURNS { each!(i in 3 => dot(moved, each!(j in 3 => splat(frame.axes[j][i] * frame.unit))) - frame.rest[i]) } else { moved }
                });
                add_terms::<S, IS_PLANE, WEIGHS, TURNS>(&mut sums, pair, weight, &sweep);
            }
        },
    );
    (0..run.count / step).for_each(
        #[inline(always)]
        |at| add(at * step, false),
    );
    if !run.count.is_multiple_of(step) {
        add(run.count / step * step, true);
    }

    for round in 1..=lanes.ilog2() {
        for at in 0..24 >> round {
            let (even, odd) = sums[2 * at].deinterleave(sums[2 * at + 1]);
            sums[at] = even + odd;
        }
    }
    let mut all = [0.0; 24];
    all.chunks_exact_mut(lanes)
        .zip(sums)
        .for_each(|(numbers, vector)| numbers.copy_from_slice(cast_slice(vector.as_slice())));
    if !WEIGHS {
        (all[WEIGHT], all[21]) = (run.count as f64, run.count as f64);
    }
    if IS_PLANE {
        (all[1], all[2], all[6]) = (all[4], all[8], all[9]);
        (all[12], all[13], all[14]) = (all[3], all[7], all[11]);
        (all[17], all[19]) = (all[0] + all[5] + all[10], all[0] + all[5] + all[10]);
    }
    all
}

#[inline(always)]
fn add_terms<S: Simd, const IS_PLANE: bool, const WEIGHS: bool, const TURNS: bool>(
    sums: &mut [S::f64s; 24],
    pair @ [x, y]: [[S::f64s; 3]; 2],
    weight: S::f64s,
    Sweep { frames, .. }: &Sweep,
) {
    let weighted = each!(side in 2 => each!(i in 3 => if WEIGHS { pair[side][i] * weight } else { pair[side][i] }));
    for column in 0..3 {
        for row in 0..if IS_PLANE { column + 1 } else { 3 } {
            sums[4 * column + row] = weighted[1][row].mul_add(x[column], sums[4 * column + row]);
        }
        sums[4 * column + 3] += weighted[0][column];
        if !IS_PLANE {
            sums[12 + column] += weighted[1][column];
            for side in 0..2 {
                let at = SQUARES + 2 * side + usize::from(column > 0 || !TURNS);
                sums[at] = weighted[side][column].mul_add(pair[side][column], sums[at]);
            }
        }
    }
    if TURNS {
        let miss = each!(i in 3 => y[i].mul_add(frames[1].gain, x[i] * -frames[0].gain));
        sums[20] = dot(miss, miss).mul_add(weight, sums[20]);
    }
    if WEIGHS {
        sums[WEIGHT] += weight;
        sums[21] = weight.mul_add(weight, sums[21]);
    }
}

#[inline(always)]
fn widened<S: Simd, const SIZE: usize>(numbers: S::f32s, half: usize) -> S::f64s {
    if SIZE == 8 {
        return numbers.bitcast();
    }
    let (low, high) = numbers.widen();
    if half == 0 { low } else { high }
}

#[inline(always)]
fn dot<S: Simd, V: SimdFloat<S>>(a: [V; 3], b: [V; 3]) -> V {
    a[2].mul_add(b[2], a[1].mul_add(b[1], a[0] * b[0]))
}
