//! The parts of a transform, and of a covariance: the declarations, and their kernels.

use super::Form::{Number, Quaternion, Tensor, Transform, Values, Vector};
use super::Method::Direct;
use super::{Declaration, Layout, Operation, Options, Shape};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const AFFINE_COLUMNS: &str = "vec4f(a[0], 0), vec4f(a[1], 0), vec4f(a[2], 0), vec4f(a[3], 1)";

pub(super) static DECOMPOSE: Declaration = Declaration {
    name: "decompose",
    help: "Split transforms into translation, rotation (x, y, z, w; in 2D, radians), scale and shear",
    command: Some(("decompose", None)),
    undefined: Some([
        "projective or transposed",
        "its last row is not zeros and then w, so it has no such parts, and they are NaN. If the translation is in that row, as in glTF's and OpenGL's column-major order, transpose it",
    ]),
    inputs: &[("a", Transform)],
    outputs: &[
        ("translation", Vector),
        ("rotation", Quaternion),
        ("scale", Vector),
        ("shear", Number),
    ],
    methods: &[(
        Direct,
        &[
            // With no shear: the worst rebuilt column, over its own length.
            Bound::eps("columns", 12.0),
            // As for the closest rotation, of the unit columns.
            Bound::eps("rotation", 12.0),
            Bound::eps("length", 4.0),
            // The worst, over its column's length.
            Bound::eps("scale", 12.0),
            Bound::eps("shear", 12.0),
        ],
    )],
    wgsl: |call| match call.options.shape {
        Shape::Linear => call.library_call(),
        Shape::Affine => format!("sp_mat4_decompose(mat4x4f({AFFINE_COLUMNS}))"),
        Shape::Homogeneous => "sp_mat4_decompose(a)".into(),
    },
    ..Declaration::USUAL
};

pub(super) static ELLIPSOID: Declaration = Declaration {
    name: "ellipsoid",
    help: "Split covariances into ascending scales and a rotation (x, y, z, w), as splats are stored",
    command: Some(("sym ellipsoid", None)),
    inputs: &[("a", Tensor)],
    outputs: &[("scale", Values), ("rotation", Quaternion)],
    methods: &[(Direct, &[Bound::eps("residual", 32.0), Bound::eps("length", 4.0)])],
    undefined: Some([
        "negative in some direction",
        "it is no covariance, and its results are NaN. A clamp of the eigenvalues would lift that one",
    ]),
    ..Declaration::USUAL
};

pub(super) static FROM_ELLIPSOID: Declaration = Declaration {
    name: "from_ellipsoid",
    help: "Make covariances from scales and a rotation (x, y, z, w) of any length",
    command: Some(("sym from-ellipsoid", None)),
    inputs: &[("scale", Values), ("rotation", Quaternion)],
    outputs: &[("covariance", Tensor)],
    methods: &[(Direct, &[Bound::eps("error", 16.0)])],
    undefined: Some(["turned by a quaternion of zeros, or too large", "its result is NaN"]),
    ..Declaration::USUAL
};

impl Kernel {
    constructors! {
        /// Takes a covariance `a` to ascending scales and a unit quaternion. Writes `scale` and `rotation`.
        /// An eigenvalue that is negative by rounding gives a scale of zero, and a lower one gives NaN.
        ellipsoid: Ellipsoid,
        /// Reads `scale`, and a `rotation` of any length but zero. Writes their `covariance`.
        from_ellipsoid: FromEllipsoid,
    }

    /// Takes transforms apart. Writes `translation`, `rotation`, `scale` and `shear`, so on a GPU it
    /// needs five storage buffers, or ports that share one.
    ///
    /// # Errors
    /// If the layout is 2×2.
    pub fn decompose(layout: Layout, shape: Shape) -> Result<Self> {
        Operation::Decompose.kernel(Options { shape, ..Options::new(layout) })
    }
}
