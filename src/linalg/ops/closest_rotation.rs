//! The closest rotation.

use super::polar;
use super::prelude::*;

/// The rotation nearest to `a` in the Frobenius norm, or one of them where several are.
/// That of the zero matrix is the identity.
pub fn closest_rotation<M: Matrix>(a: M) -> M {
    one(M::SIZE, a.floats()).matrix()
}

fn one(size: usize, a: &[f32]) -> Words {
    Words::of(Op, size, a)
}

impl Kernel {
    /// The closest rotation. Writes `r`.
    pub fn closest_rotation(layout: Layout) -> Self {
        Self::matrix(layout, Op)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op;

impl Operation for Op {
    const NAME: &str = "closest-rotation";
    const OUTPUTS: &[Output] = &[Output::Matrix("r")];
    const BOUNDS: &[Bound] = polar::Op::BOUNDS;

    fn new(_: Options) -> Result<Self> {
        Ok(Self)
    }

    fn reproducible(self, layout: Layout) -> Option<Kernel> {
        Some(Kernel::matrix(layout, reproducible::Op(self)))
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let r = {sp}_closest_rotation(a);")
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        results.matrix(&work.factors.orthogonal_part(Signs::Signed));
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        errors.copy_from_slice(&it.rotation(it.factor(0)));
        it.has_right_sign(it.factor(0))
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0x212b_c9a6_1785_8ca3, 0x32f0_1e93_8a46_4132];

    fn pinned_wgsl(self, sp: &str) -> String {
        format!("let r = {sp}_closest_rotation_reproducible(a, sp_launch.zero);")
    }
}
