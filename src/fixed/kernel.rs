//! The normalization kernels' constructors and description.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::Level;

use super::twin::{self, Speeds};
use super::{Method, Speed, reference};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::library::Library;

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

    fn signature(&self) -> Signature {
        let speeds = (self.speed == Speed::Each).then_some(Port::number("speeds", Scalar::I16));
        let inputs = [Port::vector("vectors", Scalar::I16, N)].into_iter().chain(speeds);
        Signature::new(inputs, [Port::vector("normalized", Scalar::I16, N)])
    }

    fn program(&self) -> Program {
        let (speed, parameter) = match self.speed {
            Speed::All(speed) => {
                ("bitcast<i32>(sp_launch.parameter)", Some(("the raw speed", speed as u32)))
            }
            Speed::Each => ("sp_fixed_unpack(speeds[0]).x", None),
        };
        let (vector, words) = match N {
            2 => ("sp_fixed_unpack(vectors[0])", "sp_fixed_pack(v)"),
            _ => (
                "vec3i(sp_fixed_unpack(vectors[0]), sp_fixed_unpack(vectors[1]).x)",
                "sp_fixed_pack(v.xy), bitcast<u32>(v.z)",
            ),
        };
        let source = format!(
            "{}\nfn sp_process() {{\n\
             let v = sp_vec{N}_normalize_{}({vector}, {speed});\n\
             normalized = array({words});\n}}\n",
            Library::Fixed.wgsl(),
            self.method,
        );
        Program { source, parameter }
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(Twin::Items(Box::new(move |inputs, outputs| {
            let speeds = match self.speed {
                Speed::All(speed) => Speeds::All(speed),
                Speed::Each => Speeds::Each(inputs[1]),
            };
            twin::run::<N>(level, self.method, inputs[0], speeds, outputs[0]);
        })))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.reference(inputs).as_flattened() != outputs[0]);
    }

    fn screen(&self, vectors: &[u8], results: &[u8]) -> bool {
        let Speed::All(speed) = self.speed else { return false };
        let item =
            |bytes: &[u8]| -> [i16; N] { std::array::from_fn(|i| read(&bytes[2 * i..][..2])) };
        let mut both = vectors.chunks_exact(2 * N).zip(results.chunks_exact(2 * N));
        both.all(|(vector, result)| {
            reference::is_normalized(self.method, item(vector), speed, item(result))
        })
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(self.reference(inputs).as_flattened().to_vec())
    }
}
