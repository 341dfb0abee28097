//! Functions of symmetric matrices: the declarations, and their kernels.

use super::Form::Tensor;
use super::Method::Direct;
use super::{Declaration, Layout, Operation, Options, Setting};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const FUNCTION: Declaration = Declaration {
    inputs: &[("a", Tensor)],
    outputs: &[("result", Tensor)],
    methods: &[(
        Direct,
        &[Bound::eps("error over condition", 8.0), Bound::eps("small strain", 16.0)],
    )],
    ..Declaration::USUAL
};

const DERIVATIVE: Declaration = Declaration {
    inputs: &[("a", Tensor), ("d", Tensor)],
    outputs: &[("derivative", Tensor)],
    methods: &[(Direct, &[Bound::eps("error over condition", 16.0)])],
    ..Declaration::USUAL
};

const NEGATIVE: Option<[&str; 2]> = Some([
    "negative in some direction",
    "its result is NaN. A clamp of the eigenvalues would lift that one",
]);
const NOT_POSITIVE: Option<[&str; 2]> = Some([
    "not positive definite",
    "its result is NaN. A clamp of the eigenvalues would give them a floor",
]);

const LIMITS: &[Setting] = &[Setting::Min, Setting::Max];

pub(super) static SQRTM: Declaration = Declaration {
    name: "sqrtm",
    help: "Find the square roots of symmetric matrices",
    command: Some(("sym sqrt", None)),
    undefined: NEGATIVE,
    ..FUNCTION
};

pub(super) static SQRTM_DERIVATIVE: Declaration = Declaration {
    name: "sqrtm_derivative",
    help: "Find how fast the square root changes as a moves along d",
    command: Some(("derivative sqrt", None)),
    undefined: NEGATIVE,
    ..DERIVATIVE
};

pub(super) static INV_SQRTM: Declaration = Declaration {
    name: "inv_sqrtm",
    help: "Find the inverse square roots of symmetric matrices",
    command: Some(("sym inv-sqrt", None)),
    undefined: NOT_POSITIVE,
    ..FUNCTION
};

pub(super) static INV_SQRTM_DERIVATIVE: Declaration = Declaration {
    name: "inv_sqrtm_derivative",
    help: "Find how fast the inverse square root changes as a moves along d",
    command: Some(("derivative inv-sqrt", None)),
    undefined: NOT_POSITIVE,
    ..DERIVATIVE
};

pub(super) static LOGM: Declaration = Declaration {
    name: "logm",
    help: "Find the logarithms of symmetric matrices",
    command: Some(("sym log", None)),
    undefined: NOT_POSITIVE,
    ..FUNCTION
};

pub(super) static LOGM_DERIVATIVE: Declaration = Declaration {
    name: "logm_derivative",
    help: "Find how fast the logarithm changes as a moves along d",
    command: Some(("derivative log", None)),
    undefined: NOT_POSITIVE,
    ..DERIVATIVE
};

pub(super) static EXPM: Declaration = Declaration {
    name: "expm",
    help: "Find the exponentials of symmetric matrices",
    command: Some(("sym exp", None)),
    ..FUNCTION
};

pub(super) static EXPM_DERIVATIVE: Declaration = Declaration {
    name: "expm_derivative",
    help: "Find how fast the exponential changes as a moves along d",
    command: Some(("derivative exp", None)),
    ..DERIVATIVE
};

pub(super) static CLAMP: Declaration = Declaration {
    name: "clamp",
    help: "Hold the eigenvalues of symmetric matrices between two limits",
    command: Some(("sym clamp", None)),
    methods: &[(Direct, &[Bound::eps("error", 8.0)])],
    settings: LIMITS,
    ..FUNCTION
};

pub(super) static CLAMP_DERIVATIVE: Declaration = Declaration {
    name: "clamp_derivative",
    help: "Find how fast the clamp of the eigenvalues changes as a moves along d",
    command: Some(("derivative clamp", None)),
    settings: LIMITS,
    ..DERIVATIVE
};

/// A function of a symmetric matrix reads the symmetric part of `a`, and writes `result`. Its derivative
/// reads `d` too, and writes `derivative`: how fast the result changes as `a` moves along `d`. That is
/// its own adjoint, so with a loss's gradient by the result as `d`, it is the gradient by `a`.
impl Kernel {
    constructors! {
        /// The square root of a symmetric matrix. An eigenvalue that is negative beyond the rounding of an `f32` gives NaN.
        sqrtm: Sqrtm,
        /// How fast [`sqrtm`](Self::sqrtm) changes as `a` moves along `d`.
        sqrtm_derivative: SqrtmDerivative,
        /// The inverse of the square root. It is NaN unless every eigenvalue is positive.
        inv_sqrtm: InvSqrtm,
        /// How fast [`inv_sqrtm`](Self::inv_sqrtm) changes as `a` moves along `d`.
        inv_sqrtm_derivative: InvSqrtmDerivative,
        /// The logarithm of a symmetric matrix. It is NaN unless every eigenvalue is positive.
        logm: Logm,
        /// How fast [`logm`](Self::logm) changes as `a` moves along `d`.
        logm_derivative: LogmDerivative,
        /// The exponential of a symmetric matrix.
        expm: Expm,
        /// How fast [`expm`](Self::expm) changes as `a` moves along `d`.
        expm_derivative: ExpmDerivative,
    }

    /// The matrix with its eigenvalues held between `min` and `max`, either of which may be infinite.
    /// A positive `min` gives a definite matrix, however small it is.
    ///
    /// # Errors
    /// Unless `min` is at most `max`.
    pub fn clamp(layout: Layout, min: f64, max: f64) -> Result<Self> {
        Operation::Clamp.kernel(Options { limits: [min, max], ..Options::new(layout) })
    }

    /// How fast [`clamp`](Self::clamp) changes as `a` moves along `d`.
    ///
    /// # Errors
    /// Unless `min` is at most `max`.
    pub fn clamp_derivative(layout: Layout, min: f64, max: f64) -> Result<Self> {
        Operation::ClampDerivative.kernel(Options { limits: [min, max], ..Options::new(layout) })
    }
}
