//! The eigendecomposition of a symmetric matrix.

use super::prelude::*;
use crate::lanes::each;
use crate::linalg::check::reference::eigenvalues;
use crate::linalg::math::algebra::Vector;
use crate::linalg::math::method::Method;
use crate::linalg::math::steps::{Scale, scale_of};

/// The eigendecomposition of a symmetric matrix, which is `v * diag(w) * vᵀ`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eigen<M: Matrix> {
    /// The eigenvalues, ascending.
    pub w: M::Values,
    /// The eigenvectors, as the columns of a rotation.
    pub v: M,
}

/// The eigendecomposition of the symmetric matrix with `a`'s lower triangle.
pub fn eigh<M: Matrix>(a: M) -> Eigen<M> {
    let mut words = one(M::SIZE, a.floats());
    Eigen { w: words.values::<M>(), v: words.matrix() }
}

fn one(size: usize, a: &[f32]) -> Words {
    Words::of(Op, size, a)
}

impl Kernel {
    /// The eigendecomposition of the symmetric matrix with `a`'s lower triangle. Writes `w`,
    /// ascending, and `v`, whose columns are the vectors.
    pub fn eigh(layout: Layout) -> Self {
        Self::matrix(layout, Op)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op;

impl Operation for Op {
    const NAME: &str = "eigh";
    const OUTPUTS: &[Output] = &[Output::Values("w"), Output::Matrix("v")];
    const BOUNDS: &[Bound] = &[
        Bound::eps("residual", 10.0),
        Bound::eps("orthogonality", 8.0),
        Bound::eps("values", 8.0),
    ];
    const IS_SYMMETRIC: bool = true;

    fn new(_: Options) -> Result<Self> {
        Ok(Self)
    }

    fn reproducible(self, layout: Layout) -> Option<Kernel> {
        Some(Kernel::matrix(layout, reproducible::Op(self)))
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let eigen = {sp}_eigh(a); let w = eigen.w; let v = eigen.v;")
    }

    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, given: impl Given<T>, work: &mut Work<T, N>) {
        let a = given.square::<N>(0, N);
        let symmetric = a.mirror_lower();
        work.scale = Scale { poison: scale_of(a).poison, ..scale_of(symmetric) };
        // The steps put the largest first, and the largest of −A is the smallest of A.
        work.a = symmetric.scale(-work.scale.apply);
    }

    #[inline(always)]
    fn method(self) -> Method {
        Method::Eigen { with_vectors: true }
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        results.vector(values(work));
        let v = work.factors.u;
        results.matrix(&if T::IS_PINNED { v } else { v.times_signs(v.canonical_signs()) });
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        let (w, v) = (it.values(0), it.factor(1));
        errors[0] = it.residual(v.scale_columns(w) * v.transpose());
        errors[1] = it.orthogonality(v);
        errors[2] = it.error_in(w, eigenvalues(it.a, it.size));
        it.outputs[0].is_sorted() && it.has_right_sign(v) && it.follows_the_guide(v)
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0x4674_03ab_4dce_84a0, 0xa601_e1bc_5c4a_c518];

    fn pinned_wgsl(self, sp: &str) -> String {
        format!(
            "let eigen = {sp}_eigh_reproducible(a, sp_launch.zero); let w = eigen.w; let v = eigen.v;"
        )
    }
}

#[inline(always)]
pub(super) fn values<T: Real, const N: usize>(work: &Work<T, N>) -> Vector<T, N> {
    let undo = work.scale.undo;
    Vector(each!(i in N => (undo.constant(0.0) - work.factors.s[i]).unscale(undo)))
}
