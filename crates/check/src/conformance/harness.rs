//! Judges a caller's WGSL function by a Rust closure.

use std::collections::HashMap;

use bytemuck::{NoUninit, Pod, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::function::Function;
use crate::judge::Judge;
use crate::verdict::Verdict;
use crate::verify::verify;
use sigmapack_batch::{Device, Kind};
use sigmapack_cpu::Job;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::kernel::bounds::Bound;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::{ErrorKind, Result};
use sigmapack_gpu::{Scalar, Signature};

/// How far each word of a result may be from the closure's. Any NaN equals any other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// The same bits.
    Exact,
    /// So many representable values away: floats for an `f32`, and units for an integer.
    Ulp(u32),
    /// This far away.
    Absolute(f64),
}

/// Calls `function` of `wgsl` on `device` for each of `inputs`, and compares with `reference`.
///
/// The function may take and return `f32`, `i32` and `u32`, and vectors, matrices, arrays and
/// structs of them. `I` holds its arguments' words in order with no padding, and `O` its
/// result's: `fn f(a: vec3f, b: f32) -> vec2f` takes `[f32; 4]` and gives `[f32; 2]`. Names that
/// start with `sp_` are reserved.
///
/// # Errors
/// If the WGSL is invalid (the message has the line and column), the function does not fit `I`
/// and `O`, there are no inputs, or `device` is the CPU or fails.
#[cfg(not(target_family = "wasm"))]
pub fn check_shader<I: NoUninit, O: Pod>(
    device: &Device,
    wgsl: &str,
    function: &str,
    inputs: &[I],
    reference: impl FnMut(I) -> O,
    tolerance: Tolerance,
) -> Result<Verdict> {
    pollster::block_on(check_shader_async(device, wgsl, function, inputs, reference, tolerance))
}

/// As `check_shader`, without blocking.
pub async fn check_shader_async<I: NoUninit, O: Pod>(
    device: &Device,
    wgsl: &str,
    function: &str,
    inputs: &[I],
    mut reference: impl FnMut(I) -> O,
    tolerance: Tolerance,
) -> Result<Verdict> {
    if inputs.is_empty() {
        return Err(ErrorKind::Argument.because("there are no inputs, so nothing could fail"));
    }
    if matches!(tolerance, Tolerance::Absolute(bound) if bound.is_nan() || bound < 0.0) {
        return Err(ErrorKind::Argument.because("an absolute tolerance must be zero or more"));
    }
    let function = fitted::<I, O>(device, wgsl, function)?;
    let answer = |input: &I| (bytes_of(input).to_vec(), bytes_of(&reference(*input)).to_vec());
    let answers = inputs.iter().map(answer).collect();
    let (kernel, checked) = (kernel_of(&function), Checked { function, answers, tolerance });
    let mut outputs = vec![O::zeroed(); inputs.len()];
    let mut job = raw_job(&kernel, inputs, &mut outputs);
    device.execute(&mut job, true).await?;
    verify(&mut job, &checked, &[checked.bound()])
}

/// The results of the function `probe`, unjudged.
pub(super) async fn call<I: NoUninit, O: Pod>(
    device: &Device,
    wgsl: &str,
    inputs: &[I],
) -> Result<Vec<O>> {
    let kernel = kernel_of(&fitted::<I, O>(device, wgsl, "probe")?);
    let mut outputs = vec![O::zeroed(); inputs.len()];
    device.execute(&mut raw_job(&kernel, inputs, &mut outputs), true).await?;
    Ok(outputs)
}

/// As bytes, since a function's words may be of mixed types.
fn raw_job<'a>(
    kernel: &'a Kernel,
    inputs: &'a [impl NoUninit],
    outputs: &'a mut [impl Pod],
) -> Job<'a> {
    Job::new(kernel).read::<u8>(cast_slice(inputs)).write::<u8>(cast_slice_mut(outputs))
}

fn fitted<I, O>(device: &Device, wgsl: &str, name: &str) -> Result<Function> {
    let function = Function::parse(wgsl, name)?;
    for (verb, port, rust, size) in [
        ("takes", function.input(), std::any::type_name::<I>(), size_of::<I>()),
        ("returns", function.output(), std::any::type_name::<O>(), size_of::<O>()),
    ] {
        if port.bytes() != size {
            let bytes = port.bytes();
            return Err(ErrorKind::Length
                .because(format!("`{name}` {verb} {bytes} bytes, but `{rust}` is {size}")));
        }
    }
    if device.info().kind == Kind::Cpu {
        return Err(ErrorKind::Argument.because("the CPU cannot run WGSL: select an adapter"));
    }
    Ok(function)
}

struct Checked {
    function: Function,
    /// The closure's result for each input.
    answers: HashMap<Vec<u8>, Vec<u8>>,
    tolerance: Tolerance,
}

fn kernel_of(function: &Function) -> Kernel {
    let call = Call::Shader { id: function.name.clone(), program: function.program.clone() };
    Kernel::new(call, Signature::new([function.input()], [function.output()]))
}

impl Checked {
    fn bound(&self) -> Bound {
        let within = |unit, limit| Bound { name: "error", unit, limit };
        match self.tolerance {
            Tolerance::Exact => Bound::EXACT,
            Tolerance::Ulp(bound) => within("ulp", bound.into()),
            Tolerance::Absolute(bound) => within("absolute", bound),
        }
    }
}

impl Judge for Checked {
    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        let pairs = outputs[0].chunks(4).zip(self.answers[inputs[0]].chunks(4));
        let distances = pairs.zip(&self.function.results).map(|((got, right), &scalar)| {
            let (a, b) = (scalar.value(got), scalar.value(right));
            match self.tolerance {
                _ if got == right || (a.is_nan() && b.is_nan()) => 0.0,
                Tolerance::Exact => 1.0,
                _ if !a.is_finite() || !b.is_finite() => f64::INFINITY,
                Tolerance::Ulp(_) if scalar == Scalar::F32 => (rank(got) - rank(right)).abs(),
                _ => (a - b).abs(),
            }
        });
        errors[0] = distances.fold(0.0, f64::max);
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        self.answers.get(inputs[0]).cloned()
    }
}

/// A float's position among all floats. Both zeros are at 0.
fn rank(bytes: &[u8]) -> f64 {
    let value: f32 = pod_read_unaligned(bytes);
    f64::from(value.abs().to_bits()).copysign(value.into())
}
