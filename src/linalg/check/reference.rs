//! The reference: Jacobi iteration in `f64`, to convergence. A 2×2 matrix is padded with zeros.

use glam::{DMat3, DVec3};

const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

/// Convergence is quadratic: six sweeps are the most that are seen.
const MAX_SWEEPS: usize = 16;

/// Far below what `f32` can show, and far enough above `f64`'s rounding to be reached.
const CONVERGED: f64 = 1e-14;

/// An SVD as `A v[i] = images[i]`, with orthogonal images, longest first.
pub(crate) struct Reference {
    images: [DVec3; 3],
    v: [DVec3; 3],
    /// The singular values. The last of the matrix's own has the determinant's sign.
    pub signed_values: DVec3,
}

impl Reference {
    /// Hestenes' one-sided method on the leading `size` columns.
    pub fn new(a: DMat3, size: usize) -> Self {
        let (mut b, mut v) = (a, DMat3::IDENTITY);
        let negligible = (1e-20 * norm(a)).powi(2);
        for _ in 0..MAX_SWEEPS {
            let mut converged = true;
            for (p, q) in PAIRS {
                let (pp, qq) = (b.col(p).length_squared(), b.col(q).length_squared());
                let pq = b.col(p).dot(b.col(q));
                if pq.abs() > CONVERGED * (pp * qq).sqrt() && pp.min(qq) > negligible {
                    let turn = jacobi_rotation(p, q, pp - qq, pq);
                    (b, v, converged) = (b * turn, v * turn, false);
                }
            }
            if converged {
                break;
            }
        }
        let mut order = [0, 1, 2];
        order.sort_by(|&i, &j| b.col(j).length_squared().total_cmp(&b.col(i).length_squared()));
        let images = order.map(|i| b.col(i));
        let mut signed_values = DVec3::from_array(images.map(DVec3::length));
        if with_unit_corner(b, size).determinant() < 0.0 {
            signed_values[size - 1] *= -1.0;
        }
        Self { images, v: order.map(|i| v.col(i)), signed_values }
    }

    /// The pseudo-inverse that keeps the `rank` largest values.
    pub fn pinv(&self, rank: usize) -> DMat3 {
        let term = |i: usize| {
            let row = self.images[i] / self.images[i].length_squared();
            DMat3::from_cols(self.v[i] * row.x, self.v[i] * row.y, self.v[i] * row.z)
        };
        (0..rank).map(term).sum()
    }
}

/// The eigenvalues of a symmetric matrix, ascending, by the two-sided method.
pub(crate) fn eigenvalues(mut a: DMat3, size: usize) -> DVec3 {
    let negligible = CONVERGED * norm(a);
    for (p, q) in PAIRS.into_iter().cycle().take(3 * MAX_SWEEPS) {
        if a.col(p)[q].abs() > negligible {
            let turn = jacobi_rotation(p, q, a.col(p)[p] - a.col(q)[q], a.col(p)[q]);
            a = turn.transpose() * a * turn;
        }
    }
    ascending(a.diagonal(), size)
}

/// `values` with the first `size` sorted.
pub(crate) fn ascending(mut values: DVec3, size: usize) -> DVec3 {
    values.as_mut()[..size].sort_by(f64::total_cmp);
    values
}

/// The rotation by at most 45° that diagonalizes a symmetric matrix in the plane of `p` and `q`.
fn jacobi_rotation(p: usize, q: usize, gap: f64, mixed: f64) -> DMat3 {
    let cotangent = gap / (2.0 * mixed);
    let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
    let cos = (1.0 + tangent * tangent).sqrt().recip();
    let mut turn = DMat3::IDENTITY;
    (turn.col_mut(p)[p], turn.col_mut(p)[q]) = (cos, cos * tangent);
    (turn.col_mut(q)[p], turn.col_mut(q)[q]) = (-cos * tangent, cos);
    turn
}

/// A padded 2×2 matrix as a transform of space that leaves z alone.
pub(crate) fn with_unit_corner(mut a: DMat3, size: usize) -> DMat3 {
    if size == 2 {
        a.z_axis = DVec3::Z;
    }
    a
}

/// The Frobenius norm.
pub(crate) fn norm(a: DMat3) -> f64 {
    a.to_cols_array().iter().map(|x| x * x).sum::<f64>().sqrt()
}
