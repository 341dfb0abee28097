//! Measures of matrix results. Factors are not unique, so they are judged by what they must satisfy.

use super::matrix::{Matrix, Triple, largest};
use super::reference::{Adjugate, Reference, eigenvalues};
use super::wider::Wider;
use sigmapack_gpu::linalg::Precision;
use sigmapack_gpu::linalg::{Operation, Options, SIGN_GUIDE, Signs};

/// The least and the greatest largest entry for which the bounds are promised in full.
pub(crate) const fn range(precision: Precision) -> [f64; 2] {
    precision.pick([1e-30, 1e37], [1e-290, 1e300])
}

/// The power of two that brings the largest of `numbers` near one.
pub(crate) fn unit_for(numbers: &[f64]) -> f64 {
    f64::from_bits((2046 - (largest(numbers).to_bits() >> 52).clamp(23, 2023)) << 52)
}

/// A finite input and its results. Errors are relative.
pub(crate) struct Subject<'a, F> {
    pub operation: Operation,
    /// The first input, times `unit`.
    pub a: Matrix<F>,
    pub unit: f64,
    pub size: usize,
    pub signs: Signs,
    /// Only the direct method mends small values and settles signs.
    pub is_direct: bool,
    pub options: &'a Options,
    /// The numbers of all inputs, and of each output.
    pub inputs: &'a [f64],
    pub outputs: &'a [&'a [f64]],
}

impl<F: Wider> Subject<'_, F> {
    /// An output that does not grow with `a`.
    pub fn factor(&self, output: usize) -> Matrix<F> {
        self.matrix(output, 1.0)
    }

    pub fn matrix(&self, output: usize, factor: f64) -> Matrix<F> {
        Matrix::of(self.outputs[output], self.size, self.size, factor)
    }

    /// The square input that starts at number `first`, as it was given.
    pub fn given(&self, first: usize) -> Matrix<F> {
        Matrix::of(&self.inputs[first..], self.size, self.size, 1.0)
    }

    pub fn is_nan(&self) -> bool {
        self.outputs[0][0].is_nan()
    }

    /// An output that does, at the scale of `a`.
    pub fn values(&self, output: usize) -> Triple<F> {
        Triple::of(self.outputs[output], self.unit)
    }

    /// The largest entry, as it was given.
    pub fn magnitude(&self) -> f64 {
        largest(self.a.rough().as_flattened()) / self.unit
    }

    /// The absolute error that is excused. Within the range it is none, and below it what is lost
    /// if each subnormal entry and result counts as zero.
    pub fn slack(&self) -> f64 {
        let is_below = self.magnitude() > 0.0 && self.magnitude() < range(F::THAN)[0];
        if is_below { 8.0 * F::THAN.normal_range()[0] * self.unit } else { 0.0 }
    }

    /// No error is no error, even in a matrix of zeros.
    fn ratio(&self, error: f64, size: f64) -> f64 {
        let may_overflow = || self.a.norm() > 0.999 * F::THAN.normal_range()[1] * self.unit;
        let overflowed = self.outputs.iter().any(|output| largest(output).is_infinite());
        let error = error - self.slack();
        if error <= 0.0 || (overflowed && may_overflow()) { 0.0 } else { error / size }
    }

    /// The exact singular values, in this sign convention.
    pub fn singular_values(&self) -> Triple<F> {
        let values = Reference::new(self.a, self.size).signed_values;
        if self.signs == Signs::Signed { values } else { Triple(values.0.map(F::abs)) }
    }

    /// The largest error among `values`, over the largest of the exact ones.
    pub fn error_in(&self, values: Triple<F>, exact: Triple<F>) -> f64 {
        self.ratio((values - exact).largest(), exact.largest())
    }

    /// The largest error among `values`, each over itself and a condition that ignores scaling: of
    /// both rows and columns for a value that is small enough to be mended, and else of either.
    /// `first` is the largest exact value.
    pub fn error_beside_itself(&self, values: Triple<F>, first: F) -> f64 {
        let (exact, [low, high]) = (Adjugate::new(self.a, self.size), range(F::THAN));
        let right = exact.singular_values(first);
        let least = right.0[self.size - 1].rough().abs();
        let is_promised = least > F::THAN.pick(1e-25, 1e-80) * right.0[0].rough()
            && least / self.unit > low
            && self.magnitude() < high;
        let mended_below = 0.99 * right.0[0].rough() * 2f64.powi(F::THAN.pick(-12, -26));
        let error = |i: usize| {
            let right = if self.signs == Signs::Signed { right.0[i] } else { right.0[i].abs() };
            let is_mended = right.rough().abs() < mended_below;
            let condition =
                if is_mended { exact.scaled_condition() } else { exact.one_sided_condition() };
            ((values.0[i] - right) / right).rough() / condition
        };
        if is_promised { largest(&[0, 1, self.size - 1].map(error)) } else { 0.0 }
    }

    /// Whether the first and last columns of `v` point along the guide, or in 2D the first.
    pub fn follows_the_guide(&self, v: Matrix<F>) -> bool {
        let along = |column: usize| v.0[column].dot(Triple::of(&SIGN_GUIDE, 1.0)).rough();
        !self.is_direct || along(0).min(along(2)) > -4.0 * F::THAN.eps()
    }

    pub fn residual(&self, rebuilt: Matrix<F>) -> f64 {
        self.ratio((self.a - rebuilt).norm(), self.a.norm())
    }

    pub fn orthogonality(&self, q: Matrix<F>) -> f64 {
        let q = q.with_unit_corner(self.size);
        (q.transpose() * q - Matrix::identity()).norm()
    }

    pub fn has_right_sign(&self, q: Matrix<F>) -> bool {
        self.signs == Signs::NonNegative
            || q.with_unit_corner(self.size).determinant().rough() > 0.0
    }

    /// Of singular values.
    pub fn is_ordered(&self, output: usize) -> bool {
        let [others @ .., last] = self.outputs[output] else { return false };
        let last = if self.signs == Signs::Signed { last.abs() } else { *last };
        others.iter().chain(&[last, 0.0]).is_sorted_by(|a, b| a >= b)
    }

    /// Residual, orthogonality and values. R is the closest of its kind exactly when P's
    /// eigenvalues are the singular values.
    pub fn polar(&self, r: Matrix<F>, p: Matrix<F>) -> [f64; 3] {
        let exact = self.singular_values().ascending(self.size);
        [
            self.residual(r * p),
            self.orthogonality(r),
            self.error_in(eigenvalues(p, self.size), exact),
        ]
    }

    /// The same for R alone.
    pub fn rotation(&self, r: Matrix<F>) -> [f64; 3] {
        let stretch = r.transpose() * self.a;
        self.polar(r, stretch.symmetric_part())
    }
}

/// |q|² − 1.
pub(crate) fn excess_square<F: Wider>(q: &[f64]) -> f64 {
    q.iter().fold(F::from(-1.0), |sum, &x| sum + F::from(x) * F::from(x)).rough()
}
