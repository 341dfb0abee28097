//! What the loop needs of a kernel.

use fearless_simd::Level;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::{Kernel, Scalar};

use crate::lanes::Plane;
use crate::prefetch::Lookahead;
use crate::{codec, fixed, linalg, points};

/// A kernel on the CPU, with any scratch memory that it keeps between blocks. It knows nothing of views.
pub enum Twin<'a> {
    /// Takes floats as a plane for each number of an item.
    Planes(Box<dyn PlaneTwin>),
    /// Takes each port's items packed, in any whole number of blocks. A list comes whole, as it lies.
    Packed(Box<PackedTwin<'a>>),
}

pub type PackedTwin<'a> = dyn Fn(&[&[u8]], &mut [&mut [u8]]) + 'a;

pub trait PlaneTwin {
    /// The planes of one port follow those of the last, and matrices are column-major. A plane of zeros
    /// follows the outputs. Only `count` items matter: the other lanes hold leftovers.
    fn run(&mut self, inputs: &[Plane], count: usize, ahead: &Lookahead) -> &[Plane];
}

impl Twin<'static> {
    /// None for a kernel that is a shader alone.
    pub fn of(kernel: &Kernel, level: Level) -> Option<Self> {
        match *kernel.call() {
            Call::Matrix(call) => {
                let numbers = kernel
                    .signature()
                    .outputs()
                    .iter()
                    .map(|port| port.shape().iter().product::<usize>());
                Some(Self::Planes(linalg::twin(call, numbers.sum(), level)))
            }
            Call::Codec(_) | Call::Fixed(_) if crate::IS_FOR_NPM => None,
            Call::Points(call) if crate::IS_FOR_NPM && call.point.scalar() != Scalar::F32 => None,
            Call::Codec(call) => Some(Self::Packed(codec::twin(call, level))),
            Call::Fixed(call) => Some(Self::Packed(fixed::twin(call, level))),
            Call::Points(call) => Some(Self::Packed(points::twin(kernel, call, level))),
            Call::Shader { .. } => None,
        }
    }
}
