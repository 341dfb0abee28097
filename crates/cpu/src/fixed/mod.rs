//! The fixed-point twins, and the definitions that they are held to, as functions of one vector.

#[doc(hidden)]
pub mod exact;
mod length;
#[doc(hidden)]
pub mod raw;
#[doc(hidden)]
pub mod real;
#[cfg(test)]
mod tests;
mod twin;
mod twin32;

use fearless_simd::{Level, dispatch};
use sigmapack_gpu::fixed::{FixedCall, Method, Speed};
use sigmapack_gpu::{ErrorKind, Result};

use crate::twin::PackedTwin;
use twin::Speeds;

/// Normalizes one 2D vector. For many, a kernel is much faster.
pub fn normalize_vec2(vector: [i16; 2], speed: i16, method: Method) -> [i16; 2] {
    exact::normalize(method, vector, speed)
}

/// Normalizes one 3D vector.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize_vec3(vector: [i16; 3], speed: i16, method: Method) -> Result<[i16; 3]> {
    Ok(exact::normalize(method.check(3, 16)?, vector, speed))
}

/// Normalizes one 2D vector in 32 bits, such as Q16.16.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize32_vec2(vector: [i32; 2], speed: i32, method: Method) -> Result<[i32; 2]> {
    Ok(exact::normalize32(method.check(2, 32)?, vector, speed))
}

/// Normalizes one 3D vector in 32 bits.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize32_vec3(vector: [i32; 3], speed: i32, method: Method) -> Result<[i32; 3]> {
    Ok(exact::normalize32(method.check(3, 32)?, vector, speed))
}

/// The length of one 2D vector, correctly rounded, in the vector's own units.
pub fn length_vec2(vector: [i16; 2]) -> u16 {
    exact::length(vector.map(i32::from)) as u16
}

/// The length of one 3D vector.
pub fn length_vec3(vector: [i16; 3]) -> u16 {
    exact::length(vector.map(i32::from)) as u16
}

/// The length of one 2D vector in 32 bits.
pub fn length32_vec2(vector: [i32; 2]) -> u32 {
    exact::length(vector)
}

/// The length of one 3D vector in 32 bits.
pub fn length32_vec3(vector: [i32; 3]) -> u32 {
    exact::length(vector)
}

/// Brings a real vector to a raw `speed`. Only the result is rounded, so a vector of any size keeps its direction.
///
/// # Errors
/// If the vector is not finite, or `method` is [`Method::Sgdk`].
pub fn normalize_real<const N: usize>(
    vector: [f64; N],
    speed: i32,
    method: Method,
) -> Result<[i32; N]> {
    let is_nearest = method.check(N, 32)? == Method::Nearest;
    if !vector.iter().all(|component| component.is_finite()) {
        return Err(ErrorKind::Argument
            .because(format!("{vector:?} is not finite, so it has no direction")));
    }
    Ok(std::array::from_fn(|axis| {
        real::component(&vector, axis, speed, is_nearest, false).min(i32::MAX.into()) as i32
    }))
}

pub(crate) fn twin(call: FixedCall, level: Level) -> Box<PackedTwin<'static>> {
    let run = if call.size == 2 { run::<2> } else { run::<3> };
    Box::new(move |inputs, outputs| run(call, level, inputs, outputs[0]))
}

fn run<const N: usize>(call: FixedCall, level: Level, inputs: &[&[u8]], output: &mut [u8]) {
    match (call.normalize, call.bits) {
        (None, 16) => dispatch!(level, _simd => length::lengths::<N, 2>(inputs[0], output)),
        (None, _) => dispatch!(level, _simd => length::lengths::<N, 4>(inputs[0], output)),
        (Some((method, speed)), bits) => {
            let speeds = if let Speed::All(speed) = speed {
                Speeds::All(speed)
            } else {
                Speeds::Each(inputs[1])
            };
            let run = if bits == 16 { twin::run::<N> } else { twin32::run::<N> };
            run(level, method, inputs[0], speeds, output);
        }
    }
}
