//! Normalization, of one vector and as kernels.

use fearless_simd::Level;

use super::raw::{narrow, vector, widen};
use super::twin::{self, Speeds};
use super::{Method, Speed, Speed32, reference, twin32};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::library::Library;

/// Normalizes one 2D vector. For many, [`Kernel::normalize_vec2`] is much faster.
pub fn normalize_vec2(vector: [i16; 2], speed: i16, method: Method) -> [i16; 2] {
    reference::normalize(method, vector, speed)
}

/// Normalizes one 3D vector.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize_vec3(vector: [i16; 3], speed: i16, method: Method) -> Result<[i16; 3]> {
    Ok(reference::normalize(method.in_space()?, vector, speed))
}

/// Normalizes one 2D vector in 32 bits, such as Q16.16.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize32_vec2(vector: [i32; 2], speed: i32, method: Method) -> Result<[i32; 2]> {
    Ok(reference::normalize32(method.in_32_bits()?, vector, speed))
}

/// The same in 3D.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize32_vec3(vector: [i32; 3], speed: i32, method: Method) -> Result<[i32; 3]> {
    Ok(reference::normalize32(method.in_32_bits()?, vector, speed))
}

/// Fixed-point kernels. Each reads `vectors`, then `speeds` if there is one for each, and writes
/// `normalized`. All are packed `i16`, or in 32 bits `i32`.
impl Kernel {
    /// Normalizes 2D vectors, of 4 bytes each, and scales them by a speed.
    pub fn normalize_vec2(method: Method, speed: Speed) -> Self {
        Self::new(Normalize::<2, 2> { method, speed: speed.shared() })
    }

    /// Normalizes 3D vectors, of 6 bytes each, and scales them by a speed.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize_vec3(method: Method, speed: Speed) -> Result<Self> {
        Ok(Self::new(Normalize::<3, 2> { method: method.in_space()?, speed: speed.shared() }))
    }

    /// As [`normalize_vec2`](Self::normalize_vec2), on `i32`.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec2(method: Method, speed: Speed32) -> Result<Self> {
        Ok(Self::new(Normalize::<2, 4> { method: method.in_32_bits()?, speed: speed.shared() }))
    }

    /// The same in 3D.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec3(method: Method, speed: Speed32) -> Result<Self> {
        Ok(Self::new(Normalize::<3, 4> { method: method.in_32_bits()?, speed: speed.shared() }))
    }
}

/// Of vectors of `N` numbers, of `BYTES` each.
struct Normalize<const N: usize, const BYTES: usize> {
    method: Method,
    /// That of all vectors, unless each has its own.
    speed: Option<i32>,
}

impl<const N: usize, const BYTES: usize> Normalize<N, BYTES> {
    const NAME: &str = if BYTES == 2 { "normalize" } else { "normalize32" };

    fn reference(&self, inputs: &[&[u8]]) -> [i32; N] {
        let vector = vector::<N>(&inputs[0][..N * BYTES]);
        let speed = self.speed.unwrap_or_else(|| widen(inputs[1]));
        if BYTES == 4 {
            return reference::normalize32(self.method, vector, speed);
        }
        reference::normalize(self.method, vector.map(|number| number as i16), speed as i16)
            .map(i32::from)
    }

    /// WGSL for the vector, for its own speed, and for the words of a result `v`.
    fn conversions() -> [&'static str; 3] {
        let (short, long) = ("sp_fixed_unpack(speeds[0]).x", "bitcast<i32>(speeds[0])");
        match (N, BYTES) {
            (2, 2) => ["sp_fixed_unpack(vectors[0])", short, "sp_fixed_pack(v)"],
            (_, 2) => [
                "vec3i(sp_fixed_unpack(vectors[0]), sp_fixed_unpack(vectors[1]).x)",
                short,
                "sp_fixed_pack(v.xy), u32(v.z)",
            ],
            (2, _) => ["vec2i(vec2u(vectors[0], vectors[1]))", long, "u32(v.x), u32(v.y)"],
            _ => [
                "vec3i(vec3u(vectors[0], vectors[1], vectors[2]))",
                long,
                "u32(v.x), u32(v.y), u32(v.z)",
            ],
        }
    }
}

impl<const N: usize, const BYTES: usize> Description for Normalize<N, BYTES> {
    fn id(&self) -> String {
        let speed = self.speed.map_or("speeds".into(), |speed| format!("speed{speed}"));
        format!("{}/vec{N}/{}/{speed}", Self::NAME, self.method)
    }

    fn signature(&self) -> Signature {
        let scalar = if BYTES == 2 { Scalar::I16 } else { Scalar::I32 };
        let speeds = self.speed.is_none().then_some(Port::number("speeds", scalar));
        let inputs = [Port::vector("vectors", scalar, N)].into_iter().chain(speeds);
        Signature::new(inputs, [Port::vector("normalized", scalar, N)])
    }

    fn program(&self) -> Program {
        let [vector, own_speed, words] = Self::conversions();
        let source = format!(
            "{}\nfn sp_process() {{\n\
             let v = sp_vec{N}_{}_{}({vector}, {});\n\
             normalized = array({words});\n}}\n",
            Library::Fixed.wgsl(),
            Self::NAME,
            self.method,
            self.speed.map_or(own_speed, |_| "bitcast<i32>(sp_launch.parameter)"),
        );
        Program { source, parameter: self.speed.map(|speed| ("the raw speed", speed as u32)) }
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        let run = if const { BYTES == 2 } { twin::run::<N> } else { twin32::run::<N> };
        Some(Twin::Items(Box::new(move |inputs, outputs| {
            let speeds = self.speed.map_or_else(|| Speeds::Each(inputs[1]), Speeds::All);
            run(level, self.method, inputs[0], speeds, outputs[0]);
        })))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.reference(inputs) != vector(outputs[0]));
    }

    fn screen(&self, vectors: &[u8], results: &[u8]) -> bool {
        let (Some(speed), 2) = (self.speed, BYTES) else { return false };
        let item = |bytes: &[u8]| vector::<N>(&bytes[..2 * N]).map(|number| number as i16);
        let mut both = vectors.chunks_exact(2 * N).zip(results.chunks_exact(2 * N));
        both.all(|(vector, result)| {
            reference::is_normalized(self.method, item(vector), speed as i16, item(result))
        })
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let mut bytes = [[0; BYTES]; N];
        for (bytes, number) in bytes.iter_mut().zip(self.reference(inputs)) {
            narrow(number as u32, bytes);
        }
        Some(bytes.as_flattened().into())
    }
}
