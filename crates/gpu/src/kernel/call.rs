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
    /// `sp_item` is the item's index.
    ///
    /// A list is a function of that name instead, from an index to such an array, beside
    /// `NAME_length()`. An index past the end gives the last member.
    pub source: String,
    /// What the source reads as `sp_launch.parameter` and `second_parameter`: each one's meaning and value.
    pub parameters: Vec<(&'static str, u32)>,
    /// What the source reads as `sp_launch.data`.
    pub data: Vec<[u32; 4]>,
    /// If there are any, they do the same work faster, for a host that can give them scratch memory.
    pub passes: Vec<Pass>,
}

/// One of several shaders that share `sp_scratch`. `shaders/points/scratch.wgsl` says how.
#[derive(Clone)]
pub struct Pass {
    pub name: &'static str,
    pub source: String,
    /// Those that it reaches.
    pub ports: Vec<&'static str>,
    pub lanes: Lanes,
}

/// What the invocations of a pass are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Lanes {
    /// Each calls `sp_process(slot)` for one item of a wave.
    Items,
    /// Each of one workgroup, or of many, calls `sp_process(cell, lane, items)`, with the range of all items.
    OneWorkgroup,
    Workgroups,
}

impl Program {
    pub fn new(source: String) -> Self {
        Self { source, parameters: Vec::new(), data: Vec::new(), passes: Vec::new() }
    }

    /// For a host whose launch has no room for data.
    #[must_use]
    pub fn with_data_compiled_in(self) -> Self {
        let mut source = self.source;
        for (at, [x, y, z, w]) in self.data.iter().enumerate() {
            source = source.replace(
                &format!("sp_launch.data[{at}]"),
                &format!("vec4u({x}u, {y}u, {z}u, {w}u)"),
            );
        }
        Self { source, data: Vec::new(), ..self }
    }

    pub fn parameter_words(&self) -> [u32; 2] {
        [0, 1].map(|at| self.parameters.get(at).map_or(0, |(_, value)| *value))
    }
}
