//! The singular value decomposition: the declarations, and their kernels.

use super::Form::{Square, Values};
use super::Method::{Direct, Jacobi, Reproducible};
use super::{Declaration, Fma, Layout, Operation, Options, Signs};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

pub(super) const fn factors(residual: f64, orthogonality: f64, values: f64) -> [Bound; 3] {
    [
        Bound::eps("residual", residual),
        Bound::eps("orthogonality", orthogonality),
        Bound::eps("values", values),
    ]
}

const FACTORS: [Bound; 3] = factors(6.0, 8.0, 4.0);
const SMALL_VALUES: Bound = Bound::eps("small values", 8.0);

pub(super) static SVD: Declaration = Declaration {
    name: "svd",
    help: "Decompose 3x3 or 2x2 matrices, so that a = u @ diag(s) @ vt",
    command: Some(("svd", None)),
    outputs: &[("u", Square), ("s", Values), ("vt", Square)],
    methods: &[
        (Direct, &[FACTORS[0], FACTORS[1], FACTORS[2], SMALL_VALUES]),
        // AᵀA hides whatever is below √eps of the largest value, and 1 / √eps is 2896.
        (Jacobi, &factors(4096.0, 24.0, 4096.0)),
        (Reproducible, &FACTORS),
    ],
    signed: Some("Make u and vt rotations, and give the last value the determinant's sign"),
    wgsl: |call| match call.options.method {
        Reproducible => call.library_call(),
        _ => call.signed_or(&format!("sp_mat{}_non_negative", call.options.layout.size())),
    },
    ..Declaration::USUAL
};

pub(super) static SINGULAR_VALUES: Declaration = Declaration {
    name: "singular_values",
    help: "Find the singular values s alone, at a lower cost",
    command: Some(("svd", Some("values-only"))),
    outputs: &[("s", Values)],
    methods: &[(Direct, &[FACTORS[2], SMALL_VALUES])],
    signed: Some("Give the last value the determinant's sign"),
    wgsl: |call| call.signed_or("abs"),
    ..Declaration::USUAL
};

/// Each matrix kernel reads one port, `a`, unless it says otherwise. A matrix that holds NaN or
/// infinity gives NaN in every result.
impl Kernel {
    /// The singular value decomposition by the direct method. Writes `u`, `s` and `vt`, where
    /// `a = u * diag(s) * vt` and the values descend in size.
    pub fn svd(layout: Layout, signs: Signs) -> Self {
        Operation::Svd.with(Options { signs, ..Options::new(layout) })
    }

    /// The singular value decomposition by the Jacobi method of McAdams et al. It is slower and less
    /// accurate than [`svd`](Self::svd), and its bits depend on whether a device fuses `fma`. For the same bits everywhere,
    /// see [`reproducible`](Self::reproducible).
    ///
    /// # Errors
    /// If the layout is 2×2 or of `f64`, or `sweeps` is not from 1 to 64.
    pub fn svd_jacobi(layout: Layout, signs: Signs, sweeps: u32, fma: Fma) -> Result<Self> {
        Operation::Svd.kernel(Options {
            method: Jacobi,
            signs,
            sweeps,
            fma,
            ..Options::new(layout)
        })
    }

    /// The singular values alone. Writes `s`.
    pub fn singular_values(layout: Layout, signs: Signs) -> Self {
        Operation::SingularValues.with(Options { signs, ..Options::new(layout) })
    }
}
