//! The logarithmic strain, and other functions of singular values: the declarations, and their kernels.

use super::Form::{Square, Tensor, Values};
use super::Method::Direct;
use super::{Declaration, Layout, Operation, Options, Setting, Side};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const SLOPE: Declaration = Declaration {
    methods: &[(Direct, &[Bound::eps("error over condition", 16.0)])],
    undefined: Some(["flat", "it has no strain, and its results are NaN"]),
    ..Declaration::USUAL
};

const STRAIN: Declaration = Declaration {
    outputs: &[("strain", Tensor)],
    settings: &[Setting::Side],
    undefined: Some([
        "flat or inside out",
        "the strain of a flat one is NaN, and that of one which is inside out is its mirror image's",
    ]),
    ..SLOPE
};

pub(super) static LOG_STRAIN: Declaration = Declaration {
    name: "log_strain",
    help: "Find the logarithmic (Hencky) strain of deformation gradients",
    command: Some(("log-strain", None)),
    ..STRAIN
};

pub(super) static LOG_STRAIN_OF_DISPLACEMENT: Declaration = Declaration {
    name: "log_strain_of_displacement",
    help: "Find the strain from displacement gradients, F - I, which keeps the digits of a small strain",
    command: Some(("log-strain", Some("displacement"))),
    ..STRAIN
};

pub(super) static LOG_STRAIN_DERIVATIVE: Declaration = Declaration {
    name: "log_strain_derivative",
    help: "Find how fast the logarithmic strain changes as a deformation gradient a moves along d",
    command: Some(("derivative log-strain", None)),
    inputs: &[("a", Square), ("d", Square)],
    outputs: &[("derivative", Tensor)],
    ..SLOPE
};

pub(super) static LOG_STRAIN_GRADIENT: Declaration = Declaration {
    name: "log_strain_gradient",
    help: "Carry a loss's gradient by the logarithmic strain back to the deformation gradient a",
    command: Some(("gradient log-strain", None)),
    inputs: &[("a", Square), ("by_strain", Square)],
    outputs: &[("by_a", Square)],
    ..SLOPE
};

pub(super) static CLAMP_SINGULAR_VALUES: Declaration = Declaration {
    name: "clamp_singular_values",
    help: "Hold the signed singular values of matrices between two limits, and keep their rotations",
    command: Some(("clamp-values", None)),
    outputs: &[("result", Square)],
    methods: &[(Direct, &[Bound::eps("error over condition", 12.0), Bound::eps("values", 12.0)])],
    settings: &[Setting::Min, Setting::Max],
    ..Declaration::USUAL
};

pub(super) static CLAMP_SINGULAR_VALUES_DERIVATIVE: Declaration = Declaration {
    name: "clamp_singular_values_derivative",
    help: "Find how fast the clamp of the singular values changes as a moves along d",
    command: Some(("derivative clamp-values", None)),
    inputs: &[("a", Square), ("d", Square)],
    outputs: &[("derivative", Square)],
    settings: &[Setting::Min, Setting::Max],
    undefined: None,
    ..SLOPE
};

pub(super) static MAP_SINGULAR_VALUES_DERIVATIVE: Declaration = Declaration {
    name: "map_singular_values_derivative",
    help: "Find how fast u @ diag(f) @ vt changes along d, where f is a function of s that has this Jacobian",
    command: Some(("derivative map-values", None)),
    inputs: &[
        ("u", Square),
        ("s", Values),
        ("vt", Square),
        ("f", Values),
        ("jacobian", Square),
        ("d", Square),
    ],
    outputs: &[("derivative", Square)],
    undefined: None,
    wgsl: |call| {
        call.at_size("sp_matN_map_singular_values_derivative(SpMatNSvd(u, s, vt), f, jacobian, d)")
    },
    ..SLOPE
};

impl Kernel {
    /// The logarithmic strain of a deformation gradient F. Writes `strain`.
    pub fn log_strain(layout: Layout, side: Side) -> Self {
        Operation::LogStrain.with(Options { side, ..Options::new(layout) })
    }

    /// The logarithmic strain from a displacement gradient, F − I. While each entry of that is below 1/16,
    /// a small strain keeps its digits.
    pub fn log_strain_of_displacement(layout: Layout, side: Side) -> Self {
        Operation::LogStrainOfDisplacement.with(Options { side, ..Options::new(layout) })
    }

    constructors! {
        /// How fast the strain on the right changes as `a` moves along `d`. Writes `derivative`.
        log_strain_derivative: LogStrainDerivative,
        /// Reads `a` and a loss's gradient `by_strain`, of the strain on the right. Writes `by_a`.
        log_strain_gradient: LogStrainGradient,
        /// How fast `u * diag(f) * vt` changes as its matrix moves along `d`, at equal values too. Reads `u`,
        /// `s` and `vt`; `f`, which is any function of `s` that does not depend on their order; its `jacobian`
        /// by `s`; and `d`. Writes `derivative`. With the Jacobian's transpose, it carries a gradient back.
        map_singular_values_derivative: MapSingularValuesDerivative,
    }

    /// The matrix with its signed singular values held between `min` and `max`, and none below `-max`. Writes
    /// `result`. It keeps the signed SVD's rotations, so a positive `min` pushes an inverted element back out.
    ///
    /// # Errors
    /// Unless `min` is at most `max`.
    pub fn clamp_singular_values(layout: Layout, min: f64, max: f64) -> Result<Self> {
        Operation::ClampSingularValues
            .kernel(Options { limits: [min, max], ..Options::new(layout) })
    }

    /// How fast [`clamp_singular_values`](Self::clamp_singular_values) changes as `a` moves along `d`. Reads
    /// both, and writes `derivative`. It is its own adjoint.
    ///
    /// # Errors
    /// Unless `min` is at most `max`.
    pub fn clamp_singular_values_derivative(layout: Layout, min: f64, max: f64) -> Result<Self> {
        let options = Options { limits: [min, max], ..Options::new(layout) };
        Operation::ClampSingularValuesDerivative.kernel(options)
    }
}
