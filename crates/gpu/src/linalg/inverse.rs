//! Determinants and inverses: the declarations, and their kernels.

use super::Form::{Number, Square};
use super::Method::{Direct, Reproducible};
use super::{Declaration, Layout, Operation, Options, Rcond, Setting};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const OF_WHAT_IS_KEPT: Bound = Bound::eps("error over condition", 16.0);

pub(super) static DET: Declaration = Declaration {
    name: "det",
    help: "Find determinants, however the rows and columns are scaled",
    command: Some(("det", None)),
    outputs: &[("det", Number)],
    methods: &[(Direct, &[Bound::eps("error over terms", 8.0)])],
    ..Declaration::USUAL
};

pub(super) static INV: Declaration = Declaration {
    name: "inv",
    help: "Invert matrices, and give NaN for those that are singular",
    command: Some(("inv", None)),
    outputs: &[("inv", Square)],
    methods: &[(Direct, &[Bound::eps("entries", 8.0)])],
    undefined: Some([
        "singular, to within its rounding",
        "its inverse is NaN. `pinv` gives the pseudo-inverse",
    ]),
    ..Declaration::USUAL
};

pub(super) static PINV: Declaration = Declaration {
    name: "pinv",
    help: "Invert matrices, or find their pseudo-inverses if they are singular",
    command: Some(("pinv", None)),
    outputs: &[("pinv", Square)],
    methods: &[
        (Direct, &[OF_WHAT_IS_KEPT, Bound::eps("entries", 8.0)]),
        (Reproducible, &[OF_WHAT_IS_KEPT]),
    ],
    settings: &[Setting::Rcond],
    ..Declaration::USUAL
};

impl Kernel {
    constructors! {
        /// The determinant. Writes `det`. One that is too small for its type is subnormal, and never zero.
        det: Det,
        /// The inverse, or NaN if the matrix is singular to within its rounding. Writes `inv`.
        inv: Inv,
    }

    /// The pseudo-inverse, which by default is the inverse wherever there clearly is one. Writes `pinv`.
    ///
    /// # Errors
    /// If `rcond` is negative or not finite.
    pub fn pinv(layout: Layout, rcond: impl Into<Rcond>) -> Result<Self> {
        Operation::Pinv.kernel(Options { rcond: rcond.into(), ..Options::new(layout) })
    }
}
