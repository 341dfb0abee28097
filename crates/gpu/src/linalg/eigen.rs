//! Eigenvalues of symmetric matrices: the declarations, and their kernels.

use super::Form::{Square, Symmetric, Values};
use super::Method::{Direct, Reproducible};
use super::svd::factors;
use super::{Declaration, Layout, Operation, Options};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const EIGEN: &[Bound] = &factors(10.0, 8.0, 8.0);

pub(super) static EIGH: Declaration = Declaration {
    name: "eigh",
    help: "Find the eigenvalues w (ascending) and vectors v (columns) of symmetric matrices",
    command: Some(("eigh", None)),
    inputs: &[("a", Symmetric)],
    outputs: &[("w", Values), ("v", Square)],
    methods: &[(Direct, EIGEN), (Reproducible, EIGEN)],
    ..Declaration::USUAL
};

pub(super) static EIGVALSH: Declaration = Declaration {
    name: "eigvalsh",
    help: "Find the eigenvalues w alone, at a lower cost",
    command: Some(("eigh", Some("values-only"))),
    inputs: &[("a", Symmetric)],
    outputs: &[("w", Values)],
    methods: &[(Direct, &[EIGEN[2]])],
    ..Declaration::USUAL
};

impl Kernel {
    constructors! {
        /// The eigendecomposition of the symmetric matrix with `a`'s lower triangle. Writes `w`,
        /// ascending, and `v`, whose columns are the vectors.
        eigh: Eigh,
        /// The values of [`eigh`](Self::eigh) alone. Writes `w`, ascending.
        eigvalsh: Eigvalsh,
    }
}
