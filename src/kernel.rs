//! The one description of a kernel that drives every layer.

use std::sync::Arc;

use fearless_simd::Level;

use crate::shader::Program;
use crate::verdict::Bound;
use crate::{ErrorKind, Result};

/// Twins work on whole blocks of this many items. It is also the workgroup size, and any
/// multiple of it keeps every array aligned.
pub(crate) const BLOCK: usize = 64;

/// One computation, applied to each item of a batch.
///
/// A kernel holds no data and no device. Run it on slices with a [`Job`](crate::Job), or record
/// it on your own buffers with the `Pipelines` of a `wgpu_*` module. Each constructor lists the
/// arrays that its kernel reads and writes, in the order that both expect.
#[derive(Clone)]
pub struct Kernel(pub(crate) Arc<dyn Description>);

impl Kernel {
    pub(crate) fn new(description: impl Description + 'static) -> Self {
        Self(Arc::new(description))
    }

    /// The kernel's name, such as `svd/mat3/direct`. Its conformance cases start with it.
    pub fn id(&self) -> String {
        self.0.id()
    }

    /// The size in bytes of one item of each input.
    pub fn input_sizes(&self) -> Vec<usize> {
        self.0.inputs().iter().map(Port::bytes).collect()
    }

    /// The size in bytes of one item of each output.
    pub fn output_sizes(&self) -> Vec<usize> {
        self.0.outputs().iter().map(Port::bytes).collect()
    }

    /// The bytes read and written for one item.
    pub(crate) fn traffic(&self) -> usize {
        self.input_sizes().iter().chain(&self.output_sizes()).sum()
    }

    pub(crate) fn check_array_counts(&self, inputs: usize, outputs: usize) -> Result<()> {
        for (verb, ports, given) in
            [("reads", self.0.inputs(), inputs), ("writes", self.0.outputs(), outputs)]
        {
            if ports.len() != given {
                let names: Vec<_> = ports.iter().map(|port| port.name).collect();
                return Err(ErrorKind::Argument.because(format!(
                    "{} {verb} {} array(s) ({}), but was given {given}",
                    self.id(),
                    names.len(),
                    names.join(", "),
                )));
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Kernel").field(&self.id()).finish()
    }
}

/// A kernel's three forms and the shape of its data. Arrays are bytes of any alignment.
pub(crate) trait Description: Send + Sync {
    fn id(&self) -> String;

    fn inputs(&self) -> Vec<Port>;

    fn outputs(&self) -> Vec<Port>;

    /// The shader.
    #[cfg_attr(not(wgpu), expect(dead_code, reason = "only the engine layer compiles shaders"))]
    fn program(&self) -> Program;

    /// The twin, on a whole number of [`BLOCK`]s.
    fn twin(&self, level: Level, inputs: &[&[u8]], outputs: &mut [&mut [u8]]);

    /// What [`Self::judge`] measures, and how much of each is allowed.
    fn bounds(&self) -> Vec<Bound> {
        vec![Bound::EXACT]
    }

    /// Measures one item against the reference: one error for each bound, all zero on entry.
    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]);

    /// The right first output for one item, where only one is right.
    fn expected(&self, _inputs: &[&[u8]]) -> Option<Vec<u8>> {
        None
    }
}

/// One of a kernel's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Port {
    pub name: &'static str,
    pub scalar: Scalar,
    /// Scalars in one item.
    pub length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    F32,
    #[cfg(feature = "conformance")]
    U32,
    #[cfg(feature = "conformance")]
    I32,
    I16,
    /// A channel of an RGBA8 texel.
    Channel,
}

impl Scalar {
    pub const fn bytes(self) -> usize {
        match self {
            Self::Channel => 1,
            Self::I16 => 2,
            _ => 4,
        }
    }

    /// The number held in `bytes`.
    pub fn value(self, bytes: &[u8]) -> f64 {
        use bytemuck::pod_read_unaligned as read;
        match self {
            Self::F32 => read::<f32>(bytes).into(),
            #[cfg(feature = "conformance")]
            Self::U32 => read::<u32>(bytes).into(),
            #[cfg(feature = "conformance")]
            Self::I32 => read::<i32>(bytes).into(),
            Self::I16 => read::<i16>(bytes).into(),
            Self::Channel => bytes[0].into(),
        }
    }
}

impl Port {
    pub const fn new(name: &'static str, scalar: Scalar, length: usize) -> Self {
        Self { name, scalar, length }
    }

    pub const fn bytes(&self) -> usize {
        self.scalar.bytes() * self.length
    }

    /// One item in decimal and in hexadecimal.
    pub fn show(&self, item: &[u8]) -> String {
        let scalars = item.chunks_exact(self.scalar.bytes());
        let decimal = scalars.clone().map(|bytes| match self.scalar {
            Scalar::F32 => format!("{:?}", self.scalar.value(bytes) as f32),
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
