//! Sums over one set, with a point's coordinates as the lanes of a vector.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};

use crate::prefetch::fetch_ahead;

/// A source with its weight, and a target with a zero.
pub(super) type Pair = [[f64; 4]; 2];

/// A running sum over more points than this would lose digits.
const LONGEST_RUN: usize = 32;

/// A point counts as `point * unit + shift`.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub unit: f64,
    pub shift: [f64; 3],
}

/// Of (y, 1) (x, 1)ᵀ as four columns, and then of each coordinate's square in x and in y.
pub(super) fn moments(level: Level, pairs: &[Pair], frames: &[Frame; 2]) -> [[f64; 4]; 6] {
    in_halves(pairs, &|run| {
        dispatch!(level, simd => {
            let mut sums = [f64x4::splat(simd, 0.0); 6];
            let [of_x, of_y] = [Lanes::of(simd, frames[0]), Lanes::of(simd, frames[1])];
            for [source, target] in run {
                let (x, y) = (of_x.apply(source), of_y.apply(target));
                let weighted = y * source[3];
                for column in 0..3 {
                    sums[column] = weighted.mul_add(x[column], sums[column]);
                }
                sums[3] += weighted;
                sums[4] = (x * source[3]).mul_add(x, sums[4]);
                sums[5] = weighted.mul_add(y, sums[5]);
            }
            sums.map(Into::into)
        })
    })
}

/// Of the square of y − `map` · (x, 1), whose last row is (0, 0, 0, 1). Meanwhile it asks for `next`.
pub(super) fn misfit(
    level: Level,
    pairs: &[Pair],
    frames: &[Frame; 2],
    map: &[[f64; 4]; 4],
    next: [&[u8]; 2],
) -> f64 {
    for list in next {
        list.chunks(64).take(LONGEST_RUN).for_each(|line| fetch_ahead(line, 0));
    }
    let [[x, y, z, _]] = in_halves(pairs, &|run| {
        dispatch!(level, simd => {
            let mut sum = f64x4::splat(simd, 0.0);
            let [of_x, of_y] = [Lanes::of(simd, frames[0]), Lanes::of(simd, frames[1])];
            for [source, target] in run {
                let x = of_x.apply(source);
                let mut rest = of_y.apply(target) - f64x4::simd_from(simd, map[3]);
                for column in 0..3 {
                    rest = (-f64x4::simd_from(simd, map[column])).mul_add(x[column], rest);
                }
                sum = (rest * source[3]).mul_add(rest, sum);
            }
            [sum.into()]
        })
    });
    x + y + z
}

fn in_halves<const N: usize>(
    pairs: &[Pair],
    run: &impl Fn(&[Pair]) -> [[f64; 4]; N],
) -> [[f64; 4]; N] {
    if pairs.len() <= LONGEST_RUN {
        return run(pairs);
    }
    let (first, second) = pairs.split_at(pairs.len() / 2);
    let (mut sums, others) = (in_halves(first, run), in_halves(second, run));
    sums.as_flattened_mut()
        .iter_mut()
        .zip(others.as_flattened())
        .for_each(|(sum, other)| *sum += other);
    sums
}

/// A frame, which gives a point a last lane of one.
struct Lanes<S: Simd>(f64x4<S>, f64x4<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn of(simd: S, Frame { unit, shift: [x, y, z] }: Frame) -> Self {
        Self(
            f64x4::simd_from(simd, [unit, unit, unit, 0.0]),
            f64x4::simd_from(simd, [x, y, z, 1.0]),
        )
    }

    #[inline(always)]
    fn apply(&self, point: &[f64; 4]) -> f64x4<S> {
        f64x4::simd_from(self.0.simd, *point).mul_add(self.0, self.1)
    }
}
