//! The closest rotation, with no SVD. `shaders/linalg.wgsl` says why each step is as it is.

use std::ops::IndexMut;

use super::algebra::{Square, Vector};
use super::block::{Block, Work};
use super::direct::plane_rotation;
use super::steps::{complete_basis, turn_pair};
use crate::lanes::{Lanes, Real};

/// Below this share of the largest value, in eps, the sum of the others is rounding.
const FREE_TWIST: f64 = 4.0;

impl<T: Real, L: Lanes<Real = T>> Block<'_, L> {
    /// Finds what [`Work::rotation`] takes. If it `may_reflect`, a mirror is first taken out of the
    /// matrix, and leaves a negative mark.
    #[inline(always)]
    pub fn find_rotation<const N: usize>(&mut self, may_reflect: bool) {
        self.find_rotation_near::<N>(may_reflect, false);
    }

    /// Where many are equally close, it takes the nearest to the identity, or to the matrix aside if it
    /// `has_previous`.
    #[inline(always)]
    pub fn find_rotation_near<const N: usize>(&mut self, may_reflect: bool, has_previous: bool) {
        let free_twist = const { FREE_TWIST * T::PRECISION.eps() };
        let noise = move |v: Vector<T, 3>| v.dot(v) * T::of(free_twist * free_twist);
        if const { N == 2 } {
            return self.each(move |work, i| {
                let [x, y] = work.a.at::<2>(i).0;
                let is_mirror = may_reflect & (x[0] * y[1] < x[1] * y[0]);
                work.mark[i] = T::choose(is_mirror, T::of(-1.0), T::of(1.0));
                let y = y.times_sign(work.mark[i]);
                let sum = Vector([x[0] + y[1], x[1] - y[0]]);
                let previous =
                    Vector::choose(has_previous, work.aside.0[0].at(i), Vector::x_axis());
                let is_settled = noise(Vector([x[0], x[1], T::of(0.0)])) < sum.dot(sum);
                work.set_any_turn(i, Vector::choose(is_settled, sum, previous));
            });
        }
        self.isolate::<false>();
        if may_reflect {
            self.each(|work, i| {
                let b = work.b.at::<3>(i);
                work.mark[i] =
                    T::choose(b[0].dot(b[1].cross(b[2])).is_negative(), T::of(-1.0), T::of(1.0));
                work.b.set(i, b.scale(work.mark[i]));
            });
        }
        self.each(|work, i| {
            let [image, p, q] = work.b.at::<3>(i).0;
            let n = Vector::choose(work.skew[i].is_negative(), p.cross(q), image);
            work.set_u(i, 0, [n]);
            work.factor[i] = n.dot(n);
        });
        self.normalize_the_first_column();
        self.each(move |work, i| {
            let (across, [image, p, q]) =
                (complete_basis(work.u::<3>(i)[0], work.factor[i]), work.b.at::<3>(i).0);
            let turn = twist(across, [p, q]);
            work.set_u(i, 1, across);
            work.turn.set(i, turn);
            work.factor[i] = turn.dot(turn) - noise(image);
        });
        if self.any(|work, i| work.factor[i].is_negative()) {
            self.each(move |work, i| {
                let v = work.v.at::<3>(i);
                let goal = Square::choose(has_previous, work.aside.at(i) * v, v);
                let least = (work.u::<3>(i).transpose() * goal).least_twist();
                work.turn
                    .set(i, Vector::choose(work.factor[i].is_negative(), least, work.turn.at(i)));
            });
        }
        self.each(|work, i| work.set_any_turn(i, work.turn.at(i)));
    }
}

impl<T: Real, P: IndexMut<usize, Output = T> + Copy> Work<P> {
    #[inline(always)]
    pub fn rotation<const N: usize>(&self, lane: usize) -> Square<T, N> {
        if const { N == 2 } {
            return plane_rotation(self.turn(lane)).resized();
        }
        let [n, e, f] = self.u::<3>(lane).0;
        let [e, f] = turn_pair(self.turn(lane), [e, f]);
        (Square([n, e, f]) * self.v.at(lane).transpose()).resized()
    }
}

/// A multiple of the turn that brings one pair of vectors closest to another.
#[inline(always)]
fn twist<T: Real>([e, f]: [Vector<T, 3>; 2], [p, q]: [Vector<T, 3>; 2]) -> Vector<T, 2> {
    Vector([e.dot(p) + f.dot(q), f.dot(p) - e.dot(q)])
}

impl<T: Real> Square<T, 3> {
    /// A multiple of the turn about x that is nearest to this rotation.
    #[inline(always)]
    pub fn least_twist(self) -> Vector<T, 2> {
        let Self([x, y, z]) = self;
        let by_the_edges =
            -Vector([x[1].mul_add(y[0], x[2] * z[0]), x[2].mul_add(y[0], -(x[1] * z[0]))]);
        Vector::choose(x[0].is_negative(), by_the_edges, Vector([y[1] + z[2], y[2] - z[1]]))
    }
}
