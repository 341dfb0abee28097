//! Measures of a transform's parts, and of a covariance's.

use glam::DMat3;
use sigmapack_gpu::linalg::Options;

use super::families::Source;
use super::matrix::{Matrix, Triple, largest};
use super::reference::eigenvalues;
use super::subject::{Subject, excess_square, range, unit_for};
use super::tensors::{is_symmetric, ratio};
use super::wider::Wider;

/// In eps: a cosine between columns that rounding alone explains.
const ORTHOGONAL: f64 = 2.0;

/// In eps: the volumes of unit columns that may or may not count as a mirror.
const DOUBTFUL: [f64; 2] = [-14.0, -2.0];

/// Whether it is affine, with a w that can be divided out.
pub(super) fn accepts(a: &[f64]) -> bool {
    let [_, _, _, x, _, _, _, y, _, _, _, z, _, _, _, w] = *a else { return true };
    largest(&[x, y, z]) <= 1e-6 * w.abs() && (1e-30..1e30).contains(&w.abs())
}

/// With a translation, and at times a last row that is not quite the usual one, or not affine.
pub(super) fn item(a: DMat3, source: &mut Source<'_>, options: &Options) -> Vec<f64> {
    let last_row = match source.index % 37 {
        31 => [0.0, 3e-7, -6e-8, 0.999_999_94],
        32 => [0.0, 0.0, 0.0, source.random.sign() * source.random.uniform(0.5, 2.0)],
        33 => [0.0, 0.0, -1.0, 0.0],
        34 => [2e-6, 0.0, 0.0, 1.0],
        35 => [0.0, f64::NAN, 0.0, 1.0],
        _ => [0.0, 0.0, 0.0, 1.0],
    };
    let mut translation = source.gaussian().x_axis;
    if source.index % 37 == 36 {
        translation.y = f64::INFINITY;
    }
    let ([rows, columns], all) =
        (options.shape.extent(), [a.x_axis, a.y_axis, a.z_axis, translation]);
    (0..rows * columns).map(|at| all[at / rows].extend(last_row[at / rows])[at % rows]).collect()
}

pub(super) fn judge<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let [rows, columns] = it.options.shape.extent();
    let &[translation, q, scale, shear] = it.outputs else { return false };
    let (eps, [low, high]) = (F::THAN.eps(), range(F::THAN));
    let w = if rows == 4 { it.inputs[15] } else { 1.0 };
    let column = |i: usize| if i < columns { &it.inputs[i * rows..][..3] } else { &[0.0; 3] };
    let is_moved = |(moved, given): (&f64, &f64)| {
        let error = (moved - given / w).abs();
        error == 0.0 || (w != 1.0 && error <= 4.0 * eps * moved.abs() + F::THAN.normal_range()[0])
    };
    let is_kept = translation.iter().zip(column(3)).all(is_moved) && q[3] >= 0.0;
    errors[2] = excess_square::<F>(q).abs() / 2.0;
    let is_in_range =
        |i| largest(column(i)) == 0.0 || (low..=high).contains(&(largest(column(i)) / w.abs()));
    if !(0..3).all(is_in_range) {
        return is_kept;
    }

    // Each column and its scale are brought near one on their own.
    let units = [0, 1, 2].map(|i| unit_for(column(i)));
    let a =
        Matrix([0, 1, 2].map(|i| Triple::<F>::of(column(i), units[i]) * (F::from(1.0) / w.into())));
    let (r, s) = (Matrix::of_quaternion(q), Triple::new(|i| (scale[i] * units[i]).into()));
    let (b, lost) = (Matrix(a.0.map(Triple::unit)), a - r.scale_columns(s));
    let over_length = |i: usize, error: F| {
        if error.rough() == 0.0 { 0.0 } else { (error / a.0[i].length()).rough() }
    };

    if (0..3).all(|i| b.0[i].dot(b.0[(i + 1) % 3]).rough().abs() <= ORTHOGONAL * eps) {
        // As an engine would rebuild it, which takes the quaternion to be of unit length.
        let stretched = r + (r - Matrix::identity()).scale(excess_square::<F>(q).into());
        let lost = a - stretched.scale_columns(s);
        errors[0] = largest(&[0, 1, 2].map(|i| over_length(i, lost.0[i].length())));
    }
    let volume = b.determinant().rough() / eps;
    let sides = [(1.0, volume >= DOUBTFUL[0]), (-1.0, volume <= DOUBTFUL[1])];
    let error_for = |side: f64| {
        let a = b.scale_columns(Triple::of(&[side, 1.0, 1.0], 1.0));
        largest(&Subject { a, unit: 1.0, ..*it }.rotation(r))
    };
    errors[1] = sides
        .iter()
        .filter(|side| side.1)
        .map(|side| error_for(side.0))
        .fold(f64::INFINITY, f64::min);
    errors[3] = largest(&[0, 1, 2].map(|i| over_length(i, r.0[i].dot(lost.0[i]))));
    errors[4] = (shear[0] - largest(&[0, 1, 2].map(|i| over_length(i, lost.0[i].length())))).abs();
    is_kept
}

/// That of `size` scales and a quaternion, in the top left corner.
fn covariance_of<F: Wider>(scale: &[f64], q: &[f64], size: usize) -> Matrix<F> {
    let q = Vec::from_iter(q.iter().map(|part| part * unit_for(q)));
    let axes = Matrix::<F>::of_quaternion(&q).scale_columns(Triple::of(scale, 1.0));
    let whole = axes * axes.transpose();
    Matrix::new(|c, r| if c.max(r) < size { whole.entry(c, r) } else { 0.0.into() })
}

pub(super) fn ellipsoid<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    if it.slack() > 0.0 || it.magnitude() > range(F::THAN)[1] {
        return true;
    }
    let (&[scale, q], a) = (it.outputs, it.a.symmetric_part()) else { return false };
    let values = eigenvalues(a, it.size);
    let (lowest, noise) = (values.0[0].rough(), 8.0 * f64::from(f32::EPSILON) * values.largest());
    if it.is_nan() {
        return lowest < -0.25 * noise;
    }
    // What was negative is lost, and in `f64` that may be many eps.
    let lost: f64 = values.rough().iter().map(|value| value.min(0.0).powi(2)).sum();
    let error = (covariance_of::<F>(scale, q, it.size).scale(it.unit.into()) - a).norm();
    let excused = F::THAN.pick(0.0, lost.sqrt());
    errors[0] = if error > excused { (error - excused) / it.a.norm() } else { 0.0 };
    errors[1] = excess_square::<F>(q).abs() / 2.0;
    let is_about_z = it.size == 3 || q[..2] == [0.0; 2];
    lowest >= -2.0 * noise && scale[0] >= 0.0 && scale.is_sorted() && q[3] >= 0.0 && is_about_z
}

/// Scales from the matrix's diagonal, and a quaternion of any length, which at times is zero.
pub(super) fn splat(a: DMat3, source: &mut Source<'_>, _: &Options) -> Vec<f64> {
    let length = [1.0, source.random.decades(-20.0, 20.0)][source.index % 2];
    let length = if source.index % 61 == 60 { 0.0 } else { length };
    let q = [(); 4].map(|()| source.random.gaussian() * length);
    (0..source.size).map(|i| a.col(i)[i].abs().sqrt()).chain(q).collect()
}

pub(super) fn covariance<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let ((scale, q), [low, high]) = (it.inputs.split_at(it.size), range(F::THAN));
    if largest(q) < low || largest(scale).powi(2) > high {
        return it.is_nan() || largest(q) > 0.0;
    }
    errors[0] = ratio(it.factor(0) - covariance_of(scale, q, it.size), largest(scale).powi(2));
    is_symmetric(it)
}
