//! The singular values alone.

use super::prelude::*;
use crate::linalg::check::families::Family;
use crate::linalg::math::method::Method;

/// The signed singular values alone, at a lower cost than [`svd`](crate::linalg::svd).
pub fn singular_values<M: Matrix>(a: M) -> M::Values {
    one(M::SIZE, a.floats()).values::<M>()
}

fn one(size: usize, a: &[f32]) -> Words {
    Words::of(Op(Signs::Signed), size, a)
}

impl Kernel {
    /// The singular values alone. Writes `s`.
    pub fn singular_values(layout: Layout, signs: Signs) -> Self {
        Self::matrix(layout, Op(signs))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op(Signs);

impl Operation for Op {
    const NAME: &str = "singular-values";
    const OUTPUTS: &[Output] = &[Output::Values("s")];
    const BOUNDS: &[Bound] = super::svd::Op::BOUNDS.split_at(2).1;

    fn new(options: Options) -> Result<Self> {
        Ok(Self(options.signs))
    }

    fn signs(self) -> Signs {
        self.0
    }

    fn wgsl(self, sp: &str) -> String {
        let size = if self.0 == Signs::Signed { "" } else { "abs" };
        format!("let s = {size}({sp}_singular_values(a));")
    }

    fn search_starts(measure: usize) -> Family {
        super::svd::Op::search_starts(2 + measure)
    }

    #[inline(always)]
    fn method(self) -> Method {
        Method::Values
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        results.vector(work.factors.values(self.0) * work.scale.undo);
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        errors[0] = it.error_in(it.values(0), it.singular_values());
        errors[1] = it.error_beside_itself(it.values(0));
        it.is_ordered(0)
    }
}
