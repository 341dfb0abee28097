//! Measures of a transform's parts.

use super::matrix::{Matrix, Triple, largest};
use super::subject::{Subject, excess_square, range, unit_for};
use super::wider::Wider;
use crate::kernel::bounds::Bound;

pub(crate) const BOUNDS: &[Bound] = &[
    // With no shear: the worst rebuilt column, over its own length.
    Bound::eps("columns", 12.0),
    // As for the closest rotation, of the unit columns.
    Bound::eps("rotation", 12.0),
    Bound::eps("length", 4.0),
    // The worst, over its column's length.
    Bound::eps("scale", 12.0),
    Bound::eps("shear", 12.0),
];

/// In eps: a cosine between columns that rounding alone explains.
const ORTHOGONAL: f64 = 2.0;

/// In eps: the volumes of unit columns that may or may not count as a mirror.
const DOUBTFUL: [f64; 2] = [-14.0, -2.0];

pub(crate) fn judge<F: Wider>(
    it: &Subject<'_, F>,
    [rows, columns]: [usize; 2],
    errors: &mut [f64],
) -> bool {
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
