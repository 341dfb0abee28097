//! The matrix kernels' conformance cases.

use super::families::{
    FAMILIES, Family, GAUSSIAN, INTEGERS, NON_FINITE, SCALED, SCALED_ROTATION, generate,
};
use super::judge::JACOBI_GAUSSIAN;
use super::kernel::{MatrixKernel, Operation};
use super::{DEFAULT_RCOND, DEFAULT_SWEEPS, Fma, Layout, Signs};
use crate::Kernel;
use crate::case::{Case, bytes};
use crate::route::Route;

/// All the deformation gradients, and one more so that the last workgroup is not full.
pub(super) const COUNT: usize = 4097;

pub(super) const fn jacobi(signs: Signs, fma: Fma) -> Operation {
    Operation::Jacobi { signs, sweeps: DEFAULT_SWEEPS, fma }
}

/// Every operation, in each of its sign conventions.
pub(super) fn operations(layout: Layout) -> Vec<Operation> {
    let mut all = Vec::new();
    for signs in [Signs::Signed, Signs::NonNegative] {
        all.extend([Operation::Svd(signs), Operation::Values(signs), Operation::Polar(signs)]);
        all.extend((layout.size() == 3).then_some(jacobi(signs, Fma::Fused)));
    }
    all.extend([
        Operation::Rotation,
        Operation::Quat,
        Operation::Eigh,
        Operation::Pinv { rcond: DEFAULT_RCOND },
    ]);
    all
}

pub(super) fn case(
    layout: Layout,
    operation: Operation,
    name: &str,
    family: Family,
    count: usize,
) -> Case {
    let symmetric = matches!(operation, Operation::Eigh);
    let mut case =
        Case::new(&Kernel::new(MatrixKernel { layout, operation }), name, move |random| {
            vec![bytes(&generate(family, layout, symmetric, count, random))]
        });
    if matches!(operation, Operation::Jacobi { .. }) && [GAUSSIAN.0, SCALED.0].contains(&family.0) {
        case.bounds = JACOBI_GAUSSIAN.to_vec();
    }
    case
}

pub(crate) fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for layout in [Layout::Mat3, Layout::Mat2] {
        for operation in operations(layout) {
            cases.extend(
                FAMILIES.iter().map(|&family| case(layout, operation, family.0, family, COUNT)),
            );
        }
        cases.push(case(layout, Operation::Pinv { rcond: 0.25 }, "cut-off", GAUSSIAN, COUNT));
    }
    let svd = Operation::Svd(Signs::Signed);
    cases.push(case(Layout::Mat3, svd, "all-integers", INTEGERS, 5usize.pow(9)));
    // Equal values are where errors run closest to their bounds, and only a large sample shows it.
    cases.push(case(Layout::Mat3, svd, "many-rotations", SCALED_ROTATION, 1 << 20));
    cases.push(case(Layout::Mat3, svd, "one", GAUSSIAN, 1));

    // Other layouts and transfers only move words, so one unsymmetric family shows them.
    for layout in [Layout::Mat3A, Layout::Mat3RowMajor, Layout::Mat2RowMajor] {
        for operation in [svd, Operation::Quat, Operation::Eigh] {
            cases.push(case(layout, operation, NON_FINITE.0, NON_FINITE, COUNT));
        }
    }
    for layout in [Layout::Mat3, Layout::Mat3A, Layout::Mat2] {
        for (name, coalesced) in [("coalesced", true), ("uncoalesced", false)] {
            cases.push(case(layout, svd, name, NON_FINITE, COUNT).by(Route::Forced { coalesced }));
        }
    }
    cases
}
