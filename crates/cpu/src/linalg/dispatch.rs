//! Runs a matrix call's twin, in this CPU's instructions, on a block or on one item.

use bytemuck::{Pod, cast_slice, cast_slice_mut, zeroed_box, zeroed_vec};
use fearless_simd::Level;
use sigmapack_gpu::linalg::{MatrixCall, Method, Options, Precision};

use super::math::block::{Block, Work};
use super::{reproducible, twins};
use crate::lanes::{Baseline, Batch, Entered, Float, Lanes, Plane, Real, Target};
use crate::prefetch::Lookahead;
use crate::twin::PlaneTwin;

/// Whether all CPUs of this architecture fuse multiply-adds.
const BASELINE_FUSES: bool = cfg!(target_arch = "aarch64");

/// `outputs` is the numbers that an item gives.
pub(crate) fn twin(call: MatrixCall, outputs: usize, level: Level) -> Box<dyn PlaneTwin> {
    #[cfg(all(target_arch = "x86_64", not(disable_dispatch_avx512)))]
    if let Some(avx512) = level.as_avx512() {
        return on::<_, true>(avx512, call, outputs);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = level.as_avx2() {
        return on::<_, true>(avx2, call, outputs);
    }
    _ = level;
    on::<_, BASELINE_FUSES>(Baseline, call, outputs)
}

fn on<On: Target, const FUSES: bool>(
    target: On,
    call: MatrixCall,
    outputs: usize,
) -> Box<dyn PlaneTwin> {
    match call.options.layout.precision() {
        Precision::Single => OfBlocks::<On, Float<f32, FUSES>, 128>::boxed(target, call, outputs),
        Precision::Double => OfBlocks::<On, Float<f64, FUSES>, 64>::boxed(target, call, outputs),
    }
}

struct OfBlocks<On, T, const WIDTH: usize> {
    target: On,
    call: MatrixCall,
    work: Box<Work<[T; WIDTH]>>,
    /// With one more, which stays zero.
    outputs: Vec<Plane>,
    /// For the reproducible method.
    scratch: Vec<Plane>,
}

impl<On: Target, T: Real + Pod, const WIDTH: usize> OfBlocks<On, T, WIDTH> {
    fn boxed(target: On, call: MatrixCall, outputs: usize) -> Box<dyn PlaneTwin> {
        let scratch = zeroed_vec(if call.options.method == Method::Reproducible {
            reproducible::SCRATCH
        } else {
            0
        });
        Box::new(Self {
            target,
            call,
            work: zeroed_box(),
            outputs: zeroed_vec(outputs + 1),
            scratch,
        })
    }
}

impl<On: Target, T: Real + Pod, const WIDTH: usize> PlaneTwin for OfBlocks<On, T, WIDTH> {
    fn run(&mut self, inputs: &[Plane], count: usize, ahead: &Lookahead) -> &[Plane] {
        let Self { target, call: MatrixCall { operation, options }, work, outputs, scratch } = self;
        let (lanes, inputs, given) =
            (Batch::<On, T, WIDTH>::new(*target, count), cast_slice(inputs), outputs.len() - 1);
        if const { matches!(T::PRECISION, Precision::Single) }
            && options.method == Method::Reproducible
        {
            reproducible::run(
                operation.name,
                options,
                (lanes, ahead),
                inputs,
                cast_slice_mut(outputs),
                cast_slice_mut(scratch),
            );
            return outputs;
        }
        let block = Block { lanes, options, ahead, work, inputs, outputs: cast_slice_mut(outputs) };
        let run = if options.layout.size() == 2 { run::<_, 2> } else { run::<_, 3> };
        let [is_in_the_work, has_nan] = run(operation.name, block);
        let (results, nan_bits) = (
            if is_in_the_work { &mut work.factors } else { cast_slice_mut(outputs) },
            &work.nan_bits,
        );
        for plane in results.iter_mut().take(if has_nan { given } else { 0 }) {
            lanes.run(move |lanes| lanes.for_each(|i| plane[i] = plane[i].or_bits(nan_bits[i])));
        }
        cast_slice(results)
    }
}

/// Tells whether the twin left its outputs in the work, and whether any item is not finite.
#[inline(always)]
fn run<L: Lanes, const N: usize>(name: &str, mut block: Block<'_, L>) -> [bool; 2] {
    let room = block.outputs.len();
    if const { crate::IS_FOR_NPM && matches!(L::Real::PRECISION, Precision::Double) } {
        // The fits to points need these, and nothing else there computes in f64.
        match name {
            "svd" => twins::run::<_, N>("svd", &mut block),
            "eigh" => twins::run::<_, N>("eigh", &mut block),
            _ => twins::run::<_, N>("closest_rotation", &mut block),
        }
    } else {
        twins::run::<_, N>(name, &mut block);
    }
    [block.outputs.len() == room, block.any(|work, i| work.nan_bits[i].get().is_nan())]
}

/// One item of `f32`, from the numbers of all its inputs to those of all its outputs.
pub(crate) fn one(name: &str, options: &Options, inputs: &[f32], outputs: &mut [f32]) {
    // One matrix is a chain of dependent operations, which fused multiply-adds shorten.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2() {
        return one_on::<_, Float<f32, true>>(
            avx2,
            name,
            options,
            cast_slice(inputs),
            cast_slice_mut(outputs),
        );
    }
    one_on::<_, Float<f32, BASELINE_FUSES>>(
        Baseline,
        name,
        options,
        cast_slice(inputs),
        cast_slice_mut(outputs),
    );
}

/// The same by the reproducible method, with no SIMD and no instruction that some CPU lacks.
pub fn one_unfused(name: &str, options: &Options, inputs: &[f32], outputs: &mut [f32]) {
    let (lanes, scratch) = (
        Batch::<_, Float<f32, false>, 1>::new(Baseline, 1),
        &mut [[Float(0.0)]; reproducible::SCRATCH],
    );
    reproducible::run(
        name,
        options,
        (lanes, &Lookahead::default()),
        cast_slice(inputs),
        cast_slice_mut(outputs),
        scratch,
    );
}

/// The same in any arithmetic, such as the worst that a GPU may have.
pub fn one_on<On: Target, T: Real>(
    target: On,
    name: &str,
    options: &Options,
    inputs: &[T],
    outputs: &mut [T],
) {
    let (lanes, zeros) = (Batch::<On, T, 1>::new(target, 1), [T::of(0.0)]);
    let (inputs, outputs) = (inputs.as_chunks().0, outputs.as_chunks_mut().0);
    if options.method == Method::Reproducible {
        return reproducible::run(
            name,
            options,
            (lanes, &Lookahead::default()),
            inputs,
            outputs,
            &mut [zeros; reproducible::SCRATCH],
        );
    }
    // A function for each of the usual operations keeps its work in registers.
    macro_rules! apart {
        ($($own:literal),*) => {
            match (name, options.layout.size()) {
                $(($own, 2) if const { T::FUSES } => target.enter(#[inline(always)] move || alone::<_, _, 2>(Batch::<_, T, 1>::new(Entered, 1), $own, options, inputs, outputs)),
                ($own, _) if const { T::FUSES } => target.enter(#[inline(always)] move || alone::<_, _, 3>(Batch::<_, T, 1>::new(Entered, 1), $own, options, inputs, outputs)),)*
                (_, 2) => alone::<_, _, 2>(lanes, name, options, inputs, outputs),
                _ => alone::<_, _, 3>(lanes, name, options, inputs, outputs),
            }
        };
    }
    apart!("svd", "closest_rotation", "closest_quat", "polar", "eigh", "decompose");
}

#[inline(always)]
fn alone<T: Real, L: Lanes<Real = T, Plane = [T; 1]>, const N: usize>(
    lanes: L,
    name: &str,
    options: &Options,
    inputs: &[L::Plane],
    outputs: &mut [L::Plane],
) {
    let (work, ahead) = (&mut Work::new(L::zeros()), &Lookahead::default());
    let [is_in_the_work, has_nan] =
        run::<_, N>(name, Block { lanes, options, ahead, work, inputs, outputs });
    if is_in_the_work {
        outputs[..(2 * N + 1) * N].copy_from_slice(&work.factors[..(2 * N + 1) * N]);
    }
    if has_nan {
        outputs.iter_mut().for_each(|[number]| *number = number.or_bits(work.nan_bits[0]));
    }
}
