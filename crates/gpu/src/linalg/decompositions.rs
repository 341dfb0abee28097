//! The decompositions: each one's line in the manifest, and its kernel.

use super::Form::{Number, Square, Symmetric, Transform, Values, Vector};
use super::Method::{Direct, Jacobi, Reproducible};
use super::{Fma, Layout, MatrixCall, Operation, Options, Rcond, Shape, Signs, Takes};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;

const fn factors(residual: f64, orthogonality: f64, values: f64) -> [Bound; 3] {
    [
        Bound::eps("residual", residual),
        Bound::eps("orthogonality", orthogonality),
        Bound::eps("values", values),
    ]
}

const SVD: [Bound; 3] = factors(6.0, 8.0, 4.0);
const SMALL_VALUES: Bound = Bound::eps("small values", 8.0);
const POLAR: &[Bound] = &factors(12.0, 12.0, 12.0);
const EIGEN: &[Bound] = &factors(10.0, 8.0, 8.0);
const PINV: Bound = Bound::eps("error over condition", 16.0);

pub(super) static ALL: &[Operation] = &[
    Operation {
        name: "svd",
        help: "Decompose 3x3 or 2x2 matrices, so that a = u @ diag(s) @ vt",
        command: Some(("svd", None)),
        outputs: &[("u", Square), ("s", Values), ("vt", Square)],
        methods: &[
            (Direct, &[SVD[0], SVD[1], SVD[2], SMALL_VALUES]),
            // AᵀA hides whatever is below √eps of the largest value, and 1 / √eps is 2896.
            (Jacobi, &factors(4096.0, 24.0, 4096.0)),
            (Reproducible, &SVD),
        ],
        signed: Some("Make u and vt rotations, and give the last value the determinant's sign"),
        wgsl: |call| match call.options.method {
            Reproducible => call.library_call(),
            _ => call.signed_or(&format!("sp_mat{}_non_negative", call.options.layout.size())),
        },
        ..Operation::USUAL
    },
    Operation {
        name: "singular_values",
        help: "Find the singular values s alone, at a lower cost",
        command: Some(("svd", Some("values-only"))),
        outputs: &[("s", Values)],
        methods: &[(Direct, &[SVD[2], SMALL_VALUES])],
        signed: Some("Give the last value the determinant's sign"),
        wgsl: |call| call.signed_or("abs"),
        ..Operation::USUAL
    },
    Operation {
        name: "polar",
        help: "Split matrices into an orthogonal r and a symmetric p, so that a = r @ p",
        command: Some(("polar", None)),
        outputs: &[("r", Square), ("p", Square)],
        methods: &[(Direct, POLAR), (Reproducible, POLAR)],
        signed: Some("Make r the closest rotation, even if p is then indefinite"),
        ..Operation::USUAL
    },
    Operation {
        name: "closest_rotation",
        help: "Find the closest rotation r to each matrix",
        command: Some(("rotation", None)),
        outputs: &[("r", Square)],
        methods: &[(Direct, POLAR), (Reproducible, POLAR)],
        ..Operation::USUAL
    },
    Operation {
        name: "closest_quat",
        help: "Find the closest rotation as a unit quaternion q: x, y, z, w, with w >= 0",
        command: Some(("rotation", Some("quat"))),
        outputs: &[("q", Vector(4))],
        methods: &[(Direct, POLAR), (Reproducible, POLAR)],
        ..Operation::USUAL
    },
    Operation {
        name: "closest_rotation_near",
        help: "Find the closest rotation r, and among several that are, the nearest to a previous one",
        inputs: &[("a", Square), ("previous", Square)],
        outputs: &[("r", Square)],
        methods: &[(Direct, POLAR)],
        ..Operation::USUAL
    },
    Operation {
        name: "closest_quat_near",
        help: "Find the same with quaternions",
        inputs: &[("a", Square), ("previous", Vector(4))],
        outputs: &[("q", Vector(4))],
        methods: &[(Direct, POLAR)],
        ..Operation::USUAL
    },
    Operation {
        name: "eigh",
        help: "Find the eigenvalues w (ascending) and vectors v (columns) of symmetric matrices",
        command: Some(("eigh", None)),
        inputs: &[("a", Symmetric)],
        outputs: &[("w", Values), ("v", Square)],
        methods: &[(Direct, EIGEN), (Reproducible, EIGEN)],
        ..Operation::USUAL
    },
    Operation {
        name: "eigvalsh",
        help: "Find the eigenvalues w alone, at a lower cost",
        command: Some(("eigh", Some("values-only"))),
        inputs: &[("a", Symmetric)],
        outputs: &[("w", Values)],
        methods: &[(Direct, &[EIGEN[2]])],
        ..Operation::USUAL
    },
    Operation {
        name: "pinv",
        help: "Invert matrices, or find their pseudo-inverses if they are singular",
        command: Some(("pinv", None)),
        outputs: &[("pinv", Square)],
        methods: &[(Direct, &[PINV, Bound::eps("entries", 8.0)]), (Reproducible, &[PINV])],
        takes: Takes::Rcond,
        ..Operation::USUAL
    },
    Operation {
        name: "decompose",
        help: "Split transforms into translation, rotation (x, y, z, w; in 2D, radians), scale and shear",
        command: Some(("decompose", None)),
        undefined: Some([
            "projective or transposed",
            "its last row is not zeros and then w, so it has no such parts, and they are NaN. If the translation is in that row, as in glTF's and OpenGL's column-major order, transpose it",
        ]),
        inputs: &[("a", Transform)],
        outputs: &[
            ("translation", Vector(3)),
            ("rotation", Vector(4)),
            ("scale", Vector(3)),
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
        wgsl: |call| {
            match call.options.shape {
            Shape::Linear => call.library_call(),
            Shape::Affine => "sp_mat4_decompose(mat4x4f(vec4f(a[0], 0), vec4f(a[1], 0), vec4f(a[2], 0), vec4f(a[3], 1)))".into(),
            Shape::Homogeneous => "sp_mat4_decompose(a)".into(),
        }
        },
        ..Operation::USUAL
    },
    Operation {
        name: "rotation_derivative",
        help: "Find how fast the closest rotation changes as a moves along d",
        inputs: &[("a", Square), ("d", Square)],
        outputs: &[("derivative", Square)],
        methods: &[(
            Direct,
            &[Bound::eps("mild error", 32.0), Bound::eps("error over condition", 32.0)],
        )],
        ..Operation::USUAL
    },
];

/// Each matrix kernel reads one port, `a`, unless it says otherwise. A matrix that holds NaN or
/// infinity gives NaN in every result.
impl Kernel {
    /// The singular value decomposition by the direct method. Writes `u`, `s` and `vt`, where
    /// `a = u * diag(s) * vt` and the values descend in size.
    pub fn svd(layout: Layout, signs: Signs) -> Self {
        Self::usual("svd", layout, signs)
    }

    /// As [`svd`](Self::svd), by the Jacobi method of McAdams et al. It is slower and less
    /// accurate, and its bits depend on whether a device fuses `fma`. For the same bits everywhere,
    /// see [`reproducible`](Self::reproducible).
    ///
    /// # Errors
    /// If the layout is 2×2 or of `f64`, or `sweeps` is not from 1 to 64.
    pub fn svd_jacobi(layout: Layout, signs: Signs, sweeps: u32, fma: Fma) -> Result<Self> {
        Operation::named("svd")?.kernel(Options {
            method: Jacobi,
            signs,
            sweeps,
            fma,
            ..Options::new(layout)
        })
    }

    /// The singular values alone. Writes `s`.
    pub fn singular_values(layout: Layout, signs: Signs) -> Self {
        Self::usual("singular_values", layout, signs)
    }

    /// The polar decomposition. Writes `r` and `p`, where `a = r * p`.
    pub fn polar(layout: Layout, signs: Signs) -> Self {
        Self::usual("polar", layout, signs)
    }

    /// The closest rotation. Writes `r`.
    pub fn closest_rotation(layout: Layout) -> Self {
        Self::usual("closest_rotation", layout, Signs::Signed)
    }

    /// The closest rotation as a unit quaternion. Writes `q`: x, y, z, w, with w ≥ 0.
    pub fn closest_quat(layout: Layout) -> Self {
        Self::usual("closest_quat", layout, Signs::Signed)
    }

    constructors! {
        /// As [`closest_rotation`](Self::closest_rotation), which turns least where many rotations are
        /// equally close. This reads `previous` too, and gives the one nearest to that.
        closest_rotation_near
        /// The same with quaternions, for `previous` and for `q`.
        closest_quat_near
    }

    /// The eigendecomposition of the symmetric matrix with `a`'s lower triangle. Writes `w`,
    /// ascending, and `v`, whose columns are the vectors.
    pub fn eigh(layout: Layout) -> Self {
        Self::usual("eigh", layout, Signs::Signed)
    }

    /// The values of [`eigh`](Self::eigh) alone. Writes `w`, ascending.
    pub fn eigvalsh(layout: Layout) -> Self {
        Self::usual("eigvalsh", layout, Signs::Signed)
    }

    /// The pseudo-inverse, which by default is the inverse wherever there clearly is one. Writes `pinv`.
    ///
    /// # Errors
    /// If `rcond` is negative or not finite.
    pub fn pinv(layout: Layout, rcond: impl Into<Rcond>) -> Result<Self> {
        Operation::named("pinv")?.kernel(Options { rcond: rcond.into(), ..Options::new(layout) })
    }

    /// Takes transforms apart. Writes `translation`, `rotation`, `scale` and `shear`, so on a GPU it
    /// needs five storage buffers, or ports that share one.
    ///
    /// # Errors
    /// If the layout is 2×2.
    pub fn decompose(layout: Layout, shape: Shape) -> Result<Self> {
        Operation::named("decompose")?.kernel(Options { shape, ..Options::new(layout) })
    }

    /// How fast the closest rotation changes as `a` moves along `d`. Reads both, and writes `derivative`.
    pub fn rotation_derivative(layout: Layout) -> Self {
        Self::usual("rotation_derivative", layout, Signs::Signed)
    }

    pub(super) fn usual(name: &str, layout: Layout, signs: Signs) -> Self {
        let operation = Operation::named(name).expect("it is in the manifest");
        MatrixCall { operation, options: Options { signs, ..Options::new(layout) } }.kernel()
    }
}
