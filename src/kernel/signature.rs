//! What a kernel's arrays mean, wherever they lie.

use bytemuck::pod_read_unaligned as read;

/// The arrays that a kernel reads and writes, which are its ports.
///
/// It displays as `a: f32[3,3] -> u: f32[3,3], s: f32[3], vt: f32[3,3]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The inputs, then the outputs. A port's number is its position here.
    pub(crate) ports: Vec<Port>,
    inputs: usize,
}

/// One of a kernel's arrays: its name, and what each of its items holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub(crate) name: &'static str,
    pub(crate) scalar: Scalar,
    /// Rows and columns, of which the first `rank` are part of the shape and the rest are 1.
    pub(crate) extent: [usize; 2],
    rank: usize,
}

/// The type of a port's numbers. It displays as in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `f32`.
    F32,
    /// `u32`.
    U32,
    /// `i32`.
    I32,
    /// `i16`: a raw fixed-point number.
    I16,
    /// `u8`: a channel of a texel.
    U8,
    /// `f64`, which only the CPU has.
    F64,
    /// `u16`: a raw length.
    U16,
}

impl Signature {
    pub(crate) fn new(
        inputs: impl IntoIterator<Item = Port>,
        outputs: impl IntoIterator<Item = Port>,
    ) -> Self {
        let mut ports = Vec::from_iter(inputs);
        let inputs = ports.len();
        ports.extend(outputs);
        Self { ports, inputs }
    }

    /// The ports that are read, in the order that a job or a binding gives them.
    pub fn inputs(&self) -> &[Port] {
        &self.ports[..self.inputs]
    }

    /// The ports that are written, likewise.
    pub fn outputs(&self) -> &[Port] {
        &self.ports[self.inputs..]
    }

    pub(crate) fn is_output(&self, port: usize) -> bool {
        port >= self.inputs
    }
}

impl Port {
    pub(crate) const fn number(name: &'static str, scalar: Scalar) -> Self {
        Self { name, scalar, extent: [1, 1], rank: 0 }
    }

    pub(crate) const fn vector(name: &'static str, scalar: Scalar, length: usize) -> Self {
        Self { name, scalar, extent: [length, 1], rank: 1 }
    }

    pub(crate) const fn matrix(name: &'static str, scalar: Scalar, extent: [usize; 2]) -> Self {
        Self { name, scalar, extent, rank: 2 }
    }

    /// Its name, such as `vt`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type of its numbers.
    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    /// An item's shape: empty for a number, a vector's length, or a matrix's rows and columns.
    pub fn shape(&self) -> &[usize] {
        &self.extent[..self.rank]
    }

    pub(crate) const fn is_matrix(&self) -> bool {
        self.rank == 2
    }

    /// The size of a packed item.
    pub(crate) const fn bytes(&self) -> usize {
        self.scalar.bytes() * self.extent[0] * self.extent[1]
    }

    /// One packed item, in decimal and in hexadecimal.
    pub(crate) fn show(&self, item: &[u8]) -> String {
        let scalars = item.chunks_exact(self.scalar.bytes());
        let decimal = scalars.clone().map(|bytes| match self.scalar {
            Scalar::F32 => format!("{:?}", read::<f32>(bytes)),
            Scalar::F64 => format!("{:?}", read::<f64>(bytes)),
            _ => self.scalar.value(bytes).to_string(),
        });
        let hex = scalars.map(|bytes| bytes.iter().rev().map(|b| format!("{b:02x}")).collect());
        format!(
            "{} = [{}] (hex {})",
            self.name,
            decimal.collect::<Vec<_>>().join(", "),
            hex.collect::<Vec<String>>().join(" "),
        )
    }
}

impl Scalar {
    pub(crate) const fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 => 8,
        }
    }

    /// In Rust and in WGSL.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::U32 => "u32",
            Self::I32 => "i32",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::U8 => "u8",
            Self::F64 => "f64",
        }
    }

    /// The number held in `bytes`.
    pub(crate) fn value(self, bytes: &[u8]) -> f64 {
        match self {
            Self::F32 => read::<f32>(bytes).into(),
            Self::U32 => read::<u32>(bytes).into(),
            Self::I32 => read::<i32>(bytes).into(),
            Self::I16 => read::<i16>(bytes).into(),
            Self::U16 => read::<u16>(bytes).into(),
            Self::U8 => bytes[0].into(),
            Self::F64 => read(bytes),
        }
    }
}

/// The size of one number.
pub const fn scalar_bytes(scalar: Scalar) -> usize {
    scalar.bytes()
}

/// The number held in `bytes`.
pub fn scalar_value(scalar: Scalar, bytes: &[u8]) -> f64 {
    scalar.value(bytes)
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let show = |port: &Port| {
            let lengths: Vec<_> = port.shape().iter().map(usize::to_string).collect();
            format!("{}: {}[{}]", port.name, port.scalar, lengths.join(","))
        };
        let list = |ports: &[Port]| ports.iter().map(show).collect::<Vec<_>>().join(", ");
        write!(f, "{} -> {}", list(self.inputs()), list(self.outputs()))
    }
}
