//! The derivatives of the factors: the declarations, and their kernels.

use super::Form::{Square, Tensor, Values};
use super::Method::Direct;
use super::{Declaration, Layout, Operation, Options, Signs};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const OF_FACTORS: Declaration = Declaration {
    methods: &[(Direct, &[Bound::eps("error over condition", 12.0)])],
    ..Declaration::USUAL
};
const OF_POLAR: Declaration =
    Declaration { signed: Some("Of the factors in which r is the closest rotation"), ..OF_FACTORS };

pub(super) static POLAR_DERIVATIVE: Declaration = Declaration {
    name: "polar_derivative",
    help: "Find how fast the polar factors change as a moves along d",
    command: Some(("derivative polar", None)),
    inputs: &[("a", Square), ("d", Square)],
    outputs: &[("dr", Square), ("dp", Tensor)],
    members: &["r", "p"],
    ..OF_POLAR
};

pub(super) static POLAR_GRADIENT: Declaration = Declaration {
    name: "polar_gradient",
    help: "Carry a loss's gradients by the polar factors back to a",
    command: Some(("gradient polar", None)),
    inputs: &[("a", Square), ("by_r", Square), ("by_p", Square)],
    outputs: &[("by_a", Square)],
    ..OF_POLAR
};

pub(super) static SVD_DERIVATIVE: Declaration = Declaration {
    name: "svd_derivative",
    help: "Find how fast the factors of an SVD change as their matrix moves along d",
    command: Some(("derivative svd", None)),
    inputs: &[("u", Square), ("s", Values), ("vt", Square), ("d", Square)],
    outputs: &[("du", Square), ("ds", Values), ("dvt", Square)],
    members: &["u", "s", "vt"],
    wgsl: |call| call.at_size("sp_matN_svd_derivative(SpMatNSvd(u, s, vt), d)"),
    ..OF_FACTORS
};

pub(super) static SVD_GRADIENT: Declaration = Declaration {
    name: "svd_gradient",
    help: "Carry a loss's gradients by the factors of an SVD back to their matrix",
    command: Some(("gradient svd", None)),
    inputs: &[
        ("u", Square),
        ("s", Values),
        ("vt", Square),
        ("by_u", Square),
        ("by_s", Values),
        ("by_vt", Square),
    ],
    outputs: &[("by_a", Square)],
    wgsl: |call| {
        call.at_size("sp_matN_svd_gradient(SpMatNSvd(u, s, vt), SpMatNSvd(by_u, by_s, by_vt))")
    },
    ..OF_FACTORS
};

pub(super) static EIGH_DERIVATIVE: Declaration = Declaration {
    name: "eigh_derivative",
    help: "Find how fast eigenvalues and their vectors change as their matrix moves along d",
    command: Some(("derivative eigh", None)),
    inputs: &[("w", Values), ("v", Square), ("d", Tensor)],
    outputs: &[("dw", Values), ("dv", Square)],
    members: &["w", "v"],
    wgsl: |call| call.at_size("sp_matN_eigh_derivative(SpMatNEigen(w, v), d)"),
    ..OF_FACTORS
};

pub(super) static EIGH_GRADIENT: Declaration = Declaration {
    name: "eigh_gradient",
    help: "Carry a loss's gradients by eigenvalues and their vectors back to their matrix",
    command: Some(("gradient eigh", None)),
    inputs: &[("w", Values), ("v", Square), ("by_w", Values), ("by_v", Square)],
    outputs: &[("by_a", Tensor)],
    wgsl: |call| call.at_size("sp_matN_eigh_gradient(SpMatNEigen(w, v), SpMatNEigen(by_w, by_v))"),
    ..OF_FACTORS
};

/// A derivative tells how fast the factors change as their matrix moves along `d`. A gradient takes a
/// loss's gradients by the factors, and writes `by_a`. All are finite at equal values, and
/// `docs/gradients.md` says for which losses the vectors' gradients are right there.
impl Kernel {
    /// Reads `a` and `d`, and writes `dr` and `dp`.
    pub fn polar_derivative(layout: Layout, signs: Signs) -> Self {
        Operation::PolarDerivative.with(Options { signs, ..Options::new(layout) })
    }

    /// Reads `a`, `by_r` and `by_p`.
    pub fn polar_gradient(layout: Layout, signs: Signs) -> Self {
        Operation::PolarGradient.with(Options { signs, ..Options::new(layout) })
    }

    constructors! {
        /// Reads `u`, `s` and `vt`, in either convention, and `d`. Writes `du`, `ds` and `dvt`.
        svd_derivative: SvdDerivative,
        /// Reads the very `u`, `s` and `vt` that the loss used, and then `by_u`, `by_s` and `by_vt`.
        svd_gradient: SvdGradient,
        /// Reads `w`, `v` and `d`, and writes `dw` and `dv`.
        eigh_derivative: EighDerivative,
        /// Reads the very `w` and `v` that the loss used, and then `by_w` and `by_v`.
        eigh_gradient: EighGradient,
    }
}
