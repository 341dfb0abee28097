//! Measures of the closest rotation, of its derivative, and of the polar decomposition.

use glam::DMat3;
use sigmapack_gpu::linalg::Options;

use super::families::{Source, corner};
use super::matrix::{Matrix, Triple};
use super::reference::Reference;
use super::subject::{Subject, excess_square, range, unit_for};
use super::twist;
use super::wider::Wider;

pub(super) fn polar<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (r, p) = (it.factor(0), it.matrix(1, it.unit));
    errors.copy_from_slice(&it.polar(r, p));
    it.has_right_sign(r) && p.rough() == p.transpose().rough()
}

pub(super) fn closest_rotation<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    errors.copy_from_slice(&it.rotation(it.factor(0)));
    it.has_right_sign(it.factor(0)) && twist::is_least(it, it.factor(0))
}

pub(super) fn closest_quat<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let q = it.outputs[0];
    errors.copy_from_slice(&it.rotation(Matrix::of_quaternion(q)));
    errors[1] = excess_square::<F>(q).abs();
    q[3] >= 0.0
        && (it.size == 3 || q[..2] == [0.0; 2])
        && twist::is_least(it, Matrix::of_quaternion(q))
}

/// With a direction, which at times is not finite.
pub(super) fn with_a_direction(a: DMat3, source: &mut Source<'_>, _: &Options) -> Vec<f64> {
    let mut d = source.gaussian();
    if source.index % 61 == 60 {
        d.y_axis.x = f64::INFINITY;
    }
    corner(a, source.size).chain(corner(d, source.size)).collect()
}

/// How fast the orthogonal factor `r` of `a` changes along `d`. RᵀA stays symmetric, which fixes the
/// spin ω of R: (tr(P) I − P) ω is the axis of RᵀD − DᵀR.
pub(super) fn turning<F: Wider>(
    a: Matrix<F>,
    r: Matrix<F>,
    d: Matrix<F>,
    size: usize,
) -> Matrix<F> {
    let (p, m) = (r.transpose() * a, r.transpose() * d);
    let axis =
        Triple::new(|i| m.entry((i + 1) % 3, (i + 2) % 3) - m.entry((i + 2) % 3, (i + 1) % 3));
    let (identity, trace) = (Matrix::identity(), p.diagonal().dot(Triple::of(&[1.0; 3], 1.0)));
    let stiffness = if size == 2 { identity.scale(trace) } else { identity.scale(trace) - p };
    let [x, y, z] = stiffness.0;
    let spin = Triple(
        [y.cross(z), z.cross(x), x.cross(y)].map(|row| row.dot(axis) / stiffness.determinant()),
    );
    r * Matrix(identity.0.map(|v| spin.cross(v)))
}

pub(super) fn derivative<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (size, reference) = (it.size, Reference::new(it.a, it.size));
    let (s, [low, high]) = (reference.signed_values.rough(), range(F::THAN));
    let gap = s[size - 2] + s[size - 1];
    if !(low..=high).contains(&it.magnitude()) || gap <= 64.0 * F::THAN.eps() * s[0] {
        return true;
    }
    let d_unit = unit_for(&it.inputs[size * size..]);
    let (d, r) =
        (Matrix::of(&it.inputs[size * size..], size, size, d_unit), reference.rotation(size));
    let exact = turning(it.a, r, d, size);
    let scale = d_unit / it.unit;
    // Each of nine entries may be flushed to zero if it is subnormal.
    let error = (it.matrix(0, scale) - exact).norm() - 3.0 * F::THAN.normal_range()[0] * scale;
    if error > 0.0 || error.is_nan() {
        let is_mild = s[..size].iter().all(|value| (0.5..=2.0).contains(&(value / it.unit)));
        errors[0] = if is_mild { error / d.norm() * it.unit } else { 0.0 };
        errors[1] = error / d.norm() * gap * gap / (2.0 * s[0]);
    }
    true
}
