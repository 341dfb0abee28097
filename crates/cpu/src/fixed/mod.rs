//! The fixed-point twins, and the definitions that they are held to, as functions of one vector.

#[doc(hidden)]
pub mod exact;
mod length;
#[doc(hidden)]
pub mod raw;
#[doc(hidden)]
pub mod real;
mod steering;
#[cfg(test)]
mod tests;
mod twin;
mod twin32;

use fearless_simd::{Level, dispatch};
use sigmapack_gpu::fixed::{FixedCall, FixedOperation, Method, Speed};
use sigmapack_gpu::{ErrorKind, Result};

use crate::twin::PackedTwin;
pub use steering::{clamp_length, is_within, move_toward};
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
    match call.operation {
        FixedOperation::MoveToward(_) => mover(call, level),
        _ => Box::new(move |inputs, outputs, _| run(call, level, inputs, outputs[0])),
    }
}

pub(crate) fn mover(call: FixedCall, level: Level) -> Box<PackedTwin<'static>> {
    Box::new(move |inputs, outputs, _| {
        let (speeds, output) = (speeds_of(call, inputs), &mut *outputs[0]);
        match (call.size, call.bits) {
            (2, 16) => dispatch!(level, _simd => steering::run::<2, 2>(inputs, speeds, output)),
            (_, 16) => dispatch!(level, _simd => steering::run::<3, 2>(inputs, speeds, output)),
            (2, _) => dispatch!(level, _simd => steering::run::<2, 4>(inputs, speeds, output)),
            _ => dispatch!(level, _simd => steering::run::<3, 4>(inputs, speeds, output)),
        }
    })
}

fn speeds_of<'a>(call: FixedCall, inputs: &[&'a [u8]]) -> Speeds<'a> {
    match call.speed() {
        Some(Speed::All(speed)) => Speeds::All(speed),
        _ => Speeds::Each(inputs[inputs.len() - 1]),
    }
}

fn run<const N: usize>(call: FixedCall, level: Level, inputs: &[&[u8]], output: &mut [u8]) {
    match (call.operation, call.bits) {
        (FixedOperation::Normalize(method, _), bits) => {
            let run = if bits == 16 { twin::run::<N> } else { twin32::run::<N> };
            run(level, method, inputs[0], speeds_of(call, inputs), output);
        }
        (_, 16) => dispatch!(level, _simd => length::lengths::<N, 2>(inputs[0], output)),
        _ => dispatch!(level, _simd => length::lengths::<N, 4>(inputs[0], output)),
    }
}
