//! Determinants and functions of tensors: each one's line in the manifest, and its kernel.

use super::Form::{Number, Square, Tensor};
use super::Method::Direct;
use super::{Layout, MatrixCall, Operation, Options, Side, Signs, Takes};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const FUNCTION: Operation = Operation {
    inputs: &[("a", Tensor)],
    outputs: &[("result", Tensor)],
    methods: &[(
        Direct,
        &[Bound::eps("error over condition", 8.0), Bound::eps("small strain", 16.0)],
    )],
    ..Operation::USUAL
};

const DERIVATIVE: Operation = Operation {
    help: "Find how fast that changes as a moves along d",
    inputs: &[("a", Tensor), ("d", Tensor)],
    outputs: &[("derivative", Tensor)],
    methods: &[(Direct, &[Bound::eps("error over condition", 16.0)])],
    ..Operation::USUAL
};

const STRAIN: Operation = Operation {
    outputs: &[("strain", Tensor)],
    methods: &[(Direct, &[Bound::eps("error over condition", 16.0)])],
    takes: Takes::Side,
    undefined: Some([
        "flat or inside out",
        "the strain of a flat one is NaN, and that of one which is inside out is its mirror image's",
    ]),
    ..Operation::USUAL
};

const NEGATIVE: Option<[&str; 2]> = Some([
    "negative in some direction",
    "its result is NaN. A clamp of the eigenvalues would lift that one",
]);
const NOT_POSITIVE: Option<[&str; 2]> = Some([
    "not positive definite",
    "its result is NaN. A clamp of the eigenvalues would give them a floor",
]);

pub(super) static ALL: &[Operation] = &[
    Operation {
        name: "det",
        help: "Find determinants, however the rows and columns are scaled",
        command: Some(("det", None)),
        outputs: &[("det", Number)],
        methods: &[(Direct, &[Bound::eps("error over terms", 8.0)])],
        ..Operation::USUAL
    },
    Operation {
        name: "inv",
        help: "Invert matrices, and give NaN for those that are singular",
        command: Some(("inv", None)),
        outputs: &[("inv", Square)],
        methods: &[(Direct, &[Bound::eps("entries", 8.0)])],
        undefined: Some([
            "singular, or nearly",
            "its inverse is NaN. `pinv` gives the pseudo-inverse",
        ]),
        ..Operation::USUAL
    },
    Operation {
        name: "sqrtm",
        help: "Find the square roots of symmetric matrices",
        command: Some(("sym sqrt", None)),
        undefined: NEGATIVE,
        ..FUNCTION
    },
    Operation { name: "sqrtm_derivative", undefined: NEGATIVE, ..DERIVATIVE },
    Operation {
        name: "inv_sqrtm",
        help: "Find the inverse square roots of symmetric matrices",
        command: Some(("sym inv-sqrt", None)),
        undefined: NOT_POSITIVE,
        ..FUNCTION
    },
    Operation { name: "inv_sqrtm_derivative", undefined: NOT_POSITIVE, ..DERIVATIVE },
    Operation {
        name: "logm",
        help: "Find the logarithms of symmetric matrices",
        command: Some(("sym log", None)),
        undefined: NOT_POSITIVE,
        ..FUNCTION
    },
    Operation { name: "logm_derivative", undefined: NOT_POSITIVE, ..DERIVATIVE },
    Operation {
        name: "expm",
        help: "Find the exponentials of symmetric matrices",
        command: Some(("sym exp", None)),
        ..FUNCTION
    },
    Operation { name: "expm_derivative", ..DERIVATIVE },
    Operation {
        name: "clamp",
        help: "Hold the eigenvalues of symmetric matrices between two limits",
        command: Some(("sym clamp", None)),
        methods: &[(Direct, &[Bound::eps("error", 8.0)])],
        takes: Takes::Limits,
        ..FUNCTION
    },
    Operation { name: "clamp_derivative", takes: Takes::Limits, ..DERIVATIVE },
    Operation {
        name: "log_strain",
        help: "Find the logarithmic (Hencky) strain of deformation gradients",
        command: Some(("log-strain", None)),
        ..STRAIN
    },
    Operation {
        name: "log_strain_of_displacement",
        help: "Find it from displacement gradients, F - I, which keeps the digits of a small strain",
        command: Some(("log-strain", Some("displacement"))),
        ..STRAIN
    },
];

/// A function of a symmetric matrix reads the symmetric part of `a`, and writes `result`. Its derivative
/// reads `d` too, and writes `derivative`: how fast the result changes as `a` moves along `d`. That is
/// its own adjoint, so with a loss's gradient by the result as `d`, it is the gradient by `a`.
impl Kernel {
    constructors! {
        /// The determinant. Writes `det`.
        det
        /// The inverse, or NaN unless there clearly is one. Writes `inv`.
        inv
        /// The square root. An eigenvalue that is negative beyond rounding gives NaN.
        sqrtm
        /// Its derivative.
        sqrtm_derivative
        /// The inverse of the square root. It is NaN unless every eigenvalue is positive.
        inv_sqrtm
        /// Its derivative.
        inv_sqrtm_derivative
        /// The logarithm. It is NaN unless every eigenvalue is positive.
        logm
        /// Its derivative.
        logm_derivative
        /// The exponential.
        expm
        /// Its derivative.
        expm_derivative
    }

    /// The matrix with its eigenvalues held between `min` and `max`, either of which may be infinite.
    ///
    /// # Errors
    /// Unless `min` is at most `max`.
    pub fn clamp(layout: Layout, min: f64, max: f64) -> Result<Self> {
        Operation::named("clamp")?.kernel(Options { limits: [min, max], ..Options::new(layout) })
    }

    /// Its derivative.
    ///
    /// # Errors
    /// As [`clamp`](Self::clamp).
    pub fn clamp_derivative(layout: Layout, min: f64, max: f64) -> Result<Self> {
        Operation::named("clamp_derivative")?
            .kernel(Options { limits: [min, max], ..Options::new(layout) })
    }

    /// The logarithmic strain of a deformation gradient F. Writes `strain`.
    pub fn log_strain(layout: Layout, side: Side) -> Self {
        Self::strain("log_strain", layout, side)
    }

    /// The same from a displacement gradient, F − I, so that a small strain keeps its digits.
    pub fn log_strain_of_displacement(layout: Layout, side: Side) -> Self {
        Self::strain("log_strain_of_displacement", layout, side)
    }

    fn strain(name: &str, layout: Layout, side: Side) -> Self {
        let operation = Operation::named(name).expect("it is in the manifest");
        MatrixCall { operation, options: Options { side, ..Options::new(layout) } }.kernel()
    }
}
