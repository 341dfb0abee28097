//! What a kernel computes. None of it knows about views.

use crate::codec::CodecCall;
use crate::fixed::FixedCall;
use crate::linalg::MatrixCall;
use crate::points::PointsCall;

/// An operation with its options. Twins and judges are found by it.
#[derive(Clone)]
pub enum Call {
    Matrix(MatrixCall),
    Codec(CodecCall),
    Fixed(FixedCall),
    Points(PointsCall),
    /// WGSL alone, such as a function under test. Whoever makes it brings any twin or judge.
    Shader {
        id: String,
        program: Program,
    },
}

/// A kernel's shader, short of its entry point.
#[derive(Clone)]
pub struct Program {
    /// Defines `fn sp_process()`, which turns one item's inputs into its outputs. Each port is a
    /// private `array<u32, _>` of the port's name. What follows an item in its last word is noise.
    ///
    /// A list is a function of that name instead, from an index to such an array, beside
    /// `NAME_length()`. An index past the end gives the last member.
    pub source: String,
    /// What the source reads as `sp_launch.parameter` and `second_parameter`: each one's meaning and value.
    pub parameters: Vec<(&'static str, u32)>,
    /// Whether `sp_process` may use barriers. Every invocation then calls it, with its index in the
    /// workgroup, and one that has no item sees inputs of zero.
    pub is_cooperative: bool,
}

impl Program {
    pub fn new(source: String) -> Self {
        Self { source, parameters: Vec::new(), is_cooperative: false }
    }

    pub fn parameter_words(&self) -> [u32; 2] {
        [0, 1].map(|at| self.parameters.get(at).map_or(0, |(_, value)| *value))
    }
}
