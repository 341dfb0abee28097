//! Measures of matrix results. Factors are not unique, so they are judged by what they must satisfy.

use glam::{DMat3, DVec3};

use super::reference::{Reference, ascending, eigenvalues, norm, with_unit_corner};
use crate::kernel::signature::Scalar;
use crate::linalg::options::Signs;

pub(crate) const EPS: f64 = f32::EPSILON as f64;

/// The least largest entry for which the bounds are promised in full.
const SMALLEST: f64 = 1e-30;

/// What a matrix can lose if each subnormal entry and result counts as zero.
pub(crate) const FLUSHED: f64 = 8.0 * f32::MIN_POSITIVE as f64;

/// A finite input and its results, padded to 3×3 with zeros. Errors are relative.
pub(crate) struct Subject<'a> {
    pub a: DMat3,
    pub size: usize,
    pub signs: Signs,
    pub outputs: &'a [&'a [u8]],
}

impl Subject<'_> {
    pub fn matrix(&self, output: usize) -> DMat3 {
        read_matrix(self.size, self.outputs[output])
    }

    pub fn vector(&self, output: usize) -> DVec3 {
        DVec3::from_array(read_floats(self.outputs[output]))
    }

    /// The absolute error that is excused, which within the range is none.
    pub fn slack(&self) -> f64 {
        let largest = self.a.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        if largest > 0.0 && largest < SMALLEST { FLUSHED } else { 0.0 }
    }

    /// No error is no error, even in a matrix of zeros.
    fn ratio(&self, error: f64, size: f64) -> f64 {
        let may_overflow = norm(self.a) > 0.999 * f64::from(f32::MAX);
        let is_infinite = |word: &[u8]| Scalar::F32.value(word).is_infinite();
        let overflowed = || self.outputs.iter().any(|output| output.chunks(4).any(is_infinite));
        let error = error - self.slack();
        if error <= 0.0 || (may_overflow && overflowed()) { 0.0 } else { error / size }
    }

    /// The exact singular values, in this sign convention.
    pub fn singular_values(&self) -> DVec3 {
        let values = Reference::new(self.a, self.size).signed_values;
        if self.signs == Signs::Signed { values } else { values.abs() }
    }

    /// The largest error among `values`, over the largest of the exact ones.
    pub fn values(&self, values: DVec3, exact: DVec3) -> f64 {
        self.ratio((values - exact).abs().max_element(), exact.abs().max_element())
    }

    pub fn residual(&self, rebuilt: DMat3) -> f64 {
        self.ratio(norm(self.a - rebuilt), norm(self.a))
    }

    pub fn orthogonality(&self, q: DMat3) -> f64 {
        let q = with_unit_corner(q, self.size);
        norm(q.transpose() * q - DMat3::IDENTITY)
    }

    pub fn has_right_sign(&self, q: DMat3) -> bool {
        self.signs == Signs::NonNegative || with_unit_corner(q, self.size).determinant() > 0.0
    }

    pub fn is_ordered(&self, mut s: DVec3) -> bool {
        if self.signs == Signs::Signed {
            s[self.size - 1] = s[self.size - 1].abs();
        }
        s.x >= s.y && s.y >= s.z && s.z >= 0.0
    }

    /// Residual, orthogonality and values. R is the closest of its kind exactly when P's
    /// eigenvalues are the singular values.
    pub fn polar(&self, r: DMat3, p: DMat3) -> [f64; 3] {
        let exact = ascending(self.singular_values(), self.size);
        [self.residual(r * p), self.orthogonality(r), self.values(eigenvalues(p, self.size), exact)]
    }

    /// The same for R alone.
    pub fn rotation(&self, r: DMat3) -> [f64; 3] {
        let stretch = r.transpose() * self.a;
        self.polar(r, (stretch + stretch.transpose()) * 0.5)
    }
}

/// The floats in `bytes`, followed by zeros.
pub(crate) fn read_floats<const N: usize>(bytes: &[u8]) -> [f64; N] {
    std::array::from_fn(|i| bytes.get(4 * i..4 * i + 4).map_or(0.0, |word| Scalar::F32.value(word)))
}

pub(crate) fn read_matrix(size: usize, bytes: &[u8]) -> DMat3 {
    DMat3::from_cols_array_2d(
        &[0, 1, 2]
            .map(|column| read_floats(bytes.chunks(4 * size).nth(column).unwrap_or_default())),
    )
}

/// The symmetric matrix with this one's lower triangle.
pub(crate) fn mirror_lower(a: DMat3) -> DMat3 {
    DMat3::from_cols_array_2d(
        &[0, 1, 2].map(|c| [0, 1, 2].map(|r| a.col(usize::min(c, r))[usize::max(c, r)])),
    )
}
