//! The operations on one item at a time, in plain and in the noisiest arithmetic.

use rayon::prelude::*;
use sigmapack_cpu::Route;
use sigmapack_cpu::lanes::{Baseline, Float, Real};
use sigmapack_cpu::linalg::one_on;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{Layout, MatrixCall, Method};

use super::cases;
use super::noisy::Noisy;
use crate::Verdict;
use crate::case::Case;
use crate::rounds::Rounds;

fn call_of(case: &Case) -> MatrixCall {
    let Call::Matrix(call) = case.kernel.call() else { unreachable!() };
    *call
}

/// Those of packed `f32` by one method, but for the largest.
fn plain(mut all: Vec<Case>, method: Method) -> Vec<Case> {
    all.retain(|case| {
        let options = call_of(case).options;
        let is_packed = case.kernel.placements[0].is_packed()
            && !case.is_shared
            && case.route == Route::Buffers;
        let is_large = case.id.ends_with("all-integers") || case.id.ends_with("many-rotations");
        options.method == method
            && [Layout::Mat2, Layout::Mat3].contains(&options.layout)
            && is_packed
            && !is_large
    });
    assert!(!all.is_empty());
    all
}

/// In the arithmetic `T`.
fn run<T: Real>(case: &Case, call: &MatrixCall) -> Verdict {
    let (input_sizes, output_sizes) = (case.kernel.input_sizes(), case.kernel.output_sizes());
    let batch = |batch| {
        let mut rounds = Rounds::new(case, batch);
        while let Some(mut trial) = rounds.next_trial() {
            let (inputs, outputs) = trial.arrays.split_at_mut(input_sizes.len());
            for at in 0..inputs[0].len() / input_sizes[0] {
                let words = inputs
                    .iter()
                    .zip(&input_sizes)
                    .flat_map(|(all, size)| all[at * size..][..*size].as_chunks().0);
                let item =
                    Vec::from_iter(words.map(|&word| T::of_bits(u32::from_ne_bytes(word).into())));
                let mut results = vec![T::of(0.0); output_sizes.iter().sum::<usize>() / 4];
                one_on(Baseline, call.operation.name, &call.options, &item, &mut results);
                let words = outputs
                    .iter_mut()
                    .zip(&output_sizes)
                    .flat_map(|(all, size)| all[at * size..][..*size].as_chunks_mut().0);
                words
                    .zip(results)
                    .for_each(|(word, result)| *word = (result.get() as f32).to_ne_bytes());
            }
            rounds.judge(trial).unwrap();
        }
        rounds.verdict()
    };
    (0..case.batches).map(batch).reduce(Verdict::then).unwrap()
}

fn check<T: Real>(cases: &[Case]) {
    let verdicts = cases.par_iter().map(|case| (&case.id, run::<T>(case, &call_of(case))));
    let verdicts: Vec<_> = verdicts.collect();
    verdicts
        .iter()
        .filter(|(id, _)| id.contains("long-search"))
        .for_each(|(id, verdict)| println!("{id}: {verdict}"));
    let failures = verdicts.iter().filter(|(_, verdict)| !verdict.passed());
    assert_eq!(String::from_iter(failures.map(|(id, verdict)| format!("{id}: {verdict}\n"))), "");
}

#[test]
fn the_bounds_hold_for_the_scalar_forms() {
    check::<Float<f32, false>>(&plain(cases::quick(), Method::Direct));
}

/// The Jacobi method uses no root or quotient of the device's.
#[test]
fn the_bounds_hold_under_the_errors_that_wgsl_allows() {
    check::<Noisy<false>>(&plain(cases::quick(), Method::Direct));
    check::<Noisy<true>>(&plain(cases::quick(), Method::Direct));
}

#[test]
fn flushing_and_fusing_at_every_operation_change_no_reproducible_bit() {
    let mut frozen = plain(cases::quick(), Method::Reproducible);
    frozen.retain(|case| case.hash.is_some());
    assert_eq!(frozen.len(), 12);
    check::<Noisy<true>>(&frozen);
    let mut direct = call_of(&frozen[0]);
    direct.options.method = Method::Direct;
    assert!(!run::<Noisy<true>>(&frozen[0], &direct).passed());
}

/// For the operations that come within half of their bounds.
#[test]
#[ignore = "slow: scripts/test-all runs it"]
fn the_bounds_hold_under_those_errors_and_a_long_search() {
    let mut closest = plain(cases::exhaustive(), Method::Direct);
    closest
        .retain(|case| ["svd", "singular_values", "eigh"].contains(&call_of(case).operation.name));
    check::<Noisy<false>>(&closest);
    check::<Noisy<true>>(&closest);
}
