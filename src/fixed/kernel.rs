//! The normalization kernels' constructors and description.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::Level;

use super::twin::{self, Speeds};
use super::{Method, Speed, reference};
use crate::kernel::{Description, Port, Scalar};
use crate::shader::{Library, Program};
use crate::{Kernel, Result};

/// Fixed-point kernels. Each reads `vectors`, then `speeds` if there is one for each, and writes
/// `normalized`. All are packed `i16`.
impl Kernel {
    /// Normalizes 2D vectors, of 4 bytes each, and scales them by a speed.
    pub fn normalize_vec2(method: Method, speed: Speed) -> Self {
        Self::new(Normalize::<2> { method, speed })
    }

    /// Normalizes 3D vectors, of 6 bytes each, and scales them by a speed.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize_vec3(method: Method, speed: Speed) -> Result<Self> {
        Ok(Self::new(Normalize::<3> { method: method.in_space()?, speed }))
    }
}

struct Normalize<const N: usize> {
    method: Method,
    speed: Speed,
}

impl<const N: usize> Normalize<N> {
    fn reference(&self, inputs: &[&[u8]]) -> [[u8; 2]; N] {
        let vector = std::array::from_fn(|i| read(&inputs[0][2 * i..][..2]));
        let speed = match self.speed {
            Speed::All(speed) => speed,
            Speed::Each => read(inputs[1]),
        };
        reference::normalize::<N>(self.method, vector, speed).map(i16::to_ne_bytes)
    }
}

impl<const N: usize> Description for Normalize<N> {
    fn id(&self) -> String {
        let speed = match self.speed {
            Speed::All(speed) => format!("speed{speed}"),
            Speed::Each => "speeds".into(),
        };
        format!("normalize/vec{N}/{}/{speed}", self.method)
    }

    fn inputs(&self) -> Vec<Port> {
        let speeds = (self.speed == Speed::Each).then_some(Port::new("speeds", Scalar::I16, 1));
        [Port::new("vectors", Scalar::I16, N)].into_iter().chain(speeds).collect()
    }

    fn outputs(&self) -> Vec<Port> {
        vec![Port::new("normalized", Scalar::I16, N)]
    }

    fn program(&self) -> Program {
        let entry = match N {
            2 => include_str!("../../shaders/entry/normalize_vec2.wgsl"),
            _ => include_str!("../../shaders/entry/normalize_vec3.wgsl"),
        };
        let (speeds, parameter) = match self.speed {
            Speed::All(speed) => ("vec2i(bitcast<i32>(sp_launch.parameter))", speed as u32),
            Speed::Each => ("sp_fixed_unpack(speeds[0])", 0),
        };
        let source = format!(
            "{}\nfn speed_pair() -> vec2i {{ return {speeds}; }}\n{}",
            Library::Fixed.wgsl(),
            entry.replace("METHOD", &self.method.to_string()),
        );
        Program { source, parameter }
    }

    fn twin(&self, level: Level, inputs: &[&[u8]], outputs: &mut [&mut [u8]]) {
        let speeds = match self.speed {
            Speed::All(speed) => Speeds::All(speed),
            Speed::Each => Speeds::Each(inputs[1]),
        };
        twin::run::<N>(level, self.method, inputs[0], speeds, outputs[0]);
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.reference(inputs).as_flattened() != outputs[0]);
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(self.reference(inputs).as_flattened().to_vec())
    }
}
