//! The operations on one item at a time, in exact and in the noisiest arithmetic.

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::cases::{COUNT, case, variants};
use super::operation::Operation;
use super::single::Words;
use super::{closest_quat, closest_rotation, eigh, pinv, polar, singular_values, svd};
use crate::cpu::trial::Trial;
use crate::lanes::Real;
use crate::linalg::check::families::FAMILIES;
use crate::linalg::math::noisy::Noisy;
use crate::{Bounds, Verdict};

/// Whether every variant passes on every family, in the arithmetic of `like`.
fn passes<O: Operation>(like: impl Real, bounds: Bounds) -> bool {
    let verdicts = variants::<O>().map(|(layout, operation)| {
        let verdicts = FAMILIES.iter().map(|&family| {
            let case = case(layout, operation, family.0, family, COUNT);
            let (mut trial, sizes) = (Trial::of(&case, 0), case.kernel.output_sizes());
            let entries: Vec<f32> = pod_collect_to_vec(&trial.arrays[0]);
            trial.arrays[1..].iter_mut().for_each(Vec::clear);
            for a in entries.chunks(layout.size().pow(2)) {
                let mut words = match layout.size() {
                    2 => Words::compute::<_, 2>(like, operation, a),
                    _ => Words::compute::<_, 3>(like, operation, a),
                };
                for (output, size) in trial.arrays[1..].iter_mut().zip(&sizes) {
                    output.extend(cast_slice(words.take(size / 4)));
                }
            }
            trial.verdict(&case.bounds, bounds).unwrap()
        });
        let verdict = verdicts.reduce(Verdict::then).unwrap();
        println!("{} {layout:?}: {verdict}", O::NAME);
        verdict.passed()
    });
    verdicts.filter(|passed| !passed).count() == 0
}

/// The Jacobi method uses no root or quotient of the device's.
fn check_all(like: impl Real, bounds: Bounds) {
    let passed = [
        passes::<svd::Op>(like, bounds),
        passes::<singular_values::Op>(like, bounds),
        passes::<polar::Op>(like, bounds),
        passes::<closest_rotation::Op>(like, bounds),
        passes::<closest_quat::Op>(like, bounds),
        passes::<eigh::Op>(like, bounds),
        passes::<pinv::Op>(like, bounds),
    ];
    assert_eq!(passed, [true; 7]);
}

#[test]
fn the_scalar_forms_keep_the_tight_bounds() {
    check_all(0f32, Bounds::Tight);
}

#[test]
fn the_hardware_bounds_hold_under_the_errors_that_wgsl_allows() {
    check_all(Noisy(0.0), Bounds::Hardware);
}

#[test]
fn those_errors_do_break_the_tight_bounds() {
    assert!(!passes::<svd::Op>(Noisy(0.0), Bounds::Tight));
}
