//! Finds a matrix call's twin, for this CPU and for a block or for one item.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use sigmapack_gpu::linalg::{MatrixCall, Method, Options, Precision};

use super::math::block::{Block, Work};
use super::{reproducible, twins};
use crate::lanes::{Baseline, Batch, Float, Lanes, Real, Target};
use crate::prefetch::Lookahead;
use crate::twin::PlaneTwin;

/// Whether all CPUs of this architecture fuse multiply-adds.
const BASELINE_FUSES: bool = cfg!(target_arch = "aarch64");

pub(crate) fn twin(call: MatrixCall, level: Level) -> Option<Box<PlaneTwin<'static>>> {
    #[cfg(all(target_arch = "x86_64", not(disable_dispatch_avx512)))]
    if let Some(avx512) = level.as_avx512() {
        return on::<_, true>(avx512, call);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = level.as_avx2() {
        return on::<_, true>(avx2, call);
    }
    _ = level;
    on::<_, BASELINE_FUSES>(Baseline, call)
}

fn on<On: Target, const FUSES: bool>(
    target: On,
    call: MatrixCall,
) -> Option<Box<PlaneTwin<'static>>> {
    match call.options.layout.precision() {
        Precision::Single => of_blocks::<On, Float<f32, FUSES>, 64>(target, call),
        Precision::Double => of_blocks::<On, Float<f64, FUSES>, 32>(target, call),
    }
}

fn of_blocks<On: Target, T: Real + Pod, const WIDTH: usize>(
    target: On,
    call: MatrixCall,
) -> Option<Box<PlaneTwin<'static>>> {
    let zeros = Batch::<On, T, WIDTH>::zeros();
    if const { matches!(T::PRECISION, Precision::Single) }
        && call.options.method == Method::Reproducible
    {
        let mut scratch = vec![crate::lanes::Plane([0; 256]); reproducible::SCRATCH];
        return Some(Box::new(move |block| {
            let (lanes, scratch) =
                (Batch::<On, T, WIDTH>::new(target, block.count), cast_slice_mut(&mut scratch));
            reproducible::run(
                &call,
                lanes,
                cast_slice(block.inputs),
                cast_slice_mut(block.outputs),
                scratch,
            );
        }));
    }
    let (twin, mut work) = (find(&call)?, Box::new(Work::new(zeros)));
    Some(Box::new(move |block| {
        let (inputs, outputs) = (cast_slice(block.inputs), cast_slice_mut(block.outputs));
        run(
            twin,
            Batch::<On, T, WIDTH>::new(target, block.count),
            &call.options,
            block.ahead,
            &mut work,
            inputs,
            outputs,
        );
    }))
}

#[inline(always)]
fn find<L: Lanes>(call: &MatrixCall) -> Option<twins::Twin<L>> {
    let name = call.operation.name;
    if call.options.layout.size() == 2 {
        twins::named::<_, L, 2>(name)
    } else {
        twins::named::<_, L, 3>(name)
    }
}

#[inline]
fn run<L: Lanes>(
    twin: twins::Twin<L>,
    lanes: L,
    options: &Options,
    ahead: &Lookahead,
    work: &mut Work<L::Plane>,
    inputs: &[L::Plane],
    outputs: &mut [L::Plane],
) {
    let mut block = Block { lanes, options, ahead, work, inputs, outputs };
    twin(&mut block);
    let unwritten = block.outputs.len();
    if block.any(|work, i| work.nan_bits[i].get().is_nan()) {
        for plane in outputs.iter_mut().rev().skip(unwritten) {
            let nan_bits = &work.nan_bits;
            lanes.run(move |lanes| lanes.for_each(|i| plane[i] = plane[i].or_bits(nan_bits[i])));
        }
    }
}

/// One item of `f32`, from the numbers of all its inputs to those of all its outputs.
pub(super) fn one(call: &MatrixCall, inputs: &[f32], outputs: &mut [f32]) {
    // One matrix is a chain of dependent operations, which fused multiply-adds shorten.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2() {
        return one_on::<_, Float<f32, true>>(
            avx2,
            call,
            cast_slice(inputs),
            cast_slice_mut(outputs),
        );
    }
    one_on::<_, Float<f32, BASELINE_FUSES>>(
        Baseline,
        call,
        cast_slice(inputs),
        cast_slice_mut(outputs),
    );
}

/// The same in any arithmetic, such as the worst that a GPU may have.
pub fn one_on<On: Target, T: Real>(target: On, call: &MatrixCall, inputs: &[T], outputs: &mut [T]) {
    let (lanes, zeros) = (Batch::<On, T, 1>::new(target, 1), [T::of(0.0)]);
    let (inputs, outputs) = (inputs.as_chunks().0, outputs.as_chunks_mut().0);
    if call.options.method == Method::Reproducible {
        reproducible::run(call, lanes, inputs, outputs, &mut [zeros; reproducible::SCRATCH]);
    } else if let Some(twin) = find(call) {
        run(
            twin,
            lanes,
            &call.options,
            &Lookahead::default(),
            &mut Work::new(zeros),
            inputs,
            outputs,
        );
    }
}
