//! The operations on one item at a time, by their twins and by their shaders in the noisiest arithmetic.

use std::collections::HashMap;
use std::sync::LazyLock;

use rayon::prelude::*;
use sigmapack_codegen::{Arithmetic, Program, Rules, Source, Width};
use sigmapack_cpu::Route;
use sigmapack_cpu::linalg::run_on_one;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{Layout, MatrixCall, Method, Operation};
use sigmapack_gpu::manifest;
use sigmapack_gpu::shader::Library;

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

/// By the shader's own steps, in the arithmetic `T`.
fn interpreted<T: Arithmetic>(case: &Case, call: &MatrixCall) -> Verdict {
    static PROGRAMS: LazyLock<HashMap<usize, (Program, usize)>> = LazyLock::new(|| {
        let calls =
            manifest::entries().into_iter().flat_map(|entry| entry.kernels).filter_map(|kernel| {
                match *kernel.call() {
                    Call::Matrix(call) => Some((call.variant(), call)),
                    _ => None,
                }
            });
        let calls = HashMap::<_, _>::from_iter(calls);
        let functions = String::from_iter(
            calls.iter().map(|(variant, call)| call.function(&format!("f{variant}"))),
        );
        let source = Source::new(&format!("{}{functions}", Library::Linalg.wgsl()), &[]).unwrap();
        let compiled = |variant: usize| {
            let mut program = Program::default();
            let number = program
                .add(&source, &format!("f{variant}"), Width::Single, Rules::Literal)
                .unwrap();
            (variant, (program, number))
        };
        calls.into_keys().map(compiled).collect()
    });
    let (program, number) = &PROGRAMS[&call.variant()];
    let interpreter = program.interpreter::<T>(*number);
    run(case, |inputs, outputs| {
        let words = inputs
            .iter()
            .map(|number| number.to_bits())
            .chain(call.parameters().map(|it| it.word()));
        let results = interpreter(&Vec::from_iter(words.map(|word| T::of_bits(word.into()))));
        outputs
            .iter_mut()
            .zip(results)
            .for_each(|(output, result)| *output = f32::from_bits(result.bits() as u32));
    })
}

fn run(case: &Case, compute: impl Fn(&[f32], &mut [f32])) -> Verdict {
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
                let item = Vec::from_iter(words.map(|&word| f32::from_ne_bytes(word)));
                let mut results = vec![0.0; output_sizes.iter().sum::<usize>() / 4];
                compute(&item, &mut results);
                let words = outputs
                    .iter_mut()
                    .zip(&output_sizes)
                    .flat_map(|(all, size)| all[at * size..][..*size].as_chunks_mut().0);
                words.zip(results).for_each(|(word, result)| *word = result.to_ne_bytes());
            }
            rounds.judge(trial).unwrap();
        }
        rounds.verdict()
    };
    (0..case.batches).map(batch).reduce(Verdict::then).unwrap()
}

fn check(cases: &[Case], run: fn(&Case, &MatrixCall) -> Verdict) {
    let verdicts = cases.par_iter().map(|case| (&case.id, run(case, &call_of(case))));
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
    check(&plain(cases::quick(), Method::Direct), |case, call| {
        run(case, |inputs, outputs| run_on_one(call, inputs, outputs))
    });
}

/// The Jacobi method uses no root or quotient of the device's.
#[test]
fn the_bounds_hold_under_the_errors_that_wgsl_allows() {
    check(&plain(cases::quick(), Method::Direct), interpreted::<Noisy<false>>);
    check(&plain(cases::quick(), Method::Direct), interpreted::<Noisy<true>>);
}

#[test]
fn flushing_and_fusing_at_every_operation_change_no_reproducible_bit() {
    let mut frozen = plain(cases::quick(), Method::Reproducible);
    frozen.retain(|case| case.hash.is_some());
    assert_eq!(frozen.len(), 12);
    check(&frozen, interpreted::<Noisy<true>>);
    let mut direct = call_of(&frozen[0]);
    direct.options.method = Method::Direct;
    assert!(!interpreted::<Noisy<true>>(&frozen[0], &direct).passed());
}

/// For the operations that come within half of their bounds.
#[test]
#[ignore = "slow: scripts/test-all runs it"]
fn the_bounds_hold_under_those_errors_and_a_long_search() {
    let mut closest = plain(cases::exhaustive(), Method::Direct);
    closest.retain(|case| {
        [Operation::Svd, Operation::SingularValues, Operation::Eigh]
            .contains(&call_of(case).operation)
    });
    check(&closest, interpreted::<Noisy<false>>);
    check(&closest, interpreted::<Noisy<true>>);
}

/// A judge leaves an error at zero where its bound promises nothing. That must not be everywhere.
#[test]
fn every_bound_is_measured_on_some_case() {
    let cases = plain(cases::quick(), Method::Direct);
    for &operation in Operation::ALL {
        let mut unmeasured = Vec::from_iter(
            operation.bounds(Method::Direct).unwrap().iter().map(|bound| bound.name),
        );
        for case in cases
            .iter()
            .filter(|case| call_of(case).operation == operation && case.search.is_none())
        {
            if !unmeasured.is_empty() {
                let verdict =
                    run(case, |inputs, outputs| run_on_one(&call_of(case), inputs, outputs));
                unmeasured.retain(|name| {
                    verdict.measures.iter().all(|it| it.name != *name || it.worst == 0.0)
                });
            }
        }
        assert!(unmeasured.is_empty(), "{operation:?} {unmeasured:?}");
    }
}
