//! The same bits on every machine, for lockstep games, replays and cached builds.
//!
//! Any input bits give the same output bits from these functions, from a kernel made
//! [`reproducible`](sigmapack_gpu::Kernel::reproducible) on any device, and from the WGSL functions that end
//! in `_reproducible`, in this release and every later one. `docs/accuracy.md` has their bounds.
//! Where many rotations are equally close, its twist is arbitrary. Every NaN is `0x7fc00000`, and every zero is +0.
//! `docs/reproducibility.md` has the conditions that this rests on.

use sigmapack_gpu::linalg::{Method, Operation, Options, Rcond, Signs};

use super::single::{Results, options};
use super::{Eigen, Matrix, Polar, Svd};

/// The singular value decomposition, in either sign convention.
pub fn svd<M: Matrix>(a: M, signs: Signs) -> Svd<M> {
    one(Operation::Svd, a, Options { signs, ..options::<M>() }).svd()
}

/// The polar decomposition.
pub fn polar<M: Matrix>(a: M, signs: Signs) -> Polar<M> {
    let mut results = one(Operation::Polar, a, Options { signs, ..options::<M>() });
    Polar { r: results.next(), p: results.next() }
}

/// The rotation nearest to `a`.
pub fn closest_rotation<M: Matrix>(a: M) -> M {
    one(Operation::ClosestRotation, a, options::<M>()).next()
}

/// The nearest rotation as a unit quaternion (x, y, z, w), with w ≥ 0.
pub fn closest_quat<M: Matrix>(a: M) -> [f32; 4] {
    one(Operation::ClosestQuat, a, options::<M>()).next()
}

/// The eigendecomposition of the symmetric matrix with `a`'s lower triangle.
pub fn eigh<M: Matrix>(a: M) -> Eigen<M> {
    let mut results = one(Operation::Eigh, a, options::<M>());
    Eigen { w: results.next(), v: results.next() }
}

/// The pseudo-inverse. It always cuts values of at most `rcond` times the largest, even where a matrix is
/// only badly scaled, so it has no default. An `rcond` below 1e-30 counts as zero, and one that is negative or
/// not finite gives NaN.
///
/// ```compile_fail
/// sigmapack_cpu::linalg::reproducible::pinv([1f32; 4], sigmapack_gpu::linalg::DEFAULT_RCOND);
/// ```
pub fn pinv<M: Matrix>(a: M, rcond: impl Into<f64>) -> M {
    one(Operation::Pinv, a, Options { rcond: Rcond::Relative(rcond.into()), ..options::<M>() })
        .next()
}

#[inline(always)]
fn one<M: Matrix>(operation: Operation, a: M, options: Options) -> Results {
    Results::of(
        operation,
        Options { method: Method::Reproducible, ..options },
        bytemuck::cast_slice(&[a]),
    )
}
