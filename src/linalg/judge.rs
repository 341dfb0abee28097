//! Measures matrix results. Factors are not unique, so they are judged by what they must satisfy.

use glam::{DMat3, DQuat, DVec3};

use super::kernel::{MatrixKernel, Operation};
use super::reference::{Reference, ascending, eigenvalues, norm, with_unit_corner};
use super::{Layout, Signs};
use crate::kernel::Scalar;
use crate::verdict::Bound;

const EPS: f64 = f32::EPSILON as f64;

/// The sizes of largest entry for which the bounds are promised.
const RANGE: std::ops::RangeInclusive<f64> = 1e-30..=1e37;

/// Order, signs, symmetry, padding and the treatment of NaN. Always the last measure.
const RULES: Bound = Bound::never("broken rules");

/// What the Jacobi method promises for Gaussian input.
#[cfg(any(test, feature = "conformance"))]
pub(super) const JACOBI_GAUSSIAN: [Bound; 4] = [
    Bound::eps("residual", 16.0, 16.0),
    Bound::eps("orthogonality", 24.0, 24.0),
    Bound::eps("values", 10.0, 10.0),
    RULES,
];

pub(super) fn bounds(operation: Operation) -> Vec<Bound> {
    let residual = |tight, hardware| Bound::eps("residual", tight, hardware);
    let orthogonality = |tight, hardware| Bound::eps("orthogonality", tight, hardware);
    let values = |tight, hardware| Bound::eps("values", tight, hardware);
    let mut bounds = match operation {
        Operation::Svd(_) => vec![residual(6.0, 20.0), orthogonality(8.0, 32.0), values(4.0, 16.0)],
        // AᵀA hides whatever is below √eps of the largest value, and 1 / √eps is 2896.
        Operation::Jacobi { .. } => {
            vec![residual(4096.0, 4096.0), orthogonality(24.0, 24.0), values(4096.0, 4096.0)]
        }
        Operation::Values(_) => vec![values(4.0, 16.0)],
        Operation::Polar(_) | Operation::Rotation | Operation::Quat => {
            vec![residual(12.0, 16.0), orthogonality(12.0, 16.0), values(12.0, 16.0)]
        }
        Operation::Eigh => vec![residual(10.0, 40.0), orthogonality(8.0, 32.0), values(8.0, 24.0)],
        Operation::Pinv { .. } => vec![Bound::eps("error over condition", 16.0, 32.0)],
    };
    bounds.push(RULES);
    bounds
}

/// Fills `errors` in the order of [`bounds`].
pub(super) fn measure(kernel: &MatrixKernel, input: &[u8], outputs: &[&[u8]], errors: &mut [f64]) {
    let MatrixKernel { layout, operation } = *kernel;
    let (size, rules) = (layout.size(), errors.len() - 1);
    let a = read_matrix(layout, input);
    let results = outputs.iter().flat_map(|output| output.chunks_exact(4).enumerate());
    let is_padding =
        |word| layout == Layout::Mat3A && word % 4 == 3 && !matches!(operation, Operation::Quat);
    let sound = results.into_iter().all(|(word, bytes)| match Scalar::F32.value(bytes) {
        value if is_padding(word) => value.to_bits() == 0,
        value => value.is_nan() != a.is_finite(),
    });
    if !a.is_finite() {
        errors[rules] = f64::from(!sound);
        return;
    }

    let a = if matches!(operation, Operation::Eigh) { mirror_lower(a) } else { a };
    let item = Item { a, size, signs: operation.signs() };
    let matrix = |output: usize| read_matrix(layout, outputs[output]);
    let vector = |output: usize| DVec3::from_array(read_floats(&outputs[output][..4 * size]));
    let (measured, kept): (&[f64], bool) = match operation {
        Operation::Svd(_) | Operation::Jacobi { .. } => {
            let (u, s, vt) = (matrix(0), vector(1), matrix(2));
            let orthogonality = item.orthogonality(u).max(item.orthogonality(vt.transpose()));
            let residual = item.residual(u * DMat3::from_diagonal(s) * vt);
            let kept = item.is_ordered(s) && item.has_right_sign(u) && item.has_right_sign(vt);
            (&[residual, orthogonality, relative(s, item.values())], kept)
        }
        Operation::Values(_) => (&[relative(vector(0), item.values())], item.is_ordered(vector(0))),
        Operation::Polar(_) => {
            let (r, p) = (matrix(0), matrix(1));
            (&item.polar(r, p), item.has_right_sign(r) && p == p.transpose())
        }
        Operation::Rotation => (&item.rotation(matrix(0)), item.has_right_sign(matrix(0))),
        Operation::Quat => {
            let q = DQuat::from_array(read_floats(outputs[0]));
            let [residual, _, values] = item.rotation(DMat3::from_quat(q.normalize()));
            let in_plane = size == 3 || (q.x == 0.0 && q.y == 0.0);
            (&[residual, (q.length_squared() - 1.0).abs(), values], q.w >= 0.0 && in_plane)
        }
        Operation::Eigh => {
            let (w, v) = (vector(0), matrix(1));
            let residual = item.residual(v * DMat3::from_diagonal(w) * v.transpose());
            let kept = w.as_ref()[..size].is_sorted() && item.has_right_sign(v);
            (&[residual, item.orthogonality(v), relative(w, eigenvalues(a, size))], kept)
        }
        Operation::Pinv { rcond } => (&[item.pinv_error(matrix(0), rcond.into())], true),
    };

    // Outside the range only orthogonality, the second of three measures, is promised.
    let largest = a.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
    let in_range = largest == 0.0 || RANGE.contains(&largest);
    for (position, (error, measured)) in errors.iter_mut().zip(measured).enumerate() {
        *error = if in_range || position == 1 { measured / EPS } else { 0.0 };
    }
    errors[rules] = f64::from(!(sound && kept));
}

/// A finite input, padded to 3×3.
struct Item {
    a: DMat3,
    size: usize,
    signs: Signs,
}

impl Item {
    fn values(&self) -> DVec3 {
        let values = Reference::new(self.a, self.size).signed_values;
        if self.signs == Signs::Signed { values } else { values.abs() }
    }

    fn residual(&self, rebuilt: DMat3) -> f64 {
        ratio(norm(self.a - rebuilt), norm(self.a))
    }

    fn orthogonality(&self, q: DMat3) -> f64 {
        let q = with_unit_corner(q, self.size);
        norm(q.transpose() * q - DMat3::IDENTITY)
    }

    fn has_right_sign(&self, q: DMat3) -> bool {
        self.signs == Signs::NonNegative || with_unit_corner(q, self.size).determinant() > 0.0
    }

    fn is_ordered(&self, mut s: DVec3) -> bool {
        if self.signs == Signs::Signed {
            s[self.size - 1] = s[self.size - 1].abs();
        }
        s.x >= s.y && s.y >= s.z && s.z >= 0.0
    }

    /// R is the closest of its kind exactly when P's eigenvalues are the singular values.
    fn polar(&self, r: DMat3, p: DMat3) -> [f64; 3] {
        let values = relative(eigenvalues(p, self.size), ascending(self.values(), self.size));
        [self.residual(r * p), self.orthogonality(r), values]
    }

    fn rotation(&self, r: DMat3) -> [f64; 3] {
        let stretch = r.transpose() * self.a;
        self.polar(r, (stretch + stretch.transpose()) * 0.5)
    }

    /// The relative error over the condition number of what is kept.
    fn pinv_error(&self, pinv: DMat3, rcond: f64) -> f64 {
        let reference = Reference::new(self.a, self.size);
        let s = reference.signed_values.abs().extend(0.0);
        // A value within its own error bound of the cut-off may fall on either side.
        let rank_at = |cutoff: f64| (0..self.size).filter(|&i| s[i] > cutoff.max(0.0)).count();
        let ranks = rank_at((rcond + 4.0 * EPS) * s.x)..=rank_at((rcond - 4.0 * EPS) * s.x);
        let error_at = |rank: usize| {
            if rank == 0 {
                return ratio(norm(pinv), 0.0);
            }
            // A cut between two close values leaves their vectors as uncertain as the gap is small.
            let condition = s.x / s[rank - 1].min(2.0 * (s[rank - 1] - s[rank]));
            let exact = reference.pinv(rank);
            // Each of nine entries may be flushed to zero if it is subnormal.
            let error = (norm(pinv - exact) - 3.0 * f64::from(f32::MIN_POSITIVE)).max(0.0);
            let may_overflow = norm(exact) > f64::from(f32::MAX) || condition * EPS > 0.25;
            match pinv.is_finite() {
                true => error / norm(exact) / condition,
                false if may_overflow && rcond < 4.0 * EPS => 0.0,
                false => f64::INFINITY,
            }
        };
        ranks.map(error_at).fold(f64::INFINITY, f64::min)
    }
}

/// The largest error among `values`, over the largest of the exact ones.
fn relative(values: DVec3, exact: DVec3) -> f64 {
    ratio((values - exact).abs().max_element(), exact.abs().max_element())
}

/// No error is no error, even in a matrix of zeros.
fn ratio(error: f64, size: f64) -> f64 {
    if error == 0.0 { 0.0 } else { error / size }
}

fn mirror_lower(a: DMat3) -> DMat3 {
    DMat3::from_cols_array_2d(
        &[0, 1, 2].map(|c| [0, 1, 2].map(|r| a.col(usize::min(c, r))[usize::max(c, r)])),
    )
}

/// The floats in `bytes`, followed by zeros.
fn read_floats<const N: usize>(bytes: &[u8]) -> [f64; N] {
    std::array::from_fn(|i| bytes.get(4 * i..4 * i + 4).map_or(0.0, |word| Scalar::F32.value(word)))
}

fn read_matrix(layout: Layout, bytes: &[u8]) -> DMat3 {
    let words: [f64; 12] = read_floats(bytes);
    let mut matrix = DMat3::ZERO;
    for column in 0..layout.size() {
        for row in 0..layout.size() {
            matrix.col_mut(column)[row] = words[layout.word_of(column, row)];
        }
    }
    matrix
}
