//! Normalization in 32 bits.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::{Level, dispatch};

use super::Method;
use super::reference::normalize32 as reference;
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::lanes::block::BLOCK;
use crate::shader::library::Library;

/// Where a 32-bit kernel gets its speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Speed32 {
    /// One raw speed for the whole batch.
    All(i32),
    /// One `i32` for each vector, from a second input.
    Each,
}

/// Normalizes one 2D vector in 32 bits, such as Q16.16.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize32_vec2(vector: [i32; 2], speed: i32, method: Method) -> Result<[i32; 2]> {
    Ok(reference(is_nearest(method)?, vector, speed))
}

/// The same in 3D.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize32_vec3(vector: [i32; 3], speed: i32, method: Method) -> Result<[i32; 3]> {
    Ok(reference(is_nearest(method)?, vector, speed))
}

fn is_nearest(method: Method) -> Result<bool> {
    if method == Method::Sgdk {
        return Err(ErrorKind::Argument
            .because("the sgdk method is for 16 bits: use nearest or truncate in 32"));
    }
    Ok(method == Method::Nearest)
}

impl Kernel {
    /// As [`normalize_vec2`](Self::normalize_vec2), on `i32`.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec2(method: Method, speed: Speed32) -> Result<Self> {
        Ok(Self::new(Normalize::<2> { is_nearest: is_nearest(method)?, speed }))
    }

    /// The same in 3D.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec3(method: Method, speed: Speed32) -> Result<Self> {
        Ok(Self::new(Normalize::<3> { is_nearest: is_nearest(method)?, speed }))
    }
}

struct Normalize<const N: usize> {
    is_nearest: bool,
    speed: Speed32,
}

impl<const N: usize> Normalize<N> {
    fn method(&self) -> Method {
        if self.is_nearest { Method::Nearest } else { Method::Truncate }
    }
}

impl<const N: usize> Description for Normalize<N> {
    fn id(&self) -> String {
        let speed = match self.speed {
            Speed32::All(speed) => format!("speed{speed}"),
            Speed32::Each => "speeds".into(),
        };
        format!("normalize32/vec{N}/{}/{speed}", self.method())
    }

    fn signature(&self) -> Signature {
        let speeds = (self.speed == Speed32::Each).then_some(Port::number("speeds", Scalar::I32));
        let inputs = [Port::vector("vectors", Scalar::I32, N)].into_iter().chain(speeds);
        Signature::new(inputs, [Port::vector("normalized", Scalar::I32, N)])
    }

    fn program(&self) -> Program {
        let (speed, parameter) = match self.speed {
            Speed32::All(speed) => ("sp_launch.parameter", Some(("the raw speed", speed as u32))),
            Speed32::Each => ("speeds[0]", None),
        };
        let list = |name: &str| Vec::from_iter((0..N).map(|i| format!("{name}[{i}]"))).join(", ");
        let source = format!(
            "{}\nfn sp_process() {{\n\
             let vector = bitcast<vec{N}i>(vec{N}u({}));\n\
             let v = bitcast<vec{N}u>(sp_vec{N}_normalize32_{}(vector, bitcast<i32>({speed})));\n\
             normalized = array({});\n}}\n",
            Library::Fixed.wgsl(),
            list("vectors"),
            self.method(),
            list("v"),
        );
        Program { source, parameter }
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(Twin::Items(Box::new(move |inputs, outputs| {
            let [vectors, speeds] =
                [0, inputs.len() - 1].map(|port| inputs[port].as_chunks::<4>().0);
            let results =
                outputs[0].as_chunks_mut::<4>().0.as_chunks_mut::<N>().0.as_chunks_mut().0;
            for (at, (vectors, results)) in
                vectors.as_chunks::<N>().0.as_chunks().0.iter().zip(results).enumerate()
            {
                let speeds = match self.speed {
                    Speed32::All(speed) => &[speed.to_ne_bytes(); BLOCK],
                    Speed32::Each => &speeds.as_chunks().0[at],
                };
                match self.is_nearest {
                    true => dispatch!(level, _simd => block::<N, true>(vectors, speeds, results)),
                    false => dispatch!(level, _simd => block::<N, false>(vectors, speeds, results)),
                }
            }
        })))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.expected(inputs).as_deref() != Some(outputs[0]));
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let speed = match self.speed {
            Speed32::All(speed) => speed,
            Speed32::Each => read(inputs[1]),
        };
        let vector = std::array::from_fn(|i| read(&inputs[0][4 * i..][..4]));
        Some(
            reference::<N>(self.is_nearest, vector, speed)
                .map(i32::to_ne_bytes)
                .as_flattened()
                .into(),
        )
    }
}

type Word = [u8; 4];

/// In a sum with this, a smaller `f64` is rounded to a whole number, which is left in the low bits.
pub(super) const WHOLE: f64 = (3u64 << 51) as f64;

/// The twin, as loops that the compiler turns into lanes of `f64`. An estimate has been rounded
/// under eight times, so only within 2^-50 of itself from a boundary must integers decide.
#[inline(always)]
fn block<const N: usize, const NEAREST: bool>(
    vectors: &[[Word; N]; BLOCK],
    speeds: &[Word; BLOCK],
    results: &mut [[Word; N]; BLOCK],
) {
    const ERROR: f64 = 1.0 / (1u64 << 50) as f64;
    let mut scales = [0.0; BLOCK];
    for ((scale, vector), &speed) in scales.iter_mut().zip(vectors).zip(speeds) {
        *scale = f64::from(i32::from_ne_bytes(speed))
            / (rough_square(vector) + f64::MIN_POSITIVE).sqrt();
    }
    let mut doubts = [0u64; BLOCK];
    for item in 0..BLOCK {
        for i in 0..N {
            let estimate = f64::from(i32::from_ne_bytes(vectors[item][i])) * scales[item];
            let size = estimate.abs();
            // Truncation is rounding, half a unit down.
            let centred = if NEAREST { size } else { size - 0.5 };
            let whole = centred + WHOLE - WHOLE;
            let is_near = 0.5 - (centred - whole).abs() < size * ERROR;
            doubts[item] |= u64::from(is_near | (size > i32::MAX.into()));
            results[item][i] = ((whole.copysign(estimate) + WHOLE).to_bits() as u32).to_ne_bytes();
        }
    }
    if doubts != [0; BLOCK] {
        for item in (0..BLOCK).filter(|&item| doubts[item] != 0) {
            let (vector, speed) =
                (vectors[item].map(i32::from_ne_bytes), i32::from_ne_bytes(speeds[item]));
            results[item] = decide(NEAREST, vector, speed, scales[item]).map(i32::to_ne_bytes);
        }
    }
}

#[inline(always)]
fn rough_square<const N: usize>(vector: &[Word; N]) -> f64 {
    let mut square = 0.0;
    for &word in vector {
        let component = f64::from(i32::from_ne_bytes(word));
        square += component * component;
    }
    square
}

/// Compares squares at the boundary that is nearest to each estimate.
fn decide<const N: usize>(is_nearest: bool, vector: [i32; N], speed: i32, scale: f64) -> [i32; N] {
    let square: u128 = vector.iter().map(|&component| i64::from(component).pow(2) as u128).sum();
    vector.map(|component| {
        let (scaled, half) = (i64::from(component) * i64::from(speed), u128::from(is_nearest));
        let above =
            ((f64::from(component) * scale).abs() + if is_nearest { 1.0 } else { 0.5 }) as u64;
        let is_short = 4 * u128::from(scaled.unsigned_abs()).pow(2)
            < (2 * u128::from(above) - half).pow(2) * square;
        ((above as i64 - i64::from(is_short)) * scaled.signum()).min(i32::MAX.into()) as i32
    })
}
