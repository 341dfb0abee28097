//! The parts of a transform: the declarations, and their kernels.

use super::Form::{Number, Quaternion, Transform, Vector};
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

impl Kernel {
    /// Takes transforms apart. Writes `translation`, `rotation`, `scale` and `shear`, so on a GPU it
    /// needs five storage buffers, or ports that share one.
    ///
    /// # Errors
    /// If the layout is 2×2.
    pub fn decompose(layout: Layout, shape: Shape) -> Result<Self> {
        Operation::Decompose.kernel(Options { shape, ..Options::new(layout) })
    }
}
