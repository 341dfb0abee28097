//! The twins of `fit` and `fit_plane`. `shaders/entry/fit.wgsl` says why each step is as it is.
//!
//! They compute in `f64` whatever the points are, since a point fills one vector either way. Sets are
//! summed one by one, and their matrices are then solved a block at a time.

mod lists;
mod solver;
mod sums;

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{bytes_of, pod_read_unaligned as read};
use fearless_simd::Level;
use lists::Lists;
pub(crate) use lists::check;
use sigmapack_gpu::linalg::SIGN_GUIDE;
use sigmapack_gpu::points::PointsCall;
use sigmapack_gpu::{Kernel, Scalar};
use solver::{Solutions, Solver};
use sums::{Frame, Pair};

use crate::BLOCK;
use crate::lanes::{Float, Real, each};
use crate::linalg::math::algebra::{Square, Vector};
use crate::linalg::math::steps::{largest_power, scale_for};
use crate::twin::PackedTwin;

type Number = Float<f64, false>;
type Triple = Vector<Number, 3>;
type Matrix = Square<Number, 3>;

const ZERO: Triple = Vector([Float(0.0); 3]);

/// A block ends early once it has this many points, so that they stay in cache.
const BLOCK_POINTS: usize = 2048;

pub(crate) fn twin(kernel: &Kernel, call: PointsCall, level: Level) -> Box<PackedTwin<'static>> {
    let size = call.point.size();
    let (name, outputs) = if call.is_plane { ("eigh", size + 1) } else { ("svd", 2 * size + 1) };
    let fitter = RefCell::new(Fitter {
        call,
        level,
        kernel: kernel.clone(),
        factors: Solver::new(name, size, outputs * size, level),
        rotations: Solver::new("closest_rotation", size, size * size, level),
        pairs: Vec::new(),
        sets: Vec::new(),
    });
    Box::new(move |inputs, outputs| fitter.borrow_mut().run(inputs, outputs[0]))
}

struct Fitter {
    call: PointsCall,
    level: Level,
    kernel: Kernel,
    factors: Solver,
    rotations: Solver,
    pairs: Vec<Pair>,
    sets: Vec<Set>,
}

/// Its arrays of two are for the sources and the targets.
struct Set {
    pairs: Range<usize>,
    /// NaN if anything is amiss.
    weight: f64,
    centres: [Triple; 2],
    units: [f64; 2],
    /// They take the pairs, as they now lie, to where the covariance is measured.
    frames: [Frame; 2],
    covariance: Covariance,
    /// Of that: V, and U. A plane has V alone.
    axes: [Matrix; 2],
    values: Triple,
    /// If its pairs have been turned into those axes: the axes that they then gave.
    finer: Option<[Matrix; 2]>,
}

/// Means about the true centres, which lie at `rests`.
#[derive(Clone, Copy)]
struct Covariance {
    h: Matrix,
    spreads: [f64; 2],
    rests: [Triple; 2],
    weight: f64,
}

impl Fitter {
    fn run(&mut self, inputs: &[&[u8]], output: &mut [u8]) {
        let lists = Lists::new(&self.kernel, |port| inputs[port]);
        let all: &[[u8; 8]] = inputs[0].as_chunks().0;
        let (last, mut first) = (inputs[inputs.len() - 1], 0);
        let mut records = output.chunks_exact_mut(self.kernel.signature().outputs()[0].bytes());
        while first < all.len() {
            self.pairs.clear();
            self.sets.clear();
            while self.sets.len() < BLOCK.min(all.len() - first) && self.pairs.len() < BLOCK_POINTS
            {
                let set = self.summed(&lists, read(&all[first + self.sets.len()]));
                self.sets.push(set);
            }
            self.find_the_axes();
            let (count, records) = (self.sets.len(), records.by_ref());
            if self.call.is_plane {
                let viewpoint = self.call.viewpoint.then(|| self.vector(last, 0));
                self.sets
                    .iter()
                    .zip(records)
                    .for_each(|(set, record)| self.write(&set.plane(viewpoint), record));
            } else {
                let inners = self.inner_rotations(last, first);
                for (at, (inner, record)) in inners.into_iter().zip(records).enumerate() {
                    let next = all.get(first + count + at).map(|set| lists.bytes_of(read(set)));
                    self.write(&self.fit(&self.sets[at], inner, next.unwrap_or_default()), record);
                }
            }
            first += count;
        }
    }

    fn summed(&mut self, lists: &Lists<'_>, set: [u32; 2]) -> Set {
        let start = self.pairs.len();
        let totals = lists.gather(self.level, self.call.point, set, &mut self.pairs);
        let (mut weight, mut centres, mut units) = (f64::NAN, [ZERO; 2], [1.0; 2]);
        if let Some(totals) = totals {
            weight = totals.weight;
            let share = Float(weight.max(f64::MIN_POSITIVE).recip());
            centres = totals.sums.map(|sums| triple(&sums) * share);
            // To 2^53, but no further than leaves a ratio of two units finite.
            units = totals
                .sizes
                .map(|sizes| scale_for(largest_power(triple(&sizes))).apply.0.min(2f64.powi(500)));
        }
        let frames = each!(side in 2 => Frame { unit: units[side], shift: plain(centres[side] * Float(-units[side])) });
        let covariance = Covariance::of(sums::moments(self.level, &self.pairs[start..], &frames));
        let is_finite = (weight + covariance.spreads[0] + covariance.spreads[1]).is_finite();
        Set {
            pairs: start..self.pairs.len(),
            weight: if is_finite { covariance.weight } else { f64::NAN },
            centres: each!(side in 2 => covariance.rests[side].mul_add(Float(units[side].recip()), centres[side])),
            units,
            frames,
            covariance,
            axes: [identity(); 2],
            values: ZERO,
            finer: None,
        }
    }

    fn find_the_axes(&mut self) {
        let (is_plane, size) = (self.call.is_plane, self.call.point.size());
        let (values, vectors) =
            if is_plane { (0, size) } else { (size * size, size * size + size) };
        let axes = |found: &Solutions<'_>, lane| match (is_plane, found.matrix(vectors, lane)) {
            (true, v) => [v; 2],
            (false, vt) => [vt.transpose(), found.matrix(0, lane)],
        };
        let found = self.factors.solve(self.sets.iter().map(|set| set.covariance.h));
        for (lane, set) in self.sets.iter_mut().enumerate() {
            set.values = found.vector(values, lane);
            set.axes = axes(&found, lane);
            let [a, b, c] = plain(set.values);
            let is_thin =
                size == 3 && if is_plane { 16.0 * (a + b) < c } else { 16.0 * (b + c) < a };
            if is_thin || set.covariance.is_blurred() {
                set.turn(self.level, &mut self.pairs[set.pairs.clone()]);
            }
        }
        let found = self
            .factors
            .solve(self.sets.iter().filter(|set| set.finer.is_some()).map(|set| set.covariance.h));
        for (lane, set) in self.sets.iter_mut().filter(|set| set.finer.is_some()).enumerate() {
            set.values = found.vector(values, lane);
            set.finer = Some(axes(&found, lane));
        }
    }

    /// For each set whose rotation is not U Vᵀ, the rotation that goes between them.
    fn inner_rotations(&mut self, all_previous: &[u8], first: usize) -> Vec<Option<Matrix>> {
        let mut inners = Vec::with_capacity(BLOCK);
        for at in 0..self.sets.len() {
            let previous = self.call.fit.previous.then(|| self.previous(all_previous, first + at));
            if previous.is_some_and(|previous| !(previous * ZERO).dot(ZERO).0.is_finite()) {
                self.sets[at].weight = f64::NAN;
            }
            inners.push(self.inner(&self.sets[at], previous));
        }
        let found = self.rotations.solve(inners.iter().flatten().copied());
        inners
            .iter_mut()
            .flatten()
            .enumerate()
            .for_each(|(lane, inner)| *inner = found.matrix(0, lane));
        inners
    }

    fn inner(&self, set: &Set, previous: Option<Matrix>) -> Option<Matrix> {
        let (eps, [a, b, c], [x, y]) = (self.eps(), plain(set.values), set.covariance.spreads);
        let noise = 8.0 * eps * (x * y).sqrt()
            + (set.grain_square(0, eps) * set.grain_square(1, eps)).sqrt();
        let is_flat = self.call.point.size() == 2;
        if noise < if is_flat { a + b } else { b + c } {
            return set.finer.map(|_| set.covariance.h);
        }
        let n = set.axes[1].transpose()
            * previous.map_or_else(identity, Matrix::or_identity)
            * set.axes[0];
        if is_flat || a <= noise {
            return Some(n);
        }
        let [v, u] = set.finer.unwrap_or([identity(); 2]);
        let Vector([cos, sin]) = (u.transpose() * n * v).least_twist();
        let (zero, length) = (Float(0.0), Float(cos.0.hypot(sin.0).max(1e-100)));
        Some(
            u * Square([[length, zero, zero], [zero, cos, sin], [zero, -sin, cos]].map(Vector))
                * v.transpose(),
        )
    }

    fn fit(&self, set: &Set, inner: Option<Matrix>, next: [&[u8]; 2]) -> [[f64; 4]; 7] {
        let ([v, u], [x_unit, y_unit], Covariance { spreads, rests, weight, .. }) =
            (set.axes, set.units, set.covariance);
        let rotation = inner.map_or_else(
            || u * v.transpose(),
            |inner| (u * inner * v.transpose()).reorthogonalize(),
        );
        let scale = match self.call.fit.scale && spreads[0] > set.grain_square(0, self.eps()) {
            true => plain(set.values).iter().sum::<f64>().max(0.0) / spreads[0] * (x_unit / y_unit),
            false => 1.0,
        };
        // In the coarser unit, so that nothing overflows. A scale that was found has seen to that.
        let unit = if scale == 1.0 { y_unit.min(x_unit) } else { y_unit };
        let (map, shrink) =
            (if set.finer.is_some() { inner.unwrap_or(rotation) } else { rotation }, unit / y_unit);
        let (map, mut frames) = (map.scale(Float(scale * (unit / x_unit))), set.frames);
        frames[1] = Frame {
            unit: frames[1].unit * shrink,
            shift: frames[1].shift.map(|shift| shift * shrink),
        };
        let offset = rests[1].mul_add(Float(shrink), -(map * rests[0]));
        let map = [with(map[0], 0.0), with(map[1], 0.0), with(map[2], 0.0), with(offset, 1.0)];
        let misfit = sums::misfit(self.level, &self.pairs[set.pairs.clone()], &frames, &map, next);
        let [source, target] = set.centres;
        let fit = [
            with(rotation[0], 0.0),
            with(rotation[1], 0.0),
            with(rotation[2], 0.0),
            with((rotation * source).mul_add(Float(-scale), target), scale),
            with(
                set.values * Float(x_unit.recip()) * Float(y_unit.recip()),
                (misfit / weight.max(f64::MIN_POSITIVE)).sqrt() / unit,
            ),
            with(source, set.weight),
            with(target, 0.0),
        ];
        if set.weight.is_nan() {
            [0.0, 0.0, 0.0, f64::NAN, f64::NAN, f64::NAN, 0.0].map(no_result)
        } else {
            fit
        }
    }

    fn eps(&self) -> f64 {
        if self.call.point.scalar() == Scalar::F32 { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// From number `first` of packed `bytes`.
    fn vector(&self, bytes: &[u8], first: usize) -> Triple {
        let scalar = self.call.point.scalar();
        let number = |at: usize| scalar.value(&bytes[at * scalar.bytes()..][..scalar.bytes()]);
        Vector(
            each!(i in 3 => Float(if i < self.call.point.size() { number(first + i) } else { 0.0 })),
        )
    }

    fn previous(&self, all: &[u8], item: usize) -> Matrix {
        let size = self.call.point.size();
        let lines = Square(
            each!(i in 3 => if i < size { self.vector(all, (item * size + i) * size) } else { identity()[i] }),
        );
        let port = self.kernel.signature().inputs().len() - 1;
        if self.kernel.placements[port].is_row_major() { lines.transpose() } else { lines }
    }

    fn write<const N: usize>(&self, result: &[[f64; 4]; N], record: &mut [u8]) {
        match self.call.point.scalar() {
            Scalar::F32 => record
                .copy_from_slice(bytes_of(&result.map(|line| line.map(|number| number as f32)))),
            _ => record.copy_from_slice(bytes_of(result)),
        }
    }
}

impl Set {
    /// Puts its `pairs` about their true centres and along its axes, and sums them again.
    fn turn(&mut self, level: Level, pairs: &mut [Pair]) {
        for (side, Frame { unit, shift }) in self.frames.into_iter().enumerate() {
            let (rest, across) = (self.covariance.rests[side], self.axes[side].transpose());
            for pair in &mut *pairs {
                let point = triple(&pair[side]).mul_add(Float(unit), Vector(shift.map(Float)));
                pair[side] = with(across * rest.mul_add(Float(-1.0), point), pair[side][3]);
            }
        }
        (self.frames, self.finer) =
            ([Frame { unit: 1.0, shift: [0.0; 3] }; 2], Some([identity(); 2]));
        self.covariance = Covariance::of(sums::moments(level, pairs, &self.frames));
    }

    /// Of the rounding that coordinates have at this distance.
    fn grain_square(&self, side: usize, eps: f64) -> f64 {
        let centre = self.centres[side] * Float(self.units[side] * 0.5 * eps);
        centre.dot(centre).0
    }

    fn plane(&self, viewpoint: Option<Triple>) -> [[f64; 4]; 3] {
        let sight = viewpoint.map_or(Vector(SIGN_GUIDE.map(Float)), |point| {
            self.centres[0].mul_add(Float(-1.0), point)
        });
        let (normal, undo) = (
            self.finer.map_or(self.axes[0][0], |[v, _]| self.axes[0] * v[0]).polish(),
            Float(self.units[0].recip()),
        );
        if !(self.weight > 0.0 && normal.dot(sight).0.is_finite()) {
            return [no_result(0.0); 3];
        }
        let variances = Vector(self.values.0.map(|value| value.max(Float(0.0)))) * undo * undo;
        [normal.times_sign(normal.dot(sight)), self.centres[0], variances]
            .map(|line| with(line, 0.0))
    }
}

impl Covariance {
    fn of(sums: [[f64; 4]; 6]) -> Self {
        let weight = sums[3][3];
        let share = Float(weight.max(f64::MIN_POSITIVE).recip());
        let rests = [Vector(each!(i in 3 => Float(sums[i][3]))) * share, triple(&sums[3]) * share];
        let h = Square(each!(i in 3 => rests[1].mul_add(-rests[0][i], triple(&sums[i]) * share)));
        let spread = |side: usize| {
            (sums[4 + side][..3].iter().sum::<f64>() * share.0 - rests[side].dot(rests[side]).0)
                .abs()
        };
        Self { h, spreads: [spread(0), spread(1)], rests, weight }
    }

    fn is_blurred(&self) -> bool {
        (0..2).any(|side| 4.0 * self.rests[side].dot(self.rests[side]).0 > self.spreads[side])
    }
}

fn identity() -> Matrix {
    Square([ZERO; 3]).plus_identity(Float(1.0))
}

fn triple(lanes: &[f64; 4]) -> Triple {
    Vector(each!(i in 3 => Float(lanes[i])))
}

fn plain(v: Triple) -> [f64; 3] {
    each!(i in 3 => v[i].0)
}

fn with(v: Triple, last: f64) -> [f64; 4] {
    [v[0].0, v[1].0, v[2].0, last]
}

fn no_result(last: f64) -> [f64; 4] {
    [f64::NAN, f64::NAN, f64::NAN, last]
}
