//! The sums over each set's points. Each takes numbers that are `given` for the set, and fills `sums`.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Numbers;
use super::tiles::{Pair, Tiles};
use crate::lanes::each;

pub(super) const MOST_GIVEN: usize = 24;
pub(super) const MOST_SUMS: usize = 18;

const EVERY_SET: u64 = u64::MAX;

impl Tiles {
    /// The weight, and for each side the sizes of its coordinates, and its weighted points.
    pub fn totals(&mut self, sums: &mut [Numbers]) {
        dispatch!(self.level, simd => self.sum::<_, 0, 9, false>(simd, EVERY_SET, &[], sums, #[inline(always)] |_, pair, sums| {
            sums[0] += pair.weight;
            for (side, [x, y, z]) in pair.points.into_iter().enumerate() {
                sums[1 + 4 * side] += x.abs() + y.abs() + z.abs();
                for i in 0..3 {
                    sums[2 + 4 * side + i] = pair.points[side][i].mul_add(pair.weight, sums[2 + 4 * side + i]);
                }
            }
        }));
    }

    /// Multiplies each side's points by a unit and shifts them, and gives their [`moments`].
    pub fn framed_moments(&mut self, given: &[Numbers], sums: &mut [Numbers]) {
        dispatch!(self.level, simd => self.sum::<_, 8, 18, true>(simd, EVERY_SET, given, sums, #[inline(always)] |given, pair, sums| {
            pair.points = each!(side in 2 => each!(i in 3 => {
                pair.points[side][i].mul_add(given[4 * side], given[4 * side + 1 + i])
            }));
            moments(pair, sums);
        }));
    }

    /// Takes a centre from each side's points and measures them along three axes, and gives their
    /// [`moments`]. It may pass over the sets that have no bit in `wanted`.
    pub fn turned_moments(&mut self, wanted: u64, given: &[Numbers], sums: &mut [Numbers]) {
        dispatch!(self.level, simd => self.sum::<_, 24, 18, true>(simd, wanted, given, sums, #[inline(always)] |given, pair, sums| {
            pair.points = each!(side in 2 => {
                let point = each!(i in 3 => pair.points[side][i] - given[12 * side + i]);
                each!(axis in 3 => dot(point, each!(i in 3 => given[12 * side + 3 + 3 * axis + i])))
            });
            moments(pair, sums);
        }));
    }

    /// The weighted square of `shrink` y − `offset` − `map` x, which are given in that order.
    pub fn misfit(&mut self, given: &[Numbers], sums: &mut [Numbers]) {
        dispatch!(self.level, simd => self.sum::<_, 13, 1, false>(simd, EVERY_SET, given, sums, #[inline(always)] |given, pair, sums| {
            let [x, y] = pair.points;
            let rest = each!(row in 3 => {
                let mut rest = y[row].mul_add(given[0], -given[1 + row]);
                for column in 0..3 {
                    rest = x[column].mul_add(-given[4 + 3 * column + row], rest);
                }
                rest
            });
            sums[0] = dot(rest, rest).mul_add(pair.weight, sums[0]);
        }));
    }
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
