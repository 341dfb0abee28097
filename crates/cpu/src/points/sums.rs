//! The sums over each set's points. Each takes numbers that are `given` for the set, and fills `sums`.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Numbers;
use super::tiles::{Pair, Tiles};
use crate::unrolled::each;

pub(super) const MOST_GIVEN: usize = 24;
pub(super) const MOST_SUMS: usize = 18;

const EVERY_SET: u64 = u64::MAX;

/// Passed by its name alone, `add` might not be inlined, and would lose the instruction set.
macro_rules! sum {
    ($tiles:ident, $add:ident, moves: $moves:literal, $($argument:expr),*) => {
        dispatch!($tiles.level, simd => $tiles.sum::<_, _, _, $moves>(
            simd,
            $($argument,)*
            #[inline(always)]
            |given, pair, sums| $add(given, pair, sums),
        ))
    };
}

impl Tiles {
    pub fn totals(&mut self, sums: &mut [Numbers]) {
        sum!(self, totals, moves: false, EVERY_SET, &[], sums);
    }

    pub fn framed_moments(&mut self, given: &[Numbers], sums: &mut [Numbers]) {
        sum!(self, framed_moments, moves: true, EVERY_SET, given, sums);
    }

    /// It may pass over the sets that have no bit in `wanted`.
    pub fn turned_moments(&mut self, wanted: u64, given: &[Numbers], sums: &mut [Numbers]) {
        sum!(self, turned_moments, moves: true, wanted, given, sums);
    }

    pub fn misfit(&mut self, given: &[Numbers], sums: &mut [Numbers]) {
        sum!(self, misfit, moves: false, EVERY_SET, given, sums);
    }
}

/// The weight, and for each side the sizes of its coordinates, and its weighted points.
#[inline(always)]
fn totals<S: Simd>(_: &[S::f64s; 0], pair: &mut Pair<S>, sums: &mut [S::f64s; 9]) {
    sums[0] += pair.weight;
    for (side, point @ [x, y, z]) in pair.points.into_iter().enumerate() {
        sums[1 + 4 * side] += x.abs() + y.abs() + z.abs();
        for (number, sum) in point.into_iter().zip(&mut sums[2 + 4 * side..]) {
            *sum = number.mul_add(pair.weight, *sum);
        }
    }
}

/// Multiplies each side's point by a unit and shifts it, and then adds their [`moments`].
#[inline(always)]
fn framed_moments<S: Simd>(given: &[S::f64s; 8], pair: &mut Pair<S>, sums: &mut [S::f64s; 18]) {
    pair.points = each!(side in 2 => each!(i in 3 => {
        pair.points[side][i].mul_add(given[4 * side], given[4 * side + 1 + i])
    }));
    moments(pair, sums);
}

/// Takes a centre from each side's point and measures it along three axes, and then adds their [`moments`].
#[inline(always)]
fn turned_moments<S: Simd>(given: &[S::f64s; 24], pair: &mut Pair<S>, sums: &mut [S::f64s; 18]) {
    pair.points = each!(side in 2 => {
        let point = each!(i in 3 => pair.points[side][i] - given[12 * side + i]);
        each!(axis in 3 => dot(point, each!(i in 3 => given[12 * side + 3 + 3 * axis + i])))
    });
    moments(pair, sums);
}

/// The weighted square of `shrink` y − `offset` − `map` x, which are given in that order.
#[inline(always)]
fn misfit<S: Simd>(given: &[S::f64s; 13], pair: &mut Pair<S>, sums: &mut [S::f64s; 1]) {
    let [x, y] = pair.points;
    let rest = each!(row in 3 => {
        let mut rest = y[row].mul_add(given[0], -given[1 + row]);
        for column in 0..3 {
            rest = x[column].mul_add(-given[4 + 3 * column + row], rest);
        }
        rest
    });
    sums[0] = dot(rest, rest).mul_add(pair.weight, sums[0]);
}

/// The weight, each side's weighted squares and points, and the weighted y xᵀ.
#[inline(always)]
fn moments<S: Simd>(&mut Pair { weight, points }: &mut Pair<S>, sums: &mut [S::f64s; 18]) {
    let weighted = each!(side in 2 => each!(i in 3 => points[side][i] * weight));
    sums[0] += weight;
    for side in 0..2 {
        sums[1 + 4 * side] += dot(weighted[side], points[side]);
        for i in 0..3 {
            sums[2 + 4 * side + i] += weighted[side][i];
        }
    }
    for at in 0..9 {
        sums[9 + at] = weighted[1][at % 3].mul_add(points[0][at / 3], sums[9 + at]);
    }
}

#[inline(always)]
fn dot<S: Simd, V: SimdFloat<S>>(a: [V; 3], b: [V; 3]) -> V {
    a[2].mul_add(b[2], a[1].mul_add(b[1], a[0] * b[0]))
}
