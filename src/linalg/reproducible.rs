//! The same bits on every machine, for lockstep games, replays and cached builds.
//!
//! Any input bits give the same output bits from these functions, from a kernel made
//! [`reproducible`](crate::Kernel::reproducible) on any device, and from the WGSL functions that end
//! in `_reproducible`, in this release and every later one. Each has the contract and the bounds of
//! its namesake in [`linalg`](super). Every NaN is `0x7fc00000`, and every zero is +0.
//! `docs/reproducibility.md` has the conditions that this rests on.
//!
//! ```
//! use sigmapack::linalg::{Layout, reproducible};
//! use sigmapack::{Job, Kernel};
//!
//! let (a, mut r) = ([0.1f32, 2.0, -3.0, 0.4], [0f32; 4]);
//! Job::new(&Kernel::closest_rotation(Layout::Mat2).reproducible()?).read(&a).write(&mut r).run()?;
//! assert_eq!(r, reproducible::closest_rotation(a));
//! # Ok::<(), sigmapack::Error>(())
//! ```

use super::ops::reproducible::Op;
use super::ops::single::Words;
use super::{Eigen, Matrix, Polar, Rcond, Signs, Svd, ops};

/// The singular value decomposition, in either sign convention.
pub fn svd<M: Matrix>(a: M, signs: Signs) -> Svd<M> {
    Svd::from_words(one(Call::Svd(signs), M::SIZE, a.floats()))
}

/// The polar decomposition.
pub fn polar<M: Matrix>(a: M, signs: Signs) -> Polar<M> {
    let mut words = one(Call::Polar(signs), M::SIZE, a.floats());
    Polar { r: words.matrix(), p: words.matrix() }
}

/// The rotation nearest to `a`.
pub fn closest_rotation<M: Matrix>(a: M) -> M {
    polar(a, Signs::Signed).r
}

/// The same as a unit quaternion (x, y, z, w), with w ≥ 0.
pub fn closest_quat<M: Matrix>(a: M) -> [f32; 4] {
    let [x, y, z, w, ..] = one(Call::Quat, M::SIZE, a.floats()).floats;
    [x, y, z, w]
}

/// The eigendecomposition of the symmetric matrix with `a`'s lower triangle.
pub fn eigh<M: Matrix>(a: M) -> Eigen<M> {
    let mut words = one(Call::Eigh, M::SIZE, a.floats());
    Eigen { w: words.values::<M>(), v: words.matrix() }
}

/// The pseudo-inverse, always from the SVD: [`Rcond::Auto`] is 1e-6 here, even for a matrix that is
/// only badly scaled. An `rcond` below 1e-30 counts as zero.
pub fn pinv<M: Matrix>(a: M, rcond: impl Into<Rcond>) -> M {
    one(Call::Pinv(rcond.into()), M::SIZE, a.floats()).matrix()
}

enum Call {
    Svd(Signs),
    Polar(Signs),
    Quat,
    Eigh,
    Pinv(Rcond),
}

/// Not generic, so that it is compiled with this crate's settings.
fn one(call: Call, size: usize, a: &[f32]) -> Words {
    match call {
        Call::Svd(signs) => Words::pinned(Op(ops::svd::Op(signs)), size, a),
        Call::Polar(signs) => Words::pinned(Op(ops::polar::Op(signs)), size, a),
        Call::Quat => Words::pinned(Op(ops::closest_quat::Op), size, a),
        Call::Eigh => Words::pinned(Op(ops::eigh::Op), size, a),
        Call::Pinv(rcond) => Words::pinned(ops::pinv::Op::pinned(rcond), size, a),
    }
}
