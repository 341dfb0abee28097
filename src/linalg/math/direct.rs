//! The direct method in two and three dimensions, on matrices that are already scaled.
//!
//! A decomposition is one long chain of dependent roots and quotients, far longer than a core
//! looks ahead. So it is cut into stages, each a loop over a whole batch: the turns of one loop
//! are independent, and overlap.

use super::algebra::{Square, Vector};
use super::cofactors::mend_small_values;
use super::steps::*;
use super::transform::Columns;
use crate::lanes::{Real, each};

/// A matrix, and all that the stages so far have found out about it.
#[derive(Clone, Copy)]
pub(crate) struct Work<T: Real, const N: usize> {
    pub a: Square<T, N>,
    pub scale: Scale<T>,
    pub factors: Factors<T, N>,
    /// Of a transform, whose unit columns are then `a`.
    pub columns: Columns<T>,
    symmetric: Deviation<T>,
    /// The isolated vector, and two that complete it to a basis.
    axis: Vector<T, N>,
    plane: [Vector<T, N>; 2],
    is_smallest: T::Mask,
    /// A times that basis.
    images: [Vector<T, N>; 3],
    /// A V, which is U S. Updating `images` in place would compile to slow masked stores.
    b: [Vector<T, N>; 3],
    turn: Vector<T, 2>,
}

impl<T: Real, const N: usize> Work<T, N> {
    /// All but `a` is a placeholder, which some stage overwrites before another reads it.
    #[inline(always)]
    pub fn new(a: Square<T, N>) -> Self {
        let (x, v, three) = (a[0][0], a[0], Vector([a[0][0]; 3]));
        Self {
            a,
            scale: Scale { apply: x, undo: x, poison: x },
            factors: Factors { u: a, s: v, vt: a },
            columns: Columns { lengths: three, cosines: three, is_rigid: x.is_negative() },
            symmetric: Deviation { diagonal: three, off: three },
            axis: v,
            plane: [v; 2],
            is_smallest: x.is_negative(),
            images: [v; 3],
            b: [v; 3],
            turn: Vector([x; 2]),
        }
    }

    #[inline(always)]
    pub fn scale_and_set(&mut self, a: Square<T, N>) {
        self.scale = scale_of(a);
        self.a = a.scale(self.scale.apply);
    }
}

/// Called between stages, with the number of the pause and how many there will be.
pub(crate) trait Meanwhile: Fn(usize, usize) + Copy {}
impl<F: Fn(usize, usize) + Copy> Meanwhile for F {}

/// What differs between 2×2 and 3×3 matrices: one function for each direct `Method`.
pub(super) trait Direct: Sized {
    fn factorize(batch: &mut [Self], meanwhile: impl Meanwhile);
    fn find_values(batch: &mut [Self], meanwhile: impl Meanwhile);
    fn diagonalize(batch: &mut [Self], meanwhile: impl Meanwhile, with_vectors: bool);
    fn mend(&mut self);
}

impl<T: Real> Direct for Work<T, 3> {
    #[inline(always)]
    fn factorize(batch: &mut [Self], meanwhile: impl Meanwhile) {
        isolate(batch, meanwhile, 8, false);
        meanwhile(4, 8);
        for work in &mut *batch {
            work.turn = orthogonalizing_turn([work.images[1], work.images[2]]);
        }
        meanwhile(5, 8);
        for work in &mut *batch {
            let ([isolated, p, q], last) = (work.images, work.is_smallest);
            let v = arrange(work.axis, turn_pair(work.turn, work.plane), last);
            work.factors.vt = Square(v).transpose();
            work.b = arrange(isolated, turn_pair(work.turn, [p, q]), last);
        }
        for Self { b, factors, .. } in &mut *batch {
            (factors.u.0[0], factors.s.0[0]) = direction_and_length(b[0]);
        }
        meanwhile(6, 8);
        for Self { b, factors, plane, turn, .. } in &mut *batch {
            *plane = complete_basis(factors.u[0]);
            *turn = Vector([plane[0].dot(b[1]), plane[1].dot(b[1])]);
            factors.s.0[1] = length_across(factors.u[0], b[1]);
        }
        meanwhile(7, 8);
        for Self { b, factors, plane, turn, .. } in batch {
            [factors.u.0[1], factors.u.0[2]] = turn_pair(direction_and_length(*turn).0, *plane);
            factors.s.0[2] = length_along(factors.u[2], b[2]);
            factors.s = clamp_order(factors.s);
        }
    }

    #[inline(always)]
    fn find_values(batch: &mut [Self], meanwhile: impl Meanwhile) {
        isolate(batch, meanwhile, 5, false);
        meanwhile(4, 5);
        for work in batch {
            let [isolated, p, q] = work.images;
            let normal = p.cross(q);
            let pair = pair_squares([p, q], normal.dot(normal));
            let squares = arrange_values(isolated.dot(isolated), pair, work.is_smallest);
            let mut s = Vector(each!(i in 3 => root(squares[i])));
            s.0[2] = s[2].times_sign(isolated.dot(normal));
            let [_, plane @ ..] = arrange(work.axis, work.plane, work.is_smallest);
            work.factors.s = mend_small_values(clamp_order(s), work.a, plane);
        }
    }

    #[inline(always)]
    fn mend(&mut self) {
        let [_, plane @ ..] = self.factors.vt.transpose().0;
        self.factors.s = mend_small_values(self.factors.s, self.a, plane);
    }

    #[inline(always)]
    fn diagonalize(batch: &mut [Self], meanwhile: impl Meanwhile, with_vectors: bool) {
        let pauses = 5 + usize::from(with_vectors);
        isolate(batch, meanwhile, pauses, true);
        meanwhile(4, pauses);
        for Self { axis, plane, is_smallest, images, turn, factors, .. } in &mut *batch {
            let (p, q) = (plane[0].dot(images[1]), plane[1].dot(images[2]));
            let pair;
            (*turn, pair) = pair_eigen(p, q, plane[1].dot(images[1]));
            let w = arrange_values(axis.dot(images[0]), pair, *is_smallest);
            factors.s = Vector([w[0].max(w[1]), w[1], w[2].min(w[1])]);
        }
        if with_vectors {
            meanwhile(5, pauses);
            for Self { axis, plane, is_smallest, turn, factors, .. } in batch {
                factors.u =
                    Square(arrange(*axis, turn_pair(turn.normalize(), *plane), *is_smallest));
            }
        }
    }
}

/// Finds the isolated eigenvector of A if that is symmetric, else of AᵀA, and the basis and images
/// that go with it.
#[inline(always)]
fn isolate<T: Real>(
    batch: &mut [Work<T, 3>],
    meanwhile: impl Meanwhile,
    pauses: usize,
    is_symmetric: bool,
) {
    meanwhile(0, pauses);
    for Work { a, symmetric, .. } in &mut *batch {
        *symmetric = if is_symmetric {
            Deviation::new(Vector(each!(i in 3 => a[i][i])), Vector([a[1][2], a[0][2], a[0][1]]))
        } else {
            let off = Vector([a[1].dot(a[2]), a[0].dot(a[2]), a[0].dot(a[1])]);
            Deviation::new(Vector(each!(i in 3 => a[i].dot(a[i]))), off)
        };
    }
    meanwhile(1, pauses);
    for Work { symmetric, is_smallest, .. } in &mut *batch {
        *is_smallest = symmetric.subtract_isolated_eigenvalue();
    }
    meanwhile(2, pauses);
    for work in &mut *batch {
        // The pivot waits where the plane will be.
        [work.axis, work.plane[0]] = work.symmetric.null_vector();
    }
    meanwhile(3, pauses);
    for Work { a, axis, plane, images, .. } in batch {
        *plane = complete_basis_about(*axis, plane[0]);
        *images = [*a * *axis, *a * plane[0], *a * plane[1]];
    }
}

impl<T: Real> Direct for Work<T, 2> {
    #[inline(always)]
    fn factorize(batch: &mut [Self], meanwhile: impl Meanwhile) {
        meanwhile(0, 2);
        for work in &mut *batch {
            work.turn = orthogonalizing_turn(work.a.0);
        }
        meanwhile(1, 2);
        for Self { a, turn, factors, .. } in batch {
            let b = turn_pair(*turn, a.0);
            let (first, largest) = direction_and_length(b[0]);
            let u = plane_rotation(first);
            let s = clamp_order(Vector([largest, u[1].dot(b[1])]));
            *factors = Factors { u, s, vt: plane_rotation(*turn).transpose() };
        }
    }

    #[inline(always)]
    fn find_values(batch: &mut [Self], meanwhile: impl Meanwhile) {
        meanwhile(0, 1);
        for Self { a, factors, .. } in batch {
            let area = a[0][0].mul_add(a[1][1], -(a[0][1] * a[1][0]));
            let [larger, smaller] = pair_squares(a.0, area * area);
            let s = clamp_order(Vector([root(larger), root(smaller).times_sign(area)]));
            factors.s = mend_small_values(s, *a, a.0);
        }
    }

    #[inline(always)]
    fn mend(&mut self) {
        self.factors.s = mend_small_values(self.factors.s, self.a, self.a.0);
    }

    #[inline(always)]
    fn diagonalize(batch: &mut [Self], meanwhile: impl Meanwhile, with_vectors: bool) {
        meanwhile(0, 1);
        for Self { a, factors, .. } in batch {
            let (turn, pair) = pair_eigen(a[0][0], a[1][1], a[0][1]);
            factors.s = Vector(pair);
            if with_vectors {
                factors.u = plane_rotation(turn.normalize());
            }
        }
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
