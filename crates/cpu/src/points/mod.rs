//! The twins of `fit` and `fit_plane`. `shaders/entry/fit.wgsl` says why each step is as it is.
//!
//! They compute in `f64` whatever the points are, and take a block of sets at a time, with a lane for
//! each. Sums over the points take turns with stages over the sets.

#[allow(dead_code)]
mod algebra;
mod fill;
mod item;
mod lists;
#[allow(dead_code)]
mod real;
mod sets;
mod solver;
mod sums;
mod tiles;

use bytemuck::{bytes_of, zeroed_box};
use fearless_simd::{Level, dispatch};
use lists::Lists;
pub(crate) use lists::check;
use sets::Sets;
use sigmapack_gpu::linalg::SIGN_GUIDE;
use sigmapack_gpu::points::PointsCall;
use sigmapack_gpu::{Kernel, Scalar};
use solver::Solver;
use tiles::{RUNS, Tiles};

use self::algebra::{Square, Vector};
use self::real::Float;
use crate::BLOCK;
use crate::twin::PackedTwin;
use crate::unrolled::each;

type Number = Float<f64, false>;
type Triple = Vector<Number, 3>;
type Matrix = Square<Number, 3>;

/// One number of each set of a block.
type Numbers = [Number; BLOCK];

const ZERO: Triple = Vector([Float(0.0); 3]);

pub(crate) fn twin(kernel: &Kernel, call: PointsCall, level: Level) -> Box<PackedTwin<'static>> {
    let size = call.point.size();
    let key = if call.is_plane { 2 } else { 0 };
    let mut fitter = Fitter {
        call,
        level,
        kernel: kernel.clone(),
        factors: Solver::new(key, size, level),
        rotations: Solver::new(4, size, level),
        tiles: Tiles::new(level, call.is_plane),
        sets: zeroed_box(),
        count: 0,
    };
    Box::new(move |inputs, outputs| fitter.run(inputs, outputs[0]))
}

struct Fitter {
    call: PointsCall,
    level: Level,
    kernel: Kernel,
    factors: Solver,
    rotations: Solver,
    tiles: Tiles,
    sets: Box<Sets>,
    /// The sets in this block. The other lanes hold leftovers.
    count: usize,
}

/// Calls a method of [`Sets`] for every lane, in a loop that the compiler turns into vectors.
macro_rules! stage {
    ($fitter:ident.$method:ident($($argument:ident),*)) => {{
        let (sets, last) = (&mut *$fitter.sets, $fitter.count - 1);
        dispatch!($fitter.level, _simd => {
            // Copies cannot lie in the sets, so the loop needs no check for that.
            let ($($argument,)*) = ($($argument,)*);
            for lane in 0..(last % BLOCK / RUNS + 1) * RUNS {
                sets.$method(lane, $($argument),*);
            }
        })
    }};
}

impl Fitter {
    fn run(&mut self, inputs: &[&[u8]], mut output: &mut [u8]) {
        let lists = Lists::new(&self.kernel, |port| inputs[port]);
        let all: &[[u8; 8]] = inputs[0].as_chunks().0;
        let (last, mut first) = (inputs[inputs.len() - 1], 0);
        while first < all.len() {
            self.count = self.tiles.gather(&lists, self.call.point, &all[first..], output);
            self.find_the_axes();
            if self.call.is_plane {
                self.find_the_planes(last);
            } else {
                self.find_the_rotations(last, first);
                self.find_the_fits();
            }
            output = match (self.call.point.scalar(), self.call.is_plane) {
                (Scalar::F32, true) => self.write::<_, 12>(output, |number| number as f32),
                (Scalar::F32, false) => self.write::<_, 28>(output, |number| number as f32),
                (_, true) => self.write::<_, 12>(output, |number| number),
                (_, false) => self.write::<_, 28>(output, |number| number),
            };
            first += self.count;
        }
    }

    fn find_the_axes(&mut self) {
        self.tiles.totals(&mut self.sets.sums);
        stage!(self.choose_frames());
        self.tiles.framed_moments(&self.sets.given, &mut self.sets.sums);
        stage!(self.take_moments());
        stage!(self.settle_centres());
        self.factorize(0);

        let (is_plane, is_flat) = (self.call.is_plane, self.call.point.size() == 2);
        stage!(self.judge_sharpness(is_plane, is_flat));
        let wanted = (0..self.count).map(|lane| u64::from(self.sets.is_turned(lane)) << lane).sum();
        if wanted != 0 {
            // The other sets take turns that change nothing, so no set depends on its neighbours.
            stage!(self.choose_turns());
            self.tiles.turned_moments(wanted, &self.sets.given, &mut self.sets.sums);
            stage!(self.take_moments());
            self.factorize(1);
        }
    }

    fn factorize(&mut self, round: usize) {
        let (size, sets) = (self.call.point.size(), &mut *self.sets);
        let (found, [v, u]) = (self.factors.solve(&sets.h, self.count), &mut sets.axes[round]);
        if self.call.is_plane {
            found.vectors(0, &mut sets.values);
            found.matrices(size, false, v);
            *u = *v;
        } else {
            found.matrices(0, false, u);
            found.vectors(size * size, &mut sets.values);
            found.matrices(size * size + size, true, v);
        }
    }

    fn find_the_planes(&mut self, viewpoints: &[u8]) {
        let (eye, pull) = match self.call.viewpoint {
            true => (self.vector(viewpoints, 0), Float(-1.0)),
            false => (Vector(SIGN_GUIDE.map(Float)), Float(0.0)),
        };
        stage!(self.give_plane(eye, pull));
    }

    /// Most are U Vᵀ. A set that was turned, or has a free twist, takes a rotation between the two.
    fn find_the_rotations(&mut self, all_previous: &[u8], first: usize) {
        let (eps, is_flat) = (self.eps(), self.call.point.size() == 2);
        stage!(self.join_axes(eps, is_flat));
        let mut unusual = Vec::new();
        for lane in 0..self.count {
            let previous =
                self.call.fit.previous.then(|| self.previous(all_previous, first + lane));
            if previous.is_some_and(|previous| !(previous * ZERO).dot(ZERO).0.is_finite()) {
                self.sets.spoil(lane);
            }
            if self.sets.is_free(lane) {
                self.sets.h.set(lane, self.sets.nearest_inner(lane, previous, is_flat));
            }
            if self.sets.is_free(lane) || self.sets.is_turned(lane) {
                unusual.push(lane);
            }
        }
        if !unusual.is_empty() {
            self.rotations.solve(&self.sets.h, self.count).matrices(0, false, &mut self.sets.h);
            unusual.into_iter().for_each(|lane| self.sets.join_axes_through_h(lane));
        }
    }

    fn find_the_fits(&mut self) {
        let (eps, scales) = (self.eps(), self.call.fit.scale);
        stage!(self.choose_map(eps, scales));
        self.tiles.misfit(&self.sets.given, &mut self.sets.sums);
        stage!(self.give_fit());
    }

    fn eps(&self) -> Number {
        let is_single = self.call.point.scalar() == Scalar::F32;
        Float(if is_single { f32::EPSILON.into() } else { f64::EPSILON })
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

    /// Writes records of `N` numbers, and gives what is left of the `output`.
    fn write<'a, T: bytemuck::Pod, const N: usize>(
        &self,
        output: &'a mut [u8],
        round: impl Fn(f64) -> T,
    ) -> &'a mut [u8] {
        let (records, rest) = output.split_at_mut(self.count * size_of::<[T; N]>());
        for (lane, record) in (0..BLOCK).zip(records.chunks_exact_mut(size_of::<[T; N]>())) {
            for (numbers, to) in
                self.sets.results.iter().zip(record.chunks_exact_mut(size_of::<T>()))
            {
                to.copy_from_slice(bytes_of(&round(numbers[lane].0)));
            }
        }
        rest
    }
}

#[inline(always)]
fn identity() -> Matrix {
    Square([ZERO; 3]).plus_identity(Float(1.0))
}
