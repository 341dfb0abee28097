//! The direct method in two and three dimensions, on matrices that are already scaled.
//!
//! A decomposition is one long chain of dependent roots and quotients, far longer than a core
//! looks ahead. So it is cut into stages: the turns of one stage's loop are independent, and overlap.

use super::algebra::{Square, Vector};
use super::block::Block;
use super::cofactors::{is_small, mend_small_values};
use super::steps::*;
use crate::lanes::{Lanes, Real, each};

impl<T: Real, L: Lanes<Real = T>> Block<'_, L> {
    /// Finds the signed SVD.
    pub fn factorize<const N: usize>(&mut self) {
        if const { N == 2 } { self.factorize_in_the_plane() } else { self.factorize_in_space() }
    }

    fn factorize_in_the_plane(&mut self) {
        self.each(|work, i| work.turn.set(i, orthogonalizing_turn(work.a.at::<2>(i).0)));
        self.each(|work, i| {
            let b = turn_pair(work.turn.at(i), work.a.at::<2>(i).0);
            let (first, largest) = direction_and_length(b[0]);
            let u = plane_rotation(first);
            let s = clamp_order(Vector([largest, u[1].dot(b[1])]));
            work.set_factors(i, Factors { u, s, vt: plane_rotation(work.turn.at(i)).transpose() });
        });
    }

    fn factorize_in_space(&mut self) {
        self.isolate::<false>();
        self.each(|work, i| {
            let [_, p, q] = work.b.at::<3>(i).0;
            work.turn.set(i, orthogonalizing_turn([p, q]));
        });
        self.each(|work, i| {
            let (turn, last) = (work.turn.at(i), work.skew[i].is_negative());
            for matrices in [&mut work.v, &mut work.b] {
                let [isolated, p, q] = matrices.at::<3>(i).0;
                matrices.set(i, Square(arrange(isolated, turn_pair(turn, [p, q]), last)));
            }
        });
        self.each(|work, i| {
            let (first, largest) = direction_and_length(work.b.0[0].at::<3>(i));
            work.u.0[0].set(i, first);
            work.s.set(i, Vector([largest]));
        });
        self.each(|work, i| {
            let (first, second) = (work.u.0[0].at(i), work.b.0[1].at(i));
            let [p, q] = complete_basis(first);
            work.u.0[1].set(i, p);
            work.u.0[2].set(i, q);
            work.turn.set(i, Vector([p.dot(second), q.dot(second), length_across(first, second)]));
        });
        self.each(|work, i| {
            let [_, p, q] = work.u.at::<3>(i).0;
            let [p, q] = turn_pair(direction_and_length(work.turn.at(i)).0, [p, q]);
            work.u.0[1].set(i, p);
            work.u.0[2].set(i, q);
            let s =
                [work.s.at::<1>(i)[0], work.turn.at::<3>(i)[2], length_along(q, work.b.0[2].at(i))];
            work.s.set(i, clamp_order(Vector(s)));
        });
    }

    /// Finds the signed singular values alone. Of V, the last two columns then span the least's vector.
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

    /// Makes small singular values accurate beside themselves. V `is_arranged` after a whole SVD.
    pub fn mend<const N: usize>(&mut self, is_arranged: bool) {
        if self.any(|work, i| is_small(work.s.at::<N>(i), N - 1)) {
            self.each(move |work, i| {
                let v = work.v.at::<N>(i);
                let [_, plane @ ..] =
                    arrange(v[0], [v[1], v[N - 1]], !is_arranged & work.skew[i].is_negative());
                work.s.set(i, mend_small_values(work.s.at(i), work.a.at(i), plane));
            });
        }
    }

    /// For symmetric matrices: finds the eigenvalues, descending, and the vectors if they are wanted.
    pub fn diagonalize<const N: usize>(&mut self, with_vectors: bool) {
        if const { N == 2 } {
            self.each(|work, i| {
                let a = work.a.at::<2>(i);
                let (turn, pair) = pair_eigen(a[0][0], a[1][1], a[0][1]);
                work.turn.set(i, turn);
                work.s.set(i, Vector(pair));
            });
            if with_vectors {
                self.each(|work, i| work.v.set(i, plane_rotation(work.turn.at(i).normalize())));
            }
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
        if with_vectors {
            self.each(|work, i| {
                let ([axis, p, q], turn) = (work.v.at::<3>(i).0, work.turn.at(i).normalize());
                work.v.set(
                    i,
                    Square(arrange(axis, turn_pair(turn, [p, q]), work.skew[i].is_negative())),
                );
            });
        }
    }

    /// Finds the isolated eigenvector of A if that is symmetric, else of AᵀA. It is the first column
    /// of a rotation V, and B is A V. The deviation waits in U, and the pivot in V.
    fn isolate<const IS_SYMMETRIC: bool>(&mut self) {
        self.each(|work, i| {
            let a = work.a.at::<3>(i);
            let (diagonal, off) = match IS_SYMMETRIC {
                true => (each!(k in 3 => a[k][k]), [a[1][2], a[0][2], a[0][1]]),
                false => (
                    each!(k in 3 => a[k].dot(a[k])),
                    [a[1].dot(a[2]), a[0].dot(a[2]), a[0].dot(a[1])],
                ),
            };
            let Deviation { diagonal, off } = Deviation::new(Vector(diagonal), Vector(off));
            work.u.0[0].set(i, diagonal);
            work.u.0[1].set(i, off);
        });
        self.find_the_basis();
    }

    fn find_the_basis(&mut self) {
        self.each(|work, i| {
            let mut deviation = Deviation { diagonal: work.u.0[0].at(i), off: work.u.0[1].at(i) };
            work.skew[i] = deviation.subtract_isolated_eigenvalue();
            work.u.0[0].set(i, deviation.diagonal);
        });
        self.each(|work, i| {
            let [axis, pivot] =
                Deviation { diagonal: work.u.0[0].at(i), off: work.u.0[1].at(i) }.null_vector();
            work.v.0[0].set(i, axis);
            work.v.0[1].set(i, pivot);
        });
        self.each(|work, i| {
            let axis = work.v.0[0].at(i);
            let [p, q] = complete_basis_about(axis, work.v.0[1].at(i));
            work.v.0[1].set(i, p);
            work.v.0[2].set(i, q);
            work.b.set(i, work.a.at(i) * Square([axis, p, q]));
        });
    }
}

/// The turn that diagonalizes [p, mixed; mixed, q], not yet normalized, and its eigenvalues, descending.
#[inline(always)]
fn pair_eigen<T: Real>(p: T, q: T, mixed: T) -> (Vector<T, 2>, [T; 2]) {
    let (turn, shift) = diagonalizing_turn(p - q, mixed);
    (turn, [p.max(q) + shift, p.min(q) - shift])
}

#[inline(always)]
fn plane_rotation<T: Real>(turn: Vector<T, 2>) -> Square<T, 2> {
    Square([turn, Vector([-turn[1], turn[0]])])
}
