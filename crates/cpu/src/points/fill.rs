//! Copies runs of points from the lists into the rows of a tile.

use std::ops::Range;

use bytemuck::{Pod, cast_slice};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use sigmapack_gpu::points::Point;

use super::lists::{List, Lists, NOWHERE};
use super::tiles::{RUNS, Row};
use crate::mover::load_quads;
use crate::unrolled::each;

impl Lists<'_> {
    /// Copies the points of so many `sides` into `rows`. A bad index or weight leaves NaN there.
    pub fn fill(
        &self,
        level: Level,
        point: Point,
        sides: usize,
        runs: [Range<usize>; RUNS],
        rows: &mut [Row],
    ) {
        match point {
            Point::Vec3 => self.fill_as::<f32, 3>(level, sides, runs, rows),
            Point::Vec2 => self.fill_as::<f32, 2>(level, sides, runs, rows),
            Point::DVec3 => self.fill_as::<f64, 3>(level, sides, runs, rows),
            _ => self.fill_as::<f64, 2>(level, sides, runs, rows),
        }
    }

    fn fill_as<T: Pod + Into<f64>, const N: usize>(
        &self,
        level: Level,
        sides: usize,
        runs: [Range<usize>; RUNS],
        rows: &mut [Row],
    ) {
        let (first, step) = (runs[0].start, runs[1].start.wrapping_sub(runs[0].start));
        let is_grid = self.indices.is_none()
            && !rows.is_empty()
            && runs[RUNS - 1].end <= self.points()
            && runs.windows(2).all(|pair| pair[1].start.checked_sub(pair[0].start) == Some(step))
            && runs.iter().all(|run| run.len() == rows.len());
        for row in &mut *rows {
            row.weights = [1.0; RUNS];
            row.points.iter_mut().for_each(|point| point[N..].fill([0.0; RUNS]));
        }
        for (side, list) in (0..sides.min(2)).zip(self.points) {
            if is_grid && step * list.stride <= u32::MAX as usize {
                list.copy_grid::<T, N>(level, [first, step], side, rows);
                continue;
            }
            for (run, members) in (0..RUNS).zip(runs.clone()) {
                rows[members.len()..].iter_mut().for_each(|row| row.clear(run));
                self.each_member(members, rows, |row, index| match list.get::<[T; N]>(index) {
                    Some(point) => (0..N).for_each(|i| row.points[side][i][run] = point[i].into()),
                    None => row.spoil(run),
                });
            }
        }
        let Some(list) = self.weights else { return };
        for (run, members) in (0..RUNS).zip(runs) {
            self.each_member(members, rows, |row, index| match list.get::<T>(index).map(T::into) {
                Some(weight) if weight > 0.0 => row.weights[run] *= weight,
                Some(0.0) => row.clear(run),
                _ => row.spoil(run),
            });
        }
    }

    /// Gives each row with the index of its point.
    #[inline(always)]
    fn each_member(&self, members: Range<usize>, rows: &mut [Row], step: impl Fn(&mut Row, usize)) {
        let members = rows.iter_mut().zip(members);
        match self.indices {
            None => members.for_each(|(row, at)| step(row, at)),
            Some(list) => members.for_each(|(row, at)| {
                step(row, list.get::<u32>(at).map_or(NOWHERE, |index| index as usize))
            }),
        }
    }
}

impl List<'_> {
    /// For runs of one length that start `step` points apart, which can be read a row at a time.
    fn copy_grid<T: Pod + Into<f64>, const N: usize>(
        self,
        level: Level,
        [first, step]: [usize; 2],
        side: usize,
        rows: &mut [Row],
    ) {
        let (bytes, strides) =
            (&self.bytes[first * self.stride..], [self.stride, step * self.stride]);
        // A wider vector would hold more `f32`s than there are runs.
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = level.as_avx2() {
            return transpose::<_, T, N>(avx2, bytes, strides, side, rows);
        }
        _ = level;
        dispatch!(Level::baseline(), simd => transpose::<_, T, N>(simd, bytes, strides, side, rows));
    }
}

/// The `strides` are from a point to the next of its run, and to the same of the next run.
fn transpose<S: Simd, T: Pod + Into<f64>, const N: usize>(
    simd: S,
    bytes: &[u8],
    [stride, pitch]: [usize; 2],
    side: usize,
    rows: &mut [Row],
) {
    simd.vectorize(#[inline(always)] move || {
        let lanes = S::u8s::LEN / size_of::<T>();
        for first in (0..RUNS).step_by(lanes) {
            for (at, row) in rows.iter_mut().enumerate() {
                let points = &bytes[first * pitch + at * stride..];
                let coordinates: [S::f32s; N] = if size_of::<T>() == 4 {
                    load_quads::<S, N, 4>(simd, points, pitch)
                } else {
                    let pairs = each!(i in 2 => load_quads::<S, 2, 8>(simd, &points[8 * i * (N - 2)..], pitch));
                    each!(i in N => pairs[i / 2][i.min(1)])
                };
                for (from, to) in coordinates.iter().zip(&mut row.points[side % 2]) {
                    let from: &[T] = cast_slice(from.as_slice());
                    to[first..][..lanes].iter_mut().zip(from).for_each(|(to, &from)| *to = from.into());
                }
            }
        }
    });
}
