//! The eigenvalues of a symmetric matrix alone.

use super::eigh;
use super::prelude::*;
use crate::linalg::check::reference::eigenvalues;
use crate::linalg::math::method::Method;

/// The values of [`eigh`](crate::linalg::eigh) alone, at a lower cost.
pub fn eigvalsh<M: Matrix>(a: M) -> M::Values {
    one(M::SIZE, a.floats()).values::<M>()
}

fn one(size: usize, a: &[f32]) -> Words {
    Words::of(Op, size, a)
}

impl Kernel {
    /// The values of [`eigh`](Self::eigh) alone. Writes `w`, ascending.
    pub fn eigvalsh(layout: Layout) -> Self {
        Self::matrix(layout, Op)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op;

impl Operation for Op {
    const NAME: &str = "eigvalsh";
    const OUTPUTS: &[Output] = &[Output::Values("w")];
    const BOUNDS: &[Bound] = &[eigh::Op::BOUNDS[2]];
    const IS_SYMMETRIC: bool = true;

    fn new(_: Options) -> Result<Self> {
        Ok(Self)
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let w = {sp}_eigvalsh(a);")
    }

    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, given: impl Given<T>, work: &mut Work<T, N>) {
        eigh::Op.prepare(given, work);
    }

    #[inline(always)]
    fn method(self) -> Method {
        Method::Eigen { with_vectors: false }
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        results.vector(eigh::values(work));
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        errors[0] = it.error_in(it.values(0), eigenvalues(it.a, it.size));
        it.outputs[0].is_sorted()
    }
}
