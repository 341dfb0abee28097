//! The operations on one item at a time, in plain and in the noisiest arithmetic.

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::cases::{COUNT, case, families, long_searches, quick_searches, variants};
use super::operation::Operation;
use super::reproducible::Pinnable;
use super::single::Words;
use super::*;
use crate::Verdict;
use crate::cpu::rounds::Rounds;
use crate::kernel::case::Case;
use crate::lanes::{Pinned, Precision, Real};
use crate::linalg::math::noisy::Noisy;
use crate::linalg::options::Options;
use crate::linalg::{Layout, Signs};

/// One batch, in the arithmetic of `like`.
fn run(like: impl Real, operation: impl Operation, case: &Case, batch: u32) -> Verdict {
    let (mut rounds, sizes) = (Rounds::new(case, batch), case.kernel.output_sizes());
    while let Some(mut trial) = rounds.next_trial() {
        let (inputs, outputs) = trial.arrays.split_at_mut(case.kernel.input_sizes().len());
        let bytes = case.kernel.input_sizes()[0];
        outputs.iter_mut().for_each(Vec::clear);
        for at in (0..inputs[0].len()).step_by(bytes) {
            let item: Vec<f32> =
                inputs.iter().flat_map(|all| pod_collect_to_vec(&all[at..][..bytes])).collect();
            let mut words = match bytes {
                16 => Words::compute::<_, 2>(like, operation, &item),
                _ => Words::compute::<_, 3>(like, operation, &item),
            };
            for (output, size) in outputs.iter_mut().zip(&sizes) {
                output.extend(cast_slice(words.take(size / 4)));
            }
        }
        rounds.judge(trial).unwrap();
    }
    rounds.verdict()
}

/// Whether every variant passes on every family, and under search.
fn passes<O: Operation>(like: impl Real, is_long: bool) -> bool {
    let searches = if is_long { long_searches::<O>() } else { quick_searches::<O>() };
    let singles = variants::<O>().filter(|(layout, _)| layout.precision() == Precision::Single);
    let failures = singles.filter(|&(layout, operation): &(Layout, O)| {
        let families: Vec<_> =
            families::<O>(layout).map(|f| case(layout, operation, f.0, f, COUNT)).collect();
        let own = searches.iter().filter(|search| search.kernel.id() == families[0].kernel.id());
        let batches = families
            .iter()
            .chain(own)
            .flat_map(|case| (0..case.batches).map(move |batch| (case, batch)));
        let verdict = batches
            .map(|(case, batch)| run(like, operation, case, batch))
            .reduce(Verdict::then)
            .unwrap();
        if operation.signs() == Signs::Signed || !verdict.passed() {
            println!("{}: {verdict}", families[0].kernel.id());
        }
        !verdict.passed()
    });
    failures.count() == 0
}

/// The operations that come within half of their bounds.
fn check_the_closest(like: impl Real, is_long: bool) {
    let passed = [
        passes::<svd::Op>(like, is_long),
        passes::<singular_values::Op>(like, is_long),
        passes::<eigh::Op>(like, is_long),
    ];
    assert_eq!(passed, [true; 3]);
}

/// The Jacobi method uses no root or quotient of the device's.
fn check_all(like: impl Real) {
    check_the_closest(like, false);
    let passed = [
        passes::<polar::Op>(like, false),
        passes::<closest_rotation::Op>(like, false),
        passes::<closest_quat::Op>(like, false),
        passes::<pinv::Op>(like, false),
        passes::<eigvalsh::Op>(like, false),
        passes::<decompose::Op>(like, false),
        passes::<rotation_derivative::Op>(like, false),
    ];
    assert_eq!(passed, [true; 7]);
}

#[test]
fn the_bounds_hold_for_the_scalar_forms() {
    check_all(0f32);
}

#[test]
fn the_bounds_hold_under_the_errors_that_wgsl_allows() {
    check_all(Noisy::<false>::default());
    check_all(Noisy::<true>::default());
}

/// Whether it gives its frozen bits.
fn is_frozen<O: Pinnable>(like: impl Real) -> bool {
    let cases = reproducible::cases::<O>().into_iter().filter(|case| case.hash.is_some());
    let operation = reproducible::Op::<O>::new(Options::new(Layout::Mat3)).unwrap();
    cases.filter(|case| run(like, operation, case, 0).passed()).count() == 2
}

#[test]
fn flushing_and_fusing_at_every_operation_change_no_pinned_bit() {
    let like = Pinned(Noisy::<true>::default());
    let frozen = [
        is_frozen::<svd::Op>(like),
        is_frozen::<polar::Op>(like),
        is_frozen::<closest_rotation::Op>(like),
        is_frozen::<closest_quat::Op>(like),
        is_frozen::<eigh::Op>(like),
        is_frozen::<pinv::Op>(like),
    ];
    assert_eq!(frozen, [true; 6]);
    assert!(!is_frozen::<svd::Op>(like.0));
}

#[test]
#[ignore = "slow: scripts/test-all runs it"]
fn the_bounds_hold_under_unfused_errors_and_a_long_search() {
    check_the_closest(Noisy::<false>::default(), true);
}

#[test]
#[ignore = "slow: scripts/test-all runs it"]
fn the_bounds_hold_under_fused_errors_and_a_long_search() {
    check_the_closest(Noisy::<true>::default(), true);
}
