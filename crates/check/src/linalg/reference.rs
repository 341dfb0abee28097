//! The reference: Jacobi iteration in wider numbers, to convergence. A matrix's largest entry must
//! be near enough to one for its fourth power to fit.

use super::matrix::{Matrix, Triple};
use super::subject::unit_for;
use super::wider::Wider;

const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

/// Convergence is quadratic: seven sweeps are the most that are seen.
const MAX_SWEEPS: usize = 16;

/// Of eps: far below what a result can show, and far enough above the wider rounding to be reached.
const CONVERGED: f64 = 1e-5;

/// An SVD as `A v = images`, whose columns are orthogonal, longest first.
pub(crate) struct Reference<F> {
    images: Matrix<F>,
    v: Matrix<F>,
    /// The singular values. The last of the matrix's own has the determinant's sign.
    pub signed_values: Triple<F>,
}

impl<F: Wider> Reference<F> {
    /// Hestenes' one-sided method on the leading `size` columns.
    pub fn new(a: Matrix<F>, size: usize) -> Self {
        let (mut b, mut v, eps) = (a, Matrix::identity(), F::THAN.eps());
        let negligible = (eps.powi(3) * a.norm()).powi(2);
        for _ in 0..MAX_SWEEPS {
            let mut converged = true;
            for (p, q) in PAIRS {
                let [pp, qq, pq] = [b.0[p].dot(b.0[p]), b.0[q].dot(b.0[q]), b.0[p].dot(b.0[q])];
                let is_skew = pq.rough().abs() > CONVERGED * eps * (pp.rough() * qq.rough()).sqrt();
                if is_skew && pp.rough().min(qq.rough()) > negligible {
                    let turn = Turn::new(p, q, pp - qq, pq);
                    (b, v, converged) = (turn.columns(b), turn.columns(v), false);
                }
            }
            if converged {
                break;
            }
        }
        let sign = b.with_unit_corner(size).determinant().rough().signum();
        let mut signed_values = Triple::new(|i| b.0[i].length());
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if (signed_values.0[i] - signed_values.0[j]).rough() < 0.0 {
                signed_values.0.swap(i, j);
                b.0.swap(i, j);
                v.0.swap(i, j);
            }
        }
        signed_values.0[size - 1] = signed_values.0[size - 1] * sign.into();
        Self { images: b, v, signed_values }
    }

    /// The pseudo-inverse that keeps the `rank` largest values.
    pub fn pinv(&self, rank: usize) -> Matrix<F> {
        let Self { images, v, .. } = *self;
        let weight = |i: usize| {
            if i < rank { F::from(1.0) / images.0[i].dot(images.0[i]) } else { 0.0.into() }
        };
        v.scale_columns(Triple::new(weight)) * images.transpose()
    }

    /// U and V, as the rotations that go with the signed values. They need a rank of at least `size` − 1.
    pub fn factors(&self, size: usize) -> [Matrix<F>; 2] {
        [self.images, self.v].map(|Matrix([x, y, _])| {
            let (x, z) = (x.unit(), Matrix::identity().0[2]);
            let y = if size == 2 { z.cross(x) } else { y.unit() };
            Matrix([x, y, x.cross(y)])
        })
    }

    /// The closest rotation, where only one is closest.
    pub fn rotation(&self, size: usize) -> Matrix<F> {
        let [u, v] = self.factors(size);
        u * v.transpose()
    }
}

/// Cofactors and the determinant. Products of the input's numbers are exact in the wider ones, so
/// these keep their digits at any scaling of rows and columns.
pub(crate) struct Adjugate<F> {
    a: Matrix<F>,
    size: usize,
    pub cofactors: Matrix<F>,
    pub determinant: F,
}

impl<F: Wider> Adjugate<F> {
    pub fn new(a: Matrix<F>, size: usize) -> Self {
        let [x, y, z] = a.with_unit_corner(size).0;
        let last = if size == 3 { x.cross(y) } else { Triple::of(&[], 0.0) };
        let cofactors = Matrix([y.cross(z), z.cross(x), last]);
        Self { a, size, cofactors, determinant: x.dot(y.cross(z)) }
    }

    /// [`Self::terms`] over the determinant, which is at least one.
    pub fn scaled_condition(&self) -> f64 {
        self.terms() / self.determinant.rough().abs()
    }

    /// Σ |aᵢⱼ cᵢⱼ| / n.
    pub fn terms(&self) -> f64 {
        let terms = Matrix::new(|c, r| (self.a.entry(c, r) * self.cofactors.entry(c, r)).abs());
        let sum: f64 = terms.rough().as_flattened().iter().sum();
        sum / self.size as f64
    }

    /// The condition number, over n, once the rows or else the columns have unit length. It is no less
    /// than [`Self::scaled_condition`].
    pub fn one_sided_condition(&self) -> f64 {
        let of_columns = |a: Matrix<F>, cofactors: Matrix<F>| {
            let term = |i: usize| {
                (a.0[i].length() * cofactors.0[i].length() / self.determinant).rough().powi(2)
            };
            ((0..self.size).map(term).sum::<f64>() / self.size as f64).sqrt()
        };
        of_columns(self.a, self.cofactors)
            .min(of_columns(self.a.transpose(), self.cofactors.transpose()))
    }

    pub fn inverse(&self) -> Matrix<F> {
        self.cofactors.transpose().scale(F::from(1.0) / self.determinant)
    }

    /// Signed, and each right beside itself: from the `first`, and the products of two and three of them.
    pub fn singular_values(&self, first: F) -> Triple<F> {
        if self.size == 2 {
            return Triple([first, self.determinant / first, 0.0.into()]);
        }
        let unit = F::from(unit_for(self.cofactors.rough().as_flattened()));
        let product = Reference::new(self.cofactors.scale(unit), 3).signed_values.0[0] / unit;
        Triple([first, product / first, self.determinant / product])
    }
}

/// The eigenvalues of a symmetric matrix, ascending.
pub(crate) fn eigenvalues<F: Wider>(a: Matrix<F>, size: usize) -> Triple<F> {
    diagonalize(a, |_| {}).ascending(size)
}

/// Its eigenvalues in no order, and their vectors.
pub(crate) fn eigenpairs<F: Wider>(a: Matrix<F>) -> (Triple<F>, Matrix<F>) {
    let (unit, mut v) = (F::from(unit_for(a.rough().as_flattened())), Matrix::identity());
    (diagonalize(a.scale(unit), |turn| v = turn.columns(v)) * (F::from(1.0) / unit), v)
}

/// By the two-sided method, each of whose turns is shown to `follow`.
fn diagonalize<F: Wider>(mut a: Matrix<F>, mut follow: impl FnMut(&Turn<F>)) -> Triple<F> {
    let (eps, norm) = (F::THAN.eps(), a.norm());
    for (p, q) in PAIRS.into_iter().cycle().take(3 * MAX_SWEEPS) {
        // Beside the pair's own values, since a thin set's normal lies between two small ones.
        let own = a.entry(p, p).rough().abs() + a.entry(q, q).rough().abs();
        if a.entry(p, q).rough().abs() > CONVERGED * eps * own.max(eps * norm).min(norm) {
            let turn = Turn::new(p, q, a.entry(p, p) - a.entry(q, q), a.entry(p, q));
            a = turn.columns(turn.columns(a).transpose());
            follow(&turn);
        }
    }
    a.diagonal()
}

/// A rotation by at most 45° in the plane of two axes.
struct Turn<F> {
    axes: (usize, usize),
    cos: F,
    sin: F,
}

impl<F: Wider> Turn<F> {
    /// The one that diagonalizes a symmetric matrix there, given the gap between its diagonal entries.
    fn new(p: usize, q: usize, gap: F, mixed: F) -> Self {
        let twice = mixed + mixed;
        let radius = (gap * gap + twice * twice).sqrt();
        let along = gap.abs() + radius;
        let inverse = F::from(1.0) / ((radius + radius) * along).sqrt();
        Self {
            axes: (p, q),
            cos: along * inverse,
            sin: twice * inverse * gap.rough().signum().into(),
        }
    }

    fn columns(&self, mut m: Matrix<F>) -> Matrix<F> {
        let Self { axes: (p, q), cos, sin } = *self;
        (m.0[p], m.0[q]) = (m.0[p] * cos + m.0[q] * sin, m.0[q] * cos - m.0[p] * sin);
        m
    }
}
