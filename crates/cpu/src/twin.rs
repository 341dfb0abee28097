//! What the loop needs of a kernel.

use fearless_simd::Level;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::kernel::call::Call;

use crate::lanes::Plane;
use crate::prefetch::Lookahead;
use crate::{codec, fixed, linalg};

/// A kernel on the CPU, with any scratch memory that it keeps between blocks. It knows nothing of views.
pub enum Twin<'a> {
    /// Takes floats as a plane for each number of an item.
    Planes(Box<PlaneTwin<'a>>),
    /// Takes each port's items packed, in any whole number of blocks. A list comes whole, as it lies.
    Packed(Box<PackedTwin<'a>>),
}

pub type PlaneTwin<'a> = dyn FnMut(Block<'_>) + 'a;
pub type PackedTwin<'a> = dyn Fn(&[&[u8]], &mut [&mut [u8]]) + 'a;

/// The planes of one port follow those of the last. Matrices are column-major.
pub struct Block<'a> {
    pub inputs: &'a [Plane],
    pub outputs: &'a mut [Plane],
    /// The items that matter. The other lanes hold leftovers.
    pub count: usize,
    /// For the twin to call on as it works.
    pub ahead: &'a Lookahead,
}

impl Twin<'static> {
    /// None for a kernel that is a shader alone.
    pub fn of(kernel: &Kernel, level: Level) -> Option<Self> {
        match *kernel.call() {
            Call::Matrix(call) => linalg::twin(call, level).map(Self::Planes),
            Call::Codec(call) => Some(Self::Packed(codec::twin(call, level))),
            Call::Fixed(call) => Some(Self::Packed(fixed::twin(call, level))),
            Call::Shader { .. } => None,
        }
    }
}
