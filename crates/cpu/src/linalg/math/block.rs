//! A block of items on its way through a twin's stages.

use std::ops::IndexMut;

use sigmapack_gpu::linalg::Options;

use super::algebra::{Square, Vector};
use super::steps::{Factors, Scale, scale_of};
use crate::lanes::{Item, Lanes, Real, each};
use crate::prefetch::Lookahead;

pub(crate) struct Block<'a, L: Lanes> {
    pub lanes: L,
    pub options: &'a Options,
    pub ahead: &'a Lookahead,
    pub work: &'a mut Work<L::Plane>,
    pub inputs: &'a [L::Plane],
    /// Those that no stage has written yet.
    pub outputs: &'a mut [L::Plane],
}

/// What one stage leaves for another, in planes `P`.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Work<P> {
    /// The scaled matrix, and the members of its [`Scale`].
    pub a: Matrices<P>,
    pub apply: P,
    pub undo: P,
    pub nan_bits: P,
    /// What a method finds: the factors, or eigenvalues as `s` and their vectors as `v`.
    pub u: Matrices<P>,
    pub s: Vectors<P>,
    pub v: Matrices<P>,
    /// A V, which is U S.
    pub b: Matrices<P>,
    /// Negative if the isolated value is the smallest.
    pub skew: P,
    /// A cosine and a sine.
    pub turn: Vectors<P>,
    /// For an operation's own use. No method touches it.
    pub aside: Matrices<P>,
    pub mark: P,
}

/// A vector of up to three numbers for each item.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<P>([P; 3]);

/// A matrix of up to three columns for each item.
#[derive(Clone, Copy)]
pub(crate) struct Matrices<P>(pub [Vectors<P>; 3]);

impl<T: Real, L: Lanes<Real = T>> Block<'_, L> {
    /// A stage from the start of the inputs to the next outputs. Either may be `()`.
    #[inline]
    pub fn map<In: Item<T>, Out: Item<T>>(
        &mut self,
        stage: impl Fn(In, &mut Work<L::Plane>, usize) -> Out,
    ) {
        let outputs = self
            .outputs
            .split_off_mut(..Out::PLANES)
            .expect("a twin writes the ports that it declares");
        let (inputs, work) = (self.inputs, &mut *self.work);
        self.ahead.pause();
        self.lanes.run(
            #[inline(always)]
            move |lanes| {
                // With their lengths known here, the loop needs no checks.
                let (inputs, outputs) = (&inputs[..In::PLANES], &mut outputs[..Out::PLANES]);
                for lane in lanes {
                    stage(In::load(inputs, lane), work, lane).store(outputs, lane);
                }
            },
        );
    }

    /// A stage within the work.
    #[inline]
    pub fn each(&mut self, stage: impl Fn(&mut Work<L::Plane>, usize)) {
        self.map(
            #[inline(always)]
            move |(), work, lane| stage(work, lane),
        );
    }

    /// Whether it holds of any item. This is how a twin branches: for a whole block.
    #[inline]
    pub fn any(&self, test: impl Fn(&Work<L::Plane>, usize) -> bool) -> bool {
        let work = &*self.work;
        self.lanes.run(
            #[inline(always)]
            move |lanes| {
                let mut found = 0u32;
                for lane in lanes {
                    found |= u32::from(test(work, lane));
                }
                found != 0
            },
        )
    }

    /// The usual first stage, which scales the first input.
    pub fn scale<const N: usize>(&mut self) {
        self.map(|a: Square<T, N>, work, i| {
            let scale = scale_of(a);
            work.set_scaled(i, scale, a.scale(scale.apply));
        });
    }
}

impl<T: Real, P: IndexMut<usize, Output = T> + Copy> Work<P> {
    pub fn new(zeros: P) -> Self {
        let (vectors, matrices) = (Vectors([zeros; 3]), Matrices([Vectors([zeros; 3]); 3]));
        let ([a, u, v, b, aside], [apply, undo, nan_bits, skew, mark]) =
            ([matrices; 5], [zeros; 5]);
        Self { a, apply, undo, nan_bits, u, s: vectors, v, b, skew, turn: vectors, aside, mark }
    }

    #[inline(always)]
    pub fn set_scaled<const N: usize>(&mut self, lane: usize, scale: Scale<T>, a: Square<T, N>) {
        (self.apply[lane], self.undo[lane], self.nan_bits[lane]) =
            (scale.apply, scale.undo, scale.nan_bits);
        self.a.set(lane, a);
    }

    #[inline(always)]
    pub fn factors<const N: usize>(&self, lane: usize) -> Factors<T, N> {
        Factors { u: self.u.at(lane), s: self.s.at(lane), vt: self.v.at(lane).transpose() }
    }

    #[inline(always)]
    pub fn set_factors<const N: usize>(
        &mut self,
        lane: usize,
        Factors { u, s, vt }: Factors<T, N>,
    ) {
        self.u.set(lane, u);
        self.s.set(lane, s);
        self.v.set(lane, vt.transpose());
    }
}

impl<T: Real, P: IndexMut<usize, Output = T>> Vectors<P> {
    #[inline(always)]
    pub fn at<const N: usize>(&self, lane: usize) -> Vector<T, N> {
        Item::load(&self.0, lane)
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, lane: usize, vector: Vector<T, N>) {
        vector.store(&mut self.0, lane);
    }
}

impl<T: Real, P: IndexMut<usize, Output = T>> Matrices<P> {
    #[inline(always)]
    pub fn at<const N: usize>(&self, lane: usize) -> Square<T, N> {
        Square(each!(column in N => self.0[column].at(lane)))
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, lane: usize, matrix: Square<T, N>) {
        for column in 0..N {
            self.0[column].set(lane, matrix[column]);
        }
    }
}
