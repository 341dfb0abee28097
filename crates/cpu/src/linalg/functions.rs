//! The operations as functions of one matrix.

use bytemuck::cast_slice;
use sigmapack_gpu::linalg::{Layout, Operation, Options, Rcond, Side, Signs};

use super::single::{Matrix, Results, options};
use crate::generated::run_on_one;

/// A singular value decomposition: the matrix is `u * diag(s) * vt`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Svd<M: Matrix> {
    /// The left singular vectors, as columns.
    pub u: M,
    /// The singular values, largest in size first.
    pub s: M::Values,
    /// The right singular vectors, as rows.
    pub vt: M,
}

/// A polar decomposition: the matrix is `r * p`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polar<M> {
    /// The orthogonal factor.
    pub r: M,
    /// The stretch, which is exactly symmetric.
    pub p: M,
}

/// The eigendecomposition of a symmetric matrix, which is `v * diag(w) * vᵀ`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eigen<M: Matrix> {
    /// The eigenvalues, ascending.
    pub w: M::Values,
    /// The eigenvectors, as the columns of a rotation.
    pub v: M,
}

/// A transform that scales, then rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The last column.
    pub translation: [f32; 3],
    /// A unit quaternion (x, y, z, w), with w ≥ 0.
    pub rotation: [f32; 4],
    /// Along each axis. For a mirror, x is negative.
    pub scale: [f32; 3],
    /// What those fail to rebuild of the worst column of the 3×3 part, over that column's length.
    pub shear: f32,
}

/// A covariance, which is `R * diag(scale²) * Rᵀ` for the matrix R of `rotation`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ellipsoid<M: Matrix> {
    /// Along each of its axes, ascending.
    pub scale: M::Values,
    /// A unit quaternion (x, y, z, w), with w ≥ 0. In 2D it turns about z.
    pub rotation: [f32; 4],
}

#[inline(always)]
fn one<M: Matrix>(operation: Operation, a: M) -> Results {
    Results::of(operation, options::<M>(), cast_slice(&[a]))
}

/// The signed SVD: `u` and `vt` are rotations, and the last value has the determinant's sign.
pub fn svd<M: Matrix>(a: M) -> Svd<M> {
    one(Operation::Svd, a).svd()
}

/// The signed singular values alone, at a lower cost than [`svd`].
pub fn singular_values<M: Matrix>(a: M) -> M::Values {
    one(Operation::SingularValues, a).next()
}

/// The polar decomposition. If signed, `r` is the closest rotation; if not, `p` is positive
/// semidefinite.
pub fn polar<M: Matrix>(a: M, signs: Signs) -> Polar<M> {
    let mut results =
        Results::of(Operation::Polar, Options { signs, ..options::<M>() }, cast_slice(&[a]));
    Polar { r: results.next(), p: results.next() }
}

/// The rotation nearest to `a` in the Frobenius norm. Where several are, it is the one that turns least.
pub fn closest_rotation<M: Matrix>(a: M) -> M {
    one(Operation::ClosestRotation, a).next()
}

/// [`closest_rotation`] as a unit quaternion (x, y, z, w) with w ≥ 0. A 2×2 matrix turns about z.
pub fn closest_quat<M: Matrix>(a: M) -> [f32; 4] {
    one(Operation::ClosestQuat, a).next()
}

/// The rotation nearest to `a`. Where several are equally close, it is the nearest to `previous`.
pub fn closest_rotation_near<M: Matrix>(a: M, previous: M) -> M {
    Results::of(Operation::ClosestRotationNear, options::<M>(), cast_slice(&[a, previous])).next()
}

/// The eigendecomposition of the symmetric matrix with `a`'s lower triangle.
pub fn eigh<M: Matrix>(a: M) -> Eigen<M> {
    let mut results = one(Operation::Eigh, a);
    Eigen { w: results.next(), v: results.next() }
}

/// The eigenvalues of the symmetric matrix with `a`'s lower triangle, and no vectors, at a lower cost.
pub fn eigvalsh<M: Matrix>(a: M) -> M::Values {
    one(Operation::Eigvalsh, a).next()
}

/// The pseudo-inverse. With [`Rcond::Auto`] it is the true inverse wherever there clearly is one.
/// With a number, singular values of at most that share of the largest count as zero. One that is
/// negative or not finite gives NaN.
pub fn pinv<M: Matrix>(a: M, rcond: impl Into<Rcond>) -> M {
    Results::of(
        Operation::Pinv,
        Options { rcond: rcond.into(), ..options::<M>() },
        cast_slice(&[a]),
    )
    .next()
}

/// Takes a column-major 4×4 transform apart.
///
/// The rotation is the closest to the columns brought to unit length, so it is a unit quaternion
/// under shear and at zero scales too. A last row of (0, 0, 0, w) is divided out. With any other,
/// the matrix is projective or transposed, and all results are NaN.
pub fn decompose(m: [f32; 16]) -> Transform {
    let mut results = Results::of(Operation::Decompose, Options::new(Layout::Mat3), &m);
    Transform {
        translation: results.next(),
        rotation: results.next(),
        scale: results.next(),
        shear: results.next(),
    }
}

/// How fast [`closest_rotation`] changes as `a` moves along `d`.
///
/// It is finite at equal singular values, the identity included. The map is its own adjoint: with
/// a loss's gradient by the rotation as `d`, this is its gradient by `a`. Where two signed values
/// sum to at most 1e-6 of the largest, the rotation jumps, and that part counts as zero.
pub fn rotation_derivative<M: Matrix>(a: M, d: M) -> M {
    Results::of(Operation::RotationDerivative, options::<M>(), cast_slice(&[a, d])).next()
}

/// The determinant, however the rows and columns are scaled.
pub fn det<M: Matrix>(a: M) -> f32 {
    one(Operation::Det, a).next()
}

/// The inverse, or NaN if `a` is singular to within its rounding.
pub fn inv<M: Matrix>(a: M) -> M {
    one(Operation::Inv, a).next()
}

/// The square root of the symmetric part of `a`. An eigenvalue that is negative beyond rounding gives NaN.
pub fn sqrtm<M: Matrix>(a: M) -> M {
    one(Operation::Sqrtm, a).next()
}

/// The inverse of [`sqrtm`]. It is NaN unless every eigenvalue is positive.
pub fn inv_sqrtm<M: Matrix>(a: M) -> M {
    one(Operation::InvSqrtm, a).next()
}

/// The logarithm of the symmetric part of `a`. It is NaN unless every eigenvalue is positive.
pub fn logm<M: Matrix>(a: M) -> M {
    one(Operation::Logm, a).next()
}

/// The exponential of the symmetric part of `a`.
pub fn expm<M: Matrix>(a: M) -> M {
    one(Operation::Expm, a).next()
}

/// The symmetric part of `a`, with its eigenvalues held between `min` and `max`. It is NaN unless `min` is at
/// most `max`.
pub fn clamp<M: Matrix>(a: M, min: f32, max: f32) -> M {
    Results::of(
        Operation::Clamp,
        Options { limits: [min.into(), max.into()], ..options::<M>() },
        cast_slice(&[a]),
    )
    .next()
}

/// `a` with its signed singular values held between `min` and `max`, and none below `-max`. A positive `min`
/// pushes an inverted element back out. It is NaN unless `min` is at most `max`.
pub fn clamp_singular_values<M: Matrix>(a: M, min: f32, max: f32) -> M {
    let options = Options { limits: [min.into(), max.into()], ..options::<M>() };
    Results::of(Operation::ClampSingularValues, options, cast_slice(&[a])).next()
}

/// The scales and the rotation of a covariance. An eigenvalue that is negative by rounding gives a scale of
/// zero, and a lower one gives NaN.
pub fn ellipsoid<M: Matrix>(covariance: M) -> Ellipsoid<M> {
    let mut results = one(Operation::Ellipsoid, covariance);
    Ellipsoid { scale: results.next(), rotation: results.next() }
}

/// The covariance that has these scales, and a quaternion (x, y, z, w) of any length but zero.
pub fn from_ellipsoid<M: Matrix>(scale: M::Values, rotation: [f32; 4]) -> M {
    let (mut inputs, size) = ([0.0; 7], options::<M>().layout.size());
    inputs[..size].copy_from_slice(cast_slice(&[scale]));
    inputs[size..][..4].copy_from_slice(&rotation);
    Results::of(Operation::FromEllipsoid, options::<M>(), &inputs).next()
}

/// The logarithmic strain of a deformation gradient.
pub fn log_strain<M: Matrix>(f: M, side: Side) -> M {
    Results::of(Operation::LogStrain, Options { side, ..options::<M>() }, cast_slice(&[f])).next()
}

/// The logarithmic strain of F = I + `g`, so that a small strain keeps its digits.
pub fn log_strain_of_displacement<M: Matrix>(g: M, side: Side) -> M {
    Results::of(
        Operation::LogStrainOfDisplacement,
        Options { side, ..options::<M>() },
        cast_slice(&[g]),
    )
    .next()
}

/// Whether `a` is clearly not singular, so that its default pseudo-inverse is its inverse.
pub fn is_invertible<M: Matrix>(a: M) -> bool {
    fn of_size(size: usize, a: &[f32]) -> bool {
        let mut answer = [0.0];
        run_on_one!(is_invertible(size, a, &mut answer));
        answer == [1.0]
    }
    of_size(options::<M>().layout.size(), cast_slice(&[a]))
}

impl<M: Matrix> Svd<M> {
    /// Multiplies the factors back together, after any edit of `s`.
    pub fn recompose(&self) -> M {
        fn of_size(size: usize, factors: &[f32], matrix: &mut [f32]) {
            run_on_one!(recompose(size, factors, matrix));
        }
        self.through(of_size).next()
    }

    /// This decomposition in NumPy's convention: see [`Signs::NonNegative`].
    #[must_use]
    pub fn non_negative(&self) -> Self {
        fn of_size(size: usize, signed: &[f32], unsigned: &mut [f32]) {
            run_on_one!(non_negative(size, signed, unsigned));
        }
        self.through(of_size).svd()
    }

    fn through(&self, routine: fn(usize, &[f32], &mut [f32])) -> Results {
        let ([mut factors, mut results], size) = ([Results::NAN; 2], options::<M>().layout.size());
        factors.numbers[..size * size].copy_from_slice(cast_slice(&[self.u]));
        factors.numbers[size * size..][..size].copy_from_slice(cast_slice(&[self.s]));
        factors.numbers[size * size + size..][..size * size]
            .copy_from_slice(cast_slice(&[self.vt]));
        routine(size, &factors.numbers, &mut results.numbers);
        results
    }
}
