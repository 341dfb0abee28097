//! The closest rotation, as a quaternion.

use glam::{DMat3, DQuat};

use super::polar;
use super::prelude::*;
use crate::linalg::check::subject::read_floats;
use crate::linalg::math::steps::quaternion_of;

/// [`closest_rotation`](crate::linalg::closest_rotation) as a unit quaternion (x, y, z, w) with
/// w ≥ 0. A 2×2 matrix turns about z.
pub fn closest_quat<M: Matrix>(a: M) -> [f32; 4] {
    let [x, y, z, w, ..] = one(a.floats()).floats;
    [x, y, z, w]
}

fn one(a: &[f32]) -> Words {
    Words::of(Op, a)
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

    fn wgsl(self, sp: &str) -> String {
        format!("let q = {sp}_closest_quat(a);")
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        results.vector(quaternion_of((work.factors.u * work.factors.vt).in_space()));
    }

    fn judge(self, it: &Subject<'_>, errors: &mut [f64]) -> bool {
        let q = DQuat::from_array(read_floats(it.outputs[0]));
        errors.copy_from_slice(&it.rotation(DMat3::from_quat(q.normalize())));
        errors[1] = (q.length_squared() - 1.0).abs();
        q.w >= 0.0 && (it.size == 3 || (q.x == 0.0 && q.y == 0.0))
    }
}
