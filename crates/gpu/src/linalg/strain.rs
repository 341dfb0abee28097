//! The logarithmic strain: the declarations, and their kernels.

use super::Form::{Square, Tensor};
use super::Method::Direct;
use super::{Declaration, Layout, Operation, Options, Setting, Side};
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
    }
}
