//! Judges a caller's WGSL function by a Rust closure.

use bytemuck::{NoUninit, Pod, bytes_of, cast_slice, cast_slice_mut};
use sigmapack_batch::{Device, Kind};
use sigmapack_cpu::{Element, Job};
use sigmapack_gpu::{ErrorKind, Result};

use super::function::Function;
use super::tolerance::{Tolerances, show};
use super::types::check_layout;
use crate::verdict::Verdict;

/// Calls `function` of `wgsl` on `device` for each of `inputs`, and compares with `reference`.
///
/// The function may take and return `f32`, `i32` and `u32`, and vectors, matrices, arrays and
/// structs of them. `I` holds its arguments' words in order with no padding, and `O` its
/// result's: `fn f(a: vec3f, b: f32) -> vec2f` takes `[f32; 4]` and gives `[f32; 2]`. Names that
/// start with `sp_` are reserved.
///
/// Rust tells little of a type's layout. A wrong size is always caught, and so is an array of the wrong
/// numbers, but the order of a struct's fields is not.
///
/// # Errors
/// If the WGSL is invalid (the message has the line and column), the function does not fit `I`
/// and `O` (it has both layouts), there are no inputs, or `device` is the CPU or fails.
#[cfg(not(target_family = "wasm"))]
pub fn check_shader<I: NoUninit, O: Pod>(
    device: &Device,
    wgsl: &str,
    function: &str,
    inputs: &[I],
    reference: impl FnMut(I) -> O,
    tolerance: impl Into<Tolerances>,
) -> Result<Verdict> {
    pollster::block_on(check_shader_async(device, wgsl, function, inputs, reference, tolerance))
}

/// As `check_shader`, without blocking.
pub async fn check_shader_async<I: NoUninit, O: Pod>(
    device: &Device,
    wgsl: &str,
    function: &str,
    inputs: &[I],
    reference: impl FnMut(I) -> O,
    tolerance: impl Into<Tolerances>,
) -> Result<Verdict> {
    if inputs.is_empty() {
        return Err(ErrorKind::Argument.because("there are no inputs, so nothing could fail"));
    }
    let (function, tolerances) = (Function::parse(wgsl, function)?, tolerance.into());
    tolerances.check(function.results.iter())?;
    let found: Vec<O> = results(device, &function, inputs).await?;
    let right = Vec::from_iter(inputs.iter().copied().map(reference));
    let items = found.iter().zip(&right).map(|(found, right)| [bytes_of(found), bytes_of(right)]);
    let input = |at: usize| {
        Vec::from_iter(function.arguments.iter().map(|field| show(field, bytes_of(&inputs[at]))))
            .join("; ")
    };
    Ok(tolerances.compare(&function.results, items, input))
}

/// The results of the function `probe`, unjudged.
pub(super) async fn call<I: NoUninit, O: Pod>(
    device: &Device,
    wgsl: &str,
    inputs: &[I],
) -> Result<Vec<O>> {
    results(device, &Function::parse(wgsl, "probe")?, inputs).await
}

async fn results<I: NoUninit, O: Pod>(
    device: &Device,
    function: &Function,
    inputs: &[I],
) -> Result<Vec<O>> {
    let Function { kernel, arguments, results } = function;
    for (verb, fields, rust) in
        [("takes", arguments, Element::of::<I>()), ("returns", results, Element::of::<O>())]
    {
        let bytes = 4 * fields.len();
        check_layout(
            &format!("`{}` {verb}", kernel.id()),
            fields,
            bytes,
            rust,
            rust.bytes == bytes,
        )?;
    }
    check_runs_shaders(device)?;
    let mut outputs = vec![O::zeroed(); inputs.len()];
    device
        .execute(
            &mut Job::new(kernel)
                .read::<u8>(cast_slice(inputs))
                .write::<u8>(cast_slice_mut(&mut outputs)),
            true,
        )
        .await?;
    Ok(outputs)
}

pub(super) fn check_runs_shaders(device: &Device) -> Result<()> {
    if device.info().kind == Kind::Cpu {
        return Err(ErrorKind::Argument.because("the CPU cannot run WGSL: select an adapter"));
    }
    Ok(())
}
