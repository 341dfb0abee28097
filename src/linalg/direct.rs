//! The direct method in two and three dimensions, on a matrix that is already scaled.

use super::algebra::{Square, Vector, each};
use super::steps::*;
use crate::lanes::Real;

/// What differs between 2×2 and 3×3 matrices.
pub(super) trait Direct<T, const N: usize>: Copy {
    /// The signed SVD.
    fn factors(self) -> Factors<T, N>;
    /// The signed singular values.
    fn values(self) -> Vector<T, N>;
    /// The eigenvalues, descending, and eigenvectors of a symmetric matrix.
    fn eigen_descending(self) -> (Vector<T, N>, Square<T, N>);
    /// The same transform of space: a 2×2 matrix leaves z alone.
    fn in_space(self) -> Square<T, 3>;
}

impl<T: Real> Direct<T, 3> for Square<T, 3> {
    #[inline(always)]
    fn factors(self) -> Factors<T, 3> {
        let (axis, is_smallest) = isolated_right_vector(self);
        let plane = complete_basis(axis);
        let images = [self * plane[0], self * plane[1]];
        let turn = orthogonalizing_turn(images);
        let b = arrange(self * axis, turn_pair(turn, images), is_smallest);
        let v = arrange(axis, turn_pair(turn, plane), is_smallest);

        let (first, largest) = direction_and_length(b[0]);
        let across = complete_basis(first);
        let (turn, middle) =
            direction_and_length(Vector([across[0].dot(b[1]), across[1].dot(b[1])]));
        let [second, third] = turn_pair(turn, across);
        Factors {
            u: Square([first, second, third]),
            s: clamp_order(Vector([largest, middle, third.dot(b[2])])),
            vt: Square(v).transpose(),
        }
    }

    #[inline(always)]
    fn values(self) -> Vector<T, 3> {
        let (axis, is_smallest) = isolated_right_vector(self);
        let plane = complete_basis(axis);
        let (image, images) = (self * axis, [self * plane[0], self * plane[1]]);
        let normal = images[0].cross(images[1]);
        let pair = pair_values(images, normal.dot(normal).sqrt());
        let mut s = arrange_values(image.dot(image).sqrt(), pair, is_smallest);
        s.0[2] = s[2].times_sign(image.dot(normal));
        clamp_order(s)
    }

    #[inline(always)]
    fn eigen_descending(self) -> (Vector<T, 3>, Self) {
        let diagonal = Vector(each!(i in 3 => self[i][i]));
        let off = Vector([self[1][2], self[0][2], self[0][1]]);
        let (axis, is_smallest) = isolated_eigenvector(diagonal, off);
        let plane = complete_basis(axis);
        let images = [self * plane[0], self * plane[1]];
        let (turn, pair) =
            pair_eigen(plane[0].dot(images[0]), plane[1].dot(images[1]), plane[1].dot(images[0]));
        let w = arrange_values(axis.dot(self * axis), pair, is_smallest);
        let ordered = Vector([w[0].max(w[1]), w[1], w[2].min(w[1])]);
        (ordered, Square(arrange(axis, turn_pair(turn, plane), is_smallest)))
    }

    #[inline(always)]
    fn in_space(self) -> Self {
        self
    }
}

impl<T: Real> Direct<T, 2> for Square<T, 2> {
    #[inline(always)]
    fn factors(self) -> Factors<T, 2> {
        let turn = orthogonalizing_turn(self.0);
        let b = turn_pair(turn, self.0);
        let (first, largest) = direction_and_length(b[0]);
        let u = plane_rotation(first);
        let s = clamp_order(Vector([largest, u[1].dot(b[1])]));
        Factors { u, s, vt: plane_rotation(turn).transpose() }
    }

    #[inline(always)]
    fn values(self) -> Vector<T, 2> {
        let area = self[0][0].mul_add(self[1][1], -(self[0][1] * self[1][0]));
        clamp_order(Vector(pair_values(self.0, area)))
    }

    #[inline(always)]
    fn eigen_descending(self) -> (Vector<T, 2>, Self) {
        let (turn, pair) = pair_eigen(self[0][0], self[1][1], self[0][1]);
        (Vector(pair), plane_rotation(turn))
    }

    #[inline(always)]
    fn in_space(self) -> Square<T, 3> {
        let (zero, one) = (self[0][0].constant(0.0), self[0][0].constant(1.0));
        Square([
            Vector([self[0][0], self[0][1], zero]),
            Vector([self[1][0], self[1][1], zero]),
            Vector([zero, zero, one]),
        ])
    }
}

/// The isolated eigenvector of AᵀA.
#[inline(always)]
fn isolated_right_vector<T: Real>(a: Square<T, 3>) -> (Vector<T, 3>, T::Mask) {
    let diagonal = Vector(each!(i in 3 => a[i].dot(a[i])));
    isolated_eigenvector(diagonal, Vector([a[1].dot(a[2]), a[0].dot(a[2]), a[0].dot(a[1])]))
}

/// The turn that diagonalizes [p, mixed; mixed, q], and its eigenvalues, descending.
#[inline(always)]
fn pair_eigen<T: Real>(p: T, q: T, mixed: T) -> (Vector<T, 2>, [T; 2]) {
    let (turn, shift) = diagonalizing_turn(p - q, mixed);
    (turn, [p.max(q) + shift, p.min(q) - shift])
}

#[inline(always)]
fn plane_rotation<T: Real>(turn: Vector<T, 2>) -> Square<T, 2> {
    Square([turn, Vector([-turn[1], turn[0]])])
}
