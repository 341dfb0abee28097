//! The closest rotation, as a quaternion.

use super::polar;
use super::prelude::*;
use crate::linalg::check::matrix;
use crate::linalg::check::subject::excess_square;
use crate::linalg::math::quaternion::quaternion_of;

/// [`closest_rotation`](crate::linalg::closest_rotation) as a unit quaternion (x, y, z, w) with
/// w ≥ 0. A 2×2 matrix turns about z.
pub fn closest_quat<M: Matrix>(a: M) -> [f32; 4] {
    let [x, y, z, w, ..] = one(M::SIZE, a.floats()).floats;
    [x, y, z, w]
}

fn one(size: usize, a: &[f32]) -> Words {
    Words::of(Op, size, a)
}

impl Kernel {
    /// The closest rotation as a unit quaternion. Writes `q`: 16 bytes, x, y, z, w, with w ≥ 0.
    pub fn closest_quat(layout: Layout) -> Self {
        Self::matrix(layout, Op)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op;

impl Operation for Op {
    const NAME: &str = "closest-quat";
    const OUTPUTS: &[Output] = &[Output::Quaternion("q")];
    const BOUNDS: &[Bound] = polar::Op::BOUNDS;

    fn new(_: Options) -> Result<Self> {
        Ok(Self)
    }

    fn reproducible(self, layout: Layout) -> Option<Kernel> {
        Some(Kernel::matrix(layout, reproducible::Op(self)))
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let q = {sp}_closest_quat(a);")
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        results.vector(quaternion_of((work.factors.u * work.factors.vt).resized()));
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        let q = it.outputs[0];
        errors.copy_from_slice(&it.rotation(matrix::Matrix::of_quaternion(q)));
        errors[1] = excess_square::<F>(q).abs();
        q[3] >= 0.0 && (it.size == 3 || q[..2] == [0.0; 2])
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0x6b8a_2ade_3863_d739, 0x6d6c_18ad_efc8_0b58];

    fn pinned_wgsl(self, sp: &str) -> String {
        format!("let q = {sp}_closest_quat_reproducible(a, sp_launch.zero);")
    }
}
