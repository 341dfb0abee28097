//! A block of items on its way through a twin's stages.

use std::ops::{IndexMut, Range};

use bytemuck::Zeroable;
use sigmapack_gpu::linalg::Options;

use super::algebra::{Square, Vector};
use super::steps::{Factors, Scale, largest_power, scale_for, scale_of};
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
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Work<P> {
    /// The scaled matrix, and the members of its [`Scale`].
    pub a: Matrices<P>,
    pub apply: P,
    pub undo: P,
    pub nan_bits: P,
    /// U, room for the values, and Vᵀ, laid out as the SVD's outputs are, so that it need not copy them.
    pub factors: [P; 22],
    /// The singular values, or eigenvalues.
    pub s: Vectors<P>,
    /// A rotation whose first column is the isolated vector, and A times that.
    pub v: Matrices<P>,
    pub b: Matrices<P>,
    /// Negative if the isolated value is the smallest.
    pub skew: P,
    /// A square on its way to a root, or a quotient.
    pub factor: P,
    /// A cosine and a sine, not yet polished.
    pub turn: Vectors<P>,
    /// For an operation's own use. No method touches it.
    pub aside: Matrices<P>,
    pub mark: P,
}

/// A vector of up to three numbers for each item.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Vectors<P>(pub [P; 3]);

/// A matrix of up to three columns for each item.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Matrices<P>(pub [Vectors<P>; 3]);

impl<T: Real, L: Lanes<Real = T>> Block<'_, L> {
    /// A stage from the start of the inputs to the next outputs. Either may be `()`.
    #[inline(always)]
    pub fn map<In: Item<T>, Out: Item<T>>(
        &mut self,
        stage: impl Fn(In, &mut Work<L::Plane>, usize) -> Out,
    ) {
        let outputs = self
            .outputs
            .split_off_mut(..Out::PLANES)
            .expect("a twin writes the ports that it declares");
        let (inputs, work) = (self.inputs, &mut *self.work);
        if !L::IS_ONE {
            self.ahead.pause();
        }
        self.lanes.run(
            #[inline(always)]
            move |lanes| each_lane(lanes, inputs, outputs, work, stage),
        );
    }

    /// A stage within the work.
    #[inline(always)]
    pub fn each(&mut self, stage: impl Fn(&mut Work<L::Plane>, usize)) {
        self.map(
            #[inline(always)]
            move |(), work, lane| stage(work, lane),
        );
    }

    /// Whether it holds of any item. This is how a twin branches: for a whole block.
    #[inline(always)]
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

    /// A stage that few items need. One item's work is in registers, and would have to leave them for good.
    #[inline(always)]
    pub fn rarely(&mut self, stage: impl Fn(&mut Work<L::Plane>, usize)) {
        if const { !L::IS_ONE } {
            return self.each(stage);
        }
        let mut copy = *self.work;
        Block { work: &mut copy, outputs: &mut [], ..*self }.each(stage);
        *self.work = copy;
    }

    /// Gives NaN to the items that are not finite in some input, from plane number `first` on.
    pub fn heed_inputs(&mut self, first: usize) {
        for plane in &self.inputs[first..] {
            let inputs = std::slice::from_ref(plane);
            Block { inputs, work: self.work, outputs: &mut [], ..*self }.map(
                |number: T, work, i| {
                    work.nan_bits[i] = work.nan_bits[i]
                        .or_bits(scale_for(largest_power(Vector([number]))).nan_bits);
                },
            );
        }
    }

    /// The usual first stage, which scales the first input.
    #[inline(always)]
    pub fn scale<const N: usize>(&mut self) {
        self.map(|a: Square<T, N>, work, i| {
            let scale = scale_of(a);
            work.set_scaled(i, scale, a.scale(scale.apply));
        });
    }
}

/// Only as arguments are its slices known not to overlap, and `inline(always)` would forget that.
#[inline]
fn each_lane<T: Real, P: IndexMut<usize, Output = T>, In: Item<T>, Out: Item<T>>(
    lanes: Range<usize>,
    inputs: &[P],
    outputs: &mut [P],
    work: &mut Work<P>,
    stage: impl Fn(In, &mut Work<P>, usize) -> Out,
) {
    // With their lengths known here, the loop needs no checks.
    let (inputs, outputs) = (&inputs[..In::PLANES], &mut outputs[..Out::PLANES]);
    for lane in lanes {
        stage(In::load(inputs, lane), work, lane).store(outputs, lane);
    }
}

impl<T: Real, P: IndexMut<usize, Output = T> + Copy> Work<P> {
    pub fn new(zeros: P) -> Self {
        let (vectors, matrices) = (Vectors([zeros; 3]), Matrices([Vectors([zeros; 3]); 3]));
        let ([a, v, b, aside], [apply, undo, nan_bits, skew, factor, mark]) =
            ([matrices; 4], [zeros; 6]);
        Self {
            a,
            apply,
            undo,
            nan_bits,
            factors: [zeros; 22],
            s: vectors,
            v,
            b,
            skew,
            factor,
            turn: vectors,
            aside,
            mark,
        }
    }

    #[inline(always)]
    pub fn set_scaled<const N: usize>(&mut self, lane: usize, scale: Scale<T>, a: Square<T, N>) {
        (self.apply[lane], self.undo[lane], self.nan_bits[lane]) =
            (scale.apply, scale.undo, scale.nan_bits);
        self.a.set(lane, a);
    }

    #[inline(always)]
    pub fn factors<const N: usize>(&self, lane: usize) -> Factors<T, N> {
        Factors {
            u: self.u(lane),
            s: self.s.at(lane),
            vt: Item::load(&self.factors[N * N + N..], lane),
        }
    }

    #[inline(always)]
    pub fn u<const N: usize>(&self, lane: usize) -> Square<T, N> {
        Item::load(&self.factors, lane)
    }

    /// Sets columns of U, from number `first`.
    #[inline(always)]
    pub fn set_u<const N: usize, const COLUMNS: usize>(
        &mut self,
        lane: usize,
        first: usize,
        columns: [Vector<T, N>; COLUMNS],
    ) {
        columns.store(&mut self.factors[first * N..], lane);
    }

    #[inline(always)]
    pub fn set_vt<const N: usize>(&mut self, lane: usize, vt: Square<T, N>) {
        vt.store(&mut self.factors[N * N + N..], lane);
    }

    #[inline(always)]
    pub fn set_factors<const N: usize>(
        &mut self,
        lane: usize,
        Factors { u, s, vt }: Factors<T, N>,
    ) {
        self.set_u(lane, 0, u.0);
        self.s.set(lane, s);
        self.set_vt(lane, vt);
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
