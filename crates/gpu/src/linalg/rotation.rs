//! The closest rotation and the polar decomposition: the declarations, and their kernels.

use super::Form::{Quaternion, Square};
use super::Method::{Direct, Reproducible};
use super::svd::factors;
use super::{Declaration, Layout, Operation, Options, Signs};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const BOUNDS: &[Bound] = &factors(12.0, 12.0, 12.0);

pub(super) static POLAR: Declaration = Declaration {
    name: "polar",
    help: "Split matrices into an orthogonal r and a symmetric p, so that a = r @ p",
    command: Some(("polar", None)),
    outputs: &[("r", Square), ("p", Square)],
    methods: &[(Direct, BOUNDS), (Reproducible, BOUNDS)],
    signed: Some("Make r the closest rotation, even if p is then indefinite"),
    ..Declaration::USUAL
};

pub(super) static CLOSEST_ROTATION: Declaration = Declaration {
    name: "closest_rotation",
    help: "Find the closest rotation r to each matrix",
    command: Some(("rotation", None)),
    outputs: &[("r", Square)],
    methods: &[(Direct, BOUNDS), (Reproducible, BOUNDS)],
    ..Declaration::USUAL
};

pub(super) static CLOSEST_QUAT: Declaration = Declaration {
    name: "closest_quat",
    help: "Find the closest rotation as a unit quaternion q: x, y, z, w, with w >= 0",
    command: Some(("rotation", Some("quat"))),
    outputs: &[("q", Quaternion)],
    methods: &[(Direct, BOUNDS), (Reproducible, BOUNDS)],
    ..Declaration::USUAL
};

pub(super) static CLOSEST_ROTATION_NEAR: Declaration = Declaration {
    name: "closest_rotation_near",
    help: "Find the closest rotation r, and among several that are, the nearest to a previous one",
    inputs: &[("a", Square), ("previous", Square)],
    outputs: &[("r", Square)],
    methods: &[(Direct, BOUNDS)],
    ..Declaration::USUAL
};

pub(super) static CLOSEST_QUAT_NEAR: Declaration = Declaration {
    name: "closest_quat_near",
    help: "Find the closest rotation q as a quaternion, and among several that are, the nearest to a previous one",
    inputs: &[("a", Square), ("previous", Quaternion)],
    outputs: &[("q", Quaternion)],
    methods: &[(Direct, BOUNDS)],
    ..Declaration::USUAL
};

pub(super) static ROTATION_DERIVATIVE: Declaration = Declaration {
    name: "rotation_derivative",
    help: "Find how fast the closest rotation changes as a moves along d",
    command: Some(("derivative rotation", None)),
    inputs: &[("a", Square), ("d", Square)],
    outputs: &[("derivative", Square)],
    methods: &[(
        Direct,
        &[Bound::eps("mild error", 32.0), Bound::eps("error over condition", 32.0)],
    )],
    ..Declaration::USUAL
};

impl Kernel {
    /// The polar decomposition. Writes `r` and `p`, where `a = r * p`.
    pub fn polar(layout: Layout, signs: Signs) -> Self {
        Operation::Polar.with(Options { signs, ..Options::new(layout) })
    }

    constructors! {
        /// The closest rotation. Writes `r`.
        closest_rotation: ClosestRotation,
        /// The closest rotation as a unit quaternion. Writes `q`: x, y, z, w, with w ≥ 0.
        closest_quat: ClosestQuat,
        /// The closest rotation, and where many are equally close, the one nearest to `previous`. Reads `a` and
        /// `previous`, and writes `r`.
        closest_rotation_near: ClosestRotationNear,
        /// The closest rotation as a quaternion `q`, and where many are equally close, the one nearest to the
        /// quaternion `previous`.
        closest_quat_near: ClosestQuatNear,
        /// How fast the closest rotation changes as `a` moves along `d`. Reads both, and writes `derivative`.
        rotation_derivative: RotationDerivative,
    }
}
