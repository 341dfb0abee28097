//! What a kernel's arrays mean, wherever they lie.

use bytemuck::pod_read_unaligned as read;

/// The arrays that a kernel reads and writes, which are its ports.
///
/// It displays as `a: f32[3,3] -> u: f32[3,3], s: f32[3], vt: f32[3,3]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The inputs, then the outputs. A port's number is its position here.
    #[doc(hidden)]
    pub ports: Vec<Port>,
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
    pub(crate) is_list: bool,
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
    /// The first input says how many items there are, so it is no list. Nor is any output.
    #[doc(hidden)]
    pub fn new(
        inputs: impl IntoIterator<Item = Port>,
        outputs: impl IntoIterator<Item = Port>,
    ) -> Self {
        let mut ports = Vec::from_iter(inputs);
        let inputs = ports.len();
        ports.extend(outputs);
        debug_assert!(!ports[0].is_list && !ports[inputs..].iter().any(Port::is_list));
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

    /// Whether port number `port` is written. The inputs come first.
    pub fn is_output(&self, port: usize) -> bool {
        port >= self.inputs
    }
}

impl Port {
    /// One number for each item.
    pub const fn number(name: &'static str, scalar: Scalar) -> Self {
        Self { name, scalar, extent: [1, 1], rank: 0, is_list: false }
    }

    /// A vector for each item.
    pub const fn vector(name: &'static str, scalar: Scalar, length: usize) -> Self {
        Self { name, scalar, extent: [length, 1], rank: 1, is_list: false }
    }

    /// A matrix of so many rows and columns for each item.
    pub const fn matrix(name: &'static str, scalar: Scalar, extent: [usize; 2]) -> Self {
        Self { name, scalar, extent, rank: 2, is_list: false }
    }

    /// The same as a list: an input of any length, which every item may index into.
    #[must_use]
    pub const fn list(self) -> Self {
        Self { is_list: true, ..self }
    }

    /// Whether it is a [`list`](Self::list).
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// The port's name, such as `vt`.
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
    pub const fn bytes(&self) -> usize {
        self.scalar.bytes() * self.extent[0] * self.extent[1]
    }

    /// One packed item, in decimal and in hexadecimal.
    pub fn show(&self, item: &[u8]) -> String {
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
    /// The size of one number.
    pub const fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 => 8,
        }
    }

    /// In Rust and in WGSL.
    pub const fn name(self) -> &'static str {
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
    pub fn value(self, bytes: &[u8]) -> f64 {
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

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let show = |port: &Port| {
            let lengths: Vec<_> = port.shape().iter().map(usize::to_string).collect();
            let list = if port.is_list { "list of " } else { "" };
            format!("{}: {list}{}[{}]", port.name, port.scalar, lengths.join(","))
        };
        let list = |ports: &[Port]| ports.iter().map(show).collect::<Vec<_>>().join(", ");
        write!(f, "{} -> {}", list(self.inputs()), list(self.outputs()))
    }
}
