//! The direct method in two and three dimensions, on matrices that are already scaled.
//!
//! A decomposition is one long chain of dependent roots and quotients, far longer than a core
//! looks ahead. So it is cut into stages: the turns of one stage's loop are independent, and overlap.
//! Roots have small stages of their own, so that little waits for them.

use std::ops::IndexMut;

use super::algebra::{Square, Vector};
use super::block::{Block, Work};
use super::cofactors::{is_small, mend_small_values};
use super::steps::*;
use crate::lanes::{Lanes, Real, each};

impl<T: Real, L: Lanes<Real = T>> Block<'_, L> {
    /// Finds the signed SVD.
    #[inline(always)]
    pub fn factorize<const N: usize>(&mut self) {
        if const { N == 2 } { self.factorize_in_the_plane() } else { self.factorize_in_space() }
    }

    #[inline(always)]
    fn factorize_in_the_plane(&mut self) {
        self.each(|work, i| work.turn.set(i, gap_and_product(work.a.at::<2>(i).0)));
        self.find_the_turn();
        self.each(|work, i| {
            let [first, second] = turn_pair(work.turn(i), work.a.at::<2>(i).0);
            work.set_vt(i, plane_rotation(work.turn(i)).transpose());
            work.b.0[0].set(i, second);
            work.turn.set(i, first);
        });
        self.each(|work, i| {
            let first = work.turn.at::<2>(i);
            work.s.0[0][i] = root(first.dot(first));
            work.set_any_turn(i, first);
        });
        self.each(|work, i| {
            let u = plane_rotation(work.turn(i));
            work.s.set(i, clamp_order(Vector([work.s.at::<1>(i)[0], u[1].dot(work.b.0[0].at(i))])));
            work.set_u(i, 0, u.0);
        });
    }

    #[inline(always)]
    fn factorize_in_space(&mut self) {
        self.isolate::<false>();
        self.each(|work, i| {
            let [_, p, q] = work.b.at::<3>(i).0;
            work.turn.set(i, gap_and_product([p, q]));
        });
        self.find_the_turn();
        // B waits in U. A choice that is stored over one of its own options becomes a slow, masked store.
        self.each(|work, i| {
            let (turn, last) = (work.turn(i), work.skew[i].is_negative());
            let [isolated, p, q] = work.v.at::<3>(i).0;
            work.set_vt(i, Square(arrange(isolated, turn_pair(turn, [p, q]), last)).transpose());
            let [isolated, p, q] = work.b.at::<3>(i).0;
            let b = arrange(isolated, turn_pair(turn, [p, q]), last);
            work.set_u(i, 0, b);
            work.factor[i] = b[0].dot(b[0]);
        });
        self.normalize_the_first_column();
        self.each(|work, i| {
            let [first, second, _] = work.u::<3>(i).0;
            let [p, q] = complete_basis(first, work.factor[i]);
            work.b.0[1].set(i, p);
            work.b.0[2].set(i, q);
            let along = first.dot(second);
            work.s.0[1][i] = (-along).mul_add(along, second.dot(second)).max(T::of(0.0));
            work.turn.set(i, Vector([p.dot(second), q.dot(second)]));
        });
        self.each(|work, i| {
            work.s.0[1][i] = root(work.s.0[1][i]);
            work.set_any_turn(i, work.turn.at(i));
        });
        self.each(|work, i| {
            let ([_, p, q], third) = (work.b.at::<3>(i).0, work.u::<3>(i)[2]);
            let [p, q] = turn_pair(work.turn(i), [p, q]);
            work.set_u(i, 1, [p, q]);
            let s = [work.s.at::<1>(i)[0], work.s.0[1][i], length_along(q, third)];
            work.s.set(i, clamp_order(Vector(s)));
        });
    }

    /// From the factor, which is a square.
    #[inline(always)]
    fn invert_the_root(&mut self) {
        self.each(|work, i| work.factor[i] = work.factor[i].inverse_sqrt());
    }

    /// The one that makes two columns orthogonal, longer first, from their [`gap_and_product`].
    #[inline(always)]
    fn find_the_turn(&mut self) {
        self.each(|work, i| {
            work.set_turn(i, diagonalizing_turn(work.turn.0[0][i], work.turn.0[1][i]).0)
        });
    }

    /// Of U, given its square as the factor. It leaves its length, and what [`complete_basis`] takes.
    #[inline(always)]
    pub fn normalize_the_first_column(&mut self) {
        self.each(|work, i| {
            (work.s.0[0][i], work.factor[i]) = (root(work.factor[i]), work.factor[i].inverse_sqrt())
        });
        self.each(|work, i| {
            let is_real = T::tiny().sqrt() < work.s.at::<1>(i)[0];
            let first = Vector::choose(
                is_real,
                (work.u::<3>(i)[0] * work.factor[i]).polish(),
                Vector::x_axis(),
            );
            work.set_u(i, 0, [first]);
            work.factor[i] = reflection_factor(first[0].abs());
        });
    }

    /// Finds the signed singular values alone. Of V, the last two columns then span the least's vector.
    #[inline(always)]
    pub fn find_values<const N: usize>(&mut self) {
        if const { N == 2 } {
            return self.each(|work, i| {
                let a = work.a.at::<2>(i);
                let area = a[0][0].mul_add(a[1][1], -(a[0][1] * a[1][0]));
                let [larger, smaller] = pair_squares(a.0, area * area);
                work.s.set(i, clamp_order(Vector([root(larger), root(smaller).times_sign(area)])));
            });
        }
        self.isolate::<false>();
        self.each(|work, i| {
            let ([isolated, p, q], last) = (work.b.at::<3>(i).0, work.skew[i].is_negative());
            let normal = p.cross(q);
            let squares = arrange_values(
                isolated.dot(isolated),
                pair_squares([p, q], normal.dot(normal)),
                last,
            );
            let mut s = Vector(each!(k in 3 => root(squares[k])));
            s.0[2] = s[2].times_sign(isolated.dot(normal));
            work.s.set(i, clamp_order(s));
        });
    }

    /// Makes small singular values accurate beside themselves. `is_whole` says if the vectors were found too.
    #[inline(always)]
    pub fn mend<const N: usize>(&mut self, is_whole: bool) {
        if self.any(|work, i| is_small(work.s.at::<N>(i), N - 1)) {
            self.rarely(move |work, i| {
                let (v, turned) = (work.v.at::<N>(i), work.factors::<N>(i).vt.transpose());
                let [_, p, q] = arrange(v[0], [v[1], v[N - 1]], work.skew[i].is_negative());
                let plane = [
                    Vector::choose(is_whole, turned[1], p),
                    Vector::choose(is_whole, turned[N - 1], q),
                ];
                work.s.set(i, mend_small_values(work.s.at(i), work.a.at(i), plane));
            });
        }
    }

    /// For symmetric matrices: finds the eigenvalues, descending, and a turn that [`Work::eigenvectors`] takes.
    #[inline(always)]
    pub fn diagonalize<const N: usize>(&mut self) {
        if const { N == 2 } {
            self.each(|work, i| {
                let a = work.a.at::<2>(i);
                let (turn, pair) = pair_eigen(a[0][0], a[1][1], a[0][1]);
                work.turn.set(i, turn);
                work.s.set(i, Vector(pair));
            });
            return;
        }
        self.isolate::<true>();
        self.each(|work, i| {
            let (v, b) = (work.v.at::<3>(i), work.b.at::<3>(i));
            let (turn, pair) = pair_eigen(v[1].dot(b[1]), v[2].dot(b[2]), v[2].dot(b[1]));
            let w = arrange_values(v[0].dot(b[0]), pair, work.skew[i].is_negative());
            work.turn.set(i, turn);
            work.s.set(i, Vector([w[0].max(w[1]), w[1], w[2].min(w[1])]));
        });
    }

    /// Finds the isolated eigenvector of A if that is symmetric, else of AᵀA. It is the first column
    /// of a rotation V, and B is A V. The deviation waits in B, and the pivot in V.
    #[inline(always)]
    pub(super) fn isolate<const IS_SYMMETRIC: bool>(&mut self) {
        self.each(|work, i| {
            let a = work.a.at::<3>(i);
            let (diagonal, off) = match IS_SYMMETRIC {
                true => (each!(k in 3 => a[k][k]), [a[1][2], a[0][2], a[0][1]]),
                false => (
                    each!(k in 3 => a[k].dot(a[k])),
                    [a[1].dot(a[2]), a[0].dot(a[2]), a[0].dot(a[1])],
                ),
            };
            let (Deviation { diagonal, off }, square) =
                Deviation::new(Vector(diagonal), Vector(off));
            work.factor[i] = square;
            work.b.0[0].set(i, diagonal);
            work.b.0[1].set(i, off);
        });
        self.find_the_basis();
    }

    #[inline(always)]
    fn find_the_basis(&mut self) {
        self.invert_the_root();
        self.each(|work, i| {
            let mut deviation = Deviation {
                diagonal: work.b.0[0].at(i) * work.factor[i],
                off: work.b.0[1].at(i) * work.factor[i],
            };
            work.b.0[1].set(i, deviation.off);
            work.skew[i] = deviation.subtract_isolated_eigenvalue();
            work.b.0[0].set(i, deviation.diagonal);
        });
        self.each(|work, i| {
            let [axis, pivot] =
                Deviation { diagonal: work.b.0[0].at(i), off: work.b.0[1].at(i) }.null_vector();
            work.v.0[0].set(i, axis);
            work.v.0[1].set(i, pivot);
            work.factor[i] = axis.dot(axis);
        });
        self.invert_the_root();
        self.each(|work, i| {
            let axis = (work.v.0[0].at::<3>(i) * work.factor[i]).polish();
            work.v.0[0].set(i, axis);
            work.factor[i] = reflection_factor(axis[0].max(axis[1]).max(axis[2]));
        });
        self.each(|work, i| {
            let axis = work.v.0[0].at(i);
            let [p, q] = complete_basis_about(axis, work.v.0[1].at(i), work.factor[i]);
            work.v.0[1].set(i, p);
            work.v.0[2].set(i, q);
            work.b.set(i, work.a.at(i) * Square([axis, p, q]));
        });
    }
}

impl<T: Real, P: IndexMut<usize, Output = T> + Copy> Work<P> {
    /// Takes a multiple of a cosine and a sine.
    #[inline(always)]
    pub fn set_turn(&mut self, lane: usize, turn: Vector<T, 2>) {
        self.turn.set(lane, turn * turn.dot(turn).inverse_sqrt());
    }

    /// The same, where one that vanishes is no turn at all.
    #[inline(always)]
    pub fn set_any_turn(&mut self, lane: usize, turn: Vector<T, 2>) {
        let (zero, one, is_real) = (T::of(0.0), T::of(1.0), T::tiny() < turn.dot(turn));
        let unit = T::choose(is_real, turn.dot(turn).inverse_sqrt(), zero);
        self.turn.set(
            lane,
            Vector([turn[0].mul_add(unit, T::choose(is_real, -zero, one)), turn[1] * unit]),
        );
    }

    #[inline(always)]
    pub fn turn(&self, lane: usize) -> Vector<T, 2> {
        self.turn.at(lane).polish()
    }

    /// As the columns of a rotation.
    #[inline(always)]
    pub fn eigenvectors<const N: usize>(&self, lane: usize) -> Square<T, N> {
        if const { N == 2 } {
            return plane_rotation(self.turn(lane)).resized();
        }
        let [axis, p, q] = self.v.at::<3>(lane).0;
        Square(arrange(axis, turn_pair(self.turn(lane), [p, q]), self.skew[lane].is_negative()))
            .resized()
    }
}

/// Between the squares of two columns, and of the columns.
#[inline(always)]
fn gap_and_product<T: Real, const N: usize>([p, q]: [Vector<T, N>; 2]) -> Vector<T, 2> {
    Vector([p.dot(p) - q.dot(q), p.dot(q)])
}

/// The turn that diagonalizes [p, mixed; mixed, q], not yet normalized, and its eigenvalues, descending.
#[inline(always)]
fn pair_eigen<T: Real>(p: T, q: T, mixed: T) -> (Vector<T, 2>, [T; 2]) {
    let (turn, shift) = diagonalizing_turn(p - q, mixed);
    (turn, [p.max(q) + shift, p.min(q) - shift])
}

#[inline(always)]
pub(super) fn plane_rotation<T: Real>(turn: Vector<T, 2>) -> Square<T, 2> {
    Square([turn, Vector([-turn[1], turn[0]])])
}
