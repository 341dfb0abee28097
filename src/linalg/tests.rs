//! The operations on one item at a time, in exact and in the noisiest arithmetic.

use bytemuck::{cast_slice, pod_read_unaligned};

use super::algebra::{Square, Vector, each};
use super::cases::{COUNT, case, operations};
use super::direct::{Direct, Work};
use super::families::FAMILIES;
use super::kernel::Operation;
use super::noisy::Noisy;
use super::operations::Results;
use super::{Layout, Signs};
use crate::lanes::Real;
use crate::{Bounds, Verdict};

impl<T: Real> Results<T> for Vec<Vec<u8>> {
    fn vector<const N: usize>(&mut self, _: usize, output: usize, vector: Vector<T, N>) {
        self[output].extend(cast_slice(&vector.0.map(T::first)));
    }

    fn matrix<const N: usize>(&mut self, _: usize, output: usize, matrix: Square<T, N>) {
        matrix.0.into_iter().for_each(|column| self.vector(0, output, column));
    }
}

/// The verdict over all families.
fn judge<T: Real, const N: usize>(like: T, operation: Operation, bounds: Bounds) -> Verdict
where
    Work<T, N>: Direct,
{
    let layout = if N == 3 { Layout::Mat3 } else { Layout::Mat2 };
    let verdicts = FAMILIES.iter().map(|&family| {
        let case = case(layout, operation, family.0, family, COUNT);
        let mut arrays = case.arrays(0);
        arrays.outputs.iter_mut().for_each(Vec::clear);
        for item in arrays.inputs[0].chunks(4 * N * N) {
            let entry = |at: usize| like.constant(pod_read_unaligned(&item[4 * at..][..4]));
            let a =
                Square(each!(column in N => Vector(each!(row in N => entry(N * column + row)))));
            operation.compute(a, &mut arrays.outputs);
        }
        arrays.job(&case.kernel).verify(bounds).unwrap()
    });
    verdicts.reduce(Verdict::then).unwrap()
}

fn check_all<T: Real>(like: T, bounds: Bounds)
where
    Work<T, 2>: Direct,
    Work<T, 3>: Direct,
{
    // The 2×2 list is all but the Jacobi method, which uses no root or quotient of the device's.
    let mut passed = true;
    for operation in operations(Layout::Mat2) {
        for verdict in
            [judge::<T, 3>(like, operation, bounds), judge::<T, 2>(like, operation, bounds)]
        {
            println!("{operation:?}: {verdict}");
            passed &= verdict.passed();
        }
    }
    assert!(passed);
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
    assert!(!judge::<_, 3>(Noisy(0.0), Operation::Svd(Signs::Signed), Bounds::Tight).passed());
}
