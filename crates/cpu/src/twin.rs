//! What the loop needs of a kernel.

use fearless_simd::Level;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::fixed::FixedCall;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{MatrixCall, Method, Precision};
use sigmapack_gpu::points::PointsCall;

use crate::generated::{Frame, entry};
use crate::points::Fitter;
use crate::{codec, fixed};

/// A kernel on the CPU, with any scratch memory that it keeps between blocks. It knows nothing of views.
pub enum Twin<'a> {
    /// Takes a plane for each number of an item. Those of one port follow those of the last, and matrices are
    /// column-major.
    Planes(Frame),
    /// Takes each port's items packed, in any whole number of blocks, and the index of the first. A list comes whole, as it lies.
    Packed(Box<PackedTwin<'a>>),
    /// Reaches the ports itself, since a set's points may lie anywhere.
    Points(Box<Fitter>),
}

pub type PackedTwin<'a> = dyn FnMut(&[&[u8]], &mut [&mut [u8]], usize) + 'a;

/// A program that calls only some of these links only their twins.
impl Twin<'static> {
    /// None for a kernel that is a shader alone.
    pub fn of(kernel: &Kernel, level: Level) -> Option<Self> {
        Some(match *kernel.call() {
            Call::Matrix(call) => match call.options.layout.precision() {
                Precision::Single if call.options.method == Method::Jacobi => Self::with_words(
                    Frame::new(entry!(level, single::jacobi(call.variant()))),
                    call,
                ),
                Precision::Single => Self::of_singles(call, level),
                Precision::Double => Self::of_doubles(call, level),
            },
            Call::Codec(call) => Self::Packed(codec::twin(call, level)),
            Call::Fixed(call) => Self::Packed(fixed::twin(call, level)),
            Call::Points(call) => Self::of_points(call, level),
            Call::Shader { .. } => return None,
        })
    }

    /// For matrices of `f32`, by any method but Jacobi's.
    pub fn of_singles(call: MatrixCall, level: Level) -> Self {
        Self::with_words(Frame::new(entry!(level, single::matrices(call.variant()))), call)
    }

    fn with_words(mut frame: Frame, call: MatrixCall) -> Self {
        for (at, parameter) in
            (frame.entry.inputs - call.parameters().count()..).zip(call.parameters())
        {
            frame.input(at).fill(parameter.word());
        }
        Self::Planes(frame)
    }

    fn of_doubles(call: MatrixCall, level: Level) -> Self {
        let mut frame = Frame::new(entry!(level, double::matrices(call.variant())));
        for (at, parameter) in
            (frame.entry.inputs - call.parameters().count()..).zip(call.parameters())
        {
            frame.input(at).fill(parameter.value);
        }
        Self::Planes(frame)
    }

    /// For `move_toward`.
    pub fn of_moves(call: FixedCall, level: Level) -> Self {
        Self::Packed(fixed::mover(call, level))
    }

    pub fn of_points(call: PointsCall, level: Level) -> Self {
        Self::Points(Box::new(Fitter::new(call, level)))
    }
}
